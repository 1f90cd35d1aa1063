"""A run's data sets: found, fingerprinted, read once, and split or cut to size."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from reinflect.corpus.left_out import LeftOut
from reinflect.corpus.preparation.prepare import prepare
from reinflect.corpus.tables.reader import read_table
from reinflect.corpus.tasks.layouts import Dataset, survey
from reinflect.corpus.tasks.phases import given_phases, placement_of
from reinflect.errors import ReinflectError
from reinflect.files import sha256
from reinflect.runs.data_folder import Copy, DataFolder, Tables
from reinflect.runs.spec import RunSpec
from reinflect.systems.relatives import SMALL_LANGUAGE_ROWS, closest
from reinflect.systems.rows import system_rows

_ROLES = ("train", "dev", "gold", "covered", "covered_dev", "transfer")


@dataclass(frozen=True)
class Input:
    """One training set, with its dev and test."""

    dataset: Dataset  # its files are the run's own copies
    whole: str  # the data set whose dev and test it has
    family: str
    rows: int
    transfer_rows: int  # of a pair's high-resource language
    fingerprint: dict[str, str]

    @property
    def name(self) -> str:
        return self.dataset.name

    @property
    def suffix(self) -> str:
        """Such as `_small`. Sizes and splits never mix: a small data set would learn from the large one."""
        return self.name.removeprefix(self.dataset.language)

    @property
    def asked(self) -> dict[str, Path]:
        """The files to predict, by split."""
        files = {"dev": self.dataset.dev, "test": self.dataset.covered or self.dataset.gold}
        return {split: path for split, path in files.items() if path is not None}


@dataclass
class Inputs:
    wanted: list[Input] = field(default_factory=list)
    relatives: dict[str, tuple[Input, ...]] = field(default_factory=dict)  # by the name of a small data set
    failures: dict[str, str] = field(default_factory=dict)
    left_out: list[LeftOut] = field(default_factory=list)

    @property
    def names(self) -> set[str]:
        """Of the copies that jobs and scoring read."""
        inputs = [each for group in (self.wanted, *self.relatives.values()) for each in group]
        return {name for each in inputs for name in (each.name, each.whole)}


def find_inputs(spec: RunSpec, data: DataFolder, borrowing: bool) -> Inputs:
    if Path(spec.data).is_fifo() or spec.data == "-":
        raise ReinflectError("a run must be able to read its data again. Save it in a file", spec.data)
    surveyed = survey(spec.data, spec.languages or None, spec.reading)
    datasets, found = surveyed.datasets, Inputs(left_out=list(surveyed.left_out))
    everything = survey(spec.data, None, spec.reading).datasets if spec.languages else datasets
    if not any(map(_is_trainable, datasets)):
        raise ReinflectError(
            f"has no training or raw file for {', '.join(each.name for each in datasets)}", spec.data
        )
    maker = _InputMaker(spec, data, everything, datasets)
    for dataset in datasets:
        try:
            inputs, left_out = maker.inputs(dataset)
        except ReinflectError as error:
            found.failures[dataset.name] = str(error)
        else:
            found.wanted += inputs
            found.left_out += left_out
    if borrowing and spec.multilingual == "auto":
        # The whole folder counts, so that a language's result does not depend on which others are run.
        found.relatives = dict(_relatives(found.wanted, everything, maker, data))
    return found


def _is_trainable(dataset: Dataset) -> bool:
    return bool(dataset.train or dataset.raw)


def _stem(dataset: Dataset) -> str:
    """Its name without a training size."""
    return dataset.name if dataset.transfer or dataset.raw else dataset.language


class _InputMaker:
    """Makes the inputs of the user's data sets: one for each split and training size."""

    def __init__(self, spec: RunSpec, data: DataFolder, everything: list[Dataset], chosen: list[Dataset]):
        self._spec, self._data, self._reading = spec, data, spec.reading
        self._placed = given_phases(spec.phases or None, spec.encoding if spec.phases else "utf-8")
        self._names = {each.name for each in everything}
        # Of a language with several training files, the largest is the one to split anew or cut to size.
        by_size = sorted(
            filter(_is_trainable, everything),
            key=lambda each: (each in chosen, (each.train or each.raw[0]).stat().st_size),
        )
        self._largest = {_stem(each): each.name for each in by_size}
        self.inputs = cache(self._inputs)

    def family(self, dataset: Dataset) -> str:
        """From the user's file, else from the task's folders, else as the shared tasks have it."""
        place = placement_of(dataset, self._placed)
        listed = place.family if place else None
        return (listed or dataset.family if self._spec.phases else dataset.family or listed) or ""

    def _inputs(self, given: Dataset) -> tuple[list[Input], list[LeftOut]]:
        spec, stem = self._spec, _stem(given)
        if not _is_trainable(given):
            return [], [LeftOut(given.name, "it has no training file")]
        is_largest = self._largest[stem] == given.name
        if spec.splits > 1 and not is_largest:
            why = "`splits` pools a language's largest training file with dev and test"
            return [], [LeftOut(given.name, why)]
        inputs, left_out = [], []
        for number in range(1, spec.splits + 1):
            base = stem if number == 1 else f"{stem}-split{number}"
            if spec.splits > 1:
                dataset = replace(given, name=base, split=number, condition="")
            else:
                dataset = replace(given, original=None if given.raw else given)
            whole = self._whole(
                given, dataset.name, stem if dataset.split else given.name, spec.seed + number - 1
            )
            left_out += [LeftOut(*each) for each in whole.left_out]
            for size in sorted(set(spec.train_sizes) if is_largest else ()):
                name = f"{base}_{size}"
                if size >= whole.rows:
                    left_out.append(LeftOut(name, "the whole training set is no larger"))
                elif name not in self._names or dataset.split:
                    part = self._part(
                        whole, dataset.name, name, size, shuffled=not (given.raw or dataset.split)
                    )
                    smaller = replace(dataset, name=name, condition=str(size), original=None)
                    inputs.append(self._input(smaller, dataset.name, part, self.family(given)))
            if spec.train_sizes and not dataset.condition:
                dataset = replace(dataset, condition="full")
            inputs.append(self._input(dataset, dataset.name, whole, self.family(given)))
        return inputs, left_out

    def _input(self, dataset: Dataset, whole: str, copy: Copy, family: str) -> Input:
        files: dict[str, Any] = dict.fromkeys(_ROLES)
        files |= {role: self._data.path / file for role, file in copy.files.items()}
        copied = replace(dataset, raw=(), completion=False, **files)
        return Input(copied, whole, family, copy.rows, copy.transfer_rows, copy.fingerprint)

    def _whole(self, given: Dataset, name: str, origin: str, seed: int) -> Copy:
        spec = self._spec
        if name != given.name and name in self._names and name != origin:
            raise ReinflectError(f"a split would be named {name}, as other data is. Rename that", spec.data)
        files = {role: path for role in _ROLES if (path := getattr(given, role))}
        if not given.completion:
            files.pop("covered_dev", None)  # dev has the same rows
        digests = {f"{role} file": sha256(path) for role, path in files.items()}
        fingerprint = {"way of reading": f"{spec.columns} {spec.encoding}"}
        if given.train and spec.splits == 1:
            gold = digests.pop("gold file", "") if given.covered else ""
            return self._data.copy(
                name, Copy(origin, digests | fingerprint, gold), lambda: self._read(files, given.completion)
            )
        pooled = given.raw or [files[role] for role in ("train", "dev", "gold") if role in files]
        fingerprint |= {"raw data": " ".join(map(sha256, pooled)), "split": f"{spec.split or 'form'} {seed}"}
        lent = {}
        if given.transfer:
            fingerprint["transfer file"], lent = digests["transfer file"], {"transfer": given.transfer}

        def make() -> tuple[Tables, list[LeftOut]]:
            tables, left_out = self._read(lent)
            prepared = prepare(
                pooled,
                name="data",
                split=spec.split or "form",
                seed=seed,
                reading=self._reading,
                segments=spec.segments,
                quiet=True,
            )
            parts = prepared["data"]
            tables |= {"train": parts.train, "dev": parts.dev, "gold": parts.test, "covered": parts.test}
            return tables, [*left_out, *prepared.left_out]

        return self._data.copy(name, Copy(origin, fingerprint), make)

    def _read(self, files: dict[str, Path], completion: bool = False) -> tuple[Tables, list[LeftOut]]:
        tables, left_out = {}, []
        for role, path in files.items():
            need_forms = not role.startswith("covered")
            read = read_table(
                path, self._reading, role="gold" if role == "gold" else "data", need_forms=need_forms
            )
            tables[role] = read.rows
            left_out += read.left_out
        return _as_inflection(tables) if completion else tables, left_out

    def _part(self, whole: Copy, whole_name: str, name: str, size: int, shuffled: bool) -> Copy:
        """Each size holds the smaller ones. A split of ours is in random order already."""
        seed = self._spec.seed

        def make() -> tuple[Tables, list[LeftOut]]:
            rows = self._data.train_table(whole_name)
            order = np.random.RandomState(seed).permutation(len(rows)) if shuffled else np.arange(size)
            return {"train": rows.iloc[order[:size]]}, []

        fingerprint = whole.fingerprint | {"training size": f"{size} {seed}"}
        part = self._data.copy(name, Copy(whole.origin, fingerprint), make)
        return replace(part, files=whole.files | part.files, transfer_rows=whole.transfer_rows)


