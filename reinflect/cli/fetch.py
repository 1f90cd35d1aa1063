"""`reinflect fetch`"""

from pathlib import Path
from typing import Annotated

import typer

from reinflect.cli.options import Languages
from reinflect.corpus.tasks.records import TASKS
from reinflect.progress import log, printable
lazy from reinflect.corpus.tasks import downloads


def fetch(
    name: Annotated[str, typer.Argument(help=f"{', '.join(TASKS)} or unimorph.")],
    languages: Languages = None,
    out: Annotated[
        Path | None, typer.Option("--out", "-o", help="Copy the files here from the cache.")
    ] = None,
    source: Annotated[
        str | None,
        typer.Option("--source", "--mirror", metavar="URL|FOLDER", help="A copy to use instead of GitHub."),
    ] = None,
    revision: Annotated[str | None, typer.Option(help="A commit of a UniMorph repository.")] = None,
    all_files: Annotated[
        bool, typer.Option("--all-files", help="Bring a UniMorph language's second sources too.")
    ] = False,
    force: Annotated[
        bool, typer.Option("--force", help="Replace changed files; fetch UniMorph anew.")
    ] = False,
) -> None:
    """Download a shared task's data or a UniMorph language, and print its folder."""
    fetched = downloads.fetch(
        name, languages, source=source, out=out, revision=revision, all_files=all_files, force=force
    )
    log.info(
        "languages: %d, of which %d were in the cache",
        len(fetched.languages),
        len(fetched.languages) - len(fetched.downloaded),
    )
    log.info("Credit: %s", fetched.credit)
    print(printable(str(fetched.folder)))
