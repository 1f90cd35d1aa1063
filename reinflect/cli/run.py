"""`reinflect run`"""

from pathlib import Path
from typing import Annotated

import typer

from reinflect.cli.options import Assignments, Columns, Effort, Languages, Preset, Segments, Steps, Units
from reinflect.cli.settings import given_settings
from reinflect.cli.train import SYSTEMS
from reinflect.errors import ReinflectError
from reinflect.progress import log, printable
lazy from reinflect.report.tables import Table, print_table
lazy from reinflect.runs.reporting import failure_lines
lazy from reinflect.runs.running import run_spec
lazy from reinflect.runs.slurm import slurm_script
lazy from reinflect.runs.spec import make_spec


def run(
    data: Annotated[
        Path | None,
        typer.Argument(help="Raw data, splits, a task's folder or a .toml run file. Default: the sample."),
    ] = None,
    out: Annotated[Path | None, typer.Option("--out", "-o", help="The run's folder.")] = None,
    systems: Annotated[
        list[str] | None,
        typer.Option(
            "--system",
            help=f"{SYSTEMS}; or your own, as FILE.py:CLASS. Repeat it. Default: exemplar, rules and copy.",
        ),
    ] = None,
    languages: Languages = None,
    seeds: Annotated[
        int | None, typer.Option(help="How many times to train each neural or own system.")
    ] = None,
    seed: Annotated[
        int | None, typer.Option(help="The first seed, which also splits raw data. Default: 0.")
    ] = None,
    config: Annotated[Path | None, typer.Option(help="A TOML run file. Flags overrule it.")] = None,
    preset: Preset = None,
    effort: Effort = None,
    assignments: Assignments = None,
    steps: Steps = None,
    units: Units = None,
    split: Annotated[str | None, typer.Option(help="How to split raw data: form, lemma or overlap.")] = None,
    splits: Annotated[
        int | None, typer.Option(help="How many seeded splits to make. Ready splits are pooled first.")
    ] = None,
    train_sizes: Annotated[
        list[str] | None,
        typer.Option(
            "--train-size", metavar="ROWS", help="Also train on so many rows, such as 100,500,1000."
        ),
    ] = None,
    segments: Segments = False,
    multilingual: Annotated[
        str | None,
        typer.Option(help="Pre-train on each family, on all languages, or on none. Default: auto."),
    ] = None,
    phases: Annotated[Path | None, typer.Option(help="A table of language, phase and family.")] = None,
    published: Annotated[
        bool, typer.Option("--published", help="Report the task's published systems too.")
    ] = False,
    report_on: Annotated[
        str | None, typer.Option(help="test or dev. Default: test, if its gold is there.")
    ] = None,
    device: Annotated[str | None, typer.Option(help="auto, cpu, cuda or cuda:N.")] = None,
    threads: Annotated[
        int | None, typer.Option(help="CPU threads a job. Default: a share of the cores.")
    ] = None,
    workers: Annotated[
        int | None, typer.Option(help="How many jobs run at once. Default: as the cores or GPUs allow.")
    ] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Join this Dask scheduler.")
    ] = None,
    columns: Columns = None,
    encoding: Annotated[str | None, typer.Option(help="Encoding of the input files. Default: utf-8.")] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="List the jobs, and do nothing.")] = False,
    force: Annotated[bool, typer.Option("--force", help="Redo jobs whose data or settings changed.")] = False,
) -> None:
    """Split, train, predict and report. Run it again to resume."""
    if data is not None and data.suffix.lower() == ".toml":
        if config is not None:
            raise ReinflectError(f"{data} and {config} are both run files. Give one")
        data, config = None, data
    spec = make_spec(
        config,
        data=data,
        out=out,
        systems=systems or None,
        languages=languages or None,
        seeds=seeds,
        seed=seed,
        preset=preset,
        settings=given_settings(assignments or (), effort=effort, steps=steps, units=units),
        split=split,
        splits=splits,
        train_sizes=",".join(train_sizes) if train_sizes else None,
        segments=segments or None,
        multilingual=multilingual,
        phases=phases,
        published=published or None,
        report_on=report_on,
        device=device,
        threads=threads,
        workers=workers,
        scheduler=scheduler,
        columns=columns,
        encoding=encoding,
    )
    result = run_spec(spec, dry_run, force, summarize=True)
    if dry_run:
        titles = [title.replace("_", " ") for title in result.jobs.columns]
        print_table(Table(f"{len(result.jobs)} jobs", titles, result.jobs.to_numpy().tolist()))
        if spec.slurm:
            print(printable(slurm_script(spec)))
    if result.summary:
        print(result.summary, end="")
        log.info("the report is %s", Path(spec.out, "report.html"))
    if result.failures:
        raise ReinflectError("\n".join(failure_lines(result.failures)))
