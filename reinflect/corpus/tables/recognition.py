"""Which sheets of a source hold forms, and what kind of table each is."""

import itertools
from collections.abc import Iterator
from contextlib import contextmanager

import pandas as pd

from reinflect.corpus.left_out import LeftOut
from reinflect.corpus.tables.columns import (
    TITLES,
    Columns,
    Role,
    find_columns,
    is_bundle,
    names_lemma_and_tags,
)
from reinflect.corpus.tables.grid import Grid, NotInflections
from reinflect.corpus.tables.headers import hidden_sheets, possible_headers
from reinflect.corpus.tables.lexemes.crossed import crossed_sheet
from reinflect.corpus.tables.lexemes.entries import sheet_of
from reinflect.corpus.tables.lexemes.guesses import has_guesses, has_source, without_marks
from reinflect.corpus.tables.lexemes.layouts import titles
from reinflect.corpus.tables.lexemes.layouts.finding import (
    find_layout,
    is_plain,
    lemma_list,
    long_layout,
    named_uses,
)
from reinflect.corpus.tables.lexemes.layouts.header_rows import lemma_columns, main_header
from reinflect.corpus.tables.lexemes.notation import DEFECTIVE, DOUBTFUL, STARRED
from reinflect.corpus.tables.lexemes.sheets import Sheet, sheet_word_class
from reinflect.corpus.tables.lexemes.treebanks import is_treebank, treebank_sheet
from reinflect.corpus.tables.triples import Broken
from reinflect.corpus.tags import bundle_key, canonical
from reinflect.errors import ReinflectError

Found = list[tuple[Grid, Sheet | Columns]]  # plain triples need only their columns


def recognise(
    grids: list[Grid], named: str | None, role: Role, *, lexemes: bool = False, broken: Broken | None = None
) -> tuple[Found, list[LeftOut]]:
    """Each sheet that has forms. A workbook's other sheets may hold notes. `named` is `Reading.columns`.

    For `lexemes`, a list of lemmas counts too, and only a file without a header is taken for a data set.
    """
    visible = [without_marks(grid) for grid in grids if not grid.hidden]
    several = len(visible) > 1
    found: Found = []
    failures: dict[str | None, ReinflectError] = {}
    for grid in visible:
        try:
            with naming_sheet(grid, several):
                how: Sheet | Columns | None = _linguists_table(grid, named, several, lexemes and not several)
                if how is None and not (several and (named_uses(named) or not _has_titles_or_bundles(grid))):
                    columns = _columns(grid, named, role, several)
                    how = _long_table(grid, columns, role, lexemes, broken) if columns else None
        except ReinflectError as error:
            # A chart of pronouns or endings must not keep the other sheets from being read.
            if not several or not isinstance(error, NotInflections):
                raise
            how, failures[grid.sheet] = None, error
        if how is not None:
            found.append((grid, how))
    if not all(_is_list(how) for _, how in found):
        # Beside them, `word | question` is a sheet of notes, and `New verbs` is a list to complete.
        found = [pair for pair in found if not _is_list(pair[1]) or (lexemes and sheet_word_class(pair[0]))]
    if not found:
        raise next(
            iter(failures.values()), NotInflections("has no rows of lemma, form and tags", grids[0].name)
        )
    used, left_out = {grid.sheet for grid, _ in found}, hidden_sheets(grids)
    for grid in (grid for grid in visible if grid.sheet not in used):
        why = str(failures.get(grid.sheet, "has no rows of lemma, form and tags")).removeprefix(
            f"{grid.name}: "
        )
        left_out.append(
            LeftOut(grid.place, "the sheet " + why.removesuffix(f' (in the sheet "{grid.sheet}")'))
        )
    return found, left_out


def _is_list(how: Sheet | Columns) -> bool:
    return isinstance(how, Sheet) and how.layout is not None and how.layout.is_list


def _linguists_table(grid: Grid, named: str | None, several: bool, untitled_list: bool) -> Sheet | None:
    """Any table but one of lemma, form and tags."""
    if is_treebank(grid):
        return treebank_sheet(grid)
    if named is None and (sheet := crossed_sheet(grid)):
        return sheet
    uses, layout = named_uses(named), None
    if (named is None or uses) and (not several or _titles_lemmas_or_cells(grid)):
        layout = find_layout(grid, uses)
    if layout is None and untitled_list:
        layout = lemma_list(grid)
    return sheet_of(layout) if layout else None


