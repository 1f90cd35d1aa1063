"""A whole run: plan, guard the folder, do the jobs, and report."""

from contextlib import nullcontext
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd

from reinflect.corpus.left_out import LeftOut, announce
from reinflect.corpus.tasks.published import require_published
from reinflect.errors import ReinflectError
from reinflect.files import PathLike
from reinflect.progress import log
from reinflect.runs.data_folder import DataFolder
from reinflect.runs.folder import make_way, one_run_at_a_time, refuse_foreign_folder
from reinflect.runs.inputs import find_inputs
from reinflect.runs.job import Job
from reinflect.runs.plan import plan_jobs
from reinflect.runs.reporting import adds_published, report
from reinflect.runs.scheduling import run_jobs
from reinflect.runs.slurm import slurm_script
from reinflect.runs.spec import RunSpec, make_spec
from reinflect.runs.summary import keep_summary, kept_summary
from reinflect.runs.sweeps import refuse_sweep_without_dev
from reinflect.runs.unused import unused_options
from reinflect.runs.variants import variants_of
from reinflect.runs.workers import gpu_devices
from reinflect.scoring.results import Evaluation
from reinflect.systems.own_class import refuse_while_importing
from reinflect.systems.store import KNOWN_FORMS
from reinflect.validation import check_arguments


@dataclass(frozen=True)
class RunResult:
    jobs: pd.DataFrame  # job, languages, rows, seed, starts_from, state
    failures: dict[str, str]  # what went wrong, by data set or job
    evaluation: Evaluation | None  # None in a dry run, or if nothing could be scored
    left_out: list[LeftOut] = field(default_factory=list)  # the files, rows and options that were not used
    summary: str = ""  # what the command prints


@check_arguments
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
    settings changed. An own system is redone without it, when its source or options change.
    """
    return run_spec(make_spec(run_file, data=data, **options), dry_run, force)


def run_spec(spec: RunSpec, dry_run: bool = False, force: bool = False, summarize: bool = False) -> RunResult:
    """With `summarize`, the result has a `summary`, and no `evaluation` if the report was up to date."""
    refuse_while_importing()
    out = Path(spec.out).resolve()
    variants = variants_of(spec)
    refuse_foreign_folder(Path(spec.out), Path(spec.data), force)
    if spec.slurm:
        slurm_script(spec)
    with nullcontext() if dry_run else one_run_at_a_time(out):
        data = DataFolder(out, force)
        inputs = find_inputs(spec, data, borrowing=any(each.borrows for each in variants))
        if not inputs.wanted and (dry_run or not force):
            raise ReinflectError("\n".join(inputs.failures.values()))
        jobs = plan_jobs(spec, variants, inputs, force)
        refuse_sweep_without_dev(spec, variants, inputs)
        left_out = [*inputs.left_out, *unused_options(spec, variants, inputs, jobs)]
        announce(left_out)
        for name, failure in inputs.failures.items():
            log.warning("%s failed: %s", name, failure)
        if dry_run:
            return RunResult(_table(jobs), inputs.failures, None, left_out)
        if adds_published(spec, inputs):  # better to miss them now than after the training
            require_published([each.dataset for each in inputs.wanted])
        pending = make_way(out, data, inputs, jobs, force)
        if len(pending) < len(jobs):
            log.info("%d of %d jobs are finished already", len(jobs) - len(pending), len(jobs))
        _warn_of_long_training(spec, pending)
        failures = inputs.failures | run_jobs(spec, pending)
        _mention_training_data(Path(spec.out), pending)
        evaluation, summary = None, kept_summary(spec, jobs, (failures, left_out)) if summarize else ""
        if not summary:
            evaluation = report(spec, inputs, variants, jobs, failures, left_out, force)
        if evaluation is not None and summarize:
            summary = keep_summary(evaluation, spec, jobs, (failures, left_out))
    if evaluation is not None:
        failures |= {each.what: each.why for each in evaluation.refused}
    return RunResult(_table(jobs), failures, evaluation, left_out, summary)


def _warn_of_long_training(spec: RunSpec, jobs: list[Job]) -> None:
    variants = {job.variant.name: job.variant for job in jobs if job.variant.neural}.values()
    warnings = {each.recipe.cpu_warning(each.preset or None, each.settings) for each in variants} - {""}
    if warnings and not (spec.scheduler or spec.slurm or gpu_devices(spec.device)):
        for warning in sorted(warnings):
            log.warning("%s", warning)


def _mention_training_data(out: Path, jobs: list[Job]) -> None:
    if any((job.results.model / KNOWN_FORMS).exists() for job in jobs):
        models = out / "models"
        log.info(
            "each %s in %s holds your training data. A model still works without it", KNOWN_FORMS, models
        )


def _table(jobs: list[Job]) -> pd.DataFrame:
    rows = []
    for job in jobs:
        languages = len(job.inputs + job.relatives) + int(job.transfers)
        rows.append(
            (job.name, languages, job.rows, job.seed, job.parent.name if job.parent else "", job.state())
        )
    return pd.DataFrame(rows, columns=["job", "languages", "rows", "seed", "starts_from", "state"])
