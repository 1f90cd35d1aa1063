"""Excel workbooks: their cells as text, and a table as a workbook in which text is never a formula."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any
from xml.etree import ElementTree

import pandas as pd
lazy import openpyxl
lazy from openpyxl import Workbook
lazy from openpyxl.packaging.relationship import get_dependents, get_rels_path
lazy from openpyxl.styles import Font
lazy from openpyxl.utils import coordinate_to_tuple, get_column_letter, range_boundaries
lazy from openpyxl.xml.constants import COMMENTS_NS

from reinflect.corpus.limits import (
    MAX_SHEET_ROWS,
    MAX_TEXT_PER_WORKBOOK_BYTE,
    MAX_WORKBOOK_BYTES,
    MAX_WORKBOOK_CELLS,
    MAX_WORKBOOK_ROWS,
)
from reinflect.corpus.tables import marks
from reinflect.errors import ReinflectError
from reinflect.progress import printable

Rows = Iterator[tuple[int, list[str]]]  # each with its number; empty ones are absent
Range = tuple[int, int, int, int]  # the first and the last line, and the first and the last column from 0

OWN_SHEET = "reinflect"  # the title in workbooks that we make
_WIDEST_COLUMN = 45
_MERGED = re.compile(rb"""mergeCell ref=["']([A-Z]+[0-9]+:[A-Z]+[0-9]+)""")
MAIN = "{http://schemas.openxmlformats.org/spreadsheetml/2006/main}"


@dataclass(frozen=True)
class Worksheet:
    title: str
    rows: Rows | None = None  # None if it is hidden
    merged: list[Range] = field(default_factory=list)
    # What our notes say that we guessed, by line and column. Reading the rows empties the confirmed ones.
    guesses: dict[tuple[int, int], str] = field(default_factory=dict)


@dataclass
class _Allowance:
    """What a workbook may still hold. A few bytes can stand for a far cell, or repeat a long text."""

    name: str
    characters: int
    cells: int = MAX_WORKBOOK_CELLS
    rows: int = MAX_WORKBOOK_ROWS

    def rows_of(self, sheet: Any, guesses: dict[tuple[int, int], str]) -> Rows:
        sheet.reset_dimensions()  # the stated size is often wrong
        for number, values in enumerate(_values(sheet, guesses), 1):
            self.rows -= 1
            self.cells -= len(values)
            if number > MAX_SHEET_ROWS or self.rows < 0 or self.cells < 0:
                raise ReinflectError(
                    f"has more than the limit of {MAX_SHEET_ROWS:,} rows in a sheet, or "
                    f"{MAX_WORKBOOK_ROWS:,} rows or {MAX_WORKBOOK_CELLS:,} cells in all. "
                    f'Look for a stray cell in "{sheet.title}"',
                    self.name,
                )
            if values.count(None) < len(values):
                texts = _texts(values)
                self.characters -= sum(map(len, filter(None, texts)))
                if self.characters < 0:
                    wrong = (
                        f"repeats long texts, past the limit of {MAX_TEXT_PER_WORKBOOK_BYTE} times its size"
                    )
                    raise ReinflectError(wrong, self.name, number)
                yield number, texts


def _values(sheet: Any, guesses: dict[tuple[int, int], str]) -> Iterator[Sequence[object]]:
    if not guesses:
        yield from sheet.iter_rows(values_only=True)
        return
    for line, cells in enumerate(sheet.iter_rows(), 1):
        for position, cell in enumerate(cells):
            if (line, position) in guesses and not is_coloured(cell.fill):
                guesses[line, position] = ""
        yield [cell.value for cell in cells]


def is_coloured(fill: Any) -> bool:
    """People remove a colour by choosing no fill, or white."""
    if fill is None or fill.fill_type is None:
        return False
    colour = getattr(fill, "fgColor", None)  # a gradient has none
    return colour is None or colour.tint != 0 or colour.value not in (0, "FFFFFFFF", "00FFFFFF")


def _worksheet(sheet: Any, archive: zipfile.ZipFile, allowance: _Allowance) -> Worksheet:
    """openpyxl's quick reader passes over merged cells and notes."""
    if sheet.sheet_state != "visible":
        return Worksheet(sheet.title)
    ranges = (range_boundaries(ref.decode()) for ref in _MERGED.findall(archive.read(sheet._worksheet_path)))
    merged = [(top, bottom, left - 1, right - 1) for left, top, right, bottom in ranges]
    guesses = {}
    if (links := get_rels_path(sheet._worksheet_path)) in archive.namelist():
        for link in get_dependents(archive, links).find(COMMENTS_NS):
            for _, note in ElementTree.iterparse(archive.open(link.target)):
                if note.tag == f"{MAIN}comment":
                    text = "".join(piece.text or "" for piece in note.iter(f"{MAIN}t"))
                    if form := marks.noted_form(text, marks.GUESSED):
                        line, column = coordinate_to_tuple(note.attrib["ref"])
                        guesses[line, column - 1] = form
                    note.clear()
    return Worksheet(sheet.title, allowance.rows_of(sheet, guesses), merged, guesses)


def _texts(values: Sequence[object]) -> list[str]:
    return [
        "" if value is None else str(value).upper() if isinstance(value, bool) else str(value)
        for value in values
    ]


@contextmanager
def sheets(content: bytes, name: str) -> Iterator[list[Worksheet]]:
    """The rows are to be read within the block."""
    try:
        archive = zipfile.ZipFile(io.BytesIO(content))
        size = sum(entry.file_size for entry in archive.filelist)
        if size > MAX_WORKBOOK_BYTES:
            raise ReinflectError(f"unzips to more than the limit of {MAX_WORKBOOK_BYTES:,} bytes", name)
        allowance = _Allowance(name, characters=MAX_TEXT_PER_WORKBOOK_BYTE * size)
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions
            book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
            yield [_worksheet(sheet, archive, allowance) for sheet in book.worksheets]
    except ReinflectError:
        raise
    except Exception:  # a damaged file fails in zipfile, in the XML parser or anywhere in openpyxl
        raise ReinflectError("is not a readable .xlsx workbook. Save it as .xlsx or CSV", name) from None


def set_text(cell: Any, text: str) -> None:
    cell.value = printable(text).replace("\ufffe", "").replace("\uffff", "") or None
    if cell.value is not None:
        cell.data_type = "s"  # or `=1+1` would be a formula


def workbook(table: pd.DataFrame) -> Workbook:
    if len(table) >= MAX_SHEET_ROWS:
        raise ReinflectError(f"a workbook holds at most {MAX_SHEET_ROWS - 1:,} rows. Write a .tsv file")
    book = Workbook()
    sheet = book.active
    sheet.title, sheet.freeze_panes = OWN_SHEET, "A2"
    for column, title in enumerate(table.columns, 1):
        values = [title, *table.iloc[:, column - 1].tolist()]
        for row, value in enumerate(values, 1):
            if isinstance(value, str):
                set_text(sheet.cell(row, column), value)
                sheet.cell(row, column).number_format = "@"  # so that it stays text when it is edited
            elif not pd.isna(value):
                sheet.cell(row, column, value)
        sheet.cell(1, column).font = Font(bold=True)
        width = max(12, *(len(value) for value in values if isinstance(value, str)))
        sheet.column_dimensions[get_column_letter(column)].width = min(_WIDEST_COLUMN, width + 2)
    return book
