"""Predictions that a Python caller holds as a list or a Series."""

import re
from collections.abc import Sequence
from os import PathLike
from os.path import exists
from typing import Any

import pandas as pd

from reinflect.corpus.tables.columns import TITLES
from reinflect.corpus.tables.headers import name_columns
from reinflect.errors import ReinflectError
from reinflect.progress import log

_LIKE_A_PATH = re.compile(r".*(/.*|\.[a-z]{2,5})")


def are_forms(entries: Sequence[object]) -> bool:
    """Whether a list holds one system's forms, and not a file, folder or table for each system."""
    if any(isinstance(entry, tuple | PathLike | dict | pd.DataFrame | pd.Series) for entry in entries):
        return False
    paths = [isinstance(entry, str) and _is_path(entry) for entry in entries]
    return bool(entries) and entries != ["-"] and 2 * sum(paths) <= len(paths)


def _is_path(text: str) -> bool:
    return bool(_LIKE_A_PATH.fullmatch(text)) or exists(text)  # noqa: PTH110


def in_gold_order(predictions: Any, gold: object, rows: int, place: str) -> Any:
    """A Series, or a table without tags, aligned with gold by its index. Anything else, as it is."""
    if isinstance(predictions, pd.Series):
        predictions = predictions.to_frame("prediction")
    elif not isinstance(predictions, pd.DataFrame) or not _lacks_keys(predictions):
        return predictions
    wanted = gold.index if isinstance(gold, pd.DataFrame) else pd.RangeIndex(rows)
    given, plain = predictions.index, pd.RangeIndex(len(predictions))
    if given.equals(wanted):
        return predictions
    if (
        given.is_unique
        and wanted.isin(given).all()
        and (isinstance(gold, pd.DataFrame) or len(given) == rows)
    ):
        if given.equals(plain) and not wanted.is_monotonic_increasing:
            log.warning("%s are aligned with gold by index. To match them by position, give a list", place)
        return predictions.loc[wanted]
    if given.equals(plain) or (not isinstance(gold, pd.DataFrame) and given.is_monotonic_increasing):
        return predictions  # one of the two has no labels of its own
    raise ReinflectError(
        "their index is not gold's. Give them gold's index, or give a list in gold's order", place
    )


def _lacks_keys(table: pd.DataFrame) -> bool:
    named = name_columns(list(map(str, table.columns)), TITLES)
    return table.shape[1] == 1 or (
        "prediction" in named and named.keys() <= {"prediction", "gold", "target", "form"}
    )
