"""The token table: a row for each seed and language, as `extract` writes it and as people annotate it."""

import re
from collections.abc import Sequence

import pandas as pd

from reinflect.adpositions.folders import corpus_name
from reinflect.adpositions.markers.seed_columns import TOKEN_TITLES, read_columns, read_position
from reinflect.adpositions.markers.texts import clean_reference, lower
from reinflect.corpus.left_out import LeftOut
from reinflect.corpus.tables.grid import Source
from reinflect.errors import ReinflectError

ZERO, NO_GROUND, NO_VERSE = "∅", "noTEGN", "noVerse"
FEATURES = ("dynamicity", "relation", "ground_type")

# Ø is the letter that people type for the sign.
_SPECIAL = {
    **dict.fromkeys((ZERO, "Ø", "0", "zero", "truezero", "nonspatialrelation"), ZERO),
    NO_GROUND.lower(): NO_GROUND,
    NO_VERSE.lower(): NO_VERSE,
}


def markers_in(cell: str) -> list[str]:
    return [] if cell in (ZERO, NO_GROUND, NO_VERSE) else cell.split()


def _marker_cell(cell: str, name: str, line: int) -> str:
    if special := _SPECIAL.get(cell) or _SPECIAL.get(cell.lower()):
        return special
    if cell.startswith(("#NAME", "#VALUE", "=")):
        raise ReinflectError(
            f"'{cell}' is a suffix that a spreadsheet took for a formula. Type it as text", name, line
        )
    markers = dict.fromkeys(filter(None, re.split(r"[\s,;]+", lower(cell))))
    if not markers:
        raise ReinflectError(f"has no marker. Write {ZERO} or 0 for a zero, or {NO_GROUND}", name, line)
    return " ".join(markers)


def read_tokens(source: Source, encoding: str = "utf-8") -> tuple[pd.DataFrame, list[LeftOut]]:
    """A token table, with each row's file and line. Without a language column, the file names it."""
    table = read_columns(source, TOKEN_TITLES, ("ref", "markers"), encoding)
    if "position" not in table.columns and not {"preposition", "ground"} <= set(table.columns):
        raise ReinflectError("needs a position column, or both preposition and ground", table.name)
    rows = []
    for line, row in table.rows:
        for column in ("language", "ref", "position"):
            if column in table.columns and not row.get(column):
                raise ReinflectError(f"has no {column}", table.name, line)
        rows.append(
            (
                row.get("language") or corpus_name(table.name),
                clean_reference(row["ref"]),
                read_position(row, "position", table.name, line) or 0,
                *(lower(row.get(column, "")) for column in ("preposition", "ground", *FEATURES)),
                _marker_cell(row.get("markers", ""), table.name, line),
                table.name,
                line,
            )
        )
    columns = ["language", "ref", "position", "preposition", "ground", *FEATURES, "markers", "file", "line"]
    return pd.DataFrame(rows, columns=columns), table.left_out


def with_keys(tables: Sequence[pd.DataFrame]) -> list[pd.DataFrame]:
    """The tables with a `key` column that names the same seed in all of them, and without repeated rows.

    It is the position if all have one, and else the phrase and how often the verse has had that phrase.
    """
    by_position = all(table["position"].all() for table in tables)
    keyed = []
    for table in tables:
        if by_position:
            key = table["ref"] + " #" + table["position"].astype(str)
        elif (table["preposition"] == "").all():
            raise ReinflectError(
                "has positions only, and another table has none. Add preposition and ground",
                table["file"].iloc[0],
            )
        else:
            key = table["ref"] + " " + table["preposition"].str.partition(" ")[0] + " " + table["ground"]
            key += " #" + (table.groupby([table["language"], key]).cumcount() + 1).astype(str)
        distinct = table.assign(key=key).drop_duplicates(["language", "key", "markers"])
        if len(twice := distinct[distinct.duplicated(["language", "key"])]):
            row = twice.iloc[0]
            raise ReinflectError(
                f"{row.key} has other markers in an earlier row. Keep one", row.file, row.line
            )
        keyed.append(distinct)
    return keyed
