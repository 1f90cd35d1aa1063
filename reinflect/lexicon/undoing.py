"""From a word back to the lemmas that it could have, by undoing the changes that training shows."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import lru_cache

import pandas as pd

from reinflect.morphology.patterns import Pattern, Side, pattern

_MOST_PIECES = 3  # that a lemma and a form share; matching more takes long, and they seldom recur


class Undoer:
    def __init__(self, rows: pd.DataFrame):
        self._in_bundle = rows["tags"].value_counts().to_dict()
        # By how the form begins and ends: each pattern, and how often each bundle has it.
        self._patterns: dict[tuple[object, object], dict[Pattern, Counter[str]]] = defaultdict(dict)
        for lemma, form, tags in rows[["lemma", "form", "tags"]].to_numpy():
            _, written = found = pattern(lemma, form)
            if 0 < len(written) // 2 <= _MOST_PIECES:
                self._patterns[written[0], written[-1]].setdefault(found, Counter())[tags] += 1
        self._beginnings = {beginning for beginning, _ in self._patterns}

    def analyses(self, word: str) -> Iterator[tuple[str, str, float]]:
        """Lemma, tags, and the log of the share of that bundle's rows that change so."""
        beginnings = [word[:end] for end in range(len(word)) if word[:end] in self._beginnings]
        for beginning in beginnings:
            for start in range(len(beginning) + 1, len(word) + 1):
                for found, bundles in self._patterns.get((beginning, word[start:]), {}).items():
                    if lemma := _undone(found, word):
                        for tags, count in bundles.items():
                            yield lemma, tags, math.log(count / self._in_bundle[tags])


def _undone(change: Pattern, word: str) -> str:
    lemma, form = change
    match = _expression(form).fullmatch(word)
    return "".join(part if isinstance(part, str) else match[f"n{part}"] for part in lemma) if match else ""


@lru_cache(maxsize=100_000)
def _expression(form: Side) -> re.Pattern[str]:
    return re.compile(
        "".join(re.escape(part) if isinstance(part, str) else f"(?P<n{part}>.+)" for part in form)
    )
