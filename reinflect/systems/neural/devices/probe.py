"""A few steps on tiny batches, at one level on a device, against the same steps in float32 on the CPU."""

import math
import random
from typing import Any

import pandas as pd
import torch

from reinflect.systems.neural.devices.hardware import CPU
from reinflect.systems.neural.levels import BFLOAT16, PLAIN, Level
from reinflect.systems.neural.training.trainer import Trainer
from reinflect.systems.rows import system_rows
from reinflect.systems.settings import make_settings, usable

_STEPS = 4  # the later ones are replayed, if the level has graphs
_TINY = {
    "width": 32,
    "embedding_width": 16,
    "feed_forward": 64,
    "heads": 2,
    "encoder_layers": 1,
    "decoder_layers": 1,
    "both_directions": True,
    "known_forms": 1,
    "batch_size": 16,
    "optimizer": "muon",
    "learning_rate": 0.002,
    "warmup_steps": _STEPS,
    "weight_average": 0.9,
}
# Relative differences. Rounding stays far below them, and a wrong kernel or a stale input far above.
_FLOAT32_LIMIT, _BFLOAT16_LIMIT = 0.03, 0.15


def disagreement(device_name: str, network: str, level: Level) -> str:
    """How the level's results differ from the CPU's, or nothing. A level that cannot run raises."""
    device = torch.device(device_name)
    expected = _results(CPU, network, PLAIN, dropout=0)
    found = _results(device, network, level, dropout=0)
    for name, right in expected.items():
        gap = float((found[name] - right).norm() / right.norm())
        if not gap < (_BFLOAT16_LIMIT if BFLOAT16 in level else _FLOAT32_LIMIT):
            return f"its {name} differs from the CPU's by {gap:.0%}"
    # Random draws differ between devices, so these can only be seen to run.
    drawing = {"dropout": 0.1, "hallucination_share": 0.5, "teacher_forcing": 0.5, "curriculum_steps": 100}
    if not math.isfinite(_results(device, network, level, **drawing)["loss"]):
        return "its loss is not a number"
    return ""


def _results(device: torch.device, network: str, level: Level, **values: Any) -> dict[str, torch.Tensor]:
    trainer = Trainer(_rows(), make_settings(usable(network, _TINY | values)), device, level, seed=0)
    before = _flat(trainer.optimizer.weights)
    with torch.accelerator.device_index(device.index):
        for number in range(_STEPS):
            trainer.step(number)
    return {
        "loss": torch.tensor(trainer.take_loss()),
        "gradient": _flat(trainer.optimizer.gradients),
        "update": (_flat(trainer.optimizer.weights) - before).norm(),
    }


def _flat(tensors: dict[str, torch.Tensor]) -> torch.Tensor:
    return torch.cat([each.flatten() for each in tensors.values()]).cpu()


def _rows() -> pd.DataFrame:
    """Words of one length, so that all batches have one shape."""
    draw = random.Random(0)
    lemmas = ["".join(draw.choices("aeiptks", k=5)) for _ in range(32)]
    rows = [
        (lemma, lemma + suffix, tags) for lemma in lemmas for suffix, tags in (("o", "N;SG"), ("u", "N;PL"))
    ]
    return system_rows(pd.DataFrame(rows, columns=["lemma", "form", "tags"]))
