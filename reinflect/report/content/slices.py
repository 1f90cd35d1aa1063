"""The tables of accuracy on slices of the items."""

from collections.abc import Iterator

import pandas as pd

from reinflect.report.content.cells import ranked_systems, side_by_side, unit
from reinflect.report.content.languages import accuracy_table
from reinflect.report.records import by_system, fullest
from reinflect.report.tables import Cell, Table
from reinflect.scoring.results import Evaluation
from reinflect.scoring.slices import SLICES, Slice

_MOST_VALUES = 12


def _values(record: Slice, averages: pd.DataFrame) -> list[str]:
    """The record's own values, or else the commonest in the data."""
    sizes = averages[averages["slice"] == record.name].groupby("value")["n"].max()
    return list(record.values or sizes.sort_values(ascending=False, kind="stable").index[:_MOST_VALUES])


def overview(evaluation: Evaluation) -> Iterator[Table]:
    """Over several data sets, a slice that has gaps is shown by them alone, on the same languages."""
    systems, averages = ranked_systems(evaluation), evaluation.macro_slices
    several, present = len(evaluation.judged) > 1, set(averages["slice"])
    names = (present | {"lemma"}) - set(evaluation.slice_gaps["slice"] if several else ())
    shown = [record for record in SLICES.values() if record.name in names]
    counts = {"Langs": "languages", "n": "n"} if several else {"n": "n"}
    body: list[list[Cell]] = []
    for record in shown:
        found = by_system(averages[averages["slice"] == record.name], "value")
        for value in _values(record, averages):
            rows = found.get(value, {})
            sizes = [fullest(rows)[key] if rows else 0 for key in counts.values()]
            body.append([f"{record.name} {value}", *sizes, *side_by_side(rows, systems, "macro")])
    notes = ["Each row averages its own languages, so compare within a row only."] if several else []
    if unit(evaluation) != "language":
        notes.append("n counts an item in each data set that has it.")
    notes += [f"{each.name}: {each.meaning}" for each in shown if each.values and each.name in present]
    if "lemma" not in present:
        notes.append("Seen and unseen need the training files.")
    title = "Macro accuracy by slice" if several else "Accuracy by slice"
    yield Table(title, ["Slice", *counts, *systems], body, " ".join(notes))


def by_language(record: Slice, evaluation: Evaluation) -> Iterator[Table]:
    """A table of languages for each value of a slice, as in the 2021 paper's Tables 4 to 7 and appendix."""
    counts, averages = (
        frame[frame["slice"] == record.name] for frame in (evaluation.mean_slices, evaluation.macro_slices)
    )
    total = len(evaluation.judged)
    for value in _values(record, averages):
        filled = counts[(counts["value"] == value) & (counts["n"] > 0)]
        if len(filled):
            notes = [record.meaning] if record.values else []
            if absent := total - filled["language"].nunique():
                notes.append(f"It is n/a in {absent} of the {total} {unit(evaluation)}s.")
                notes.append("Other tables average other languages.")
            title, own = f"Accuracy where {record.described(value)}", averages[averages["value"] == value]
            yield accuracy_table(evaluation, filled, own, title, " ".join(notes))


def within_languages(record: Slice, evaluation: Evaluation) -> Iterator[Table]:
    """Features and bundles mean different things in different languages, so each language has a table."""
    systems, counts = ranked_systems(evaluation), evaluation.mean_slices
    for language, own in counts[counts["slice"] == record.name].groupby("language", sort=False):
        body = [
            [value, int(fullest(rows)["n"]), *side_by_side(rows, systems)]
            for value, rows in sorted(by_system(own, "value").items())
        ]
        columns = [record.name.capitalize(), "n", *systems]
        yield Table(f"Accuracy by {record.name} in {language}", columns, body)
