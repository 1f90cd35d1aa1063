"""Step 2's candidates: the words and affixes in a window around a translated ground noun."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse

from reinflect.adpositions.markers.association import incidence
from reinflect.adpositions.markers.segments import Segmentation
from reinflect.adpositions.markers.texts import Tokens
from reinflect.arrays import Integers

WINDOW = 3
# Segmenters often cut inside a case ending, as in Hungarian -ba-n, so adjacent affixes also count as one.
_LONGEST_RUN = 3
# An affix that is cut off this many words is also looked for on the words where the segmenter missed it.
_PRODUCTIVE = 10
_JOINERS = "-'\u200c\u200d"


class Candidate(NamedTuple):
    side: int  # -1 before the noun, 0 on it, 1 after it
    form: str  # a word, -suffix or prefix-


def is_affix(form: str) -> bool:
    return form.startswith("-") or form.endswith("-")


def _runs(affixes: tuple[str, ...], outer: int) -> Iterator[str]:
    """Adjacent affixes joined. A lone letter counts only at the word's edge, which is index `outer`."""
    for start in range(len(affixes)):
        for stop in range(start + 1, min(start + _LONGEST_RUN, len(affixes)) + 1):
            run = "".join(affixes[start:stop]).strip(_JOINERS)
            if len(run) > 1 or (run and start <= outer < stop):
                yield run


def affixes_by_word(segmentation: Segmentation, vocabulary: list[str]) -> list[list[str]]:
    """The affixes that each word may carry, as -suffix and prefix-."""
    cut = []
    for word in vocabulary:
        prefixes, _, suffixes = segmentation.get(word, ((), word, ()))
        before = [f"{run}-" for run in _runs(prefixes, 0)]
        cut.append(before + [f"-{run}" for run in _runs(suffixes, len(suffixes) - 1)])
    counts = Counter(affix for affixes in cut for affix in affixes)
    productive = {affix for affix, count in counts.items() if count >= _PRODUCTIVE}
    for word, affixes in zip(vocabulary, cut, strict=True):
        edges = (edge for size in range(2, len(word) - 1) for edge in (f"{word[:size]}-", f"-{word[-size:]}"))
        affixes[:] = dict.fromkeys([*affixes, *(edge for edge in edges if edge in productive)])
    return cut


@dataclass(frozen=True)
class Windows:
    """The candidates around some target tokens."""

    candidates: list[Candidate]
    found: dict[int, list[tuple[int, int]]]  # a noun's token: (candidate, the token that bears it)

    def matrix(self, groups: list[Integers]) -> sparse.csr_array:
        """Which candidates are around any token of each group."""
        cells = [
            (row, candidate)
            for row, tokens in enumerate(groups)
            for token in tokens.tolist()
            for candidate, _ in self.found[token]
        ]
        rows, columns = np.array(cells, int).reshape(-1, 2).T
        return incidence(rows, columns, (len(groups), len(self.candidates)))


def windows_around(nouns: Integers, target: Tokens, affixes: list[list[str]]) -> Windows:
    """Windows end at punctuation, since a marker is in its noun's clause."""
    ids: dict[Candidate, int] = {}
    of_word: dict[tuple[int, int], list[int]] = {}

    def candidates(word: int, side: int) -> list[int]:
        if (word, side) not in of_word:
            forms = [target.vocabulary[word], *affixes[word]] if side else affixes[word]
            of_word[word, side] = [ids.setdefault(Candidate(side, form), len(ids)) for form in forms]
        return of_word[word, side]

    words, clauses = target.word.tolist(), target.clause.tolist()
    found = {
        noun: [
            (candidate, at)
            for at in range(max(0, noun - WINDOW), min(len(words), noun + WINDOW + 1))
            if clauses[at] == clauses[noun]
            for candidate in candidates(words[at], (at > noun) - (at < noun))
        ]
        for noun in nouns.tolist()
    }
    return Windows(list(ids), found)
