"""Handing jobs to workers as their parents finish, and showing how they get on."""

from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import AbstractContextManager

from reinflect.progress import log, progress
from reinflect.runs.cluster import dask_workers
from reinflect.runs.job import Job, Outcome
from reinflect.runs.local import Submit, local_workers
from reinflect.runs.plan import cores
from reinflect.runs.spec import RunSpec
from reinflect.systems.neural import require_torch

_WEIGHT_OF_NON_NEURAL = 0.02


def run_jobs(spec: RunSpec, jobs: list[Job]) -> dict[str, str]:
    """Do all `jobs`, whose parents are among them or finished. Returns what failed, by name."""
    failures: dict[str, str] = {}
    if not jobs:
        return failures
    weights = {job.name: 1 if job.neural else _WEIGHT_OF_NON_NEURAL for job in jobs}
    unfinished, waiting = set(weights), list(jobs)
    running: dict[Future[Outcome], Job] = {}

    def settle(job: Job, outcome: Outcome) -> None:
        unfinished.remove(job.name)
        for level, note in outcome.notes:
            log.log(level, "%s: %s", job.name, note)
        if outcome.error:
            failures[job.name] = outcome.error
            log.warning("%s failed: %s", job.name, outcome.error)
        else:
            log.info("%s finished (%d of %d)", job.name, len(jobs) - len(unfinished), len(jobs))

    with _workers(spec, jobs) as submit, progress("run", sum(weights.values())) as update:
        while unfinished:
            ready = [job for job in waiting if not job.parent or job.parent.name not in unfinished]
            waiting = [job for job in waiting if job.parent and job.parent.name in unfinished]
            for job in ready:
                if job.parent and job.parent.name in failures:
                    settle(job, Outcome(f"it starts from {job.parent.name}, which failed", []))
                else:
                    running[submit(job)] = job
            for future in wait(running, timeout=1, return_when=FIRST_COMPLETED).done:
                error = future.exception()
                settle(
                    running.pop(future),
                    Outcome(f"its worker was lost: {error}", []) if error else future.result(),
                )
            shares = {job.name: job.progress() for job in running.values()}
            done = sum(weight for name, weight in weights.items() if name not in unfinished)
            status = next((f"{name} {text}" for name, (_, text) in shares.items() if text), "")
            update(done + sum(weights[name] * share for name, (share, _) in shares.items()), status)
    return failures


def _workers(spec: RunSpec, jobs: list[Job]) -> AbstractContextManager[Submit]:
    slots = []
    if not (spec.scheduler or spec.slurm) and any(job.neural for job in jobs):
        require_torch()
        from reinflect.systems.neural.device import gpu_slots

        slots = gpu_slots(spec.device)
    if spec.workers or spec.scheduler or spec.slurm:
        return dask_workers(spec, len(set(slots)))
    if slots:
        return local_workers(slots)
    threads = jobs[0].threads if jobs[0].neural else 1
    return local_workers([spec.device] * max(1, cores() // threads))
