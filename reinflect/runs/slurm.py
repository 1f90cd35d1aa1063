"""Dask workers as Slurm jobs. They talk over TLS, and one that reaches its wall time is replaced."""

import itertools
import logging
import re
import shlex
import subprocess
import tempfile
import time
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import Annotated, Any

from reinflect.errors import ReinflectError, require_extra
from reinflect.progress import log
from reinflect.runs.cluster import dask_workers
from reinflect.runs.spec import RunSpec
from reinflect.runs.workers import Workers
from reinflect.validation import Range, checked_value

# Dask serves HTTP even without a dashboard, on all interfaces unless it is given an address.
_HTTP = "127.0.0.1:0"
_OURS = ("jobs", "cores", "security", "shared_temp_directory")
_OF_THE_SCHEDULER = ("scheduler_options", "silence_logs", "name")
_SECONDS_BETWEEN_QUERIES = 10
_MOST_FALSE_STARTS = 3


def slurm_script(spec: RunSpec) -> str:
    """What each Slurm job runs. Making it starts nothing, and refuses a wrong [slurm] section."""
    require_extra("cluster", "distributed", "dask_jobqueue", "cryptography")
    for name in ("jobs", "cores"):
        checked_value(f"{name} of [slurm]", spec.slurm.get(name, 1), Annotated[int, Range(1, 10_000)])
    checked_value("scheduler_options of [slurm]", spec.slurm.get("scheduler_options", {}), dict[str, Any])
    security = _security(spec, Path("CERTIFICATES"))
    return _job(spec, f"{_protocol(security)}SCHEDULER", "reinflect", security).job_script()


@contextmanager
def slurm_workers(spec: RunSpec) -> Iterator[Workers]:
    from dask_jobqueue import SLURMCluster

    with ExitStack() as stack:
        shared = Path(spec.slurm.get("shared_temp_directory", spec.out)).expanduser().resolve()
        private = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix=".partial-tls-", dir=shared)))
        security = _security(spec, private)
        if security is None:
            log.warning("without TLS, anyone who reaches the scheduler's port can run code as you")
        elif spec.slurm.get("security", True) is True:
            _write_throwaway_certificate(private)
        passed_on = (*_OF_THE_SCHEDULER, "memory", "interface")
        options = {name: value for name, value in spec.slurm.items() if name in passed_on}
        options.setdefault("silence_logs", logging.CRITICAL)
        # How often a job may lose its worker is for cluster.py to say, as it may get on by checkpoints.
        scheduler = {"dashboard": False, "dashboard_address": _HTTP, "allowed_failures": 10**6}
        options["scheduler_options"] = scheduler | spec.slurm.get("scheduler_options", {})
        try:
            cluster = stack.enter_context(
                SLURMCluster(cores=1, protocol=_protocol(security), security=security, **options)
            )
        except (OSError, RuntimeError, TypeError, ValueError) as error:
            raise ReinflectError(f"the scheduler for [slurm] cannot start: {error}") from None
        jobs = stack.enter_context(closing(_SlurmJobs(spec, cluster.scheduler, security)))
        yield stack.enter_context(dask_workers(cluster, jobs.tend))


def _security(spec: RunSpec, folder: Path) -> Any:
    """By default, all sides show the one certificate in `folder`, and trust no other."""
    from distributed.security import Security

    given = checked_value("security of [slurm]", spec.slurm.get("security", True), bool | dict | Security)
    if given is True:
        given = {"tls_ca_file": str(folder / "cert.pem")}
        for role, part in itertools.product(("scheduler", "worker", "client"), ("cert", "key")):
            given[f"tls_{role}_{part}"] = str(folder / f"{part}.pem")
    try:
        security = Security(require_encryption=True, **given) if isinstance(given, Mapping) else given or None
    except TypeError as error:
        raise ReinflectError(f"security of [slurm]: {error}") from None
    for table in (spec.slurm, spec.slurm.get("scheduler_options", {})):
        if not _protocol(security).startswith(str(table.get("protocol", ""))):
            raise ReinflectError("[slurm] takes no protocol: it is TLS, or TCP with security = false")
    return security


def _protocol(security: Any) -> str:
    return "tls://" if security else "tcp://"


