"""`reinflect complete`"""

import math
from pathlib import Path
from typing import Annotated

import typer
lazy import pandas as pd

from reinflect.cli.options import Columns, Device, Effort, Encoding, Force, ModelLanguage, Output, Seed
from reinflect.cli.predict import chosen_language
from reinflect.progress import log
lazy from reinflect.corpus.tables.reader import Reading
lazy from reinflect.files import refuse_replacing_input
lazy from reinflect.lexicon import completion
lazy from reinflect.lexicon.reliability import FEWEST_TESTED
lazy from reinflect.systems.model import load

_KNOWN_FORMS = {"many": "many known forms", "few": "1 to 3 known forms", "no": "no known form"}


def complete(
    paths: Annotated[
        list[Path],
        typer.Argument(
            metavar="[MODEL] TABLE", help="A workbook or table with gaps, after any model to build on."
        ),
    ],
    out: Output = None,
    long: Annotated[
        bool, typer.Option("--long", help="Write a row for each cell, with its probability and source.")
    ] = False,
    paradigms: Annotated[
        bool, typer.Option("--paradigms", help="Also add the cells that the table does not list.")
    ] = False,
    effort: Effort = None,
    language: ModelLanguage = None,
    device: Device = "auto",
    seed: Seed = 0,
    columns: Columns = None,
    encoding: Encoding = "utf-8",
    force: Force = False,
) -> None:
    """Learn from a table's forms, and give it back with its gaps filled."""
    *folders, table = paths
    if len(folders) > 1 or (folders and table.is_dir()):
        raise typer.BadParameter("give a table, or a model and then a table. Name the output with -o")
    model = load(folders[0], device) if folders else None
    if folders and out:
        refuse_replacing_input(out, folders[0].glob("*"))
    done = completion.complete(
        table,
        model,
        out=out or "-",
        long=long,
        paradigms=paradigms,
        effort=effort or "normal",
        language=chosen_language(model, table, language) if model else language,
        device=device,
        seed=seed,
        reading=Reading(columns, encoding),
        force=force,
    )
    if filled := done.cells["source"].isin(["predicted", "attested"]).sum():
        log.info(
            "%s", "\n".join([f"Filled {filled:,} of {len(done.cells):,} cells.", *_to_expect(done.expected)])
        )


def _to_expect(expected: pd.DataFrame) -> list[str]:
    lines = ["Accuracy to expect, for a lexeme with"]
    for group, gaps, tested, accuracy in expected.itertuples():
        basis = f"tested on {tested:,} of your forms" if tested >= FEWEST_TESTED else "untested"
        figure = (
            "not measured" if math.isnan(accuracy) else f"about {accuracy:.0f}% ({gaps:,} filled; {basis})"
        )
        lines.append(f"  {_KNOWN_FORMS[group]}: {figure}")
    return lines
