"""Tables as tab-separated text, CSV or a workbook. Text never becomes a formula."""

import csv
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from reinflect.corpus.tables.grid import FORMULA_START
from reinflect.corpus.tables.workbooks import workbook
from reinflect.corpus.words import column, raw_bytes
from reinflect.errors import ReinflectError
from reinflect.files import COMPRESSIONS, PathLike, atomic_file, write_text

TRIPLE = ("lemma", "form", "tags")
COVERED = ("lemma", "tags")
_OTHER_SPREADSHEETS = (".xls", ".xlsb", ".xlsm", ".ods", ".numbers")
_DOCUMENTS = (".doc", ".docx", ".odt", ".html", ".pdf")
_OTHER_FORMATS = (*_OTHER_SPREADSHEETS, *_DOCUMENTS, ".conllu", ".json", ".jsonl", ".parquet", ".xml", ".zip")
_BLOCK_ROWS = 1 << 18


def encode_rows(table: pd.DataFrame, columns: Sequence[str] = TRIPLE) -> Iterator[bytes]:
    """The rows as UTF-8, a block at a time."""
    tab, newline, nothing = (pa.scalar(text, pa.large_string()) for text in ("\t", "\n", ""))
    for start in range(0, len(table), _BLOCK_ROWS):
        block = table.iloc[start : start + _BLOCK_ROWS]
        rows = pc.binary_join_element_wise(
            *(column(block, name) for name in columns), tab, null_handling="replace"
        )
        yield bytes(raw_bytes(pc.binary_join_element_wise(rows, nothing, newline)))


def format_triples(table: pd.DataFrame, columns: Sequence[str] = TRIPLE) -> str:
    return b"".join(encode_rows(table, columns)).decode()


def write_triples(table: pd.DataFrame, path: PathLike, columns: Sequence[str] = TRIPLE) -> None:
    """Tab-separated, without quoting or a header. Compressed if the name says so."""
    write_blocks(encode_rows(table, columns), path)


def write_blocks(blocks: Iterable[bytes], path: PathLike) -> None:
    with atomic_file(path) as scratch, COMPRESSIONS.get(Path(path).suffix, open)(scratch, "wb") as stream:
        for block in blocks:
            stream.write(block)


def check_table_name(path: PathLike) -> None:
    if file_kind(path) in _OTHER_FORMATS or (
        file_kind(path) == ".xlsx" and Path(path).suffix in COMPRESSIONS
    ):
        raise ReinflectError("a table cannot be written in this format. Name it .tsv, .csv or .xlsx", path)


def file_kind(path: PathLike) -> str:
    """The suffix, before that of a compression."""
    path = Path(path)
    return (path.with_suffix("") if path.suffix in COMPRESSIONS else path).suffix.lower()


def encode_table(table: pd.DataFrame, header: bool = True) -> Iterator[bytes]:
    """Any table as tab-separated text."""
    if header:
        yield ("\t".join(" ".join(str(title).split()) for title in table.columns) + "\n").encode()
    texts = _texts(table).apply(lambda cells: cells.str.replace(r"[\t\r\n]", " ", regex=True))
    yield from encode_rows(texts, list(texts.columns))


def _texts(table: pd.DataFrame) -> pd.DataFrame:
    table = table.set_axis(list(map(str, range(table.shape[1]))), axis="columns")  # titles may repeat
    numbers = table.select_dtypes("float").map("{:.6g}".format, na_action="ignore")
    return table.assign(**dict(numbers.items())).astype("str").fillna("")


def format_csv(table: pd.DataFrame) -> str:
    """With a header. Text that a spreadsheet would take for a formula gets an apostrophe before it."""

    def guarded(cells: pd.Series) -> pd.Series:
        return cells.str.replace(f"^({FORMULA_START})", r"'\1", regex=True)

    texts = _texts(table)
    for name, kind in zip(texts.columns, table.dtypes, strict=True):
        if not pd.api.types.is_numeric_dtype(kind):
            texts[name] = guarded(texts[name])
    titles = guarded(pd.Series(table.columns, dtype="str")).tolist()
    return texts.to_csv(index=False, header=titles, quoting=csv.QUOTE_ALL, lineterminator="\r\n")


def write_table(table: pd.DataFrame, path: PathLike, header: bool = True) -> None:
    """A workbook or CSV, which always have a header, if the name says so. Otherwise tab-separated text."""
    check_table_name(path)
    if file_kind(path) == ".xlsx":
        with atomic_file(path) as scratch:
            workbook(table).save(scratch)
    elif file_kind(path) == ".csv":
        write_text(path, "\ufeff" + format_csv(table))  # without the mark, Excel does not read UTF-8
    else:
        write_blocks(encode_table(table, header), path)
