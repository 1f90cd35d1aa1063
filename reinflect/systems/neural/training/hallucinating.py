"""Hallucination drawn afresh for each batch, on the device."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import torch
from torch import Tensor

from reinflect.morphology.hallucination import conditioning, stems
from reinflect.morphology.vowels import vowels_of
from reinflect.systems.neural.examples import Examples
from reinflect.systems.neural.lanes import generator
from reinflect.systems.neural.settings import NeuralSettings
from reinflect.systems.neural.vocabulary import Vocabulary


@dataclass(frozen=True)
class Hallucinator:
    settings: NeuralSettings
    examples: Examples
    in_stem: Tensor  # beside examples.symbols: the lemma characters that may be replaced
    conditions: Tensor  # those of them that may choose an affix
    letters: Tensor  # each language's alphabet, end to end
    first_letter: Tensor  # [languages]
    letter_count: Tensor  # [languages]

    def swaps(self, rows: Tensor, size: int) -> Tensor:
        """[R, size]: the new character for each lemma position of `rows` [R, 1], or PAD to leave it."""
        place = torch.arange(size, device=rows.device)
        inside = place < self.examples.lemmas.length[rows]
        index = (self.examples.lemmas.start[rows] + place) * inside
        draws = torch.rand(3, len(rows), size, device=rows.device, generator=generator.get())
        spared = self.conditions.take(index) & (draws[1, :, -1:] < self.settings.sparing_share)
        open_ = self.in_stem.take(index) & inside & ~spared
        hit = open_ & (draws[0] < 0.5) & (draws[1, :, :1] < self.settings.hallucination_share)
        language = self.examples.language[rows]
        letter = (draws[2] * self.letter_count[language]).long()
        return self.letters.take(self.first_letter[language] + letter) * hit


def make_hallucinator(
    rows: pd.DataFrame, examples: Examples, vocabulary: Vocabulary, settings: NeuralSettings
) -> Hallucinator:
    device = examples.symbols.device
    in_stem, conditions = np.zeros((2, len(examples.symbols)), bool)
    alphabets = dict.fromkeys(vocabulary.languages, vocabulary.stand_ins[0])
    for language, places in rows.groupby("language").indices.items():
        lemmas, forms = (rows[name].iloc[places].tolist() for name in ("lemma", "form"))
        vowels = vowels_of({*lemmas, *forms})
        for start, lemma, form in zip(examples.lemma_starts[places].tolist(), lemmas, forms, strict=True):
            for run in stems(lemma, form, trim=False):
                in_stem[start + run[0] : start + run[0] + run[2]] = True
                for place in conditioning(lemma, form, run, vowels):
                    conditions[start + place] = True
            if " " in lemma:
                in_stem[start : start + len(lemma)] &= [character != " " for character in lemma]
        alphabets[language] = "".join(sorted(set("".join(lemmas)) - {" "})) or alphabets[language]
    letters, counts = vocabulary.encode(list(alphabets.values()))
    arrays = in_stem, conditions, letters, np.cumsum(counts) - counts, counts
    return Hallucinator(settings, examples, *(torch.tensor(each, device=device) for each in arrays))
