"""Which rows of a table belong to a lexeme, and which are headings, footnotes or a repeated header."""

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from reinflect.corpus.left_out import LeftOut
from reinflect.corpus.tables.columns import TITLES, is_bundle
from reinflect.corpus.tables.grid import Grid, NotInflections
from reinflect.corpus.tables.headers import name_columns
from reinflect.corpus.tables.lexemes.layouts import titles
from reinflect.corpus.tables.lexemes.layouts.layout import Layout
from reinflect.corpus.tables.lexemes.sheets import refuse_too_many
from reinflect.corpus.tables.triples import is_ditto
from reinflect.errors import ReinflectError

_LIKE_A_TITLE = r"[A-Za-z0-9];[A-Z0-9]|^[A-Z0-9.>\s]{2,}$|(?i:\b[123]?(sg|pl)\b)"


def texts(grid: Grid, position: int, rows: pd.Series) -> pd.Series:
    """A column's cells in those rows, without edge spaces."""
    cells = pc.utf8_trim_whitespace(grid.column(position, rows.to_numpy()))
    return pd.Series(pd.array(cells, "str"), rows.index)


def lexeme_rows(layout: Layout) -> tuple[pd.DataFrame, list[LeftOut]]:
    """The columns row, line, name (the lemma as typed) and continues (it has the lemma of the row above)."""
    grid, lemma = layout.grid, layout.positions("lemma")[0]
    refuse_too_many(grid, len(layout.body()) * len(layout.positions("form")))
    body = _without_headers(layout)
    _refuse_shifted(layout, body)
    rows = pd.DataFrame({"row": body, "line": grid.lines[body].astype(np.int64)})
    rows = rows.assign(name=texts(grid, lemma, rows["row"]), continues=is_ditto(grid.column(lemma, body)))
    rows["has_text"] = rows["has_word"] = False
    for at in layout.positions("form") + layout.positions("tags"):
        cells = texts(grid, at, rows["row"])
        rows["has_text"] |= cells != ""
        rows["has_word"] |= cells.str.contains("[^0-9.,% ]")
    if grid.from_frame and (rows["continues"] & rows["has_text"])[:1].any():
        raise ReinflectError(
            "the lemma is empty. If pandas read a word such as nan, pass keep_default_na=False", grid.name, 1
        )
    headings = _headings(layout, rows)
    follows = np.diff(rows["line"], prepend=-1) == 1
    if grid.quoted:  # a cell may have several lines
        follows = np.diff(body, prepend=-2) == 1
    anchored = (~rows["continues"] & ~headings).astype("boolean").mask(rows["continues"] & follows)
    kept = anchored.ffill().fillna(False).astype(bool) & (rows["has_text"] | ~rows["continues"])
    left_out = [
        LeftOut(f"{grid.place}, line {line}", "taken for a heading or a total")
        for line in rows["line"][headings]
    ]
    stray = rows["line"][~kept & ~headings & (rows["has_text"] | ~follows)]
    left_out += [
        LeftOut(f"{grid.place}, line {line}", "it has no lemma, and continues no row") for line in stray
    ]
    rows = rows[kept].reset_index(drop=True)
    if rows.empty:
        raise NotInflections("has no rows of lemma, form and tags", grid.name)
    rows["name"] = rows["name"].mask(rows["continues"], None).ffill()
    _refuse_nameless(layout, rows[rows["continues"]])
    return rows.drop(columns=["has_text", "has_word"]), left_out


def _without_headers(layout: Layout) -> np.ndarray:
    """A repeated header is passed over. Another one would put its forms under the wrong tags."""
    grid, rows, forms = layout.grid, layout.body(), layout.positions("form")
    if grid.from_frame or not layout.header:
        return rows
    header = [[cell.strip() for cell in grid.row(row)] for row in layout.header]
    suspects = np.zeros(len(rows), bool)
    for at in layout.positions("lemma") + forms[:3] + forms[-1:]:
        cells = pc.utf8_trim_whitespace(grid.column(at, rows))
        suspects |= np.asarray(pc.match_substring_regex(cells, _LIKE_A_TITLE))
        for title in filter(None, (own[at] for own in header if at < len(own))):
            suspects |= np.asarray(pc.equal(cells, title))
    repeated = []
    for row in rows[suspects]:
        cells = [cell.strip() for cell in grid.row(row)]
        words = [cells[at] for at in forms if at < len(cells) and cells[at]]
        has_lemma_title = name_columns(cells, TITLES).keys() & {"lemma", "word", "stem"}
        if any(list(filter(None, cells)) == list(filter(None, own)) for own in header):
            repeated.append(row)
        elif titles.holds_labels(words) and (has_lemma_title or len(words) > 1 or is_bundle(words[0])):
            raise ReinflectError(
                f"a second header starts another table at {grid.address(grid.lines[row], 0)}. "
                "Give each table a sheet or a file of its own",
                grid.name,
                grid.line(row),
            )
    return np.setdiff1d(rows, repeated).astype(rows.dtype)


def _refuse_shifted(layout: Layout, rows: np.ndarray) -> None:
    """In CSV, a comma that is not quoted moves all later forms into the wrong cells."""
    grid, width = layout.grid, len(layout.titles)
    if grid.quoted and layout.header:
        for row in rows[grid.bytes_from(width)[rows] > 0]:
            if "".join(grid.row(row)[width:]).strip():
                wrong = f'has more than {width} columns. Quote each cell that holds a "{grid.separator}"'
                raise ReinflectError(wrong, grid.name, grid.line(row))


def _headings(layout: Layout, rows: pd.DataFrame) -> pd.Series:
    """Text in the place of a lemma, with no forms: merged across, unlike all lemmas, or with counts."""
    lemma, names = layout.positions("lemma")[0], rows["name"]
    merged = [top for top, _, left, right in layout.grid.merged if left <= lemma < right]
    unlike = rows["line"].isin(merged)
    proper = names[rows["has_text"] & ~rows["continues"]]
    if len(proper):
        unlike |= names.str.count(" ") > proper.str.count(" ").max() + 2
        for sign in (r":$", r"^\p{Lu}.* ", r"^\p{Lu}{3,}$", r"^[#*]"):
            if not pc.any(pc.match_substring_regex(proper.to_numpy(), sign)).as_py():
                unlike |= np.asarray(pc.match_substring_regex(names.to_numpy(), sign))
        for at in layout.positions("gloss"):
            unlike &= texts(layout.grid, at, rows["row"]) == ""
    is_total = rows["has_text"] & ~rows["has_word"] & ~names.str.contains("[0-9]")
    return ((unlike & ~rows["has_text"]) | is_total) & ~rows["continues"]


def _refuse_nameless(layout: Layout, continuing: pd.DataFrame) -> None:
    """A row with a gloss of its own and other words is a lexeme whose lemma was forgotten."""
    grid = layout.grid
    for gloss in layout.positions("gloss")[:1]:
        glossed = continuing[texts(grid, gloss, continuing["row"]) != ""]
        for row, line, name in glossed[["row", "line", "name"]].itertuples(index=False):
            cells, above = grid.row(row), [name, *grid.row(row - 1)]
            forms = [cells[at] for at in layout.positions("form") if at < len(cells) and cells[at]]
            if forms and not titles.share_of_forms(forms, [above] * len(forms)):
                raise ReinflectError(
                    f"{grid.address(line, layout.positions('lemma')[0])} is empty, but the row does not look "
                    f"like more forms of {name}. Fill in its lemma",
                    grid.name,
                    line,
                )
