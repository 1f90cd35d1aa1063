"""Ways to divide rows into train, dev and test. Rows come as arrays of lemma and bundle numbers.

Chance comes from numpy's RandomState, whose streams no release will change.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from reinflect.errors import ReinflectError

SPLITS = ("form", "lemma", "overlap")
_GROUPS = 64  # the overlap split holds out lemmas, and bundles, in steps of one such group
_ATTEMPTS = 8


class Parts(NamedTuple):
    """Positions of rows, each part in random order."""

    train: np.ndarray
    dev: np.ndarray
    test: np.ndarray


@dataclass(frozen=True)
class Splitting:
    split: str = "form"
    seed: int = 0
    cap: int | None = 100_000
    ratios: tuple[float, ...] = (70, 10, 20)
    unseen_lemmas: float = 0.5
    unseen_bundles: float = 0.5

    def __post_init__(self) -> None:
        if len(self.ratios) != 3 or not all(0 < ratio < np.inf for ratio in self.ratios):
            raise ReinflectError(
                "`ratios` takes three positive numbers for train, dev and test, such as 70,10,20"
            )
        if self.cap is not None and self.cap < 3:
            raise ReinflectError("`cap` must be at least 3 rows, or 0 for no cap")

    @property
    def shares(self) -> np.ndarray:
        return np.array(self.ratios) / sum(self.ratios)


def divide(lemmas: np.ndarray, bundles: np.ndarray, splitting: Splitting) -> Parts:
    random = np.random.RandomState(splitting.seed)
    if len(lemmas) < 3:
        raise ReinflectError(f"only {len(lemmas)} usable rows, too few for train, dev and test")
    shuffled = random.permutation(len(lemmas))
    if splitting.split == "overlap":
        return Parts(
            *(shuffled[part] for part in _by_overlap(lemmas[shuffled], bundles[shuffled], splitting, random))
        )
    if splitting.split == "lemma":
        sample = shuffled[_whole_paradigms(lemmas[shuffled], splitting.cap, random)]
        return Parts(*(sample[part] for part in _by_lemma(lemmas[sample], splitting.shares, random)))
    sample = shuffled[: splitting.cap]
    return Parts(*np.split(sample, _cuts(np.arange(1, len(sample) + 1), splitting.shares)))


def _whole_paradigms(lemmas: np.ndarray, cap: int | None, random: np.random.RandomState) -> np.ndarray:
    """The rows of as many random lemmas as fit under the cap."""
    if cap is None or len(lemmas) <= cap:
        return np.arange(len(lemmas))
    sizes = np.bincount(lemmas)
    order = random.permutation(np.flatnonzero((sizes > 0) & (sizes <= cap)))
    fitting = order[np.cumsum(sizes[order]) <= cap]
    if len(fitting) < 3 <= np.count_nonzero(sizes):
        raise ReinflectError(f"fewer than 3 whole paradigms fit into {cap:,} rows. Raise `cap`")
    return np.flatnonzero(np.isin(lemmas, fitting))


def _cuts(totals: np.ndarray, shares: np.ndarray) -> list[int]:
    """How many units go to train, and to train and dev, given their running row totals. No part is empty."""
    train = 1 + int(np.abs(totals[:-2] - shares[0] * totals[-1]).argmin())
    dev = 1 + int(np.abs(totals[train:-1] - (1 - shares[2]) * totals[-1]).argmin())
    return [train, train + dev]


def _by_lemma(lemmas: np.ndarray, shares: np.ndarray, random: np.random.RandomState) -> list[np.ndarray]:
    _, ids, sizes = np.unique(lemmas, return_inverse=True, return_counts=True)
    if len(sizes) < 3:
        raise ReinflectError(f'only {len(sizes)} lemmas, too few for `split="lemma"`. Use `split="form"`')
    # A few large paradigms can throw the ratios off, so the best of several shuffles is taken.
    best, least = np.zeros(0, int), np.inf
    for _ in range(_ATTEMPTS if len(sizes) < 10_000 else 1):
        order = random.permutation(len(sizes))
        part = np.empty(len(sizes), int)
        part[order] = np.searchsorted(_cuts(np.cumsum(sizes[order]), shares), np.arange(len(sizes)), "right")
        if (miss := np.abs(np.bincount(part, sizes) / len(lemmas) - shares).sum()) < least:
            best, least = part, miss
    return [np.flatnonzero(best[ids] == part) for part in range(3)]


def _by_overlap(
    lemmas: np.ndarray, bundles: np.ndarray, splitting: Splitting, random: np.random.RandomState
) -> Parts:
    """Dev and test get set shares of rows whose lemma, bundle, both or neither are absent from train."""
    lemma_share, bundle_share = splitting.unseen_lemmas, splitting.unseen_bundles
    wanted = np.outer([1 - lemma_share, lemma_share], [1 - bundle_share, bundle_share]).ravel()
    attempts = _ATTEMPTS if len(lemmas) < 1_000_000 else 1
    tried = (_overlap_attempt(lemmas, bundles, wanted, splitting, random) for _ in range(attempts))
    parts = max(tried, key=lambda parts: min(map(len, parts)))
    if min(map(len, parts)) == 0:
        raise ReinflectError(
            "too few lemmas or bundles for these shares of unseen ones. Change `unseen_lemmas` or "
            '`unseen_bundles`, or use `split="lemma"`'
        )
    return parts


def _overlap_attempt(
    lemmas: np.ndarray,
    bundles: np.ndarray,
    wanted: np.ndarray,
    splitting: Splitting,
    random: np.random.RandomState,
) -> Parts:
    train_share, dev_share, test_share = splitting.shares
    lemma_group, bundle_group = (
        (random.permutation(ids.max() + 1) % _GROUPS).astype(np.int16)[ids] for ids in (lemmas, bundles)
    )
    # seen[i, j]: the rows that train may use if it keeps to the first i lemma groups and j bundle groups.
    counts = np.bincount(lemma_group * _GROUPS + bundle_group, minlength=_GROUPS**2).reshape(_GROUPS, _GROUPS)
    seen = counts.cumsum(0).cumsum(1)
    supply = np.stack(
        [seen, seen[:, -1:] - seen, seen[-1:] - seen, len(lemmas) - seen[:, -1:] - seen[-1:] + seen]
    )
    demand = (1 - train_share) * wanted + [train_share, 0, 0, 0]
    possible = (supply[demand > 0] / demand[demand > 0, None, None]).min(0)
    last_lemma, last_bundle = np.unravel_index(possible.argmax(), possible.shape)
    total = min(possible.max(), splitting.cap or np.inf)
    train = np.flatnonzero((lemma_group <= last_lemma) & (bundle_group <= last_bundle))
    train = train[: round(total * train_share)]

    # What counts is what train really holds, which is less than it was allowed.
    kind = 2 * _absent(lemmas, train) + _absent(bundles, train)
    kind[train] = -1
    pools = [np.flatnonzero(kind == which) for which in range(4)]
    limits = (len(pool) / share for pool, share in zip(pools, wanted, strict=True) if share)
    held_out = min(total * (1 - train_share), *limits)
    dev, test = [], []
    for pool, share in zip(pools, wanted, strict=True):
        size = round(held_out * share)
        cut = round(size * dev_share / (dev_share + test_share))
        dev.append(pool[:cut])
        test.append(pool[cut:size])
    return Parts(train, random.permutation(np.concatenate(dev)), random.permutation(np.concatenate(test)))


def _absent(ids: np.ndarray, train: np.ndarray) -> np.ndarray:
    absent = np.ones(ids.max() + 1, np.int8)
    absent[ids[train]] = 0
    return absent[ids]
