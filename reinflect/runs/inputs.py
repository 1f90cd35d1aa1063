"""A run's data sets: found, read once to catch faults early, and fingerprinted."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

import pandas as pd

from reinflect.corpus.preparation.prepare import prepare
from reinflect.corpus.tables.reader import Reading, read
from reinflect.corpus.tables.writer import write_triples
from reinflect.corpus.tasks.layouts import Dataset, find_datasets
from reinflect.corpus.tasks.phases import given_phases
from reinflect.errors import ReinflectError
from reinflect.files import sha256
from reinflect.progress import log
from reinflect.runs.spec import RunSpec
from reinflect.systems.recipes import DEFAULT_SYSTEM
from reinflect.systems.relatives import SMALL_LANGUAGE_ROWS, closest
from reinflect.systems.rows import system_rows

_SUFFIXES = {"train": ".train", "dev": ".dev", "gold": ".test", "covered": ".test.covered"}


@dataclass(frozen=True)
class Input:
    """A data set whose splits exist, or will once its raw files are prepared."""

    dataset: Dataset
    given: Dataset  # the user's own files
    family: str
    rows: int
    fingerprint: dict[str, str]

    @property
    def name(self) -> str:
        return self.dataset.name

    @property
    def asked(self) -> dict[str, Path]:
        """The files to predict, by split."""
        files = {"dev": self.dataset.dev, "test": self.dataset.covered or self.dataset.gold}
        return {split: path for split, path in files.items() if path is not None}


@dataclass(frozen=True)
class Inputs:
    wanted: list[Input]
    relatives: dict[str, tuple[Input, ...]]  # by the name of a small data set
    failures: dict[str, str]


def reading_of(spec: RunSpec) -> Reading:
    return Reading(spec.columns or None, spec.encoding)


def find_inputs(spec: RunSpec) -> Inputs:
    reading = reading_of(spec)
    path = Path(spec.data).resolve()
    datasets = find_datasets(path, spec.languages or None, reading=reading)
    untrainable = [dataset.name for dataset in datasets if not (dataset.train or dataset.raw)]
    if len(untrainable) == len(datasets):
        raise ReinflectError(f"has no training or raw file for {', '.join(untrainable)}", spec.data)
    if untrainable:
        log.warning("left out, for want of a training file: %s", ", ".join(untrainable))
    _families(spec)  # a faulty phases file is no language's failure
    wanted, failures = [], {}
    for dataset in datasets:
        if dataset.name not in untrainable:
            try:
                wanted.append(_describe(dataset, spec))
            except ReinflectError as error:
                failures[dataset.name] = str(error)
    relatives = {}
    if spec.multilingual == "auto" and DEFAULT_SYSTEM in spec.systems:
        # The whole folder counts, so that a language's result does not depend on --lang.
        everything = find_datasets(path, reading=reading) if spec.languages else datasets
        relatives = _relatives(wanted, everything, spec)
    return Inputs(wanted, relatives, failures)


def size_of(dataset: Dataset) -> str:
    """Such as `_small`. Training sizes never mix: a small data set would learn from the large one."""
    return dataset.name.removeprefix(dataset.language)


def _relatives(wanted: list[Input], everything: list[Dataset], spec: RunSpec) -> dict[str, tuple[Input, ...]]:
    @cache
    def rows(dataset: Dataset) -> pd.DataFrame:
        paths = [dataset.train] if dataset.train else dataset.raw
        return system_rows(pd.concat([read(path, reading_of(spec)) for path in paths]))

    found = {}
    families = _families(spec)
    for each in wanted:
        if not each.family or each.rows >= SMALL_LANGUAGE_ROWS:
            continue
        kin = {}
        for other in everything:
            alike = families(other) == each.family and size_of(other) == size_of(each.given)
            if alike and other.language != each.given.language and (other.train or other.raw):
                with suppress(ReinflectError):  # a faulty relative fails on its own account
                    rows(other)
                    kin[other.name] = other
        with suppress(ReinflectError):
            names = closest(rows(each.given), {name: rows(other) for name, other in kin.items()})
            found[each.name] = tuple(_describe(kin[name], spec) for name in names)
    return found


def _families(spec: RunSpec) -> Callable[[Dataset], str]:
    """A family from the user's file, else from the task's folders, else as the 2021 task has it."""
    placed = given_phases(spec.phases or "2021", spec.encoding if spec.phases else "utf-8")

    def family(dataset: Dataset) -> str:
        place = placed.get(dataset.name) or placed.get(dataset.language)
        listed = place.family if place else None
        return (listed or dataset.family if spec.phases else dataset.family or listed) or ""

    return family


def _describe(dataset: Dataset, spec: RunSpec) -> Input:
    reading, family = reading_of(spec), _families(spec)(dataset)
    folder = Path(spec.out).resolve() / "data"
    how = {"way of reading": f"{spec.columns} {spec.encoding}"}
    if dataset.train is None:
        rows = sum(len(read(path, reading)) for path in dataset.raw)
        fingerprint = {"raw data": " ".join(map(sha256, dataset.raw)), "split": f"{spec.split} {spec.seed}"}
        return Input(_moved(dataset, folder, _SUFFIXES), dataset, family, rows, fingerprint | how)
    files = {role: path for role in _SUFFIXES if (path := getattr(dataset, role))}
    sizes = {role: len(read(path, reading, need_forms=role != "covered")) for role, path in files.items()}
    if dataset.covered:
        files.pop("gold", None)  # gold that is published later changes no job
    fingerprint = {f"{role} file": sha256(path) for role, path in files.items()}
    used = replace(dataset, raw=()) if reading == Reading() else _moved(dataset, folder, sizes)
    return Input(used, dataset, family, sizes["train"], fingerprint | how)


def _moved(dataset: Dataset, folder: Path, roles: Iterable[str]) -> Dataset:
    paths: dict[str, Any] = {role: folder / (dataset.name + _SUFFIXES[role]) for role in roles}
    return replace(dataset, raw=(), **paths)


def lay_out(source: Input, spec: RunSpec) -> None:
    """Split raw data, or copy splits that need --columns or --encoding, so that jobs read plain files.

    The same input always gives the same bytes, so earlier files are only ever replaced by equal ones.
    """
    given, reading = source.given, reading_of(spec)
    if given.train is None:
        folder = Path(spec.out) / "data"
        prepare(
            given.raw, folder, name=given.name, split=spec.split, seed=spec.seed, reading=reading, force=True
        )
        return
    for role in _SUFFIXES:
        if (path := getattr(given, role)) != (copy := getattr(source.dataset, role)):
            write_triples(read(path, reading, need_forms=False), copy)
