"""Any table as tab-separated text or as a workbook, in which text is never a formula."""

from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from reinflect.corpus.tables.writer import format_triples
from reinflect.errors import ReinflectError
from reinflect.files import PathLike, atomic_file, write_text
from reinflect.progress import printable

if TYPE_CHECKING:
    from openpyxl import Workbook

_WORKBOOK_ROWS = 1_048_575
_WIDEST_COLUMN = 45


def check_table_name(path: PathLike) -> None:
    if Path(path).suffix.lower() in (".csv", ".xls"):
        raise ReinflectError(
            "a spreadsheet would take a word such as -da in this file for a formula. Name it .xlsx or .tsv",
            path,
        )


def format_table(table: pd.DataFrame, header: bool = True) -> str:
    numbers = table.select_dtypes("float").map("{:.6g}".format, na_action="ignore")
    texts = table.assign(**dict(numbers.items())).astype("str").fillna("")
    texts = texts.apply(lambda column: column.str.replace(r"[\t\r\n]", " ", regex=True))
    return ("\t".join(table.columns) + "\n") * header + format_triples(texts, list(table.columns))


def write_table(table: pd.DataFrame, path: PathLike, header: bool = True) -> None:
    """A workbook, which always has a header, if the name ends in .xlsx. Otherwise tab-separated text."""
    check_table_name(path)
    if Path(path).suffix.lower() == ".xlsx":
        with atomic_file(path) as scratch:
            workbook(table).save(scratch)
    else:
        write_text(path, format_table(table, header))


def workbook(table: pd.DataFrame) -> "Workbook":
    from openpyxl import Workbook  # slow to import, and seldom needed
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    if len(table) > _WORKBOOK_ROWS:
        raise ReinflectError(f"a workbook holds at most {_WORKBOOK_ROWS:,} rows. Write a .tsv file")
    book = Workbook()
    sheet = book.active
    sheet.freeze_panes = "A2"
    for column, title in enumerate(table.columns, 1):
        values = [title, *table[title].tolist()]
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
