"""`reinflect predict`"""

from pathlib import Path
from typing import Annotated

import typer

from reinflect.cli.options import Columns, Device, Encoding, Force, ModelFolder, ModelLanguage, Output
from reinflect.corpus.tables.output import claim, emit
from reinflect.progress import log
lazy from reinflect.corpus.tables.reader import Reading
lazy from reinflect.corpus.tasks.layouts import language_of
lazy from reinflect.systems.model import Model, load


def predict(
    model: ModelFolder,
    source: Annotated[Path, typer.Argument(metavar="INPUT", help="Lemmas and tags; - for standard input.")],
    out: Output = None,
    beam: Annotated[
        int | None, typer.Option(min=1, max=100, help="1 is greedy. Default: the model's own.")
    ] = None,
    nbest: Annotated[
        int | None, typer.Option(min=1, max=100, help="This many forms a row, each with its probability.")
    ] = None,
    score: Annotated[
        bool,
        typer.Option(
            "--score", help="Give the log-probability of the input's own forms, after its other columns."
        ),
    ] = False,
    language: ModelLanguage = None,
    device: Device = "auto",
    columns: Columns = None,
    encoding: Encoding = "utf-8",
    force: Force = False,
) -> None:
    """Write lemma, form and tags for each row, in the input's order."""
    if score and nbest:
        raise typer.BadParameter("choose one of --score and --nbest")
    claim(out, force, source, *model.glob("*"))
    loaded = load(model, device, reading=Reading(columns, encoding))
    language = chosen_language(loaded, source, language)
    if score:
        scored = loaded.score(source, language=language)
        emit(scored, out, header=scored.attrs["has_header"] and len(scored.columns) > 4)
    elif nbest:
        emit(loaded.nbest(source, nbest, beam=beam, language=language).drop(columns="rank"), out)
    else:
        emit(loaded.predict(source, beam=beam, language=language), out)


def chosen_language(model: Model, source: Path, named: str | None) -> str | None:
    """The language that was named, or else that of the file's name."""
    if named and list(model.languages) == [""]:
        log.warning("left out --lang %s: this model knows one language, whatever its name", named)
    return named or (language_of(source) if language_of(source) in model.languages else None)
