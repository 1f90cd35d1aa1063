"""Rows to be inflected or scored, encoded with their known forms."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import torch

from reinflect.systems.neural.examples import Examples, make_examples
from reinflect.systems.neural.known_forms import NONE, KnownForms
from reinflect.systems.neural.settings import NeuralSettings
from reinflect.systems.neural.vocabulary import Swaps, Vocabulary


@dataclass(frozen=True)
class Queries:
    examples: Examples
    picks: np.ndarray  # [queries, 1 + known forms] rows of the examples
    swaps: list[Swaps]

    def __len__(self) -> int:
        return len(self.picks)


def make_queries(
    rows: pd.DataFrame,
    known: KnownForms | None,
    vocabulary: Vocabulary,
    settings: NeuralSettings,
    device: torch.device,
) -> Queries:
    """A row's own form is only ever a target to score. No network reads it as input."""
    lemmas, swaps = zip(*map(vocabulary.disguise, rows["lemma"].tolist()), strict=True)
    forms = [
        form.translate({ord(hidden): stand_in for stand_in, hidden in swapped}) if swapped else form
        for form, swapped in zip(rows["form"].tolist(), swaps, strict=True)
    ]
    table = rows.assign(lemma=list(lemmas), form=forms)
    picks = np.arange(len(rows))[:, None]
    if known is not None:
        chosen = known.choose(rows, settings.known_forms)
        used = np.unique(chosen[chosen != NONE])
        table = pd.concat([table, known.rows.iloc[used]], ignore_index=True)
        picks = np.hstack([picks, np.where(chosen == NONE, NONE, len(rows) + used.searchsorted(chosen))])
    examples = make_examples(table, vocabulary, settings, device)
    return Queries(examples, picks, list(swaps))
