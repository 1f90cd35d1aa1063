"""From a table's layout to the text of each lexeme's cells."""

import re

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from reinflect.corpus import labels
from reinflect.corpus.left_out import LeftOut
from reinflect.corpus.tables.grid import Grid
from reinflect.corpus.tables.headers import column_place, column_title, rows_above
from reinflect.corpus.tables.lexemes.cell_names import feature_values, with_tags
from reinflect.corpus.tables.lexemes.layouts import titles
from reinflect.corpus.tables.lexemes.layouts.layout import Layout
from reinflect.corpus.tables.lexemes.rows import lexeme_rows, texts
from reinflect.corpus.tables.lexemes.sheets import Sheet, sheet_word_class
from reinflect.corpus.tables.triples import Broken, triples

_UNLIKE_FORMS = "its words are unlike the lemmas. If they are forms, say so with `columns`"
_EMPTY = "it is empty, and its title names no known feature. If it is a cell, type one form in it"


def sheet_of(layout: Layout, literal: bool = False, broken: Broken | None = None) -> Sheet:
    grid = layout.grid
    if layout.columns:
        table = triples(
            grid, layout.columns, need_forms=False, keep_others=True, broken=broken, literal=literal
        )
        rows = table.rows.assign(name=table.rows["lemma"].str.strip(), parts=table.rows["tags"].str.strip())
        rows = rows[["line", "name", "parts"]].assign(row=np.searchsorted(grid.lines, rows["line"]))
        left_out, others, used = table.left_out, table.others, table.used
    else:
        rows, left_out = lexeme_rows(layout)
        rows["parts"] = feature_values(layout, rows)
        left_out = (rows_above(grid, layout.header[0]) if layout.header else []) + left_out
        remarks = layout.positions("note") if layout.long else []
        named = {layout.title(at) or column_title([], at): texts(grid, at, rows["row"]) for at in remarks}
        others, used = pd.DataFrame(named, rows.index), []
    rows, keys = _with_lexemes(layout, rows)
    entries = _entries(layout, rows)
    return Sheet(
        grid,
        entries.assign(in_row="" if layout.long else entries["label"]),
        _understood(layout),
        left_out + _unused_columns(layout, rows),
        layout=layout,
        literal=literal,
        keys=keys,
        others=others.set_axis(rows["line"]),
        used=used,
    )


def _unused_columns(layout: Layout, rows: pd.DataFrame) -> list[LeftOut]:
    grid, named = layout.grid, [layout.title(at) for at in range(len(layout.titles))]
    filled = grid.filled_columns(rows["row"].to_numpy())
    unused = [at for at in filled if layout.uses.get(at, "note") == "note"]
    if layout.columns:  # further cells belong to a bundle with unquoted semicolons
        unused = [at for at in unused if at < layout.columns.width]
    reasons = dict.fromkeys(unused, "not taken as lemma, form or tags")
    for at in layout.positions("note"):
        if not (layout.long or titles.remark_use(layout.title(at), [])) and layout.title(at):
            reasons[at] = _UNLIKE_FORMS if at in filled else _EMPTY
    return [LeftOut(column_place(grid, named, at), why) for at, why in reasons.items()]


