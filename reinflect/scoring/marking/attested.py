"""What a training file attests: its keys, patterns, letters and letter sequences."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from rapidfuzz.distance import Postfix, Prefix
from rapidfuzz.process import cpdist

from reinflect.arrays import Integers
from reinflect.corpus import words
from reinflect.morphology.alignment import align
from reinflect.morphology.patterns import PatternIndex, code_points, grouped_rows
from reinflect.scoring.marking.rules import Keys, Rule

_ROWS_FOR_ALTERNATIONS = 4000
_LEMMAS_FOR_AN_ALTERNATION = 3
_MEETINGS_BY_CHANCE = 5


class Attested:
    """Each index is built when it is first needed."""

    def __init__(self, table: pd.DataFrame, rule: Rule):
        self.table = table
        self.keys = Keys(table, rule)
        self.lemmas = np.array(self.keys.lemmas.to_pylist(), dtype=object)[self.keys.lemma_codes].tolist()
        self._forms = rule.normal(words.column(table, "form"))
        self.forms: list[str] = self._forms.to_pylist()
        self.patterns = PatternIndex(self.lemmas, self.forms, self.keys.bundle_codes)
        self._paradigms: dict[int, tuple[list[int], set[str]]] = {}

    def rows_with_form(self, lemma_code: int, form: str) -> Sequence[int]:
        if lemma_code < 0:
            return ()
        if lemma_code not in self._paradigms:
            rows = self._rows_of(lemma_code)
            self._paradigms[lemma_code] = rows, set(map(self.forms.__getitem__, rows))
        rows, forms = self._paradigms[lemma_code]
        return [row for row in rows if self.forms[row] == form] if form in forms else ()

    def _rows_of(self, lemma_code: int) -> list[int]:
        order, starts = self._by_lemma
        return order[starts[lemma_code] : starts[lemma_code + 1]].tolist()

    def cite(self, row: int) -> str:
        lines, tags = self._places
        return f"train line {lines[row]}: {self.lemmas[row]} → {self.forms[row]} ({tags[row].as_py()})"

    @cached_property
    def _places(self) -> tuple[Integers, pa.LargeStringArray]:
        return self.table["line"].to_numpy(), words.column(self.table, "tags")

    @cached_property
    def _by_lemma(self) -> tuple[Integers, Integers]:
        return grouped_rows(self.keys.lemma_codes)

    @cached_property
    def alphabet(self) -> frozenset[str]:
        return frozenset("".join(self.keys.lemmas.to_pylist())) | frozenset(
            map(chr, [ord(" "), *np.flatnonzero(self._letter_counts).tolist()])
        )

    @cached_property
    def _points(self) -> NDArray[np.uint32]:
        """The code points of all forms, with a space before and after each."""
        return code_points(f" {' '.join(self.forms)} ")

    @cached_property
    def letter_pairs(self) -> frozenset[str]:
        """Every two letters in a row in a form, or at its edge."""
        points = self._points.astype(np.int64)
        packed = pd.unique(points[:-1] << 32 | points[1:])
        return frozenset(chr(pair >> 32) + chr(pair & 0xFFFFFFFF) for pair in packed.tolist())

    @cached_property
    def _letter_counts(self) -> Integers:
        return np.bincount(self._points[1:-1])

    def would_meet(self, pair: str) -> bool:
        """Whether two letters are so common that, if the language let them meet, some form would show it."""
        counts = self._letter_counts
        first, second = (int(counts[point]) if point < len(counts) else 0 for point in map(ord, pair))
        return first * second >= _MEETINGS_BY_CHANCE * int(counts.sum())

    def replaces_ending(self, ending: str, letters: str) -> bool:
        """Whether several lemmas lose this ending, or one has these letters instead, as essayer, essaie."""
        lemmas = self._losing_endings.get(ending, [])
        return len(lemmas) > 1 or any(
            self.forms[row].startswith(self.lemmas[row].removesuffix(ending) + letters)
            for lemma in lemmas
            for row in self._rows_of(lemma)
        )

    def replaces_beginning(self, beginning: str, letters: str) -> bool:
        lemmas = self._losing_beginnings.get(beginning, [])
        return len(lemmas) > 1 or any(
            self.forms[row].endswith(letters + self.lemmas[row].removeprefix(beginning))
            for lemma in lemmas
            for row in self._rows_of(lemma)
        )

    @cached_property
    def _losing_endings(self) -> dict[str, list[int]]:
        return self._losing(Prefix.similarity, lambda lemma, kept: lemma[kept:])

    @cached_property
    def _losing_beginnings(self) -> dict[str, list[int]]:
        return self._losing(Postfix.similarity, lambda lemma, kept: lemma[:-kept])

    def _losing(self, shared: Callable[..., int], rest: Callable[[str, int], str]) -> dict[str, list[int]]:
        """For each part of a lemma that some form does not keep, the codes of those lemmas."""
        kept = cpdist(self.lemmas, self.forms, scorer=shared, dtype=np.int64)
        lemmas, width = self.keys.lemmas.to_pylist(), int(kept.max()) + 1
        losing = defaultdict(list)
        for cut in pd.unique((self.keys.lemma_codes * width + kept)[kept > 0]).tolist():
            losing[rest(lemmas[cut // width], cut % width)].append(cut // width)
        return losing

    @cached_property
    def usual_last_letters(self) -> dict[int, str]:
        """For each bundle's code, the letter that most of its forms end in, if there is one."""
        last = self._points[np.cumsum(np.asarray(pc.utf8_length(self._forms)) + 1) - 1]
        bundles = self.keys.bundle_codes.astype(np.int64)
        codes, pairs = pd.factorize(bundles << 32 | last)
        sizes = np.bincount(bundles)[pairs >> 32]
        usual = pairs[(2 * np.bincount(codes) > sizes) & (sizes >= _LEMMAS_FOR_AN_ALTERNATION)]
        return {pair >> 32: chr(pair & 0xFFFFFFFF) for pair in usual.tolist()}

    @cached_property
    def alternations(self) -> dict[frozenset[str], int]:
        """Pairs of letters that stand for each other in a lemma's forms, each with a row that shows it."""
        shown_by: dict[frozenset[str], dict[str, int]] = defaultdict(dict)
        # The rows with the lowest hashes, so that the order of the file does not matter.
        rows = np.arange(len(self.forms))
        if len(rows) > _ROWS_FOR_ALTERNATIONS:
            hashes = self.patterns.form_hashes
            rows = rows[hashes <= np.partition(hashes, _ROWS_FOR_ALTERNATIONS)[_ROWS_FOR_ALTERNATIONS]]
        for row in rows.tolist():
            for pair in _replaced_letters(self.lemmas[row], self.forms[row]):
                shown_by[pair].setdefault(self.lemmas[row], row)
        return {
            pair: next(iter(lemmas.values()))
            for pair, lemmas in shown_by.items()
            if len(lemmas) >= _LEMMAS_FOR_AN_ALTERNATION
        }


def _replaced_letters(lemma: str, form: str) -> list[frozenset[str]]:
    """The letters that face each other in equally long gaps before a shared piece: not in the ending."""
    pairs: list[frozenset[str]] = []
    if lemma in form:
        return pairs
    lemma_end = form_end = 0
    for start, at, length in align(lemma, form):
        if start - lemma_end == at - form_end:
            pairs += map(frozenset, zip(lemma[lemma_end:start], form[form_end:at], strict=True))
        lemma_end, form_end = start + length, at + length
    return pairs
