"""The prior as it ships: one file of weights, with its symbols and the checksums of its languages."""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy

from reinflect.systems.neural.prior.recognition import Checksums

PATH = Path(__file__).with_name("prior.safetensors")
SHAPE: dict[str, Any] = {
    "width": 96,
    "heads": 3,
    "feed_forward": 384,
    "encoder_layers": 3,
    "decoder_layers": 2,
}
# A letter's vector in these is its own plus those of its parts. The last holds letters on its last axis.
LETTER_TABLES = ("embed.tables.unit", "embed.tables.neighbour", "output.weight")

_SYMBOLS = ("units", "parts", "features")


@dataclass(frozen=True)
class Prior:
    units: list[str]
    parts: list[str]
    features: list[str]  # each language's symbol among them
    weights: dict[str, np.ndarray]  # a forward and a backward network's, and `parts/` of each letter table
    languages: dict[str, Checksums]

    def save(self, path: Path) -> None:
        arrays = {f"weights/{name}": weight.astype(np.float16) for name, weight in self.weights.items()}
        for language, sums in self.languages.items():
            arrays |= {f"{kind}/{language}": np.unique(each) for kind, each in sums._asdict().items()}
        symbols = {name: json.dumps(getattr(self, name)) for name in _SYMBOLS}
        path.write_bytes(safetensors.numpy.save(arrays, symbols))


@cache
def read_prior(path: Path = PATH) -> Prior:
    groups: dict[str, dict[str, np.ndarray]] = {}
    with safetensors.safe_open(path, "numpy") as stored:
        symbols = {name: json.loads(stored.metadata()[name]) for name in _SYMBOLS}
        for key in sorted(stored.keys()):
            group, _, name = key.partition("/")
            groups.setdefault(group, {})[name] = stored.get_tensor(key)
    languages = {name: Checksums(sums, groups["changes"][name]) for name, sums in groups["lemmas"].items()}
    return Prior(**symbols, weights=groups["weights"], languages=languages)
