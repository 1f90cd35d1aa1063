"""Where a command's rows go: a file that is claimed before the work starts, or standard output."""

import sys
from pathlib import Path

lazy import pandas as pd

from reinflect.errors import ReinflectError
from reinflect.files import PathLike, refuse_overwrite
lazy from reinflect.corpus.tables.writer import check_table_name, encode_table, write_table


def claim(out: PathLike | None, force: bool, *inputs: Path) -> None:
    if out is None or str(out) == "-":
        return
    if Path(out).is_dir():
        raise ReinflectError("is a folder, and `out` names a file", out)
    check_table_name(out)
    refuse_overwrite(out, force, inputs)


def emit(table: pd.DataFrame, out: PathLike | None, header: bool = False) -> None:
    if out is None or str(out) == "-":
        sys.stdout.buffer.writelines(encode_table(table, header))
        sys.stdout.flush()
    else:
        write_table(table, out, header)
