"""`reinflect markers`: spatial relation markers from verse-aligned translations."""

import json
import sys
from pathlib import Path
from typing import Annotated

import typer
lazy import pandas as pd

from reinflect.cli.options import Encoding, Force, Json, Output
from reinflect.corpus.tables.output import claim, emit
from reinflect.errors import require_extra
from reinflect.files import name_as_text, refuse_overwrite, write_text
lazy from reinflect.adpositions.markers import FORMAT_VERSION, evaluation, extraction
lazy from reinflect.adpositions.markers.extraction import Extraction, ExtractionOptions, format_bitext
lazy from reinflect.adpositions.markers.mapping import MAP_FILES, map_folder, map_markers, write_map
lazy from reinflect.adpositions.markers.seed_files import load_seeds
lazy from reinflect.adpositions.markers.seeds import seed_table
lazy from reinflect.adpositions.markers.texts import read_verses
lazy from reinflect.corpus.left_out import announce
lazy from reinflect.corpus.left_out import as_json as left_out_as_json
lazy from reinflect.processes import cores
lazy from reinflect.progress import log
lazy from reinflect.report.tables import Table, print_table

app = typer.Typer(
    help="Find the adpositions and affixes that mark spatial relations, from parallel text.",
    no_args_is_help=True,
    rich_markup_mode=None,
)

English = Annotated[Path, typer.Argument(metavar="ENGLISH", help="A verse a line: reference, tab, text.")]
Seeds = Annotated[
    Path | None,
    typer.Option(help="A table of seeds, or a .conllulex file. Default: prepositions with place nouns."),
]
SeedType = Annotated[str, typer.Option(help="How seeds are grouped: prp, dte, rel, dte&rel or all.")]
Segmentation = Annotated[str, typer.Option(help="vorm, morfessor, none, or a file of segmented words.")]


def _require_extra() -> None:
    require_extra("adpositions", "scipy", "regex", "conllu", "morfessor", "flatcat")


def _print_json(content: dict[str, object]) -> None:
    print(
        name_as_text(json.dumps({"format_version": FORMAT_VERSION, **content}, ensure_ascii=False, indent=1))
    )


@app.command()
def seeds(
    english: English,
    seeds: Seeds = None,
    out: Output = None,
    encoding: Encoding = "utf-8",
    force: Force = False,
) -> None:
    """Write the table of seeds, to correct or to annotate."""
    _require_extra()
    claim(out, force, *filter(None, (english, seeds)))
    chosen, left_out = load_seeds(read_verses(english, encoding), seeds, encoding)
    announce(left_out)
    emit(seed_table(chosen), out, header=True)


@app.command()
def extract(
    english: English,
    targets: Annotated[
        list[Path], typer.Argument(metavar="TARGET...", help="Translations, or folders of them.")
    ],
    seeds: Seeds = None,
    seed_type: SeedType = "prp",
    segmentation: Segmentation = "vorm",
    method: Annotated[
        str, typer.Option(help="ruimte, or a baseline: frequent, conceptualizer or conceptualizer-bare.")
    ] = "ruimte",
    alignments: Annotated[
        Path | None, typer.Option(help="Take the markers from these Pharaoh links for `markers bitext`.")
    ] = None,
    merge: Annotated[bool, typer.Option(help="Merge allomorphs.")] = True,
    layer: Annotated[bool, typer.Option(help="Drop the markers that fit in neither layer.")] = False,
    out: Annotated[
        Path | None, typer.Option("--out", "-o", help="Write each seed's markers: .tsv, .csv or .xlsx.")
    ] = None,
    jobs: Annotated[int | None, typer.Option(min=1, help="Languages at once. Default: one a core.")] = None,
    as_json: Json = False,
    encoding: Encoding = "utf-8",
    force: Force = False,
) -> None:
    """Find each language's markers, or a zero, for every English seed."""
    _require_extra()
    settings = extraction.ExtractionOptions(
        method=method,
        segmentation=segmentation,
        seed_type=seed_type,
        merge=merge,
        layer=layer,
        alignments=alignments,
        encoding=encoding,
    )
    if as_json and str(out) == "-":
        raise typer.BadParameter("only one of --json and --out - can have standard output")
    paths = extraction.find_targets(english, targets)
    claim(out, force, *map(Path, filter(None, (english, seeds, *paths, *settings.files))))
    results = extraction.extract(english, targets, seeds, settings, jobs or cores())
    if out is not None:
        emit(pd.concat([result.tokens for result in results]), out, header=True)
    if str(out) == "-":
        return
    if not as_json:
        for result in results:
            _print_markers(result)
    elif paths == targets and len(paths) == 1:
        _print_json(results[0].summary())
    else:
        left_out = left_out_as_json(entry for result in results for entry in result.left_out)
        _print_json(
            {"languages": {result.language: result.summary() for result in results}, "left_out": left_out}
        )


