"""Runs of format 1. Their job records hold the settings that were used, and not those that were asked for."""

import json
import tomllib
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from reinflect.runs.variants import Variant

_STAGE_BEFORE = " of the stage before"


def job_record(old: dict[str, Any], subject: str, seconds: float | None) -> dict[str, Any]:
    """In today's form, except that `asked` is for `what_was_asked` to tell."""
    fingerprint = old.get("fingerprint", {})
    own = {key: value for key, value in fingerprint.items() if not key.endswith(_STAGE_BEFORE)}
    data = {key: value for key, value in fingerprint.items() if "'s " in key}
    members = {key.rpartition("'s ")[0] for key in own if key in data}
    return {
        "threads": old.get("threads", 1),
        "data": data | {"seed": own.get("seed")},
        "values": [{key.removeprefix("setting "): own[key] for key in own if key.startswith("setting ")}],
        "predicts": [subject] if subject in members else sorted(members),
        "seconds": seconds,
        "trained": seconds is not None,
        "predictions": {},
        "files": ["checkpoint.safetensors"],
        "unrecorded": True,
    }


def what_was_asked(record: dict[str, Any], variant: Variant) -> dict[str, Any]:
    """The variant's own fingerprint, if asking for it would have given this record. Else what differs."""
    if variant.own or variant.base != variant.system:
        return {}
    used, options = record["values"][0], set(variant.recipe.options) - {"checkpoint_seconds"}
    differences = [
        {name for name in options if used.get(name) != values.get(name)} for values in _stages(variant)
    ]
    return variant.fingerprint() | {f"setting {name}": "other" for name in min(differences, key=len)}


@cache
def _recipes() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))


def _stages(variant: Variant) -> Iterator[dict[str, Any]]:
    recipe = _recipes()["systems"].get(variant.base, {})
    preset = _recipes()["presets"].get(variant.preset, {}).get(recipe.get("network", "transformer"), {})
    for stage in recipe.get("stages", [{}, {"language_temperature": 5.0}]):
        yield recipe | stage | preset | variant.settings


def data_sets(manifest: dict[str, Any], data: Path) -> tuple[dict[str, Any], dict[str, str | None]]:
    """What run.json says of each data set in today's form, and the files in `data` that belong to them."""
    prepared = {}
    with suppress(OSError, ValueError, KeyError):
        prepared = json.loads((data / "manifest.json").read_bytes())["languages"]
    entries: dict[str, Any] = {}
    written: dict[str, str | None] = {"manifest.json": None} if prepared.keys() & manifest["data"] else {}
    for name, fingerprint in manifest["data"].items():
        entries[name] = {"origin": name, "fingerprint": fingerprint}
        suffixes = {"train": "train", "dev": "dev", "gold": "test", "covered": "test.covered"}
        files = {role: f"{name}.{suffix}" for role, suffix in suffixes.items()}
        if "raw data" in fingerprint and name in prepared:
            entries[name] |= {"files": files, "rows": prepared[name]["rows"]["train"]}
            entries[name]["train"] = prepared[name]["files"][files["train"]]["sha256"]
            written |= {file: about["sha256"] for file, about in prepared[name]["files"].items()}
        elif fingerprint.get("way of reading") != " utf-8":  # only then were splits copied
            roles = {key.removesuffix(" file") for key in fingerprint}
            written |= {file: None for role, file in files.items() if role in roles or role == "gold"}
    return entries, written
