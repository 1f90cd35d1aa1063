"""What a system is. Ours and a user's own meet this one protocol, and need not inherit from it."""

from collections.abc import Iterable, Mapping, Set
from typing import Any, Protocol, runtime_checkable

import pandas as pd

from reinflect.errors import ReinflectError

_KEY = ["lemma", "tags"]


class Predicting(Protocol):
    def predict(self, rows: pd.DataFrame, /) -> Any:
        """A form for each row of lemma and tags: a list, or a table with the column `form`."""


@runtime_checkable
class System(Predicting, Protocol):
    def fit(self, train: pd.DataFrame, dev: pd.DataFrame, seed: int, /) -> object:
        """Learn from tables of lemma, form and tags. `dev` may be empty."""


def forms_of(system: Predicting, rows: pd.DataFrame) -> list[str]:
    """What `system` predicts for `rows`, which is checked to be one text for each, in their order."""
    rows = rows.reset_index(drop=True)
    answer = system.predict(rows.copy())
    if isinstance(answer, pd.DataFrame) and "form" in answer:
        answer = _by_key(answer, rows) if set(_KEY) <= set(answer) else answer["form"]
    if not isinstance(answer, Iterable) or isinstance(answer, str | bytes | Mapping | Set | pd.DataFrame):
        raise ReinflectError(f"predict must return a form for each row, not a {type(answer).__name__}")
    if isinstance(answer, pd.Series) and set(answer.index) == set(rows.index):
        answer = answer.sort_index()  # it may have been sorted or grouped
    forms = list(answer)
    if len(forms) != len(rows):
        raise ReinflectError(f"predict returned {len(forms):,} forms for {len(rows):,} rows")
    for lemma, form in zip(rows["lemma"].tolist(), forms, strict=True):
        if not isinstance(form, str):
            raise ReinflectError(f"predict must return text, and returned {form!r:.40} for '{lemma}'")
    return forms


def _by_key(answer: pd.DataFrame, rows: pd.DataFrame) -> list[Any]:
    """A table says which row each form is for, so its order does not matter."""
    asked, given = (
        list(zip(table["lemma"].tolist(), table["tags"].tolist(), strict=True)) for table in (rows, answer)
    )
    if asked == given or len(asked) != len(given):  # the caller refuses another length
        return answer["form"].tolist()
    forms = dict(zip(given, answer["form"].tolist(), strict=True))
    try:
        return [forms[key] for key in asked]
    except KeyError as missing:
        raise ReinflectError(f"the table that predict returned has no row for {missing}") from None
