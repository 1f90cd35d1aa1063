"""The organisers' non-neural baseline: prefix and suffix rewrites, counted for each tag bundle."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from reinflect.systems.builtin import BuiltIn
from reinflect.systems.rows import spread_sample

_GAP, _SUBSTITUTION = 10, 11  # 1 and 1.1, in whole numbers so that ties are exact
_CELLS_AT_ONCE = 4_000_000
_ROWS_FOR_DIRECTION = 2000
_LONGEST_WORD = 100  # no real rule is longer, and past it the rules of a word grow as its square

Rewrite = tuple[str, str]
Columns = tuple[list[int], list[int]]


class Rules(BuiltIn):
    def fit(self, train: pd.DataFrame, dev: pd.DataFrame, seed: int) -> None:
        way = -1 if _is_prefixing(spread_sample(train, _ROWS_FOR_DIRECTION)) else 1
        lemmas, forms = ([word[::way] for word in train[name].tolist()] for name in ("lemma", "form"))
        pairs = list(zip(lemmas, forms, strict=True))
        alignments = _alignments(pairs)
        suffixes, prefixes = {}, {}
        for bundle, rows in train.groupby("tags").indices.items():
            suffixes[bundle], prefixes[bundle] = _rules(
                [(pairs[row], alignments[row]) for row in rows.tolist()]
            )
        self.stored = replace(
            self.stored, parameters={"way": way, "suffixes": suffixes, "prefixes": prefixes}
        )

    def predict(self, rows: pd.DataFrame) -> list[str]:
        way, suffixes, prefixes = (self.stored.parameters[name] for name in ("way", "suffixes", "prefixes"))
        forms = []
        for lemma, bundle in zip(rows["lemma"].tolist(), rows["tags"].tolist(), strict=True):
            word = _with_suffix(lemma[::way], suffixes.get(bundle, {}))
            forms.append(_with_prefix(word, prefixes.get(bundle, {}))[::way] or lemma)
        return forms


def _with_suffix(word: str, rules: dict[str, str]) -> str:
    """By the longest rule that fits."""
    for start in range(len(word) + 1):
        if word[start:] in rules:
            return word[:start] + rules[word[start:]]
    return word


def _with_prefix(word: str, rules: dict[str, str]) -> str:
    """By the first rule that fits."""
    for old, new in rules.items():
        if word.startswith(old):
            return new + word[len(old) :]
    return word


def _rules(aligned: list[tuple[Rewrite, Columns]]) -> tuple[dict[str, str], dict[str, str]]:
    """One bundle's suffix rules, and its prefix rules with the commonest first.

    A rule that changes no answer is left out. With it, the rules would spell out every training row.
    """
    prefixes, suffixes = [], []
    for (lemma, form), (in_lemma, in_form) in aligned:
        prefixes.append((lemma[: in_lemma[0]], form[: in_form[0]]))
        cuts = zip(in_lemma[-_LONGEST_WORD:], in_form[-_LONGEST_WORD:], strict=True)
        suffixes += [(lemma[i:], form[j:]) for i, j in cuts]
    best: dict[str, tuple[int, int, str]] = {}
    for (old, new), count in Counter(suffixes).items():
        if old not in best or (count, len(new)) > best[old][:2]:
            best[old] = count, len(new), new
    longest = {old: new for old, (_, _, new) in best.items()}
    suffix_rules = {
        old: new for old, new in longest.items() if not old or old[0] + _with_suffix(old[1:], longest) != new
    }
    prefix_rules: dict[str, str] = {}
    for (old, new), _ in Counter(prefixes).most_common():
        if not old.startswith(tuple(prefix_rules)):
            prefix_rules[old] = new
    return suffix_rules, prefix_rules


def _code_points(words: list[str], size: int) -> np.ndarray:
    return np.array(words, f"U{size}").view(np.int32).reshape(len(words), size).T


def _alignments(pairs: list[Rewrite]) -> list[Columns]:
    """For each pair, where each column of its alignment begins in lemma and form, from the stem on.

    The published scores depend on this very alignment: its costs, and which way its ties fall.
    """
    found: list[Columns] = [([], [])] * len(pairs)
    sizes = np.array([max(map(len, pair)) for pair in pairs], int) // 4 * 4 + 4
    for size in np.unique(sizes).tolist():
        alike = np.flatnonzero(sizes == size)
        for part in np.array_split(alike, 1 + len(alike) * size * size // _CELLS_AT_ONCE):
            for row, columns in zip(part, _align([pairs[row] for row in part], size), strict=True):
                found[row] = columns
    return found


def _align(pairs: list[Rewrite], size: int) -> Iterator[Columns]:
    """Edit distance for many pairs at once. cost[i, j] is that of their last i and j characters."""
    if not pairs:
        return
    lemmas, forms = (_code_points([word[::-1] for word in words], size) for words in zip(*pairs, strict=True))
    gaps = np.arange(size + 1, dtype=np.int16)[:, None] * _GAP
    cost = np.empty((size + 1, size + 1, len(pairs)), np.int16)
    cost[0], cost[:, 0] = gaps, gaps
    for letters, above, row in zip(lemmas, cost[:-1], cost[1:], strict=True):
        paired = above[:-1] + (letters != forms) * np.int16(_SUBSTITUTION)
        row[1:] = np.minimum(paired, above[1:] + _GAP)
        row[:] = np.minimum.accumulate(row - gaps) + gaps

    each = np.arange(len(pairs))
    lengths = left = np.array([[len(lemma), len(form)] for lemma, form in pairs]).T
    path = [left]
    while left.any():
        i, j = left
        here = cost[i, j, each]
        substitution = (lemmas[i - 1, each] != forms[j - 1, each]) * _SUBSTITUTION
        pair = (i > 0) & (j > 0) & (cost[i - 1, j - 1, each] + substitution == here)
        insert = ~pair & (j > 0) & (cost[i, j - 1, each] + _GAP == here)
        left = left - [~insert & (i > 0), pair | insert]
        path.append(left)
    used = lengths - np.array(path)  # [columns, lemma or form, pairs]
    firsts = (used == 0).sum(0).max(0) - 1  # the leading gaps
    lasts = (used == lengths).all(1).argmax(0) + 1
    for (in_lemma, in_form), first, last in zip(
        used.T.tolist(), firsts.tolist(), lasts.tolist(), strict=True
    ):
        yield in_lemma[first:last], in_form[first:last]


def _is_prefixing(rows: pd.DataFrame) -> bool:
    """Slide each lemma along its form to fit best. Does more stick out at the start than at the end?"""
    excess = 0
    for lemma, form in zip(rows["lemma"].tolist(), rows["form"].tolist(), strict=True):
        if max(len(lemma), len(form)) > _LONGEST_WORD:
            continue
        matches = Counter(j - i for i, a in enumerate(lemma) for j, b in enumerate(form) if a == b)
        mismatches = {
            shift: max(len(form), shift + len(lemma)) - min(shift, 0) - matches[shift]
            for shift in range(-len(lemma), len(form) + 1)
        }
        shift = min(mismatches, key=mismatches.__getitem__)
        excess += abs(shift) - abs(len(form) - len(lemma) - shift)
    return excess > 0
