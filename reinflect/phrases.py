"""Counts and lists in words, for messages and reports."""

from collections.abc import Sequence


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


def and_more(named: str, others: int) -> str:
    return f"{named} and {others:,} more" if others > 0 else named


def listed(names: Sequence[str], most: int = 8) -> str:
    """`a, b and c`, or past the limit `a, b and 5 more`."""
    if len(names) > most:
        return and_more(", ".join(names[: most - 1]), len(names) - most + 1)
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
