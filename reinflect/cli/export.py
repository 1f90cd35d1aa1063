"""`reinflect export`"""

from pathlib import Path
from typing import Annotated

import typer

from reinflect.cli.canonicalize import Segments
from reinflect.cli.options import Columns, Device, Encoding, Force, Languages
from reinflect.progress import printable
lazy from reinflect.corpus.preparation import export as splits
lazy from reinflect.corpus.tables.reader import Reading
lazy from reinflect.lexicon import dictionaries
lazy from reinflect.validation import OneOf, checked_value


def export(
    data: Annotated[
        Path, typer.Argument(help="A folder of splits or one file; for hunspell and wordlist, a model.")
    ],
    out: Annotated[
        Path | None, typer.Option("--out", "-o", help="The folder to write; for wordlist, the file.")
    ] = None,
    format: Annotated[str, typer.Option(help="fairseq, yoyodyne, hunspell or wordlist.")] = "fairseq",
    least_probability: Annotated[
        float, typer.Option(help="Leave out a model's guesses that are less probable, such as 0.5.")
    ] = 0.0,
    segments: Segments = False,
    languages: Languages = None,
    device: Device = "auto",
    columns: Columns = None,
    encoding: Encoding = "utf-8",
    force: Force = False,
) -> None:
    """Write splits in another toolkit's format, or every form of a model's lemmas."""
    checked_value("format", format, Annotated[str, OneOf([*splits.FORMATS, *dictionaries.FORMATS])])
    if out is None and format != "wordlist":
        raise typer.BadParameter("name the folder to write with --out")
    if format in dictionaries.FORMATS:
        if segments or columns or len(languages or ()) > 1:
            raise typer.BadParameter(f"{format} takes one language, and neither --segments nor --columns")
        written = dictionaries.export_forms(
            data,
            out or "-",
            format=format,
            least_probability=least_probability,
            language=languages[0] if languages else None,
            device=device,
            force=force,
        )
    elif least_probability or (data / "model.json").exists():
        raise typer.BadParameter("for a model's forms, pass --format hunspell or --format wordlist")
    else:
        assert out is not None
        reading = Reading(columns, encoding)
        written = splits.export(
            data, out, format=format, segments=segments, languages=languages, reading=reading, force=force
        )
    for path in written:
        if str(path) != "-":
            print(printable(str(path)))
