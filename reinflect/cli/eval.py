"""`reinflect eval`, and `reinflect sample-errors` for labelling what it found."""

import gc
import os
import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Literal

import typer

from reinflect.cli.options import Columns, Encoding, Force, Json, Languages, Seed
from reinflect.errors import ReinflectError
from reinflect.files import refuse_overwrite
from reinflect.progress import log
from reinflect.report.formats.choices import FORMATS
from reinflect.report.table_names import TABLE_NAMES
from reinflect.scoring.slices import SLICES
lazy from reinflect.corpus.left_out import as_json
lazy from reinflect.corpus.tables.output import emit
lazy from reinflect.corpus.tables.reader import RatedForms, Reading
lazy from reinflect.report.catalogue import check_names
lazy from reinflect.report.content.pairs import pair_tables
lazy from reinflect.report.document import to_json
lazy from reinflect.report.folder import REPORT_FILES, report_folder
lazy from reinflect.report.json_text import json_text
lazy from reinflect.report.records import records
lazy from reinflect.report.terminal import print_report, print_tables
lazy from reinflect.report.writing import write_report
lazy from reinflect.report.wug_tests import rating_table, ratings_json, write_ratings
lazy from reinflect.scoring import evaluation, labels, ratings
lazy from reinflect.scoring.pairs import count_pair, pair_items
lazy from reinflect.scoring.ratings import Correlations
lazy from reinflect.scoring.results import Evaluation

Format = StrEnum("Format", ["text", *FORMATS])  # type: ignore[misc]
_TEXT = Format["text"]


class Outcome(StrEnum):
    only_a = "only-a"
    only_b = "only-b"
    both = "both"
    neither = "neither"


class ChartFormat(StrEnum):
    pdf = "pdf"
    svg = "svg"


# Scoring makes millions of objects and hardly any cycles, so collecting at the usual rate only costs time.
_OBJECTS_BETWEEN_COLLECTIONS = 200_000
_TABLES_HELP = f"Print only this table. May be repeated. One of {', '.join(TABLE_NAMES)}."
_SLICE_HELP = f"With --compare: only these items, as lemma=unseen. The slices are {', '.join(SLICES)}."


def evaluate(
    gold: Annotated[Path, typer.Argument(metavar="GOLD", help="A file, or the folder of a task or a run.")],
    predictions: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[NAME=]PRED",
            help="A file, folder or zip for each system. NAME@1, NAME@2 are seeds of NAME.",
        ),
    ] = None,
    train: Annotated[
        Path | None, typer.Option(help="Training file or folder. Default: the task's own.")
    ] = None,
    exact: Annotated[
        bool, typer.Option("--exact", help="Compare byte for byte, as the 2021 task did.")
    ] = False,
    ignore_case: Annotated[bool, typer.Option("--ignore-case", help="Compare words in any case.")] = False,
    segments: Annotated[
        bool, typer.Option("--segments", help="Words are segments with spaces between them.")
    ] = False,
    published: Annotated[bool, typer.Option("--published", help="Add the shared task's entrants.")] = False,
    condition: Annotated[
        str | None, typer.Option(metavar="NAME", help="One training size, ranked by the task's own average.")
    ] = None,
    compare: Annotated[
        tuple[str, str] | None,
        typer.Option(metavar="A B", help="Set two systems against each other, by language and slice."),
    ] = None,
    within: Annotated[str | None, typer.Option("--slice", metavar="SLICE=VALUE", help=_SLICE_HELP)] = None,
    items: Annotated[
        list[Outcome] | None, typer.Option(help="With --compare: list the items that these get right.")
    ] = None,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="Write the whole report here.")] = None,
    as_json: Json = False,
    print_as: Annotated[Format, typer.Option("--format", help="How to print tables.")] = _TEXT,
    table: Annotated[list[str] | None, typer.Option(metavar="NAME", help=_TABLES_HELP)] = None,
    charts: Annotated[
        list[ChartFormat] | None, typer.Option(help="Also save the charts under --out.")
    ] = None,
    languages: Languages = None,
    split: Annotated[
        Literal["test", "dev"], typer.Option(help="Which files of a task's folder are gold.")
    ] = "test",
    reference: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="The hardest items are those that all these systems fail."),
    ] = None,
    phases: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="A table of language, phase and family, or a task's year."),
    ] = None,
    labels: Annotated[
        list[Path] | None, typer.Option(metavar="FILE", help="Your error classes, from sample-errors.")
    ] = None,
    audits: Annotated[
        list[Path] | None,
        typer.Option("--audit", metavar="FILE", help="The JSON of audit on gold, as evidence of wrong gold."),
    ] = None,
    seed: Seed = 0,
    columns: Columns = None,
    encoding: Encoding = "utf-8",
    force: Force = False,
) -> None:
    """Score systems against gold, with slices, significance tests and error classes.

    If GOLD has people's ratings of its forms, correlate them with the scores of predict --score.
    """
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    if charts and out is None:
        raise ReinflectError("--charts needs --out DIR, where the charts are saved")
    if as_json and (table or print_as != "text"):
        raise ReinflectError("--json prints everything, so it goes with neither --table nor --format")
    if (within or items) and not compare:
        raise ReinflectError("--slice and --items need --compare A B")
    if (compare and table) or (items and print_as != "text"):
        raise ReinflectError(
            "--compare has its own tables, and --items is tab-separated. Leave out --table or --format"
        )
    if table:
        check_names(table)
    systems, reading = [_named(argument) for argument in predictions or ()], Reading(columns, encoding)
    if out is not None:
        inputs = [gold, *(path for _, path in systems), *filter(None, [train, phases])]
        inputs += [*(labels or ()), *(audits or ())]
        report_folder(out, force, renew=False, inputs=inputs).check(REPORT_FILES)
    try:
        result = evaluation.evaluate(
            gold,
            systems,
            train=train,
            exact=exact,
            ignore_case=ignore_case,
            segments=segments,
            languages=languages,
            condition=condition,
            split=split,
            published=published,
            references=reference or (),
            phases=phases,
            labels=labels or (),
            audits=audits or (),
            reading=reading,
            seed=seed,
        )
    except RatedForms:
        if not gold.is_file():
            raise
        unused: dict[str, object] = {"--train": train, "--exact": exact, "--published": published}
        unused |= {"--compare": compare, "--table": table, "--charts": charts, "--labels": labels}
        unused |= {"--reference": reference, "--phases": phases, "--condition": condition, "--audit": audits}
        if given := [flag for flag, value in unused.items() if value]:
            raise ReinflectError(
                f"has ratings, and a wug test has no use for {', '.join(given)}", gold
            ) from None
        named = {name or path.stem: path for name, path in systems}
        scores = named if len(named) == len(systems) else {name or str(path): path for name, path in systems}
        found = ratings.correlate(gold, scores or None, ignore_case=ignore_case, reading=reading, seed=seed)
        _show_ratings(found, out, force, None if as_json else print_as.value)
        return
    if compare:
        _show_pair(result, compare, within, items or [], None if as_json else print_as.value)
    if out is not None:
        write_report(result, out, chart_formats=[chart.value for chart in charts or ()], force=force)
    if as_json and not compare:
        sys.stdout.write(to_json(result) if out is None else (out / "report.json").read_text("utf-8"))
    elif not compare:
        print_report(result, table or (), print_as.value)
    if out is not None:
        log.info("wrote %s", out / "report.html")
    if result.refused:
        raise typer.Exit(1)


