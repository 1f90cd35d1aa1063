"""From a table's layout to the text of each lexeme's cells."""

import re

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from reinflect.corpus import labels, tags
from reinflect.corpus.left_out import LeftOut
from reinflect.corpus.limits import MAX_PARADIGM_CELLS
from reinflect.corpus.tables.grid import Grid
from reinflect.corpus.tables.headers import column_place, column_title, rows_above
from reinflect.corpus.tables.lexemes import titles
from reinflect.corpus.tables.lexemes.layouts import Layout, describe
from reinflect.corpus.tables.lexemes.rows import lexeme_rows, texts
from reinflect.corpus.tables.lexemes.sheets import Sheet, cell_tags, has_genders, sheet_word_class
from reinflect.corpus.tables.triples import Broken, check_tags, triples
from reinflect.errors import ReinflectError

_BETWEEN = "\x1f"  # the parts of a cell's name
_GLOSSED_STEM = r"\b[a-z]+\b[-.=\s]*"
_YES, _NO = ("yes", "true", "+", "x", "y"), ("no", "false", "-", "–", "—", "_", "n/a", "na")


def sheet_of(layout: Layout, literal: bool = False, broken: Broken | None = None) -> Sheet:
    grid, others, used = layout.grid, pd.DataFrame(), []
    if layout.columns:
        table = triples(
            grid, layout.columns, need_forms=False, keep_others=True, broken=broken, literal=literal
        )
        rows = pd.DataFrame({"line": table.rows["line"], "name": table.rows["lemma"].str.strip()})
        rows = rows.assign(
            row=np.searchsorted(grid.lines, rows["line"]), parts=table.rows["tags"].str.strip()
        )
        left_out, others, used = table.left_out, table.others.set_axis(table.rows["line"]), table.used
    else:
        rows, left_out = lexeme_rows(layout)
        left_out = (rows_above(grid, layout.header[0]) if layout.header else []) + left_out
        rows["parts"] = _feature_values(layout, rows)
    rows, keys = _with_lexemes(layout, rows)
    entries = _entries(layout, rows)
    named = [layout.title(at) for at in range(len(layout.titles))]
    unused = [
        at for at in grid.filled_columns(rows["row"].to_numpy()) if layout.uses.get(at, "note") == "note"
    ]
    if not layout.columns or grid.separator != ";":
        why = (
            "not taken as lemma, form or tags"
            if layout.long
            else "not taken for forms; `columns` can say otherwise"
        )
        left_out += [LeftOut(column_place(grid, named, at), why) for at in unused]
    if not layout.long:
        empty = [at for at in layout.positions("note") if at not in unused and layout.title(at)]
        why = "it is empty, and its title names no known feature. If it is a cell, type one form in it"
        left_out += [
            LeftOut(column_place(grid, named, at), why)
            for at in empty
            if not titles.remark_use(named[at], [])
        ]
    elif not layout.columns:
        other = [at for at, use in layout.uses.items() if use == "note"]
        others = pd.DataFrame(
            {column_title(named, at): texts(grid, at, rows["row"]) for at in other}, rows.index
        )
        others = others.set_axis(rows["line"])
    return Sheet(grid, entries, _understood(layout, entries), left_out, layout, literal, keys, others, used)


def _feature_values(layout: Layout, rows: pd.DataFrame) -> pd.Series:
    """What the columns of features say in each row. A value that two columns share gets the later's title."""
    joined, seen = pd.Series("", rows.index, "str"), set[str]()
    for at in layout.positions("tags"):
        values, title = texts(layout.grid, at, rows["row"]), re.sub(r"\W+", "_", layout.title(at))
        if titles.remark_use(title, []) == "gloss" and values.str.contains("[A-Z]{2}").any():
            values = values.str.replace(_GLOSSED_STEM, "", regex=True).str.strip(" .-=")
        values = values.mask(values.str.lower().isin(_NO), "").mask(values.str.lower().isin(_YES), title)
        values = values.mask(_spanned(layout.grid, at, rows, values), None).ffill().fillna("")
        distinct = set(values.unique()) - {""}
        if distinct & seen:
            head = title or f"COLUMN{at + 1}"
            values = values.map(
                {"": ""} | {v: f"{head}({','.join(labels.label_features([v]))});" for v in distinct}
            )
        seen |= distinct
        joined += _BETWEEN + values
    # A row with neither a lemma nor a feature holds variants of the forms above.
    lacking = (joined.str.strip(_BETWEEN) == "") & rows["continues"]
    return joined.mask(lacking, None).ffill().fillna("")


def _spanned(grid: Grid, position: int, rows: pd.DataFrame, values: pd.Series) -> np.ndarray:
    """The rows in which a column's cell is merged with the one above."""
    lines, spanned = rows["line"].to_numpy(), np.zeros(len(rows), bool)
    for top, bottom, left, _ in grid.merged:
        if left == position:
            spanned[np.searchsorted(lines, top, "right") : np.searchsorted(lines, bottom, "right")] = True
    return spanned & (values == "").to_numpy()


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
            twice = (
                rows.assign(value=values)
                .drop_duplicates(["name", "parts", "value"])
                .duplicated(["name", "parts"])
            )
            if at not in glosses:
                identity.append(values)
            else:  # glosses are typed anew in each row, so they divide a lemma only if a cell comes twice
                identity.append(values.where(rows["name"].isin(rows["name"][twice.index[twice]]), ""))
            keys.append(at)
    return rows.assign(lexeme=rows.groupby(identity, sort=False).ngroup()), keys


