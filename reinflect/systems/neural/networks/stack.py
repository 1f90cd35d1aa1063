"""Pre-norm transformer layers, and the encoder and decoder made of them."""

import math
from dataclasses import dataclass
from typing import Annotated, ClassVar

import torch
from torch import Tensor, nn

from reinflect.systems.neural.networks.layers import (
    Linear,
    Norm,
    attend,
    by_source,
    dropout,
    mask_bias,
    split_heads,
)
from reinflect.systems.neural.networks.network import Network, State
from reinflect.systems.neural.settings import NeuralSettings, Wish, require_heads
from reinflect.systems.settings import SHAPE
from reinflect.validation import Range

Pair = tuple[Tensor, Tensor]

MATCH_GATE = 1.5  # where the learned weight of the match bias starts


@dataclass(frozen=True)
class StackSettings(NeuralSettings):
    feed_forward: Annotated[int, Range(8, 16384), SHAPE] = 1024
    heads: Annotated[int, Range(1, 64), SHAPE] = 4
    encoder_layers: Annotated[int, Range(1, 48), SHAPE] = 4
    decoder_layers: Annotated[int, Range(1, 48), SHAPE] = 4
    inner_dropout: bool = True
    ensemble: Annotated[int, Range(1, 32), SHAPE] = 1
    both_directions: Annotated[bool, SHAPE] = False
    sure_above: Annotated[float, Range(0.5, 1)] = 1.0
    compile: Wish = "auto"

    lean: ClassVar[bool] = False  # no biases or gains, and branches that start at zero
    match_bias: ClassVar[bool] = False  # attention favours the place that continues the output so far

    def __post_init__(self) -> None:
        super().__post_init__()
        require_heads(self.width, self.heads)


class Layer(nn.Module):
    """An encoder layer or, with attention to the source, a decoder layer."""

    def __init__(self, settings: StackSettings, members: int, decodes: bool):
        super().__init__()
        self.settings = settings
        width, hidden = settings.width, settings.feed_forward
        lean = settings.lean

        def linear(inputs: int, outputs: int, closes: bool = False) -> Linear:
            if lean:
                return Linear(members, inputs, outputs, bias=False, std=0 if closes else inputs**-0.5)
            return Linear(members, inputs, outputs, bias=True, std=math.sqrt(2 / (inputs + outputs)))

        self.norms = nn.ModuleList(Norm(members, width, not lean) for _ in range(3 if decodes else 2))
        self.query_key_value, self.attended = linear(width, 3 * width), linear(width, width, closes=True)
        self.expand, self.contract = linear(width, hidden), linear(hidden, width, closes=True)
        if decodes:
            self.source_query, self.source_key_value = linear(width, width), linear(width, 2 * width)
            self.source_attended = linear(width, width, closes=True)
        if decodes and settings.match_bias:
            self.match_gate = Linear(members, width, settings.heads, bias=False, std=0)

    def hidden_matrices(self) -> list[nn.Parameter]:
        gate = getattr(self, "match_gate", None)
        return [each.weight for each in self.children() if isinstance(each, Linear) and each is not gate]

    def forward(
        self,
        x: Tensor,
        bias: Tensor | None,
        past: Pair | None = None,
        source: tuple[Tensor, Tensor, Tensor] | None = None,
        match: Tensor | None = None,
    ) -> tuple[Tensor, Pair]:
        """`source` is its keys, values and mask. Returns the new x, and all keys and values so far."""
        heads = self.settings.heads
        rate = self.settings.dropout if self.training else 0.0
        inner_rate = rate if self.settings.inner_dropout else 0.0
        query, key, value = split_heads(self.query_key_value(self.norms[0](x)), 3, heads)
        if past is not None:
            key, value = torch.cat([past[0], key], 2), torch.cat([past[1], value], 2)
        x = x + dropout(self.attended(attend(query, key, value, bias, inner_rate)), rate)
        if source is not None:
            keys, values, source_bias = source
            normed = by_source(self.norms[2](x), keys)
            if match is not None:
                source_bias = (
                    source_bias + (self.match_gate(normed).mT[..., None] + MATCH_GATE) * match[:, None]
                )
            (query,) = split_heads(self.source_query(normed), 1, heads)
            attended = self.source_attended(attend(query, keys, values, source_bias, inner_rate))
            x = x + dropout(attended.view_as(x), rate)
        hidden = dropout(self.expand(self.norms[1](x)).relu_(), inner_rate)
        return x + dropout(self.contract(hidden), rate), (key, value)


class EncoderDecoder(Network):
    """The two stacks of layers, between a network's own embeddings and output."""

    settings: StackSettings

    def __init__(self, settings: StackSettings, members: int):
        super().__init__(settings)
        self.encoder = nn.ModuleList(Layer(settings, members, False) for _ in range(settings.encoder_layers))
        self.decoder = nn.ModuleList(Layer(settings, members, True) for _ in range(settings.decoder_layers))
        affine = not settings.lean
        self.encoder_norm = Norm(members, settings.width, affine)
        self.decoder_norm = Norm(members, settings.width, affine)

    def hidden_matrices(self) -> list[nn.Parameter]:
        return [each for layer in self._layers() for each in layer.hidden_matrices()]

    def compile_layers(self) -> None:
        for layer in self._layers():
            layer.compile(dynamic=True)  # once for all layers and lengths

    def _layers(self) -> list[Layer]:
        return [module for module in self.modules() if isinstance(module, Layer)]

    def run_encoder(self, x: Tensor, present: Tensor) -> tuple[Tensor, State]:
        bias = mask_bias(present, x.dtype)[:, None, None]
        x = dropout(x, self.dropout_rate)
        for layer in self.encoder:
            x, _ = layer(x, bias)
        x = self.encoder_norm(x)
        state = State({"bias": bias})
        for depth, layer in enumerate(self.decoder):
            keys, values = split_heads(layer.get_submodule("source_key_value")(x), 2, self.settings.heads)
            state.source |= {f"keys{depth}": keys, f"values{depth}": values}
        return x, state

    def run_decoder(self, x: Tensor, state: State, match: Tensor | None = None) -> Tensor:
        new = x.shape[1]
        bias = None
        if new > 1:
            allowed = torch.ones(new, state.written + new, dtype=torch.bool, device=x.device)
            bias = mask_bias(allowed.tril(state.written), x.dtype)
        x = dropout(x, self.dropout_rate)
        for depth, layer in enumerate(self.decoder):
            keys, values = f"keys{depth}", f"values{depth}"
            past = (state.history[keys], state.history[values]) if state.written else None
            source = state.source[keys], state.source[values], state.source["bias"]
            x, (state.history[keys], state.history[values]) = layer(x, bias, past, source, match)
        state.written += new
        return self.decoder_norm(x)