def _print_markers(result: Extraction) -> None:
    summary = result.summary()
    rows = [
        (
            row["marker"],
            row["count"],
            row["layer"] or None,
            " ".join(row["allomorphs"]) if row["allomorphs"][1:] else "",
        )
        for row in summary["markers"]
    ]
    note = (
        "Of {seeds:,} {seed_source} seeds, {zeros:,} are zeros, {no_ground:,} lack a ground noun "
        "and {no_verse:,} a verse."
    )
    print_table(
        Table(result.language, ("marker", "count", "layer", "allomorphs"), rows, note.format(**summary))
    )


@app.command()
def bitext(
    english: English,
    target: Annotated[Path, typer.Argument(metavar="TARGET", help="One translation.")],
    seeds: Seeds = None,
    seed_type: SeedType = "prp",
    segmentation: Segmentation = "vorm",
    out: Output = None,
    encoding: Encoding = "utf-8",
    force: Force = False,
) -> None:
    """Write a word aligner's input, as `english ||| target` lines."""
    _require_extra()
    settings = ExtractionOptions(segmentation=segmentation, seed_type=seed_type, encoding=encoding)
    out = None if str(out) == "-" else out
    if out is not None:
        refuse_overwrite(out, force, filter(None, (english, target, seeds, *settings.files)))
    text = read_verses(english, encoding)
    chosen, left_out = load_seeds(text, seeds, encoding)
    announce(left_out)
    lines = format_bitext(text, read_verses(target, encoding), chosen, settings)
    if out is None:
        sys.stdout.write(lines)
    else:
        write_text(out, lines)


@app.command("eval")
def evaluate(
    gold: Annotated[Path, typer.Argument(metavar="GOLD", help="A table of annotated seeds.")],
    predictions: Annotated[Path, typer.Argument(metavar="PRED", help="The table of `extract --out`.")],
    as_json: Json = False,
    encoding: Encoding = "utf-8",
) -> None:
    """Score extracted markers and zeros against annotated ones."""
    _require_extra()
    result = evaluation.evaluate(gold, predictions, encoding)
    if as_json:
        _print_json(result.summary())
    else:
        print_table(evaluation.score_table("Markers and zeros", "language", result.languages, result))


@app.command("map")
def map_(
    tables: Annotated[list[Path], typer.Argument(metavar="TABLE...", help="Tables of `extract --out`.")],
    out: Annotated[Path, typer.Option("--out", "-o", help="The folder to write.")],
    languages: Annotated[
        list[str] | None, typer.Option("--lang", metavar="NAME", help="Draw this language. May be repeated.")
    ] = None,
    as_json: Json = False,
    encoding: Encoding = "utf-8",
    force: Force = False,
) -> None:
    """Compare languages: a token table, a PCA plot, and rates of zero marking."""
    _require_extra()
    folder = map_folder(out, force, tables)
    folder.check(MAP_FILES)
    result = map_markers(tables, encoding)
    write_map(result, folder, languages)
    if as_json:
        _print_json(result.summary())
    else:
        tests = "; ".join(
            f"{a} and {b}: p = {p:.2g}" for a, b, p in result.comparisons.itertuples(index=False)
        )
        title = "Languages that mark a seed with zero, in percent"
        print_table(Table(title, list(result.zeros), list(result.zeros.itertuples(index=False)), tests, 1))
    log.info("Wrote map.png, tokens.tsv, tokens.xlsx and zeros.json in %s", out)
