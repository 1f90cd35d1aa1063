"""Updates in float32 for a network that computes in a faster precision, with no wait on the device."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import partial

import torch
from torch import Tensor
from torch.optim.adamw import adamw

from reinflect.systems.neural.lanes import side_by_side
from reinflect.systems.neural.networks.network import Network, member_of
from reinflect.systems.neural.settings import NeuralSettings

_MUON_MOMENTUM = 0.95
_NEWTON_SCHULZ = (3.4445, -4.775, 2.0315)
_ADAM_RATE_BESIDE_MUON = 0.5


def learning_rate(settings: NeuralSettings, step: int) -> float:
    """The rate of step `step`, counted from 0."""
    warmth = (step + 1) / max(settings.warmup_steps, 1)
    done = step / settings.steps
    decay = {
        "inverse-sqrt": warmth**-0.5,
        "linear": (1 - done) / 0.7 + 0.02,  # level for the first 30%
        "cosine": (1 + math.cos(math.pi * done)) / 2,
        "constant": 1.0,
    }[settings.schedule]
    return settings.learning_rate * min(warmth, decay, 1.0)


class Optimizer:
    """Fused AdamW, Muon for hidden matrices if the settings say so, and a running average of the weights."""

    def __init__(self, network: Network, dtype: torch.dtype, apart: bool):
        """Takes the network's float32 weights as the master copy, and computes with `networks` in `dtype`.

        Those are the network itself or, `apart`, each of its members.
        """
        self.settings = settings = network.settings
        self.weights = {name: weight.detach().clone() for name, weight in network.named_parameters()}
        hidden = set(network.hidden_matrices()) if settings.optimizer == "muon" else set()
        by_muon = {name for name, weight in network.named_parameters() if weight in hidden}
        self.dtype = dtype
        network.to(dtype)
        self.networks = [member_of(network, each) for each in range(settings.members)] if apart else [network]
        self._working = [list(each.parameters()) for each in self.networks]
        self.rate = torch.zeros((), device=self._working[0][0].device)
        self.gradients = {name: torch.zeros_like(weight) for name, weight in self.weights.items()}
        self._weights_of, self._gradients_of = (
            list(zip(*(each.chunk(len(self.networks)) for each in group.values()), strict=True))
            for group in (self.weights, self.gradients)
        )
        self._by_shape: dict[torch.Size, list[str]] = defaultdict(list)
        self._adam: list[str] = []
        for name, weight in self.weights.items():
            (self._by_shape[weight.shape] if name in by_muon else self._adam).append(name)
        self._first = {name: torch.zeros_like(weight) for name, weight in self.weights.items()}
        self._second = {name: torch.zeros_like(self.weights[name]) for name in self._adam}
        self._steps = {name: torch.zeros_like(self.rate) for name in self._adam}
        self.average = self.weights
        if settings.weight_average:
            self.average = {name: weight.clone() for name, weight in self.weights.items()}

    def state(self) -> dict[str, Tensor]:
        """The very tensors that hold all state. To restore it, copy into them and call `refresh`."""
        groups = {"weights": self.weights, "first": self._first, "second": self._second, "steps": self._steps}
        if self.average is not self.weights:
            groups["average"] = self.average
        return {f"{group}/{name}": value for group, each in groups.items() for name, value in each.items()}

    @torch.no_grad()
    def refresh(self) -> None:
        for working, weights in zip(self._working, self._weights_of, strict=True):
            torch._foreach_copy_(working, weights)  # type: ignore[arg-type]

    def differentiate(self, lane: int, losses: Iterable[Tensor]) -> None:
        """Take one of `networks`' gradient of the sum of `losses`. Each is freed before the next is made."""
        for index, loss in enumerate(losses):
            found = torch.autograd.grad(loss, self._working[lane], materialize_grads=True)
            if index:
                torch._foreach_add_(self._gradients_of[lane], found)
            else:
                torch._foreach_copy_(self._gradients_of[lane], found)

    def update(self) -> None:
        if self.settings.clip_norm:
            gradients = list(self.gradients.values())
            limit = self.settings.clip_norm * math.sqrt(self.settings.members)
            norm = torch.stack(torch._foreach_norm(gradients)).norm()
            torch._foreach_mul_(gradients, (limit / (norm + 1e-6)).clamp(max=1))
        muon_steps: list[Callable[[], None]] = [
            partial(self._muon_step, names) for names in self._by_shape.values()
        ]
        side_by_side(lambda step: step(), [*muon_steps, self._adam_step])
        if self.average is not self.weights:
            weights = list(self.weights.values())
            torch._foreach_lerp_(list(self.average.values()), weights, 1 - self.settings.weight_average)
        self.refresh()

    def _adam_step(self) -> None:
        beside_muon = bool(self._by_shape)
        adamw(
            [self.weights[name] for name in self._adam],
            [self.gradients[name] for name in self._adam],
            [self._first[name] for name in self._adam],
            list(self._second.values()),
            [],
            list(self._steps.values()),
            fused=True,
            amsgrad=False,
            beta1=self.settings.beta1,
            beta2=self.settings.beta2,
            lr=self.rate * _ADAM_RATE_BESIDE_MUON if beside_muon else self.rate,
            weight_decay=self.settings.weight_decay,
            eps=1e-8,
            maximize=False,
        )

    def _muon_step(self, names: list[str]) -> None:
        """torch's own Muon takes one matrix at a time; this takes all of one shape, of all members."""
        weights, gradients, momenta = (
            [group[name] for name in names] for group in (self.weights, self.gradients, self._first)
        )
        torch._foreach_lerp_(momenta, gradients, 1 - _MUON_MOMENTUM)
        torch._foreach_lerp_(gradients, momenta, _MUON_MOMENTUM)
        if weights[0].ndim == 2:
            weights, gradients = ([each.T[None] for each in group] for group in (weights, gradients))
        members, inputs, outputs = weights[0].shape
        update = _orthogonalised(torch.cat(gradients), self.dtype, self.settings.muon_iterations).float()
        update *= self.rate * math.sqrt(max(1, outputs / inputs))
        torch._foreach_mul_(weights, 1 - self.rate * self.settings.weight_decay)
        torch._foreach_sub_(weights, update.split(members))


def _orthogonalised(matrices: Tensor, dtype: torch.dtype, iterations: int) -> Tensor:
    tall = matrices.shape[1] > matrices.shape[2]
    x = (matrices / (matrices.norm(dim=(1, 2), keepdim=True) + 1e-7)).to(dtype)
    a, b, c = _NEWTON_SCHULZ
    for _ in range(iterations):
        gram = x.mT @ x if tall else x @ x.mT
        factor = torch.baddbmm(gram, gram, gram, beta=b, alpha=c)
        x = torch.baddbmm(x, x, factor, beta=a) if tall else torch.baddbmm(x, factor, x, beta=a)
    return x
