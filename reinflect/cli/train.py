"""`reinflect train`"""

from pathlib import Path
from typing import Annotated

import typer

from reinflect.cli.options import (
    Assignments,
    Columns,
    Device,
    Effort,
    Encoding,
    Force,
    Preset,
    Seed,
    Segments,
    Steps,
    Units,
)
from reinflect.cli.settings import given_settings
from reinflect.errors import ReinflectError
from reinflect.progress import printable
lazy from reinflect.corpus.tables.reader import Reading
lazy from reinflect.corpus.tasks.layouts import language_of
lazy from reinflect.corpus.tasks.phases import given_phases
lazy from reinflect.systems import training
lazy from reinflect.systems.recipes import read_toml

SYSTEMS = "exemplar, exemplar-scratch, rules, copy, trm, trm-aug, chr-trm, chr-trm-aug, bme or guclasp"


def train(
    train: Annotated[
        list[Path], typer.Option(metavar="FILE", help="Training rows. Repeat it for a multilingual model.")
    ],
    out: Annotated[Path, typer.Option("--out", "-o", metavar="MODEL", help="The folder to write.")],
    dev: Annotated[
        list[Path] | None, typer.Option(metavar="FILE", help="Dev rows. Default: a tenth of train.")
    ] = None,
    system: Annotated[str | None, typer.Option(help=f"{SYSTEMS}. Default: exemplar.")] = None,
    effort: Effort = None,
    preset: Preset = None,
    config: Annotated[Path | None, typer.Option(help="A TOML file of hyperparameters.")] = None,
    assignments: Assignments = None,
    steps: Steps = None,
    units: Units = None,
    segments: Segments = False,
    start_from: Annotated[
        Path | None, typer.Option("--from", metavar="MODEL", help="Fine-tune this model.")
    ] = None,
    relatives: Annotated[
        list[Path] | None,
        typer.Option("--relative", metavar="FILE", help="A close language's rows, to learn from too."),
    ] = None,
    phases: Annotated[
        Path | None, typer.Option(help="A table with each language's family, for a multilingual model.")
    ] = None,
    device: Device = "auto",
    seed: Seed = 0,
    columns: Columns = None,
    encoding: Encoding = "utf-8",
    force: Force = False,
) -> None:
    """Train a system, and save the model."""
    from_file = {name.replace("-", "_"): value for name, value in read_toml(config).items()} if config else {}
    settings = from_file | given_settings(
        assignments or (), effort=effort, steps=steps, units=units, segments=segments or None
    )
    several = len(train) > 1 or len(dev or ()) > 1
    model = training.train(
        _by_language(train) if several else train[0],
        None if not dev else _by_language(dev) if several else dev[0],
        system=system,
        out=out,
        preset=preset,
        settings=settings,
        device=device,
        seed=seed,
        start_from=start_from,
        relatives=_by_language(relatives or []),
        families={code: place.family for code, place in given_phases(phases).items() if place.family},
        reading=Reading(columns, encoding),
        force=force,
    )
    accuracy = model.training["dev_accuracy"]
    scored = "" if accuracy is None else f", dev accuracy {accuracy:.2f}"
    print(printable(f"{out}: {model.stored.system}, trained in {model.training['seconds']:.0f} s{scored}"))


def _by_language(paths: list[Path]) -> dict[str, Path]:
    found: dict[str, Path] = {}
    for path in paths:
        if found.setdefault(language_of(path), path) != path:
            raise ReinflectError(
                f"is a second file for {language_of(path)}. Join the two, or rename one", path
            )
    return found
