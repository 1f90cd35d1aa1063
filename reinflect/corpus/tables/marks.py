"""How a table shows which forms are our guesses: a note on a workbook's cell, or a last column in text.

A mark names the form that it was made for. So it moves with its cell, and lapses when the form is changed.
Users keep marked files, so what is written here must stay readable.
"""

import math
import re

GUESSED = "reinflect guessed"
DOUBTED = "reinflect doubts"

_LAST_LINES = {
    GUESSED: "To confirm it, remove the cell's colour. To correct it, type over it.",
    DOUBTED: "If it is right, delete this note.",
}
_OWN_COLOUR = "The cell's own colour was"
_BULLET = "· "
_FIRST_LINE = re.compile(rf"({GUESSED}|{DOUBTED}): ([^\r\n]*) \([^()\r\n]*\)")
_ENTRY = re.compile(r"(?:(.*?) = )?(.*) \([^()]*\)", re.DOTALL)


def confidence(probability: float, flagged: bool) -> str:
    if flagged:
        return "not to be trusted"
    return "confidence unknown" if math.isnan(probability) else f"{math.floor(100 * probability)}%"


def note(kind: str, form: str, verdict: str, comment: str, own_colour: str | None) -> str:
    lines = [*filter(None, comment.splitlines()), *([f"{_OWN_COLOUR} {own_colour}"] if own_colour else [])]
    first = f"{kind}: {' '.join(form.split())} ({verdict})"
    return "\n".join([first, *(_BULLET + line for line in lines), _LAST_LINES[kind]])


def noted_form(text: str, kind: str) -> str | None:
    """The form that our part of a note is about."""
    found = _FIRST_LINE.search(text)
    return found[2] if found and found[1] == kind else None


def noted_colour(text: str) -> str | None:
    found = re.search(rf"{_OWN_COLOUR} ([-\w .]+)", text)
    return found and found[1].strip()


def without_ours(text: str) -> str:
    """What the user wrote in a note: before our part, after it, or between its lines."""
    if not (found := _FIRST_LINE.search(text)):
        return text
    ours, _, after = text[found.end() :].partition(_LAST_LINES[found[1]])
    between = [line for line in ours.splitlines() if line.strip() and not line.startswith(_BULLET)]
    return "\n".join(filter(None, [text[: found.start()].removesuffix("\n\n"), *between, after.strip()]))


def row_mark(guesses: list[tuple[str, str, str]]) -> str:
    """For a text table's last column, from each guess's label (none in a long table), form and verdict."""
    entries = (f"{label}{' = ' if label else ''}{form} ({verdict})" for label, form, verdict in guesses)
    return f"{GUESSED}: {' | '.join(entries)}"


def marked_forms(mark: str) -> list[tuple[str, str]]:
    """The labels and forms in a `row_mark`."""
    entries = re.split(r"(?<=[):]) *\|[ |]*", mark.removeprefix(GUESSED))
    found = (_ENTRY.fullmatch(entry.removeprefix(":").strip()) for entry in entries)
    return [(entry[1] or "", entry[2]) for entry in found if entry]
