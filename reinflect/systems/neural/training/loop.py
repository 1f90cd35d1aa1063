"""The one training loop: steps, dev evaluations, the choice of weights to keep, and checkpoints."""

import json
import math
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import safetensors.torch
import torch

from reinflect.errors import ReinflectError
from reinflect.files import atomic_file
from reinflect.progress import Update, log
from reinflect.systems.neural.decoding.inflector import Inflector
from reinflect.systems.neural.decoding.queries import Queries
from reinflect.systems.neural.networks.network import Weights
from reinflect.systems.neural.settings import NeuralSettings
from reinflect.systems.neural.training.sampling import ROUND_STEPS
from reinflect.systems.neural.training.trainer import Trainer
from reinflect.systems.rows import spread_sample
from reinflect.systems.settings import make_settings, usable, values_of

CHECKPOINT_FORMAT = 1

_DEV_ROWS_TO_WATCH = 1000  # where dev only informs the progress bar and the temperature
_SECONDS_BETWEEN_LOSSES = 1.0


@dataclass
class Progress:
    """How far training has come."""

    step: int = 0
    best_merit: float | None = None
    stale_evaluations: int = 0
    history: list[dict[str, float]] = field(default_factory=list)


def fit(
    trainer: Trainer, inflector: Inflector, dev: pd.DataFrame, update: Update, checkpoint: Path | None
) -> list[dict[str, float]]:
    """Train, and leave the kept weights in `inflector`. Returns the dev evaluations.

    `update` hears the share done. If the file `checkpoint` exists, training goes on from it.
    """
    settings = trainer.settings
    if settings.keep == "last":
        dev = spread_sample(dev, _DEV_ROWS_TO_WATCH)
    queries, gold = inflector.queries(dev), dev["form"].to_numpy()
    kept = {name: weight.clone() for name, weight in trainer.optimizer.average.items()}
    state = trainer.state() | {f"kept/{name}": weight for name, weight in kept.items()}
    progress = Progress()
    if checkpoint is not None and checkpoint.exists():
        progress = _restore(checkpoint, state)
        log.info("resuming from step %d of %d", progress.step, settings.steps)
        trainer.optimizer.refresh()

    interval = math.ceil(settings.steps / settings.evaluations)
    saved = shown = time.monotonic()
    on_gpu = trainer.device.type == "cuda"
    with torch.random.fork_rng([trainer.device] if on_gpu else []):
        while progress.step < settings.steps and not 0 < settings.patience <= progress.stale_evaluations:
            trainer.step(progress.step)
            progress.step += 1
            if progress.step % interval == 0 or progress.step == settings.steps:
                inflector.use(trainer.optimizer.average)
                _evaluate(inflector, queries, gold, progress, kept)
            round_ended = progress.step % ROUND_STEPS == 0
            now = time.monotonic()
            if now - shown >= _SECONDS_BETWEEN_LOSSES and (round_ended or not on_gpu):
                shown = now
                accuracy = f"{progress.history[-1]['dev_accuracy']:.1f}" if progress.history else "-"
                update(progress.step / settings.steps, f"loss {trainer.take_loss():.3f}  dev {accuracy}")
            if checkpoint is not None and round_ended and now - saved >= settings.checkpoint_seconds:
                _save(checkpoint, state, settings, progress)
                saved = time.monotonic()
    inflector.use(kept)
    inflector.calibrate(queries)
    return progress.history


def _evaluate(
    inflector: Inflector, dev: Queries, gold: np.ndarray, progress: Progress, kept: Weights
) -> None:
    settings = inflector.settings
    if not torch.stack([weight.isfinite().all() for weight in inflector.weights.values()]).all():
        raise ReinflectError(f"training diverged by step {progress.step}. Lower learning_rate")
    merit = 100 * float(np.mean(np.array(inflector.quick_greedy(dev), object) == gold))
    record = {"step": progress.step, "dev_accuracy": merit}
    if settings.keep == "loss":
        scores = inflector.forced(dev, False, inflector.fast)
        merit = float(scores[np.isfinite(scores)].sum() / len(scores))  # some forms cannot be spelled at all
        record["dev_loss"] = -merit
    progress.history.append(record)
    improved = progress.best_merit is None or merit > progress.best_merit
    progress.stale_evaluations = 0 if improved else progress.stale_evaluations + 1
    if improved or merit == progress.best_merit or settings.keep == "last":
        progress.best_merit = merit
        for name, weight in inflector.weights.items():
            kept[name].copy_(weight)


def _save(path: Path, state: Weights, settings: NeuralSettings, progress: Progress) -> None:
    metadata = {
        "format_version": str(CHECKPOINT_FORMAT),
        "settings": json.dumps(values_of(settings)),
        "course": json.dumps(asdict(progress)),
    }
    with atomic_file(path) as scratch:
        scratch.write_bytes(safetensors.torch.save(state, metadata))


def settings_in(checkpoint: Path) -> NeuralSettings:
    """Those with which a training began, whatever this release or this device would choose."""
    with _opened(checkpoint) as stored:
        values = json.loads(stored.metadata()["settings"])
        return make_settings(usable(values["network"], values))


def _restore(checkpoint: Path, state: Weights) -> Progress:
    with _opened(checkpoint) as stored:
        for name, tensor in state.items():
            tensor.copy_(stored.get_tensor(name))
        return Progress(**json.loads(stored.metadata()["course"]))


@contextmanager
def _opened(checkpoint: Path) -> Iterator[Any]:
    try:
        with safetensors.safe_open(checkpoint, "pt") as stored:
            if int(stored.metadata()["format_version"]) > CHECKPOINT_FORMAT:
                raise ReinflectError("was written by a later release; upgrade reinflect", checkpoint)
            yield stored
    except safetensors.SafetensorError, KeyError, TypeError, ValueError, RuntimeError:
        raise ReinflectError("is damaged. Delete it, and this job starts again", checkpoint) from None
