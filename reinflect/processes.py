"""How many cores this process may use, and worker processes to keep them busy.

Not `multiprocessing`: its workers outlive a killed parent, one dead worker breaks its whole pool, and it
would run a user's script again in every worker.
"""

import math
import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import IO, Any

from reinflect.errors import ReinflectError

_QUOTA = Path("/sys/fs/cgroup/cpu.max")
_USERS_PATHS = "REINFLECT_PYTHONPATH"


def cores() -> int:
    """The cores that this process is bound to, or fewer if its container has a quota."""
    count = os.process_cpu_count() or 1
    with suppress(OSError, ValueError):  # no such file, or the quota is "max"
        quota, period = map(int, _QUOTA.read_text().split())
        count = min(count, math.ceil(quota / period))
    return count


class WorkerDied(ReinflectError):
    """A worker's process ended before it answered."""

    status = 0  # as `subprocess` gives it: below zero for a signal


class Worker:
    """A process that starts when first called, and again after it has died or been stopped."""

    def __init__(self, number: int = 0):
        self.number = number
        self._process: subprocess.Popen[bytes] | None = None
        self._environment: Mapping[str, str | None] = {}
        self._own_group = False

    def configure(self, environment: Mapping[str, str | None], own_group: bool = False) -> None:
        """Set variables, or unset them with None. With `own_group`, what the process starts ends with it."""
        if (environment, own_group) != (self._environment, self._own_group):
            self.stop()
            self._environment, self._own_group = environment, own_group

    def call[Result](self, function: Callable[..., Result], *arguments: Any) -> Result:
        """Return or raise what `function` does in the process. All of it must be picklable."""
        if self._process is None:
            command = [sys.executable, "-P", "-c", f"from {__name__} import _serve; _serve()"]
            paths = os.pathsep.join(map(os.path.abspath, sys.path))
            environment = {**os.environ, "PYTHONPATH": paths, **self._environment}
            environment[_USERS_PATHS] = os.environ.get("PYTHONPATH", "")
            self._process = subprocess.Popen(
                command,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env={name: value for name, value in environment.items() if value is not None},
                start_new_session=self._own_group,
            )
        process = self._process
        requests, answers = process.stdin, process.stdout
        assert requests and answers
        try:
            _send(pickle.dumps(partial(function, *arguments)), requests)
            result, error = pickle.load(answers)
        except EOFError, BrokenPipeError, pickle.UnpicklingError:
            self.stop()
            died = WorkerDied("a worker's process was killed, perhaps for want of memory")
            died.status = process.wait()
            raise died from None
        if error is not None:
            raise error
        return result

    def stop(self) -> None:
        process, self._process = self._process, None
        if process is not None:
            if self._own_group:
                with suppress(ProcessLookupError, PermissionError):
                    os.killpg(process.pid, signal.SIGKILL)
            process.kill()
            process.wait()


@contextmanager
def worker_pool(count: int) -> Iterator[Callable[[Callable[[Worker], Any]], Future[Any]]]:
    """Yield `submit(task)`. Each task is given an idle worker to call, and runs in a thread."""
    workers = [Worker(number) for number in range(count)]
    idle: queue.LifoQueue[Worker] = queue.LifoQueue()
    for worker in reversed(workers):
        idle.put(worker)

    def with_worker(task: Callable[[Worker], Any]) -> Any:
        worker = idle.get()
        try:
            return task(worker)
        finally:
            idle.put(worker)

    threads = ThreadPoolExecutor(count)
    try:
        yield lambda task: threads.submit(with_worker, task)
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
        for worker in workers:
            worker.stop()


def parallel_map[Item, Result](
    function: Callable[[Item], Result], items: Sequence[Item], workers: int
) -> Iterator[Result]:
    """`map` in up to `workers` processes. With one worker or one item, this process does the work."""
    if min(workers, len(items)) < 2:
        yield from map(function, items)
        return

    def task(item: Item, worker: Worker) -> Result:
        return worker.call(function, item)

    with worker_pool(min(workers, len(items))) as submit:
        for future in [submit(partial(task, item)) for item in items]:
            yield future.result()


def _send(message: object, stream: IO[bytes]) -> None:
    stream.write(pickle.dumps(message))
    stream.flush()


def _serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides
    # What it starts may be another Python, which must not import from ours.
    del os.environ["PYTHONPATH"]
    if paths := os.environ.pop(_USERS_PATHS):
        os.environ["PYTHONPATH"] = paths
    requests, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)  # whatever a library reads must not be a request,
    os.dup2(2, 1)  # and whatever it prints must not be an answer
    calls: queue.Queue[bytes] = queue.Queue()

    def listen() -> None:
        with suppress(EOFError, pickle.UnpicklingError):
            while True:
                calls.put(pickle.load(requests))
        # The parent is gone, and another run may want the folder.
        if os.getpgrp() == os.getpid():
            os.killpg(0, signal.SIGKILL)
        os._exit(1)

    threading.Thread(target=listen, daemon=True).start()
    while True:
        try:
            _send((pickle.loads(calls.get())(), None), answers)
        except Exception as error:
            error.add_note(f"In a worker:\n{traceback.format_exc()}")
            _send((None, error), answers)
