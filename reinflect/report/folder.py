"""Which files of a folder are a report's."""

import json
from collections.abc import Iterable
from pathlib import Path

from reinflect.files import PathLike
from reinflect.outputs import OutputFolder
from reinflect.report.formats.choices import FORMATS

REPORT_FILES = (
    *("report.html", "report.json", "items.tsv", "errors.tsv"),
    *(f"report{each.SUFFIX}" for each in FORMATS.values()),
)
TABLES_FOLDER, CHARTS_FOLDER = "report-tables", "report-charts"

_FIRST_RELEASE_FILES = ("report.html", "report.json", "report.md", "report.tex", "items.tsv", "errors.tsv")
_FIRST_RELEASE_TABLES = (
    *("leaderboard", "languages", "intervals", "distance", "paradigms", "significance", "versus", "ranking"),
    *("phases", "families", "conditions", "slices", "lemma", "overlap", "pattern", "multiword", "hardest"),
    *("pos", "error-classes", "error-kinds"),
)
_FIRST_RELEASE_CHARTS = (
    *("leaderboard", "languages", "seen-lemmas", "seen-patterns", "phases", "training-size", "error-classes"),
)


def report_folder(
    folder: PathLike, force: bool = False, *, renew: bool = True, inputs: Iterable[PathLike] = ()
) -> OutputFolder:
    """`check(REPORT_FILES)` fails early if a report cannot be written there, and `clear()` removes one."""
    return OutputFolder(
        folder,
        force=force,
        renew=renew,
        outdates=lambda name: name.partition("/")[0] in (*REPORT_FILES, TABLES_FOLDER, CHARTS_FOLDER),
        unrecorded=dict.fromkeys(_written_by_first_release(Path(folder))),
        inputs=tuple(inputs),
    )


def _written_by_first_release(folder: Path) -> list[str]:
    """Release 0.1.0 kept no record. Its JSON opens with the signature, and so do its LaTeX files."""
    lines = _first_lines(folder / "report.json", 3)
    prefix = b' "signature": '
    if not lines[2].startswith(prefix + b'"reinflect:0.1.0|') or not lines[2].endswith(b'",\n'):
        return []
    comment = f"% {json.loads(lines[2][len(prefix) : -2])}\n".encode()
    tables = [f"{TABLES_FOLDER}/{name}.tex" for name in _FIRST_RELEASE_TABLES]
    charts = [f"{CHARTS_FOLDER}/{name}.{kind}" for name in _FIRST_RELEASE_CHARTS for kind in ("pdf", "svg")]
    return [
        name
        for name in (*_FIRST_RELEASE_FILES, *tables, *charts)
        if not name.endswith(".tex") or _first_lines(folder / name, 1) == [comment]
    ]


def _first_lines(path: Path, count: int) -> list[bytes]:
    if not path.is_file():
        return [b""] * count
    with path.open("rb") as stream:
        return [stream.readline(1000) for _ in range(count)]
