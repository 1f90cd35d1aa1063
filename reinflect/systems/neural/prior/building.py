"""Training the prior: python -m reinflect.systems.neural.prior.building DATA OUT"""

import sys
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
import torch
from torch import Tensor, nn
from torch.nn.utils.parametrize import register_parametrization

from reinflect.corpus.tables.reader import read
from reinflect.progress import progress
from reinflect.systems.neural.device import choose_device, fastest_level
from reinflect.systems.neural.lanes import lanes
from reinflect.systems.neural.networks.exemplar.network import ExemplarSettings
from reinflect.systems.neural.networks.network import Network, Weights
from reinflect.systems.neural.prior.file import LETTER_TABLES, SHAPE, Prior
from reinflect.systems.neural.prior.letters import part_matrix, parts_of
from reinflect.systems.neural.prior.recognition import checksums
from reinflect.systems.neural.training.sampling import ROUND_STEPS
from reinflect.systems.neural.training.trainer import Trainer
from reinflect.systems.neural.vocabulary import Vocabulary
from reinflect.systems.rows import spread_sample, system_rows

_MOST_ROWS = 15_000  # of one language
_RAREST_LETTER = 20  # rows with a rarer one are left out
_LONGEST_PAIR = 50  # characters of lemma and form


@dataclass(frozen=True)
class PriorSettings(ExemplarSettings):
    opens_tags = False  # the language's symbol stands where a model of one language has START


SETTINGS = PriorSettings(
    network="exemplar",
    **SHAPE,
    both_directions=True,
    dropout=0.0,
    known_forms=2,
    known_form_dropout=0.7,
    hallucination_share=0.25,
    sparing_share=1.0,
    language_temperature=2.0,
    steps=28_000,
    batch_size=128,
    optimizer="muon",
    learning_rate=0.006,
    weight_decay=0.05,
    schedule="linear",
    warmup_steps=200,
    clip_norm=0,
    weight_average=0.998,
)


class WithParts(nn.Module):
    """A letter's vector is its own plus those of its parts."""

    def __init__(self, has_part: Tensor, table: Tensor, units_last: bool):
        super().__init__()
        members, width = len(table), table.shape[1 if units_last else 2]
        self.units_last = units_last
        self.has_part = nn.Buffer(has_part)
        self.parts = nn.Parameter(torch.randn(members, has_part.shape[1], width) * table.detach().std())

    def forward(self, own: Tensor) -> Tensor:
        shared = self.has_part @ self.parts
        return own + (shared.mT if self.units_last else shared)


class WithSharedParts:
    """Starts a network whose tables of letters are composed."""

    symbols = None

    def initialise(self, network: Network, vocabulary: Vocabulary) -> None:
        has_part = part_matrix(vocabulary.units, _parts(vocabulary))
        torch.manual_seed(0)
        for name in LETTER_TABLES:
            module, _, attribute = name.rpartition(".")
            own = network.get_parameter(name)
            composed = WithParts(has_part, own, units_last=name == LETTER_TABLES[-1])
            own.data /= 2
            register_parametrization(network.get_submodule(module), attribute, composed)


def build(folder: Path, settings: PriorSettings = SETTINGS) -> Prior:
    """Train on the training files of 2018 and 2020 in `folder`."""
    files = sorted([*folder.rglob("*-train-*"), *folder.rglob("*.trn")])
    tables = {path.stem.partition("-train-")[0]: read(path) for path in files}
    samples = [spread_sample(table, _MOST_ROWS).assign(language=name) for name, table in tables.items()]
    device = choose_device()
    level = fastest_level(device, settings)
    rows = _ordinary(system_rows(pd.concat(samples)))
    trainer = Trainer(rows, settings, device, level, seed=0, start=WithSharedParts())
    with lanes(trainer.lane_count), progress("pre-training", settings.steps) as update:
        for step in range(settings.steps):
            trainer.step(step)
            if step % ROUND_STEPS == 0:
                update(step, f"loss {trainer.take_loss():.3f}")
    return packed(trainer.vocabulary, trainer.optimizer.average, tables)


def packed(vocabulary: Vocabulary, trained: Weights, tables: dict[str, pd.DataFrame]) -> Prior:
    weights = {name: weight.cpu().numpy() for name, weight in trained.items()}
    for name in LETTER_TABLES:
        module, _, attribute = name.rpartition(".")
        weights[name] = weights.pop(f"{module}.parametrizations.{attribute}.original")
        weights[f"parts/{name}"] = weights.pop(f"{module}.parametrizations.{attribute}.0.parts")
    languages = {name: checksums(table) for name, table in tables.items()}
    return Prior(vocabulary.units, _parts(vocabulary), vocabulary.features, weights, languages)


def _parts(vocabulary: Vocabulary) -> list[str]:
    return sorted({part for letter in vocabulary.units for part in parts_of(letter)})


def _ordinary(rows: pd.DataFrame) -> pd.DataFrame:
    text = rows["lemma"] + rows["form"]
    rare = {letter for letter, count in Counter("".join(text)).items() if count < _RAREST_LETTER}
    usual = text.map(rare.isdisjoint) & (text.str.len() <= _LONGEST_PAIR) & (rows["form"] != "")
    return rows[usual].reset_index(drop=True)


if __name__ == "__main__":
    data, out = map(Path, sys.argv[1:])
    build(data).save(out)
