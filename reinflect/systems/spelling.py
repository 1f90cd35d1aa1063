"""How a model spells words inside: in its training data's Unicode form, and one character to a sound."""

import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import pandas as pd

from reinflect.errors import ReinflectError
from reinflect.morphology.syllables import as_letters, as_syllables, kana_as_letters, letters_as_kana
from reinflect.systems.settings import Settings

_FIRST_SYMBOL, _MOST_SEGMENTS = 0xF0000, 60_000  # Unicode's plane for private use


class _Splitting(NamedTuple):
    apart: Callable[[str], str]
    together: Callable[[str], str]

    def serves(self, text: str, in_parent: bool | None) -> bool:
        """It must be reversible. A parent's choice stays; a new model splits if there is anything to."""
        letters = self.apart(text)
        return self.together(letters) == text and (letters != text if in_parent is None else in_parent)


_SYLLABLES, _KANA = _Splitting(as_letters, as_syllables), _Splitting(kana_as_letters, letters_as_kana)


@dataclass
class Spelling:
    normal_form: Literal["NFC", "NFD"] | None = None  # None if the training lemmas keep to neither
    segments: list[str] | None = None  # of words with spaces between them; it grows as new ones are met
    split_syllables: bool = False
    split_kana: bool = False

    @property
    def _splittings(self) -> list[_Splitting]:
        return [_SYLLABLES] * self.split_syllables + [_KANA] * self.split_kana

    def normalised(self, words: Sequence[str]) -> list[str]:
        form = self.normal_form
        return list(words) if form is None else [unicodedata.normalize(form, word) for word in words]

    def inside(self, words: Sequence[str]) -> list[str]:
        if self.segments is None:
            for splitting in self._splittings:
                words = list(map(splitting.apart, words))
            return list(words)
        split = [word.split() for word in words]
        self.segments += sorted(set().union(*split).difference(self.segments))
        if len(self.segments) > _MOST_SEGMENTS:
            raise ReinflectError(f"there are over {_MOST_SEGMENTS:,} segments. Are spaces between them?")
        symbols = {segment: chr(number) for number, segment in enumerate(self.segments, _FIRST_SYMBOL)}
        return ["".join([symbols[segment] for segment in word]) for word in split]

    def outside(self, words: Sequence[str]) -> list[str]:
        if self.segments is None:
            for splitting in self._splittings:
                words = list(map(splitting.together, words))
            return list(words)
        return [" ".join([self.segments[ord(symbol) - _FIRST_SYMBOL] for symbol in word]) for word in words]

    def rows_inside(self, rows: pd.DataFrame) -> pd.DataFrame:
        if self.segments is None and not self._splittings:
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
    elif settings.split_syllables or settings.split_kana:
        words = "\n".join([text, *rows["form"].unique().tolist()])
        if settings.split_syllables:
            spelling.split_syllables = _SYLLABLES.serves(words, parent.split_syllables if parent else None)
        if settings.split_kana:
            spelling.split_kana = _KANA.serves(words, parent.split_kana if parent else None)
    return spelling
