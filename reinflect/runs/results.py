"""What one job leaves in a run's folder: its record, its model and its predictions."""

import json
import re
import shutil
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path
from typing import Any

from reinflect.errors import ReinflectError
from reinflect.files import read_versioned_json, write_json, write_text
from reinflect.outputs import OutputFolder
from reinflect.runs import format_1
from reinflect.runs.variants import SWEPT
from reinflect.systems.store import DESCRIPTION, model_folder

FORMAT_VERSION = 2
SPLITS = ("dev", "test")
CHECKPOINT, LOG = "checkpoint.safetensors", "log.txt"
_RECORD, _TRACEBACK, _PROGRESS = "job.json", "traceback.txt", ".progress"
_KEYS = {"threads", "data", "values", "predicts", "seconds", "trained", "predictions", "files"}


@dataclass(frozen=True)
class Results:
    out: Path  # the run's folder
    label: str  # the system, with its seed's number after the first
    subject: str  # a data set, or a group of them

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
    def checkpoint(self) -> Path:
        return self.folder / CHECKPOINT

    @property
    def log(self) -> Path:
        return self.folder / LOG

    @property
    def scratch(self) -> Path:
        """Where a user's program works."""
        return self.folder / ".scratch"

    def predictions(self, dataset: str, split: str) -> Path:
        folder = "sweeps" if SWEPT in self.label else "predictions"
        return self.out / folder / split / self.label / f"{dataset}.tsv"

    @property
    def as_chosen(self) -> Results:
        """Where a sweep's variant has its predictions too, if it is chosen: under its system's name."""
        return replace(self, label=re.sub(f"{SWEPT}[^@]*", "", self.label))

    def record(self) -> dict[str, Any] | None:
        path = self.folder / _RECORD
        if not path.exists():
            return None
        record = read_versioned_json(path, "a job's record", FORMAT_VERSION)
        if record["format_version"] == 1:
            return format_1.job_record(record, self.subject, self.training().get("seconds"))
        if not record.keys() >= _KEYS:
            raise ReinflectError("is not a job's record of reinflect, or is damaged", path)
        return record

    def training(self) -> dict[str, Any]:
        """What its model, if it is one of ours, says of how it was trained."""
        with suppress(OSError, ValueError, KeyError):
            return json.loads((self.model / DESCRIPTION).read_bytes())["training"]
        return {}

    def save(self, record: dict[str, Any]) -> None:
        write_json(self.folder / _RECORD, record | {"format_version": FORMAT_VERSION})

    def progress(self) -> tuple[float, float, str]:
        """The share done, the seconds spent and a status, as its worker last wrote them."""
        with suppress(OSError, ValueError):
            share, seconds, status = (self.folder / _PROGRESS).read_text("utf-8").split("\t")
            return float(share), float(seconds), status
        return 0.0, 0.0, ""

    def note_progress(self, share: float, seconds: float, status: str) -> None:
        (self.folder / _PROGRESS).write_text(f"{share}\t{seconds}\t{status}", "utf-8")

    def model_folder(self, force: bool) -> OutputFolder:
        return replace(model_folder(self.model, force), renew=True, outdates=lambda name: True)

    def predictions_folder(self, datasets: Iterable[str], split: str, force: bool) -> OutputFolder:
        names = {f"{dataset}.tsv" for dataset in datasets}
        record = self.record() or {}
        return OutputFolder(
            self.predictions("", split).parent,
            force=force,
            renew=True,
            outdates=names.__contains__,
            unrecorded=dict.fromkeys(names) if record.get("unrecorded") else {},
        )

    def keep_traceback(self, text: str) -> Path:
        with OutputFolder(self.folder, renew=True).writing() as scratch:
            write_text(scratch / _TRACEBACK, text)
        return self.folder / _TRACEBACK

    def check(self, datasets: list[str], files: list[str], force: bool) -> None:
        """Fail if results for `datasets`, or the job's own `files`, would replace what they may not."""
        OutputFolder(self.folder).check(set(files).difference((self.record() or {}).get("files", ())))
        self.model_folder(force).check()
        for place, split in product({self, self.as_chosen}, SPLITS):
            place.predictions_folder(datasets, split, force).check(f"{name}.tsv" for name in datasets)

    def tidy(self) -> None:
        """Delete what only an unfinished job needs."""
        OutputFolder(self.folder, force=True, outdates=lambda name: name == _TRACEBACK).clear()
        (self.folder / _PROGRESS).unlink(missing_ok=True)
        shutil.rmtree(self.scratch, ignore_errors=True)

    def clear_predictions(self, datasets: list[str], force: bool) -> None:
        for place, split in product({self, self.as_chosen}, SPLITS):
            place.predictions_folder(datasets, split, force).clear()

    def clear(self, force: bool) -> None:
        """The record goes last, so that an interruption cannot pass old results as new."""
        if (record := self.record()) is None:
            return
        self.clear_predictions(record["predicts"], force)
        self.model_folder(force).clear()
        self.tidy()
        for name in {CHECKPOINT, LOG}.intersection(record["files"]):
            (self.folder / name).unlink(missing_ok=True)
        (self.folder / _RECORD).unlink()


def stored_results(out: Path) -> Iterator[Results]:
    for path in sorted(out.glob(f"jobs/*/*/{_RECORD}")):
        yield Results(out, path.parent.parent.name, path.parent.name)
