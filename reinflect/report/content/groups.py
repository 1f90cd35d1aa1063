"""The tables of groups of languages: phases, families and training conditions."""

from collections.abc import Container, Iterator, Sequence

from reinflect.report.content.cells import ranked_systems, side_by_side
from reinflect.report.content.gaps import EXCLUDES_ZERO, gap_cell
from reinflect.report.records import Row, by_system, fullest
from reinflect.report.tables import Cell, Table
from reinflect.scoring.averages import PHASES, RELATED, UNRELATED
from reinflect.scoring.results import Evaluation
from reinflect.scoring.summaries.experiments import conditions_by_size

_SHORT_PHASES = {RELATED: "related", UNRELATED: "unrelated"}


def groups_of(grouping: str, evaluation: Evaluation) -> dict[str, dict[str, Row]]:
    """Each system's row for each phase, family or training condition, in the order of showing them."""
    own = evaluation.groups[evaluation.groups["grouping"] == grouping]
    found = by_system(own, "group")
    order: Sequence[str] = sorted(found)
    if grouping == "phase":
        # Related and unrelated languages are set apart only if there are both.
        order = PHASES if RELATED in found and UNRELATED in found else PHASES[:2]
    elif grouping == "condition":
        order = conditions_by_size(evaluation.datasets)
    return {group: found[group] for group in order if group in found}


def grouped(grouping: str, evaluation: Evaluation) -> Iterator[Table]:
    """Macro accuracy by phase, family or training condition, if there are two groups to compare."""
    systems, groups = ranked_systems(evaluation), groups_of(grouping, evaluation)
    if len(groups) < 2:
        return
    body: list[list[Cell]] = []
    for group, rows in groups.items():
        cells = side_by_side(rows, systems, "macro")
        body.append([_SHORT_PHASES.get(group, group), fullest(rows)["languages"], *cells])
    gaps, note = [], ""
    if grouping == "phase":
        gaps = list(_phase_gaps(evaluation, groups))
        related = " One is related if its family has a development language." if RELATED in groups else ""
        note = (
            f"Generalization languages were held back while systems were developed.{related} {EXCLUDES_ZERO}"
        )
    elif grouping == "condition" and len({row[1] for row in body}) > 1:
        note = "The rows average different languages. The gaps between conditions are taken on the same ones."
    columns = [grouping.capitalize(), "Langs", *systems]
    yield Table(f"Macro accuracy by {grouping}", columns, [*body, *gaps], note, totals=len(gaps))


def _phase_gaps(evaluation: Evaluation, phases: Container[str]) -> Iterator[list[Cell]]:
    for (first, second), rows in by_system(evaluation.gaps, "first", "second").items():
        if first in phases and second in phases:
            title = f"gap {_SHORT_PHASES.get(first, 'dev')}–{_SHORT_PHASES.get(second, 'gen')}"
            yield [title, "", *(gap_cell(rows.get(system)) for system in ranked_systems(evaluation))]
