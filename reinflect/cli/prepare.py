"""`reinflect prepare`"""

import re
from pathlib import Path
from typing import Annotated

import typer

from reinflect.cli.canonicalize import Mapping, Segments, Strict
from reinflect.cli.options import Columns, Encoding, Force, Languages, Seed
from reinflect.progress import log, printable
lazy from reinflect.corpus.preparation import prepare as library
lazy from reinflect.corpus.tables.own import MANIFEST
lazy from reinflect.corpus.tables.reader import Reading


def prepare(
    raw: Annotated[list[Path], typer.Argument(help="Raw tables, or folders of them; - for standard input.")],
    out: Annotated[Path, typer.Option("--out", "-o", help="The folder to write.")],
    split: Annotated[str, typer.Option(help="form, lemma (no lemma in two parts) or overlap.")] = "form",
    seed: Seed = 0,
    cap: Annotated[int, typer.Option(min=0, help="Most rows per language; 0 for all.")] = 100_000,
    ratios: Annotated[str, typer.Option(help="Shares of train, dev and test.")] = "70,10,20",
    pos: Annotated[
        list[str] | None,
        typer.Option(help="Parts of speech to keep, such as V,N, or all. Default: verbs, nouns, adjectives."),
    ] = None,
    unseen_lemmas: Annotated[
        float, typer.Option(help="With --split overlap: the share of dev and test whose lemma train lacks.")
    ] = 0.5,
    unseen_bundles: Annotated[
        float, typer.Option(help="With --split overlap: the share of dev and test whose bundle train lacks.")
    ] = 0.5,
    train_sizes: Annotated[
        list[str] | None,
        typer.Option("--train-size", "--train-sizes", metavar="N,N", help="Also write nested training sets."),
    ] = None,
    mapping: Mapping = None,
    strict: Strict = False,
    segments: Segments = False,
    languages: Languages = None,
    name: Annotated[str | None, typer.Option(help="Treat all input as one language of this name.")] = None,
    columns: Columns = None,
    encoding: Encoding = "utf-8",
    force: Force = False,
) -> None:
    """Clean raw UniMorph data and split it into train, dev and test."""
    try:
        shares = [float(ratio) for ratio in re.split("[-,:/ ]+", ratios.strip())]
        sizes = [int(size) for listed in train_sizes or () for size in listed.split(",")]
    except ValueError:
        raise typer.BadParameter(
            "--ratios and --train-size take numbers, such as 70,10,20 and 100,1000"
        ) from None
    prepared = library.prepare(
        raw,
        out,
        split=split,
        seed=seed,
        cap=cap,
        ratios=shares,
        parts_of_speech=pos,
        unseen_lemmas=unseen_lemmas,
        unseen_bundles=unseen_bundles,
        train_sizes=sizes,
        mapping=mapping,
        strict=strict,
        segments=segments,
        languages=languages,
        name=name,
        reading=Reading(columns, encoding),
        force=force,
    )
    for language, parts in prepared.languages.items():
        print(
            printable(
                f"{language}: {len(parts.train):,} train, {len(parts.dev):,} dev, {len(parts.test):,} test"
            )
        )
        if len(parts.unfilled):
            unfilled = out / f"{language}.unfilled"
            log.info(
                "%s lists the %d cells without a form, for `reinflect predict`", unfilled, len(parts.unfilled)
            )
    log.info("wrote %s", out / MANIFEST)
