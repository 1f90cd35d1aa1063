"""The 2021 paper's TRM and CHR-TRM."""

import math
from dataclasses import dataclass
from typing import Annotated

import torch
from torch import Tensor

from reinflect.systems.neural.examples import TAGS, SourceBatch
from reinflect.systems.neural.networks.layers import Embeddings, Linear
from reinflect.systems.neural.networks.network import State
from reinflect.systems.neural.networks.stack import EncoderDecoder, StackSettings
from reinflect.systems.neural.settings import SubwordSettings
from reinflect.systems.neural.vocabulary import Vocabulary
from reinflect.systems.settings import SHAPE


@dataclass(frozen=True)
class TransformerSettings(SubwordSettings, StackSettings):
    tag_positions: Annotated[bool, SHAPE] = True


class Transformer(EncoderDecoder):
    settings_type = TransformerSettings
    settings: TransformerSettings

    def __init__(self, settings: TransformerSettings, vocabulary: Vocabulary, members: int):
        super().__init__(settings, members)
        width, units = settings.width, vocabulary.unit_count
        std = width**-0.5
        kinds = {} if settings.tag_positions else {"kind": (3, std)}
        self.source = Embeddings(
            members, width, unit=(units, std), feature=(vocabulary.feature_count, std), **kinds
        )
        self.target = Embeddings(members, width, unit=(units, std))
        self.output = Linear(members, width, units, bias=True, std=math.sqrt(2 / (width + units)))

    def encode(self, source: SourceBatch) -> State:
        size = source.units.shape[1]
        waves = sinusoids(0, size + 1, self.settings.width, source.units.device)
        numbers = {"unit": source.units, "feature": source.features}
        if self.settings.tag_positions:
            positions = waves[:size]
        else:
            in_lemma = source.segment != TAGS
            numbers["kind"] = 1 + in_lemma.long()
            positions = waves[source.offset] * in_lemma[..., None]
        x = self.source(**numbers) * math.sqrt(self.settings.width)
        return self.run_encoder(x + positions.to(x.dtype), source.present)[1]

    def decode(self, state: State, previous: Tensor) -> Tensor:
        x = self.target(unit=previous) * math.sqrt(self.settings.width)
        x = x + sinusoids(state.written, previous.shape[1], self.settings.width, x.device).to(x.dtype)
        return self.output(self.run_decoder(x, state)).float().log_softmax(-1)


def sinusoids(first: int, count: int, width: int, device: torch.device) -> Tensor:
    """[count, width] position vectors, for any length."""
    frequencies = torch.exp(torch.arange(0, width, 2, device=device) * (-math.log(10_000) / width))
    angles = torch.arange(first, first + count, device=device)[:, None] * frequencies
    return torch.cat([angles.sin(), angles.cos()], 1)
