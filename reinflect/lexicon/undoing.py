"""From a word back to the lemmas that it could have, by undoing the changes that training shows."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import islice

import pandas as pd

from reinflect.morphology.alignment import align
from reinflect.morphology.patterns import Pattern, Side, pattern_of_pieces

_MOST_PIECES = 3  # that a lemma and a form share; matching more takes long, and they seldom recur
_MOST_MATCHES = 10  # of one pattern in one word


class Undoer:
    def __init__(self, rows: pd.DataFrame):
        self._in_bundle = rows["tags"].value_counts().to_dict()
        # By how the form begins and ends: each pattern, and how often each bundle has it.
        self._patterns: dict[tuple[object, object], dict[Pattern, Counter[str]]] = defaultdict(dict)
        for lemma, form, tags in rows[["lemma", "form", "tags"]].to_numpy():
            for found in _changes(lemma, form):
                written = found[1]
                self._patterns[written[0], written[-1]].setdefault(found, Counter())[tags] += 1
        self._beginnings = {beginning for beginning, _ in self._patterns}

    def analyses(self, word: str) -> Iterator[tuple[str, str, float]]:
        """Lemma, tags, and the log of the share of that bundle's rows that change so."""
        beginnings = [word[:end] for end in range(len(word)) if word[:end] in self._beginnings]
        for beginning in beginnings:
            for start in range(len(beginning) + 1, len(word) + 1):
                for found, bundles in self._patterns.get((beginning, word[start:]), {}).items():
                    for lemma in _undone(found, word):
                        for tags, count in bundles.items():
                            yield lemma, tags, math.log(count / self._in_bundle[tags])


def _changes(lemma: str, form: str) -> list[Pattern]:
    """The pair's pattern, and that of its longest shared piece alone: short ones may be chance."""
    pieces = align(lemma, form)
    if not pieces:
        return []
    affixes = pattern_of_pieces(lemma, form, [max(pieces, key=lambda piece: piece[2])])
    return [affixes, pattern_of_pieces(lemma, form, pieces)] if 1 < len(pieces) <= _MOST_PIECES else [affixes]


def _undone(change: Pattern, word: str) -> Iterator[str]:
    lemma, form = change
    for pieces in islice(_matches(form, word), _MOST_MATCHES):
        yield "".join(part if isinstance(part, str) else pieces[part] for part in lemma)


def _matches(form: Side, word: str) -> Iterator[dict[int, str]]:
    """Each way to read `word` as `form`, as the text of its variables."""
    if len(form) == 1:
        if word == form[0]:
            yield {}
    elif word.startswith(fixed := str(form[0])):
        # The last variable takes all that the ending leaves.
        ends = [len(word) - len(str(form[2]))] if len(form) == 3 else range(len(word))
        for end in ends:
            if end > len(fixed):
                for rest in _matches(form[2:], word[end:]):
                    yield {int(form[1]): word[len(fixed) : end], **rest}
