"""Data sets that share test items, as the training sizes and the splits of one language do.

A shared item is one piece of evidence, however many data sets ask for it.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from reinflect.arrays import Integers
from reinflect.phrases import counted
from reinflect.scoring.judging import Judged


@dataclass(frozen=True, eq=False)
class Pool:
    datasets: Sequence[Judged]
    positions: Sequence[Integers]  # of each data set's items among the pool's distinct items
    size: int

    @property
    def shared(self) -> float:
        """The share of their items that two of its data sets have in common, on average."""
        count = len(self.datasets)
        if count == 1:
            return 0.0
        weights = np.concatenate([np.full(len(own), len(own) ** -0.5) for own in self.positions])
        together = np.bincount(np.concatenate(self.positions), weights)
        return float(np.clip((together @ together - count) / (count * (count - 1)), 0, 1))


@dataclass(frozen=True)
class Extent:
    """How much was scored. Its text is for captions."""

    languages: int
    datasets: int
    items: int  # each shared item once

    def __str__(self) -> str:
        sets = f" in {self.datasets:,} data sets" if self.datasets > self.languages else ""
        return f"{counted(self.languages, 'language')}{sets} ({counted(self.items, 'item')})"


def find_pools(datasets: Sequence[Judged]) -> list[Pool]:
    """A pool for each language."""
    by_language: dict[str, list[Judged]] = {}
    for judged in datasets:
        by_language.setdefault(judged.language, []).append(judged)
    return list(map(_pool, by_language.values()))


def _pool(datasets: list[Judged]) -> Pool:
    sizes = [len(judged.items) for judged in datasets]
    if len({(judged.gold_digest, len(judged.items)) for judged in datasets}) == 1:
        return Pool(datasets, [np.arange(sizes[0])] * len(datasets), sizes[0])
    keys = ["lemma", "tags", "gold"]
    items = pd.concat([judged.items[keys] for judged in datasets])
    positions = items.groupby(keys, sort=False).ngroup().to_numpy()
    return Pool(datasets, np.split(positions, np.cumsum(sizes)[:-1]), int(positions.max()) + 1)


def describe_datasets(datasets: Sequence[Judged], pools: Sequence[Pool]) -> pd.DataFrame:
    """By data set: code (its language), pair, condition, split, train_size, n and `Pool.shared`."""
    shared = {pool.datasets[0].language: pool.shared for pool in pools}
    rows = [
        (
            one.language,
            one.pair,
            one.condition,
            one.split or 0,
            one.train_size,
            len(one.items),
            shared[one.language],
        )
        for one in datasets
    ]
    columns = ["code", "pair", "condition", "split", "train_size", "n", "shared"]
    names = pd.Index([judged.name for judged in datasets], name="language")
    return pd.DataFrame(rows, names, columns).astype({"train_size": float})
