"""The ways to compute faster than in plain float32. A level is some of them together."""

import torch

BFLOAT16, GRAPHS, COMPILATION = SPEED_UPS = ("bfloat16", "graphs", "compilation")

Level = tuple[str, ...]
PLAIN: Level = ()


def level_name(level: Level) -> str:
    return " + ".join(level) or "plain float32"


def dtype_of(level: Level) -> torch.dtype:
    return torch.bfloat16 if BFLOAT16 in level else torch.float32
