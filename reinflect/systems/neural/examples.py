"""Rows as tensors that stay on the device, and the batches assembled from them there.

Axes: R rows of a batch (each ensemble member's together), S source, T target, K known forms, F features.
"""

from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

import numpy as np
import pandas as pd
import torch
from torch import Tensor

from reinflect.morphology.alignment import align
from reinflect.systems.neural.cells import cells_of
from reinflect.systems.neural.settings import NeuralSettings
from reinflect.systems.neural.vocabulary import END, PAD, START, Vocabulary

TAGS, LEMMA, FIRST_KNOWN = 0, 1, 2  # segments of the source
UNALIGNED = -1


class SourceBatch(NamedTuple):
    units: Tensor  # [R, S], PAD at tags; each word closes with END
    features: Tensor  # [R, S], PAD at words
    segment: Tensor  # [R, S]
    offset: Tensor  # [R, S] from the start of the segment
    remaining: Tensor  # [R, S] to its end
    present: Tensor  # [R, S], false at padding
    cells: Tensor  # [R, 1 + K, F] features of the wanted cell, then of the known forms
    language: Tensor  # [R]


class TargetBatch(NamedTuple):
    units: Tensor  # [R, T], closed with END
    origin: Tensor  # [R, T] the lemma position that each unit continues, or UNALIGNED


class Spans(NamedTuple):
    """Where each row's part lies in the one long tensor of symbols."""

    start: Tensor
    length: Tensor


@dataclass(frozen=True)
class Examples:
    """Symbols lie end to end, so one long word costs no memory in other rows."""

    symbols: Tensor
    origin: Tensor  # for each symbol of a lemma or form, its lemma position, or UNALIGNED
    tags: Spans
    lemmas: Spans
    forms: Spans
    cell: Tensor  # [rows]
    cell_features: Tensor  # [cells, F]
    language: Tensor  # [rows]
    # On the host, so that planning never reads the device:
    lengths: np.ndarray  # [3, rows] of tags, lemma and form with their ENDs
    lemma_starts: np.ndarray
    tags_last: bool

    def source_lengths(self, picks: np.ndarray) -> np.ndarray:
        """`picks` [..., 1 + K] holds a row, then the rows of its known forms or -1."""
        row, known = picks[..., 0], picks[..., 1:]
        return self.lengths[0, row] + self.lengths[1, row] + (self.lengths[2, known] * (known >= 0)).sum(-1)

    def target_lengths(self, picks: np.ndarray) -> np.ndarray:
        return self.lengths[2, picks[..., 0]]

    def source(self, picks: Tensor, size: int, backwards: Tensor, swaps: Tensor | None = None) -> SourceBatch:
        """`backwards` [R, 1] reverses a row's words. `swaps` [R, S] holds hallucinated lemma characters."""
        row, known = picks[:, :1], picks[:, 1:]
        starts = torch.cat([self.tags.start[row], self.lemmas.start[row], self.forms.start[known]], 1)
        known_lengths = (self.forms.length[known] + 1) * (known >= 0)
        lengths = torch.cat([self.tags.length[row], self.lemmas.length[row] + 1, known_lengths], 1)
        if self.tags_last:
            starts, lengths = starts.flip(1), lengths.flip(1)
        ends = lengths.cumsum(1)
        place = torch.arange(size, device=picks.device)
        present = place < ends[:, -1:]
        part = (place[:, None] >= ends[:, None, :-1]).sum(-1)
        segment = 1 - part if self.tags_last else part
        length = lengths.gather(1, part)
        offset = (place - ends.gather(1, part) + length) * present
        in_word = segment != TAGS
        symbols, _ = self._read(
            starts.gather(1, part), length - in_word.long(), offset, backwards & in_word, swaps
        )
        return SourceBatch(
            units=symbols * (present & in_word),
            features=symbols * (present & ~in_word),
            segment=segment,
            offset=offset,
            remaining=(length - offset) * present,
            present=present,
            cells=self.cell_features[self.cell[picks]] * (picks >= 0)[..., None],
            language=self.language[picks[:, 0]],
        )

    def target(self, picks: Tensor, size: int, backwards: Tensor, swaps: Tensor | None = None) -> TargetBatch:
        row = picks[:, :1]
        offset = torch.arange(size, device=picks.device)
        return TargetBatch(
            *self._read(self.forms.start[row], self.forms.length[row], offset, backwards, swaps)
        )

    def _read(
        self, start: Tensor, length: Tensor, offset: Tensor, backwards: Tensor, swaps: Tensor | None
    ) -> tuple[Tensor, Tensor]:
        inside = offset < length
        index = (start + torch.where(backwards, length - 1 - offset, offset)) * inside
        symbols = torch.where(inside, self.symbols.take(index), (offset == length) * END)
        origin = torch.where(inside, self.origin.take(index), UNALIGNED)
        if swaps is not None:
            swap = swaps.gather(1, origin.clamp(min=0))
            symbols = torch.where((origin != UNALIGNED) & (swap != PAD), swap, symbols)
        return symbols, origin


def make_examples(
    rows: pd.DataFrame,
    vocabulary: Vocabulary,
    settings: NeuralSettings,
    device: torch.device,
    aligned: bool = False,
) -> Examples:
    """Encode rows. Only hallucination and the edit losses need them `aligned`, which takes longer."""
    cell, cell_features = cells_of(rows, settings)
    opening = [START] if settings.opens_tags and not settings.tags_last else []
    cells = [opening + vocabulary.encode_features(features) or [START] for features in cell_features]
    cell_lengths = np.array([len(features) for features in cells])
    padded = np.full((len(cells), cell_lengths.max()), PAD)
    padded[np.arange(padded.shape[1]) < cell_lengths[:, None]] = list(chain.from_iterable(cells))

    lemmas, forms = rows["lemma"].tolist(), rows["form"].tolist()
    units, word_lengths = vocabulary.encode(lemmas + forms)
    word_starts = padded.size + np.cumsum(word_lengths) - word_lengths
    symbols = np.concatenate([padded.ravel(), units])
    origin = np.full(len(symbols), UNALIGNED)
    if aligned:
        origin[padded.size :] = np.arange(padded.size, len(symbols)) - np.repeat(word_starts, word_lengths)
        origin[word_starts[len(rows)] :] = _origins(lemmas, forms)
    starts = np.stack([cell * padded.shape[1], *word_starts.reshape(2, -1)])
    lengths = np.stack([cell_lengths[cell], *word_lengths.reshape(2, -1)])

    def on_device(array: np.ndarray) -> Tensor:
        return torch.tensor(array, dtype=torch.long, device=device)

    tags, lemma_spans, form_spans = map(Spans, on_device(starts), on_device(lengths), strict=True)
    return Examples(
        symbols=on_device(symbols),
        origin=on_device(origin),
        tags=tags,
        lemmas=lemma_spans,
        forms=form_spans,
        cell=on_device(cell),
        cell_features=on_device(padded),
        language=on_device(vocabulary.encode_languages(rows)),
        lengths=lengths + np.array([[0], [1], [1]]),
        lemma_starts=starts[1],
        tags_last=settings.tags_last,
    )


def _origins(lemmas: list[str], forms: list[str]) -> list[int]:
    origins = []
    for lemma, form in zip(lemmas, forms, strict=True):
        origin = [UNALIGNED] * len(form)
        for in_lemma, in_form, length in align(lemma, form):
            origin[in_form : in_form + length] = range(in_lemma, in_lemma + length)
        origins += origin
    return origins
