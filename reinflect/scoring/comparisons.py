"""Which differences between systems are real: per language, on average, and as SIGMORPHON 2020 ranked."""

from collections.abc import Mapping, Sequence
from itertools import combinations

import numpy as np
import pandas as pd

from reinflect.arrays import Floats
from reinflect.scoring.judging import Judged
from reinflect.scoring.statistics import (
    SAMPLES,
    Differences,
    bootstrap_sums,
    half_sample_p,
    holm,
    holm_levels,
    mcnemar,
)
from reinflect.scoring.summaries.pools import Pool

SIGNIFICANT = 0.05
RANKING_LEVEL = 0.005
# Past this many distinct rows of outcomes, resampling is slow, and its result is as good as normal.
_MOST_DISTINCT_OUTCOMES = 256
_MOST_RESAMPLED_PAIRS = 200
# Where two systems differ on no more items than this, the bootstrap's p is too low.
FEW_ITEMS = 30
_TESTS = ["a", "b", "difference", "low", "high", "p", "p_holm", "low_holm", "high_holm"]


def mcnemar_tests(languages: Sequence[Judged], group_of: Mapping[str, str]) -> pd.DataFrame:
    """Every pair of systems in every language, except seeds of one system. Holm's family is all of them."""
    parts = []
    for judged in languages:
        names = np.array(judged.systems, dtype=object)
        groups = pd.factorize(np.array([group_of[name] for name in names], dtype=object))[0]
        a, b = np.nonzero(np.triu(groups[:, None] != groups))
        wrong = (~judged.correct[:, ~judged.correct.all(axis=0)]).astype(float)
        both = (wrong @ wrong.T).astype(np.int64)
        alone = both.diagonal()[:, None] - both
        parts.append(
            (np.full(len(a), judged.name, dtype=object), names[a], names[b], alone[b, a], alone[a, b])
        )
    columns = map(np.concatenate, zip(*parts, strict=True))
    tests = pd.DataFrame(dict(zip(("language", "a", "b", "only_a", "only_b"), columns, strict=True)))
    p = mcnemar(tests["only_a"], tests["only_b"])
    return tests.assign(p=p, p_holm=holm(p))


def _outcomes(judged: Judged, systems: Sequence[Sequence[str]]) -> Floats:
    """Systems x items: the share of each system's seeds that got the item right."""
    return np.array(
        [judged.correct[list(map(judged.systems.index, seeds))].mean(axis=0) for seeds in systems]
    )


def deviations(
    pool: Pool, systems: Sequence[Sequence[str]], weights: Mapping[str, float], from_mean: bool = True
) -> Floats:
    """Systems x the pool's items: by how many points each item moves a weighted sum of accuracies.

    Resampling items is resampling these. An item that several data sets share has the sum of its moves.
    """
    moves = np.zeros((len(systems), pool.size))
    for judged, positions in zip(pool.datasets, pool.positions, strict=True):
        if judged.name in weights:
            outcomes = _outcomes(judged, systems)
            if from_mean:
                outcomes -= outcomes.mean(axis=1, keepdims=True)
            moves[:, positions] += outcomes * (100 * weights[judged.name] / len(positions))
    return moves


def average_tests(
    pools: Sequence[Pool], seeds: Mapping[str, Sequence[str]], weights: Mapping[str, float], seed: int
) -> pd.DataFrame:
    """A paired bootstrap of a weighted average of accuracies, which resamples the items of each language.

    `low` and `high` exclude 0 where p < 0.05, and `low_holm` and `high_holm` where `p_holm` is.
    """
    if len(seeds) < 2:
        return pd.DataFrame(columns=_TESTS)
    names, systems = np.array(list(seeds), dtype=object), list(seeds.values())
    observed = sum(
        100 * weights[judged.name] * _outcomes(judged, systems).mean(axis=1)
        for pool in pools
        for judged in pool.datasets
    )
    a, b = np.triu_indices(len(names), 1)
    differences = _differences(pools, systems, weights, np.asarray(observed), seed)
    p = differences.p()
    low, high = differences.interval(np.full(len(p), SIGNIFICANT))
    low_holm, high_holm = differences.interval(holm_levels(p, SIGNIFICANT))
    columns = names[a], names[b], differences.observed, low, high, p, holm(p), low_holm, high_holm
    return pd.DataFrame(dict(zip(_TESTS, columns, strict=True)))


