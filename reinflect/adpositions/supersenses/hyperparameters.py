"""What a training run can be told. Nothing here imports torch."""

import math
from dataclasses import dataclass
from typing import Annotated

from reinflect.errors import ReinflectError
from reinflect.files import PathLike
from reinflect.validation import OneOf, RandomSeed, Range, check_constructor

SCHEDULES = ("linear", "cosine")


@check_constructor
@dataclass(frozen=True)
class Hyperparameters:
    encoder: PathLike = "FacebookAI/xlm-roberta-large"
    epochs: Annotated[int, Range(1)] = 10
    batch_size: Annotated[int, Range(1)] = 16  # sentences of average length
    learning_rate: Annotated[float, Range(1e-12, 1)] | None = None  # None: by the encoder's size
    schedule: Annotated[str, OneOf(SCHEDULES)] = "linear"
    warmup_steps: Annotated[int, Range(0)] | None = None  # None: a tenth of all steps
    weight_decay: Annotated[float, Range(0, 1)] = 0.01
    freeze: Annotated[int, Range(0)] = 0  # lowest layers that stay fixed
    tune_embeddings: bool = False
    seed: RandomSeed = 0

    def __post_init__(self) -> None:
        object.__setattr__(self, "encoder", str(self.encoder))  # it is stored as JSON
        if self.tune_embeddings and self.freeze:
            raise ReinflectError("`tune_embeddings=True` needs `freeze=0`")


def default_learning_rate(layers: int, width: int) -> float:
    """1e-4 for a base encoder, and 3.75e-5, amid the paper's best rates, for a large one."""
    return min(1e-3, 1e-4 * (12 * 768) / (layers * width))


def rate_factor(schedule: str, step: int, warmup: int, total: int) -> float:
    """The share of the learning rate that applies at `step`, counted from 0."""
    if step < warmup:
        return (step + 1) / warmup
    done = (step - warmup) / max(total - warmup, 1)
    return 1 - done if schedule == "linear" else (1 + math.cos(math.pi * done)) / 2
