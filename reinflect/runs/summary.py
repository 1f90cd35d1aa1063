"""What the command prints of a report. It is kept, so that a repeated run need not score anything again."""

import hashlib
import io
import json
from collections.abc import Iterator
from contextlib import redirect_stdout, suppress
from pathlib import Path

from reinflect.files import sha256, write_json
from reinflect.progress import log
from reinflect.report.folder import report_folder
from reinflect.report.tables import plain_console
from reinflect.report.terminal import print_summary
from reinflect.runs.job import Job
from reinflect.runs.spec import RunSpec
from reinflect.scoring.results import Evaluation
from reinflect.version import __version__

_FILE = ".summary.json"


def keep_summary(evaluation: Evaluation, spec: RunSpec, jobs: list[Job], remarks: object) -> str:
    """`remarks` stands for whatever else went into the report."""
    with redirect_stdout(io.StringIO()) as printed:
        print_summary(evaluation)
    if not (spec.published or evaluation.refused):  # published files lie elsewhere, and may change unseen
        kept = {
            "state": _state(spec, jobs, remarks),
            "text": printed.getvalue(),
            "warnings": evaluation.warnings,
        }
        write_json(Path(spec.out, _FILE), kept)
    return printed.getvalue()


def kept_summary(spec: RunSpec, jobs: list[Job], remarks: object) -> str:
    """Empty, unless the report and all that it was made from are byte for byte as they were."""
    with suppress(OSError, ValueError, KeyError, TypeError):
        kept = json.loads(Path(spec.out, _FILE).read_bytes())
        if kept["state"] == _state(spec, jobs, remarks):
            for warning in kept["warnings"]:
                log.warning("%s", warning)
            return kept["text"]
    return ""


def _state(spec: RunSpec, jobs: list[Job], remarks: object) -> str:
    datasets = [each.dataset for job in jobs for each in job.inputs]
    seconds = [(job.name, (job.results.record() or {}).get("seconds")) for job in jobs]
    digests = [(path, path.is_file() and sha256(path)) for path in dict.fromkeys(_files(spec, jobs))]
    everything = __version__, plain_console().width, spec, remarks, datasets, seconds, digests
    return hashlib.sha256(ascii(everything).encode()).hexdigest()


def _files(spec: RunSpec, jobs: list[Job]) -> Iterator[Path]:
    report = report_folder(spec.out)
    yield from (Path(spec.out, name) for name in report.files() if report.outdates(name))
    yield Path(spec.phases)
    for job in jobs:
        for each in job.inputs:
            yield from each.dataset.files
            for split in each.asked:
                yield job.results.predictions(each.name, split)
                yield job.results.as_chosen.predictions(each.name, split)
