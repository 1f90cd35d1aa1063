"""Which answers and which training data each data set is scored with."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path

import pandas as pd

from reinflect.corpus.left_out import LeftOut
from reinflect.corpus.predictions.files import datasets_named_by, split_named_by
from reinflect.corpus.tables.reader import Reading, Source
from reinflect.corpus.tasks.layouts import Dataset, language_of, name_of, select, survey
from reinflect.corpus.tasks.records import TASKS
from reinflect.errors import ReinflectError
from reinflect.files import name_as_text
from reinflect.phrases import listed
from reinflect.scoring.inputs.account import Account
from reinflect.validation import unknown_name

Gold = Source | Sequence[Dataset]


@dataclass(frozen=True, eq=False)
class GoldSet:
    dataset: Dataset
    answers: Source
    train: tuple[Source, ...]
    is_dev: bool
    given: Path | None  # in paradigm completion, the covered file: the cells that it fills are not scored

    @property
    def name(self) -> str:
        return self.dataset.name


def find_gold(
    gold: Gold,
    train: Source | None,
    languages: Sequence[str] | None,
    condition: str | None,
    split: str,
    reading: Reading,
    account: Account,
) -> tuple[list[Dataset], list[GoldSet]]:
    """All the data sets that `gold` stands for, and those chosen of them that have answers for `split`."""
    where = Path(gold) if isinstance(gold, str | PathLike) else None
    whole = _datasets(gold, reading, account)
    if condition is not None:
        whole = _with_condition(whole, condition)
    chosen = [d for d in select(whole, languages, where) if condition in (None, d.condition)]
    if not chosen:
        raise ReinflectError(f"none of these languages has the condition {condition}", where)
    if where and not where.is_dir() and split_named_by(Path(where.name)) == "dev":
        split = "dev"
    answers: dict[str, Source] = {}
    for dataset in chosen:
        file = (dataset.dev if split == "dev" else dataset.gold) or _only(dataset.raw)
        if isinstance(gold, pd.DataFrame):
            answers[dataset.name] = gold
        elif file:
            answers[dataset.name] = file
        else:
            account.left_out.append(LeftOut(dataset.name, f"it has no {split} file with answers"))
    scored = [dataset for dataset in chosen if dataset.name in answers]
    if not scored:
        hint = ' To score on the dev files, pass `split="dev"`' if any(d.dev for d in chosen) else ""
        raise ReinflectError(f"has no {split} files with answers.{hint}", where)
    training = _training_files(train, scored, reading, account)
    return whole, [
        GoldSet(d, answers[d.name], training.get(d.name, ()), split == "dev", _given_cells(d, split))
        for d in scored
    ]


def _given_cells(dataset: Dataset, split: str) -> Path | None:
    covered, answers = (
        (dataset.covered_dev, dataset.dev) if split == "dev" else (dataset.covered, dataset.gold)
    )
    if dataset.completion and covered:
        return covered
    if answers and "-uncovered-" in answers.name and not covered:  # named alone, or in a folder of answers
        beside = answers.with_name(answers.name.replace("-uncovered-", "-covered-"))
        return beside if beside.is_file() else None
    return None


def _datasets(gold: Gold, reading: Reading, account: Account) -> list[Dataset]:
    """A single file or table is one data set, whatever it is called."""
    if isinstance(gold, pd.DataFrame):
        return [Dataset("data", "data")]
    if not isinstance(gold, str | PathLike):
        return list(gold)
    if Path(gold).is_dir():
        of_run = Path(gold, "run.json").is_file() and Path(gold, "data").is_dir()
        found = survey(Path(gold, "data") if of_run else gold, reading=reading)
        account.not_gold += found.left_out
        return _with_splits(found.datasets)
    code, dot, _ = name_as_text(Path(gold).name).partition(".")
    return [
        Dataset(code if code and dot else name_of(gold), language_of(gold), gold=Path(gold), dev=Path(gold))
    ]


def _with_splits(datasets: list[Dataset]) -> list[Dataset]:
    """A run names a language's later splits CODE-split2 and so on. They are one language."""
    languages = {dataset.language for dataset in datasets}
    matches = filter(None, (re.fullmatch("(.+)-split([0-9]+)", language) for language in languages))
    splits: dict[str, tuple[str, int]] = {}
    for match in matches:
        if match[1] in languages:
            splits |= {match[0]: (match[1], int(match[2])), match[1]: (match[1], 1)}
    return [
        replace(d, language=splits[d.language][0], split=splits[d.language][1]) if d.language in splits else d
        for d in datasets
    ]


def _with_condition(datasets: list[Dataset], condition: str) -> list[Dataset]:
    known = sorted({dataset.condition for dataset in datasets} - {""})
    if not known:
        # Answers without their training files serve any condition of a task.
        for task in TASKS.values():
            if condition in task.conditions:
                return [
                    replace(d, name=task.dataset_name(d.language, condition), condition=condition)
                    for d in datasets
                ]
        raise ReinflectError("gold has no training sizes to choose from; leave out `condition`")
    if condition not in known:
        raise unknown_name("condition", condition, known)
    return datasets


def _only(paths: Sequence[Path]) -> Path | None:
    return paths[0] if len(paths) == 1 else None


def _training_files(
    train: Source | None, datasets: Sequence[Dataset], reading: Reading, account: Account
) -> dict[str, tuple[Source, ...]]:
    found: dict[str, tuple[Source, ...]] = {d.name: (d.train,) for d in datasets if d.train}
    if train is None:
        return found
    if isinstance(train, pd.DataFrame) or not Path(train).is_dir():
        return found | {owner(train, datasets).name: (train,)}
    surveyed = survey(train, reading=reading)
    account.not_gold += surveyed.left_out
    offered = [dataset for dataset in surveyed.datasets if dataset.train or dataset.raw]
    given: dict[str, tuple[Source, ...]] = {}
    for dataset in datasets:
        fitting = [other for other in offered if other.name == dataset.name]
        fitting = fitting or [other for other in offered if other.language == dataset.language]
        if len(fitting) > 1:
            names = ", ".join(other.name for other in fitting)
            raise ReinflectError(f"has several training files for {dataset.name} ({names}). Name one", train)
        if fitting:
            given[dataset.name] = (fitting[0].train,) if fitting[0].train else fitting[0].raw
    if not given:
        raise ReinflectError(f"has no training file for {names_of(datasets)}. Expected CODE.train", train)
    return found | given


def names_of(datasets: Sequence[Dataset]) -> str:
    return listed([dataset.name for dataset in datasets])


def owner(source: object, datasets: Sequence[Dataset]) -> Dataset:
    """The data set that one file or table is for."""
    if len(datasets) == 1:
        return datasets[0]
    path = Path(source) if isinstance(source, str | PathLike) else None
    named = [] if path is None else datasets_named_by(Path(path.parent.name, path.name), datasets)
    if len(named) != 1:
        raise undecided(named or datasets, path)
    return named[0]


def undecided(datasets: Sequence[Dataset], place: str | Path | None) -> ReinflectError:
    advice = "Name the file after it, or choose one with `languages`"
    return ReinflectError(f"cannot tell which of {names_of(datasets)} this is for. {advice}", place)
