"""The columns of seed tables and token tables."""

import re
from collections.abc import Collection
from dataclasses import replace

from reinflect.adpositions.markers.texts import clean
from reinflect.corpus.tables.grid import Source
from reinflect.corpus.tables.headers import TitledTable, Titles, read_titled
from reinflect.errors import ReinflectError

SEED_TITLES = {
    "ref": "reference verse sentence",
    "preposition": "prep",
    "ground": "noun ground_noun",
    **dict.fromkeys(("position", "ground_position", "dynamicity", "relation", "ground_type", "source"), ""),
}
TOKEN_TITLES = SEED_TITLES | {
    "language": "doculect lang",
    "translation": "",
    # So that a table with both extracted and annotated markers is refused, and not scored against itself.
    "markers": "marker srm srms gold gold_markers annotated annotation extracted predicted prediction",
}


def read_columns(source: Source, titles: Titles, required: Collection[str], encoding: str) -> TitledTable:
    table = read_titled(source, titles, required, encoding=encoding)
    if not table.rows:
        raise ReinflectError("has a header and no rows", table.name)
    rows = [(line, {name: clean(cell) for name, cell in row.items()}) for line, row in table.rows]
    return replace(table, rows=rows)


def read_position(row: dict[str, str], column: str, name: str, line: int) -> int | None:
    """A word's number, which a spreadsheet may have saved as 3.0."""
    if not (cell := row.get(column)):
        return None
    if not (number := re.fullmatch(r"0*([1-9]\d{0,5})(?:[.,]0+)?", cell)):
        raise ReinflectError(f"{column} '{cell}' is not a word's number. Count the words from 1", name, line)
    return int(number[1])
