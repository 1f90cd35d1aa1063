"""What a run is asked to do: from a run file, flags or Python arguments."""

import dataclasses
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from reinflect.errors import ReinflectError
from reinflect.files import PathLike
from reinflect.systems.recipes import DEFAULT_SYSTEM, read_toml, recipe

SAMPLE = Path(__file__).parent.parent / "sample"

_PATHS = ("data", "out", "phases")
_CHOICES = {"multilingual": ("auto", "none", "family", "all"), "report_on": ("auto", "test", "dev")}
_RANGES = {"seeds": (1, 100), "seed": (0, 2**32 - 101), "workers": (0, 1000), "threads": (0, 1000)}


@dataclass(frozen=True)
class RunSpec:
    """docs/runs.md explains each field. They are also the keys of a run file."""

    out: str = ""
    data: str = ""
    systems: list[str] = field(default_factory=lambda: [DEFAULT_SYSTEM, "rules", "copy"])
    languages: list[str] = field(default_factory=list)
    seeds: int = 1
    seed: int = 0
    split: str = "form"
    preset: str = ""
    settings: dict[str, Any] = field(default_factory=dict)  # a table under a system's name is for it alone
    multilingual: str = "auto"
    phases: str = ""
    published: bool = False
    report_on: str = "auto"
    columns: str = ""
    encoding: str = "utf-8"
    device: str = "auto"
    threads: int = 0
    workers: int = 0
    scheduler: str = ""
    slurm: dict[str, Any] = field(default_factory=dict)

    def settings_of(self, system: str) -> dict[str, Any]:
        shared = {name: value for name, value in self.settings.items() if not isinstance(value, Mapping)}
        usable = {name: value for name, value in shared.items() if name in recipe(system).options}
        return recipe(system).checked(usable | self.settings.get(system, {}))


def make_spec(run_file: PathLike | None = None, **given: Any) -> RunSpec:
    """A run file's values, overruled by those `given` that are not None."""
    values: dict[str, Any] = {}
    if run_file is not None:
        values = read_toml(run_file, _checked)
        for name in _PATHS:
            if values.get(name) and (name, values[name]) != ("phases", "2021"):
                values[name] = str(Path(run_file).parent / Path(values[name]).expanduser())
    given = _checked({name: value for name, value in given.items() if value is not None})
    own = given.get("settings", {})
    beneath = {
        name: {k: v for k, v in value.items() if k not in own} if isinstance(value, Mapping) else value
        for name, value in values.get("settings", {}).items()
    }
    spec = RunSpec(**values | given | {"settings": beneath | own})
    if not spec.out:
        raise ReinflectError("name the run's folder with --out")
    if not spec.systems:
        raise ReinflectError("name at least one system")
    if sum(map(bool, (spec.workers, spec.scheduler, spec.slurm))) > 1:
        raise ReinflectError("choose one of --workers, --scheduler and a [slurm] section")
    if not spec.data:
        spec = dataclasses.replace(spec, data=str(SAMPLE), preset=spec.preset or "small")
    for system in (
        *spec.systems,
        *(name for name, value in spec.settings.items() if isinstance(value, Mapping)),
    ):
        recipe(system).stages(spec.preset or None, spec.settings_of(system))
    return dataclasses.replace(spec, systems=list(dict.fromkeys(spec.systems)))


def _checked(values: Mapping[str, Any]) -> dict[str, Any]:
    defaults = dataclasses.asdict(RunSpec())
    found = {}
    for key, value in values.items():
        name = key.replace("-", "_")
        if name not in defaults:
            raise ReinflectError(f"a run has no option '{key}'. Its options are {', '.join(defaults)}")
        kind = type(defaults[name])
        if name in _PATHS and isinstance(value, Path | int):
            value = str(value)
        if kind is list and isinstance(value, str | tuple):
            value = [value] if isinstance(value, str) else list(value)
        if type(value) is not kind or (kind is list and not all(isinstance(each, str) for each in value)):
            names = {str: "text", int: "a whole number", bool: "true or false", list: "a list of texts"}
            raise ReinflectError(f"{name} must be {names.get(kind, 'a table')}, not {value!r}")
        if name in _CHOICES and value not in _CHOICES[name]:
            raise ReinflectError(f"{name} must be one of {', '.join(_CHOICES[name])}")
        if name in _RANGES and not _RANGES[name][0] <= value <= _RANGES[name][1]:
            raise ReinflectError(f"{name} must be from {_RANGES[name][0]} to {_RANGES[name][1]}")
        found[name] = value
    return found