def _as_inflection(tables: Tables) -> Tables:
    """In paradigm completion, the cells that are given are training rows, and the others are asked for."""
    found = {role: table for role, table in tables.items() if role != "covered_dev"}
    for answers, covered in (("dev", "covered_dev"), ("gold", "covered")):
        if (cells := tables.get(covered)) is None:
            continue
        hidden = cells[cells["form"] == ""]
        found["train"] = pd.concat([found["train"], cells[cells["form"] != ""]], ignore_index=True)
        if answers in tables:
            found[answers] = tables[answers].merge(hidden[["lemma", "tags"]].drop_duplicates())
        if covered in found:
            found[covered] = hidden
    return found


def _relatives(
    wanted: list[Input], everything: list[Dataset], maker: _InputMaker, data: DataFolder
) -> Iterator[tuple[str, tuple[Input, ...]]]:
    rows: Callable[[str], pd.DataFrame] = cache(lambda name: system_rows(data.train_table(name)))
    for each in wanted:
        if not each.family or each.rows >= SMALL_LANGUAGE_ROWS or each.transfer_rows:
            continue
        kin: dict[str, Input] = {}
        for other in everything:
            if maker.family(other) == each.family and other.language != each.dataset.language:
                with suppress(ReinflectError):  # a faulty relative fails on its own account
                    kin |= {one.name: one for one in maker.inputs(other)[0] if one.suffix == each.suffix}
        names = closest(rows(each.name), {name: rows(name) for name in kin})
        yield each.name, tuple(kin[name] for name in names)
