"""What is known about a system besides its predictions. A run passes it on to the report."""

from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class Variant:
    """One setting of a sweep. The predictions that are scored are those of the chosen one."""

    name: str
    options: Mapping[str, object]
    dev_accuracy: float | None
    chosen: bool = False
    split: int | None = None  # with several splits, each decides the sweep on its own dev


@dataclass(frozen=True)
class SystemFacts:
    seconds: float | None = None  # wall time of training and predicting, over all of its jobs
    caveats: tuple[str, ...] = ()  # such as "not of its published size"
    outside_data: str = ""  # what it learnt from besides the task's training files
    variants: tuple[Variant, ...] = ()
