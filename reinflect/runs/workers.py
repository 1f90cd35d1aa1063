"""Giving a job to a worker's process, here or on a cluster's node, and the workers of this machine."""

import os
import signal
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import dataclass, replace

from reinflect.processes import Worker, WorkerDied, cores, worker_pool
from reinflect.runs.job import Job
from reinflect.runs.spec import RunSpec
from reinflect.runs.work import Outcome, execute, with_log
from reinflect.systems.neural import require_torch
from reinflect.systems.own_class import OwnClass

_SET_BY_DASK = ("MALLOC_TRIM_THRESHOLD_", "65536")  # it makes a training step more than twice as slow


@dataclass(frozen=True)
class Workers:
    submit: Callable[[Job], Future[Outcome]]
    # Hears about once a second how many jobs wait or run, and raises if they never can finish.
    tend: Callable[[int], None] = lambda jobs: None
    # Called when a lost connection has cancelled a job. Says whether jobs can be submitted again.
    reconnects: Callable[[], bool] = lambda: False


def do_job(worker: Worker, job: Job) -> Outcome:
    worker.configure(_environment(job), own_group=job.variant.own is not None)
    try:
        outcome = worker.call(execute, job)
    except WorkerDied as died:
        message = {
            -signal.SIGKILL: "its process was killed, perhaps for want of memory",
            -signal.SIGTERM: "its process was told to end",
        }.get(died.status, f"its process crashed, with status {died.status}")
        return Outcome(with_log(message, job), interrupted=died.status == -signal.SIGTERM)
    if outcome.spoilt:
        worker.stop()
    return outcome


def _environment(job: Job) -> dict[str, str | None]:
    """A worker starts afresh when this changes, so no two systems of the user's share a process."""
    name, value = _SET_BY_DASK
    environment: dict[str, str | None] = {name: None} if os.environ.get(name) == value else {}
    if (own := job.variant.own) is None:
        return environment
    environment |= dict.fromkeys(
        ("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS"), str(job.threads)
    )
    environment |= {"PYTHONUNBUFFERED": "1", "PYTHONHASHSEED": os.environ.get("PYTHONHASHSEED", "0")}
    if isinstance(own, OwnClass):
        environment["REINFLECT_CLASS"] = f"{own.folder}/{own.target}"
    if job.device == "cpu":
        environment["CUDA_VISIBLE_DEVICES"] = ""
    elif index := job.device.partition(":")[2]:
        visible = dict(enumerate(filter(None, os.environ.get("CUDA_VISIBLE_DEVICES", "").split(","))))
        environment["CUDA_VISIBLE_DEVICES"] = visible.get(int(index), index)
    return environment


@contextmanager
def local_workers(spec: RunSpec, jobs: list[Job]) -> Iterator[Workers]:
    """Processes on this machine, with no service and no socket."""
    devices = local_devices(spec, jobs)
    with worker_pool(len(devices)) as submit:
        yield Workers(
            lambda job: submit(lambda worker: do_job(worker, replace(job, device=devices[worker.number])))
        )


def local_devices(spec: RunSpec, jobs: list[Job]) -> list[str]:
    """A device for each worker. The jobs are all of our systems, or all of the user's."""
    first = jobs[0]
    on_gpu = first.variant.neural or (first.variant.own and spec.device.startswith("cuda"))
    slots = gpu_devices(spec.device) if on_gpu else []
    cards = list(dict.fromkeys(slots))
    if spec.workers:
        return [cards[number % len(cards)] if cards else spec.device for number in range(spec.workers)]
    if slots:
        return cards if first.variant.own else slots  # nothing tells how much memory an own system takes
    threads = first.threads if first.variant.neural or first.variant.own else 1
    return [spec.device] * max(1, cores() // threads)


def gpu_devices(device: str) -> list[str]:
    """A card for each of our jobs that can run at once."""
    require_torch()
    from reinflect.systems.neural.device import gpu_slots

    return gpu_slots(device)
