"""From the files, folders and tables that a user names to gold, train and predictions per language."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path

import pandas as pd

from reinflect.corpus.predictions import datasets_named_by, prediction_files
from reinflect.corpus.tables.reader import Reading, Source
from reinflect.corpus.tasks.layouts import Dataset, find_datasets, language_of, name_of
from reinflect.errors import ReinflectError
from reinflect.progress import printable

Gold = Source | Sequence[Dataset]
Output = Source | Mapping[str, Source]  # one system's; the mapping is by language
Predictions = Source | Mapping[str, Output] | Sequence[Source | tuple[str | None, Output]]

_SEED = re.compile(r"(?<=.)@[0-9]+$")


@dataclass(frozen=True, eq=False)
class TestSet:
    name: str
    language: str
    gold: Source
    train: tuple[Source, ...] = ()
    predictions: dict[str, Source] = field(default_factory=dict)


def seed_group(system: str) -> str:
    """`trm` for `trm@2`."""
    return _SEED.sub("", system)


def task_datasets(gold: Gold, reading: Reading) -> list[Dataset]:
    """The data sets that GOLD stands for. A single file or table is one, whatever it is called."""
    if isinstance(gold, pd.DataFrame):
        return [Dataset("data", "data")]
    if not isinstance(gold, str | PathLike):
        return list(gold)
    if Path(gold).is_dir():
        return find_datasets(gold, reading=reading)
    code, dot, _ = Path(gold).name.partition(".")
    return [
        Dataset(code if code and dot else name_of(gold), language_of(gold), gold=Path(gold), dev=Path(gold))
    ]


def gold_sets(
    gold: Gold, datasets: Sequence[Dataset], train: Source | None, split: str, reading: Reading
) -> list[TestSet]:
    """A test set, still without predictions, for each data set that has answers for `split`."""
    answers: dict[str, Source | None] = {
        dataset.name: (dataset.dev if split == "dev" else dataset.gold) or _only(dataset.raw)
        for dataset in datasets
    }
    if isinstance(gold, pd.DataFrame):
        answers = dict.fromkeys(answers, gold)
    scored = [dataset for dataset in datasets if answers[dataset.name] is not None]
    if not scored:
        hint = " To score on the dev files, pass --split dev" if any(d.dev for d in datasets) else ""
        where = gold if isinstance(gold, str | PathLike) else None
        raise ReinflectError(f"has no {split} files with answers.{hint}", where)
    training = _training_files(train, scored, reading)
    return [TestSet(d.name, d.language, answers[d.name], training.get(d.name, ())) for d in scored]


def _only(paths: Sequence[Path]) -> Path | None:
    return paths[0] if len(paths) == 1 else None


def _training_files(
    train: Source | None, datasets: Sequence[Dataset], reading: Reading
) -> dict[str, tuple[Source, ...]]:
    found: dict[str, tuple[Source, ...]] = {d.name: (d.train,) for d in datasets if d.train}
    if train is None:
        return found
    if isinstance(train, pd.DataFrame) or not Path(train).is_dir():
        return found | {_owner(train, datasets).name: (train,)}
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
        raise ReinflectError(f"has no training file for {_listed(datasets)}. Expected CODE.train", train)
    return found | given


def _listed(datasets: Sequence[Dataset]) -> str:
    return ", ".join(dataset.name for dataset in datasets[:8]) + (", ..." if len(datasets) > 8 else "")


def _owner(source: Source, datasets: Sequence[Dataset]) -> Dataset:
    """The data set that one file or table is for."""
    if len(datasets) == 1:
        return datasets[0]
    is_table = isinstance(source, pd.DataFrame)
    named = [] if is_table else datasets_named_by(Path(source), datasets)
    if len(named) != 1:
        raise ReinflectError(
            f"cannot tell which of {_listed(named or datasets)} this is for. "
            "Name the file after it, or choose one with --lang",
            None if is_table else source,
        )
    return named[0]


def named_predictions(predictions: Predictions) -> list[tuple[str | None, Output]]:
    """A name, or None, with each source. A Series holds one form for each gold row."""
    entries: list[tuple[str | None, Output]]
    if isinstance(predictions, Mapping):
        entries = [(str(name), source) for name, source in predictions.items()]
    elif isinstance(predictions, str | PathLike | pd.DataFrame | pd.Series):
        entries = [(None, predictions)]
    else:
        entries = [entry if isinstance(entry, tuple) else (None, entry) for entry in predictions]
    return [
        (name, source.to_frame() if isinstance(source, pd.Series) else source) for name, source in entries
    ]


@dataclass(frozen=True, eq=False)
class _Entry:
    names: tuple[str, ...]  # the one given; or guesses, from the shortest to the surest to be unique
    sources: dict[str, Source]


def find_predictions(
    given: Sequence[tuple[str | None, Output]], chosen: Sequence[Dataset], task: Sequence[Dataset], split: str
) -> dict[str, dict[str, Source]]:
    """Each system's source for each of the `chosen` data sets of a task."""
    entries: list[_Entry] = []
    for number, (name, source) in enumerate(given, 1):
        unnamed = ("system", f"system{number}")
        if isinstance(source, Mapping):
            if unknown := source.keys() - {dataset.name for dataset in task}:
                raise ReinflectError(f"{name} predicts {min(unknown)}, and gold has only {_listed(task)}")
            entries.append(
                _Entry(
                    (name,) if name else unnamed, {d.name: source[d.name] for d in chosen if d.name in source}
                )
            )
            continue
        if isinstance(source, pd.DataFrame):
            entries.append(_Entry((name,) if name else unnamed, {_owner(source, chosen).name: source}))
            continue
        path = Path(source)
        if path.is_dir():
            for folder, files in _in_folder(path, chosen, task, split, may_split=name is None):
                entries.append(_Entry((name,) if name else (folder.resolve().name, str(folder)), files))
            continue
        if str(source) != "-" and not path.exists():
            raise ReinflectError("there is no such file or folder", path)
        named = datasets_named_by(path, task)
        if len(task) > 1 and named and set(named).isdisjoint(chosen):
            continue  # for a language that --lang left out
        # `mine` for both mine.tsv and mine/kod.tsv.
        guesses = (path.resolve().parent.name, str(path.parent)) if named else (path.name.partition(".")[0],)
        names = (*guesses, path.name, str(path)) if path.is_file() else unnamed
        entries.append(_Entry((name,) if name else names, {_owner(path, chosen).name: path}))
    if not (entries := [entry for entry in entries if entry.sources]):
        raise ReinflectError(f"no predictions were given for {_listed(chosen)}")
    return _merged(entries)


