"""The one decoder: beam search over an ensemble, of which greedy decoding is the width of one.

Axes: N inputs, M members, K hypotheses, T units written, V units of the vocabulary.
"""

import math

import torch
import torch.nn.functional as F
from torch import Tensor

from reinflect.systems.neural.examples import SourceBatch
from reinflect.systems.neural.networks.network import Network, State, shifted
from reinflect.systems.neural.vocabulary import END, PAD, START

_FINISHED_SHARE = 0.25  # dropping finished inputs copies the cache, so it waits for this many


@torch.no_grad()
def search(
    network: Network, source: SourceBatch, limits: Tensor, beam: int, temperature: float
) -> tuple[Tensor, Tensor]:
    """The best outputs [N, K, T] and their log-probabilities [N, K], best first.

    `limits` [N] is each input's longest output. A place without a hypothesis scores minus infinity.
    """
    members, device = network.settings.ensemble, limits.device
    state = network.encode(_for_members(source, members))
    longest = int(limits.max()) + 1
    found = torch.full((len(limits), beam, longest), PAD, device=device)
    found_scores = torch.full((len(limits), beam), -math.inf, device=device)
    active = torch.arange(len(limits), device=device)
    units = torch.full((len(limits), 1, 1), START, device=device)
    scores = torch.zeros(len(limits), 1, device=device)
    done = torch.zeros_like(scores, dtype=torch.bool)
    for step in range(longest):
        inputs, width = scores.shape
        each = network.decode(state, units[..., -1].reshape(-1, 1).repeat(members, 1))
        next_ = _mixture(each, members, temperature).view(inputs, width, -1)
        size = next_.shape[-1]
        next_[..., END + 1 :].masked_fill_((limits[active] == step)[:, None, None], -math.inf)
        if step == 0:
            next_[..., END] = -math.inf  # no form is empty
        next_.masked_fill_(done[..., None], -math.inf)
        next_[..., PAD].masked_fill_(done, 0)
        scores, best = (scores[..., None] + next_).flatten(1).topk(min(beam, width * size))
        parents = best // size + width * torch.arange(inputs, device=device)[:, None]
        units = torch.cat([units.flatten(0, 1)[parents], (best % size)[..., None]], -1)
        done = (units[..., -1] <= END) | scores.isneginf()

        finished = done.all(1)
        count = int(finished.sum())
        dropping = count >= _FINISHED_SHARE * inputs
        if dropping:
            found[active, : scores.shape[1], : step + 1] = units[..., 1:]
            found_scores[active, : scores.shape[1]] = scores
            if count == inputs:
                return found[..., : step + 1], found_scores
            going = (~finished).nonzero()[:, 0]
            active, units, scores, done, parents = (x[going] for x in (active, units, scores, done, parents))
        if dropping or beam > 1:
            _follow(state, parents.flatten(), members, inputs * width, dropping or scores.shape[1] != width)
    return found, found_scores


@torch.no_grad()
def along(network: Network, source: SourceBatch, units: Tensor, temperature: float) -> Tensor:
    """Log-probabilities [N, T, V] at each place of the given outputs [N, T]."""
    members = network.settings.ensemble
    state = network.encode(_for_members(source, members))
    return _mixture(network.decode(state, shifted(units).repeat(members, 1)), members, temperature)


def _for_members(source: SourceBatch, members: int) -> SourceBatch:
    return SourceBatch(*(torch.cat([part] * members) for part in source))


def _mixture(log_probabilities: Tensor, members: int, temperature: float) -> Tensor:
    """The members' mean distribution over END and the real units, sharpened by the temperature."""
    mean = log_probabilities if members == 1 else log_probabilities.unflatten(0, (members, -1)).logsumexp(0)
    return F.pad((mean[..., END:] / temperature).log_softmax(-1), (END, 0), value=-math.inf)


def _follow(state: State, rows: Tensor, members: int, per_member: int, source_too: bool) -> None:
    rows = (rows + per_member * torch.arange(members, device=rows.device)[:, None]).flatten()
    for tensors in (state.history, state.source) if source_too else (state.history,):
        for name, tensor in tensors.items():
            tensors[name] = tensor.index_select(0, rows)
