"""Averages over seeds, over languages, and over families and phases."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from reinflect.arrays import Floats
from reinflect.corpus.tasks.phases import DEVELOPMENT, GENERALIZATION, Placement
from reinflect.scoring.judging import Judged
from reinflect.scoring.statistics import wilson_interval

RELATED = f"{GENERALIZATION}, related"
UNRELATED = f"{GENERALIZATION}, unrelated"
PHASES = (DEVELOPMENT, GENERALIZATION, RELATED, UNRELATED)
GAPS = ((DEVELOPMENT, GENERALIZATION), (DEVELOPMENT, RELATED), (DEVELOPMENT, UNRELATED), (RELATED, UNRELATED))


def with_accuracy(counts: pd.DataFrame) -> pd.DataFrame:
    """Adds accuracy and its interval (low, high) to columns n and correct. They are NaN where n is 0."""
    n, correct = counts["n"].to_numpy(dtype=float), counts["correct"].to_numpy(dtype=float)
    low, high = wilson_interval(correct, n)
    return counts.assign(accuracy=100 * correct / np.where(n > 0, n, np.nan), low=low, high=high)


def over_seeds(counts: pd.DataFrame, group_of: Mapping[str, str], by: Sequence[str] = ()) -> pd.DataFrame:
    """One row for the given seeds of each system: their mean counts, and the deviation of their accuracy."""
    if all(seed == name for seed, name in group_of.items()):
        return counts.assign(seeds=1, sd=np.nan)
    renamed = counts.assign(system=counts["system"].map(group_of))
    grouped = renamed.groupby(["system", "language", *by], sort=False)
    means = grouped.mean().assign(n=grouped["n"].first(), seeds=grouped.size(), sd=grouped["accuracy"].std())
    return with_accuracy(means.reset_index())


def over_languages(
    counts: pd.DataFrame, datasets: pd.DataFrame, by: Sequence[str] = (), need_all: bool = True
) -> pd.DataFrame:
    """Macro and micro accuracy of each system, over the data sets that have any such items.

    With `need_all` they are NaN for a system that lacks one of those: its average would not be comparable.
    """
    keys = ["system", *by]
    counts = counts[counts["n"].to_numpy() > 0]
    group = counts.groupby(keys, sort=False).ngroup().to_numpy()
    rows = counts[keys].iloc[np.unique(group, return_index=True)[1]].reset_index(drop=True)
    known = datasets.iloc[datasets.index.get_indexer(counts["language"])]
    pools, pool = np.unique(group * len(datasets) + pd.factorize(known["code"])[0], return_inverse=True)
    shared = known["shared"].to_numpy()
    n, correct, accuracy, low, high = (
        counts[name].to_numpy(float) for name in ("n", "correct", "accuracy", "low", "high")
    )

    def total(values: Floats | None = None) -> np.ndarray:
        return np.bincount(group, values, len(rows))

    def combined(distances: Floats) -> Floats:
        """Independent distances add in squares. As far as two data sets share items, they simply add."""
        together = np.bincount(pool, distances * np.sqrt(shared), len(pools)) ** 2
        return np.sqrt(total((1 - shared) * distances**2) + np.bincount(pools // len(datasets), together))

    needed = counts["language"].nunique()
    if by:
        per_group = counts.groupby(list(by))["language"].nunique().rename("needed")
        needed = rows.join(per_group, on=list(by))["needed"].to_numpy()
    complete = total() == needed
    size = np.where(complete | (not need_all), total(), np.nan)
    macro, micro = total(accuracy) / size, np.where(size > 0, total(correct) / total(n), np.nan)
    independent_items = (total(n) / combined(np.sqrt(n))) ** 2
    micro_low, micro_high = wilson_interval(micro * independent_items, independent_items)
    return rows.assign(
        languages=np.bincount(pools // len(datasets)),
        datasets=total(),
        n=total(n).astype(np.int64),
        complete=complete,
        macro=macro,
        low=macro - combined(accuracy - low) / size,
        high=macro + combined(high - accuracy) / size,
        micro=100 * micro,
        micro_low=micro_low,
        micro_high=micro_high,
    )


def add_distances(
    a: pd.DataFrame, b: pd.DataFrame, columns: tuple[str, str, str]
) -> tuple[Floats, Floats, Floats]:
    """A minus B, and its interval (Newcombe 1998), from the columns of each one's value, low and high."""
    (first, first_low, first_high), (second, second_low, second_high) = (
        side[list(columns)].to_numpy(float).T for side in (a, b)
    )
    gap = first - second
    low = gap - np.hypot(first - first_low, second_high - second)
    return gap, low, gap + np.hypot(first_high - first, second - second_low)


def memberships(languages: Sequence[Judged], placements: Mapping[str, Placement]) -> pd.DataFrame:
    """Rows of language, grouping (phase, family or condition) and group."""
    rows = []
    for judged in languages:
        placement = placements[judged.name]
        related = {True: RELATED, False: UNRELATED, None: None}[placement.related]
        condition = judged.condition if len(languages) > 1 else ""
        groups = ("phase", placement.phase), ("phase", related), ("family", placement.family)
        rows += [(judged.name, *group) for group in (*groups, ("condition", condition)) if group[1]]
    return pd.DataFrame(rows, columns=["language", "grouping", "group"], dtype="str")


def phase_gaps(groups: pd.DataFrame) -> pd.DataFrame:
    """Each system's macro accuracy on one group of languages minus that on another."""
    phases = groups[groups["grouping"] == "phase"].set_index(["system", "group"])
    gaps = pd.DataFrame(
        [
            (system, first, second)
            for system in phases.index.unique("system")
            for first, second in GAPS
            if (system, first) in phases.index and (system, second) in phases.index
        ],
        columns=["system", "first", "second"],
    )
    a, b = (
        gaps.join(phases, on=["system", side]) if len(gaps) else phases[:0] for side in ("first", "second")
    )
    gaps["gap"], gaps["low"], gaps["high"] = add_distances(a, b, ("macro", "low", "high"))
    return gaps
