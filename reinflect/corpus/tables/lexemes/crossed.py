"""Tables whose first column names cells: with a column for each lexeme, or a block of rows for each."""

import numpy as np
import pandas as pd

from reinflect.corpus import tags
from reinflect.corpus.left_out import LeftOut
from reinflect.corpus.tables.columns import TITLES, is_bundle
from reinflect.corpus.tables.grid import Grid, NotInflections
from reinflect.corpus.tables.headers import HEAD_ROWS, column_place, name_columns
from reinflect.corpus.tables.lexemes.layouts import titles
from reinflect.corpus.tables.lexemes.sheets import (
    Sheet,
    cell_tags,
    has_genders,
    refuse_too_many,
    sheet_word_class,
)
from reinflect.errors import ReinflectError

_COLUMNS = ["line", "column", "lexeme", "name", "gloss", "parts", "text"]


def crossed_sheet(grid: Grid) -> Sheet | None:
    if not any(titles.holds_labels([name]) for name in grid.column(0, grid.filled()[:10]).to_pylist()):
        return None
    head = [[cell.strip() for cell in grid.row(row)] for row in grid.filled()[:HEAD_ROWS]]
    head = [cells for cells in head if any(cells[1:])]
    depth = 0  # the columns of labels
    while len(head) > 2 and titles.holds_labels([own for cells in head[1:] if (own := _cell(cells, depth))]):
        depth += 1
    if grid.from_frame or not depth:
        return None
    corner, top = head[0][0], list(filter(None, head[0][depth:]))
    body = [cell for cells in head[1:] for cell in cells[depth:] if cell]
    named = name_columns(top, TITLES).keys() & {"lemma", "form", "tags"}
    if named or titles.holds_labels(body[:50]) or titles.names_cell(corner) or is_bundle(corner):
        return None
    refuse_too_many(grid, len(grid.filled()) * int(np.diff(grid.bounds).max()))
    if depth == 1 and _starts_block(head[0]):
        (found, left_out), how = _blocks(grid), "a block for each lexeme, with features above and on the left"
    elif _has_lemmas_on_top(head, depth):
        (found, left_out), how = (
            _transposed(grid, depth),
            "a column for each lexeme, with cells named on the left",
        )
    else:
        return None
    entries = pd.DataFrame(found, columns=_COLUMNS)
    filled = entries[entries["text"] != ""]
    filled = filled[:: len(filled) // 100 + 1]
    if (
        filled.empty
        or titles.share_of_forms(filled["text"].tolist(), [[name] for name in filled["name"]]) < 0.1
    ):
        raise NotInflections(
            "has cells named on the left, but no forms that resemble a lemma above them", grid.name
        )
    names = entries["parts"].unique().tolist()
    genders, word_class = has_genders([" ".join(own) for own in names]), sheet_word_class(grid)
    bundles = {own: cell_tags(own, word_class, genders) for own in names}
    entries["tags"] = [bundles[own] for own in entries["parts"]]
    entries["label"] = entries["parts"].map(" ".join)
    entries["word_class"] = word_class or tags.word_class(bundles[names[0]])
    return Sheet(grid, entries, how, left_out)


def _cell(cells: list[str], position: int) -> str:
    return cells[position] if position < len(cells) else ""


def _has_lemmas_on_top(head: list[list[str]], depth: int) -> bool:
    """A key to the abbreviations has labels on the left too."""
    pairs = [
        (form, lemma)
        for cells in head[1:8]
        for form, lemma in zip(cells[depth:], head[0][depth:], strict=False)
        if form and lemma
    ]
    pairs = pairs[:: len(pairs) // 50 + 1]
    return (
        bool(pairs)
        and titles.share_of_forms([form for form, _ in pairs], [[lemma] for _, lemma in pairs]) >= 0.4
    )


def _transposed(grid: Grid, depth: int) -> tuple[list[tuple], list[LeftOut]]:
    rows = list(grid.rows())
    start = next(at for at, (_, cells) in enumerate(rows) if any(cells[1:]))
    header = rows[start][1]
    glosses: list[str] = []
    left_out = [LeftOut(f"{grid.place}, line {line}", "above the header") for line, _ in rows[:start]]
    titled = [at for at, name in enumerate(header) if at >= depth and name]
    lexemes = [at for at in titled if not _is_remark(header[at])]
    left_out += [
        LeftOut(column_place(grid, header, at), "not taken for forms")
        for at in titled
        if _is_remark(header[at])
    ]
    named: list[tuple[int, tuple[str, ...], list[str]]] = []
    above = [""] * depth
    for line, cells in rows[start + 1 :]:
        own = [_cell(cells, at) for at in range(depth)]
        title = " ".join(filter(None, own))
        remark = None if titles.holds_labels([title]) else titles.remark_use(title, [])
        if remark == "gloss" and not glosses:
            glosses = cells
        elif remark or not title:
            left_out.append(LeftOut(f"{grid.place}, line {line}", "not taken for forms"))
        else:
            first = next(at for at, part in enumerate(own) if part)
            above = above[:first] + own[first:]  # as below a merged cell
            named.append((line, tuple(filter(None, above)), cells))
    _refuse_repeats(grid, [(line, " ".join(parts)) for line, parts, _ in named])
    found = [
        (line, at, at, header[at], _cell(glosses, at), parts, _cell(cells, at))
        for at in lexemes
        for line, parts, cells in named
    ]
    return found, left_out


def _is_remark(title: str) -> bool:
    return title.lower().rstrip("s") in ("gloss", "glos", "note", "comment", "remark", "translation")


def _refuse_repeats(grid: Grid, labels: list[tuple[int, str]]) -> None:
    first: dict[str, int] = {}
    for line, label in labels:
        if first.setdefault(label, line) != line:
            raise ReinflectError(
                f'{grid.address(first[label], 0)} and {grid.address(line, 0)} both name the cell "{label}". '
                "Give each its full name, such as 1SG.PST",
                grid.name,
                line,
            )


def _blocks(grid: Grid) -> tuple[list[tuple], list[LeftOut]]:
    """A block's lemma is in its corner, or alone on the line above, or is the name of the sheet."""
    found, left_out = [], []
    header: list[str] = []
    heading, name, lexeme = "", "", 0
    rows = list(grid.rows())
    for (line, cells), (_, below) in zip(rows, [*rows[1:], (0, [""])], strict=True):
        if _starts_block(cells):
            corner = "" if titles.names_dimension(cells[0]) else cells[0]
            name = corner or heading or ("" if header else _lemma_of_sheet(grid))
            if not name:
                wrong = f"has a paradigm without a lemma. Type it in {grid.address(line, 0)}"
                raise ReinflectError(wrong, grid.name) if header else NotInflections(wrong, grid.name)
            header, heading, lexeme = cells, "", line
        elif (
            not any(cells[1:]) and _starts_block(below) and (not below[0] or titles.names_dimension(below[0]))
        ):
            heading = cells[0]
        elif header and cells[0] and (any(cells[1:]) or titles.names_cell(cells[0])):
            found += [
                (line, at, lexeme, name, "", (cells[0], title), _cell(cells, at))
                for at, title in enumerate(header)
                if at and title and not _is_remark(title)
            ]
        else:
            left_out.append(LeftOut(f"{grid.place}, line {line}", "not taken for forms"))
    return found, left_out


def _starts_block(cells: list[str]) -> bool:
    """The numbers of a wide table's rows spell persons, but not all of its titles are labels."""
    top = [cell for cell in cells[1:] if cell and not _is_remark(cell)]
    is_wide = name_columns(top, TITLES) or titles.remark_use(cells[0], []) == "id"
    return (
        titles.holds_labels(top[:1])
        and titles.holds_labels(top)
        and not (is_wide or titles.names_cell(cells[0]))
    )


def _lemma_of_sheet(grid: Grid) -> str:
    """Only if the forms resemble it."""
    forms = [cell for _, cells in grid.rows() if not _starts_block(cells) for cell in cells[1:] if cell][:20]
    name = grid.sheet or ""
    return name if forms and titles.share_of_forms(forms, [[name]] * len(forms)) >= 0.3 else ""
