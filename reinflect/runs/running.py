"""A whole run: plan, guard the folder, do the jobs, and report."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd
from filelock import FileLock, Timeout

from reinflect.corpus.tasks.downloads import published_predictions
from reinflect.errors import ReinflectError
from reinflect.files import PathLike, read_versioned_json, remove_partials, write_json
from reinflect.progress import log
from reinflect.report.writing import write_report
from reinflect.runs.inputs import Input, find_inputs, lay_out
from reinflect.runs.job import Job
from reinflect.runs.plan import plan_jobs
from reinflect.runs.scheduling import run_jobs
from reinflect.runs.spec import RunSpec, make_spec
from reinflect.scoring.evaluation import Evaluation, evaluate

FORMAT_VERSION = 1
_MANIFEST, _LOCK = "run.json", ".run.lock"


@dataclass(frozen=True)
class RunResult:
    jobs: pd.DataFrame  # job, languages, rows, seed, starts_from, state
    failures: dict[str, str]  # what went wrong, by data set or job
    evaluation: Evaluation | None  # None in a dry run, or if nothing could be scored


def run(
    data: PathLike | None = None,
    *,
    run_file: PathLike | None = None,
    dry_run: bool = False,
    force: bool = False,
    **options: Any,
) -> RunResult:
    """Train, predict and report. `options` are the keys of a run file, such as `out` and `systems`.

    Finished jobs are skipped and interrupted ones resumed. `force` redoes those whose data or
    settings changed.
    """
    return run_spec(make_spec(run_file, data=data, **options), dry_run, force)


def run_spec(spec: RunSpec, dry_run: bool = False, force: bool = False) -> RunResult:
    out = Path(spec.out)
    _refuse_foreign_folder(out, Path(spec.data), force)
    found = find_inputs(spec)
    failures, inputs = dict(found.failures), found.wanted
    if not inputs:
        raise ReinflectError("\n".join(failures.values()))
    jobs = plan_jobs(spec, inputs, found.relatives)
    if dry_run:
        return RunResult(_table(jobs), failures, None)
    if spec.published:
        published_predictions(Path(spec.data))  # better to miss them now than after the training
    with _locked(out):
        used = {each.name: each for group in (inputs, *found.relatives.values()) for each in group}
        _claim(out, list(used.values()), jobs, force)
        for each in used.values():
            try:
                lay_out(each, spec)
            except ReinflectError as error:
                failures[each.name] = str(error)
        for name, failure in failures.items():
            log.warning("%s failed: %s", name, failure)
        inputs = [each for each in inputs if each.name not in failures]
        relatives = {
            name: tuple(each for each in kin if each.name not in failures)
            for name, kin in found.relatives.items()
        }
        jobs = plan_jobs(spec, inputs, relatives)
        _clear_changed(jobs, force)
        pending = [job for job in jobs if job.state() != "finished"]
        if len(pending) < len(jobs):
            log.info("%d of %d jobs are finished already", len(jobs) - len(pending), len(jobs))
        failures |= run_jobs(spec, pending)
        evaluation = _report(spec, [job for job in jobs if job.name not in failures], failures)
    return RunResult(_table(jobs), failures, evaluation)


def _refuse_foreign_folder(out: Path, data: Path, force: bool) -> None:
    if out.is_file():
        raise ReinflectError("is a file, and --out names a folder", out)
    if out.resolve().is_relative_to(data.resolve()):
        raise ReinflectError(
            "lies in the data folder, where its files would be taken for data. Choose another", out
        )
    if any(
        data.resolve().is_relative_to(out.resolve() / own)
        for own in ("data", "jobs", "models", "predictions")
    ):
        raise ReinflectError(f"a run here would write over its input {data}. Choose another folder", out)
    foreign = [path for path in out.glob("*") if not path.name.startswith(".")]
    if foreign and not (out / _MANIFEST).exists() and not force:
        raise ReinflectError("holds other files, and no run. Choose another folder, or pass --force", out)


@contextmanager
def _locked(out: Path) -> Iterator[None]:
    out.mkdir(parents=True, exist_ok=True)
    try:
        held = FileLock(out / _LOCK, timeout=0).acquire()
    except Timeout:
        raise ReinflectError(
            "another run is working here. Wait for it, or choose another folder", out
        ) from None
    with held:
        for folder in (out, out / "data", *out.glob("predictions/*/*")):
            remove_partials(folder)
        yield


def _claim(out: Path, inputs: list[Input], jobs: list[Job], force: bool) -> None:
    """Record the data of this folder. Before anything is written, refuse to mix it with other data."""
    manifest = out / _MANIFEST
    earlier = (
        read_versioned_json(manifest, "a run", FORMAT_VERSION).get("data", {}) if manifest.exists() else {}
    )
    _clear_changed(jobs, force)
    changed = [each.name for each in inputs if earlier.get(each.name, each.fingerprint) != each.fingerprint]
    if changed and not force:
        raise _changed_error(out, [f"{name}: its data" for name in changed])
    write_json(
        manifest,
        {
            "format_version": FORMAT_VERSION,
            "data": earlier | {each.name: each.fingerprint for each in inputs},
        },
    )


def _clear_changed(jobs: list[Job], force: bool) -> None:
    changed = [job for job in jobs if job.changes()]
    if changed and not force:
        raise _changed_error(jobs[0].out, [f"{job.name}: {', '.join(job.changes()[:3])}" for job in changed])
    for job in changed:
        job.clear()


def _changed_error(out: Path, changes: list[str]) -> ReinflectError:
    listed = "".join(f"\n  {change}" for change in changes[:10]) + "\n  ..." * (len(changes) > 10)
    return ReinflectError(
        f"holds results of other data or settings. Pass --force to redo them, "
        f"or choose another folder. Changed:{listed}",
        out,
    )


def _report(spec: RunSpec, jobs: list[Job], failures: dict[str, str]) -> Evaluation | None:
    jobs = [job for job in jobs if job.predicts]
    datasets = {each.name: each.dataset for job in jobs for each in job.inputs}
    split = spec.report_on
    if split == "auto":
        split = "test" if any(dataset.gold for dataset in datasets.values()) else "dev"
    scored = {
        name: dataset
        for name, dataset in datasets.items()
        if (dataset.gold if split == "test" else dataset.dev)
    }
    notes = [f"{name} failed: {failure}" for name, failure in failures.items()]
    if split == "dev":
        notes.append("These are scores on dev.")
    if unscored := [name for name in datasets if name not in scored]:
        notes.append(f"Not scored, for want of {split} forms: {', '.join(unscored)}.")
        log.warning("%s", notes[-1])
    predictions = [
        (
            f"{job.system}@{job.seed - spec.seed + 1}" if job.neural and spec.seeds > 1 else job.system,
            job.predictions(each, split),
        )
        for job in sorted(jobs, key=lambda job: (spec.systems.index(job.system), job.seed))
        for each in job.inputs
        if each.name in scored
    ]
    if not predictions:
        return None
    evaluation = evaluate(
        [scored[name] for name in sorted(scored)],
        predictions,
        split=split,
        published=spec.published and split == "test",
        phases=spec.phases or None,
    )
    write_report(evaluation, spec.out, notes)
    return evaluation


def _table(jobs: list[Job]) -> pd.DataFrame:
    rows = [
        (
            job.name,
            len(job.inputs + job.relatives),
            sum(each.rows for each in job.inputs),
            job.seed,
            job.parent.name if job.parent else "",
            job.state(),
        )
        for job in jobs
    ]
    return pd.DataFrame(rows, columns=["job", "languages", "rows", "seed", "starts_from", "state"])
