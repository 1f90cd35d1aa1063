"""Transformation patterns (Shcherbakov 2020), and finding the training rows that show one."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from rapidfuzz.distance import Prefix

from reinflect.morphology.alignment import align

# Each side alternates fixed text and variable numbers, so a digit in a word is never a variable.
Side = tuple[str | int, ...]
Pattern = tuple[Side, Side]


def pattern(lemma: str, form: str) -> Pattern:
    """Lemma and form with each shared piece replaced by a variable, numbered in lemma order."""
    return pattern_of_pieces(lemma, form, align(lemma, form))


def pattern_of_pieces(lemma: str, form: str, pieces: list[tuple[int, int, int]]) -> Pattern:
    """The same, for all or some of the pieces that `align` gives."""
    if len(pieces) == 1:
        start, at, length = pieces[0]
        return (lemma[:start], 1, lemma[start + length :]), (form[:at], 1, form[at + length :])
    in_lemma = [(start, length, number) for number, (start, _, length) in enumerate(pieces, 1)]
    in_form = sorted([(at, length, number) for number, (_, at, length) in enumerate(pieces, 1)])
    return _side(lemma, in_lemma), _side(form, in_form)


def _side(word: str, variables: list[tuple[int, int, int]]) -> Side:
    parts: list[str | int] = []
    end = 0
    for start, length, number in variables:
        parts += word[end:start], number
        end = start + length
    return (*parts, word[end:])


def show_pattern(shown: Pattern) -> str:
    """`understand, understood` shows as `1an2, 1oo2`."""
    return ", ".join("".join(map(str, side)) for side in shown)


def code_points(text: str) -> NDArray[np.uint32]:
    return np.frombuffer(text.encode("utf-32-le"), dtype=np.uint32)


def _scrambled(numbers: NDArray[np.integer]) -> NDArray[np.uint64]:
    mixed = (numbers.astype(np.uint64) + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
    return (mixed ^ (mixed >> np.uint64(29))) * np.uint64(0xBF58476D1CE4E5B9)


def letter_sums(words: Sequence[str]) -> NDArray[np.uint64]:
    """A hash of each word's letters, in whatever order. No word may hold a line feed."""
    points = code_points("\n".join(words) + "\n" if words else "")
    if not len(points):
        return np.zeros(0, np.uint64)
    starts = np.flatnonzero(points == ord("\n"))[:-1] + 1
    return np.add.reduceat(_scrambled(np.arange(points.max() + 1))[points], np.append(0, starts))


class PatternIndex:
    """Finds the first of many (lemma, form) rows that has a given pattern.

    Aligning every training row would cost more than the rest of scoring. Equal patterns add and remove the
    same letters, so only rows with the same hash of those can match. The first of them nearly always does.
    """

    def __init__(self, lemmas: Sequence[str], forms: Sequence[str], bundles: NDArray[np.integer]):
        self._lemmas, self._forms = lemmas, forms
        self.form_hashes = letter_sums(forms)
        changes = self.form_hashes - letter_sums(lemmas)
        self._anywhere, self._in_bundle = _Buckets(changes), _Buckets(changes + _bundle_hashes(bundles))
        self._numbers: dict[Pattern, int] = {}
        self._by_endings: dict[tuple[str, str], int] = {}

    def find(
        self, lemmas: Sequence[str], forms: Sequence[str], bundles: NDArray[np.integer] | None = None
    ) -> NDArray[np.int64]:
        """For each pair, a row with its pattern, and with its bundle if those are given; else -1."""
        keys, buckets = letter_sums(forms) - letter_sums(lemmas), self._anywhere
        if bundles is not None:
            keys, buckets = keys + _bundle_hashes(bundles), self._in_bundle
        bucket_of = buckets.keys.get_indexer(keys)
        hopeful = np.flatnonzero(bucket_of >= 0)
        wanted = np.array([self._number(lemmas[at], forms[at]) for at in hopeful.tolist()], dtype=np.int64)
        asked, distinct = pd.factorize(bucket_of[hopeful] << 32 | wanted)
        found = [self._search(buckets, pair >> 32, pair & 0xFFFFFFFF) for pair in distinct.tolist()]
        rows = np.full(len(keys), -1)
        rows[hopeful] = np.array(found, dtype=np.int64)[asked]
        return rows

    def _search(self, buckets: _Buckets, bucket: int, wanted: int) -> int:
        first = buckets.firsts[bucket]
        if self._number(self._lemmas[first], self._forms[first]) == wanted:
            return first
        if bucket not in buckets.searches:
            buckets.searches[bucket] = {}, iter(buckets.rows(bucket))
        found, unread = buckets.searches[bucket]
        while wanted not in found and (row := next(unread, None)) is not None:
            found.setdefault(self._number(self._lemmas[row], self._forms[row]), row)
        return found.get(wanted, -1)

    def _number(self, lemma: str, form: str) -> int:
        """The same number for pairs with the same pattern."""
        stem = Prefix.similarity(lemma, form)
        rest = len(lemma) - stem
        # A shared piece longer than the shared beginning would have to contain this much of the lemma.
        if stem and (not rest or (rest <= stem and lemma[rest - 1 : stem + 1] not in form)):
            endings = lemma[stem:], form[stem:]  # and then they alone decide the pattern
            if endings not in self._by_endings:
                self._by_endings[endings] = self._numbers.setdefault(pattern(lemma, form), len(self._numbers))
            return self._by_endings[endings]
        return self._numbers.setdefault(pattern(lemma, form), len(self._numbers))


def grouped_rows(codes: NDArray[np.integer]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The rows sorted by code, and where each code's rows start."""
    # Sorting code and row as one number is several times faster than a stable argsort.
    order = np.sort(codes.astype(np.int64) << 32 | np.arange(len(codes))) & 0xFFFFFFFF
    return order, np.append(0, np.cumsum(np.bincount(codes)))


def _bundle_hashes(bundles: NDArray[np.integer]) -> NDArray[np.uint64]:
    return _scrambled(bundles + 0x110001)  # past the code points


class _Buckets:
    """The rows that have each key, in order."""

    def __init__(self, keys: NDArray[np.uint64]):
        self._bucket_of, distinct = pd.factorize(keys)
        self.keys = pd.Index(distinct)
        # Buckets are numbered as they first appear.
        self.firsts = np.flatnonzero(np.diff(np.maximum.accumulate(self._bucket_of), prepend=-1)).tolist()
        self.searches: dict[int, tuple[dict[int, int], Iterator[int]]] = {}

    @cached_property
    def _sorted(self) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        return grouped_rows(self._bucket_of)

    def rows(self, bucket: int) -> list[int]:
        order, starts = self._sorted
        return order[starts[bucket] : starts[bucket + 1]].tolist()
