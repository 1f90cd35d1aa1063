"""Whether a training may start from the prior."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from reinflect.systems.neural.prior.file import SHAPE, read_prior
from reinflect.systems.neural.prior.recognition import recognised


def seen_language(rows: pd.DataFrame) -> str | None:
    """The prior's name for a language of `rows` that it was trained on. Its test items may be in there."""
    found = (recognised(own, read_prior().languages) for _, own in rows.groupby("language"))
    return next(filter(None, found), None)


def why_from_scratch(asked: Mapping[str, Any], rows: pd.DataFrame) -> str:
    """A note on why the prior cannot be used for `rows` with the settings `asked`, or nothing."""
    for name, value in SHAPE.items():
        if asked.get(name, value) != value:
            return f"trained from scratch, since the prior's {name} is {value}"
    if language := seen_language(rows):
        return f"trained from scratch, since the prior has seen words of this language (as {language})"
    return ""
