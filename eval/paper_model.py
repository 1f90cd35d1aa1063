"""What cpu_speed.py and gpu.py share: German, the paper's transformer, and the time of its step."""

import time
from pathlib import Path

import torch

from reinflect.corpus.tables.reader import read
from reinflect.systems.neural.device import choose_device, fastest_level
from reinflect.systems.neural.system import sized_settings
from reinflect.systems.neural.training.trainer import Trainer
from reinflect.systems.recipes import recipe
from reinflect.systems.rows import system_rows


def german(data):
    """The train, dev and gold files in a folder that holds the 2021 task, or is it."""
    names = "development_languages/deu.train", "development_languages/deu.dev", "ground-truth/deu.test"
    found = [next(Path(data).rglob(name), None) for name in names]
    if None in found:
        raise SystemExit(f"{data} does not hold 2021's German. Run: reinflect fetch 2021 --lang deu")
    return found


def rows_of(path):
    return system_rows(read(path))


def start(system, rows, device, **own):
    """A fresh trainer, at the level that `train` would take."""
    device = choose_device(device)
    settings = sized_settings(recipe(system).alone(own=own), rows, rows, device)
    return Trainer(rows, settings, device, fastest_level(device, settings), seed=0)


def seconds(work):
    """The wall time of `work`, the GPU's part included."""
    wait = torch.cuda.synchronize if torch.cuda.is_available() else lambda: None
    wait()
    started = time.perf_counter()
    work()
    wait()
    return time.perf_counter() - started


def step_seconds(trainer, warm_up, steps):
    for number in range(warm_up):
        trainer.step(number)
    return seconds(lambda: [trainer.step(number) for number in range(warm_up, warm_up + steps)]) / steps
