"""Tables that we wrote for ourselves. Their layout is known, so nothing about them is recognised."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from reinflect.corpus.tables.grid import Grid, tab_separated
from reinflect.corpus.tables.writer import COVERED, TRIPLE
from reinflect.errors import ReinflectError
from reinflect.files import PathLike, decode, read_bytes, read_versioned_json, sha256

MANIFEST = "manifest.json"  # beside the splits that `prepare` wrote
MANIFEST_VERSION = 1


def read_own(path: PathLike, columns: Sequence[str] = TRIPLE) -> pd.DataFrame:
    """What `write_triples` wrote with these columns, as `read` would give it: lemma, form, tags and line.

    Every row is kept, and a column that the file lacks is empty.
    """
    grid = own_grid(path)
    rows = grid.filled()
    table = _text_columns(grid, rows, columns)
    absent = {name: pd.Series("", table.index, "str") for name in TRIPLE if name not in columns}
    names = [*TRIPLE, *(name for name in columns if name not in TRIPLE)]
    return table.assign(**absent)[names].assign(line=grid.lines[rows].astype(np.int64))


def read_own_table(path: PathLike) -> pd.DataFrame:
    """Tab-separated text whose first line names the columns. All cells are text."""
    grid = own_grid(path)
    return _text_columns(grid, grid.filled()[1:], grid.row(0))


def read_manifest(folder: Path) -> dict[str, Any]:
    """The record of each language that was prepared into a folder."""
    if not (folder / MANIFEST).is_file():
        return {}
    languages = read_versioned_json(folder / MANIFEST, "a manifest", MANIFEST_VERSION).get("languages")
    try:
        manifest_files(languages)  # type: ignore[arg-type]
    except AttributeError, KeyError, TypeError:
        raise ReinflectError("is not a manifest of reinflect, or is damaged", folder / MANIFEST) from None
    return dict(languages or {})


def manifest_files(languages: Mapping[str, Any]) -> dict[str, str]:
    """The digest of each file, by its name."""
    return {name: file["sha256"] for record in languages.values() for name, file in record["files"].items()}


def prepared_columns(name: str) -> Sequence[str]:
    return COVERED if name.endswith((".covered", ".unfilled")) else TRIPLE


def is_prepared(path: Path) -> bool:
    """Whether `prepare` wrote the file, and nobody has changed it."""
    with suppress(ReinflectError, OSError):
        digest = manifest_files(read_manifest(path.parent)).get(path.name)
        return digest is not None and digest == sha256(path)
    return False


def own_grid(path: PathLike) -> Grid:
    content = read_bytes(path)
    decode(content, path)  # Arrow takes the bytes on trust
    content = content.replace(b"\r\n", b"\n")  # as Git may check it out
    return tab_separated(content if content.endswith(b"\n") else content + b"\n", str(path))


def _text_columns(grid: Grid, rows: np.ndarray, names: Sequence[str]) -> pd.DataFrame:
    misfits = rows[np.diff(grid.bounds)[rows] != len(names)]
    if len(misfits):
        wrong = f"should have the columns {', '.join(names)}, as reinflect wrote it. It has been changed"
        raise ReinflectError(wrong, grid.name, grid.line(misfits[0]))
    cells = {name: pd.array(grid.column(at, rows), dtype="str") for at, name in enumerate(names)}
    return pd.DataFrame(cells, copy=False)
