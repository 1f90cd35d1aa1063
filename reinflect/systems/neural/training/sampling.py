"""Which rows each training step sees.

Steps are planned on the host a round at a time, from the seed and the round's number alone, so a
resumed run meets the same batches. Knowing each batch's lengths here spares the device any wait.
"""

import math
from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from reinflect.systems.neural.examples import Examples
from reinflect.systems.neural.known_forms import NONE
from reinflect.systems.neural.settings import NeuralSettings

ROUND_STEPS = 48

_FIRST_COMPETENCE = 0.05
_DROP_ONE_KNOWN_FORM = 0.1
_RANK_NOISE = 2.5
_HALLUCINATED_COPIES = 4
_POOLS = {1: 1, 2: 1, 4: 2, 6: 2, 8: 2, 12: 3, 16: 4, 24: 4, 48: 6}  # batches in a pool: in each of its parts
_LONGEST_WHOLE_BATCH = 96


class Part(NamedTuple):
    """The rows of each member's batch that pass through the network together, and their padded lengths."""

    start: int
    stop: int
    source: int
    target: int


Shape = tuple[Part, ...]


@dataclass(frozen=True)
class Round:
    picks: np.ndarray  # [steps, members, batch, 1 + known forms] rows
    shapes: list[Shape]


@dataclass(frozen=True)
class Sampler:
    examples: Examples
    known: np.ndarray  # [rows, candidates] known forms, best first
    language: np.ndarray
    settings: NeuralSettings
    seed: int
    distinct_rows: int  # not counting spliced copies
    length_multiple: int  # coarser lengths mean fewer kernels and graphs to build

    @property
    def batch_size(self) -> int:
        """A batch larger than the data would only repeat it, unless each copy is hallucinated anew."""
        if self.settings.hallucination_share:
            return self.settings.batch_size
        return min(self.settings.batch_size, len(self.language))

    def plan(self, number: int, difficulty: np.ndarray | None) -> Round:
        random = np.random.default_rng([self.seed, number])
        members, batch = self.settings.members, self.batch_size
        rows = np.stack([self._rows(member, number, difficulty, random) for member in range(members)])
        picks = np.concatenate([rows[..., None], self._known_forms(rows, random)], -1)

        # Rows of like length go together: a pool of batches is sorted by source, then in parts by target.
        # In a pool much larger than the data, that would bring the copies of one row into one batch.
        room = self.distinct_rows * (_HALLUCINATED_COPIES if self.settings.hallucination_share else 1)
        pool = max(batches for batches in _POOLS if batches == 1 or batches * batch <= room)
        for batches, lengths in (
            (pool, self.examples.source_lengths),
            (_POOLS[pool], self.examples.target_lengths),
        ):
            picks = picks.reshape(members, -1, batches * batch, picks.shape[-1])
            picks = np.take_along_axis(picks, lengths(picks).argsort(-1, kind="stable")[..., None], 2)
        picks = picks.reshape(members, ROUND_STEPS, batch, -1)
        picks = np.take_along_axis(
            picks, self.examples.source_lengths(picks).argsort(-1, kind="stable")[..., None], 2
        )
        order = random.permuted(np.arange(ROUND_STEPS).reshape(-1, pool), axis=1)
        picks = picks.swapaxes(0, 1)[order.ravel()]
        longest = np.stack([self.examples.source_lengths(picks), self.examples.target_lengths(picks)], 1).max(
            2
        )
        return Round(
            picks, [_parts(sizes) for sizes in -(-longest // self.length_multiple) * self.length_multiple]
        )

    def _rows(
        self, member: int, number: int, difficulty: np.ndarray | None, random: np.random.Generator
    ) -> np.ndarray:
        total, wanted = len(self.language), ROUND_STEPS * self.batch_size
        step = number * ROUND_STEPS
        if difficulty is not None and step < self.settings.curriculum_steps:
            grown = step / self.settings.curriculum_steps * (1 - _FIRST_COMPETENCE**2)
            competence = math.sqrt(grown + _FIRST_COMPETENCE**2)
            return random.choice(difficulty.argsort(kind="stable")[: math.ceil(competence * total)], wanted)
        if self.settings.language_temperature != 1 and np.ptp(self.language):
            weights = np.bincount(self.language)[self.language] ** (
                1 / self.settings.language_temperature - 1
            )
            return random.choice(total, wanted, p=weights / weights.sum())
        first = number * wanted
        epochs = range(first // total, (first + wanted - 1) // total + 1)
        stream = [
            np.random.default_rng([self.seed, epoch, 1 + member]).permutation(total) for epoch in epochs
        ]
        return np.concatenate(stream)[first % total :][:wanted]

    def _known_forms(self, rows: np.ndarray, random: np.random.Generator) -> np.ndarray:
        """Shuffled a little, and dropped singly or all together, so that unseen lemmas work too."""
        known = self.known[rows]
        dropped = random.random(known.shape) < _DROP_ONE_KNOWN_FORM
        dropped |= random.random((*rows.shape, 1)) < self.settings.known_form_dropout
        known = np.where(dropped, NONE, known)
        rank = np.arange(known.shape[-1]) + _RANK_NOISE * random.random(known.shape) + 100 * (known == NONE)
        return np.take_along_axis(known, rank.argsort(-1), -1)[..., : self.settings.known_forms]


def _parts(sizes: np.ndarray) -> Shape:
    """From [2, batch] lengths. A batch with very long rows goes in parts, which bounds attention's memory."""
    parts = []
    stop = batch = sizes.shape[1]
    while stop:
        source, target = sizes[:, :stop].max(1).tolist()
        start = max(0, stop - max(1, batch * _LONGEST_WHOLE_BATCH**2 // max(source, target) ** 2))
        parts.append(Part(start, stop, source, target))
        stop = start
    return tuple(parts)


def in_parts(shape: Shape, most_rows: int) -> Shape:
    """The same batch, and so the same gradient, in parts that need less memory."""
    return tuple(
        part._replace(start=start, stop=min(start + most_rows, part.stop))
        for part in shape
        for start in range(part.start, part.stop, most_rows)
    )


def initial_difficulty(rows: pd.DataFrame) -> np.ndarray:
    """How improbable each row's form is by its language's character frequencies, as a rank from 0 to 1."""
    surprise = np.zeros(len(rows))
    for positions in rows.groupby("language").indices.values():
        forms = rows["form"].iloc[positions].tolist()
        counts = Counter("".join(forms))
        total = counts.total()
        cost = {character: math.log(total / count) for character, count in counts.items()}
        surprise[positions] = [sum(cost[character] for character in form) for form in forms]
    return surprise.argsort(kind="stable").argsort() / len(rows)
