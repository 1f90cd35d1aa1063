"""Which systems were given, and where their predictions for each data set are."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from reinflect.corpus.left_out import LeftOut
from reinflect.corpus.predictions.files import (
    Candidate,
    datasets_named_by,
    is_zip,
    list_predictions,
)
from reinflect.corpus.tasks.layouts import Dataset
from reinflect.errors import ReinflectError
from reinflect.files import name_as_text
from reinflect.scoring.inputs.account import Account
from reinflect.scoring.inputs.gold import names_of, owner, undecided
from reinflect.scoring.inputs.in_memory import are_forms
from reinflect.scoring.inputs.names import Entry, Systems, merged, names_of_file, names_of_folder

_NOT_CHOSEN = "for a language or condition that is not scored"
_KINDS = "a path, a DataFrame, a Series, a list of forms, or a dict of those"


def named_predictions(predictions: Any) -> list[tuple[str | None, Any]]:
    """Each system's name, or None, with what was given for it."""
    if isinstance(predictions, Mapping):
        if any(isinstance(name, tuple) for name in predictions):
            raise ReinflectError(
                "a dict of `predictions` goes by the systems' names. Give keyed forms as a DataFrame"
            )
        return [(str(name), _checked(source, nested=True)) for name, source in predictions.items()]
    if isinstance(predictions, str | bytes | pd.DataFrame | pd.Series) or not isinstance(
        predictions, Iterable
    ):
        return [(None, _checked(predictions))]
    if are_forms(given := list(predictions)):
        if isinstance(predictions, Set):
            raise ReinflectError("a set of forms has no order to match gold's by. Give a list")
        return [(None, given)]
    entries = [entry if isinstance(entry, tuple) else (None, entry) for entry in given]
    if any(len(entry) != 2 or not isinstance(entry[0], str | None) for entry in entries):
        raise ReinflectError("a tuple among the `predictions` must be a system's name and its predictions")
    return [(name, _checked(source, nested=True)) for name, source in entries]


def _checked(source: Any, nested: bool = False) -> Any:
    if isinstance(source, Mapping) and nested:
        return {str(name): _checked(part) for name, part in source.items()}
    if isinstance(source, list | tuple | np.ndarray | pd.Index | pd.api.extensions.ExtensionArray):
        return np.atleast_1d(source).tolist() if isinstance(source, np.ndarray) else list(source)
    if isinstance(source, pd.DataFrame | pd.Series) or (
        isinstance(source, str | PathLike) and "\0" not in str(source)
    ):
        return source
    raise ReinflectError(f"`predictions` must be {_KINDS}, not {source!r:.40}")


