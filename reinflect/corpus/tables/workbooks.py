"""Excel workbooks: their cells as text, and a table as a workbook in which text is never a formula."""

import io
import warnings
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import pandas as pd

from reinflect.corpus.limits import (
    MAX_SHEET_ROWS,
    MAX_TEXT_PER_WORKBOOK_BYTE,
    MAX_WORKBOOK_BYTES,
    MAX_WORKBOOK_CELLS,
    MAX_WORKBOOK_ROWS,
)
from reinflect.errors import ReinflectError
from reinflect.progress import printable

if TYPE_CHECKING:
    from openpyxl import Workbook

Rows = Iterator[tuple[int, list[str]]]  # each with its number; empty ones are absent

_WIDEST_COLUMN = 45


@dataclass
class _Allowance:
    """What a workbook may still hold. A few bytes can stand for a far cell, or repeat a long text."""

    name: str
    characters: int
    cells: int = MAX_WORKBOOK_CELLS
    rows: int = MAX_WORKBOOK_ROWS

    def rows_of(self, sheet: Any) -> Rows:
        sheet.reset_dimensions()  # the stated size is often wrong
        for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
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


def _texts(values: Sequence[object]) -> list[str]:
    return [
        "" if value is None else str(value).upper() if isinstance(value, bool) else str(value)
        for value in values
    ]


@contextmanager
def sheets(content: bytes, name: str) -> Iterator[list[tuple[str, Rows | None]]]:
    """Each sheet's title and rows, to be read within the block. A hidden sheet has None."""
    import openpyxl  # slow to import, and seldom needed

    try:
        size = sum(entry.file_size for entry in zipfile.ZipFile(io.BytesIO(content)).filelist)
        if size > MAX_WORKBOOK_BYTES:
            raise ReinflectError(f"unzips to more than the limit of {MAX_WORKBOOK_BYTES:,} bytes", name)
        allowance = _Allowance(name, characters=MAX_TEXT_PER_WORKBOOK_BYTE * size)
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions
            book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
            yield [
                (sheet.title, allowance.rows_of(sheet) if sheet.sheet_state == "visible" else None)
                for sheet in book.worksheets
            ]
    except ReinflectError:
        raise
    except Exception:  # a damaged file fails in zipfile, in the XML parser or anywhere in openpyxl
        raise ReinflectError("is not a readable .xlsx workbook. Save it as .xlsx or CSV", name) from None


def workbook(table: pd.DataFrame) -> "Workbook":
    from openpyxl import Workbook  # slow to import, and seldom needed
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    if len(table) >= MAX_SHEET_ROWS:
        raise ReinflectError(f"a workbook holds at most {MAX_SHEET_ROWS - 1:,} rows. Write a .tsv file")
    book = Workbook()
    sheet = book.active
    sheet.freeze_panes = "A2"
    for column, title in enumerate(table.columns, 1):
        values = [title, *table.iloc[:, column - 1].tolist()]
        for row, value in enumerate(values, 1):
            if isinstance(value, str):
                cell = sheet.cell(
                    row, column, printable(value).replace("\ufffe", "").replace("\uffff", "") or None
                )
                cell.data_type, cell.number_format = "s", "@"  # or `=1+1` would be a formula
            elif not pd.isna(value):
                sheet.cell(row, column, value)
        sheet.cell(1, column).font = Font(bold=True)
        width = max(12, *(len(value) for value in values if isinstance(value, str)))
        sheet.column_dimensions[get_column_letter(column)].width = min(_WIDEST_COLUMN, width + 2)
    return book
