"""Intervals and significance tests. They work on counts, so their cost does not grow with the test set."""

import math
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np
from numpy.typing import ArrayLike

from reinflect.arrays import Flags, Floats

Z = NormalDist().inv_cdf(0.975)  # of a 95% interval
SAMPLES = 10_000
_TIE = 1e-7  # a difference this small is rounding


def wilson_interval(correct: ArrayLike, n: ArrayLike) -> tuple[Floats, Floats]:
    """Low and high ends of Wilson's score interval, as percentages; NaN where n is 0."""
    hits, total = np.asarray(correct, dtype=float), np.asarray(n, dtype=float)
    total = np.where(total > 0, total, np.nan)
    centre = (hits + Z**2 / 2) / (total + Z**2)
    half = Z * np.sqrt(hits * (total - hits) / total + Z**2 / 4) / (total + Z**2)
    # Rounding must not push an end past the estimate when that is 0 or 100.
    share = hits / total
    return 100 * np.clip(centre - half, 0, share), 100 * np.clip(centre + half, share, 1)


def mcnemar(only_a: ArrayLike, only_b: ArrayLike) -> Floats:
    """Two-sided exact p, from the numbers of items that only one of two systems got right."""
    a, b = np.broadcast_arrays(np.asarray(only_a, dtype=np.int64), np.asarray(only_b, dtype=np.int64))
    n, k = (a + b).ravel(), np.minimum(a, b).ravel()
    log_factorial = np.concatenate([[0.0], np.cumsum(np.log(np.arange(1, n.max(initial=0) + 1)))])
    log_largest = log_factorial[n] - log_factorial[k] - log_factorial[n - k] - n * np.log(2)
    # The binomial tail, as a multiple of its largest term, summed until the terms no longer count.
    tail, term = np.ones(len(n)), np.ones(len(n))
    active = np.flatnonzero(k)
    while len(active):
        term[active] *= k[active] / (n[active] - k[active] + 1)
        tail[active] += term[active]
        k[active] -= 1
        active = active[(k[active] > 0) & (term[active] > 1e-17)]
    p = np.minimum(1.0, 2 * np.exp(log_largest) * tail).reshape(a.shape)
    return np.where(np.abs(a - b) <= 1, 1.0, p)


def holm(p_values: ArrayLike) -> Floats:
    """The p-values adjusted for being tested together, by Holm's step-down method."""
    p = np.asarray(p_values, dtype=float)
    order = np.argsort(p, kind="stable")
    adjusted = np.empty_like(p)
    adjusted[order] = np.minimum(1.0, np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1)))
    return adjusted


def holm_levels(p_values: ArrayLike, level: float) -> Floats:
    """The level at which Holm's method tests each p: it is under that just where `holm` is under `level`."""
    p = np.asarray(p_values, dtype=float)
    rank = np.argsort(np.argsort(p, kind="stable"))
    return level / (len(p) - np.minimum(rank, (holm(p) < level).sum()))


@dataclass(frozen=True)
class Differences:
    """Several differences, whose p-values and intervals come from one distribution and so always agree.

    That is the bootstrap's for those that are `resampled`, and a normal one for the others.
    """

    observed: Floats
    spread: Floats  # standard errors
    correction: Floats  # for continuity
    resampled: Flags
    samples: Floats  # samples x the resampled differences

    def p(self) -> Floats:
        beyond = np.abs(self.observed) - self.correction
        p = _normal_p(np.where(beyond > _TIE, beyond, 0) / np.maximum(self.spread, _TIE))
        p[self.resampled] = bootstrap_p(self.samples)
        return p

    def interval(self, levels: Floats) -> tuple[Floats, Floats]:
        """For each difference, the interval that excludes 0 just where its p is under its level."""
        half = self.correction - np.vectorize(NormalDist().inv_cdf)(levels / 2) * self.spread
        low, high = np.maximum(self.observed - half, -100), np.minimum(self.observed + half, 100)
        ordered = np.sort(np.where(np.abs(self.samples) > _TIE, self.samples, 0), axis=0)
        outside = np.maximum(0, np.ceil(levels[self.resampled] * (len(ordered) + 1) / 2).astype(int) - 2)
        columns = np.arange(len(outside))
        low[self.resampled], high[self.resampled] = ordered[outside, columns], ordered[-1 - outside, columns]
        return low, high


def _normal_p(z: Floats) -> Floats:
    return np.vectorize(math.erfc, otypes=[float])(z / math.sqrt(2))


def percentile_interval(resampled: ArrayLike) -> tuple[Floats, Floats]:
    """The central 95% of a statistic's bootstrap samples, which lie along the first axis."""
    low, high = np.quantile(np.asarray(resampled), [0.025, 0.975], axis=0)
    return low, high


def bootstrap_p(differences: ArrayLike) -> Floats:
    """Two-sided p that a difference is 0, from its bootstrap samples along the first axis.

    A tie counts for both sides, so identical systems give 1. Where no sample reaches 0, the normal tail
    takes over, or no difference could survive a correction for hundreds of tests.
    """
    resampled = np.asarray(differences)
    rarer_side = np.minimum((resampled <= _TIE).sum(axis=0), (resampled >= -_TIE).sum(axis=0))
    p = np.minimum(1.0, 2 * (rarer_side + 1) / (len(resampled) + 1))
    spread = resampled.std(axis=0)
    tail = _normal_p(np.abs(resampled.mean(axis=0)) / np.maximum(spread, _TIE))
    return np.where((rarer_side == 0) & (spread > _TIE), np.minimum(p, tail), p)


def bootstrap_sums(rows: ArrayLike, samples: int = SAMPLES, seed: int = 0) -> Floats:
    """Column sums of `rows` (items x statistics) over resampled items, as (samples x statistics).

    Every column sees the same draws, so columns of different systems are paired.
    """
    table = np.asarray(rows)
    sums = np.zeros((samples, table.shape[1]))
    if not len(table):
        return sums
    # Equal rows are interchangeable, so it is enough to draw how often each distinct row comes up.
    table = np.ascontiguousarray(table)
    whole_rows = table.view(np.dtype((np.void, table.itemsize * table.shape[1]))).ravel()
    _, first, counts = np.unique(whole_rows, return_index=True, return_counts=True)
    distinct = table[first].astype(float)
    random = np.random.default_rng(seed)
    step = max(1, 2_000_000 // len(distinct))
    for start in range(0, samples, step):
        draws = random.multinomial(len(table), counts / len(table), size=min(step, samples - start))
        sums[start : start + step] = draws @ distinct
    return sums


def half_sample_p(differences: ArrayLike, seed: int = 0) -> float:
    """SIGMORPHON 2020's test: the share of half-size resamples whose differences sum to 0 or less."""
    values, counts = np.unique(np.asarray(differences), return_counts=True)
    n = int(counts.sum())
    draws = np.random.default_rng(seed).multinomial(max(1, n // 2), counts / n, size=SAMPLES)
    return float(np.mean(draws @ values <= 1e-6))
