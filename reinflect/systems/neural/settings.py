"""What every network takes: augmentation, training and decoding. The defaults are the 2021 paper's."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Annotated, Any, ClassVar, Literal

import pandas as pd

from reinflect.errors import ReinflectError
from reinflect.systems.settings import SHAPE, Settings
from reinflect.validation import Range

Share = Annotated[float, Range(0, 1)]
Steps = Annotated[int, Range(0, 10**8)]
Wish = Literal["auto", "on", "off"]


def _fixed(value: Any) -> Any:
    """No option, unless a network declares it again."""
    return field(default=value, init=False, repr=False)


@dataclass(frozen=True)
class NeuralSettings(Settings):
    width: Annotated[int, Range(8, 4096), SHAPE] = 256
    dropout: Annotated[float, Range(0, 0.95)] = 0.3
    # Augmentation
    hallucinated_rows: Annotated[int, Range(0, 1_000_000)] = 0
    hallucinate_below: Annotated[int, Range(0, 10**9)] = 10_000
    hallucination_ngram: Annotated[int, Range(1, 8)] = 1
    hallucination_share: Share = 0.0
    sparing_share: Share = 0.0
    splicing_share: Share = 0.0
    copy_rows: bool = False
    first_letter_rows: bool = False
    real_share: Annotated[float, Range(0, 0.9)] = 0.0
    # Training
    steps: Annotated[int, Range(1, 10**8)] = 20_000
    batch_size: Annotated[int, Range(1, 65536)] = 400
    optimizer: Literal["adam", "muon"] = "adam"
    muon_iterations: Annotated[int, Range(1, 10)] = 5
    learning_rate: Share = 0.001
    beta1: Annotated[float, Range(0, 0.9999)] = 0.9
    beta2: Annotated[float, Range(0, 0.99999)] = 0.98
    weight_decay: Share = 0.0
    schedule: Literal["inverse-sqrt", "linear", "cosine", "constant"] = "inverse-sqrt"
    warmup_steps: Steps = 4000
    clip_norm: Annotated[float, Range(0, 10**6)] = 1.0
    label_smoothing: Annotated[float, Range(0, 0.95)] = 0.1
    smooth_by_language: bool = False
    weight_average: Annotated[float, Range(0, 0.99999)] = 0.0
    language_temperature: Annotated[float, Range(0.1, 1000)] = 1.0
    curriculum_steps: Steps = 0
    evaluations: Annotated[int, Range(1, 10**6)] = 50
    keep: Literal["accuracy", "loss", "last"] = "accuracy"
    patience: Annotated[int, Range(0, 10**6)] = 0
    finishing_share: Annotated[float, Range(0, 0.9)] = 0.0
    checkpoint_seconds: Annotated[float, Range(0, 10**6)] = 30.0
    precision: Literal["auto", "float32", "bfloat16"] = "auto"
    graphs: Wish = "auto"
    # Decoding
    beam: Annotated[int, Range(1, 100)] = 1

    # The loop and the decoder serve these, for the networks that can use them.
    ensemble: int = _fixed(1)
    both_directions: bool = _fixed(False)
    sure_above: float = _fixed(1.0)
    reranking: float = _fixed(0.0)
    known_forms: int = _fixed(0)
    known_form_dropout: float = _fixed(0.0)
    prior: bool = _fixed(False)
    units: str = _fixed("character")
    subwords: int = _fixed(0)
    compile: str = _fixed("off")

    # The layout of the input.
    tags_last: ClassVar[bool] = False
    opens_tags: ClassVar[bool] = True  # with START, unless they come last
    splits_compounds: ClassVar[bool] = False  # IN+ESS is read as two features
    reads_alignment: ClassVar[bool] = False

    def __post_init__(self) -> None:
        if self.units == "subword" and self.hallucination_share:
            raise ReinflectError("subwords cannot be aligned letter by letter, as hallucination_share needs")

    @classmethod
    def sized(
        cls, asked: Mapping[str, Any], train: pd.DataFrame, dev: pd.DataFrame, on_gpu: bool
    ) -> dict[str, Any]:
        """`asked`, and whatever the network chooses for itself from the data."""
        return dict(asked)

    @property
    def members(self) -> int:
        """How many networks train side by side. With both directions, the second half writes backwards."""
        return self.ensemble * (2 if self.both_directions else 1)

    def forcing(self, step: int, steps_in_epoch: float) -> float:
        """How often the decoder is fed the right unit in training, rather than its own guess."""
        return 1.0


@dataclass(frozen=True)
class SubwordSettings:
    """For a network that needs no alignment of letters."""

    units: Annotated[Literal["character", "subword"], SHAPE] = "character"
    subwords: Annotated[int, Range(1, 32000)] = 200


def require_heads(width: int, heads: int) -> None:
    if width % heads or width % 2:
        raise ReinflectError(f"width ({width}) must be even, and a multiple of heads")
