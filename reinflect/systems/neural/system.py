"""Any network as a system: sizing it, training it, and putting it to work."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext
from dataclasses import asdict, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import torch

from reinflect.errors import ReinflectError
from reinflect.progress import log, progress
from reinflect.systems.builtin import BuiltIn, StoredModel
from reinflect.systems.neural.decoding.inflector import Inflector
from reinflect.systems.neural.device import choose_device, fast_dtype, fastest_level
from reinflect.systems.neural.devices.hardware import device_name
from reinflect.systems.neural.known_forms import index_known_forms
from reinflect.systems.neural.lanes import lanes
from reinflect.systems.neural.levels import Level, dtype_of, level_name
from reinflect.systems.neural.networks.network import Parent, Start, Weights, build_network
from reinflect.systems.neural.prior.choice import why_from_scratch
from reinflect.systems.neural.prior.file import SHAPE, read_prior
from reinflect.systems.neural.prior.start import FromPrior
from reinflect.systems.neural.settings import NeuralSettings
from reinflect.systems.neural.training.loop import fit, settings_in
from reinflect.systems.neural.training.trainer import Trainer
from reinflect.systems.neural.vocabulary import Vocabulary
from reinflect.systems.recipes import at_size
from reinflect.systems.relatives import borrowed
from reinflect.systems.rows import growth_of
from reinflect.systems.settings import class_of, make_settings, usable

_EQUAL_SHARES = 100  # a language temperature
_FINISHING_RATE = 0.5  # of the learning rate
_WIDE = 256
_OF_SPEED = {"checkpoint_seconds", "graphs", "compile"}  # these may change while a job is interrupted


class NeuralSystem(BuiltIn):
    def fit(self, train: pd.DataFrame, dev: pd.DataFrame, seed: int) -> None:
        context, values, rows = self.context, dict(self.values), self._with_relatives(train)
        if context.relatives is not None:
            values.setdefault("language_temperature", _EQUAL_SHARES)
        note = ""
        if context.parent:
            values |= usable(values["network"], {"prior": context.parent.training.get("prior", False)})
        elif values.get("prior"):
            note = why_from_scratch(values, train)
            values |= {"prior": False} if note else SHAPE
        if note:
            log.warning("%s", note)
        if context.checkpoint is not None and context.checkpoint.exists():
            settings = replace(
                settings_in(context.checkpoint), **{name: values[name] for name in _OF_SPEED & values.keys()}
            )
        else:
            settings = sized_settings(values, rows, dev, self._device)
        start: Start | None = _as_parent(context.parent) if context.parent else None
        if start is None and settings.prior:
            start = FromPrior(read_prior(), train, self.stored.spelling, seed)
        level = fastest_level(self._device, settings)
        log.info("training on %s, in %s", device_name(self._device), level_name(level))
        steps = settings.steps - (_finishing_steps(settings) if context.holds_out else 0)
        inflector, history = self._train(
            rows, dev, replace(settings, steps=steps), level, seed, start, context.checkpoint
        )
        self._keep(inflector, inflector.temperature)
        self.stored = replace(
            self.stored,
            settings=settings,
            known_forms=rows if settings.known_forms else None,
            training={
                "device": self._device.type,
                "level": level_name(level),
                "threads": torch.get_num_threads(),
                "prior": settings.prior,
                "note": note,
                "history": history,
            },
        )

    def finish(self, train: pd.DataFrame, seed: int) -> None:
        settings = self.stored.settings
        assert isinstance(settings, NeuralSettings)
        if steps := _finishing_steps(settings):
            rate = settings.learning_rate * _FINISHING_RATE
            rest = replace(settings, steps=steps, learning_rate=rate, evaluations=1, keep="last")
            rows, level = self._with_relatives(train), fastest_level(self._device, settings)
            inflector, _ = self._train(rows, train[:1], rest, level, seed, _as_parent(self.stored), None)
            self._keep(inflector, self.stored.parameters["temperature"])

    def _with_relatives(self, train: pd.DataFrame) -> pd.DataFrame:
        if self.context.relatives is None:
            return train
        lent = [borrowed(train, theirs) for _, theirs in self.context.relatives.groupby("language")]
        return pd.concat([train, *lent], ignore_index=True)

    def _train(
        self,
        rows: pd.DataFrame,
        dev: pd.DataFrame,
        settings: NeuralSettings,
        level: Level,
        seed: int,
        start: Start | None,
        checkpoint: Path | None,
    ) -> tuple[Inflector, list[dict[str, float]]]:
        bar = nullcontext(self.context.update) if self.context.update else progress(self.stored.system, 1)
        with self._computing(), bar as update:
            trainer = Trainer(rows, settings, self._device, level, seed, start)
            inflector = Inflector(
                settings,
                trainer.vocabulary,
                weights={},
                known=index_known_forms(rows, settings) if settings.known_forms else None,
                device=self._device,
                fast=dtype_of(level),
                growth=growth_of(rows),
            )
            with lanes(trainer.lane_count):
                return inflector, fit(trainer, inflector, dev, update, checkpoint)

    def _keep(self, inflector: Inflector, temperature: float) -> None:
        vocabulary = asdict(inflector.vocabulary)
        self.stored = replace(
            self.stored,
            parameters={"temperature": temperature, "growth": inflector.growth, "vocabulary": vocabulary},
            weights={name: weight.cpu().numpy() for name, weight in inflector.weights.items()},
        )

    def predict(self, rows: pd.DataFrame) -> list[str]:
        return self.best(rows, None)

    def best(self, rows: pd.DataFrame, beam: int | None) -> list[str]:
        with self._decoding():
            return self._inflector.best(rows, beam or self._inflector.settings.beam) if len(rows) else []

    def ranked(self, rows: pd.DataFrame, count: int, beam: int | None) -> pd.DataFrame:
        with self._decoding():
            return self._inflector.ranked(
                rows, max(count, beam or self._inflector.settings.beam), only_best=count == 1
            )

    def score(self, rows: pd.DataFrame) -> np.ndarray:
        with self._decoding():
            return self._inflector.score(rows) if len(rows) else np.zeros(0)

    def shown(self, rows: pd.DataFrame) -> np.ndarray:
        known, count = self._inflector.known, self._inflector.settings.known_forms
        return known.choose(rows, count) if known and len(rows) else np.empty((len(rows), 0), int)

    @cached_property
    def _device(self) -> torch.device:
        return choose_device(self.context.device)

    @cached_property
    def _inflector(self) -> Inflector:
        stored, settings = self.stored, self.stored.settings
        assert isinstance(settings, NeuralSettings)
        return Inflector(
            settings,
            _vocabulary(stored),
            _weights(stored),
            known=None if stored.known_forms is None else index_known_forms(stored.known_forms, settings),
            device=self._device,
            fast=_greedy_dtype(self._device, settings),
            growth=stored.parameters["growth"],
            temperature=stored.parameters["temperature"],
        )

    @contextmanager
    def _decoding(self) -> Iterator[None]:
        with self._computing(), lanes(torch.get_num_threads() if self._device.type == "cpu" else 1):
            yield

    @contextmanager
    def _computing(self) -> Iterator[None]:
        try:
            with torch.accelerator.device_index(self._device.index):
                yield
        except torch.OutOfMemoryError:
            raise ReinflectError(
                'the GPU has too little free memory, even for a single row. Free some, or use `device="cpu"`'
            ) from None


def sized_settings(
    asked: Mapping[str, Any], train: pd.DataFrame, dev: pd.DataFrame, device: torch.device
) -> NeuralSettings:
    """The settings asked for, and those that the network chooses itself."""
    asked = at_size(asked, len(train))
    values = class_of(asked["network"]).settings_type.sized(asked, train, dev, device.type == "cuda")
    if chosen := [f"{name}={value:g}" for name, value in values.items() if name not in asked]:
        log.info("%s chose %s", asked["network"], ", ".join(chosen))
    return make_settings(values)


def _greedy_dtype(device: torch.device, settings: NeuralSettings) -> torch.dtype:
    """In bfloat16 a CPU builds a kernel for each shape of batch, which only a wide network repays."""
    if device.type == "cpu" and settings.precision == "auto" and settings.width < _WIDE:
        return torch.float32
    return fast_dtype(device, settings.network, settings.precision)


def _finishing_steps(settings: NeuralSettings) -> int:
    return int(settings.steps * settings.finishing_share)


def _as_parent(stored: StoredModel) -> Parent:
    return Parent(_vocabulary(stored), _weights(stored))


def _vocabulary(stored: StoredModel) -> Vocabulary:
    return Vocabulary(**stored.parameters["vocabulary"])


def _weights(stored: StoredModel) -> Weights:
    """Checked against a network without memory, since an edited description could ask for any size."""
    assert isinstance(stored.settings, NeuralSettings)
    with torch.device("meta"):
        expected = build_network(stored.settings, _vocabulary(stored), stored.settings.members).state_dict()
    if {name: each.shape for name, each in expected.items()} != {
        name: each.shape for name, each in stored.weights.items()
    }:
        raise ReinflectError("the model's weights do not fit its model.json. Was that file edited?")
    return {name: torch.from_numpy(weight) for name, weight in stored.weights.items()}
