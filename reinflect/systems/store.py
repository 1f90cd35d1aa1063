"""A model on disk: a folder of JSON, safetensors and plain text. Opening one runs no code from it."""

import json
from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import pandas as pd

from reinflect.corpus.tables.own import read_own_table
from reinflect.corpus.tables.writer import write_table
from reinflect.errors import ReinflectError
from reinflect.files import PathLike, read_text, read_versioned_json, sha256, write_json
from reinflect.outputs import OutputFolder
from reinflect.progress import log
from reinflect.systems.builtin import Context, StoredModel, make_system, with_outline
from reinflect.systems.rows import COLUMNS, growth_of, system_rows
from reinflect.systems.settings import is_neural, make_settings, usable, values_of
from reinflect.systems.spelling import Spelling, spelling_of
from reinflect.version import __version__

FORMAT_VERSION = 4
DESCRIPTION, WEIGHTS, KNOWN_FORMS = "model.json", "weights.safetensors", "training-data.tsv"
_ROWS_OF_VERSION_1 = "rows.json"
FILES = (DESCRIPTION, WEIGHTS, KNOWN_FORMS, _ROWS_OF_VERSION_1)


def model_folder(path: PathLike, force: bool = False, inputs: tuple[PathLike, ...] = ()) -> OutputFolder:
    unrecorded: dict[str, str | None] = {}
    with suppress(ReinflectError, KeyError, TypeError):
        unrecorded = {DESCRIPTION: None, **_description(Path(path))["sha256"]}
    return OutputFolder(path, force, outdates=FILES.__contains__, unrecorded=unrecorded, inputs=inputs)


def write_model(stored: StoredModel, folder: OutputFolder) -> None:
    with folder.writing() as scratch:
        if stored.weights:
            import safetensors.numpy

            (scratch / WEIGHTS).write_bytes(safetensors.numpy.save(stored.weights))
        if stored.known_forms is not None:
            write_table(stored.spelling.rows_outside(stored.known_forms)[COLUMNS], scratch / KNOWN_FORMS)
        description = {
            "format_version": FORMAT_VERSION,
            "reinflect": __version__,
            "system": stored.system,
            "settings": values_of(stored.settings),
            "training": stored.training,
            "sha256": {path.name: sha256(path) for path in sorted(scratch.iterdir())},
            "languages": stored.languages,
            "bundles": stored.bundles,
            "spelling": asdict(stored.spelling),
            "parameters": stored.parameters,
        }
        write_json(scratch / DESCRIPTION, description)


def is_whole(folder: Path) -> bool:
    """Whether a model's files have all been moved in. The weights come last."""
    with suppress(ReinflectError, KeyError, TypeError):
        return WEIGHTS not in _description(folder)["sha256"] or (folder / WEIGHTS).is_file()
    return False


def read_model(folder: PathLike) -> StoredModel:
    folder = Path(folder)
    description = _description(folder)
    try:
        stored = _read(folder, description)
    except KeyError, TypeError, ValueError, AttributeError:
        raise ReinflectError("is not an inflection model, or is damaged", folder / DESCRIPTION) from None
    if description["format_version"] > 1 and KNOWN_FORMS in description["sha256"]:
        return replace(stored, known_forms=_known_forms(folder / KNOWN_FORMS, stored.spelling))
    return stored


def _description(folder: Path) -> dict[str, Any]:
    if not (folder / DESCRIPTION).is_file():
        raise ReinflectError(
            f"is not a model: it has no {DESCRIPTION}. Give the folder that train wrote", folder
        )
    return read_versioned_json(folder / DESCRIPTION, "a model", FORMAT_VERSION)


def _read(folder: Path, description: dict[str, Any]) -> StoredModel:
    network = description["settings"]["network"]
    settings = make_settings(usable(network, description["settings"]))
    stored = StoredModel(description["system"], settings, training=dict(description["training"]))
    if is_neural(network):
        import safetensors.numpy

        stored = replace(
            stored, weights=safetensors.numpy.load_file(_verified(folder / WEIGHTS, description))
        )
    if description["format_version"] == 1:
        return _from_version_1(stored, folder, description)
    return replace(
        stored,
        languages=dict(description["languages"]),
        bundles={language: list(description["bundles"][language]) for language in description["languages"]},
        spelling=Spelling(**description["spelling"]),
        parameters=dict(description["parameters"]),
    )


def _verified(path: Path, description: dict[str, Any]) -> Path:
    if not path.is_file() or sha256(path) != description["sha256"][path.name]:
        raise ReinflectError("is missing, damaged, or of another model. Copy the model again", path)
    return path


def _known_forms(path: Path, spelling: Spelling) -> pd.DataFrame | None:
    """The user may delete the table, or any of its rows."""
    if not path.exists():
        log.info("%s is not there, so the model works without known forms", path)
        return None
    table = read_own_table(path).rename(
        columns=lambda title: title.removeprefix("\ufeff")
    )  # an editor's mark
    if list(table.columns) != COLUMNS:
        raise ReinflectError(f"must keep its header and its columns: {', '.join(COLUMNS)}", path)
    return spelling.rows_inside(system_rows(table)) if len(table) else None


def _from_version_1(stored: StoredModel, folder: Path, description: dict[str, Any]) -> StoredModel:
    """It kept all training rows, and worked out from them what is now stored."""
    columns = json.loads(read_text(_verified(folder / _ROWS_OF_VERSION_1, description)))
    rows = pd.DataFrame(columns, dtype="str")[COLUMNS]
    stored = with_outline(stored, rows, spelling_of(rows, stored.settings))
    if not stored.weights:
        system = make_system(stored, Context())
        system.fit(rows, rows[:0], seed=0)
        return system.stored
    parameters = {name: description[name] for name in ("temperature", "vocabulary")}
    return replace(
        stored,
        parameters=parameters | {"growth": growth_of(rows)},
        known_forms=rows if description["settings"]["known_forms"] else None,
    )
