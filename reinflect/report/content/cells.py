"""How figures, names and lists are written in every table and sentence."""

import math
from collections.abc import Callable, Sequence

from reinflect.report.records import Row
from reinflect.report.tables import Cell, Figure, Label
from reinflect.scoring.comparisons import SIGNIFICANT
from reinflect.scoring.results import Evaluation


def interval(low: float | None, high: float | None) -> Cell:
    """An end that is not 0 is not rounded to 0, so that one can see whether the interval holds it."""
    if low is None or high is None:
        return None
    ends = (math.copysign(0.01, end) if 1e-9 < abs(end) < 0.01 else end for end in (low, high))
    return Figure("[{:z.2f}, {:z.2f}]".format(*ends))


def signed(points: float | None, marked: bool = False) -> Cell:
    """A difference. One that is `marked` as significant has a dagger."""
    if points is None:
        return None
    text = f"{points:+.2f}" if round(points, 2) else "0.00"
    return Figure(f"{text}†", bold=True) if marked else Figure(text)


def p_value(p: float) -> Figure:
    """Never rounded up to the level of significance."""
    shown = min(p, SIGNIFICANT - 0.001) if p < SIGNIFICANT else p
    return Figure("<0.001" if p < 0.001 else f"{shown:.3f}", bold=p < SIGNIFICANT)


def with_spread(value: float | None, sd: float | None = None, bold: bool = False) -> Figure | None:
    if value is None:
        return None
    return Figure(f"{value:.2f}" + ("" if sd is None else f" ±{sd:.2f}"), bold)


def ranked_systems(evaluation: Evaluation) -> list[str]:
    return evaluation.leaderboard["system"].tolist()


def first_system(evaluation: Evaluation) -> str:
    """The one that the user named first."""
    return evaluation.group_of[evaluation.systems[0]]


def language_labels(evaluation: Evaluation) -> dict[str, Label]:
    """For each data set, and for each language that has several: its code, with name, family and phase."""
    labels = {}
    for judged in evaluation.judged:
        known = evaluation.placements[judged.name]
        details = {"Name": known.name, "Family": known.family, "Phase": known.phase}
        for name in (judged.pair, judged.name):
            labels[name] = Label(name, {title: text for title, text in details.items() if text})
    return labels


def unit(evaluation: Evaluation) -> str:
    """What an average is taken over."""
    return "language" if evaluation.extent.languages == evaluation.extent.datasets else "data set"


def side_by_side(
    rows: dict[str, Row], systems: Sequence[str], value: str = "accuracy", best: Callable[..., float] = max
) -> list[Figure | None]:
    """A cell for each system, the best in bold."""
    values = {system: row[value] for system, row in rows.items() if row[value] is not None}
    top = best(values.values()) if len(values) > 1 else math.nan
    cells = {}
    for system, figure in values.items():
        sd = rows[system].get("sd") if value == "accuracy" else None
        cells[system] = with_spread(figure, sd, bold=math.isclose(figure, top))
    return [cells.get(system) for system in systems]
