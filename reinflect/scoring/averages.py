"""Averages over seeds, over languages, and over families and phases."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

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
    """One row for the seeds of each system: their mean counts, and the standard deviation of accuracy."""
    if len(set(group_of.values())) == len(group_of):
        return counts.assign(seeds=1, sd=np.nan)
    grouped = counts.assign(system=counts["system"].map(group_of)).groupby(
        ["system", "language", *by], sort=False
    )
    means = grouped.mean().assign(n=grouped["n"].first(), seeds=grouped.size(), sd=grouped["accuracy"].std())
    return with_accuracy(means.reset_index())


def over_languages(counts: pd.DataFrame, by: Sequence[str] = ()) -> pd.DataFrame:
    """Macro and micro accuracy of each system, over the languages that have any such items.

    They are NaN for a system that lacks one of those languages: its average would not be comparable.
    """
    counts = counts[counts["n"].to_numpy() > 0]
    # The languages are independent, so their distances to the ends of their intervals add in squares.
    sums = (
        counts[["system", *by, "n", "correct", "accuracy"]]
        .assign(
            languages=1,
            below=(counts["accuracy"] - counts["low"]) ** 2,
            above=(counts["high"] - counts["accuracy"]) ** 2,
        )
        .groupby(["system", *by], sort=False)
        .sum()
        .reset_index()
    )
    needed = counts["language"].nunique()
    if by:
        per_group = counts.groupby(list(by))["language"].nunique().rename("needed")
        needed = sums.join(per_group, on=list(by))["needed"]
    complete = (sums["languages"] == needed).to_numpy()
    languages = np.where(complete, sums["languages"], np.nan)
    macro = sums["accuracy"].to_numpy() / languages
    n = np.where(complete, sums["n"], np.nan)
    micro_low, micro_high = wilson_interval(sums["correct"], n)
    return sums[["system", *by, "languages", "n"]].assign(
        complete=complete,
        macro=macro,
        low=macro - np.sqrt(sums["below"].to_numpy()) / languages,
        high=macro + np.sqrt(sums["above"].to_numpy()) / languages,
        micro=100 * sums["correct"].to_numpy() / n,
        micro_low=micro_low,
        micro_high=micro_high,
    )


def memberships(languages: Sequence[Judged], placements: Mapping[str, Placement]) -> pd.DataFrame:
    """Rows of language, grouping (phase, family or condition) and group."""
    rows = []
    for judged in languages:
        placement = placements[judged.name]
        related = {True: RELATED, False: UNRELATED, None: None}[placement.related]
        # The training condition of 2017, 2018 and 2022: `low` in welsh-low, `small` in tur_small.
        condition = judged.name.removeprefix(judged.language).strip("-_") if len(languages) > 1 else ""
        groups = ("phase", placement.phase), ("phase", related), ("family", placement.family)
        rows += [(judged.name, *group) for group in (*groups, ("condition", condition)) if group[1]]
    return pd.DataFrame(rows, columns=["language", "grouping", "group"], dtype="str")


def phase_gaps(groups: pd.DataFrame) -> pd.DataFrame:
    """Each system's macro accuracy on one group of languages minus that on another."""
    phases = groups[groups["grouping"] == "phase"]
    macro = dict(zip(zip(phases["system"], phases["group"], strict=True), phases["macro"], strict=True))
    rows = [
        (system, first, second, macro[system, first] - macro[system, second])
        for system in phases["system"].unique()
        for first, second in GAPS
        if (system, first) in macro and (system, second) in macro
    ]
    return pd.DataFrame(rows, columns=["system", "first", "second", "gap"])