def _with_lexemes(layout: Layout, rows: pd.DataFrame) -> tuple[pd.DataFrame, list[int]]:
    """The rows with their lexeme, word class and gloss; and the columns that tell lexemes apart."""
    grid, by_row = layout.grid, not layout.positions("tags")
    runs = (~rows["continues"] if by_row else rows["name"] != rows["name"].shift()).cumsum()

    def of_lexeme(position: int) -> pd.Series:
        values = texts(grid, position, rows["row"])
        return values.mask(values == "", None).groupby(runs).ffill().fillna("")

    keys = layout.positions("lemma") + layout.positions("pos")[:1]
    word_class = pd.Series(sheet_word_class(grid), rows.index, "str")
    if len(keys) > 1:
        named = of_lexeme(keys[1])
        classes = {
            name: labels.named_word_class(name) or re.sub(r"\W+", "", name.upper()) for name in named.unique()
        }
        word_class = named.map(classes).where(named != "", word_class)
    glosses = layout.positions("gloss")
    rows = rows.assign(word_class=word_class, gloss=of_lexeme(glosses[0]) if glosses else "")
    if by_row:
        return rows.assign(lexeme=runs, gloss=rows["gloss"].groupby(runs).transform("first")), keys
    identity = [rows["name"], word_class]
    for at in glosses[:1] + layout.positions("id"):
        values = of_lexeme(at)
        # An id or a gloss may also be each form's own, as `I walked` is.
        if 3 * rows.groupby([rows["name"], values]).ngroups <= 2 * len(rows):
            if at in glosses:  # they are typed anew in each row, so they divide a lemma only if a cell recurs
                rivals = values.groupby([rows["name"], rows["parts"]]).transform("nunique")
                values = values.where(rows["name"].isin(rows["name"][rivals > 1]), "")
            identity.append(values)
            keys.append(at)
    return rows.assign(lexeme=rows.groupby(identity, sort=False).ngroup()), keys


def _entries(layout: Layout, rows: pd.DataFrame) -> pd.DataFrame:
    grid, forms = layout.grid, layout.positions("form")
    if layout.is_list:
        return rows[~rows["continues"]].assign(column=-1, label="", tags="", text="").reset_index(drop=True)
    places, covered = _places(grid, rows, forms)
    entries = rows.loc[rows.index.repeat(max(1, len(forms)))].reset_index(drop=True)
    entries["column"] = np.tile(forms or [-1], len(rows))
    entries["text"] = pd.array(pc.utf8_trim_whitespace(grid.cells.take(places.ravel())), "str")
    entries = entries[~covered.ravel() | (entries["text"] != "")].reset_index(drop=True)
    entries = with_tags(layout, entries)
    if layout.long:
        return entries
    is_empty = entries["text"] == ""
    cell = [entries["lexeme"], entries["tags"]]
    return entries[
        ~is_empty | (is_empty.groupby(cell).transform("all") & ~entries.duplicated(["lexeme", "tags"]))
    ]


def _places(grid: Grid, rows: pd.DataFrame, forms: list[int]) -> tuple[np.ndarray, np.ndarray]:
    """Where in `grid.cells` each form is, and whether a merged cell covers it. Both are [rows, forms]."""
    nothing, at, lines = len(grid.cells) - 1, rows["row"].to_numpy(), rows["line"].to_numpy()
    places = grid.bounds[at, None] + np.array(forms or [nothing], np.int64)
    places[places >= grid.bounds[at + 1, None]] = nothing
    covered = np.zeros(places.shape, bool)
    for top, bottom, left, right in grid.merged:
        down, across = np.searchsorted(lines, [top, bottom + 1]), np.searchsorted(forms, [left, right + 1])
        if down[0] < down[1] and across[0] < across[1]:
            block = slice(*down), slice(*across)
            starts_here = lines[down[0]] == top and forms[across[0]] == left
            first = places[down[0], across[0]] if starts_here else nothing
            is_guess = (
                grid.guesses.get((top, left)) == grid.cells[first].as_py()
            )  # made for the first cell only
            places[block] = nothing if is_guess else first
            places[down[0], across[0]] = first
            covered[block] = True
            covered[down[0], across[0]] = not starts_here
    return places, covered


def _understood(layout: Layout) -> str:
    kind = "a row for each form" if layout.long else "a column for each cell"
    names: dict[titles.Use, str] = {
        "lemma": "lemmas",
        "form": "forms",
        "tags": "features",
        "pos": "word classes",
        "gloss": "glosses",
    }
    columns = (f"{name} in {layout.describe(use)}" for use, name in names.items() if layout.positions(use))
    return "; ".join(["a list" if layout.is_list else kind, *columns])