def _show_pair(
    result: Evaluation,
    pair: tuple[str, str],
    within: str | None,
    outcomes: list[Outcome],
    print_as: str | None,
) -> None:
    """The counts, or the items with those outcomes. Without `print_as`, both as JSON."""
    counts = count_pair(result, *pair, within)
    items = pair_items(result, *pair, within, [outcome.name for outcome in outcomes])
    if print_as is None:
        about = {
            "signature": result.signature,
            "a": pair[0],
            "b": pair[1],
            "left_out": as_json(result.left_out),
        }
        sys.stdout.write(json_text(about | {"counts": records(counts), "items": records(items)}))
    elif outcomes:
        emit(items, None, header=True)
    else:
        advice = "To list the items behind a count, add --items only-a, with --lang and --slice."
        print_tables({"pair": pair_tables(counts, *pair, within)}, print_as, [advice], result.signature)


def _show_ratings(result: Correlations, out: Path | None, force: bool, print_as: str | None) -> None:
    if out is not None:
        write_ratings(result, out, force)
    if print_as is None:
        sys.stdout.write(ratings_json(result))
    else:
        print_tables({"ratings": [rating_table(result)]}, print_as, [], result.signature)


def _named(argument: str) -> tuple[str | None, Path]:
    """`NAME=PATH` or `PATH`. Either may hold an equals sign, so the path is the longest that exists."""
    cuts = [at for at, character in enumerate(argument) if character == "="]
    for cut in (-1, *cuts):
        # Not every shell expands a tilde after the equals sign.
        path = os.path.expanduser(argument[cut + 1 :])  # noqa: PTH111
        if path == "-" or (path and Path(path).exists()):
            return argument[: max(cut, 0)] or None, Path(path)
    raise ReinflectError("there is no such file or folder", argument.partition("=")[2] or argument)


def sample_errors(
    report: Annotated[Path, typer.Argument(metavar="DIR", help="A folder written by eval --out, or by run.")],
    out: Annotated[Path, typer.Option("--out", "-o", metavar="FILE", help="The .xlsx workbook to write.")],
    n: Annotated[int, typer.Option("-n", min=1, max=100_000, help="How many distinct errors.")] = 200,
    system: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Only this system's errors.")
    ] = None,
    languages: Languages = None,
    seed: Seed = 0,
    force: Force = False,
) -> None:
    """Export a sample of errors to a workbook. Label it, and pass it to eval with --labels."""
    refuse_overwrite(out, force)
    errors = labels.read_errors(report / "errors.tsv" if report.is_dir() else report)
    sample = labels.sample_errors(errors, n, seed, systems=system or (), languages=languages or ())
    labels.write_workbook(sample, out)
    log.info("wrote %s errors to %s. Fill in the column label, then run eval with --labels", len(sample), out)
