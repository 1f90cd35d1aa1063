"""Starting a language's network from the prior."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd
import torch
from torch import Tensor

from reinflect.systems.neural.cells import is_language
from reinflect.systems.neural.devices.hardware import CPU
from reinflect.systems.neural.examples import make_examples
from reinflect.systems.neural.networks.network import Network, shifted
from reinflect.systems.neural.prior.file import LETTER_TABLES, Prior
from reinflect.systems.neural.prior.letters import part_matrix
from reinflect.systems.neural.vocabulary import FIRST_FEATURE, FIRST_UNIT, PAD, START, Vocabulary
from reinflect.systems.rows import spread_sample
from reinflect.systems.spelling import Spelling

_FEATURE_TABLES = tuple(f"embed.tables.{name}" for name in ("feature", "wanted", "has", "lacks"))
_LETTERS_TO_COMPARE = 400  # in the rows that choose the prior's language to start as


@dataclass(frozen=True)
class FromPrior:
    """Symbols that the prior knows get their vectors. A new letter gets those of its parts, and its own."""

    prior: Prior
    rows: pd.DataFrame
    spelling: Spelling
    seed: int
    symbols = None

    @torch.no_grad()
    def initialise(self, network: Network, vocabulary: Vocabulary) -> None:
        settings, prior = network.settings, self.prior
        direction = (torch.arange(settings.members) >= settings.ensemble).long()
        weights = {name: torch.tensor(each).float()[direction] for name, each in prior.weights.items()}
        chance = torch.Generator().manual_seed(self.seed)
        letters = self.spelling.outside(vocabulary.units)
        has_part = part_matrix(letters, prior.parts)
        for name in LETTER_TABLES:
            own = weights[name].mT if name == LETTER_TABLES[-1] else weights[name]
            table = _vectors(own, FIRST_UNIT, prior.units, letters, chance)
            table += has_part @ weights.pop(f"parts/{name}")
            weights[name] = table.mT if name == LETTER_TABLES[-1] else table
        numbers = [number for number, each in enumerate(prior.features, FIRST_FEATURE) if is_language(each)]
        languages = {name: weights[name][:, numbers] for name in _FEATURE_TABLES}
        # The names of the user's languages say nothing, even where the prior has the same name.
        features = ["" if is_language(each) else each for each in vocabulary.features]
        for name in _FEATURE_TABLES:
            weights[name] = _vectors(weights[name], FIRST_FEATURE, prior.features, features, chance)
        network.load_state_dict(weights)

        # In the prior a language's symbol stood where START now does. Begin as those that fit the rows best.
        likeness = self._likelihoods(network, vocabulary, languages, direction).softmax(0)
        for name, vectors in languages.items():
            network.get_parameter(name)[:, START] = likeness @ vectors

    def _likelihoods(
        self, network: Network, vocabulary: Vocabulary, languages: dict[str, Tensor], direction: Tensor
    ) -> Tensor:
        """For each of the prior's languages, the mean log-probability of some forms under its symbol."""
        length = (self.rows["lemma"].str.len() + self.rows["form"].str.len()).mean()
        rows = spread_sample(self.rows, max(1, round(_LETTERS_TO_COMPARE / length)))
        examples = make_examples(rows, vocabulary, network.settings, CPU)
        picks = torch.arange(len(rows)).repeat(len(direction))[:, None]
        backwards = direction.bool().repeat_interleave(len(rows))[:, None]
        source = examples.source(picks, int(examples.source_lengths(picks.numpy()).max()), backwards)
        units = examples.target(picks, int(examples.target_lengths(picks.numpy()).max()), backwards).units
        found = []
        network.eval()
        for language in range(len(self.prior.languages)):
            for name, vectors in languages.items():
                network.get_parameter(name)[:, START] = vectors[:, language]
            each = network.decode(network.encode(source), shifted(units)).gather(-1, units[..., None])
            found.append(each[units != PAD].sum() / len(units))
        return torch.stack(found)


def _vectors(
    table: Tensor, first: int, theirs: list[str], symbols: Sequence[str], chance: torch.Generator
) -> Tensor:
    """[members, first + symbols, width]: the rows of `table` before `first`, then each symbol's, or noise."""
    found = torch.tensor(pd.Index(theirs).get_indexer(symbols))
    noise = torch.randn(len(table), len(symbols), table.shape[2], generator=chance) * table[:, first:].std()
    return torch.cat([table[:, :first], torch.where(found[:, None] >= 0, table[:, first + found], noise)], 1)
