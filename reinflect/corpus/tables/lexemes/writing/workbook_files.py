"""A workbook written again with changes, and with our colours and notes on the cells that are marked."""

import io
import math
import re
import warnings
from copy import copy

from openpyxl import Workbook
from openpyxl.cell import Cell
from openpyxl.comments import Comment
from openpyxl.reader.excel import ExcelReader
from openpyxl.styles import Color, PatternFill
from openpyxl.worksheet.worksheet import Worksheet

from reinflect.corpus.limits import MAX_SHEET_COLUMNS, MAX_SHEET_ROWS
from reinflect.corpus.tables import marks
from reinflect.corpus.tables.grid import column_letters
from reinflect.corpus.tables.lexemes.writing.changes import COLOURS, Changes, Mark
from reinflect.corpus.tables.lexemes.writing.workbook_parts import with_dropped_parts
from reinflect.corpus.tables.workbooks import is_coloured, set_text
from reinflect.errors import ReinflectError
from reinflect.phrases import listed
from reinflect.progress import log, printable

_AUTHOR = "reinflect"
_NOTE_WIDTH, _NOTE_LETTERS, _NOTE_LINE = 340, 48, 20  # pixels; letters to a line; pixels
_FILLS = {colour: PatternFill("solid", fgColor=f"FF{colour}") for colour in COLOURS}


def edited_workbook(sheets: list[Changes], content: bytes, drop_doubts: bool) -> bytes:
    """The workbook that the grids were read from, with the changes."""
    try:
        with warnings.catch_warnings(action="ignore"):  # `losses` tells what is dropped
            reader = ExcelReader(io.BytesIO(content), rich_text=True)
            reader.read()
    except Exception:  # anywhere in openpyxl, on a part that reading the cells did not need
        wrong = "has a part that cannot be written back. Save it anew as .xlsx"
        raise ReinflectError(wrong, sheets[0].grid.name) from None
    for changes in sheets:
        sheet = reader.wb[changes.grid.sheet]
        _remove_lapsed_marks(sheet, drop_doubts)
        shift = int(any(line == 0 for line, _ in changes.texts))
        if shift:
            sheet.insert_rows(1)
        _apply(sheet, changes, {line: line + shift for line, _ in [*changes.texts, *changes.marks]})
    if reader.wb.calculation:
        reader.wb.calculation.fullCalcOnLoad = True
    parts = {sheet.name: link.target for sheet, link in reader.parser.find_sheets()}
    saved = _saved(reader.wb)
    return with_dropped_parts(
        saved, content, {sheet.path[1:]: parts[sheet.title] for sheet in reader.wb.worksheets}
    )


def new_workbook(changes: Changes) -> bytes:
    """A text table or a DataFrame as a workbook."""
    book = Workbook()
    sheet, rows = book.active, changes.rows()
    numbers = {line: number for number, line in enumerate(rows, 1)}
    texts = {(line, at): text for line, cells in rows.items() for at, text in enumerate(cells) if text}
    _apply(sheet, Changes(changes.grid, changes.header_line, texts, changes.marks), numbers)
    for (_, at), text in texts.items():
        column = sheet.column_dimensions[column_letters(at)]
        column.width = max(column.width, min(45, len(text) + 2))
    return _saved(book)


def _saved(book: Workbook) -> bytes:
    for sheet in book.worksheets:
        for cell in sheet._cells.values():
            if note := cell.comment:  # openpyxl forgets the size of notes
                lines = sum(math.ceil(len(line) / _NOTE_LETTERS) or 1 for line in note.text.splitlines())
                note.width, note.height = _NOTE_WIDTH, _NOTE_LINE * (lines + 1)
    stream = io.BytesIO()
    book.save(stream)
    return stream.getvalue()


def _apply(sheet: Worksheet, changes: Changes, numbers: dict[int, int]) -> None:
    """`numbers` has the sheet's row for each line."""
    if any(numbers[line] > MAX_SHEET_ROWS or at >= MAX_SHEET_COLUMNS for line, at in changes.texts):
        wrong = "has more rows or columns than a sheet holds. Write a .tsv file"
        raise ReinflectError(wrong, changes.grid.name)
    styled = {
        at: own
        for own in sheet.column_dimensions.values()
        if own.has_style
        for at in range(own.min, own.max + 1)
    }
    formulas = {}
    for (line, at), text in changes.texts.items():
        is_new = (numbers[line], at + 1) not in sheet._cells
        cell = sheet.cell(numbers[line], at + 1)
        if cell.data_type == "f" or not isinstance(cell, Cell):
            formulas[line, at] = cell.coordinate
            continue
        row = sheet.row_dimensions.get(cell.row)
        if is_new and (around := row if row and row.has_style else styled.get(at + 1)):
            cell._style = copy(around._style)  # an empty cell shows the style of its row or column
        _remove_mark(cell)
        set_text(cell, text)
    for (line, at), mark in changes.marks.items():
        if (line, at) not in formulas and isinstance(cell := sheet.cell(numbers[line], at + 1), Cell):
            _add_mark(cell, mark)
    if formulas:
        cells = listed(list(formulas.values()), 4)
        log.warning("left %s!%s unfilled: a formula or a merged cell is there", sheet.title, cells)


def _remove_lapsed_marks(sheet: Worksheet, drop_doubts: bool) -> None:
    """From cells that the user has changed or confirmed."""
    ours = {number for number, fill in enumerate(sheet.parent._fills) if _is_ours(fill)}
    for cell in sheet._cells.values():
        if cell.comment or (cell.has_style and cell._style.fillId in ours):
            note, text = cell.comment.text if cell.comment else "", " ".join(str(cell.value).split())
            is_guess = marks.noted_form(note, marks.GUESSED) == text and is_coloured(cell.fill)
            if not (is_guess or (marks.noted_form(note, marks.DOUBTED) == text and not drop_doubts)):
                _remove_mark(cell)


def _is_ours(fill: PatternFill) -> bool:
    return fill.fill_type == "solid" and str(fill.fgColor.value)[-6:] in COLOURS


def _remove_mark(cell: Cell) -> None:
    note = cell.comment.text if cell.comment else ""
    if cell.has_style and _is_ours(cell.fill):
        cell.fill = _own_fill(marks.noted_colour(note))
    if (own := marks.without_ours(note)) != note:
        cell.comment = Comment(own, cell.comment.author) if own.strip() else None


def _add_mark(cell: Cell, mark: Mark) -> None:
    _remove_mark(cell)
    own_colour = _colour_name(cell.fill) if cell.has_style else None
    note = printable(marks.note(mark.kind, mark.form, mark.verdict, mark.comment, own_colour))
    own = cell.comment
    cell.comment = Comment(f"{own.text}\n\n{note}", own.author) if own else Comment(note, _AUTHOR)
    cell.fill = _FILLS[mark.colour]


def _colour_name(fill: PatternFill) -> str | None:
    """For the note, from which the colour is put back."""
    if fill.fill_type != "solid":
        return None
    colour = fill.fgColor
    return colour.rgb if colour.type == "rgb" else f"{colour.type} {colour.value} {colour.tint}"


def _own_fill(name: str | None) -> PatternFill:
    if name and re.fullmatch("[0-9A-Fa-f]{8}", name):
        return PatternFill("solid", fgColor=name)
    if found := re.fullmatch(r"(theme|indexed) ([0-9]{1,2}) (-?0\.[0-9]+)", name or ""):
        return PatternFill("solid", fgColor=Color(**{found[1]: int(found[2])}, tint=float(found[3])))
    return PatternFill()
