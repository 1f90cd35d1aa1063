"""Guarding a run's folder: one run at a time, and no old results among the new."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import Timeout

from reinflect.errors import ReinflectError
from reinflect.files import remove_partials, require_writable
from reinflect.outputs import locked
from reinflect.progress import log
from reinflect.report.folder import REPORT_FILES, report_folder
from reinflect.runs.data_folder import MANIFEST, DataFolder
from reinflect.runs.inputs import Inputs
from reinflect.runs.job import Job
from reinflect.runs.results import Results, stored_results

_LOCK = ".run.lock"
_OWN_FOLDERS = ("data", "jobs", "models", "predictions", "sweeps")
_CHANGES_SHOWN = 10


def refuse_foreign_folder(out: Path, data: Path, force: bool) -> None:
    if out.is_file():
        raise ReinflectError("is a file, and `out` names a folder", out)
    if out.resolve().is_relative_to(data.resolve()):
        raise ReinflectError(
            "lies in the data folder, where its files would be taken for data. Choose another", out
        )
    if any(data.resolve().is_relative_to(out.resolve() / own) for own in _OWN_FOLDERS):
        raise ReinflectError(f"a run here would write over its input {data}. Choose another folder", out)
    foreign = [path for path in out.glob("*") if not path.name.startswith(".")]
    if foreign and not (out / MANIFEST).exists() and not force:
        raise ReinflectError(
            "holds other files, and no run. Choose another folder, or pass `force=True` to write beside them",
            out,
        )


@contextmanager
def one_run_at_a_time(out: Path) -> Iterator[None]:
    require_writable(out)
    try:
        with locked(out, _LOCK, MANIFEST, timeout=0):
            if (out / MANIFEST).exists():
                remove_partials(out)
            yield
    except Timeout:
        raise ReinflectError(
            "another run is working here. Wait for it, or choose another folder", out
        ) from None


def make_way(out: Path, data: DataFolder, inputs: Inputs, jobs: list[Job], force: bool) -> list[Job]:
    """Delete outdated results, write the data, and give the jobs to do. Any refusal comes before all that."""
    used = inputs.names
    stale = data.stale([*used, *inputs.failures] if force else used)
    changed, refused = _changed_jobs(jobs)
    if (refused or stale) and not force:
        raise _changed_error(out, refused or [f"{name}: its data" for name in sorted(stale)])
    outdated = {*changed, *_results_from(out, stale)}
    pending = [job for job in jobs if job.results in outdated or job.state() != "finished"]

    report_folder(out, force).check(REPORT_FILES)
    data.check(used, stale)
    for job in pending:
        job.results.check(job.predicted, job.files, force)

    if outdated or stale:
        report_folder(out, force).clear()
    for results in outdated:
        results.clear(force)
    if not force:
        for reason in dict.fromkeys(changed.values()):
            log.info("%s", reason)
    data.write(used, stale)
    return pending


def _changed_jobs(jobs: list[Job]) -> tuple[dict[Results, str], list[str]]:
    """The results that are not of today's jobs, and the changes among them that need `force`."""
    changed, refused = {}, []
    for job in jobs:
        if (record := job.results.record()) is None:
            continue
        of_data, of_system = job.changed_data(record), job.changed_system(record)
        if changes := ", ".join([*of_data, *of_system][:3]):
            changed[job.results] = f"{job.variant.name} runs again, as this has changed: {changes}"
            was_own = not {"class", "predict command"}.isdisjoint(record.get("asked", ()))
            if of_data or not (job.variant.own and was_own):
                refused.append(f"{job.name}: {changes}")
    return changed, refused


def _results_from(out: Path, datasets: set[str]) -> Iterator[Results]:
    for results in stored_results(out) if datasets else ():
        if any(key.rpartition("'s ")[0] in datasets for key in (results.record() or {}).get("data", ())):
            yield results


def _changed_error(out: Path, changes: list[str]) -> ReinflectError:
    shown = changes if len(changes) <= _CHANGES_SHOWN else [*changes[:_CHANGES_SHOWN], "..."]
    return ReinflectError(
        "holds results of other data or settings. Pass `force=True` to redo them, or choose another folder. "
        + "\n  ".join(["Changed:", *shown]),
        out,
    )
