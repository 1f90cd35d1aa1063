"""Each language's family, and its phase: given out for development, or held back to test generalization."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from reinflect.corpus.left_out import announce
from reinflect.corpus.tables.headers import read_titled
from reinflect.corpus.tasks.layouts import Dataset
from reinflect.corpus.tasks.published import task_of
from reinflect.corpus.tasks.records import TASKS, Task
from reinflect.corpus.tasks.sources import languages_of, read_facts
from reinflect.errors import ReinflectError
from reinflect.files import PathLike
from reinflect.progress import log

DEVELOPMENT = "development"
GENERALIZATION = "generalization"
_SPELLINGS = {
    **dict.fromkeys((DEVELOPMENT, "dev"), DEVELOPMENT),
    **dict.fromkeys((GENERALIZATION, "generalisation", "surprise"), GENERALIZATION),
}


@dataclass(frozen=True)
class Placement:
    phase: str | None = None
    family: str | None = None
    name: str | None = None  # the language's name in words
    related: bool | None = None  # in the generalization phase: has its family a development language?


def read_phases(path: PathLike, encoding: str = "utf-8") -> dict[str, Placement]:
    """A table of language, phase and family: in that order, or in any order under those titles."""
    required = [(language, fact) for language in ("language", "code") for fact in ("phase", "family")]
    titles = dict.fromkeys(("language", "code", "phase", "family", "name"), "")
    table = read_titled(path, titles, *required, encoding=encoding, default=("language", "phase", "family"))
    announce(table.left_out)
    placements: dict[str, Placement] = {}
    for line, row in table.rows:
        if "code" in row:
            row |= {"language": row["code"], "name": row.get("name") or row.get("language", "")}
        language, phase, family, name = (
            row.get(key) or None for key in ("language", "phase", "family", "name")
        )
        if not language or not (phase or family):
            raise ReinflectError("expected a language, its phase and its family", path, line)
        if phase and phase.lower() not in _SPELLINGS:
            raise ReinflectError(
                f"'{phase}' is no phase. Write {DEVELOPMENT} or {GENERALIZATION}", path, line
            )
        placement = Placement(phase and _SPELLINGS[phase.lower()], family, name)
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


def task_placements(task: Task) -> dict[str, Placement]:
    """Of each language of a task, and of each pair. A pair has a phase, and its language then has none."""
    known, placements = {row["language"]: row for row in read_facts("languages")}, {}
    for part in languages_of(task).values():
        held_back = part.name in task.surprise or "surprise" in part.folder.lower()
        facts = known[part.language]
        family = part.folder.rpartition("/")[2].title() if task.family_folders else facts["family"]
        placements[part.language] = Placement(None, family, facts["name"])
        placements[part.name] = Placement(GENERALIZATION if held_back else DEVELOPMENT, family, facts["name"])
    return _with_relatives(placements)


def given_phases(phases: PathLike | None, encoding: str = "utf-8") -> dict[str, Placement]:
    """A user's file, or a task's assignment for its name. Without either, that of the default families."""
    if phases is None:
        return task_placements(next(task for task in TASKS.values() if task.default_families))
    if str(phases) in TASKS and not Path(phases).is_file():
        return task_placements(TASKS[str(phases)])
    return read_phases(phases, encoding)


def placement_of(dataset: Dataset, placements: Mapping[str, Placement]) -> Placement | None:
    return placements.get(dataset.name) or placements.get(dataset.pair) or placements.get(dataset.language)


def place_languages(
    datasets: Sequence[Dataset], scored: Collection[str], given: Mapping[str, Placement] | None
) -> dict[str, Placement]:
    """A placement for each data set that `scored` names.

    `datasets` is the whole task, because a relative in development need not itself be scored.
    """
    chosen = [dataset for dataset in datasets if dataset.name in scored]
    if given is not None:
        found = {dataset.name: placement_of(dataset, given) for dataset in chosen}
        if absent := [name for name, placement in found.items() if placement is None]:
            log.warning("the phases file does not list %s: no phase or family counts them", ", ".join(absent))
        return {name: placement or Placement() for name, placement in found.items()}
    # Turkish was held back in one task and not in the next, so a code alone does not tell the phase.
    if task := task_of(datasets):
        known = task_placements(task)
        return {dataset.name: known.get(dataset.pair, Placement()) for dataset in chosen}
    known = given_phases(None)
    if not all(dataset.language in known for dataset in datasets):  # then the codes may mean something else
        known = {}
    placements = {}
    for dataset in datasets:
        default = known.get(dataset.language, Placement())
        phase = _SPELLINGS.get(dataset.phase or "")
        placements[dataset.name] = Placement(phase, dataset.family or default.family, default.name)
    return {name: placement for name, placement in _with_relatives(placements).items() if name in scored}
