"""Tables as tab-separated text, without quoting or a header."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from reinflect.corpus.words import column, raw_bytes
from reinflect.files import COMPRESSIONS, PathLike, atomic_file

TRIPLE = ("lemma", "form", "tags")
COVERED = ("lemma", "tags")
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
    """Write atomically, compressed if the name says so."""
    with atomic_file(path) as scratch, COMPRESSIONS.get(Path(path).suffix, open)(scratch, "wb") as stream:
        for block in encode_rows(table, columns):
            stream.write(block)
