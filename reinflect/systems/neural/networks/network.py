"""What the one training loop and the one decoder ask of a network."""

import copy
from dataclasses import dataclass, field
from typing import ClassVar, Protocol

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from reinflect.systems.neural.examples import SourceBatch, TargetBatch
from reinflect.systems.neural.settings import NeuralSettings
from reinflect.systems.neural.vocabulary import START, Vocabulary
from reinflect.systems.settings import class_of

Weights = dict[str, Tensor]


@dataclass
class State:
    """Everything that decoding carries along."""

    source: dict[str, Tensor]  # each [rows, ...], shared by a row's hypotheses
    history: dict[str, Tensor] = field(default_factory=dict)  # each [rows * hypotheses, ...]: the cache
    written: int = 0


class Network(nn.Module):
    """A subclass is built from its settings, the vocabulary and the number of members."""

    settings_type: ClassVar[type[NeuralSettings]]

    def __init__(self, settings: NeuralSettings):
        super().__init__()
        self.settings = settings

    @property
    def dropout_rate(self) -> float:
        return self.settings.dropout if self.training else 0.0

    def hidden_matrices(self) -> list[nn.Parameter]:
        """The weights that Muon updates: each [members, inputs, outputs], or torch's [outputs, inputs]."""
        raise NotImplementedError

    def compile_layers(self) -> None:
        """Only a network with the setting `compile` has any."""

    def encode(self, source: SourceBatch) -> State:
        raise NotImplementedError

    def decode(self, state: State, previous: Tensor) -> Tensor:
        """Advance `state` by the units `previous` [R, T]. Returns float32 log-probabilities [R, T, units].

        R may be a multiple of the source's rows: each then has that many hypotheses, one after another.
        """
        raise NotImplementedError

    def teach(
        self, source: SourceBatch, target: TargetBatch, forcing: Tensor
    ) -> tuple[Tensor, Tensor | float]:
        """Log-probabilities along the target, and the sum of any losses of the network's own."""
        return self.decode(self.encode(source), shifted(target.units)), 0.0


def build_network(settings: NeuralSettings, vocabulary: Vocabulary, members: int, seed: int = 0) -> Network:
    """A float32 network on the CPU, so that a seed gives the same start on any device."""
    with torch.random.fork_rng(devices=[]):
        torch.default_generator.manual_seed(seed)
        return class_of(settings.network)(settings, vocabulary, members)


def member_of(network: Network, number: int) -> Network:
    """A copy of one member of an ensemble."""
    member = copy.deepcopy(network)
    for weight in member.parameters():
        weight.data = weight.data[number : number + 1].clone()
    return member


class Start(Protocol):
    """Where a training's first weights come from, if not from chance."""

    @property
    def symbols(self) -> Vocabulary | None:
        """Those that must keep their numbers."""

    def initialise(self, network: Network, vocabulary: Vocabulary) -> None: ...


@dataclass(frozen=True)
class Parent:
    """A model to fine-tune. The weights of symbols that it lacked stay as they were drawn."""

    symbols: Vocabulary
    weights: Weights

    @torch.no_grad()
    def initialise(self, network: Network, vocabulary: Vocabulary) -> None:
        for name, weight in network.named_parameters():
            weight[tuple(slice(size) for size in self.weights[name].shape)] = self.weights[name]


def shifted(units: Tensor) -> Tensor:
    """The unit before each of [R, P]."""
    return F.pad(units[:, :-1], (1, 0), value=START)