def _in_folder(
    folder: Path, chosen: Sequence[Dataset], task: Sequence[Dataset], split: str, may_split: bool
) -> Iterator[tuple[Path, dict[str, Source]]]:
    """The folder as one system, or each of its subfolders as one if they predict the same languages."""
    candidates = prediction_files(folder, task, split)
    wanted = {d.name: candidates[d.name] for d in chosen if d.name in candidates}
    direct = any(path.parent == folder for paths in candidates.values() for path in paths)
    if may_split and not direct:
        inner = {at: prediction_files(at, task, split) for at in sorted(folder.iterdir()) if at.is_dir()}
        if sum(map(len, inner.values())) > len(candidates) and wanted:
            for at, files in inner.items():
                if not at.name.startswith(".") and files.keys() & wanted.keys():
                    yield from _in_folder(at, chosen, task, split, may_split)
            return
    if not wanted:
        advice = f"Name each file after its language, as {chosen[0].name}.tsv"
        raise ReinflectError(f"has no predictions for {_listed(chosen)}. {advice}", folder)
    for name, paths in wanted.items():
        if len(paths) > 1:
            advice = "Give each on its own, as NAME=PATH"
            raise ReinflectError(f"has several files for {name}: {paths[0]} and {paths[1]}. {advice}", folder)
    yield folder, {_owner(paths[0], chosen).name: paths[0] for paths in wanted.values()}


def _merged(entries: list[_Entry]) -> dict[str, dict[str, Source]]:
    """Entries of one name are one system. A guessed name that two would claim gives way to the next guess."""
    names = [list(entry.names) for entry in entries]
    while True:
        claims = Counter(
            (own[0], language)
            for own, entry in zip(names, entries, strict=True)
            for language in entry.sources
        )
        clashing = {name for (name, _), count in claims.items() if count > 1}
        yielding = [own for own in names if own[0] in clashing and len(own) > 1]
        if not yielding:
            break
        for own in yielding:
            del own[0]
    systems: dict[str, dict[str, Source]] = {}
    for (name, *_), entry in zip(names, entries, strict=True):
        title = " ".join(printable(name.encode(errors="replace").decode()).split()) or "system"
        if twice := systems.setdefault(title, {}).keys() & entry.sources.keys():
            raise ReinflectError(f"{title} is given twice for {min(twice)}. Name each system, as NAME=PATH")
        systems[title] |= entry.sources
    return systems
