"""What the slices ask about each test item."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from reinflect.arrays import Flags, Integers
from reinflect.corpus.keys import overlap
from reinflect.corpus.tags import part_of_speech
from reinflect.scoring.marking.attested import Attested
from reinflect.scoring.marking.matching import AnswerKey
from reinflect.scoring.slices import SLICES


@dataclass(frozen=True)
class Traits:
    """Each array has one entry for each item. Only a slice that `needs` train or references may use them."""

    answers: AnswerKey
    train: Attested | None
    all_failed: Flags | None

    @staticmethod
    def first_if(condition: Any, among: Flags | bool = True) -> Integers:
        """The codes of a slice with two values."""
        return np.where(among, np.logical_not(condition), -1)

    @cached_property
    def _lemma_codes(self) -> Integers:
        return self.answers.keys.lemma_codes[self.answers.kept]

    @cached_property
    def _bundle_codes(self) -> Integers:
        return self.answers.keys.bundle_codes[self.answers.kept]

    @cached_property
    def lemmas(self) -> list[str]:
        return np.array(self.answers.keys.lemmas.to_pylist(), dtype=object)[self._lemma_codes].tolist()

    @cached_property
    def forms(self) -> list[str]:
        return self.answers.rule.normal(self.answers.forms).to_pylist()

    @cached_property
    def codes_in_train(self) -> tuple[Integers, Integers]:
        """Train's codes for each item's lemma and bundle, or -1."""
        assert self.train is not None
        lemmas, bundles = self.train.keys.codes_for(self.answers.keys)
        return lemmas[self._lemma_codes], bundles[self._bundle_codes]

    @property
    def lemma_seen(self) -> Flags:
        return self.codes_in_train[0] >= 0

    @property
    def key_seen(self) -> Flags:
        assert self.train is not None
        asked = pd.Series(self.train.keys.combine(*self.codes_in_train))
        trained = pd.Series(self.train.keys.codes)
        return asked.isin(trained[trained.isin(asked)]).to_numpy()  # train is too large to hash

    @property
    def overlap(self) -> Integers:
        return overlap(self.lemma_seen, self.codes_in_train[1] >= 0)

    @cached_property
    def pattern_seen(self) -> Flags:
        assert self.train is not None
        return self.train.patterns.find(self.lemmas, self.forms, self.codes_in_train[1]) >= 0

    @property
    def is_multiword(self) -> Flags:
        return np.asarray(pc.match_substring(self.answers.keys.lemmas, " "))[self._lemma_codes]

    @cached_property
    def bundles(self) -> pd.Categorical:
        """Each as gold first spells it."""
        return pd.Categorical.from_codes(self._bundle_codes, self.answers.keys.spellings)

    @cached_property
    def parts_of_speech(self) -> pd.Categorical:
        codes, names = pd.factorize(np.array(list(map(part_of_speech, self.answers.keys.spellings)), object))
        return pd.Categorical.from_codes(codes[self._bundle_codes], names)

    @property
    def paradigms(self) -> Integers:
        """Numbers each item's lemma and word class. A verb's participles belong to the verb."""
        parts = self.parts_of_speech
        classes = pd.factorize(np.array([name.partition(".")[0] for name in parts.categories], object))[0]
        return pd.factorize(self._lemma_codes * len(classes) + classes[parts.codes])[0]

    def slice_columns(self) -> dict[str, pd.Categorical]:
        """A column for each slice, empty where the slice does not apply or is unknown."""
        at_hand = {"": True, "train": self.train is not None, "references": self.all_failed is not None}
        columns = {}
        for record in SLICES.values():
            assigned = record.assign(self) if at_hand[record.needs] else np.full(len(self.answers.kept), -1)
            if record.values:
                assigned = pd.Categorical.from_codes(assigned, list(record.values))
            columns[record.column] = assigned
        return columns
