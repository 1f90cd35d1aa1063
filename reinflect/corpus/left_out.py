"""The account of what was given and not used: a file, a sheet, a column, rows or an option."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import asdict, dataclass

from reinflect.phrases import and_more
from reinflect.progress import log

_MOST_NAMED = 4  # for one reason
_MOST_REASONS = 12


@dataclass(frozen=True)
class LeftOut:
    what: str  # such as `verbs.xlsx, sheet "notes"`
    why: str  # without names or counts where it can be, so that many things share one line


def briefly(left_out: Iterable[LeftOut]) -> list[str]:
    """A line for each reason."""
    by_reason = defaultdict(list)
    for entry in dict.fromkeys(left_out):
        by_reason[entry.why].append(entry.what)
    lines = []
    for why, things in by_reason.items():
        named = and_more("; ".join(things[:_MOST_NAMED]), len(things) - _MOST_NAMED)
        lines.append(f"left out {named}: {why}")
    if len(lines) > _MOST_REASONS:
        lines[_MOST_REASONS:] = [f"left out more, for {len(lines) - _MOST_REASONS:,} other reasons"]
    return lines


def announce(left_out: Iterable[LeftOut]) -> None:
    for line in briefly(left_out):
        log.warning("%s", line)


def as_json(left_out: Iterable[LeftOut]) -> list[dict[str, str]]:
    return [asdict(entry) for entry in dict.fromkeys(left_out)]
