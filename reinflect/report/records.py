"""A table's rows as plain Python values, for the JSON and for tables with a column for each system."""

from collections.abc import Mapping
from operator import itemgetter
from typing import Any

import numpy as np
import pandas as pd

Row = dict[str, Any]


def records(table: pd.DataFrame) -> list[Row]:
    """Rows of plain Python values, with None for NaN."""
    columns = [_plain(column) for _, column in table.items()]
    names = list(table.columns)
    return [dict(zip(names, row, strict=True)) for row in zip(*columns, strict=True)]


def _plain(column: pd.Series) -> list[Any]:
    values = column.to_numpy().tolist()
    for position in np.flatnonzero(column.isna()).tolist():
        values[position] = None
    return values


def by_system(table: pd.DataFrame, *by: str) -> dict[Any, dict[str, Row]]:
    """For each value of one column, or tuple of values of several, each system's row."""
    groups: dict[Any, dict[str, Row]] = {}
    key_of = itemgetter(*by)
    for row in records(table):
        groups.setdefault(key_of(row), {})[row["system"]] = row
    return groups


def fullest(rows: Mapping[str, Row]) -> Row:
    """Of a system that has all data sets, if one has."""
    return max(rows.values(), key=lambda row: row.get("datasets", 0))
