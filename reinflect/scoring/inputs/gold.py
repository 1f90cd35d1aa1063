"""Which answers and which training data each data set is scored with."""

from collections.abc import Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

import pandas as pd

from reinflect.corpus.predictions.files import datasets_named_by
from reinflect.corpus.tables.reader import Reading, Source
from reinflect.corpus.tasks.layouts import Dataset, find_datasets, language_of, name_of
from reinflect.errors import ReinflectError
from reinflect.files import name_as_text
from reinflect.validation import unknown_name

Gold = Source | Sequence[Dataset]

_MOST_LISTED = 8


@dataclass(frozen=True, eq=False)
class GoldSet:
    dataset: Dataset
    answers: Source
    train: tuple[Source, ...] = ()

    @property
    def name(self) -> str:
        return self.dataset.name


def task_datasets(gold: Gold, reading: Reading) -> list[Dataset]:
    """The data sets that GOLD stands for. A single file or table is one, whatever it is called."""
    if isinstance(gold, pd.DataFrame):
        return [Dataset("data", "data")]
    if not isinstance(gold, str | PathLike):
        return list(gold)
    if Path(gold).is_dir():
        return find_datasets(gold, reading=reading)
    code, dot, _ = name_as_text(Path(gold).name).partition(".")
    return [
        Dataset(code if code and dot else name_of(gold), language_of(gold), gold=Path(gold), dev=Path(gold))
    ]


def in_condition(datasets: list[Dataset], condition: str | None) -> list[Dataset]:
    if condition is None:
        return datasets
    known = sorted({dataset.condition for dataset in datasets} - {""})
    if not known:
        raise ReinflectError("gold has no training sizes to choose from; leave out `condition`")
    if condition not in known:
        raise unknown_name("condition", condition, known)
    return [dataset for dataset in datasets if dataset.condition == condition]


def gold_sets(
    gold: Gold, datasets: Sequence[Dataset], train: Source | None, split: str, reading: Reading
) -> list[GoldSet]:
    """One for each data set that has answers for `split`."""
    answers: dict[str, Source | None] = {
        dataset.name: (dataset.dev if split == "dev" else dataset.gold) or _only(dataset.raw)
        for dataset in datasets
    }
    if isinstance(gold, pd.DataFrame):
        answers = dict.fromkeys(answers, gold)
    scored = [dataset for dataset in datasets if answers[dataset.name] is not None]
    if not scored:
        hint = ' To score on the dev files, pass `split="dev"`' if any(d.dev for d in datasets) else ""
        where = gold if isinstance(gold, str | PathLike) else None
        raise ReinflectError(f"has no {split} files with answers.{hint}", where)
    training = _training_files(train, scored, reading)
    return [GoldSet(d, answers[d.name], training.get(d.name, ())) for d in scored]


def _only(paths: Sequence[Path]) -> Path | None:
    return paths[0] if len(paths) == 1 else None


def _training_files(
    train: Source | None, datasets: Sequence[Dataset], reading: Reading
) -> dict[str, tuple[Source, ...]]:
    found: dict[str, tuple[Source, ...]] = {d.name: (d.train,) for d in datasets if d.train}
    if train is None:
        return found
    if isinstance(train, pd.DataFrame) or not Path(train).is_dir():
        return found | {owner(train, datasets).name: (train,)}
    offered = [dataset for dataset in find_datasets(train, reading=reading) if dataset.train or dataset.raw]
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
        raise ReinflectError(f"has no training file for {listed(datasets)}. Expected CODE.train", train)
    return found | given


def listed(datasets: Sequence[Dataset]) -> str:
    return ", ".join(dataset.name for dataset in datasets[:_MOST_LISTED]) + (
        ", ..." if len(datasets) > _MOST_LISTED else ""
    )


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
    return ReinflectError(f"cannot tell which of {listed(datasets)} this is for. {advice}", place)
