"""A batch's candidate forms: the beam of each direction, each form scored by both."""

import math
from dataclasses import dataclass
from itertools import groupby

import numpy as np
import torch
from torch import Tensor

from reinflect.systems.neural.decoding.batches import Batch
from reinflect.systems.neural.decoding.queries import Queries
from reinflect.systems.neural.decoding.reranking import RowReranker
from reinflect.systems.neural.decoding.search import along, encode, log_probabilities, of_inputs, search
from reinflect.systems.neural.networks.network import Network, State
from reinflect.systems.neural.vocabulary import END, PAD, Vocabulary, reveal

Candidate = tuple[int, str, float]  # a row of the queries, a form, and its log-probability
_Key = tuple[int, tuple[int, ...]]  # a place in the batch, and a form's units from left to right
_Scores = dict[_Key, float]

_LIKE_LENGTHS = 5


@dataclass(frozen=True)
class _Reading:
    """One direction's network, having read some places of a batch. It reads each only once."""

    network: Network
    backwards: bool
    state: State
    places: np.ndarray  # ascending


@dataclass(frozen=True)
class Searcher:
    networks: list[Network]  # the one that writes forwards, and perhaps one that writes backwards
    vocabulary: Vocabulary
    queries: Queries
    growth: int
    beams: tuple[int, ...]  # the width of each. With 0, it only scores the other's forms
    temperature: float
    sure_above: float = 1.0
    reranker: RowReranker | None = None

    def candidates(self, batch: Batch) -> list[Candidate]:
        onward = _Reading(
            self.networks[0], False, encode(self.networks[0], batch.source), np.arange(len(batch.rows))
        )
        scores = self._beam(onward, batch)
        if len(self.networks) > 1:
            scores |= self._second_opinion(onward, scores, batch)
        return list(zip(*self._spelled(scores, batch), scores.values(), strict=True))

    def _spelled(self, scores: _Scores, batch: Batch) -> tuple[list[int], list[str]]:
        rows = batch.rows[[place for place, _ in scores]].tolist()
        forms = self.vocabulary.decode(units for _, units in scores)
        return rows, [reveal(form, self.queries.swaps[row]) for row, form in zip(rows, forms, strict=True)]

    def _sure_places(self, found: _Scores, batch: Batch) -> set[int]:
        """Those with a probable form that the training rows give no reason to doubt."""
        least = math.log(self.sure_above)
        probable = {key: score for key, score in found.items() if score > least}
        places = np.array([place for place, _ in probable], int)
        if self.reranker and probable:
            rows, forms = self._spelled(probable, batch)
            places = places[~self.reranker.doubts(np.array(rows), np.array(forms, object))]
        return set(places.tolist())

    def _second_opinion(self, onward: _Reading, found: _Scores, batch: Batch) -> _Scores:
        """The mean of the directions, wherever the first is not sure."""
        network, sure = self.networks[1], self._sure_places(found, batch)
        places = np.setdiff1d(onward.places, list(sure))
        if not len(places):
            return {}
        source = self.queries.examples.source(
            batch.picks[self._on_device(places)], batch.source.units.shape[1], ~batch.backwards
        )
        reverse = _Reading(network, True, encode(network, source), places)
        one = {key: score for key, score in found.items() if key[0] not in sure}
        other = self._beam(reverse, batch) if self.beams[1] else {}
        one |= self._forced(onward, [key for key in other if key not in one])
        other |= self._forced(reverse, [key for key in one if key not in other])
        return {key: (score + other[key]) / 2 for key, score in one.items()}

    def _beam(self, reading: _Reading, batch: Batch) -> _Scores:
        beam = self.beams[reading.backwards]
        lemma_lengths = self.queries.examples.lemmas.length[batch.picks[reading.places, 0]]
        limits = 2 * lemma_lengths + self.growth + 2  # room for a doubled lemma and the longest affixes
        units, scores = search(reading.network, reading.state, limits, beam, self.temperature)
        units, step = units.flatten(0, 1), -1 if reading.backwards else 1
        found = zip(
            reading.places.repeat(beam).tolist(),
            units.tolist(),
            (units > END).sum(1).tolist(),
            scores.flatten().tolist(),
            strict=True,
        )
        return {
            (place, tuple(word[:length][::step])): score
            for place, word, length, score in found
            if score > -math.inf
        }

    def _forced(self, reading: _Reading, keys: list[_Key]) -> _Scores:
        """In parts of like length, since padding costs as much as letters do."""
        scores: _Scores = {}
        keys = sorted(keys, key=lambda key: len(key[1]))
        for _, part in groupby(keys, lambda key: len(key[1]) // _LIKE_LENGTHS):
            scores |= self._forced_together(reading, list(part))
        return scores

    def _forced_together(self, reading: _Reading, keys: list[_Key]) -> _Scores:
        places, words = zip(*keys, strict=True)
        longest, step = max(map(len, words)), -1 if reading.backwards else 1
        units = self._on_device([(*word[::step], END, *[PAD] * (longest - len(word))) for word in words])
        state = of_inputs(
            reading.network, reading.state, self._on_device(reading.places.searchsorted(places))
        )
        scores = log_probabilities(units, along(reading.network, state, units, self.temperature))
        return dict(zip(keys, scores.tolist(), strict=True))

    def _on_device(self, numbers: list[tuple[int, ...]] | np.ndarray) -> Tensor:
        return torch.tensor(np.asarray(numbers), device=self.queries.examples.symbols.device)
