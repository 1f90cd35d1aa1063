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


@torch.inference_mode()
def encode(network: Network, source: SourceBatch) -> State:
    """What all members make of the inputs. `search` and `along` leave it as it is, so it serves again."""
    members = network.settings.ensemble
    return network.encode(SourceBatch(*(torch.cat([part] * members) for part in source)))


def of_inputs(network: Network, state: State, inputs: Tensor) -> State:
    """The part of an encoded `state` that is about some inputs, which may repeat."""
    members = network.settings.ensemble
    return State(_taken(state.source, inputs, members), _taken(state.history, inputs, members))


@torch.inference_mode()
def search(
    network: Network, state: State, limits: Tensor, beam: int, temperature: float
) -> tuple[Tensor, Tensor]:
    """The best outputs [N, K, T] and their log-probabilities [N, K], best first.

    `limits` [N] is each input's longest output. A place without a hypothesis scores minus infinity.
    """
    members, device = network.settings.ensemble, limits.device
    state = State(state.source, dict(state.history))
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
            state.source = _taken(state.source, going, members)
        if dropping or beam > 1:
            state.history = _taken(state.history, parents.flatten(), members)
    return found, found_scores


@torch.inference_mode()
def along(network: Network, state: State, units: Tensor, temperature: float) -> Tensor:
    """Log-probabilities [N, T, V] at each place of the given outputs [N, T]."""
    members = network.settings.ensemble
    state = State(state.source, dict(state.history))
    return _mixture(network.decode(state, shifted(units).repeat(members, 1)), members, temperature)


def log_probabilities(units: Tensor, distributions: Tensor) -> Tensor:
    """[N] of the outputs `units` [N, T], from the `distributions` along them."""
    inside = (units == END).flip(1).cumsum(1).flip(1) > 0
    return distributions.gather(-1, units[..., None])[..., 0].masked_fill(~inside, 0).sum(1)


def _mixture(each: Tensor, members: int, temperature: float) -> Tensor:
    """The members' mean distribution over END and the real units, sharpened by the temperature."""
    mean = each if members == 1 else each.unflatten(0, (members, -1)).logsumexp(0)
    return F.pad((mean[..., END:] / temperature).log_softmax(-1), (END, 0), value=-math.inf)


def _taken(tensors: dict[str, Tensor], rows: Tensor, members: int) -> dict[str, Tensor]:
    """The same `rows` of each member's share."""
    return {
        name: each.unflatten(0, (members, -1)).index_select(1, rows).flatten(0, 1)
        for name, each in tensors.items()
    }
