"""Doing a job, in a worker's process: train, resuming if it was interrupted, and predict."""

import faulthandler
import logging
import os
import re
import sys
import time
import traceback
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd
from filelock import FileLock

from reinflect.corpus.tables.own import read_own
from reinflect.corpus.tables.writer import COVERED, TRIPLE, format_triples
from reinflect.errors import ReinflectError
from reinflect.files import remove_partials, sha256
from reinflect.progress import Update, log
from reinflect.runs.inputs import Input
from reinflect.runs.job import Job
from reinflect.runs.results import SPLITS
from reinflect.systems.builtin import Context
from reinflect.systems.model import Model, load
from reinflect.systems.own_class import OwnClass
from reinflect.systems.own_program import Program
from reinflect.systems.settings import usable
from reinflect.systems.store import read_model, write_model
from reinflect.systems.system import System, forms_of

_LOG_TAIL_BYTES = 10_000
_BREAKS = re.compile(r"[\t\r\n]+")


@dataclass(frozen=True)
class Outcome:
    error: str | None = None
    notes: list[tuple[int, str]] = field(default_factory=list)  # what it logged, with the levels
    spoilt: bool = False  # its process must do no other job
    interrupted: bool = False  # its process was told to end, as Slurm does at the wall time


def execute(job: Job) -> Outcome:
    """Do what is left of a job. Any failure is the job's alone, and comes back as text."""
    with _collected_notes() as notes, ExitStack() as stack:
        try:
            job.results.folder.mkdir(parents=True, exist_ok=True)
            stack.enter_context(FileLock(job.results.folder / "lock"))  # an earlier run's worker may be alive
            if (record := _begin(job)) is not None:
                if job.variant.own:
                    stack.enter_context(_printing_to(job.results.log))
                _work(job, record)
        except (Exception, SystemExit) as error:
            return Outcome(_explained(error, job), notes, spoilt=_has_spoilt_cuda())
    return Outcome(None, notes)


def _begin(job: Job) -> dict[str, Any] | None:
    """The job's record, or None if nothing is left to do."""
    remove_partials(job.results.folder)
    state = job.state()
    if state == "changed":
        raise ReinflectError("another run has left different results here", job.results.folder)
    if state == "new":
        job.results.clear_predictions(job.predicted, job.force)
        job.results.save(job.new_record())
    return None if state == "finished" else job.results.record()


def _work(job: Job, record: dict[str, Any]) -> None:
    results = job.results
    started = time.monotonic() - results.progress()[1]  # an interrupted attempt's time counts

    def update(done: float, status: str | None = None) -> None:
        results.note_progress(done, time.monotonic() - started, status or "")

    if job.variant.neural:
        from reinflect.systems.neural.device import use_threads

        use_threads(record["threads"])  # sums round differently on another number of threads
    system: System
    if job.variant.own is None and job.is_trained(record):
        started = time.monotonic() - (record["seconds"] or 0)
        system = load(results.model, job.device)
    else:
        system = _untrained(job, record, update)
        system.fit(_table(job, "train"), _table(job, "dev"), job.seed)
        update(0 if job.variant.own else 1)  # nothing tells how long an own system takes to predict
        if isinstance(system, Model):
            write_model(system.stored, results.model_folder(job.force))
            results.save(record | {"trained": True, "seconds": time.monotonic() - started})
    if job.variant.neural:
        results.checkpoint.unlink(missing_ok=True)
    digests = _predict(job, system)
    seconds = time.monotonic() - started
    if isinstance(system, Program) and any((results.scratch / "model").iterdir()):
        with results.model_folder(job.force).writing() as scratch:
            (results.scratch / "trained").unlink()
            (results.scratch / "model").replace(scratch)
    results.save(record | {"trained": True, "seconds": round(seconds, 3), "predictions": digests})
    results.tidy()


def _untrained(job: Job, record: dict[str, Any], update: Update) -> System:
    own = job.variant.own
    if isinstance(own, OwnClass):
        os.chdir(own.folder)
        return own.make(job.seed)
    if own is not None:
        language, device = job.inputs[0].dataset.language, job.device.partition(":")[0]
        return Program(own, job.results.scratch, language=language, device=device, threads=job.threads)
    lent = [_rows(job, each, each.dataset.train) for each in job.relatives]
    context = Context(
        device=job.device,
        update=update,
        checkpoint=job.results.checkpoint,
        parent=read_model(job.parent.results.model) if job.parent else None,
        relatives=pd.concat(lent) if lent else None,
    )
    values = job.values
    if job.results.checkpoint.exists():  # it fits the defaults of the release that began it
        values = usable(values["network"], {"network": values["network"]} | record["values"][0])
    return Model.untrained(job.variant.base, values | job.variant.settings, context)


