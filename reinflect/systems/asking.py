"""Putting rows to a stored model in its own spelling, and giving its answers in the user's."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from reinflect.corpus.tags import matching_bundles
from reinflect.errors import ReinflectError
from reinflect.progress import progress
from reinflect.systems.builtin import BuiltIn, Context, Probabilistic, StoredModel, make_system
from reinflect.systems.rows import COLUMNS, HOMONYM, system_rows

_ROWS_AT_ONCE = 20_000


@dataclass(frozen=True)
class Asker:
    """For one language of a model. Tables have lemma, form and tags, and come back with all their columns."""

    stored: StoredModel
    context: Context
    language: str

    @cached_property
    def system(self) -> BuiltIn:
        return make_system(self.stored, self.context)

    @property
    def has_probabilities(self) -> bool:
        return isinstance(self.system, Probabilistic)

    @property
    def bundles(self) -> list[str]:
        return self.stored.bundles[self.language]

    def known_forms(self) -> pd.DataFrame:
        """The language's training rows, if the model keeps them."""
        known = self.stored.known_forms
        if known is None:
            return pd.DataFrame(columns=COLUMNS, dtype="str")
        return self.stored.spelling.rows_outside(known[known["language"] == self.language])

    def knowing(self, forms: pd.DataFrame) -> Asker:
        """The same model, with these known forms in place of its own."""
        if not getattr(self.stored.settings, "known_forms", 0):
            return self
        known = self._inside(forms) if len(forms) else None
        return replace(self, stored=replace(self.stored, known_forms=known))

    def respelled(self, given: pd.DataFrame) -> pd.DataFrame:
        """As `system_rows`, with the model's own Unicode form and spelling of bundles."""
        rows = system_rows(given.assign(language=self.language, family=self.stored.languages[self.language]))
        words = {name: self.stored.spelling.normalised(rows[name].tolist()) for name in ("lemma", "form")}
        asked = rows["tags"].unique()
        tags = {each: each for each in asked} | matching_bundles(asked, self.bundles)
        return rows.assign(**words, tags=rows["tags"].map(tags)).astype("str")

    def best(self, given: pd.DataFrame, beam: int | None = None) -> pd.DataFrame:
        def forms(rows: pd.DataFrame) -> pd.DataFrame:
            plain = beam in (None, 1) and not self.has_probabilities
            return pd.DataFrame(
                {"form": self.system.predict(rows) if plain else self._ranking.best(rows, beam)}
            )

        return self._answers(given.assign(form=""), forms)

    def ranked(self, given: pd.DataFrame, count: int, beam: int | None = None) -> pd.DataFrame:
        """Up to `count` rows for each, best first, with form, log_probability, probability and rank."""

        def candidates(rows: pd.DataFrame) -> pd.DataFrame:
            found = self._ranking.ranked(rows, count, beam).set_index("row")
            found = found.assign(rank=found.groupby("row").cumcount() + 1)
            return found[found["rank"] <= count]

        return self._answers(given.assign(form=""), candidates)

    def scored(self, given: pd.DataFrame) -> pd.DataFrame:
        """With each form's log_probability."""
        return self._answers(given, lambda rows: pd.DataFrame({"log_probability": self._ranking.score(rows)}))

    def guessed(self, given: pd.DataFrame) -> pd.DataFrame:
        """With the best form and its probability, which is NaN if the system has none."""
        best = self.best(given)
        if not self.has_probabilities:
            return best.assign(probability=np.nan)
        return best.assign(probability=np.exp(self.scored(best)["log_probability"].to_numpy(float)))

    def shown(self, given: pd.DataFrame) -> np.ndarray:
        """[rows, any]: the positions among the model's known forms of those shown with each row, or -1."""
        return self._ranking.shown(self._inside(given))

    def _inside(self, given: pd.DataFrame) -> pd.DataFrame:
        return self.stored.spelling.rows_inside(self.respelled(given))

    def _answers(self, given: pd.DataFrame, answer: Callable[[pd.DataFrame], pd.DataFrame]) -> pd.DataFrame:
        """Answer each distinct row once, a block at a time. `answer` indexes its results by row position."""
        rows = self._inside(given) if self.system.respells else given
        key = [name for name in ("lemma", "form", "tags", HOMONYM) if name in rows]
        number = rows.groupby(key, sort=False).ngroup().to_numpy()
        distinct = rows.drop_duplicates(key)
        blocks = []
        with progress("predicting", len(distinct)) as update:
            for start in range(0, max(1, len(distinct)), _ROWS_AT_ONCE):
                block = answer(distinct.iloc[start : start + _ROWS_AT_ONCE])
                blocks.append(block.set_axis(block.index + start))
                update(start + _ROWS_AT_ONCE)
        answers = pd.concat(blocks)
        if self.system.respells and "form" in answers:
            answers["form"] = pd.array(self.stored.spelling.outside(answers["form"].tolist()), "str")
        kept = given.drop(columns=answers.columns, errors="ignore").assign(_number=number)
        return kept.join(answers, on="_number").drop(columns="_number")

    @property
    def _ranking(self) -> Probabilistic:
        if not isinstance(self.system, Probabilistic):
            raise ReinflectError(
                f"{self.stored.system} gives one form and no probability. Use a neural system"
            )
        return self.system
