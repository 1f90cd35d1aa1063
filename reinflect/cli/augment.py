"""`reinflect augment`"""

from pathlib import Path
from typing import Annotated

import typer

from reinflect.cli.options import Columns, Encoding, Force, Output, Seed
from reinflect.corpus.tables.output import claim, emit
lazy from reinflect.corpus.tables.reader import Reading
lazy from reinflect.systems import augmentation


def augment(
    train: Annotated[Path, typer.Argument(help="Training rows; - for standard input.")],
    count: Annotated[int, typer.Option("--count", "-n", min=1, help="How many rows to make.")] = 10_000,
    out: Output = None,
    ngram: Annotated[int, typer.Option(min=1, max=8, help="Replace pieces of up to this length.")] = 1,
    seed: Seed = 0,
    columns: Columns = None,
    encoding: Encoding = "utf-8",
    force: Force = False,
) -> None:
    """Hallucinate rows: real affixes around altered stems. Only the new rows are written."""
    claim(out, force, train)
    emit(augmentation.augment(train, count, seed=seed, ngram=ngram, reading=Reading(columns, encoding)), out)
