"""Span F1 as seqeval's default mode counts it, with intervals from resampled sentences."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

import numpy as np
from numpy.typing import ArrayLike

from reinflect.adpositions.supersenses.targets import ROLES, Role, Sentence, bio_tags, spans
from reinflect.arrays import Floats, Integers
from reinflect.scoring.statistics import bootstrap_p, bootstrap_sums, percentile_interval

LABEL_SAMPLES = 1_000
QUARTILES = ("top 25%", "25-50%", "50-75%", "bottom 25%")


@dataclass(frozen=True)
class SpanScore:
    """Percentages, and the numbers of spans behind them."""

    f1: float
    precision: float
    recall: float
    interval: tuple[float, float]
    correct: int
    predicted: int
    gold: int


@dataclass(frozen=True)
class Quartile:
    name: str
    labels: int
    gain: float | None  # mean over its labels, in points of F1


@dataclass(frozen=True)
class Gain:
    """How much better one system is than another, in points of F1."""

    other_f1: float
    gain: float
    interval: tuple[float, float]
    p: float
    quartiles: list[Quartile]


@dataclass(frozen=True)
class Tally:
    """The spans of one system in one role. Every figure is a sum over these rows."""

    sentences: int
    rows: dict[str, list[tuple[int, bool, bool, bool]]]  # by label: sentence, correct, predicted, gold

    def counts(self, label: str | None = None) -> Integers:
        """Sentences x 3: correct, predicted and gold spans."""
        chosen = self.rows.values() if label is None else [self.rows.get(label, [])]
        rows = np.array([row for rows in chosen for row in rows], dtype=np.int64).reshape(-1, 4)
        counts = np.zeros((self.sentences, 3), dtype=np.int64)
        np.add.at(counts, rows[:, 0], rows[:, 1:])
        return counts

    def f1(self, label: str | None = None) -> float:
        return float(_f1(self.counts(label).sum(axis=0)))

    def gold_frequencies(self) -> dict[str, int]:
        return {label: count for label, rows in self.rows.items() if (count := sum(row[3] for row in rows))}


def tally(gold: Iterable[Sentence], predicted: Sequence[Sentence], role: Role) -> Tally:
    rows = defaultdict(list)
    for number, pair in enumerate(zip(gold, predicted, strict=True)):
        wanted, found = (set(spans(bio_tags(sentence, role))) for sentence in pair)
        for span in wanted | found:
            rows[span[2]].append((number, span in found and span in wanted, span in found, span in wanted))
    return Tally(len(predicted), dict(rows))


def dev_f1(gold: Sequence[Sentence], predicted: Sequence[Sentence]) -> dict[str, float]:
    """Scene and function F1, without intervals."""
    return {role: tally(gold, predicted, role).f1() for role in ROLES if role != "construal"}


def score(spans: Tally, label: str | None = None, seed: int = 0) -> SpanScore:
    """The score of all spans, or of one label's."""
    counts = spans.counts(label)
    totals = counts.sum(axis=0)
    correct, predicted, gold = totals.tolist()
    sums = bootstrap_sums(counts, seed=seed) if label is None else bootstrap_sums(counts, LABEL_SAMPLES, seed)
    # A sample that happens to hold none of a rare label says nothing about it.
    sums = sums[sums.any(axis=1)] if totals.any() else sums
    precision, recall = (100 * correct / max(total, 1) for total in (predicted, gold))
    return SpanScore(float(_f1(totals)), precision, recall, _interval(_f1(sums)), correct, predicted, gold)


def gain(system: Tally, other: Tally, frequencies: Mapping[str, int] | None = None, seed: int = 0) -> Gain:
    """A paired comparison. Gold's labels are ranked by `frequencies`, or else by their frequency in gold."""
    sums = bootstrap_sums(np.hstack([system.counts(), other.counts()]), seed=seed)
    differences = _f1(sums[:, :3]) - _f1(sums[:, 3:])
    in_gold = system.gold_frequencies()
    ranking = in_gold if frequencies is None else frequencies
    labels = sorted(in_gold, key=lambda label: (-ranking.get(label, 0), label))
    quartiles = []
    for name, part in zip(QUARTILES, np.array_split(np.arange(len(labels)), 4), strict=True):
        gains = [system.f1(labels[index]) - other.f1(labels[index]) for index in part]
        quartiles.append(Quartile(name, len(gains), fmean(gains) if gains else None))
    p = float(bootstrap_p(differences))
    return Gain(other.f1(), system.f1() - other.f1(), _interval(differences), p, quartiles)


def _f1(totals: ArrayLike) -> Floats:
    correct, predicted, gold = np.asarray(totals).T
    return 200 * correct / np.maximum(predicted + gold, 1)


def _interval(samples: Floats) -> tuple[float, float]:
    low, high = percentile_interval(samples)
    return float(low), float(high)