@dataclass(frozen=True)
class Finder:
    """Finds predictions for the `chosen` data sets of a `task`."""

    chosen: Sequence[Dataset]
    task: Sequence[Dataset]
    split: str
    account: Account

    def systems(self, given: Sequence[tuple[str | None, Any]]) -> Systems:
        entries = [entry for number, pair in enumerate(given, 1) for entry in self._entries(number, *pair)]
        self.account.systems_given += len({entry.origin for entry in entries})
        if not (entries := [entry for entry in entries if entry.sources]):
            self.account.raise_first_refusal()
            raise ReinflectError(f"no predictions were given for {names_of(self.chosen)}")
        return merged(entries)

    def _entries(self, number: int, name: str | None, source: Any) -> Iterator[Entry]:
        names: tuple[str, ...]
        names, origin = ((name,), name) if name else (("system", f"system{number}"), number)
        if isinstance(source, Mapping):
            if unknown := source.keys() - {dataset.name for dataset in self.task}:
                raise ReinflectError(
                    f"{names[-1]} predicts {min(unknown)}, and gold has only {names_of(self.task)}"
                )
            wanted = {dataset.name: source[dataset.name] for dataset in self.chosen if dataset.name in source}
            self.account.left_out += [
                LeftOut(f"{names[-1]}, {key}", _NOT_CHOSEN) for key in source if key not in wanted
            ]
            yield Entry(names, origin, wanted)
        elif not isinstance(source, str | PathLike):
            yield Entry(names, origin, {owner(source, self.chosen).name: source})
        elif (path := Path(source)).is_dir() or is_zip(path):
            yield from self._in_folder(path, name)
        elif str(source) != "-" and not path.exists():
            raise ReinflectError("there is no such file or folder", path)
        else:
            named = datasets_named_by(Path(path.parent.name, path.name), self.task)
            if len(self.task) > 1 and named and set(named).isdisjoint(self.chosen):
                self.account.left_out.append(LeftOut(str(path), _NOT_CHOSEN))
                return
            if not name and path.is_file():
                names, origin = names_of_file(path, named, self.task)
            yield Entry(names, origin, {owner(path, self.chosen).name: path})

    def _in_folder(self, folder: Path, name: str | None) -> Iterator[Entry]:
        if run := _predictions_of_run(folder, self.split):
            yield from self._of_run(run, name)
            return
        try:
            listing = list_predictions(folder, self.task, self.split)
        except ReinflectError as error:
            self.account.refuse(str(folder), error)
            self.account.systems_given += 1
            return
        self.account.left_out += listing.left_out
        if not name:
            self.account.systems_given += len(listing.unreadable)
        for entry in listing.unreadable:
            self._refuse(entry.what, entry.why)
        teams = {(): listing.candidates} if name else _by_system(listing.candidates)
        shared = _shared_start(list(teams)) if len(teams) > 1 else 0
        for inner, candidates in teams.items():
            home = folder.with_suffix("") if is_zip(folder) else folder
            sources = self._sources(
                folder.joinpath(*inner), candidates, listing.left_out[:1] if not inner else []
            )
            names = names_of_folder(home.joinpath(*inner), len(inner) - shared)
            yield Entry((name,), name, sources) if name else Entry(names, names[-1], sources)

    def _refuse(self, place: Path | str, why: str) -> None:
        self.account.refuse(str(place), ReinflectError(why, place))

    def _of_run(self, folder: Path, name: str | None) -> Iterator[Entry]:
        """A run has a folder for each system. A name picks one of them, or renames the only one."""
        systems = sorted(path for path in folder.iterdir() if path.is_dir() and not path.name.startswith("."))
        if name and len(systems) > 1:
            picked = [path for path in systems if path.name == name]
            if not picked:
                choices = ", ".join(path.name for path in systems)
                raise ReinflectError(
                    f"has the systems {choices}, and no {name}. Name one of them, or none", folder
                )
            self.account.left_out += [
                LeftOut(str(path), f"only {name} was named") for path in systems if path not in picked
            ]
            systems = picked
        for path in systems:
            sources = {d.name: file for d in self.chosen if (file := path / f"{d.name}.tsv").is_file()}
            others = sorted(set(path.glob("[!.]*")) - set(sources.values()))
            self.account.left_out += [LeftOut(str(file), _NOT_CHOSEN) for file in others]
            names = names_of_folder(folder.parents[1] / path.name, 1)
            yield Entry((name,), name, sources) if name else Entry(names, names[-1], sources)

    def _sources(self, folder: Path, candidates: list[Candidate], skipped: list[LeftOut]) -> dict[str, Any]:
        """One system's file for each data set. Where two files could be it, both are refused."""
        files: dict[str, list[Any]] = defaultdict(list)
        for candidate in candidates:
            place = name_as_text(str(candidate.file))
            wanted = [dataset for dataset in candidate.datasets if dataset in self.chosen]
            if len(wanted) > 1:
                self.account.refuse(place, undecided(wanted, place))
            elif wanted:
                files[wanted[0].name].append(candidate.file)
            else:
                why = _NOT_CHOSEN if candidate.datasets else "named after none of the languages"
                self.account.left_out.append(LeftOut(place, why))
        if not any(candidate.datasets for candidate in candidates):
            example = f". {skipped[0].what} is left out: {skipped[0].why}" if skipped else ""
            advice = f"Name each file after its language, as {self.chosen[0].name}.tsv{example}"
            self._refuse(folder, f"has no predictions for {names_of(self.chosen)}. {advice}")
        for dataset, paths in files.items():
            if len(paths) > 1:
                wrong = f"has several files for {dataset}: {' and '.join(map(str, paths[:4]))}"
                self._refuse(folder, f"{wrong}. Give each on its own, as NAME=PATH")
        homes = sorted({"/".join(candidate.folders) for candidate in candidates if candidate.datasets})
        if len(homes) > 1 and not any(datasets_named_by(Path(home, "_"), self.task) for home in homes):
            self.account.notes.append(
                f"{folder} is taken as one system, with files in {', '.join(filter(None, homes[:6]))}"
            )
        unnamed = [candidate.file for candidate in candidates if not candidate.datasets]
        self.account.unnamed |= {paths[0]: unnamed for paths in files.values()}
        return {dataset: paths[0] for dataset, paths in files.items() if len(paths) == 1}


def _predictions_of_run(folder: Path, split: str) -> Path | None:
    for run in [folder, folder.parent] if folder.name == "predictions" else [folder]:
        if (run / "run.json").is_file() and (run / "predictions" / split).is_dir():
            return run / "predictions" / split
    return None


def _by_system(
    candidates: list[Candidate], above: tuple[str, ...] = ()
) -> dict[tuple[str, ...], list[Candidate]]:
    """A folder is one system, unless its subfolders predict the same data set: then each is looked into."""
    depth = len(above)
    claims = Counter(dataset.name for candidate in candidates for dataset in candidate.datasets)
    direct = [candidate for candidate in candidates if len(candidate.folders) == depth]
    by_language = any(
        datasets_named_by(Path(candidate.folders[depth], "_"), candidate.datasets)
        for candidate in candidates
        if len(candidate.folders) > depth
    )
    if max(claims.values(), default=0) < 2 or by_language or any(candidate.datasets for candidate in direct):
        return {above: candidates}
    inner: dict[str, list[Candidate]] = defaultdict(list)
    for candidate in candidates:
        if len(candidate.folders) > depth:
            inner[candidate.folders[depth]].append(candidate)
    teams = {
        key: own for name, part in inner.items() for key, own in _by_system(part, (*above, name)).items()
    }
    next(iter(teams.values())).extend(direct)  # they name no language, and are only listed as left out
    return teams


def _shared_start(paths: list[tuple[str, ...]]) -> int:
    return next(at for at, parts in enumerate(zip(*paths, strict=False)) if len(set(parts)) > 1)
