"""A run's systems, ours and the user's, each with one value for each of its settings."""

import hashlib
import itertools
import json
import math
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from reinflect.errors import ReinflectError
from reinflect.runs.spec import RunSpec
from reinflect.systems.own_class import OwnClass
from reinflect.systems.own_program import OwnProgram
from reinflect.systems.own_sources import digests, named_files
from reinflect.systems.recipes import Recipe, Stage, recipe, system_names
from reinflect.validation import checked_value, did_you_mean, unknown_name

MOST_VARIANTS = 1000
SWEPT = "~"  # in a variant's name, before each setting
_NAME = re.compile(r"\w[\w+. -]{0,59}")  # it names a folder; @ is for seeds
_DEFINING_KEYS = ("class", "train", "predict", "base", "sources", "outside_data")


@dataclass(frozen=True)
class Variant:
    """A system has one variant, unless it is a sweep."""

    system: str  # its name in the report
    settings: dict[str, Any]  # only those that the user gave
    swept: dict[str, Any] = field(default_factory=dict)  # the settings that tell it from the system's others
    base: str = ""  # one of our systems,
    preset: str = ""
    own: OwnClass | OwnProgram | None = None  # or the user's,
    sources: dict[str, str] = field(default_factory=dict)  # with the digests of its files
    outside_data: str = ""  # what the user says that it learnt from, besides the run's data

    @property
    def name(self) -> str:
        """Such as `knn~k-3`. It names folders, so a value that could not is replaced by its digest."""
        values = "".join(f"{SWEPT}{name}-{_shown(value)}" for name, value in self.swept.items())
        if not re.fullmatch(r"[A-Za-z0-9_.+~-]{0,80}", values):
            values = SWEPT + hashlib.sha256(values.encode()).hexdigest()[:8]
        return self.system + values

    @property
    def recipe(self) -> Recipe:
        return recipe(self.base)

    @property
    def neural(self) -> bool:
        return self.own is None and self.recipe.neural

    @property
    def stages(self) -> list[Stage]:
        if self.own:
            return [Stage("language", self.settings)]
        return self.recipe.stages(self.preset or None, self.settings)

    @property
    def learns_from_others(self) -> bool:
        """Whether its own recipe has a stage on several languages."""
        return any(stage.scope != "language" for stage in self.stages)

    @property
    def borrows(self) -> bool:
        return self.own is None and self.recipe.borrows

    @property
    def seeded(self) -> bool:
        if isinstance(self.own, OwnProgram):
            return self.own.uses("seed")
        return self.own is not None or self.neural

    def fingerprint(self) -> dict[str, Any]:
        """What the user asked for. Our defaults are no part of it, since a release may change them."""
        settings = {
            f"setting {name}": value
            for name, value in self.settings.items()
            if self.own or name != "checkpoint_seconds"
        }
        if self.own is None:
            return {"system": self.base, "preset": self.preset, **settings}
        return (
            self.own.definition() | settings | {f"file {name}": each for name, each in self.sources.items()}
        )


def _shown(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value)


def variants_of(spec: RunSpec) -> list[Variant]:
    """In the order of `systems`. Whatever is wrong with a name or a setting is refused here."""
    tables = {name: _with_bases(name, spec) for name in dict.fromkeys(spec.systems)}
    names = {name: _system_name(name) for name in tables}
    shared = _shared(spec.settings) | _shared(spec.overruling)
    ours = {
        option for table in tables.values() if "base" in table for option in recipe(table["base"]).options
    }
    if (unused := shared.keys() - ours) and all("base" in table for table in tables.values()):
        raise ReinflectError(
            f"{' and '.join(tables)} {'has' if len(tables) == 1 else 'have'} no setting '{min(unused)}'"
            + did_you_mean(min(unused), ours)
        )
    known = {*names.values(), *spec.system, *system_names()}
    for name, value in (spec.settings | spec.overruling).items():
        if isinstance(value, Mapping) and name not in known:
            raise unknown_name("system", name, sorted(known))
    variants: list[Variant] = []
    for given, table in tables.items():
        folder = spec.folder if given in spec.system else Path.cwd()
        try:
            variants += _variants(names[given], _with_settings(names[given], table, ours, spec), folder, spec)
        except ReinflectError as error:
            raise ReinflectError(
                f"{names[given]}: {error}".replace(f"{given}: {given} ", f"{given} ")
            ) from None
    for name, count in Counter(variant.name.casefold() for variant in variants).items():
        if count > 1:
            raise ReinflectError(f"two systems are named {name}. Name each in a run file, as [system.NAME]")
    return variants


def _system_name(given: str) -> str:
    name = given.rpartition(":")[2]
    if not _NAME.fullmatch(name):
        raise ReinflectError(f"'{name}' cannot name a system. Use up to 60 letters, digits and _ + . -")
    return name


