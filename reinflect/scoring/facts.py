"""What is known about a system besides its predictions: by its name, or from the run that made them."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

_SEED = re.compile(r"(?<=.)@[0-9]+$")


def seed_group(system: str) -> str:
    """`trm` for `trm@2`."""
    return _SEED.sub("", system)


@dataclass(frozen=True)
class DevScore:
    """Of one variant of a sweep. The predictions that are scored are those of the chosen one."""

    name: str
    options: Mapping[str, object]
    dev_accuracy: float | None
    chosen: bool = False
    split: int | None = None  # with several splits, each decides the sweep on its own dev


@dataclass(frozen=True)
class SystemFacts:
    seconds: float | None = None  # wall time of training and predicting, over all of its jobs
    caveats: tuple[str, ...] = ()  # such as "not of its published size"
    outside_data: str = ""  # what it learnt from besides each language's own training file
    variants: tuple[DevScore, ...] = ()