def _titles_lemmas_or_cells(grid: Grid) -> bool:
    header = main_header(grid, free=False)
    if header is None:
        return False
    return bool(
        lemma_columns(header) or sheet_word_class(grid) or sum(map(titles.names_cell, header.cells)) > 1
    )


def _columns(grid: Grid, named: str | None, role: Role, several: bool) -> Columns | None:
    """None for one of `several` sheets that turns out to hold notes."""
    try:
        columns = find_columns(grid, grid.filled(), named, role)
    except ReinflectError:
        if several and not any(
            row.positions.keys() & {"lemma", "form"} for row in possible_headers(grid, TITLES)
        ):
            return None
        raise
    return columns if not several or _holds_forms(grid, columns) else None


def _long_table(
    grid: Grid, columns: Columns, role: Role, lexemes: bool, broken: Broken | None
) -> Sheet | Columns:
    layout = long_layout(grid, columns)
    is_typed = lexemes and bool(layout.header) and not grid.from_frame
    is_typed = is_typed or has_source(layout, DEFECTIVE, DOUBTFUL, STARRED)
    literal = role == "predictions" or (is_plain(layout) and not is_typed)
    has_classes = layout.positions("pos") or sheet_word_class(grid)
    if literal and not has_classes and (role == "predictions" or not has_guesses(layout)):
        return columns
    return sheet_of(layout, literal, broken)


@contextmanager
def naming_sheet(grid: Grid, wanted: bool) -> Iterator[None]:
    try:
        yield
    except ReinflectError as error:
        if wanted and f"{grid.sheet}!" not in str(error):
            error.args = (f'{error} (in the sheet "{grid.sheet}")',)
        raise


def _has_titles_or_bundles(grid: Grid) -> bool:
    return any(
        sum(map(bool, row.cells)) > 1
        and (
            row.positions.keys() & {"lemma", "tags"}
            or names_lemma_and_tags(row.positions)
            or any(map(is_bundle, row.cells))
        )
        for row in possible_headers(grid, TITLES)
    )


def _holds_forms(grid: Grid, columns: Columns) -> bool:
    """A key to the abbreviations has labels too, but no lemmas that forms resemble."""
    rows = grid.filled()
    rows = rows[rows > columns.header.row] if columns.header else rows
    if not {columns.lemma, columns.tags} <= set(grid.filled_columns(rows)):
        return False
    if columns.header and names_lemma_and_tags(columns.header.positions):
        return True
    if columns.header and titles.remark_use("".join(columns.header.cells[columns.lemma :][:1]), []):
        return False
    lemmas, forms = (grid.column(at or 0, rows[:200]).to_pylist() for at in (columns.lemma, columns.form))
    pairs = [
        (form, [lemma])
        for lemma, form in zip(lemmas, forms, strict=True)
        if form and columns.form is not None
    ]
    return bool(pairs) and titles.share_of_forms(*zip(*pairs, strict=True)) >= 0.5


def refuse_rivals(tables: list[pd.DataFrame], grids: list[Grid], strict: bool) -> None:
    """Sheets that divide the lexemes are one table. With the same lexemes, they may be versions or rivals.

    If `strict`, the same cells are enough, as those of train and test would be.
    """
    if len(tables) < 2:
        return
    keys = {
        grid.sheet: {
            ("" if strict else lemma, bundle_key(bundle))
            for lemma, bundle in zip(rows["lemma"].tolist(), rows["tags"].tolist(), strict=True)
        }
        for grid, rows in zip(grids, tables, strict=True)
    }
    for first, second in itertools.combinations(keys, 2):
        shared = keys[first] & keys[second]
        if len(shared) > (0 if strict else min(len(keys[first]), len(keys[second])) / 2):
            lemma, bundle = min(shared)
            raise ReinflectError(
                f"has forms of the same cells, such as {f'{lemma} {canonical(bundle)}'.strip()}, on several "
                f"sheets ({first}, {second}). Hide one, or save each on its own",
                grids[0].name,
            )
