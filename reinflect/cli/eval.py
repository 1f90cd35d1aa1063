"""`reinflect eval`, and `reinflect sample-errors` for labelling what it found."""

import os
import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from reinflect.cli.options import Columns, Encoding, Force, Json, Languages, Seed
from reinflect.errors import ReinflectError
from reinflect.files import refuse_overwrite
from reinflect.progress import log


class Format(StrEnum):
    text = "text"
    markdown = "markdown"
    latex = "latex"


class ChartFormat(StrEnum):
    pdf = "pdf"
    svg = "svg"


class Split(StrEnum):
    test = "test"
    dev = "dev"


_TABLES_HELP = (
    "Print only this table. May be repeated. leaderboard, languages, intervals, distance, paradigms, "
    "significance, versus, mcnemar, ranking, phases, families, conditions, slices, lemma, overlap, pattern, "
    "multiword, hardest, pos, features, bundles, error-classes or error-kinds."
)


def evaluate(
    gold: Annotated[
        Path, typer.Argument(metavar="GOLD", help="A file, a folder of files, or a task's folder.")
    ],
    predictions: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[NAME=]PRED",
            help="A file or folder for each system. NAME@1, NAME@2 are seeds of NAME.",
        ),
    ] = None,
    train: Annotated[
        Path | None, typer.Option(help="Training file or folder. Default: the task's own.")
    ] = None,
    exact: Annotated[
        bool, typer.Option("--exact", help="Compare byte for byte, as the 2021 task did.")
    ] = False,
    published: Annotated[
        bool, typer.Option("--published", help="Add the six systems of the 2021 task.")
    ] = False,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="Write the whole report here.")] = None,
    as_json: Json = False,
    print_as: Annotated[Format, typer.Option("--format", help="How to print tables.")] = Format.text,
    table: Annotated[list[str] | None, typer.Option(metavar="NAME", help=_TABLES_HELP)] = None,
    charts: Annotated[
        list[ChartFormat] | None, typer.Option(help="Also save the charts under --out.")
    ] = None,
    languages: Languages = None,
    split: Annotated[Split, typer.Option(help="Which files of a task's folder are gold.")] = Split.test,
    reference: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="The hardest items are those that all these systems fail."),
    ] = None,
    phases: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A table of language, phase and family, or 2021.")
    ] = None,
    labels: Annotated[
        list[Path] | None, typer.Option(metavar="FILE", help="Your error classes, from sample-errors.")
    ] = None,
    seed: Seed = 0,
    columns: Columns = None,
    encoding: Encoding = "utf-8",
    force: Force = False,
) -> None:
    """Score systems against gold, with slices, significance tests and error classes."""
    from reinflect.corpus.tables.reader import Reading
    from reinflect.report import catalogue
    from reinflect.scoring import evaluation

    if not predictions and not published:
        raise ReinflectError("name the predictions after GOLD, as a file or a folder for each system")
    if charts and out is None:
        raise ReinflectError("--charts needs --out DIR, where the charts are saved")
    if as_json and (table or print_as != Format.text):
        raise ReinflectError("--json prints everything, so it goes with neither --table nor --format")
    catalogue.check_names(table or ())
    systems = [_named(argument) for argument in predictions or ()]
    if out is not None:
        _check_out(
            out,
            force,
            [gold, *(path for _, path in systems), *filter(None, [train, phases]), *(labels or ())],
        )
    result = evaluation.evaluate(
        gold,
        systems,
        train=train,
        exact=exact,
        languages=languages,
        split=split.value,
        published=published,
        references=reference or (),
        phases=phases,
        labels=labels or (),
        reading=Reading(columns, encoding),
        seed=seed,
    )
    if out is not None:
        from reinflect.report.writing import write_report

        write_report(result, out, chart_formats=[chart.value for chart in charts or ()])
    if as_json:
        from reinflect.report.document import to_json

        sys.stdout.write(to_json(result) if out is None else (out / "report.json").read_text("utf-8"))
    else:
        from reinflect.report.terminal import print_report

        print_report(result, table or (), print_as.value)
    if out is not None:
        log.info("wrote %s", out / "report.html")


def _named(argument: str) -> tuple[str | None, Path]:
    """`NAME=PATH` or `PATH`. Either may hold an equals sign, so the path is the longest that exists."""
    cuts = [at for at, character in enumerate(argument) if character == "="]
    for cut in (-1, *cuts):
        # Not every shell expands a tilde after the equals sign.
        path = os.path.expanduser(argument[cut + 1 :])  # noqa: PTH111
        if path == "-" or (path and Path(path).exists()):
            return argument[: max(cut, 0)] or None, Path(path)
    raise ReinflectError("there is no such file or folder", argument.partition("=")[2] or argument)


def _check_out(out: Path, force: bool, inputs: list[Path]) -> None:
    from reinflect.report.writing import REPORT_FILES

    if out.exists() and not out.is_dir():
        raise ReinflectError("is a file, and --out names a folder", out)
    for name in REPORT_FILES:
        refuse_overwrite(out / name, force, inputs)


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
    from reinflect.scoring import labels

    refuse_overwrite(out, force)
    errors = labels.read_errors(report / "errors.tsv" if report.is_dir() else report)
    sample = labels.sample_errors(errors, n, seed, systems=system or (), languages=languages or ())
    labels.write_workbook(sample, out)
    log.info("wrote %s errors to %s. Fill in the column label, then run eval with --labels", len(sample), out)
