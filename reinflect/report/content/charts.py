"""What each chart shows: the same figures as a table, and it says on which data."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from reinflect.corpus.tasks.phases import GENERALIZATION
from reinflect.phrases import counted
from reinflect.report.content import errors
from reinflect.report.content.cells import first_system, ranked_systems, unit
from reinflect.report.content.experiments import curve_points
from reinflect.report.content.gaps import contrast_title, contrasts
from reinflect.report.content.groups import groups_of
from reinflect.report.content.leaderboards import (
    conditions_ranked,
    flagged,
    footnote,
    measure,
    scope_note,
    scopes,
)
from reinflect.report.drawing import plots
from reinflect.report.drawing.marks import Drawing
from reinflect.report.drawing.plots import Point
from reinflect.report.palette import COLOURS
from reinflect.report.records import Row, fullest, records
from reinflect.report.tables import Table
from reinflect.scoring.averages import RELATED
from reinflect.scoring.error_kinds import CLASSES
from reinflect.scoring.results import Evaluation
from reinflect.scoring.slices import SLICES
from reinflect.scoring.summaries.experiments import ALL_LANGUAGES

_MOST_CURVES_BY_LANGUAGE = 12
_INTERVALS = "Lines are 95% intervals."


@dataclass(frozen=True)
class Chart:
    title: str
    drawing: Drawing
    note: str = ""

    @property
    def standalone(self) -> Drawing:
        """A file travels without the page, so it carries the title and the note."""
        return replace(self.drawing, caption=f"{self.title}. {self.note}".strip())


Named = Iterator[tuple[str, Chart]]


def charts(evaluation: Evaluation, tables: Mapping[str, Sequence[Table]]) -> dict[str, Chart]:
    """The charts that this evaluation has the data for, by file name."""
    heat_map = tables["languages"][0]
    found = {"languages": Chart(heat_map.title, plots.heat_map(heat_map), heat_map.note)}
    for make in (_leaderboards, _standings, _contrasts, _phases, _curves, _training_size, _error_classes):
        found |= make(evaluation)
    return found


def _point(row: Row | None, value: str, low: str = "low", high: str = "high") -> Point | None:
    return None if row is None or row[value] is None else Point(row[value], row.get(low), row.get(high))


def _file_name(text: str) -> str:
    return re.sub(r"\W+", "-", text)


def _leaderboards(evaluation: Evaluation) -> Named:
    for name, (scope, where) in zip(("leaderboard", "leaderboard-shared"), scopes(evaluation), strict=False):
        board, title = records(scope.leaderboard), measure(scope).capitalize()
        points = [_point(row, "score", "score_low", "score_high") for row in board]
        drawing = plots.dots([flagged(row["system"], scope) for row in board], {title: points})
        note = f"{_INTERVALS} {scope_note(scope, evaluation)}".strip()
        yield name, Chart(f"{title} on {where}", drawing, note)


def _standings(evaluation: Evaluation) -> Named:
    for number, (condition, board) in enumerate(conditions_ranked(evaluation).items(), 1):
        title = f"{board[0]['average'].capitalize()} accuracy"
        labels = [flagged(row["system"], evaluation) for row in board]
        drawing = plots.dots(labels, {title: [_point(row, "score") for row in board]})
        where = f"{evaluation.task}, {condition} condition" if condition else evaluation.task
        chart = Chart(f"{title} among the entrants of {where}", drawing, footnote(evaluation))
        yield f"standings-{number}", chart


def _contrasts(evaluation: Evaluation) -> Named:
    for most, rows in contrasts(evaluation):
        record = SLICES.get(most["slice"])
        if record is None or len(record.values) != 2:
            continue
        labels = [
            system
            if row["datasets"] == most["datasets"]
            else f"{system} ({counted(int(row['datasets']), unit(evaluation))})"
            for system, row in rows.items()
        ]
        series = {most[side]: [Point(row[f"accuracy_{side}"]) for row in rows.values()] for side in "ab"}
        title = contrast_title(most, evaluation)
        yield f"{most['a']}-{record.name}s", Chart(title, plots.dots(labels, series))


def _phases(evaluation: Evaluation) -> Named:
    systems, phases = ranked_systems(evaluation), groups_of("phase", evaluation)
    series = {
        f"{phase} ({counted(fullest(rows)['languages'], 'language')})": [
            _point(rows.get(system), "macro") for system in systems
        ]
        for phase, rows in phases.items()
        if phase != GENERALIZATION or RELATED not in phases
    }
    if len(series) > 1:
        yield "phases", Chart("Macro accuracy by phase", plots.dots(systems, series), _INTERVALS)


def _few_systems(evaluation: Evaluation) -> tuple[list[str], str]:
    """As many as there are colours."""
    systems, first = ranked_systems(evaluation), first_system(evaluation)
    others = [system for system in systems if system != first][: len(COLOURS) - 1]
    note = f"Shows {first} and the best {len(others)} others." if len(systems) > len(COLOURS) else ""
    return [system for system in systems if system in (first, *others)], note


def _curves(evaluation: Evaluation) -> Named:
    (sizes, curves), (systems, note) = curve_points(evaluation), _few_systems(evaluation)
    languages = list(dict.fromkeys(judged.pair for judged in evaluation.judged))
    if len(languages) > 1:
        languages = [ALL_LANGUAGES, *(languages if len(languages) <= _MOST_CURVES_BY_LANGUAGE else ())]
    name = "learning-curves"
    for language in languages:
        own = {system: curves[system, language] for system in systems if (system, language) in curves}
        rows = [row for curve in own.values() for row in curve if row]
        if len({row["condition"] for row in rows}) > 1:
            series = {system: [_point(row, "accuracy") for row in curve] for system, curve in own.items()}
            where = language or f"{counted(rows[0]['languages'], 'language')}, averaged"
            chart = Chart(f"Learning curves on {where}", plots.lines(sizes, series, "Training size"), note)
            yield f"{name}-{_file_name(language)}" if language and len(languages) > 1 else name, chart


def _training_size(evaluation: Evaluation) -> Named:
    """Where there are learning curves, they show this better."""
    sizes = {judged.name: judged.train_size for judged in evaluation.judged if judged.train_size}
    if len(sizes) < 2 or evaluation.extent.datasets > evaluation.extent.languages:
        return
    systems, note = _few_systems(evaluation)
    scores = records(evaluation.mean_scores[["system", "language", "accuracy"]])
    rows = {(row["system"], row["language"]): row for row in scores}
    series = {system: [_point(rows.get((system, name)), "accuracy") for name in sizes] for system in systems}
    drawing = plots.scatter(list(sizes), list(sizes.values()), series, "Training rows")
    title = f"Accuracy against training size, in the {len(sizes)} languages with a training file"
    yield "training-size", Chart(title, drawing, note)


def _error_classes(evaluation: Evaluation) -> Named:
    if estimates := errors.labelled_shares(evaluation):
        systems = list(estimates[CLASSES[0]])
        series = {name: [_point(row, "share") for row in rows.values()] for name, rows in estimates.items()}
        title, note = "Errors by class, estimated from the labelled sample", ""
    else:
        shares = {system: row for system, row in errors.automatic_shares(evaluation).items() if row["errors"]}
        systems = list(shares)
        series = {name: [_point(row, name) for row in shares.values()] for name in errors.AUTOMATIC}
        title, note = "Errors by class, by automatic rules", "Undecided errors are allomorphy or target."
    if systems:
        yield "error-classes", Chart(title, plots.shares(systems, series, "Share of errors (%)"), note)
