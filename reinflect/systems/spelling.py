"""How a model spells words inside: in its training data's Unicode form, and one character to a sound."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import pandas as pd

from reinflect.errors import ReinflectError
from reinflect.morphology.syllables import as_letters, as_syllables
from reinflect.systems.settings import Settings

_FIRST_SYMBOL, _MOST_SEGMENTS = 0xF0000, 60_000  # Unicode's plane for private use


@dataclass
class Spelling:
    normal_form: Literal["NFC", "NFD"] | None = None  # None if the training lemmas keep to neither
    segments: list[str] | None = None  # of words with spaces between them; it grows as new ones are met
    split_syllables: bool = False

    def normalised(self, words: Sequence[str]) -> list[str]:
        form = self.normal_form
        return list(words) if form is None else [unicodedata.normalize(form, word) for word in words]

    def inside(self, words: Sequence[str]) -> list[str]:
        if self.segments is None:
            return list(map(as_letters, words) if self.split_syllables else words)
        split = [word.split() for word in words]
        self.segments += sorted(set().union(*split).difference(self.segments))
        if len(self.segments) > _MOST_SEGMENTS:
            raise ReinflectError(f"there are over {_MOST_SEGMENTS:,} segments. Are spaces between them?")
        symbols = {segment: chr(number) for number, segment in enumerate(self.segments, _FIRST_SYMBOL)}
        return ["".join([symbols[segment] for segment in word]) for word in split]

    def outside(self, words: Sequence[str]) -> list[str]:
        if self.segments is None:
            return list(map(as_syllables, words) if self.split_syllables else words)
        return [" ".join([self.segments[ord(symbol) - _FIRST_SYMBOL] for symbol in word]) for word in words]

    def rows_inside(self, rows: pd.DataFrame) -> pd.DataFrame:
        if self.segments is None and not self.split_syllables:
            return rows
        return rows.assign(**{name: self.inside(rows[name].tolist()) for name in ("lemma", "form")})

    def rows_outside(self, rows: pd.DataFrame) -> pd.DataFrame:
        return rows.assign(**{name: self.outside(rows[name].tolist()) for name in ("lemma", "form")})


def spelling_of(rows: pd.DataFrame, settings: Settings, parent: Spelling | None = None) -> Spelling:
    """The spelling of training rows. A parent's segments keep their symbols, for fine-tuning."""
    spelling = Spelling()
    text = "\n".join(rows["lemma"].unique().tolist())
    if unicodedata.is_normalized("NFC", text):
        spelling.normal_form = "NFC"
    elif unicodedata.is_normalized("NFD", text):
        spelling.normal_form = "NFD"
    if settings.segments:
        if " " not in text:
            raise ReinflectError(
                "`segments` is for words with spaces between their segments; these have none"
            )
        spelling.segments = list(parent.segments or []) if parent else []
    elif settings.split_syllables:
        words = "\n".join([text, *rows["form"].unique().tolist()])
        letters = as_letters(words)
        reversible = as_syllables(letters) == words
        spelling.split_syllables = reversible and (parent.split_syllables if parent else letters != words)
    return spelling
