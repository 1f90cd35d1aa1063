"""The tables that set two systems against each other."""

import pandas as pd

from reinflect.report.content.cells import p_value
from reinflect.report.records import records
from reinflect.report.tables import Cell, Figure, Table
from reinflect.scoring.pairs import OUTCOMES, WHOLE
from reinflect.scoring.slices import SLICES

_COUNTS = ["n", *OUTCOMES]
_MOST_VALUES = 10  # of a language's features, or bundles


def pair_tables(counts: pd.DataFrame, a: str, b: str, within: str | None = None) -> list[Table]:
    """From `count_pair`: a table by language, and one by slice over all of them."""
    scope = f"{a} (A) against {b} (B)" + (f" where {within}" if within else "")
    titles = ["n", "Both", "Only A", "Only B", "Neither"]
    note = "Each count is of the items that these systems get right."
    languages = counts[counts["slice"] == WHOLE]
    by_language: list[list[Cell]] = [
        [row["language"], *(row[name] for name in _COUNTS), Figure(p_value(row["p"]).text)]
        for row in records(languages)
    ]
    totals = counts.groupby(["slice", "value"], sort=False)[_COUNTS].sum().reset_index()
    if len(languages) > 1:
        by_language.append(["All", *languages[_COUNTS].sum().tolist(), ""])
    by_slice: list[list[Cell]] = []
    for name, record in SLICES.items():
        rows = totals[totals["slice"] == name]
        if record.per_language:
            lead = (rows["only_a"] - rows["only_b"]).abs()
            rows = rows.loc[lead[lead > 0].nlargest(_MOST_VALUES if len(languages) == 1 else 0).index]
        by_slice += [[f"{name}={row['value']}", *(row[count] for count in _COUNTS)] for row in records(rows)]
    cut = "Of features and bundles, those with the largest differences." if len(languages) == 1 else ""
    return [
        Table(f"{scope}, by slice", ["Slice", *titles], by_slice, cut),
        Table(
            f"{scope}, by language",
            ["Language", *titles, "p"],
            by_language,
            f"{note} p is McNemar's, without correction for the number of tests.",
        ),
    ]
