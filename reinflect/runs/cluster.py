"""The same jobs on Dask. Its workers must see the run's folder, and own systems' files, at the same paths."""

import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from reinflect.errors import ReinflectError, require_extra
from reinflect.processes import Worker
from reinflect.runs.job import Job
from reinflect.runs.work import Outcome
from reinflect.runs.workers import Workers, do_job

_SECONDS_TO_CONNECT = 20
_FRUITLESS_STARTS = 3

# In a Dask worker: the processes that do each run's jobs. So a crash or a CUDA error costs no Dask worker,
# and a later run never meets the code that this one imported.
_idle: dict[str, list[Worker]] = {}
_started: dict[str, list[Worker]] = {}


@contextmanager
def dask_workers(cluster: Any, tend: Callable[[int], None] = lambda jobs: None) -> Iterator[Workers]:
    """`cluster` is a scheduler's address, or one of Dask's cluster objects."""
    require_extra("cluster", "distributed")
    from distributed import Client

    try:
        client = Client(cluster, timeout=_SECONDS_TO_CONNECT, set_as_default=False)
    except (OSError, ValueError, TypeError) as error:
        raise ReinflectError(f"cannot reach the Dask scheduler {cluster}: {error}") from None
    run = uuid.uuid4().hex

    def reconnects() -> bool:
        """The client tries for as long as it did at first, and then closes."""
        deadline = time.monotonic() + _SECONDS_TO_CONNECT
        while client.status == "connecting" and time.monotonic() < deadline:
            time.sleep(0.1)
        return bool(client.status == "running")

    with client:
        executor = client.get_executor(pure=False)
        try:
            yield Workers(lambda job: executor.submit(_do_on_dask_worker, job, run), tend, reconnects)
        finally:
            with suppress(OSError, TimeoutError):
                client.run(_stop_processes, run, on_error="ignore", callback_timeout=5)


def _do_on_dask_worker(job: Job, run: str) -> Outcome:
    from distributed import Reschedule

    if _count_start(job, run) > _FRUITLESS_STARTS:
        return Outcome(
            f"it lost its worker {_FRUITLESS_STARTS} times, and saved nothing in between. "
            "Give the workers a longer wall time, or more memory"
        )
    try:
        worker = _idle.setdefault(run, []).pop()
    except IndexError:
        worker = Worker()
        _started.setdefault(run, []).append(worker)
    outcome = do_job(worker, job)
    _idle.setdefault(run, []).append(worker)
    if outcome.error:
        time.sleep(0.5)  # at the wall time, a job may die a moment before its worker, and has not failed
    if outcome.interrupted:
        raise Reschedule
    return outcome


def _count_start(job: Job, run: str) -> int:
    """How often this run has started the job from the same checkpoint, counting this time."""
    saved = [
        path.stat().st_mtime_ns
        for path in (job.results.checkpoint, job.results.scratch / "trained")
        if path.exists()
    ]
    start, path = f"{run} {saved}", job.results.folder / ".starts"
    path.parent.mkdir(parents=True, exist_ok=True)
    earlier = path.read_text().splitlines().count(start) if path.exists() else 0
    path.write_text(f"{start}\n" * (earlier + 1))
    return earlier + 1


def _stop_processes(run: str) -> None:
    _idle.pop(run, None)
    for worker in _started.pop(run, ()):
        worker.stop()
