"""Writing a table back: with its gaps filled, or with suspect forms marked."""

import sys
from pathlib import Path

import pandas as pd

from reinflect.corpus.tables import marks
from reinflect.corpus.tables.lexemes.notation import GAP
from reinflect.corpus.tables.lexemes.table import LexemeTable
from reinflect.corpus.tables.lexemes.treebanks import is_treebank
from reinflect.corpus.tables.lexemes.writing.changes import VIOLET, Changes, Mark, filling
from reinflect.corpus.tables.lexemes.writing.text_files import edited_text, new_text
from reinflect.corpus.tables.lexemes.writing.workbook_parts import workbook_losses
from reinflect.corpus.tables.writer import check_table_name, file_kind, write_blocks
from reinflect.errors import ReinflectError
from reinflect.files import PathLike, read_bytes, refuse_overwrite


def check_output(table: LexemeTable, out: PathLike | None, force: bool = False) -> None:
    """Fail if the table cannot be written there. None and `-` are standard output."""
    grid = table.sheets[0].grid
    if is_treebank(grid):
        raise ReinflectError(
            "is a treebank, which has no cells to fill or mark. Pass `long=True` for rows", grid.name
        )
    if len(table.sheets) > 1 and _kind(out) != ".xlsx":
        raise ReinflectError("has forms on several sheets. Name an .xlsx file with `out`", grid.name)
    if out is None or str(out) == "-":
        return
    if Path(out).is_dir():
        raise ReinflectError("is a folder, and `out` names a file", out)
    check_table_name(out)
    refuse_overwrite(out, force)
    is_input = table.path and table.path.exists() and Path(out).exists() and table.path.samefile(out)
    if is_input and read_bytes(out) != table.content:
        raise ReinflectError(
            "has been changed since it was read, so it is not replaced. Run the command again", out
        )


def losses(table: LexemeTable, out: PathLike | None) -> list[str]:
    """What a workbook holds that its copy will not, in words."""
    if table.sheets[0].grid.sheet is None:
        return []
    if _kind(out) != ".xlsx":
        return ["a text file keeps no colours, notes, formulas or other sheets; an .xlsx file does"]
    return workbook_losses(table.content)


def write_filled(
    table: LexemeTable, guesses: pd.DataFrame, out: PathLike | None, force: bool = False
) -> None:
    """`guesses` has form, probability, flagged and comment, and is indexed by gaps of `table.cells`.

    An earlier guess that gets no new one is emptied.
    """
    check_output(table, out, force)
    if (table.cells.loc[guesses.index, "state"] != GAP).any():
        raise ValueError("only gaps can be filled")
    details = guesses[["probability", "flagged", "comment"]].assign(guess=guesses["form"].astype("str"))
    cells = table.cells.join(table.positions).join(details.fillna({"comment": ""}))
    sheets = [filling(sheet, cells[cells["sheet"] == number]) for number, sheet in enumerate(table.sheets)]
    _write(
        _workbook(table, sheets, drop_doubts=False)
        if _kind(out) == ".xlsx"
        else _text(table, sheets[0], out),
        out,
    )


def write_marked(table: LexemeTable, doubts: pd.DataFrame, out: PathLike, force: bool = False) -> None:
    """A workbook in which these rows of `table.cells`, and no others, are marked with their `comment`."""
    if _kind(out) != ".xlsx":
        raise ReinflectError("only a workbook can show marks. Name it .xlsx", out)
    check_output(table, out, force)
    if (table.cells.loc[doubts.index, "state"] == GAP).any():
        raise ValueError("a gap cannot be marked")
    cells = table.positions.join(doubts["comment"], how="inner")
    comments = cells.groupby(["sheet", "line", "column", "text"])["comment"].agg("\n".join)
    sheets = [Changes(sheet.grid, None, dict(sheet.grid.marks)) for sheet in table.sheets]
    for (number, line, column, text), comment in comments.items():
        sheets[number].marks[line, column] = Mark(marks.DOUBTED, text, "please check", comment, VIOLET)
    _write(_workbook(table, sheets, drop_doubts=True), out)


def _kind(out: PathLike | None) -> str:
    return "" if out is None else file_kind(out)


def _workbook(table: LexemeTable, sheets: list[Changes], drop_doubts: bool) -> bytes:
    from reinflect.corpus.tables.lexemes.writing import workbook_files  # openpyxl is slow to import

    if sheets[0].grid.sheet is None:
        return workbook_files.new_workbook(sheets[0])
    return workbook_files.edited_workbook(sheets, table.content, drop_doubts)


def _text(table: LexemeTable, changes: Changes, out: PathLike | None) -> bytes:
    """The table keeps its separator unless the name of `out` asks for another."""
    grid, kind = changes.grid, _kind(out)
    keeps_name = table.path is not None and kind == file_kind(table.path)
    has_columns = len(grid.filled_columns(grid.filled())) > 1
    separator = grid.separator or "\t"
    if not (keeps_name and has_columns):
        separator = {".csv": "," if separator == "\t" else separator, ".tsv": "\t"}.get(kind, separator)
    if separator == grid.separator:
        return edited_text(changes, table.content, table.encoding)
    return new_text(changes, separator)


def _write(content: bytes, out: PathLike | None) -> None:
    if out is None or str(out) == "-":
        sys.stdout.buffer.write(content)
        sys.stdout.flush()
    else:
        write_blocks([content], out)
