"""What letters alone tell: whether a string looks like a lemma, and a word like the forms of a cell."""

import math
from collections import Counter
from collections.abc import Iterable
from functools import cache

import pandas as pd

_ORDER = 3
_BACK_OFF = 0.4
_LONGEST_EDGE = 5
_SHORTER_EDGE_COUNTS_AS = 3  # forms


class LemmaShapes:
    """How much a string looks like a lemma: a model of letter trigrams."""

    def __init__(self, lemmas: Iterable[str]):
        self._counts = Counter(
            padded[end - size : end]
            for padded in map(_padded, lemmas)
            for end in range(1, len(padded) + 1)
            for size in range(min(end, _ORDER) + 1)
        )
        self.log_probability = cache(self._log_probability)

    def _log_probability(self, lemma: str) -> float:
        padded, total = _padded(lemma), 0.0
        for end in range(_ORDER, len(padded) + 1):
            probability = 1 / 100
            for size in range(1, _ORDER + 1):
                gram = padded[end - size : end]
                if seen := self._counts[gram[:-1]]:
                    probability = _BACK_OFF * probability + (1 - _BACK_OFF) * self._counts[gram] / seen
            total += math.log(probability)
        return total


def _padded(lemma: str) -> str:
    return "\t" * (_ORDER - 1) + lemma + "\n"


class Edges:
    """How the forms of each bundle begin and end. This holds where a network has the stem wrong."""

    def __init__(self, rows: pd.DataFrame):
        self._in_bundle = Counter(
            (edge, tags)
            for form, tags in rows[["form", "tags"]].to_numpy()
            for side in _edges(form)
            for edge in side
        )
        self._in_all: Counter[str] = Counter()
        for (edge, _), count in self._in_bundle.items():
            self._in_all[edge] += count

    def evidence(self, word: str, tags: str) -> float:
        """The log of how many times likelier the word's two edges make the bundle."""
        total = 0.0
        for empty, *longer in _edges(word):
            probability = at_first = (self._in_bundle[empty, tags] + 1) / self._in_all[empty]
            for edge in longer:
                count = self._in_bundle[edge, tags] + _SHORTER_EDGE_COUNTS_AS * probability
                probability = count / (self._in_all[edge] + _SHORTER_EDGE_COUNTS_AS)
            total += math.log(probability / at_first)
        return total


def _edges(word: str) -> tuple[list[str], list[str]]:
    """Its beginnings and its endings, from the empty one up, each with a tab where the word goes on."""
    sizes = range(min(len(word), _LONGEST_EDGE) + 1)
    return [f"^{word[:size]}\t" for size in sizes], [f"\t{word[len(word) - size :]}$" for size in sizes]
