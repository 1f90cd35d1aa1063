"""The label, the tags and the word class of each cell, from titles and from columns of features."""

import re

import numpy as np
import pandas as pd
import pyarrow as pa

from reinflect.corpus import labels, tags
from reinflect.corpus.tables.grid import Grid
from reinflect.corpus.tables.lexemes.layouts import titles
from reinflect.corpus.tables.lexemes.layouts.layout import Layout
from reinflect.corpus.tables.lexemes.rows import texts
from reinflect.corpus.tables.lexemes.sheets import cell_tags, has_genders
from reinflect.corpus.tables.triples import check_tags
from reinflect.errors import ReinflectError

_BETWEEN = "\x1f"  # the parts of a cell's name
_GLOSSED_STEM = r"\b[a-z]+\b[-.=\s]*"
_YES, _NO = ("yes", "true", "+", "x", "y"), ("no", "false", "-", "–", "—", "_", "n/a", "na")


def feature_values(layout: Layout, rows: pd.DataFrame) -> pd.Series:
    """What the columns of features say in each row. A value that two columns share gets the later's title."""
    joined, seen = pd.Series("", rows.index, "str"), set[str]()
    as_above = rows["continues"]  # a row that leaves out its lemma may leave out its first features too
    for at in layout.positions("tags"):
        values, title = texts(layout.grid, at, rows["row"]), re.sub(r"\W+", "_", layout.title(at))
        values = values.str.replace(r"^([0-9]+)\.0$", r"\1", regex=True)  # a person, as pandas writes it
        as_above = as_above & (values == "")
        values = values.mask(as_above | _spanned(layout.grid, at, rows), None).ffill().fillna("")
        if titles.remark_use(title, []) == "gloss" and values.str.contains("[A-Z]{2}").any():
            values = (
                values.str.replace(_GLOSSED_STEM, "", regex=True).str.strip(" .-=").replace("", "UNMARKED")
            )
        values = values.mask(values.str.lower().isin(_NO), "").mask(values.str.lower().isin(_YES), title)
        distinct = set(values.unique()) - {""}
        if distinct & seen:
            head = title or f"COLUMN{at + 1}"
            trees = {value: f"{head}({','.join(labels.label_features([value]))});" for value in distinct}
            values = values.map(trees).fillna("")
        seen |= distinct
        joined += _BETWEEN + values
    return joined


def _spanned(grid: Grid, position: int, rows: pd.DataFrame) -> np.ndarray:
    """The rows in which a column's cell is merged with the one above."""
    lines, spanned = rows["line"].to_numpy(), np.zeros(len(rows), bool)
    for top, bottom, left, _ in grid.merged:
        if left == position:
            spanned[np.searchsorted(lines, top, "right") : np.searchsorted(lines, bottom, "right")] = True
    return spanned


def with_tags(layout: Layout, entries: pd.DataFrame) -> pd.DataFrame:
    """Lexemes are numbered anew, since one row may hold a noun and a verb."""
    name = ["parts", "column", "word_class"]
    cells = _named(layout, entries.drop_duplicates(name)[[*name, "line"]])
    entries = entries.merge(cells.drop(columns="line"), how="left", on=name)
    if not layout.long:
        _refuse_twice(layout, cells)
        if cells["class"].nunique() > 1:
            entries = _of_own_class(entries)
    known = entries["own_class"].where(entries["own_class"] != "", entries["class"]).replace("", None)
    entries["word_class"] = known.fillna(known.groupby(entries["lexeme"]).transform("first")).fillna("")
    return entries.assign(lexeme=entries.groupby(["lexeme", "word_class"], sort=False).ngroup())


def _named(layout: Layout, cells: pd.DataFrame) -> pd.DataFrame:
    """Distinct cells with their label and tags, the class that the label states, and the class they have."""
    grid = layout.grid
    names = [
        [*filter(None, parts.split(_BETWEEN)), *(() if layout.long else layout.title_parts(at))]
        for parts, at in zip(cells["parts"].tolist(), cells["column"].tolist(), strict=True)
    ]
    cells = cells.assign(
        label=[" ".join(parts).replace(");", ")") if not layout.columns else parts[0] for parts in names]
    )
    if len(unnamed := cells[cells["label"] == ""]):
        line, column = unnamed[["line", "column"]].iloc[0]
        raise ReinflectError(
            f"nothing names the cell of {grid.address(line, column)}. Fill in its features", grid.name, line
        )
    check_tags(
        pa.table({"tags": cells["label"].tolist(), "form": [""] * len(cells), "line": cells["line"]}),
        grid.name,
    )
    genders = has_genders(cells["label"].unique().tolist())
    if layout.columns and not genders:  # one column of tags means what it does to every command
        bare = [tags.canonical(label) for label in cells["label"].tolist()]
    else:
        bare = [cell_tags(parts, "", genders) for parts in names]
    # `pst.ptcp` is a verb's cell, but the table's other labels do not say so of themselves.
    stated = [
        tags.word_class(bundle) if "V." not in bundle or ";" in label or label.startswith("V.") else ""
        for bundle, label in zip(bare, cells["label"].tolist(), strict=True)
    ]
    only = found[0] if len(found := sorted(set(stated) - {""})) == 1 else ""
    classes = [given or own or only for given, own in zip(cells["word_class"].tolist(), stated, strict=True)]
    added = cells["word_class"].tolist() if layout.long else classes
    bundles = [
        cell_tags(parts, word_class, genders) if word_class and not own else bundle
        for parts, word_class, own, bundle in zip(names, added, stated, bare, strict=True)
    ]
    return cells.assign(**{"tags": bundles, "own_class": stated, "class": classes})


def _refuse_twice(layout: Layout, cells: pd.DataFrame) -> None:
    same = cells[cells.duplicated(["parts", "word_class", "tags"], keep=False)]
    if len(same):
        first, second = same.loc[same["tags"] == same["tags"].iloc[0], "column"].unique()[:2]
        raise ReinflectError(
            f'"{layout.title(first)}" ({layout.address(first)}) and "{layout.title(second)}" '
            f"({layout.address(second)}) name the same cell. Retitle one, or skip it with - in `columns`",
            layout.grid.name,
        )


def _of_own_class(entries: pd.DataFrame) -> pd.DataFrame:
    """Where word classes share a sheet, a noun's row has no gaps in the columns of verbs."""
    filled, own = entries["text"] != "", entries["own_class"]

    def any_filled(*keys: str) -> pd.Series:
        return filled.groupby([entries[key] for key in keys]).transform("any")

    unnamed = entries["word_class"] == ""
    by_title = (own == entries["word_class"]) | (
        unnamed & (any_filled("lexeme", "own_class") | ~any_filled("lexeme"))
    )
    by_use = any_filled("word_class", "column") | ~any_filled("column") | ~any_filled("word_class")
    return entries[filled | by_title.where(own != "", by_use)].reset_index(drop=True)
