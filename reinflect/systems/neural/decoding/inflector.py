"""A trained network at work: the best form, the ranked candidates, and the probability of a given form."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import torch
from torch import Tensor

from reinflect.systems.neural.decoding.batches import Batch, Batcher
from reinflect.systems.neural.decoding.candidates import Candidate, Searcher
from reinflect.systems.neural.decoding.queries import Queries, make_queries
from reinflect.systems.neural.decoding.reranking import Reranker, make_reranker
from reinflect.systems.neural.decoding.search import along, encode, log_probabilities
from reinflect.systems.neural.known_forms import KnownForms
from reinflect.systems.neural.networks.network import Network, Weights, build_network
from reinflect.systems.neural.settings import NeuralSettings
from reinflect.systems.neural.vocabulary import PAD, Vocabulary

_TEMPERATURES = (0.5, 0.6, 0.7, 0.8, 0.9, 1.0, 1.15, 1.3, 1.5)

# Greedy decoding takes the same path at any temperature. At this low one, the path is this probable
# only if every unit led the next best by far more than bfloat16 rounds.
_COLD, _CLEAR_LEAD = 0.1, math.log(0.95)
# A beam cannot beat a greedy form whose probability is over a half. The rest is room for rounding.
_UNBEATABLE = math.log(0.55)
_HYPOTHESES_IN_A_SOURCE = 3  # take about as much memory as the source that they share
_CANDIDATE = {"row": int, "form": "str", "log_probability": float}


@dataclass
class Inflector:
    settings: NeuralSettings
    vocabulary: Vocabulary
    weights: Weights
    known: KnownForms | None
    device: torch.device
    fast: torch.dtype
    growth: int  # the most characters that a training form adds to its lemma
    temperature: float = 1.0
    _networks: dict[tuple[bool, torch.dtype], Network] = field(default_factory=dict)

    @property
    def _directions(self) -> tuple[bool, ...]:
        return (False, True) if self.settings.both_directions else (False,)

    @cached_property
    def batcher(self) -> Batcher:
        return Batcher(self.device, self.settings.width, self.vocabulary.unit_count)

    @cached_property
    def reranker(self) -> Reranker | None:
        return make_reranker(self.known) if self.settings.reranking and self.known else None

    def use(self, weights: Weights) -> None:
        self.weights = weights
        for (backwards, _), network in self._networks.items():
            network.load_state_dict(self._of_direction(backwards))

    def queries(self, rows: pd.DataFrame) -> Queries:
        return make_queries(rows, self.known, self.vocabulary, self.settings, self.device)

    def quick_greedy(self, queries: Queries) -> list[str]:
        """Greedy forms in the fast precision alone: good enough to follow training."""
        return self._greedy(queries, np.arange(len(queries)), self.fast, 1.0)[0]

    def best(self, rows: pd.DataFrame, beam: int) -> list[str]:
        """The best form of each row.

        Where it can, a greedy pass in the fast precision settles the clear cases. The others are searched
        in float32, so that no answer depends on the rounding in the batch that it happened to be in.
        """
        if beam > 1 and (self.settings.both_directions or self.reranker):
            return self._first(rows, beam)
        queries = self.queries(rows.assign(form=""))
        everything = np.arange(len(rows))
        forms, scores = self._greedy(queries, everything, self.fast, _COLD if beam == 1 else self.temperature)
        if beam == 1:
            unsure = everything[(scores < _CLEAR_LEAD) & (self.fast != torch.float32)]
            better = self._greedy(queries, unsure, torch.float32, _COLD)[0]
        else:
            unsure = everything[scores < _UNBEATABLE]
            better = self._first(rows.iloc[unsure], beam)
        for row, form in zip(unsure, better, strict=True):
            forms[row] = form
        return forms

    def _first(self, rows: pd.DataFrame, beam: int) -> list[str]:
        return self.ranked(rows, beam, only_best=True).drop_duplicates("row")["form"].tolist()

    def ranked(self, rows: pd.DataFrame, beam: int, only_best: bool) -> pd.DataFrame:
        """The candidates of each row, best first: row, form, the networks' log_probability, and probability.

        The last is after reranking, which may share it out anew among a row's candidates.
        With `only_best`, a row whose greedy form is sure has no other.
        """
        reranker = self.reranker.for_rows(rows) if self.reranker and len(rows) and beam > 1 else None
        found: list[Candidate] = []
        if len(rows):
            sure_above = self.settings.sure_above
            onward = 1 if self.settings.both_directions and sure_above < 1 else beam
            searcher = Searcher(
                [self._network(backwards, torch.float32) for backwards in self._directions],
                self.vocabulary,
                self.queries(rows.assign(form="")),
                self.growth,
                beams=(onward, beam if beam > 1 else 0),
                temperature=self.temperature,
                sure_above=sure_above if only_best else 1,
                reranker=reranker,
            )
            found = self._search(searcher, np.arange(len(rows)))
        table = pd.DataFrame(found, columns=list(_CANDIDATE)).astype(_CANDIDATE)
        # Subwords can spell one form in two ways.
        table = table.sort_values("log_probability", ascending=False).drop_duplicates(["row", "form"])
        weighed = reranker.reweighed(table, self.settings.reranking) if reranker else table["log_probability"]
        table = table.assign(order=-weighed).sort_values(["row", "order", "form"])
        return table.assign(probability=np.exp(-table.pop("order")))

    def score(self, rows: pd.DataFrame) -> np.ndarray:
        """The log-probability of each row's form: the mean of the directions."""
        queries = self.queries(rows)
        return np.mean([self.forced(queries, backwards, torch.float32) for backwards in self._directions], 0)

    def forced(self, queries: Queries, backwards: bool, dtype: torch.dtype) -> np.ndarray:
        scores = np.zeros(len(queries))
        for rows, found in self._along(log_probabilities, queries, backwards, dtype, self.temperature):
            scores[rows] = found.cpu().numpy()
        return scores

    def calibrate(self, dev: Queries) -> None:
        """Set the temperature at which dev is likeliest. Label smoothing leaves a network too modest."""

        def likelihoods(units: Tensor, distributions: Tensor) -> Tensor:
            spelled = units != PAD
            sharpened = ((distributions[spelled] / each).log_softmax(-1) for each in _TEMPERATURES)
            return torch.stack([each.gather(-1, units[spelled][:, None]).sum() for each in sharpened])

        found = [each for _, each in self._along(likelihoods, dev, False, self.fast, 1.0)]
        self.temperature = _TEMPERATURES[int(torch.stack(found).sum(0).argmax())]

    def _greedy(
        self, queries: Queries, rows: np.ndarray, dtype: torch.dtype, temperature: float
    ) -> tuple[list[str], np.ndarray]:
        networks = [self._network(False, dtype)]
        searcher = Searcher(
            networks, self.vocabulary, queries, self.growth, beams=(1,), temperature=temperature
        )
        found = sorted(self._search(searcher, rows))
        return [form for _, form, _ in found], np.array([score for _, _, score in found])

    def _search(self, searcher: Searcher, rows: np.ndarray) -> list[Candidate]:
        copies = math.ceil(max(searcher.beams) / _HYPOTHESES_IN_A_SOURCE) * self.settings.ensemble
        batches = self.batcher.map(searcher.candidates, searcher.queries, rows, False, copies)
        return [each for batch in batches for each in batch]

    def _along(
        self,
        summary: Callable[[Tensor, Tensor], Any],
        queries: Queries,
        backwards: bool,
        dtype: torch.dtype,
        temperature: float,
    ) -> list[tuple[np.ndarray, Any]]:
        """For each batch: its rows, and the `summary` of their forms' units and the distributions there."""
        network = self._network(backwards, dtype)

        def summarised(batch: Batch) -> tuple[np.ndarray, Any]:
            size = int(queries.examples.target_lengths(queries.picks[batch.rows]).max())
            units = queries.examples.target(batch.picks, size, batch.backwards).units
            distributions = along(network, encode(network, batch.source), units, temperature)
            return batch.rows, summary(units, distributions)

        return self.batcher.map(
            summarised, queries, np.arange(len(queries)), backwards, self.settings.ensemble
        )

    def _network(self, backwards: bool, dtype: torch.dtype) -> Network:
        if (backwards, dtype) not in self._networks:
            network = build_network(self.settings, self.vocabulary, self.settings.ensemble)
            network.load_state_dict(self._of_direction(backwards))
            self._networks[backwards, dtype] = network.to(self.device, dtype).eval().requires_grad_(False)
        return self._networks[backwards, dtype]

    def _of_direction(self, backwards: bool) -> Weights:
        if not self.settings.both_directions:
            return self.weights
        return {name: weight.chunk(2)[backwards] for name, weight in self.weights.items()}
