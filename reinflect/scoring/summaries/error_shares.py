"""The share of each class among a system's errors: as far as rules can tell, and from a labelled sample."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from reinflect.arrays import Flags, Floats, Integers
from reinflect.scoring.error_kinds import CLASSES, KINDS
from reinflect.scoring.judging import Judged
from reinflect.scoring.statistics import wilson_interval

_COLUMNS = ["system", "error_class", "share", "low", "high", "labelled", "errors"]


def automatic_shares(scores: pd.DataFrame) -> pd.DataFrame:
    """No rule can know that a gold form is obsolete, so allomorphy and target are one `undecided` share."""
    kinds = scores.groupby("system", sort=False)[[f"kind_{kind.name}" for kind in KINDS]].sum()
    errors = kinds.sum(axis=1)

    def share(*classes: str) -> pd.Series:
        chosen = [f"kind_{kind.name}" for kind in KINDS if kind.error_class in classes]
        return 100 * kinds[chosen].sum(axis=1) / errors.where(errors > 0)

    columns = {
        "errors": errors,
        "silly": share("silly"),
        "spelling": share("spelling"),
        "undecided": share("allomorphy", "target"),
        "target_at_least": share("target"),
    }
    return pd.DataFrame(columns).reset_index()


def estimated_shares(datasets: Sequence[Judged], systems: Sequence[str]) -> pd.DataFrame:
    """Every class's share, for each system that has labelled errors."""
    if not any(judged.differing["labelled"].any() for judged in datasets):
        return pd.DataFrame(columns=_COLUMNS)
    wrong = pd.concat(
        one.wrong[["error_class", "error_kind", "labelled"]].assign(
            system=np.array(one.systems, dtype=object)[one.wrong["system"]], dataset=position
        )
        for position, one in enumerate(datasets)
    )
    rows = []
    for system in systems:
        own = wrong[wrong["system"] == system]
        if (labelled := own["labelled"].to_numpy()).any():
            strata = _strata(
                own["error_kind"].array.codes.astype(np.int64), own["dataset"].to_numpy(), labelled
            )
            estimates = stratified_shares(strata, own["error_class"].array.codes, labelled)
            rows += [
                (system, *row, labelled.sum(), len(own)) for row in zip(CLASSES, *estimates, strict=True)
            ]
    return pd.DataFrame(rows, columns=_COLUMNS)


def _strata(kinds: Integers, datasets: Integers, labelled: Flags) -> Integers:
    """The kinds; or kinds by language, if the labels favour some languages and say little of others."""
    rates = np.bincount(kinds, labelled) / np.maximum(1, np.bincount(kinds))
    expected, found = np.bincount(datasets, rates[kinds]), np.bincount(datasets, labelled)
    chi_square = ((found - expected) ** 2 / np.maximum(expected, 1)).sum()
    freedom = np.count_nonzero(expected)
    return datasets * len(KINDS) + kinds if chi_square > freedom + 5 * np.sqrt(2 * freedom) else kinds


def stratified_shares(strata: Integers, classes: Integers, labelled: Flags) -> tuple[Floats, Floats, Floats]:
    """Each class's share, low and high. `classes` are true where `labelled`, and else automatic.

    Each stratum's labels give a Wilson interval, which shrinks to nothing as all of it is labelled, and
    the strata's distances add in squares. A stratum without labels could be of any class.
    """
    strata = np.unique(strata, return_inverse=True)[1]
    size = strata.max() + 1

    def by_class(chosen: Flags) -> Integers:  # strata x classes
        cells = strata[chosen] * len(CLASSES) + classes[chosen]
        return np.bincount(cells, minlength=size * len(CLASSES)).reshape(size, -1)

    everything, known = by_class(np.ones_like(labelled)), by_class(labelled)
    total, n = everything.sum(axis=1, keepdims=True), known.sum(axis=1, keepdims=True)
    shares = 100 * np.where(n > 0, known / np.maximum(n, 1), everything / total)
    low, high = wilson_interval(known, n)
    weights = total / len(strata)
    sampled, unlabelled_part = n[:, 0] > 0, np.sqrt((total - n) / np.maximum(total - 1, 1))

    def distance(within_sample: Floats, without_labels: Floats) -> Floats:
        squares = np.square(weights * unlabelled_part * within_sample)[sampled]
        return np.sqrt(squares.sum(axis=0)) + (weights * without_labels)[~sampled].sum(axis=0)

    share = (weights * shares).sum(axis=0)
    ends = share - distance(shares - low, shares), share + distance(high - shares, 100 - shares)
    return share, np.clip(ends[0], 0, 100), np.clip(ends[1], 0, 100)