def _table(job: Job, split: str) -> pd.DataFrame:
    parts = [_rows(job, each, getattr(each.dataset, split)) for each in job.inputs]
    if job.transfers and split == "train":
        (pair,) = job.inputs
        lent = _rows(job, pair, pair.dataset.transfer).assign(language=pair.dataset.transfer_language)
        parts.insert(0, lent)
    return pd.concat(parts, ignore_index=True)


def _rows(job: Job, source: Input, path: Path | None) -> pd.DataFrame:
    if path is None:
        rows = pd.DataFrame(columns=TRIPLE, dtype="str")
    else:
        rows = read_own(path, COVERED if path == source.dataset.covered else TRIPLE)[list(TRIPLE)]
    if len(job.inputs) > 1 or job.relatives or job.parent or job.transfers:
        return rows.assign(language=source.dataset.language, family=source.family)
    return rows


def _predict(job: Job, system: System) -> dict[str, str]:
    digests = {}
    for split in SPLITS:
        texts = {}
        for each in job.to_predict:
            if split in each.asked:
                rows = _rows(job, each, each.asked[split]).drop(columns="form")
                texts[each.name] = format_triples(rows.assign(form=_forms(system, rows)))
        if texts:
            with job.results.predictions_folder(texts, split, job.force).writing() as scratch:
                for name, text in texts.items():
                    (scratch / f"{name}.tsv").write_bytes(text.encode())
                    digests[f"{split}/{name}"] = sha256(scratch / f"{name}.tsv")
    return digests


def _forms(system: System, rows: pd.DataFrame) -> list[str]:
    """A language model may answer with a line break, which a table cannot hold."""
    forms = forms_of(system, rows)
    if broken := sum(bool(_BREAKS.search(form)) for form in forms):
        log.warning("tabs and line breaks in its forms became spaces (forms: %d)", broken)
        return [_BREAKS.sub(" ", form).strip() for form in forms]
    return forms


def _explained(error: BaseException, job: Job) -> str:
    """One line for the user, which says where the traceback is."""
    if isinstance(error, ReinflectError):
        return with_log(str(error), job)
    message = " ".join(f"{type(error).__name__}: {error}".split())[:300].rstrip(": ")
    if job.variant.own:
        traceback.print_exception(error)  # into its log
        sources = {Path(name).name for name in job.variant.sources}
        frames = traceback.extract_tb(error.__traceback__)
        places = [
            f"{name}:{each.lineno}: " for each in frames if (name := Path(each.filename).name) in sources
        ]
        return with_log(places[-1] + message if places else message, job)
    if isinstance(error, OSError):
        return str(error)
    with suppress(OSError, ReinflectError):
        return f"{message}. Its log is {job.results.keep_traceback(traceback.format_exc())}"
    return message


def with_log(message: str, job: Job) -> str:
    """Name an own system's log, and quote a program's last line, which mostly says what went wrong."""
    if not (job.variant.own and job.results.log.is_file()):
        return message
    with job.results.log.open("rb") as stream:
        stream.seek(max(0, job.results.log.stat().st_size - _LOG_TAIL_BYTES))
        last = ["", *stream.read().decode(errors="replace").strip().splitlines()][-1]
    if last and not last.startswith("$ ") and not isinstance(job.variant.own, OwnClass):
        message += f" ({last[:300]})"
    return f"{message}. Its log is {job.results.log}"


def _has_spoilt_cuda() -> bool:
    """After a CUDA error, every later call in that process fails. Called while the error is handled."""
    torch = sys.modules.get("torch")
    in_use = torch is not None and torch.cuda.is_initialized()
    return in_use or "CUDA" in traceback.format_exc()


@contextmanager
def _printing_to(path: Path) -> Iterator[None]:
    """All that is printed goes to the file, also by compiled code and by other programs."""
    faulthandler.enable()
    kept = os.dup(2)
    with path.open("ab") as stream:
        for number in (1, 2):
            os.dup2(stream.fileno(), number)
    try:
        yield
    finally:
        for number, printing in ((1, sys.stdout), (2, sys.stderr)):
            with suppress(OSError, ValueError):
                printing.flush()
            os.dup2(kept, number)
        os.close(kept)


@contextmanager
def _collected_notes() -> Iterator[list[tuple[int, str]]]:
    notes: list[tuple[int, str]] = []

    def collect(record: logging.LogRecord) -> bool:
        if record.module != "novelty":  # the report has a slice for bundles that training lacked
            notes.append((record.levelno, record.getMessage()))
        return False

    log.setLevel(logging.INFO)
    log.addFilter(collect)
    try:
        yield notes
    finally:
        log.removeFilter(collect)
