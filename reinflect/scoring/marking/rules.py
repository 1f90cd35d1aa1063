"""When two keys, or two forms, are the same."""

from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from reinflect.arrays import Integers
from reinflect.corpus import words
from reinflect.corpus.tags import bundle_key
from reinflect.errors import ReinflectError

_WORD_BOUNDARY = "_"
_PRIVATE_USE = range(0xF0000, 0x10FFFE)


@dataclass(frozen=True)
class Rule:
    exact: bool = False  # byte for byte, and row by row, as the shared tasks scored
    ignore_case: bool = False
    segments: bool = False
    # A segment of several code points goes by one private character, so that all else can count characters.
    _letters: dict[str, str] = field(default_factory=lambda: {_WORD_BOUNDARY: " "}, compare=False, repr=False)

    @property
    def opposite(self) -> Rule:
        return replace(self, exact=not self.exact)

    @property
    def signature(self) -> str:
        case, units = "|case:ignored" if self.ignore_case else "", "|units:segments" if self.segments else ""
        return f"rule:{'exact' if self.exact else 'nfc'}{case}{units}"

    def normal(self, texts: pa.LargeStringArray) -> pa.LargeStringArray:
        """The words as they are compared."""
        if self.ignore_case:
            texts = pa.array([text.casefold() for text in texts.to_pylist()], pa.large_string())
        if not self.exact:
            texts = words.nfc(pc.utf8_trim_whitespace(texts))
        if self.segments:
            spelled = ["".join(map(self._letter, text.split())) for text in texts.to_pylist()]
            texts = pa.array(spelled, pa.large_string())
        return texts

    def _letter(self, segment: str) -> str:
        if len(segment) > 1 and segment not in self._letters:
            if len(self._letters) == len(_PRIVATE_USE):
                raise ReinflectError(f"`segments=True` takes up to {len(_PRIVATE_USE):,} distinct segments")
            self._letters[segment] = chr(_PRIVATE_USE[len(self._letters)])
        return self._letters.get(segment, segment)

    def readable(self, texts: list[str]) -> list[str]:
        """Texts that quote `normal` words, with each segment spelled out again."""
        table = {ord(letter): segment for segment, letter in self._letters.items() if letter != " "}
        return [text.translate(table) for text in texts] if table else texts

    def bundle(self, tags: str) -> str:
        return tags if self.exact else bundle_key(tags)


def positions_in(values: pa.Array, known: pa.Array) -> Integers:
    return np.asarray(pc.index_in(values, known).fill_null(-1), dtype=np.int64)


def _numbered(values: pa.Array) -> tuple[Integers, pa.LargeStringArray]:
    encoded = values.dictionary_encode()
    return np.asarray(encoded.indices, dtype=np.int64), encoded.dictionary


class Keys:
    """The (lemma, bundle) keys of a table as integers, against which other tables are looked up."""

    def __init__(self, table: pd.DataFrame, rule: Rule):
        self.rule = rule
        written, lemmas = _numbered(words.column(table, "lemma"))
        merged, self.lemmas = _numbered(rule.normal(lemmas))
        self.lemma_codes = merged[written]
        written, bundles = _numbered(words.column(table, "tags"))
        merged, self.bundles = _numbered(pa.array(map(rule.bundle, bundles.to_pylist()), pa.large_string()))
        self.bundle_codes = merged[written]
        self.spellings: list[str] = bundles.take(np.unique(merged, return_index=True)[1]).to_pylist()
        self.codes = self.combine(self.lemma_codes, self.bundle_codes)

    def codes_for(self, other: Keys) -> tuple[Integers, Integers]:
        """This table's code for each lemma code and each bundle code of the other; -1 where it has none."""
        return positions_in(other.lemmas, self.lemmas), positions_in(other.bundles, self.bundles)

    def parts(self, table: pd.DataFrame) -> tuple[Integers, Integers]:
        """The lemma codes and bundle codes of another table's rows; -1 where this table lacks the value."""
        other = Keys(table, self.rule)
        lemmas, bundles = self.codes_for(other)
        return lemmas[other.lemma_codes], bundles[other.bundle_codes]

    def of(self, table: pd.DataFrame) -> Integers:
        """The key of each row of another table; -1 where this table lacks its lemma or its bundle."""
        return self.combine(*self.parts(table))

    def combine(self, lemmas: Integers, bundles: Integers) -> Integers:
        return np.where((lemmas < 0) | (bundles < 0), -1, lemmas * len(self.bundles) + bundles)