def _differences(
    pools: Sequence[Pool],
    systems: Sequence[Sequence[str]],
    weights: Mapping[str, float],
    observed: Floats,
    seed: int,
) -> Differences:
    a, b = np.triu_indices(len(systems), 1)
    covariance, distinct, kept = np.zeros((len(systems), len(systems))), 0, []
    mixer = np.random.default_rng(0).random(len(systems))
    for pool in pools:
        moves = deviations(pool, systems, weights)
        covariance += moves @ moves.T
        if distinct <= _MOST_DISTINCT_OUTCOMES:
            kept.append(moves.round(12))  # so that rounding cannot tell equal outcomes apart
            distinct += len(pd.unique((mixer @ kept[-1]).round(12)))
    spread = np.sqrt(np.maximum(0, covariance[a, a] + covariance[b, b] - 2 * covariance[a, b]))
    resampled = np.full(len(a), distinct <= _MOST_DISTINCT_OUTCOMES and len(a) <= _MOST_RESAMPLED_PAIRS)
    correction = np.zeros(len(a))
    for pair, gaps in _few_gaps(pools, systems, weights).items():
        # If the two are equally good, each gap is as likely to have the other sign, as in McNemar's test.
        resampled[pair], spread[pair] = False, np.linalg.norm(gaps)
        correction[pair] = np.average(gaps, weights=gaps**2) if len(gaps) else 0
    samples = np.tile(observed, (SAMPLES, 1))
    if resampled.any():
        for position, moves in enumerate(kept):
            samples += bootstrap_sums(moves.T, SAMPLES, seed * len(pools) + position)
    differences = samples[:, a[resampled]] - samples[:, b[resampled]]
    return Differences(observed[a] - observed[b], spread, correction, resampled, differences)


def _few_gaps(
    pools: Sequence[Pool], systems: Sequence[Sequence[str]], weights: Mapping[str, float]
) -> dict[int, Floats]:
    """For the pairs of systems that differ on few items: by how many points each of those sets them apart."""
    pairs = list(combinations(range(len(systems)), 2))
    few = dict.fromkeys(range(len(pairs)), np.zeros(0))
    for pool in pools:
        points = deviations(pool, systems, weights, from_mean=False)
        for pair in list(few):
            gaps = np.abs(points[pairs[pair][0]] - points[pairs[pair][1]])
            few[pair] = np.append(few[pair], gaps[gaps > 1e-12])
            if len(few[pair]) > FEW_ITEMS:
                del few[pair]
        if not few:
            break
    return few


def leader_tests(board: pd.DataFrame, tests: pd.DataFrame, method: str) -> pd.DataFrame:
    """The first of a leaderboard against each other system, from corrected tests of all pairs."""
    columns = ["leader", "system", "difference", "low", "high", "p", "significant", "test"]
    if len(board) < 2 or not board["complete"].iloc[0]:
        return pd.DataFrame(columns=columns)
    leader, best = board["system"].iloc[0], board["score"].iloc[0]
    found = {}
    for a, b, low, high, p in tests.reindex(columns=["a", "b", "low_holm", "high_holm", "p_holm"]).to_numpy():
        found[a, b], found[b, a] = (low, high, p), (-high, -low, p)
    rows = []
    for system, score in zip(board["system"][1:], board["score"][1:], strict=True):
        low, high, p = found.get((leader, system), (np.nan, np.nan, np.nan))
        test = method if (leader, system) in found else ""
        rows.append((leader, system, best - score, low, high, p, bool(p < SIGNIFICANT), test))
    return pd.DataFrame(rows, columns=columns)


def rank_systems(languages: Sequence[Judged], seeds: Mapping[str, Sequence[str]], seed: int) -> pd.DataFrame:
    """Per language, the systems not significantly worse than the best share rank 1, and so on down."""
    rows = []
    for judged in languages:
        groups = [name for name, own in seeds.items() if own[0] in judged.systems]
        if not groups:
            continue
        outcomes = _outcomes(judged, [seeds[name] for name in groups])
        means, products = outcomes.mean(axis=1), outcomes @ outcomes.T / outcomes.shape[1]
        unranked = np.argsort(-means, kind="stable").tolist()
        while unranked:
            best, rank = unranked[0], len(groups) - len(unranked) + 1
            gaps = means[best] - means
            variances = products[best, best] + products.diagonal() - 2 * products[best] - gaps**2
            z = gaps * np.sqrt(outcomes.shape[1] / 2 / np.maximum(variances, 1e-12))
            # The level lies near z = 2.6. Far from it, resampling could only confirm the obvious.
            tied = [
                other
                for other in unranked
                if z[other] < 2
                or (
                    z[other] < 4
                    and half_sample_p(outcomes[best] - outcomes[other], seed=seed) >= RANKING_LEVEL
                )
            ]
            rows += [(judged.name, groups[other], rank) for other in tied]
            unranked = [other for other in unranked if other not in tied]
    return pd.DataFrame(rows, columns=["language", "system", "rank"])
