"""The one reader of lemma, form and tags. Text comes back exactly as it is in the file."""

import lzma
import re
import zlib
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd

from reinflect.corpus.left_out import announce
from reinflect.corpus.tables.columns import (
    NUMBER,
    Columns,
    Role,
)
from reinflect.corpus.tables.grid import (
    LFS_POINTER,
    Grid,
    NotInflections,
    Source,
    parse_grids,
    read_grids,
    source_name,
)
from reinflect.corpus.tables.lexemes.cells import as_triples
from reinflect.corpus.tables.lexemes.sheets import Sheet
from reinflect.corpus.tables.own import is_prepared, own_grid, prepared_columns
from reinflect.corpus.tables.recognition import naming_sheet, recognise, refuse_rivals
from reinflect.corpus.tables.triples import Broken, Table, triples
from reinflect.errors import ReinflectError
from reinflect.files import COMPRESSIONS
from reinflect.progress import log
from reinflect.validation import check_arguments, check_constructor

__all__ = ["Reading", "Source", "Table", "read", "read_table", "source_name"]

_HEAD_BYTES = 16_384
_RATING = re.compile("(?i)rating|judg|accept|wellformed|likert")


@check_constructor
@dataclass(frozen=True)
class Reading:
    """What a user may say about files: the order of the columns, and the encoding."""

    columns: str | None = None
    encoding: str = "utf-8"


class RatedForms(ReinflectError):
    """A table given as gold lists rival forms with people's ratings, so not all of them are right."""


@check_arguments
def read(source: Source, reading: Reading = Reading(), *, need_forms: bool = True) -> pd.DataFrame:
    """The columns lemma, form, tags and line, in file order, duplicates kept. Warns of what is left out.

    With `need_forms`, a covered file is an error, and rows with an empty form are left out.
    Without it, every row is kept, and such a form is "".
    """
    table = read_table(source, reading, need_forms=need_forms)
    say_understood(table.understood)
    announce(table.left_out)
    return table.rows


def say_understood(lines: list[str]) -> None:
    for line in lines:
        log.info("%s", line)


def read_table(
    source: Source,
    reading: Reading = Reading(),
    *,
    role: Role = "data",
    need_forms: bool = True,
    keep_others: bool = False,
    broken: Broken | None = None,
) -> Table:
    """As `read`, but the account is returned and not logged.

    With `keep_others` the caller uses the other columns, so they do not count as left out.
    A row that lacks a cell or has one too many is an error, unless there is a dict `broken` to note it in.
    """
    lines = None
    if not isinstance(source, pd.DataFrame):
        if known := known_columns(Path(source)):
            return triples(own_grid(source), known, need_forms=need_forms, keep_others=False, broken=broken)
    elif {"lemma", "form", "tags"} <= set(source.columns):  # a table that was read before
        reading = Reading()
        if list(source.columns).count("line") == 1 and source["line"].dtype.kind == "i":
            lines, source = source["line"].to_numpy(), source.drop(columns="line")
    grids = read_grids(source, reading.encoding)
    table = from_grids(
        grids, reading, role=role, need_forms=need_forms, keep_others=keep_others, broken=broken
    )
    if lines is None:
        return table
    return replace(table, rows=table.rows.assign(line=lines[table.rows["line"] - 1]))


def known_columns(path: Path) -> Columns | None:
    """The columns of a file that `prepare` wrote. Fails for what is no table."""
    if path.is_dir():
        raise ReinflectError("is a folder, where a file is expected", path)
    _refuse_by_name(path)
    if not is_prepared(path):
        return None
    return Columns(0, 1, 2, 3) if "form" in prepared_columns(str(path)) else Columns(0, None, 1, 2)


def peek(path: Path, reading: Reading = Reading()) -> pd.DataFrame:
    """The first rows of a file, at little cost."""
    _refuse_by_name(path)
    head = b""
    with suppress(OSError, EOFError, lzma.LZMAError, zlib.error):  # `read` says what is wrong
        with path.open("rb") as stream:
            head = stream.read(_HEAD_BYTES)
        if path.suffix in COMPRESSIONS and not head.startswith(LFS_POINTER):
            head = b""
            with COMPRESSIONS[path.suffix](path, "rb") as stream:
                head = stream.read(_HEAD_BYTES)
    if len(head) == _HEAD_BYTES:
        head = head[: max(head.rfind(b"\n"), head.rfind(b"\r")) + 1]
    if not head or b"\0" in head:  # a workbook or UTF-16, which cannot be cut at a line feed
        return read_table(path, reading, need_forms=False).rows
    return from_grids(parse_grids(head, str(path), reading.encoding), reading, need_forms=False).rows


def _refuse_by_name(path: Path) -> None:
    for kind in ("derivations", "segmentations"):
        if f".{kind}" in path.suffixes:
            raise NotInflections(f"is a UniMorph {kind} file, not a table of inflections", path)
    if path.suffix in COMPRESSIONS and path.is_file():
        with path.open("rb") as stream:
            if (head := stream.read(len(LFS_POINTER))) == LFS_POINTER:
                parse_grids(head, str(path))


def from_grids(
    grids: list[Grid],
    reading: Reading,
    *,
    role: Role = "data",
    need_forms: bool = True,
    keep_others: bool = False,
    broken: Broken | None = None,
) -> Table:
    """`read_table` for a source that is parsed already."""
    found, left_out = recognise(grids, reading.columns, role, broken=broken)
    tables = []
    for grid, how in found:
        with naming_sheet(grid, len(found) > 1):
            if isinstance(how, Sheet):
                keep_guesses = role == "predictions"
                table = as_triples(
                    how, need_forms=need_forms, keep_others=keep_others, keep_guesses=keep_guesses
                )
            else:
                table = triples(grid, how, need_forms=need_forms, keep_others=keep_others, broken=broken)
        tables.append(table)
    if len(tables) > 1:
        all_long = all(not isinstance(how, Sheet) or (how.layout and how.layout.columns) for _, how in found)
        refuse_rivals([table.rows for table in tables], [grid for grid, _ in found], strict=all_long)
    table = tables[0] if len(tables) == 1 else _joined(tables)
    if role == "gold" and (title := rating_column(table)):
        wrong = f"rates its forms ({title}), so they are not all right answers and cannot be gold"
        raise RatedForms(wrong, grids[0].name)
    return replace(table, left_out=left_out + table.left_out)


def _joined(tables: list[Table]) -> Table:
    cells = [table.cells for table in tables if table.cells is not None]
    return Table(
        rows=pd.concat([table.rows for table in tables], ignore_index=True),
        others=pd.concat([table.others for table in tables], ignore_index=True).fillna(""),
        used=[line for table in tables for line in table.used],
        left_out=[entry for table in tables for entry in table.left_out],
        has_header=any(table.has_header for table in tables),
        understood=[line for table in tables for line in table.understood],
        cells=pd.concat(cells, ignore_index=True) if len(cells) == len(tables) else None,
    )


def rating_column(table: Table) -> str | None:
    """The column of ratings: by its title, or as the numbers beside rival forms of most keys."""
    numeric = [
        str(title)
        for title, cells in table.others.items()
        if (cells.str.strip().str.fullmatch(NUMBER.pattern) | (cells == "")).all()
    ]
    if titled := [title for title in numeric if _RATING.search(title)]:
        return titled[0]
    if not numeric:
        return None
    rivals = table.rows.drop_duplicates(["lemma", "form", "tags"]).duplicated(["lemma", "tags"], keep=False)
    return numeric[-1] if rivals.mean() > 0.5 else None
