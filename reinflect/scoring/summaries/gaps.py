"""Contrasts within one system, each taken on the languages that have both of its sides."""

from collections.abc import Mapping, Sequence
from itertools import combinations, pairwise

import numpy as np
import pandas as pd

from reinflect.scoring.averages import add_distances, over_languages
from reinflect.scoring.comparisons import deviations
from reinflect.scoring.slices import SLICES
from reinflect.scoring.statistics import Z
from reinflect.scoring.summaries.experiments import conditions_by_size
from reinflect.scoring.summaries.pools import Pool

COLUMNS = [
    *("system", "slice", "a", "b", "languages", "datasets", "n_a", "n_b", "accuracy_a", "accuracy_b"),
    *("gap", "low", "high", "pooled", "pooled_low", "pooled_high"),
]
_COUNTS = ["n", "correct", "accuracy", "low", "high"]
_CONTRAST = ["slice", "a", "b"]


def gaps_between_values(slices: pd.DataFrame, datasets: pd.DataFrame) -> pd.DataFrame:
    """Accuracy on one value of a slice minus that on another, with Newcombe's interval."""
    pairs = pd.DataFrame(
        [
            (record.name, a, b)
            for record in SLICES.values()
            if record.contrasts
            for a, b in combinations(record.values, 2)
        ],
        columns=_CONTRAST,
    )
    filled = slices[slices["slice"].isin(pairs["slice"]) & (slices["n"] > 0)]
    if filled.empty:
        return pd.DataFrame(columns=COLUMNS)
    place = ["system", "language", "slice"]
    first, second = (filled[[*place, "value", *_COUNTS]].rename(columns={"value": side}) for side in "ab")
    both = pairs.merge(first).merge(second, on=[*place, "b"], suffixes=("_a", "_b"))
    sides = (both.rename(columns={f"{name}_{side}": name for name in _COUNTS}) for side in "ab")
    # A gap lies within one system, so a system that lacks languages has one too, and tells their count.
    a, b = (over_languages(side, datasets, _CONTRAST, need_all=False) for side in sides)
    gaps = a[["system", *_CONTRAST, "languages", "datasets"]].assign(
        n_a=a["n"], n_b=b["n"], accuracy_a=a["macro"], accuracy_b=b["macro"]
    )
    gaps["gap"], gaps["low"], gaps["high"] = add_distances(a, b, ("macro", "low", "high"))
    pooled = add_distances(a, b, ("micro", "micro_low", "micro_high"))
    gaps["pooled"], gaps["pooled_low"], gaps["pooled_high"] = pooled
    return gaps


def gaps_between_conditions(
    scores: pd.DataFrame, datasets: pd.DataFrame, pools: Sequence[Pool], seeds: Mapping[str, Sequence[str]]
) -> pd.DataFrame:
    """Accuracy with more training data minus that with less, paired on the test items that they share."""
    order = conditions_by_size(datasets)
    pairs = dict.fromkeys([*pairwise(order), *([(order[0], order[-1])] if len(order) > 2 else [])])
    marked = scores[["system", "language", "accuracy"]].join(datasets, on="language")
    rows = [
        {"system": system, "slice": "condition", "a": larger, "b": smaller} | gap
        for smaller, larger in pairs
        for system, own in marked.groupby("system", sort=False)
        if (gap := _condition_gap(own, larger, smaller, pools, seeds[system]))
    ]
    return pd.DataFrame(rows, columns=COLUMNS)


def _condition_gap(
    scores: pd.DataFrame, larger: str, smaller: str, pools: Sequence[Pool], seeds: Sequence[str]
) -> dict[str, float]:
    sides = (scores[scores["condition"] == condition] for condition in (larger, smaller))
    both = pd.merge(*sides, on=["code", "pair", "split"], suffixes=("_a", "_b"))
    if both.empty:
        return {}
    gap = {"languages": both["code"].nunique(), "datasets": len(both)}
    gap |= {f"n_{side}": both[f"n_{side}"].sum() for side in "ab"}
    gap |= {f"accuracy_{side}": both[f"accuracy_{side}"].mean() for side in "ab"}
    for names, by_item in (("gap", "low", "high"), False), (("pooled", "pooled_low", "pooled_high"), True):
        weights: dict[str, float] = {}
        difference = 0.0
        for side, sign in ("a", 1), ("b", -1):
            sizes = both[f"n_{side}"].to_numpy() if by_item else np.ones(len(both))
            weights |= dict(zip(both[f"language_{side}"], sign * sizes / sizes.sum(), strict=True))
            difference += sign * np.average(both[f"accuracy_{side}"], weights=sizes)
        variance = sum(np.square(deviations(pool, [seeds], weights)).sum() for pool in pools)
        half = Z * np.sqrt(variance)
        gap |= dict(zip(names, (difference, difference - half, difference + half), strict=True))
    return gap
