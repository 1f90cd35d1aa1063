"""Tables whose first column names cells: with a column for each lexeme, or a block of rows for each."""

from collections import defaultdict
from collections.abc import Iterable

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

_COLUMNS = ["line", "column", "lexeme", "name", "gloss", "parts", "text", "in_row"]


def crossed_sheet(grid: Grid) -> Sheet | None:
    head, depth = _labelled_head(grid)
    if not depth:
        return None
    refuse_too_many(grid, len(grid.filled()) * int(np.diff(grid.bounds).max()))
    if depth == 1 and _starts_block(head[0]):
        found, left_out = _blocks(grid)
        how = "a block for each lexeme, with features above and on the left"
    elif (
        _resemblance(
            pair for cells in head[1:8] for pair in zip(cells[depth:], head[0][depth:], strict=False)
        )
        >= 0.4
    ):
        found, left_out = _transposed(grid, depth)
        how = "a column for each lexeme, with cells named on the left"
    else:  # a key to the abbreviations has labels on the left too
        return None
    entries = pd.DataFrame(found, columns=_COLUMNS)
    if _resemblance(zip(entries["text"].tolist(), entries["name"].tolist(), strict=True)) < 0.1:
        wrong = "has cells named on the left, but no forms that resemble a lemma above them"
        raise NotInflections(wrong, grid.name)
    names = entries["parts"].unique().tolist()
    genders, word_class = has_genders([" ".join(own) for own in names]), sheet_word_class(grid)
    bundles = {own: cell_tags(own, word_class, genders) for own in names}
    entries["tags"] = [bundles[own] for own in entries["parts"]]
    entries["label"] = entries["parts"].map(" ".join)
    entries["word_class"] = word_class or tags.word_class(bundles[names[0]])
    return Sheet(grid, entries, how, left_out)


def _labelled_head(grid: Grid) -> tuple[list[list[str]], int]:
    """The first rows of several cells, and how many columns of labels they start with. 0 for other tables."""
    first_cells = grid.column(0, grid.filled()[:10]).to_pylist()
    if grid.from_frame or not any(titles.holds_labels([cell]) for cell in first_cells):
        return [], 0
    head = [[cell.strip() for cell in grid.row(row)] for row in grid.filled()[:HEAD_ROWS]]
    head = [cells for cells in head if any(cells[1:])]
    if len(head) < 3 or titles.names_cell(head[0][0]) or is_bundle(head[0][0]):
        return [], 0
    depth = 0
    while titles.holds_labels([own for cells in head[1:] if (own := _cell(cells, depth))]):
        depth += 1
    is_long = name_columns(head[0][depth:], TITLES).keys() & {"lemma", "form", "tags"}
    body = [cell for cells in head[1:] for cell in cells[depth:] if cell]
    return head, 0 if is_long or titles.holds_labels(body[:50]) else depth


def _cell(cells: list[str], position: int) -> str:
    return cells[position] if position < len(cells) else ""


def _resemblance(pairs: Iterable[tuple[str, str]]) -> float:
    """The share of forms that resemble the lemma they are paired with."""
    filled = [(form, [lemma]) for form, lemma in pairs if form and lemma]
    return titles.share_of_forms(*zip(*filled[:: len(filled) // 100 + 1], strict=True)) if filled else 0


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
    in_row = {at: f"{header[at]} {_cell(glosses, at)}".strip() for at in lexemes}
    found = [
        (line, at, at, header[at], _cell(glosses, at), parts, _cell(cells, at), in_row[at])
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
    rows, named = list(grid.rows()), defaultdict(list)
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
            named[lexeme].append((line, cells[0]))
            found += [
                (line, at, lexeme, name, "", (cells[0], title), _cell(cells, at), title)
                for at, title in enumerate(header)
                if at and title and not _is_remark(title)
            ]
        else:
            left_out.append(LeftOut(f"{grid.place}, line {line}", "not taken for forms"))
    for labels in named.values():
        _refuse_repeats(grid, labels)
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
    return name if _resemblance((form, name) for form in forms) >= 0.3 else ""
