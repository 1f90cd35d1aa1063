"""The `reinflect` program. Command modules import the library only when run, so that help is instant."""

import atexit
import gc
import io
import logging
import sys
from typing import Annotated

import typer

from reinflect.cli import (
    augment,
    canonicalize,
    check,
    complete,
    doctor,
    eval,
    export,
    fetch,
    lexicon,
    markers,
    predict,
    prepare,
    run,
    supersenses,
    train,
)
from reinflect.cli.flags import with_flags
from reinflect.errors import ReinflectError
from reinflect.progress import log, printable, stderr
from reinflect.version import __version__

app = typer.Typer(
    help="Morphological inflection: from raw UniMorph data to trained baselines and a scored report.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command()(run.run)
app.command()(train.train)
app.command()(predict.predict)
app.command()(complete.complete)
app.command()(lexicon.audit)
app.command()(lexicon.elicit)
app.command()(lexicon.analyse)
app.command()(augment.augment)
app.command()(canonicalize.canonicalize)
app.command()(prepare.prepare)
app.command("eval")(eval.evaluate)
app.command()(eval.sample_errors)
app.command()(check.check)
app.command()(fetch.fetch)
app.command()(export.export)
app.command()(doctor.doctor)
app.add_typer(supersenses.app, name="supersenses")
app.add_typer(markers.app, name="markers")


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"reinflect {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
    quiet: Annotated[bool, typer.Option("--quiet", "-q", help="Print warnings only.")] = False,
) -> None:
    log.setLevel(logging.WARNING if quiet else logging.INFO)


class _Notes(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        prefix = "warning: " if record.levelno == logging.WARNING else ""
        stderr().print(printable(prefix + with_flags(record.getMessage(), app)))


def _leave_garbage() -> None:
    """Or Python spends its last tenths of a second on it. triton would list its share as leaks."""
    if "triton" not in sys.modules:
        gc.freeze()


def main(arguments: list[str] | None = None) -> None:
    """Run one command, and exit with its status."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # results are UTF-8 on every platform, as the files are
    atexit.register(_leave_garbage)
    handler = _Notes()
    log.addHandler(handler)
    try:
        app(arguments, prog_name="reinflect")
    except ReinflectError as error:
        print(printable(with_flags(str(error), app)), file=sys.stderr)
        sys.exit(1)
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        print(printable(place + (error.strerror or str(error))), file=sys.stderr)
        sys.exit(1)
    finally:
        log.removeHandler(handler)
