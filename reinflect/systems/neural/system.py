"""Any network as a system: sizing it, training it, and putting it to work."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext
from dataclasses import asdict, replace
from functools import cached_property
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
from reinflect.systems.neural.levels import dtype_of, level_name
from reinflect.systems.neural.networks.network import Weights, build_network
from reinflect.systems.neural.settings import NeuralSettings
from reinflect.systems.neural.training.loop import fit
from reinflect.systems.neural.training.trainer import Trainer
from reinflect.systems.neural.vocabulary import Vocabulary
from reinflect.systems.recipes import at_size
from reinflect.systems.relatives import borrowed
from reinflect.systems.rows import growth_of
from reinflect.systems.settings import class_of, make_settings

_EQUAL_SHARES = 100  # a language temperature


class NeuralSystem(BuiltIn):
    def fit(self, train: pd.DataFrame, dev: pd.DataFrame, seed: int) -> None:
        context, values = self.context, dict(self.values)
        if context.relatives is not None:
            lent = [borrowed(train, theirs) for _, theirs in context.relatives.groupby("language")]
            train = pd.concat([train, *lent], ignore_index=True)
            values.setdefault("language_temperature", _EQUAL_SHARES)
        parent = (_vocabulary(context.parent), _weights(context.parent)) if context.parent else None
        settings = sized_settings(values, train, dev, self._device)
        level = fastest_level(self._device, settings)
        log.info("training on %s, in %s", device_name(self._device), level_name(level))
        bar = nullcontext(context.update) if context.update else progress(self.stored.system, 1)
        with self._computing(), bar as update:
            trainer = Trainer(train, settings, self._device, level, seed, parent)
            inflector = Inflector(
                settings,
                trainer.vocabulary,
                {},
                trainer.known,
                self._device,
                dtype_of(level),
                growth_of(train),
            )
            history = fit(trainer, inflector, dev, update, context.checkpoint)
        self.stored = replace(
            self.stored,
            settings=settings,
            parameters={
                "temperature": inflector.temperature,
                "growth": inflector.growth,
                "vocabulary": asdict(inflector.vocabulary),
            },
            weights={name: weight.cpu().numpy() for name, weight in inflector.weights.items()},
            known_forms=train if settings.known_forms else None,
            training={
                "device": self._device.type,
                "level": level_name(level),
                "threads": torch.get_num_threads(),
                "history": history,
            },
        )

    def predict(self, rows: pd.DataFrame) -> list[str]:
        return self.best(rows, None)

    def best(self, rows: pd.DataFrame, beam: int | None) -> list[str]:
        with self._computing():
            return self._inflector.best(rows, beam or self._inflector.settings.beam)

    def ranked(self, rows: pd.DataFrame, count: int, beam: int | None) -> pd.DataFrame:
        with self._computing():
            return self._inflector.ranked(rows, max(count, beam or self._inflector.settings.beam))

    def score(self, rows: pd.DataFrame) -> np.ndarray:
        with self._computing():
            return self._inflector.score(rows)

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
            fast=fast_dtype(self._device, settings.network, settings.precision),
            growth=stored.parameters["growth"],
            temperature=stored.parameters["temperature"],
        )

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
