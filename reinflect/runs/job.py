"""One job: train one model, resuming if it was interrupted, and predict with it."""

import logging
import shutil
import threading
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd
from filelock import FileLock

from reinflect.corpus.tables.reader import read
from reinflect.corpus.tables.writer import write_triples
from reinflect.errors import ReinflectError
from reinflect.files import read_versioned_json, remove_partials, write_json, write_text
from reinflect.progress import log
from reinflect.runs.inputs import Input
from reinflect.systems.builtin import Context
from reinflect.systems.model import Model, load
from reinflect.systems.recipes import recipe
from reinflect.systems.store import DESCRIPTION, model_folder, read_model, write_model

FORMAT_VERSION = 1

_ONE_AT_A_TIME = threading.Lock()  # torch's random state and thread count belong to the whole process


@dataclass(frozen=True)
class Job:
    out: Path  # the run's folder
    label: str  # the system, with its seed's number after the first
    subject: str  # a data set, or a group of them
    system: str
    values: dict[str, Any]
    seed: int
    inputs: tuple[Input, ...]
    parent: "Job | None" = None
    relatives: tuple[Input, ...] = ()
    predicts: bool = True
    device: str = "auto"
    threads: int = 1

    @property
    def name(self) -> str:
        return f"{self.label}/{self.subject}"

    @property
    def folder(self) -> Path:
        return self.out / "jobs" / self.name

    @property
    def model(self) -> Path:
        return self.out / "models" / self.name

    @property
    def neural(self) -> bool:
        return recipe(self.system).neural

    def predictions(self, source: Input, split: str) -> Path:
        return self.out / "predictions" / split / self.label / f"{source.name}.tsv"

    def fingerprint(self) -> dict[str, Any]:
        """All that the results depend on, under names fit for a message."""
        inherited = self.parent.fingerprint() if self.parent else {}
        return {
            "seed": self.seed,
            **{
                f"setting {name}": value
                for name, value in self.values.items()
                if name != "checkpoint_seconds"
            },
            **{
                f"{each.name}'s {name}": value
                for each in self.inputs + self.relatives
                for name, value in each.fingerprint.items()
            },
            **{f"{each.name}'s family": each.family for each in self.inputs if len(self.inputs) > 1},
            **{f"{name} of the stage before": value for name, value in inherited.items()},
        }

    def record(self) -> dict[str, Any] | None:
        path = self.folder / "job.json"
        return read_versioned_json(path, "a job's record", FORMAT_VERSION) if path.exists() else None

    def changes(self) -> list[str]:
        """What differs from the job that left results here."""
        if (record := self.record()) is None:
            return []
        then, now = record.get("fingerprint", {}), self.fingerprint()
        return [name for name in then | now if then.get(name) != now.get(name)]

    def state(self) -> str:
        if self.record() is None:
            return "new"
        if self.changes():
            return "changed"
        written = (
            self.predictions(each, split) for each in self.inputs for split in each.asked if self.predicts
        )
        return (
            "finished"
            if (self.model / DESCRIPTION).exists() and all(map(Path.exists, written))
            else "unfinished"
        )

    def clear(self) -> None:
        """Delete its results. The record goes last, so that an interruption cannot pass old ones as new."""
        for each in self.inputs if self.predicts else ():
            for split in ("dev", "test"):
                self.predictions(each, split).unlink(missing_ok=True)
        (self.folder / "checkpoint.safetensors").unlink(missing_ok=True)
        if self.model.exists():
            shutil.rmtree(self.model)
        (self.folder / "job.json").unlink(missing_ok=True)

    def progress(self) -> tuple[float, str]:
        """The share done and a status, as its worker last wrote them."""
        with suppress(OSError, ValueError):
            share, status = (self.folder / "progress.txt").read_text("utf-8").split("\t")
            return float(share), status
        return 0.0, ""


@dataclass(frozen=True)
class Outcome:
    error: str | None
    notes: list[tuple[int, str]]  # what it logged, with the levels


def execute(job: Job) -> Outcome:
    """Do what is left of a job. Any failure is the job's alone, and comes back as text."""
    with _ONE_AT_A_TIME, _collected_notes() as notes:
        try:
            job.folder.mkdir(parents=True, exist_ok=True)
            with FileLock(job.folder / "lock"):  # a worker of an earlier run may still be alive
                _work(job)
        except (ReinflectError, OSError) as error:
            return Outcome(str(error), notes)
        except Exception as error:
            with suppress(OSError):
                write_text(job.folder / "traceback.txt", traceback.format_exc())
            return Outcome(f"{error!r}. The details are in {job.folder / 'traceback.txt'}", notes)
    return Outcome(None, notes)


def _work(job: Job) -> None:
    remove_partials(job.folder)
    if job.changes():
        raise ReinflectError("another run has left different results here", job.folder)
    record = job.record()
    if record is None:
        job.clear()
        record = {"format_version": FORMAT_VERSION, "threads": job.threads, "fingerprint": job.fingerprint()}
        write_json(job.folder / "job.json", record)
    if job.neural:
        from reinflect.systems.neural.device import use_threads

        use_threads(record["threads"])  # sums round differently on another number of threads
    model = load(job.model, job.device) if (job.model / DESCRIPTION).exists() else _train(job)
    (job.folder / "checkpoint.safetensors").unlink(missing_ok=True)
    for each in job.inputs if job.predicts else ():
        for split, path in each.asked.items():
            asked = read(path, need_forms=False)[["lemma", "tags"]]
            write_triples(model.predict(asked, language=each.dataset.language), job.predictions(each, split))
    (job.folder / "progress.txt").unlink(missing_ok=True)


def _train(job: Job) -> Model:
    def update(done: float, status: str | None = None) -> None:
        write_text(job.folder / "progress.txt", f"{done}\t{status or ''}")

    def table(inputs: tuple[Input, ...], split: str) -> pd.DataFrame:
        parts = []
        for each in inputs:
            path = getattr(each.dataset, split)
            rows = (read(path) if path else read(each.dataset.train)[:0])[["lemma", "form", "tags"]]
            if len(job.inputs) > 1 or job.relatives or job.parent:
                rows = rows.assign(language=each.dataset.language, family=each.family)
            parts.append(rows)
        return pd.concat(parts, ignore_index=True)

    context = Context(
        job.device,
        update,
        job.folder / "checkpoint.safetensors",
        read_model(job.parent.model) if job.parent else None,
        table(job.relatives, "train") if job.relatives else None,
    )
    model = Model.untrained(job.system, job.values, context)
    model.fit(table(job.inputs, "train"), table(job.inputs, "dev"), job.seed)
    write_model(model.stored, model_folder(job.folder / "model", force=True))
    job.model.parent.mkdir(parents=True, exist_ok=True)
    (job.folder / "model").replace(job.model)
    return model


@contextmanager
def _collected_notes() -> Iterator[list[tuple[int, str]]]:
    notes: list[tuple[int, str]] = []

    def collect(record: logging.LogRecord) -> bool:
        if record.module != "novelty":
            notes.append((record.levelno, record.getMessage()))
        return False

    log.setLevel(logging.INFO)
    log.addFilter(collect)
    try:
        yield notes
    finally:
        log.removeFilter(collect)
