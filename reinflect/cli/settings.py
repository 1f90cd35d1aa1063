"""A system's settings, as the command line takes them."""

from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from reinflect.errors import ReinflectError


def given_settings(assignments: Iterable[str], **flags: Any) -> dict[str, Any]:
    """Settings from NAME=VALUE texts, and from the flags that were given. Commas make a list."""
    values = {name: value for name, value in flags.items() if value is not None}
    for assignment in assignments:
        name, equals, text = (part.strip() for part in assignment.partition("="))
        if not equals:
            raise ReinflectError(f"--set {assignment}: write NAME=VALUE, such as dropout=0.2")
        typed = [_typed(part.strip()) for part in text.split(",")]
        value = typed if len(typed) > 1 else typed[0]
        name = name.replace("-", "_")
        if name in values and values[name] != value:
            raise ReinflectError(f"{name} is given twice, as {values[name]} and as {text}")
        values[name] = value
    return values


def _typed(text: str) -> Any:
    for kind in (int, float):
        with suppress(ValueError):
            return kind(text)
    return {"true": True, "false": False}.get(text.lower(), text)
