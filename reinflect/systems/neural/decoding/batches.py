"""Cutting queries into batches that fit the device's memory."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from reinflect.systems.neural.decoding.queries import Queries
from reinflect.systems.neural.devices.hardware import free_bytes
from reinflect.systems.neural.examples import SourceBatch
from reinflect.systems.neural.lanes import lane_count, side_by_side

_SYMBOLS_ON_A_CPU, _MOST_SYMBOLS_ON_A_GPU = 8_000, 400_000
_FEWEST_SYMBOLS_FOR_A_LANE = 2_000
_LOGITS_IN_A_BATCH = 100_000_000
_BYTES_PER_SYMBOL_AND_WIDTH = 128  # the paper's transformer in float32 takes 12 GiB for 400,000 symbols
_SHARE_OF_FREE_MEMORY = 0.25  # other jobs on the card may be about to predict too


@dataclass(frozen=True)
class Batch:
    rows: np.ndarray  # of the queries
    picks: Tensor
    source: SourceBatch
    backwards: Tensor


class Batcher:
    """Sizes batches by the free memory, and halves them from the first that does not fit."""

    def __init__(self, device: torch.device, width: int, unit_count: int):
        self.device = device
        self.symbols = _SYMBOLS_ON_A_CPU
        if device.type == "cuda":
            room = _SHARE_OF_FREE_MEMORY * free_bytes(device) / (_BYTES_PER_SYMBOL_AND_WIDTH * width)
            self.symbols = min(_MOST_SYMBOLS_ON_A_GPU, int(room))
        self.symbols = min(self.symbols, _LOGITS_IN_A_BATCH // unit_count)

    def map[Result](
        self,
        work: Callable[[Batch], Result],
        queries: Queries,
        rows: np.ndarray,
        backwards: bool,
        copies: int,
    ) -> list[Result]:
        """`work` on `rows` in batches of like length, smaller if it holds several `copies` of each row."""
        lengths = queries.examples.source_lengths(queries.picks[rows])
        symbols = copies * np.maximum(lengths, queries.examples.target_lengths(queries.picks[rows]))
        direction = torch.full((1, 1), backwards, device=self.device)

        share = max(_FEWEST_SYMBOLS_FOR_A_LANE, len(rows) * symbols.max(initial=0) // lane_count.get())

        def cut(order: np.ndarray) -> Iterator[np.ndarray]:
            while len(order):
                part, order = np.split(order, [max(1, min(share, self.symbols) // symbols[order[0]])])
                yield part

        def results(part: np.ndarray) -> list[Result]:
            if len(part) == 1 or len(part) * symbols[part[0]] <= self.symbols:
                try:
                    picks = torch.tensor(queries.picks[rows[part]], device=self.device)
                    source = queries.examples.source(picks, int(lengths[part].max()), direction)
                    return [work(Batch(rows[part], picks, source, direction))]
                except torch.OutOfMemoryError:
                    if len(part) == 1:
                        raise
                    self.symbols = int(len(part) * symbols[part[0]]) // 2
            return [result for smaller in cut(part) for result in results(smaller)]

        found = side_by_side(results, cut(np.argsort(-symbols, kind="stable")))
        return [result for each in found for result in each]
