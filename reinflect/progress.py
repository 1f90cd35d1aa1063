"""Notes, warnings and progress bars. All go to standard error, and users' text stays text."""

import logging
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from functools import cache
from typing import Protocol

lazy from rich.console import Console
lazy from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

log = logging.getLogger("reinflect")

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_SECONDS_BETWEEN_LINES = 30


def printable(text: str) -> str:
    """Spell out the characters that a terminal would obey instead of showing."""
    return _CONTROL.sub(lambda match: f"<U+{ord(match[0]):04X}>", text)


@cache
def stderr() -> Console:
    return Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)


class Update(Protocol):
    def __call__(self, done: float, status: str | None = None) -> None: ...


@contextmanager
def progress(title: str, total: float) -> Iterator[Update]:
    """A bar with a status and the time left. Without a terminal, a logged line twice a minute."""
    if not stderr().is_terminal:
        yield _logged_lines(title, total)
        return
    columns = (
        TextColumn("{task.description}", markup=False),
        BarColumn(bar_width=20),
        TaskProgressColumn(),
        TextColumn("{task.fields[status]}", markup=False),
        TimeRemainingColumn(),
    )
    with Progress(*columns, console=stderr(), transient=True, refresh_per_second=2) as bar:
        task = bar.add_task(printable(title), total=total, status="")

        def update(done: float, status: str | None = None) -> None:
            bar.update(task, completed=done)
            if status is not None:
                bar.update(task, status=printable(status))

        yield update


def _logged_lines(title: str, total: float) -> Update:
    started = shown = time.monotonic()
    latest = ""

    def update(done: float, status: str | None = None) -> None:
        nonlocal shown, latest
        latest = latest if status is None else status
        now = time.monotonic()
        if now - shown >= _SECONDS_BETWEEN_LINES and done > 0:
            shown = now
            left = timedelta(seconds=round((now - started) * (total - done) / done))
            log.info("%s: %.0f%%  %s  %s left", title, 100 * done / total, latest, left)

    return update
