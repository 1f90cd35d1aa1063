"""Hallucination drawn afresh for each batch, on the device."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import torch
from torch import Tensor

from reinflect.morphology.hallucination import stems
from reinflect.systems.neural.examples import Examples
from reinflect.systems.neural.settings import NeuralSettings
from reinflect.systems.neural.vocabulary import Vocabulary


@dataclass(frozen=True)
class Hallucinator:
    examples: Examples
    in_stem: Tensor  # beside examples.symbols: the lemma characters that may be replaced
    letters: Tensor  # each language's alphabet, end to end
    first_letter: Tensor  # [languages]
    letter_count: Tensor  # [languages]
    settings: NeuralSettings

    def swaps(self, rows: Tensor, size: int) -> Tensor:
        """[R, size]: the new character for each lemma position of `rows` [R, 1], or PAD to leave it."""
        place = torch.arange(size, device=rows.device)
        inside = place < self.examples.lemmas.length[rows]
        open_ = self.in_stem.take((self.examples.lemmas.start[rows] + place) * inside) & inside
        draws = torch.rand(3, len(rows), size, device=rows.device)
        hit = open_ & (draws[0] < 0.5) & (draws[1, :, :1] < self.settings.hallucination_share)
        language = self.examples.language[rows]
        letter = (draws[2] * self.letter_count[language]).long()
        return self.letters.take(self.first_letter[language] + letter) * hit


def make_hallucinator(
    rows: pd.DataFrame, examples: Examples, vocabulary: Vocabulary, settings: NeuralSettings
) -> Hallucinator:
    device = examples.symbols.device
    in_stem = np.zeros(len(examples.symbols), bool)
    starts = examples.lemma_starts.tolist()
    for start, lemma, form in zip(starts, rows["lemma"].tolist(), rows["form"].tolist(), strict=True):
        for first, _, length in stems(lemma, form, trim=False):
            in_stem[start + first : start + first + length] = True
        if " " in lemma:
            in_stem[start : start + len(lemma)] &= [character != " " for character in lemma]
    texts = []
    for language in vocabulary.languages:
        text = "".join(rows.loc[rows["language"] == language, "lemma"].unique()).replace(" ", "")
        texts.append("".join(sorted(set(text))) or vocabulary.stand_ins[0])
    letters, counts = vocabulary.encode(texts)
    stem, flat, firsts, sizes = (
        torch.tensor(each, device=device) for each in (in_stem, letters, np.cumsum(counts) - counts, counts)
    )
    return Hallucinator(examples, stem, flat, firsts, sizes, settings)
