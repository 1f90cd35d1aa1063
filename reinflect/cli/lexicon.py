"""`reinflect audit`, `elicit` and `analyse`"""

import json
from pathlib import Path
from typing import Annotated

import typer

from reinflect.cli.options import (
    Columns,
    Device,
    Encoding,
    Force,
    Json,
    ModelFolder,
    ModelLanguage,
    Output,
    Seed,
)
from reinflect.progress import printable
lazy from reinflect.corpus.tables.output import claim, emit
lazy from reinflect.corpus.tables.reader import Reading
lazy from reinflect.files import name_as_text
lazy from reinflect.lexicon import analysis, auditing, elicitation
lazy from reinflect.lexicon.word_lists import names_a_file, read_words

Table = Annotated[Path, typer.Argument(help="A workbook or table of forms.")]


def audit(
    table: Table,
    out: Annotated[
        Path | None, typer.Option("--out", "-o", help="A copy of the workbook, with likely errors marked.")
    ] = None,
    count: Annotated[
        int | None,
        typer.Option("--count", "-n", min=1, help="List this many. Default: 30, or all with --json."),
    ] = None,
    learn_from: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="More forms of the language, such as a training file."),
    ] = None,
    as_json: Json = False,
    effort: Annotated[
        str, typer.Option(help="quick, normal or thorough, for each of three models.")
    ] = "quick",
    device: Device = "auto",
    seed: Seed = 0,
    columns: Columns = None,
    encoding: Encoding = "utf-8",
    force: Force = False,
) -> None:
    """Rank the forms that are most likely to be wrong, each with a suggestion."""
    suspects = auditing.audit(
        table,
        out=out,
        learn_from=learn_from or (),
        effort=effort,
        device=device,
        seed=seed,
        reading=Reading(columns, encoding),
        force=force,
    )
    if as_json:
        found = {"source": name_as_text(str(table)), "suspects": suspects[:count].to_dict("records")}
        print(json.dumps(found, ensure_ascii=False, indent=2))
        return
    listed, likely = suspects[: count or 30], int((suspects["score"] > 0).sum())
    print(
        f"Likely to be wrong: {likely:,}. Less suspect: {len(suspects) - likely:,}. Listed: {len(listed):,}."
    )
    for each in listed.itertuples():
        cell = f"{each.place}  {each.lemma}, {each.label}"
        print(printable(f"{each.score:6.1f}  {cell}: {each.form} → {each.suggestion}"))
        print(printable(f"        {each.reason}"))


def elicit(
    table: Table,
    count: Annotated[int, typer.Option("--count", "-n", help="How many cells.")] = 30,
    out: Output = None,
    seed: Seed = 0,
    columns: Columns = None,
    encoding: Encoding = "utf-8",
    force: Force = False,
) -> None:
    """List the cells to ask a speaker for next. -o may name an .xlsx workbook."""
    reading = Reading(columns, encoding)
    elicitation.elicit(table, count, out=out or "-", seed=seed, reading=reading, force=force)


def analyse(
    model: ModelFolder,
    words: Annotated[
        list[str],
        typer.Argument(
            metavar="WORDS", help="A file with a word on each line, - for standard input, or words."
        ),
    ],
    count: Annotated[int, typer.Option("--count", "-n", help="The most analyses of a word.")] = 10,
    out: Output = None,
    language: ModelLanguage = None,
    device: Device = "auto",
    encoding: Encoding = "utf-8",
    force: Force = False,
) -> None:
    """Give the lemma, tags and probability of each word."""
    files = [Path(each) for each in words if names_a_file(each)]
    claim(out, force, *files, *model.glob("*"))
    asked = [
        word for each in words for word in (read_words(each, encoding) if names_a_file(each) else [each])
    ]
    emit(analysis.analyse(model, asked, count, language=language, device=device), out, header=True)
