"""A small transformer that is shown known forms of the lemma, and can copy from all it is shown."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Any

import pandas as pd
import torch
import torch.nn.functional as F
from torch import Tensor, nn

from reinflect.systems.neural.examples import LEMMA, TAGS, SourceBatch
from reinflect.systems.neural.networks.exemplar.sizing import exemplar_values
from reinflect.systems.neural.networks.layers import Embeddings, Linear, by_source, mask_bias
from reinflect.systems.neural.networks.network import State, shifted
from reinflect.systems.neural.networks.stack import MATCH_GATE, EncoderDecoder, StackSettings
from reinflect.systems.neural.settings import Share
from reinflect.systems.neural.vocabulary import PAD, START, Vocabulary
from reinflect.systems.settings import SHAPE, Effort
from reinflect.validation import Range

_POSITIONS = 48  # further ones share the last vector, and the match bias keeps the place
_SEGMENTS = 16
_LONGEST_MATCH = 6
_MAIN, _SIDE = 0.5, 0.2  # initial sizes of embeddings


@dataclass(frozen=True)
class ExemplarSettings(StackSettings):
    heads: Annotated[int, Range(1, 64), SHAPE] = 1  # sizing chooses a number that divides the width
    known_forms: Annotated[int, Range(0, 8)] = 0
    known_form_dropout: Share = 0.0
    prior: bool = False
    effort: Effort = "normal"
    reranking: Share = 0.0

    lean = True
    match_bias = True
    splits_compounds = True

    @classmethod
    def sized(
        cls, asked: Mapping[str, Any], train: pd.DataFrame, dev: pd.DataFrame, on_gpu: bool
    ) -> dict[str, Any]:
        return exemplar_values(train, dev, on_gpu, asked)


class Exemplar(EncoderDecoder):
    settings_type = ExemplarSettings

    def __init__(self, settings: ExemplarSettings, vocabulary: Vocabulary, members: int):
        super().__init__(settings, members)
        width, units, features = settings.width, vocabulary.unit_count, vocabulary.feature_count
        self.embed = Embeddings(
            members,
            width,
            unit=(units, _MAIN),
            feature=(features, _MAIN),
            segment=(_SEGMENTS, _MAIN),
            neighbour=(units, _SIDE),
            offset=(_POSITIONS, _SIDE),
            remaining=(_POSITIONS, _SIDE),
            has=(features, _SIDE),
            lacks=(features, _SIDE),
            wanted=(features, _SIDE),
            written=(_POSITIONS, _SIDE),
        )
        self.output = Linear(members, width, units, bias=False, std=0.02)
        self.copy_query = Linear(members, width, width, bias=False, std=width**-0.5)
        self.copy_key = Linear(members, width, width, bias=False, std=width**-0.5)
        self.match_gate = Linear(members, width, 1, bias=False, std=0)

    def hidden_matrices(self) -> list[nn.Parameter]:
        return [*super().hidden_matrices(), self.copy_query.weight, self.copy_key.weight]

    def encode(self, source: SourceBatch) -> State:
        in_word = source.present & (source.segment != TAGS)
        neighbour = torch.where(source.offset == 0, START, shifted(source.units)) * in_word
        x = self.embed(
            unit=source.units,
            feature=source.features,
            segment=source.segment,
            neighbour=neighbour,
            offset=(source.offset + 1).clamp(max=_POSITIONS - 1) * in_word,
            remaining=source.remaining.clamp(max=_POSITIONS - 1) * in_word,
        )
        wanted, known = source.cells[:, :1], source.cells[:, 1:]
        if known.shape[1]:
            same = known[..., None] == wanted[:, :, None]  # [R, K, F known, F wanted]
            contrast = self.embed(has=known * ~same.any(3), lacks=wanted * ~same.any(2))
            slots = torch.arange(known.shape[1], device=x.device) + LEMMA + 1
            x = torch.baddbmm(x, (source.segment[..., None] == slots).to(x.dtype), contrast)
        x, state = self.run_encoder(x, source.present)
        state.source |= {
            "units": source.units,
            "neighbour": neighbour,
            "wanted": self.embed(wanted=wanted),
            "copy_keys": self.copy_key(x) * self.settings.width**-0.5,
            "copy_bias": mask_bias(in_word, torch.float32)[:, None],
        }
        return state

    def decode(self, state: State, previous: Tensor) -> Tensor:
        written = torch.arange(previous.shape[1], device=previous.device) + state.written + 1
        x = self.embed(unit=previous, written=written.clamp(max=_POSITIONS - 1).expand_as(previous))
        keys = state.source["copy_keys"]
        match = by_source(_match_lengths(state, previous), keys).to(x.dtype).sqrt()
        x = (by_source(x, keys) + state.source["wanted"]).view_as(x)
        x = by_source(self.run_decoder(x, state, match), keys)
        copying = self.copy_query(x) @ keys.mT + (self.match_gate(x) + MATCH_GATE) * match
        spelling = self.output(x).float()
        both = torch.cat([spelling, copying.float() + state.source["copy_bias"]], -1).softmax(-1)
        spelled, copied = both.split([spelling.shape[-1], copying.shape[-1]], -1)
        units = state.source["units"][:, None].expand_as(copied)
        return (spelled.scatter_add(-1, units, copied) + 1e-12).log().view(*previous.shape, -1)


def _match_lengths(state: State, previous: Tensor) -> Tensor:
    """[R, T, S]: how many units before each source position equal the last ones written."""
    neighbour = state.source["neighbour"][:, None]
    equal = (by_source(previous[..., None], neighbour) == neighbour) & (neighbour != PAD)
    equal = equal.view(*previous.shape, -1)
    run = state.history.get("match", torch.zeros_like(equal[:, 0], dtype=torch.long))
    runs = []
    for step in equal.unbind(1):
        run = F.pad(run[:, :-1] + 1, (1, 0), value=1) * step
        runs.append(run)
    state.history["match"] = run
    return torch.stack(runs, 1).clamp(max=_LONGEST_MATCH)
