"""`reinflect export`"""

from pathlib import Path
from typing import Annotated

import typer

from reinflect.cli.canonicalize import Segments
from reinflect.cli.options import Columns, Encoding, Force, Languages
from reinflect.progress import printable


def export(
    data: Annotated[Path, typer.Argument(help="A folder of splits, or one file.")],
    out: Annotated[Path, typer.Option("--out", "-o", help="The folder to write.")],
    format: Annotated[str, typer.Option(help="fairseq or yoyodyne.")] = "fairseq",
    segments: Segments = False,
    languages: Languages = None,
    columns: Columns = None,
    encoding: Encoding = "utf-8",
    force: Force = False,
) -> None:
    """Write splits in another toolkit's format, and list the files."""
    from reinflect.corpus.preparation import export as library
    from reinflect.corpus.tables.reader import Reading

    reading = Reading(columns, encoding)
    for path in library.export(
        data, out, format=format, segments=segments, languages=languages, reading=reading, force=force
    ):
        print(printable(str(path)))
