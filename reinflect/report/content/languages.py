"""The tables with a row for each language."""

import math
from collections.abc import Iterator
from dataclasses import replace
from urllib.parse import urlencode

import pandas as pd

from reinflect.report.content.cells import interval, language_labels, ranked_systems, side_by_side, unit
from reinflect.report.records import Row, by_system, fullest, records
from reinflect.report.tables import Cell, Figure, Table
from reinflect.scoring.results import Evaluation


def _to_errors(cell: Figure | None, row: Row | None) -> Cell:
    """An accuracy as a heat map's cell. Depth follows the square root of the error, as most lie near 100."""
    if cell is None or row is None:
        return None
    choices = {"wrong": row["system"], "language": row["language"]}
    if "slice" in row:
        choices["slice"] = f"{row['slice']} {row['value']}"
    return Figure(
        cell.text,
        cell.bold,
        shade=1 - math.sqrt(max(0, 1 - row["accuracy"] / 100)),
        link=f"#items?{urlencode(choices)}",
        hint=f"95% interval: {row['low']:.2f} to {row['high']:.2f}",
    )


def accuracy_table(
    evaluation: Evaluation, scores: pd.DataFrame, averages: pd.DataFrame, title: str, note: str = ""
) -> Table:
    """Languages by systems, and below them the `averages`."""
    systems, labels = ranked_systems(evaluation), language_labels(evaluation)
    columns = ["system", "language", "slice", "value", "n", "accuracy", "sd", "low", "high"]
    rows: list[list[Cell]] = []
    for language, found in by_system(scores.filter(columns), "language").items():
        cells = map(_to_errors, side_by_side(found, systems), map(found.get, systems), strict=True)
        rows.append([labels[language], int(fullest(found)["n"]), *cells])
    totals = int(len(rows) > 1)
    if totals:
        found = {row["system"]: row for row in records(averages)}
        # Data sets of one language share items, so their sizes do not add up.
        n = fullest(found)["n"] if unit(evaluation) == "language" else ""
        rows.append([evaluation.average.capitalize(), n, *side_by_side(found, systems, evaluation.average)])
    return Table(title, [unit(evaluation).capitalize(), "n", *systems], rows, note, totals=totals)


def accuracy(evaluation: Evaluation) -> Iterator[Table]:
    title = f"Accuracy by {unit(evaluation)}"
    note = "± is the standard deviation over seeds." if evaluation.mean_scores["sd"].notna().any() else ""
    yield accuracy_table(evaluation, evaluation.mean_scores, evaluation.leaderboard, title, note)


def _plain_table(evaluation: Evaluation, scores: pd.DataFrame, title: str, value: str) -> Table:
    systems, labels = ranked_systems(evaluation), language_labels(evaluation)
    rows: list[list[Cell]] = []
    for language, found in by_system(scores[["system", "language", "n", value]], "language").items():
        cells = side_by_side(found, systems, value, best=min if value == "levenshtein" else max)
        rows.append([labels[language], int(fullest(found)["n"]), *cells])
    return Table(title, [unit(evaluation).capitalize(), "n", *systems], rows)


def distance(evaluation: Evaluation) -> Iterator[Table]:
    yield _plain_table(evaluation, evaluation.mean_scores, "Mean Levenshtein distance", "levenshtein")


def paradigms(evaluation: Evaluation) -> Iterator[Table]:
    scores = evaluation.mean_scores
    whole = scores.assign(
        n=scores["paradigms"], accuracy=100 * scores["paradigms_correct"] / scores["paradigms"]
    )
    table = _plain_table(evaluation, whole, "Whole-paradigm accuracy", "accuracy")
    yield replace(table, note="A paradigm is right if all its test items are; n counts paradigms.")


def intervals(evaluation: Evaluation) -> Iterator[Table]:
    systems, labels = ranked_systems(evaluation), language_labels(evaluation)
    scores = records(evaluation.mean_scores[["system", "language", "low", "high"]])
    cells = {(row["language"], row["system"]): interval(row["low"], row["high"]) for row in scores}
    rows = [
        [labels[name], *(cells.get((name, system)) for system in systems)] for name in evaluation.languages
    ]
    yield Table("95% Wilson intervals of accuracy", [unit(evaluation).capitalize(), *systems], rows)


def data(evaluation: Evaluation) -> Iterator[Table]:
    """What each code stands for, and how much data it has."""
    labels = language_labels(evaluation)
    titles = list(dict.fromkeys(title for label in labels.values() for title in label.details))
    rows: list[list[Cell]] = []
    for judged in evaluation.judged:
        details = [labels[judged.name].details.get(title, "") for title in titles]
        rows.append([judged.name, *details, judged.train_size, len(judged.items)])
    yield Table("The data", [unit(evaluation).capitalize(), *titles, "Training rows", "Test items"], rows)
