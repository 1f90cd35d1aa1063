"""Handing jobs to workers as their parents finish, and showing how they get on."""

import queue
import time
from collections import Counter, defaultdict
from concurrent.futures import Future
from contextlib import AbstractContextManager, suppress

from reinflect.progress import log, progress
from reinflect.runs.cluster import dask_workers
from reinflect.runs.job import Job
from reinflect.runs.slurm import slurm_workers
from reinflect.runs.spec import RunSpec
from reinflect.runs.work import Outcome
from reinflect.runs.workers import Workers, local_workers

_WEIGHT_OF_QUICK_JOBS = 0.02
_OF_THE_MACHINE = ("training on ", "not using ")  # notes that every job would repeat
_FAILURES_SHOWN = 3  # of one system, while it runs; all are listed at the end


def run_jobs(spec: RunSpec, jobs: list[Job]) -> dict[str, str]:
    """Do all `jobs`, whose parents are among them or finished. Returns what failed, by name."""
    turns = [jobs]
    if not (spec.scheduler or spec.slurm):  # ours and the user's share out cores and GPUs differently
        turns = [[job for job in jobs if not job.variant.own], [job for job in jobs if job.variant.own]]
    tally = _Tally(jobs)
    for turn in filter(None, turns):
        with _workers(spec, turn) as workers:
            _run_turn(turn, workers, tally)
    return {job.name: tally.failures[job.name] for job in jobs if job.name in tally.failures}


def _workers(spec: RunSpec, jobs: list[Job]) -> AbstractContextManager[Workers]:
    if spec.slurm:
        return slurm_workers(spec)
    return dask_workers(spec.scheduler) if spec.scheduler else local_workers(spec, jobs)


class _Tally:
    def __init__(self, jobs: list[Job]):
        self.count, self.unfinished = len(jobs), {job.name for job in jobs}
        self.failures: dict[str, str] = {}
        self._said: set[str] = set()
        self._failed: Counter[str] = Counter()

    def add(self, job: Job, outcome: Outcome) -> None:
        self.unfinished.remove(job.name)
        for level, note in outcome.notes:
            if not note.startswith(_OF_THE_MACHINE) or note not in self._said:
                log.log(level, "%s: %s", job.name, note)
            self._said.add(note)
        if outcome.error is None:
            log.info("%s finished (%d of %d)", job.name, self.count - len(self.unfinished), self.count)
            return
        self.failures[job.name] = outcome.error
        self._failed[job.variant.system] += 1
        if self._failed[job.variant.system] <= _FAILURES_SHOWN and self.unfinished:
            log.warning("%s failed: %s", job.name, outcome.error)

    def progress(self, jobs: list[Job], running: list[Job]) -> tuple[float, str]:
        """The weight of `jobs` that is done, and a status."""
        done = sum(_weight(job) for job in jobs if job.name not in self.unfinished)
        status = f"{self.count - len(self.unfinished)} of {self.count} jobs"
        for job in reversed(running):
            share, _, text = job.results.progress()
            done += _weight(job) * share
            status = f"{job.name} {text}" if text else status
        return done, status


def _weight(job: Job) -> float:
    return 1 if job.variant.neural or job.variant.own else _WEIGHT_OF_QUICK_JOBS


def _run_turn(jobs: list[Job], workers: Workers, tally: _Tally) -> None:
    running: dict[Future[Outcome], Job] = {}
    done: queue.SimpleQueue[Future[Outcome]] = queue.SimpleQueue()
    children: dict[str, list[Job]] = defaultdict(list)

    def start(job: Job) -> None:
        future = workers.submit(job)
        running[future] = job
        future.add_done_callback(done.put)

    def finish(job: Job, outcome: Outcome) -> None:
        tally.add(job, outcome)
        for child in children.pop(job.name, ()):
            if outcome.error is None:
                start(child)
            else:
                finish(child, Outcome(f"it starts from {job.name}, which failed"))

    for job in jobs:
        if job.parent and job.parent.name in tally.unfinished:
            children[job.parent.name].append(job)
        else:
            start(job)
    with progress("run", sum(map(_weight, jobs))) as update:
        tended = 0.0
        while running:
            if time.monotonic() - tended >= 1:
                tended = time.monotonic()
                workers.tend(len(running))
                update(*tally.progress(jobs, list(running.values())))
            with suppress(queue.Empty):
                future = done.get(timeout=1)
                job = running.pop(future)
                if future.cancelled() and workers.reconnects():
                    start(job)
                else:
                    finish(job, _outcome(future))


def _outcome(future: Future[Outcome]) -> Outcome:
    error = "the scheduler is gone" if future.cancelled() else future.exception()
    return Outcome(f"its worker was lost: {error}") if error else future.result()