def _with_bases(name: str, spec: RunSpec, above: tuple[str, ...] = ()) -> dict[str, Any]:
    """A system's table, laid over those of its bases. Only ours keep the key `base`."""
    if name not in spec.system or (name in above and name in system_names()):
        if ":" in name or name.lower().endswith(".py"):
            return {"class": OwnClass(name, Path()).target}
        if name not in system_names():
            raise unknown_name("system", name, [*spec.system, *system_names()])
        return {"base": name}
    if name in above:
        raise ReinflectError(f"[system.{name}] has itself as its base")
    table = dict(spec.system[name])
    kinds = [keys for keys in ({"class"}, {"train", "predict"}, {"base"}) if keys & table.keys()]
    if len(kinds) > 1 or not (kinds or name in system_names()):
        raise ReinflectError(f"[system.{name}] needs one of: class; train and predict; base")
    for key in table.keys() & {"class", "train", "predict", "base"}:
        checked_value(f"{key} of [system.{name}]", table[key], str)
    if kinds and "base" not in table:
        return table
    return _with_bases(table.pop("base", name), spec, (*above, name)) | table


def _shared(settings: Mapping[str, Any]) -> dict[str, Any]:
    return _underscored({name: value for name, value in settings.items() if not isinstance(value, Mapping)})


def _underscored(settings: Mapping[str, Any]) -> dict[str, Any]:
    return {str(name).replace("-", "_"): value for name, value in settings.items()}


def _with_settings(name: str, table: dict[str, Any], ours: set[str], spec: RunSpec) -> dict[str, Any]:
    """A shared setting goes to our systems that have it or, if none has, to the user's."""

    def takes(setting: str) -> bool:
        if "base" in table:
            return setting in recipe(table["base"]).options
        return setting not in ours or setting in table

    def shared(settings: Mapping[str, Any]) -> dict[str, Any]:
        return {setting: value for setting, value in _shared(settings).items() if takes(setting)}

    def single(settings: Mapping[str, Any]) -> dict[str, Any]:
        return _underscored(settings[name]) if isinstance(settings.get(name), Mapping) else {}

    segments = {"segments": True} if spec.segments and "base" in table else {}
    in_file = segments | shared(spec.settings) | _underscored(table) | single(spec.settings)
    return in_file | shared(spec.overruling) | single(spec.overruling)


def _variants(name: str, table: dict[str, Any], folder: Path, spec: RunSpec) -> Iterator[Variant]:
    settings = {key: value for key, value in table.items() if key not in _DEFINING_KEYS}
    if "base" in table and (own_keys := table.keys() & {"sources", "outside_data"}):
        raise ReinflectError(f"only a class or a program has {min(own_keys)}")
    outside_data = checked_value("outside_data", table.get("outside_data", ""), str)
    listed = list(named_files(checked_value("sources", table.get("sources", []), list[str]), folder))
    sources: dict[str, str] | None = None
    for chosen, swept in _combinations(settings):
        if "base" in table:
            yield _of_ours(Variant(name, chosen, swept, table["base"]), spec)
            continue
        own: OwnClass | OwnProgram
        if "class" in table:
            own = OwnClass(table["class"], folder, chosen)
        else:
            own = OwnProgram(table.get("train", ""), table.get("predict", ""), folder, chosen)
        if sources is None or isinstance(own, OwnProgram):  # a program's option may name a file
            sources = digests([*own.files(), *listed], folder)
        yield Variant(name, chosen, swept, own=own, sources=sources, outside_data=outside_data)


def _of_ours(variant: Variant, spec: RunSpec) -> Variant:
    settings = dict(variant.settings)
    preset = checked_value("preset", settings.pop("preset", spec.preset), str)
    variant.recipe.stages(preset or None, settings)  # they must agree with each other
    checked = variant.recipe.checked(settings)
    return replace(variant, settings=checked, preset=preset if variant.neural else "")


def _combinations(settings: dict[str, Any]) -> Iterator[tuple[dict[str, Any], dict[str, Any]]]:
    """All the settings of each variant, and the swept ones among them."""
    try:
        settings = json.loads(json.dumps(settings, allow_nan=False, default=lambda number: number.tolist()))
    except AttributeError, TypeError, ValueError:
        raise ReinflectError(
            "settings are text, numbers, true or false, and lists or tables of them"
        ) from None
    lists = {name: value for name, value in settings.items() if isinstance(value, list)}
    for name, values in lists.items():
        if not values or len(set(map(_shown, values))) < len(values):
            raise ReinflectError(
                f"{name} is a list, and so a sweep, which needs different values. "
                f"To give the list itself, write {name} = [{json.dumps(values)}]"
            )
    if (count := math.prod(map(len, lists.values()))) > MOST_VARIANTS:
        raise ReinflectError(f"its sweep has {count:,} variants, and the limit is {MOST_VARIANTS:,}")
    for combination in itertools.product(*lists.values()):
        chosen = dict(zip(lists, combination, strict=True))
        yield settings | chosen, {name: value for name, value in chosen.items() if len(lists[name]) > 1}
