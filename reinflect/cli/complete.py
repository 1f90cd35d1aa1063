"""`reinflect complete`"""

from pathlib import Path
from typing import Annotated

import typer

from reinflect.cli.options import Columns, Device, Encoding, Force, ModelFolder, ModelLanguage, Output
from reinflect.cli.output import claim, emit
from reinflect.cli.predict import chosen_language
from reinflect.progress import log


def complete(
    model: ModelFolder,
    source: Annotated[
        Path, typer.Argument(metavar="TABLE", help="Lemmas, forms and tags; forms may be empty.")
    ],
    out: Output = None,
    paradigms: Annotated[
        bool, typer.Option("--paradigms", help="Also add the cells that the table does not list.")
    ] = False,
    language: ModelLanguage = None,
    device: Device = "auto",
    columns: Columns = None,
    encoding: Encoding = "utf-8",
    force: Force = False,
) -> None:
    """Fill in a table's missing forms, with confidences. -o may name an .xlsx workbook."""
    from reinflect.corpus.tables.reader import Reading
    from reinflect.systems.model import load

    claim(out, force, source, *model.glob("*"))
    loaded = load(model, device, reading=Reading(columns, encoding))
    table = loaded.complete(source, paradigms=paradigms, language=chosen_language(loaded, source, language))
    if not paradigms and (table["source"] == "given").all():
        log.warning("no form is empty. To add the cells that the table does not list, pass --paradigms")
    emit(table, out, header=True)
