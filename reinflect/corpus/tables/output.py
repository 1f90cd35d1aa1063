"""Where a command's rows go: a file that is claimed before the work starts, or standard output."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

from reinflect.errors import ReinflectError
from reinflect.files import PathLike, refuse_overwrite

if TYPE_CHECKING:
    import pandas as pd


def claim(out: PathLike | None, force: bool, *inputs: Path) -> None:
    from reinflect.corpus.tables.writer import check_table_name

    if out is None or str(out) == "-":
        return
    if Path(out).is_dir():
        raise ReinflectError("is a folder, and `out` names a file", out)
    check_table_name(out)
    refuse_overwrite(out, force, inputs)


def emit(table: "pd.DataFrame", out: PathLike | None, header: bool = False) -> None:
    from reinflect.corpus.tables.writer import encode_table, write_table

    if out is None or str(out) == "-":
        sys.stdout.buffer.writelines(encode_table(table, header))
        sys.stdout.flush()
    else:
        write_table(table, out, header)
