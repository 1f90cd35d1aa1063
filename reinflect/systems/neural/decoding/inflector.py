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
from reinflect.systems.neural.decoding.queries import Queries, make_queries
from reinflect.systems.neural.decoding.search import along, search
from reinflect.systems.neural.known_forms import KnownForms
from reinflect.systems.neural.networks.network import Network, Weights, build_network
from reinflect.systems.neural.settings import NeuralSettings
from reinflect.systems.neural.vocabulary import END, PAD, Vocabulary, reveal

_TEMPERATURES = (0.5, 0.6, 0.7, 0.8, 0.9, 1.0, 1.15, 1.3, 1.5)

# Greedy decoding takes the same path at any temperature. At this low one, the path is this probable
# only if every unit led the next best by far more than bfloat16 rounds.
_COLD, _CLEAR_LEAD = 0.1, math.log(0.95)
# No form can beat one whose probability, as a mean of the directions, is over a half: any other has at most
# what it leaves in each. The rest is room for rounding.
_UNBEATABLE = 0.55
_ROUNDING = 1e-4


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

        A greedy pass in the fast precision settles the clear cases. The others are searched in float32,
        so that no answer depends on the rounding in the batch that it happened to be in.
        """
        queries = self.queries(rows.assign(form=""))
        everything = np.arange(len(rows))
        forms, scores = self._greedy(queries, everything, self.fast, _COLD if beam == 1 else self.temperature)
        if beam == 1:
            unsure = everything[(scores < _CLEAR_LEAD) & (self.fast != torch.float32)]
            better = self._greedy(queries, unsure, torch.float32, _COLD)[0]
        else:
            each = [scores]
            if self.settings.both_directions:
                each.append(self.forced(self.queries(rows.assign(form=forms)), True, self.fast))
            unsure = everything[np.exp(each).mean(0) < _UNBEATABLE]
            ranked = self.ranked(rows.iloc[unsure], beam, only_best=True)
            better = ranked.drop_duplicates("row")["form"].tolist()
        for row, form in zip(unsure, better, strict=True):
            forms[row] = form
        return forms

    def ranked(self, rows: pd.DataFrame, beam: int, only_best: bool = False) -> pd.DataFrame:
        """Columns row, form and log_probability: the beams of each direction, best first within a row.

        With `only_best`, forms that cannot come first may be missing.
        """
        found: list[tuple[int, str, float, bool]] = []
        if len(rows):
            queries, everything = self.queries(rows.assign(form="")), np.arange(len(rows))
            for backwards in self._directions if beam > 1 else (False,):
                searched = self._search(queries, everything, backwards, torch.float32, beam, self.temperature)
                found += [(*each, backwards) for each in searched]
        table = pd.DataFrame(found, columns=["row", "form", "score", "backwards"]).astype({"score": float})
        scores = table.groupby(["row", "form", "backwards"])["score"].max().unstack()
        scores = scores.reindex(columns=pd.Index(self._directions))
        if only_best:
            scores = _contenders(scores)
        table = scores.index.to_frame(index=False)
        both = scores.to_numpy(float, copy=True)
        for backwards, column in zip(self._directions, both.T, strict=True):
            if (lacking := np.isnan(column)).any():
                asked = rows.iloc[table["row"][lacking]].assign(form=table["form"][lacking].to_numpy())
                column[lacking] = self.forced(self.queries(asked), backwards, torch.float32)
        table["log_probability"] = both.mean(1)
        return table.sort_values(["row", "log_probability", "form"], ascending=[True, False, True])

    def score(self, rows: pd.DataFrame) -> np.ndarray:
        """The log-probability of each row's form: the mean of the directions."""
        queries = self.queries(rows)
        return np.mean([self.forced(queries, backwards, torch.float32) for backwards in self._directions], 0)

    def forced(self, queries: Queries, backwards: bool, dtype: torch.dtype) -> np.ndarray:
        def sums(units: Tensor, distributions: Tensor) -> np.ndarray:
            inside = (units == END).flip(1).cumsum(1).flip(1) > 0
            each = distributions.gather(-1, units[..., None])[..., 0]
            return each.masked_fill(~inside, 0).sum(1).cpu().numpy()

        scores = np.zeros(len(queries))
        for rows, found in self._along(sums, queries, backwards, dtype, self.temperature):
            scores[rows] = found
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
        found = sorted(self._search(queries, rows, False, dtype, 1, temperature))
        return [form for _, form, _ in found], np.array([score for _, _, score in found])

    def _search(
        self,
        queries: Queries,
        rows: np.ndarray,
        backwards: bool,
        dtype: torch.dtype,
        beam: int,
        temperature: float,
    ) -> list[tuple[int, str, float]]:
        network = self._network(backwards, dtype)

        def hypotheses(batch: Batch) -> list[tuple[int, str, float]]:
            lemma_lengths = queries.examples.lemmas.length[batch.picks[:, 0]]
            limits = 2 * lemma_lengths + self.growth + 2  # room for a doubled lemma and the longest affixes
            units, scores = search(network, batch.source, limits, beam, temperature)
            units = units.flatten(0, 1)
            forms = self.vocabulary.decode((units.flip(1) if backwards else units).tolist())
            found = zip(batch.rows.repeat(beam).tolist(), forms, scores.flatten().tolist(), strict=True)
            return [
                (row, reveal(form, queries.swaps[row]), score)
                for row, form, score in found
                if score > -math.inf
            ]

        batches = self.batcher.map(hypotheses, queries, rows, backwards, beam * self.settings.ensemble)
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
            distributions = along(network, batch.source, units, temperature)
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


def _contenders(scores: pd.DataFrame) -> pd.DataFrame:
    """The forms that may be their row's best. One that a beam lacks has at most what that beam left."""
    left = 1 - np.exp(scores).groupby("row").transform("sum")
    at_most = scores.fillna(np.log(left.clip(lower=0) + _ROUNDING)).mean(axis=1)
    best_known = scores.mean(axis=1, skipna=False).groupby("row").transform("max")
    return scores[~(at_most < best_known)]