def _entries(layout: Layout, rows: pd.DataFrame) -> pd.DataFrame:
    grid, forms = layout.grid, layout.positions("form")
    if not forms and not layout.long:
        return rows[~rows["continues"]].assign(column=-1, label="", tags="", text="").reset_index(drop=True)
    if not layout.long and len(rows) * len(forms) > MAX_PARADIGM_CELLS:
        raise ReinflectError(f"has more than the limit of {MAX_PARADIGM_CELLS:,} paradigm cells", grid.name)
    places, covered = _places(grid, rows, forms)
    entries = rows.loc[rows.index.repeat(max(1, len(forms)))].reset_index(drop=True)
    entries["column"] = np.tile(forms or [-1], len(rows))
    entries["text"] = pd.array(pc.utf8_trim_whitespace(grid.cells.take(places.ravel())), "str")
    entries = entries[~covered.ravel() | (entries["text"] != "")].reset_index(drop=True)
    entries = _with_tags(layout, entries)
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
            places[block] = places[down[0], across[0]] if starts_here else nothing
            covered[block] = True
            covered[down[0], across[0]] = not starts_here
    return places, covered


def _with_tags(layout: Layout, entries: pd.DataFrame) -> pd.DataFrame:
    name = ["parts", "column", "word_class"]
    cells = entries.drop_duplicates(name)[[*name, "line"]]
    parts = [
        [*filter(None, own.split(_BETWEEN)), *(() if layout.long else layout.titles[at])]
        for own, at in zip(cells["parts"].tolist(), cells["column"].tolist(), strict=True)
    ]
    cells["label"] = [
        " ".join(own) if layout.columns else " ".join(p.rstrip(";") for p in own) for own in parts
    ]
    if (unnamed := cells[cells["label"] == ""]).size:
        wrong = f"nothing names the cell of {layout.grid.address(*unnamed[['line', 'column']].iloc[0])}"
        raise ReinflectError(f"{wrong}. Fill in its features", layout.grid.name, unnamed["line"].iloc[0])
    if not layout.columns:
        named = {"tags": cells["label"], "form": cells["label"], "line": cells["line"]}
        check_tags(pa.table({key: pa.array(values) for key, values in named.items()}), layout.grid.name)
    genders = has_genders(cells["label"].unique().tolist())
    # A column of bundles or labels is read as every command reads it, but for the word class.
    plain = [
        tags.canonical(own[0]) if layout.columns and not genders else cell_tags(own, "", genders)
        for own in parts
    ]
    stated = [
        tags.word_class(bundle) if "V." not in bundle or own[0][:2] in ("V;", "V.") else ""
        for bundle, own in zip(plain, parts, strict=True)
    ]
    cells["own_class"] = stated
    only = classes[0] if len(classes := sorted(set(stated) - {""})) == 1 else ""
    cells["class"] = [
        given or own or only for given, own in zip(cells["word_class"].tolist(), stated, strict=True)
    ]
    added = cells["word_class"] if layout.long else cells["class"]
    cells["tags"] = [
        cell_tags(own, word_class, genders) if word_class and not own_class else bundle
        for own, word_class, own_class, bundle in zip(parts, added.tolist(), stated, plain, strict=True)
    ]
    if not layout.long:
        _refuse_twice(layout, cells)
    entries = entries.merge(cells.drop(columns="line"), how="left", on=name)
    if not layout.long and cells["class"].nunique() > 1:
        entries = _of_own_class(entries)
    entries["word_class"] = entries["own_class"].where(entries["own_class"] != "", entries["class"])
    known = entries["word_class"].mask(entries["word_class"] == "", None)
    entries["word_class"] = known.fillna(known.groupby(entries["lexeme"]).transform("first")).fillna("")
    return entries.assign(lexeme=entries.groupby(["lexeme", "word_class"], sort=False).ngroup())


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


def _understood(layout: Layout, entries: pd.DataFrame) -> str:
    lemma, forms, features = (describe(layout, layout.positions(use)) for use in ("lemma", "form", "tags"))
    if layout.long:
        said = [f"a row for each form, with lemmas in {lemma}", f"forms in {forms}" if forms else "no forms"]
        said.append(f"cells named in {features}")
    elif forms:
        said = [f"a row for each lexeme, with lemmas in {lemma}", f"cells in {forms}"]
        said += [f"further features in {features}"] if features else []
    else:
        said = [f"a list of lemmas, in {lemma}"]
    for use, what in ("pos", "word classes"), ("gloss", "glosses"), ("id", "ids"):
        said += [f"{what} in {describe(layout, own)}"] if (own := layout.positions(use)) else []  # type: ignore[arg-type]
    return "; ".join(said)
