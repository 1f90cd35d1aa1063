"""`reinflect canonicalize`"""

from pathlib import Path
from typing import Annotated

import typer

from reinflect.cli.options import Columns, Encoding, Force
from reinflect.corpus.tables.output import claim, emit
lazy from reinflect.corpus import retagging
lazy from reinflect.corpus.tables.reader import Reading
lazy from reinflect.corpus.tables.writer import COVERED, TRIPLE

Mapping = Annotated[
    Path | None,
    typer.Option("--map", "--mapping", metavar="FILE", help="A table of features and what replaces each."),
]
Segments = Annotated[bool, typer.Option("--segments", help="Words are segments with spaces between them.")]
Strict = Annotated[bool, typer.Option("--strict", help="Fail on features outside the UniMorph schema.")]


def canonicalize(
    file: Annotated[Path, typer.Argument(help="A table of lemma, form and tags; - for standard input.")],
    output: Annotated[
        Path | None, typer.Option("--output", "--out", "-o", help="Default: standard output.")
    ] = None,
    mapping: Mapping = None,
    strict: Strict = False,
    columns: Columns = None,
    encoding: Encoding = "utf-8",
    force: Force = False,
) -> None:
    """Clean a file's tags and put them in UniMorph's canonical order."""
    claim(output, force, *filter(None, (file, mapping)))
    reading = Reading(columns, encoding)
    table = retagging.canonicalize(file, mapping=mapping, strict=strict, reading=reading).table
    emit(table[list(TRIPLE if (table["form"] != "").any() else COVERED)], output)
