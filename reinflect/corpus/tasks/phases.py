"""Each language's family, and its phase: given out for development, or held back to test generalization."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from reinflect.corpus.tables.grid import read_grid
from reinflect.corpus.tasks.layouts import Dataset
from reinflect.errors import ReinflectError
from reinflect.files import PathLike
from reinflect.progress import log

DEVELOPMENT = "development"
GENERALIZATION = "generalization"
_SPELLINGS = {
    **dict.fromkeys((DEVELOPMENT, "dev"), DEVELOPMENT),
    **dict.fromkeys((GENERALIZATION, "generalisation", "surprise"), GENERALIZATION),
}
_TASK_2021 = Path(__file__).with_name("phases-2021.tsv")
_COLUMNS = ("language", "phase", "family", "name", "test_items")


@dataclass(frozen=True)
class Placement:
    phase: str | None = None
    family: str | None = None
    name: str | None = None  # the language's name in words
    related: bool | None = None  # in the generalization phase: has its family a development language?
    test_items: str | None = None  # recognises a published test set


def read_phases(path: PathLike, encoding: str = "utf-8") -> dict[str, Placement]:
    """A table of language, phase and family: in that order, or in any order under those titles."""
    rows = list(read_grid(path, encoding).rows())
    columns: Sequence[str] = _COLUMNS[:3]
    for position, (_, cells) in enumerate(rows):
        titles = [cell.lower() for cell in cells]
        if {"language", "code"} & set(titles) and {"phase", "family"} & set(titles):
            renamed = {"code": "language", "language": "name"} if "code" in titles else {}
            columns, rows = [renamed.get(title, title) for title in titles], rows[position + 1 :]
            break
    placements: dict[str, Placement] = {}
    for line, cells in rows:
        row = {
            column: cell for column, cell in zip(columns, cells, strict=False) if cell and column in _COLUMNS
        }
        language, phase = row.pop("language", ""), row.pop("phase", None)
        if not language or not (phase or "family" in row):
            raise ReinflectError("expected a language, its phase and its family", path, line)
        if phase and phase.lower() not in _SPELLINGS:
            raise ReinflectError(
                f"'{phase}' is no phase. Write {DEVELOPMENT} or {GENERALIZATION}", path, line
            )
        placement = Placement(phase and _SPELLINGS[phase.lower()], related=None, **row)
        if placements.setdefault(language, placement) != placement:
            raise ReinflectError(f"{language} is listed twice, differently. Keep one row", path, line)
    if not placements:
        raise ReinflectError("has no rows of language, phase and family", path)
    return _with_relatives(placements)


def _with_relatives(placements: Mapping[str, Placement]) -> dict[str, Placement]:
    spelled: dict[str, str] = {}
    placed = {
        language: replace(at, family=at.family and spelled.setdefault(at.family.casefold(), at.family))
        for language, at in placements.items()
    }
    developed = {at.family for at in placed.values() if at.phase == DEVELOPMENT}
    return {
        language: replace(at, related=at.family in developed)
        if at.phase == GENERALIZATION and at.family
        else at
        for language, at in placed.items()
    }


def given_phases(phases: PathLike, encoding: str = "utf-8") -> dict[str, Placement]:
    """A user's file, or the 2021 task's assignment for the name 2021."""
    if str(phases) == "2021" and not Path(phases).is_file():
        return read_phases(_TASK_2021)
    return read_phases(phases, encoding)


def place_languages(
    datasets: Sequence[Dataset], test_items: Mapping[str, int], given: Mapping[str, Placement] | None
) -> dict[str, Placement]:
    """A placement for each scored data set, whose names and sizes are `test_items`.

    `datasets` is the whole task, because a relative in development need not itself be scored.
    """
    language = {dataset.name: dataset.language for dataset in datasets}
    if given is not None:
        found = {name: given.get(name) or given.get(language[name]) for name in test_items}
        if absent := [name for name, placement in found.items() if placement is None]:
            log.warning("the phases file does not list %s: no phase or family counts them", ", ".join(absent))
        return {name: placement or Placement() for name, placement in found.items()}
    known = read_phases(_TASK_2021)
    # Turkish was held back in 2021 and not in 2022, so a code alone does not tell the phase.
    if all(name in known and known[name].test_items == str(n) for name, n in test_items.items()):
        return {name: known[name] for name in test_items}
    all_known = all(dataset.language in known for dataset in datasets)
    placements = {
        dataset.name: Placement(
            _SPELLINGS.get(dataset.phase or ""),
            dataset.family or (known[dataset.language].family if all_known else None),
        )
        for dataset in datasets
    }
    return {name: placement for name, placement in _with_relatives(placements).items() if name in test_items}
