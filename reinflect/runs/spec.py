"""What a run is asked to do: from a run file, flags or Python arguments."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, Literal

from reinflect.corpus.preparation.splits import SPLITS
from reinflect.corpus.tables.reader import Reading
from reinflect.corpus.tasks.records import TASKS
from reinflect.errors import ReinflectError
from reinflect.files import PathLike
from reinflect.systems.own_class import target_of
from reinflect.systems.recipes import DEFAULT_SYSTEM, read_toml
from reinflect.validation import OneOf, Range, checked_value, checked_values

SAMPLE = Path(__file__).parent.parent / "sample"

_PATHS = ("data", "out", "phases")
_CLUSTERS = ("workers", "scheduler", "slurm")


@dataclass(frozen=True)
class RunSpec:
    """docs/runs.md explains each field. They are also the keys of a run file."""

    out: str = ""
    data: str = ""
    systems: list[str] = field(default_factory=lambda: [DEFAULT_SYSTEM, "rules", "copy"])
    system: dict[str, dict[str, Any]] = field(default_factory=dict)  # own systems and variants, by name
    languages: list[str] = field(default_factory=list)
    seeds: Annotated[int, Range(1, 100)] = 1
    seed: Annotated[int, Range(0, 2**32 - 101)] = 0
    split: Annotated[str, OneOf(SPLITS)] | None = None
    splits: Annotated[int, Range(1, 100)] = 1
    train_sizes: list[Annotated[int, Range(1)]] = field(default_factory=list)
    segments: bool = False
    preset: str = ""
    settings: dict[str, Any] = field(default_factory=dict)  # a table under a system's name is for it alone
    multilingual: Annotated[str, OneOf(("auto", "none", "family", "all"))] = "auto"
    phases: str = ""
    published: bool = False
    report_on: Literal["auto", "test", "dev"] = "auto"
    columns: str = ""
    encoding: str = "utf-8"
    device: str = "auto"
    threads: Annotated[int, Range(0, 1000)] = 0
    workers: Annotated[int, Range(0, 1000)] = 0
    scheduler: str = ""
    slurm: dict[str, Any] = field(default_factory=dict)
    # Not options: they follow from where the options were given.
    folder: Path = field(default=Path(), init=False)  # what the paths in `system` are relative to
    overruling: dict[str, Any] = field(default_factory=dict, init=False)  # settings that beat the run file's

    @property
    def reading(self) -> Reading:
        return Reading(self.columns or None, self.encoding)


def make_spec(run_file: PathLike | None = None, **given: Any) -> RunSpec:
    """A run file's values, overruled by those `given` that are not None."""
    given = _checked({name: value for name, value in given.items() if value is not None})
    values = {} if run_file is None else _of_run_file(Path(run_file))
    if any(name in given for name in _CLUSTERS):
        values = {name: value for name, value in values.items() if name not in _CLUSTERS}
    overruling = given.pop("settings", {})
    values = values | given | {"system": values.get("system", {}) | given.get("system", {})}
    if values["system"]:
        values.setdefault("systems", list(values["system"]))
    if not values.get("data"):
        values |= {"data": str(SAMPLE), "preset": values.get("preset") or "small"}
    spec = RunSpec(**values)
    object.__setattr__(spec, "folder", (Path(run_file).parent if run_file else Path()).resolve())
    object.__setattr__(spec, "overruling", overruling)
    _refuse_contradictions(spec)
    return spec


def _of_run_file(path: Path) -> dict[str, Any]:
    values = read_toml(path, _checked)
    for name in _PATHS:
        if values.get(name) and not (name == "phases" and values[name] in TASKS):
            values[name] = str(path.parent / Path(values[name]).expanduser())
    # On the command line, a class's file is relative to the working folder. Here it is relative to this file.
    for name in values.get("systems", ()):
        if ":" in name:
            values.setdefault("system", {}).setdefault(name, {"class": name})
    return values


def _checked(values: Mapping[str, Any]) -> dict[str, Any]:
    """Each option may also be spelled as its flag is."""
    values = dict(values)
    for flag in {"train_size", "train-size"} & values.keys():
        values["train_sizes"] = values.pop(flag)
    if isinstance(values.get("train_sizes"), str):
        values["train_sizes"] = _sizes(values["train_sizes"])
    if isinstance(values.get("system"), str | list):
        raise ReinflectError(
            "write `systems` for the list of systems; `system` holds tables that define them"
        )
    if "systems" in values:
        listed = checked_value("systems", values["systems"], list[Any])
        values["systems"] = [target_of(each) if isinstance(each, type) else each for each in listed]
    for name in _PATHS:
        if type(values.get(name)) is int or isinstance(values.get(name), os.PathLike):
            values[name] = str(values[name])
    effort = values.pop("effort", None)
    values = checked_values(RunSpec, values, "option")
    if effort is not None:  # a setting that has a flag of its own
        settings = values.get("settings", {})
        if settings.get("effort", effort) != effort:
            raise ReinflectError(f"effort is given twice, as {effort} and as {settings['effort']}")
        values["settings"] = settings | {"effort": effort}
    return values


def _sizes(text: str) -> list[int]:
    parts = text.replace(",", " ").split()
    if not all(part.isdecimal() and int(part) for part in parts):
        raise ReinflectError(f"`train_sizes` takes numbers of rows, such as 100,500,1000, not '{text}'")
    return list(map(int, parts))


def _refuse_contradictions(spec: RunSpec) -> None:
    if not spec.out:
        raise ReinflectError("name the run's folder with `out`")
    if not spec.systems:
        raise ReinflectError("name at least one system")
    if not re.fullmatch("auto|cpu|cuda(:[0-9]+)?", spec.device):
        raise ReinflectError(f"`device` must be auto, cpu, cuda or cuda:N, not {spec.device}")
    if sum(bool(getattr(spec, name)) for name in _CLUSTERS) > 1:
        raise ReinflectError("choose one of `workers`, `scheduler` and a [slurm] section")
