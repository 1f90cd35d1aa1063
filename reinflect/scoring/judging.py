"""One language's table of judged items. Every figure in every report is counted from these tables."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from pandas.api.extensions import ExtensionArray

from reinflect.arrays import Flags
from reinflect.scoring.slices import SLICES


@dataclass(frozen=True)
class Coverage:
    """How one system's rows met the gold rows."""

    missing: int
    extra: int
    missing_examples: list[str]
    extra_examples: list[str]
    correct_by_other_rule: int
    edge_spaces: int  # forms that begin or end with a space where gold's does not
    # Of n-best lists: for each rank from 1 on, the number of items whose first right form has it.
    first_right: list[int] = field(default_factory=list)


@dataclass(frozen=True, eq=False)
class Judged:
    """Systems x items, stored sparsely: most predictions are the gold form, and need no row."""

    name: str
    language: str
    pair: str  # the language, or SOURCE--CODE: it has one learning curve, and one mean over splits
    condition: str  # its training size, if the language has several
    split: int | None  # which of several seeded splits
    systems: list[str]
    items: pd.DataFrame  # lemma, tags, gold, paradigm, and a column for each slice
    correct: Flags  # systems x items
    # The predictions that differ from gold's text:
    # system and item (positions), prediction, correct, distance, error_class, error_kind, evidence, labelled
    differing: pd.DataFrame
    coverage: list[Coverage]
    train_size: int | None
    keys_in_train: int
    repeated_rows: int
    gold_digest: bytes
    train_digest: bytes

    @property
    def wrong(self) -> pd.DataFrame:
        return self.differing[~self.differing["correct"].to_numpy()]

    def item_rows(self, system: int) -> pd.DataFrame:
        """Every item as one system answered it."""
        own = np.flatnonzero(self.differing["system"].to_numpy() == system)
        size = len(self.items)
        # Each column is taken from what the gold form implies, followed by this system's other forms.
        position = np.arange(size)
        position[self.differing["item"].to_numpy()[own]] = size + np.arange(len(own))
        forms = pd.concat([self.items["gold"], pd.Series(_text(self.differing["prediction"].iloc[own]))])
        columns = {
            "system": pd.array([self.systems[system]], dtype="str").take(np.zeros(size, np.intp)),
            "language": pd.array([self.name], dtype="str").take(np.zeros(size, np.intp)),
            **{name: self.items[name].array for name in ("lemma", "tags", "gold")},
            "prediction": forms.array.take(position),
            "correct": self.correct[system],
        }
        for name in ("error_class", "error_kind"):
            verdicts = self.differing[name].array[own]
            codes = np.concatenate([np.zeros(size, np.intp), verdicts.codes + 1])
            columns[name] = pd.array(["", *verdicts.categories], dtype="str").take(codes[position])
        return pd.DataFrame(columns, copy=False)

    def error_rows(self, wrong: pd.DataFrame | None = None) -> pd.DataFrame:
        """The wrong predictions, or the given ones of them, with their words, evidence and slices."""
        wrong = self.wrong if wrong is None else wrong
        items = self.items.iloc[wrong["item"].to_numpy()]
        columns = {
            "system": pd.array(self.systems, dtype="str").take(wrong["system"].to_numpy()),
            "language": pd.array([self.name], dtype="str").take(np.zeros(len(wrong), np.intp)),
            **{name: items[name].array for name in ("lemma", "tags", "gold")},
            **{name: _text(wrong[name]) for name in ("prediction", "error_class", "error_kind", "evidence")},
            "distance": wrong["distance"].to_numpy(),
            **{one.column: _text(items[one.column]) for one in SLICES.values() if not one.per_language},
        }
        return pd.DataFrame(columns, copy=False)


def _text(column: pd.Series) -> ExtensionArray:
    """A categorical column as text, empty where it has no value."""
    return column.array.categories.astype("str").array.take(
        column.array.codes, allow_fill=True, fill_value=""
    )


def digest(blocks: Iterable[bytes]) -> bytes:
    return hashlib.sha256(b"".join(blocks)).digest()