def _write_throwaway_certificate(folder: Path) -> None:
    from distributed.security import Security

    made = Security.temporary()
    for part, text in {"cert": made.tls_worker_cert, "key": made.tls_worker_key}.items():
        (folder / f"{part}.pem").touch(0o600)
        (folder / f"{part}.pem").write_text(text)


def _job(spec: RunSpec, scheduler: str, name: str, security: Any) -> Any:
    """A Slurm job is one worker that takes one of our jobs at a time, with all its cores."""
    from dask_jobqueue.slurm import SLURMJob

    options = {"job_name": "reinflect", "job_cpu": spec.slurm.get("cores", 1), "processes": 1, "nanny": False}
    options |= {key: value for key, value in spec.slurm.items() if key not in _OURS + _OF_THE_SCHEDULER}
    arguments = ["--no-dashboard", "--dashboard-address", _HTTP]
    for key, path in (security.get_tls_config_for_role("worker") if security else {}).items():
        if path and key != "ciphers":
            arguments += [f"--tls-{key.replace('_', '-')}", shlex.quote(path)]
    try:
        options["worker_extra_args"] = arguments + options.get("worker_extra_args", [])
        return SLURMJob(scheduler, name=name, cores=1, **options | {"protocol": _protocol(security)})
    except (TypeError, ValueError) as error:
        raise ReinflectError(f"the [slurm] section is not what dask-jobqueue takes: {error}") from None


class _SlurmJobs:
    """Keeps Slurm jobs in the queue. dask-jobqueue waits for ever on one that ended or was refused."""

    def __init__(self, spec: RunSpec, scheduler: Any, security: Any):
        self._spec, self._security = spec, security
        self._address = scheduler.contact_address or scheduler.address
        self._names = (f"reinflect-{number}" for number in itertools.count())
        self._ids: dict[str, str] = {}  # Slurm's, by the worker's name
        self._joined: set[str] = set()
        self._scheduler = scheduler
        self._false_starts, self._unfinished, self._queried = 0, 0, time.monotonic()

    def tend(self, unfinished: int) -> None:
        present = {worker.name for worker in list(self._scheduler.workers.values())}
        self._joined |= present
        for name in self._ended(present):
            _run("scancel", self._ids.pop(name))
            if name not in self._joined:
                self._false_starts += 1
            else:
                self._false_starts = 0
                log.info("a Slurm job has ended, as at its wall time. Another takes over")
        if unfinished != self._unfinished:
            self._false_starts, self._unfinished = 0, unfinished
        if self._false_starts < _MOST_FALSE_STARTS:
            while len(self._ids) < min(self._spec.slurm.get("jobs", 1), unfinished):
                self._submit()
        elif not self._ids:
            raise ReinflectError(
                f"{self._false_starts} Slurm jobs ended before they did any work. Slurm's log files say why: "
                f"the nodes need this Python, the run's folder, and a way to {self._address}"
            )

    def _ended(self, present: set[str]) -> list[str]:
        ended = [name for name in self._ids if name in self._joined and name not in present]
        waiting = {name: number for name, number in self._ids.items() if name not in self._joined}
        if waiting and time.monotonic() - self._queried > _SECONDS_BETWEEN_QUERIES:
            self._queried = time.monotonic()
            queue = _run("squeue", "--noheader", "--format=%i", f"--jobs={','.join(waiting.values())}")
            if queue.returncode == 0 or "Invalid job id" in queue.stderr:
                ended += [name for name, number in waiting.items() if number not in queue.stdout.split()]
        return ended

    def _submit(self) -> None:
        name = next(self._names)
        with _job(self._spec, self._address, name, self._security).job_file() as script:
            answer = _run("sbatch", script)
        number = re.search(r"\d+", answer.stdout)
        if answer.returncode or not number:
            raise ReinflectError(f"sbatch took no job: {(answer.stderr or answer.stdout).strip()}")
        self._ids[name] = number[0]
        log.info("submitted Slurm job %s", number[0])

    def close(self) -> None:
        for number in self._ids.values():
            _run("scancel", number)


def _run(*command: str) -> subprocess.CompletedProcess[str]:
    with suppress(FileNotFoundError):
        return subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    return subprocess.CompletedProcess(command, 127, "", f"there is no {command[0]} on this machine")
