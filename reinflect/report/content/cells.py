"""How figures, names and lists are written in every table and sentence."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import pandas as pd

from reinflect.report.document import records
from reinflect.report.tables import Cell, Figure, Label
from reinflect.scoring.comparisons import SIGNIFICANT
from reinflect.scoring.results import Evaluation

Row = dict[str, Any]


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


def listed(names: Sequence[str], most: int = 8) -> str:
    shown = [*names[: most - 1], f"{len(names) - most + 1} more"] if len(names) > most else names
    return shown[0] if len(shown) == 1 else f"{', '.join(shown[:-1])} and {shown[-1]}"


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
        for name in (judged.language, judged.name):
            labels[name] = Label(name, {title: text for title, text in details.items() if text})
    return labels


def unit(evaluation: Evaluation) -> str:
    """What an average is taken over."""
    return "language" if evaluation.extent.languages == evaluation.extent.datasets else "data set"


def by_system(frame: pd.DataFrame, by: Sequence[str]) -> Iterator[dict[str, Row]]:
    """For each value of the columns `by`, each system's row."""
    groups: dict[tuple[str, ...], dict[str, Row]] = {}
    for row in records(frame):
        groups.setdefault(tuple(row[key] for key in by), {})[row["system"]] = row
    yield from groups.values()


def fullest(rows: Iterable[Row]) -> Row:
    """Of a system that has all data sets, if one has."""
    return max(rows, key=lambda row: row.get("datasets", 0))


def side_by_side(
    rows: dict[str, Row], systems: Sequence[str], value: str = "accuracy", best: Callable[..., float] = max
) -> list[Figure | None]:
    """A cell for each system, the best in bold."""
    values = [row[value] for row in rows.values() if row[value] is not None]
    top = best(values) if len(values) > 1 else math.nan
    return [
        with_spread(row[value], row.get("sd") if value == "accuracy" else None, math.isclose(row[value], top))
        if row and row[value] is not None
        else None
        for row in map(rows.get, systems)
    ]
