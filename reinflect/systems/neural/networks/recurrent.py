"""The LSTM encoder-decoders of the two multilingual systems of 2021, BME and GUClasp."""

import warnings
from dataclasses import dataclass
from typing import Annotated

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from reinflect.systems.neural.examples import LEMMA, UNALIGNED, SourceBatch, TargetBatch
from reinflect.systems.neural.networks.layers import Embeddings, attend, dropout, mask_bias, split_heads
from reinflect.systems.neural.networks.network import Network, State, shifted
from reinflect.systems.neural.settings import NeuralSettings, Share, SubwordSettings, require_heads
from reinflect.systems.neural.vocabulary import END, PAD, Vocabulary
from reinflect.systems.settings import SHAPE
from reinflect.validation import Range

COPY, SUBSTITUTE, GAP = 0, 1, 2  # GAP is a deletion in the lemma, and an insertion in the form
_IGNORED = -100
_FIRST_COSINE_GAIN = 10.0  # cosines alone are too close together for a softmax to pick one
_FORCING_DROP = 0.05

# torch's advice does nothing in bfloat16 on a GPU, and the copy that it warns of is one small matrix.
warnings.filterwarnings("ignore", "RNN module weights are not part of single contiguous chunk")


@dataclass(frozen=True)
class RecurrentSettings(NeuralSettings):
    embedding_width: Annotated[int, Range(8, 4096), SHAPE] = 128
    teacher_forcing: Share = 1.0
    teacher_forcing_end: Share = 1.0
    teacher_forcing_epochs: Annotated[int, Range(0, 10**6)] = 0

    tags_last = True

    def forcing(self, step: int, steps_in_epoch: float) -> float:
        first, last = self.teacher_forcing, self.teacher_forcing_end
        if self.teacher_forcing_epochs:
            return max(last, first - _FORCING_DROP * (step // (steps_in_epoch * self.teacher_forcing_epochs)))
        return first + (last - first) * step / self.steps


@dataclass(frozen=True)
class AttentionalSettings(SubwordSettings, RecurrentSettings):
    pass


@dataclass(frozen=True)
class EditSettings(RecurrentSettings):
    heads: Annotated[int, Range(1, 64), SHAPE] = 4

    reads_alignment = True

    def __post_init__(self) -> None:
        super().__post_init__()
        require_heads(self.width, self.heads)


class BiLSTM(nn.Module):
    """Reads padded rows in both directions without packing them, which would wait on the device."""

    def __init__(self, inputs: int, width: int):
        super().__init__()
        self.onward = nn.LSTM(inputs, width, batch_first=True)
        self.reverse = nn.LSTM(inputs, width, batch_first=True)

    def forward(self, x: Tensor, lengths: Tensor) -> Tensor:
        rows, size = x.shape[:2]
        mirrored = (lengths[:, None] - 1 - torch.arange(size, device=x.device)) % size
        order = (mirrored + size * torch.arange(rows, device=x.device)[:, None]).flatten()

        def mirror(values: Tensor) -> Tensor:
            return values.flatten(0, 1).index_select(0, order).view(rows, size, -1)

        return torch.cat([self.onward(x)[0], mirror(self.reverse(mirror(x))[0])], -1)


class Recurrent(Network):
    """An LSTM decoder that is fed its own last attention, and at times its own last guess."""

    def __init__(self, settings: RecurrentSettings, vocabulary: Vocabulary, context_width: int):
        super().__init__(settings)
        width, small, units = settings.width, settings.embedding_width, vocabulary.unit_count
        self.embed = Embeddings(
            1,
            small,
            unit=(units, 1),
            feature=(vocabulary.feature_count, 1),
            written=(units, 1),
            language=(len(vocabulary.languages) + 1, 1),
        )
        self.encoder = BiLSTM(small, width)
        self.memory = nn.Linear(2 * width, width)
        self.cell = nn.LSTMCell(small + width, width)
        self.combine = nn.Linear(width + context_width, width)
        self.output = nn.Linear(width, units)

    def hidden_matrices(self) -> list[nn.Parameter]:
        layers = (self.encoder, self.memory, self.cell, self.combine)
        return [weight for layer in layers for weight in layer.parameters() if weight.ndim == 2]

    def context(self, source: dict[str, Tensor], hidden: Tensor) -> Tensor:
        raise NotImplementedError

    def start(self, memory: Tensor, present: Tensor, **more: Tensor) -> State:
        mean = (memory * present[..., None]).sum(1) / present.sum(1, keepdim=True)
        zero = torch.zeros_like(mean)
        source = {"memory": memory, "bias": mask_bias(present, memory.dtype), **more}
        return State(source, {"hidden": mean.tanh(), "cell": zero, "attended": zero})

    def advance(self, state: State, previous: Tensor) -> Tensor:
        history = state.history
        x = dropout(self.embed(written=previous[:, None])[:, 0], self.dropout_rate)
        hidden, cell = self.cell(
            torch.cat([x, history["attended"]], -1), (history["hidden"], history["cell"])
        )
        source = state.source
        if (hypotheses := len(hidden) // len(source["memory"])) > 1:
            source = {name: each.repeat_interleave(hypotheses, 0) for name, each in source.items()}
        attended = self.combine(torch.cat([hidden, self.context(source, hidden)], -1)).tanh()
        state.history = {"hidden": hidden, "cell": cell, "attended": attended}
        state.written += 1
        return attended

    def decode(self, state: State, previous: Tensor) -> Tensor:
        attended = torch.stack([self.advance(state, units) for units in previous.unbind(1)], 1)
        return self.output(attended).float().log_softmax(-1)

    def teach(
        self, source: SourceBatch, target: TargetBatch, forcing: Tensor
    ) -> tuple[Tensor, Tensor | float]:
        state = self.encode(source)
        forced = torch.rand(target.units.shape, device=forcing.device) < forcing
        steps: list[Tensor] = []
        for place, previous in enumerate(shifted(target.units).unbind(1)):
            if steps:
                previous = torch.where(forced[:, place], previous, self.output(steps[-1].detach()).argmax(-1))
            steps.append(self.advance(state, previous))
        attended = torch.stack(steps, 1)
        return self.output(attended).float().log_softmax(-1), self.own_loss(source, target, state, attended)

    def own_loss(
        self, source: SourceBatch, target: TargetBatch, state: State, attended: Tensor
    ) -> Tensor | float:
        return 0.0


class AttentionalLSTM(Recurrent):
    """BME's: one BiLSTM over lemma, separator, family, language and tags."""

    settings_type = AttentionalSettings

    def __init__(self, settings: AttentionalSettings, vocabulary: Vocabulary, members: int):
        super().__init__(settings, vocabulary, settings.width)
        self.query = nn.Linear(settings.width, settings.width, bias=False)

    def encode(self, source: SourceBatch) -> State:
        x = dropout(self.embed(unit=source.units, feature=source.features), self.dropout_rate)
        return self.start(self.memory(self.encoder(x, source.present.sum(1))), source.present)

    def context(self, source: dict[str, Tensor], hidden: Tensor) -> Tensor:
        memory = source["memory"]
        return _mixed((self.query(hidden)[:, None] * memory).sum(-1) + source["bias"], memory)


class AdditiveScores(nn.Module):
    def __init__(self, width: int, inner: int):
        super().__init__()
        self.key, self.query = nn.Linear(width, inner), nn.Linear(width, inner, bias=False)
        self.score = nn.Linear(inner, 1, bias=False)

    def forward(self, keys: Tensor, hidden: Tensor) -> Tensor:
        return self.score((keys + self.query(hidden)[:, None]).tanh())[..., 0]


class EditLSTM(Recurrent):
    """GUClasp's: lemma and tags are read apart, and extra losses predict the edit operations."""

    settings_type = EditSettings
    settings: EditSettings

    def __init__(self, settings: EditSettings, vocabulary: Vocabulary, members: int):
        width, small = settings.width, settings.embedding_width
        super().__init__(settings, vocabulary, 3 * width)
        self.tag_query_key_value, self.tag_residual = nn.Linear(small, 3 * width), nn.Linear(small, width)
        self.over_lemma, self.over_tags = AdditiveScores(width, small), AdditiveScores(width, small)
        self.cosine_query = nn.Linear(width, width, bias=False)
        self.cosine_gain = nn.Parameter(torch.tensor([_FIRST_COSINE_GAIN]))
        self.lemma_edits, self.form_edits = nn.Linear(width, 3), nn.Linear(width, 3)

    def encode(self, source: SourceBatch) -> State:
        in_lemma = source.present & (source.segment == LEMMA)
        x = torch.cat([self.embed(language=source.language[:, None] + 1), self.embed(unit=source.units)], 1)
        present = F.pad(in_lemma, (1, 0), value=True)
        memory = self.memory(self.encoder(dropout(x, self.dropout_rate), present.sum(1)))
        features = source.cells[:, 0]
        tags = dropout(self.embed(feature=features), self.dropout_rate)
        tag_bias = mask_bias(features != PAD, tags.dtype)
        query, key, value = split_heads(self.tag_query_key_value(tags), 3, self.settings.heads)
        tags = self.tag_residual(tags) + attend(query, key, value, tag_bias[:, None, None], 0)
        # Left to grow, the tags' context drowns the lemma's.
        memory, tags = (F.layer_norm(each, each.shape[-1:]) for each in (memory, tags))
        return self.start(
            memory,
            present,
            directions=F.normalize(memory, dim=-1),
            lemma_keys=self.over_lemma.key(memory),
            tags=tags,
            tag_keys=self.over_tags.key(tags),
            tag_bias=tag_bias,
        )

    def context(self, source: dict[str, Tensor], hidden: Tensor) -> Tensor:
        cosines = (F.normalize(self.cosine_query(hidden), dim=-1)[:, None] * source["directions"]).sum(-1)
        contexts = [
            _mixed(self.cosine_gain * cosines + source["bias"], source["memory"]),
            _mixed(self.over_lemma(source["lemma_keys"], hidden) + source["bias"], source["memory"]),
            _mixed(self.over_tags(source["tag_keys"], hidden) + source["tag_bias"], source["tags"]),
        ]
        return torch.cat(contexts, -1)

    def own_loss(self, source: SourceBatch, target: TargetBatch, state: State, attended: Tensor) -> Tensor:
        in_lemma, in_form = edit_operations(source, target)
        guesses = torch.cat([self.lemma_edits(state.source["memory"][:, 1:]), self.form_edits(attended)], 1)
        wanted = torch.cat([in_lemma, in_form], 1)
        return F.cross_entropy(guesses.flatten(0, 1).float(), wanted.flatten(), reduction="sum")


def edit_operations(source: SourceBatch, target: TargetBatch) -> tuple[Tensor, Tensor]:
    """The operation at each source position [R, S] and each target position [R, T]."""
    is_letter, is_written = source.units > END, target.units > END
    place = torch.arange(target.units.shape[1], device=target.units.device)
    spots = torch.arange(source.units.shape[1], device=place.device)
    copies = target.origin != UNALIGNED
    kept = (target.origin[..., None] == spots).any(1)
    # A new character substitutes for the lemma character as far from the last copy, if that one is lost.
    last = torch.where(copies, place, -1).cummax(1).values
    facing = torch.where(last < 0, -1, target.origin.gather(1, last.clamp(min=0))) + place - last
    swapped = (facing[..., None] == spots) & (is_letter & ~kept)[:, None] & (is_written & ~copies)[..., None]
    in_lemma = torch.where(kept, COPY, torch.where(swapped.any(1), SUBSTITUTE, GAP))
    in_form = torch.where(copies, COPY, torch.where(swapped.any(2), SUBSTITUTE, GAP))
    return in_lemma.masked_fill(~is_letter, _IGNORED), in_form.masked_fill(~is_written, _IGNORED)


def _mixed(scores: Tensor, values: Tensor) -> Tensor:
    return (scores.softmax(-1)[..., None] * values).sum(1)
