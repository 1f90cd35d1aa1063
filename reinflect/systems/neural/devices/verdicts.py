"""Whether a level works on a device: probed once, in a process that may crash, and then remembered."""

import hashlib
import threading
from collections.abc import Mapping
from contextlib import ExitStack, suppress

import torch
from filelock import FileLock

from reinflect.corpus.tasks.downloads import cache_folder
from reinflect.files import write_text
from reinflect.processes import Worker, WorkerDied
from reinflect.progress import log
from reinflect.systems.neural.devices import probe
from reinflect.systems.neural.devices.hardware import CPU, device_name, obstacle
from reinflect.systems.neural.levels import PLAIN, Level, level_name
from reinflect.version import __version__

SECONDS_TO_PROBE = 600  # a first compilation may take minutes

_faults: dict[str, str] = {}  # of this process, which may have no cache folder to write to


class Verdicts:
    """A context, so that the probes of several levels share one process. `again` ignores earlier verdicts."""

    def __init__(self, again: bool = False):
        self._again = again
        self._worker = Worker()

    def __enter__(self) -> Verdicts:
        return self

    def __exit__(self, *_: object) -> None:
        self._worker.stop()

    def climb(
        self, device: torch.device, network: str, wishes: Mapping[str, str]
    ) -> tuple[Level, dict[str, str]]:
        """Add each speed-up that is wished `on`, or is `auto` and works. Also gives the others' faults."""
        level, faults = PLAIN, {}
        for speed_up, wish in wishes.items():
            if wish == "auto" and (fault := self.fault(device, network, (*level, speed_up))):
                faults[speed_up] = fault
            elif wish != "off":
                level = (*level, speed_up)
        return level, faults

    def fault(self, device: torch.device, network: str, level: Level) -> str:
        """Why the level must not be used, or nothing if it agrees with the CPU."""
        if (device, level) == (CPU, PLAIN):
            return ""
        if reason := next(filter(None, (obstacle(device, speed_up) for speed_up in level)), ""):
            return reason
        key = (
            f"{device_name(device)}|{device}|{torch.__version__}|{__version__}|{network}|{level_name(level)}"
        )
        if self._again or key not in _faults:
            _faults[key] = self._cached_fault(key, device, network, level)
        return _faults[key]

    def _cached_fault(self, key: str, device: torch.device, network: str, level: Level) -> str:
        path = cache_folder() / "devices" / hashlib.sha256(key.encode()).hexdigest()[:32]
        with ExitStack() as stack:
            with suppress(OSError, UnicodeError):
                stack.enter_context(FileLock(path.with_name("lock")))  # jobs that start together probe once
                if not self._again:
                    return path.read_text("utf-8")
            log.info(
                "checking once that %s works in %s on %s", network, level_name(level), device_name(device)
            )
            fault, lasting = self._probe(device, network, level)
            if lasting:
                with suppress(OSError):
                    write_text(path, fault)
        return fault

    def _probe(self, device: torch.device, network: str, level: Level) -> tuple[str, bool]:
        """The fault, and whether it will be the same next time."""
        timer = threading.Timer(SECONDS_TO_PROBE, self._worker.stop)
        timer.daemon = True
        timer.start()
        try:
            return self._worker.call(probe.disagreement, str(device), network, level), True
        except WorkerDied:
            return "the probe crashed or hung", False
        except Exception as error:
            self._worker.stop()  # after a CUDA error, a process is of no more use
            fault = f"{type(error).__name__}: {error}".splitlines()[0]
            return fault, not any(words in fault for words in ("out of memory", "busy or unavailable"))
        finally:
            timer.cancel()
