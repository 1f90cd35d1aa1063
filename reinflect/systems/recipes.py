"""From a system's name, a preset and a user's own values to the settings asked for."""

import tomllib
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from reinflect.errors import ReinflectError
from reinflect.files import PathLike, read_text
from reinflect.systems.settings import class_of, is_neural, make_settings, options_of, usable
from reinflect.validation import checked_values, did_you_mean, unknown_name

DEFAULT_SYSTEM = "exemplar"

# These decide how fast a system is trained, and not what it is.
_OF_THE_MACHINE = ("checkpoint_seconds", "precision", "graphs", "compile", "segments")


@dataclass(frozen=True)
class Stage:
    scope: str  # all, family or language
    values: dict[str, Any]


@dataclass(frozen=True)
class Recipe:
    """A table of recipes.toml."""

    name: str
    settings: dict[str, Any]
    scopes: dict[str, dict[str, Any]]  # the stages in order, each with its own settings
    published: bool = False  # its settings are a paper's
    borrows: bool = False  # `run` finds relatives for it

    @property
    def network(self) -> str:
        return self.settings["network"]

    @property
    def neural(self) -> bool:
        return is_neural(self.network)

    @property
    def options(self) -> list[str]:
        return options_of(self.network)

    def checked(self, own: Mapping[str, Any]) -> dict[str, Any]:
        """A user's settings under their proper names and types. One that the system lacks is refused."""
        network = own.get("network", self.network)
        options = options_of(network)
        for name in (str(each).replace("-", "_") for each in own):
            if name not in options:
                hint = did_you_mean(name, options) or f". Its settings are {', '.join(options)}"
                raise ReinflectError(f"{self.name} has no setting '{name}'{hint}")
        return checked_values(class_of(network).settings_type, own)

    def stages(self, preset: str | None = None, own: Mapping[str, Any] | None = None) -> list[Stage]:
        """In each, a user's `own` values beat the preset's, and those the system's."""
        return [Stage(scope, self._values(scope, preset, own or {})) for scope in self.scopes]

    def alone(self, preset: str | None = None, own: Mapping[str, Any] | None = None) -> dict[str, Any]:
        """The settings of a training in one stage."""
        return self.stages(preset, own)[-1].values

    def size_note(self, preset: str | None = None, own: Mapping[str, Any] | None = None) -> str:
        """For a report: how a published system was changed, or nothing."""
        if not (self.published and self.neural):
            return ""
        own = self.checked(own or {})
        paper = [make_settings(stage.values) for stage in self.stages()]
        changes = [f"preset {preset}"] if preset else []
        for name, value in own.items():
            if name not in _OF_THE_MACHINE and any(getattr(each, name, None) != value for each in paper):
                changes.append(f"{name} = {value}")
        return f"not of the published size or settings: {', '.join(changes)}" if changes else ""

    def cpu_warning(self, preset: str | None = None, own: Mapping[str, Any] | None = None) -> str:
        """What to tell a user before this trains on a CPU, or nothing."""
        if self.published and self.neural and not preset and "steps" not in (own or {}):
            return f'at its published size, {self.name} takes hours on a CPU. `preset="small"` takes minutes'
        return ""

    def _values(self, scope: str, preset: str | None, own: Mapping[str, Any]) -> dict[str, Any]:
        presets = _recipes()["presets"]
        if preset is not None and preset not in presets:
            raise unknown_name("preset", preset, presets)
        own = self.checked(own)
        network = own.get("network", self.network)
        of_preset = presets.get(preset, {}).get(network, {})
        layers = self.settings | self.scopes[scope] | of_preset | of_preset.get("stages", {}).get(scope, {})
        values = usable(network, layers) | own
        make_settings(at_size(values, 1))  # they must agree with each other
        return values


def recipe(name: str) -> Recipe:
    if name not in system_names():
        raise unknown_name("system", name, system_names())
    settings = dict(_recipes()["systems"][name])
    if "like" in settings:
        settings = recipe(settings.pop("like")).settings | settings
    traits = {trait: settings.pop(trait) for trait in ("published", "borrows") if trait in settings}
    scopes = settings.pop("stages", {"language": {}})
    return Recipe(name, settings, scopes, **traits)


def system_names() -> list[str]:
    return list(_recipes()["systems"])


def at_size(values: Mapping[str, Any], rows: int) -> dict[str, Any]:
    """A value that is a table by the number of training rows becomes a number, by interpolation."""
    found = dict(values)
    for name, table in values.items():
        if isinstance(table, Mapping):
            value = np.interp(rows, list(map(int, table)), list(table.values()))
            whole = all(isinstance(each, int) for each in table.values())
            found[name] = round(value) if whole else round(float(value), 4)
    return found


@cache
def _recipes() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("recipes.toml").read_text("utf-8"))


def read_toml(path: PathLike, check: Callable[[Mapping[str, Any]], dict[str, Any]] = dict) -> dict[str, Any]:
    """What `check` makes of a TOML file. Its complaints gain the file's name."""
    text = read_text(path)
    try:
        return check(tomllib.loads(text))
    except ReinflectError as error:
        raise ReinflectError(str(error), path) from None
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise ReinflectError(f"is not valid TOML: {error}", path) from None
