"""Reading the tables of an evaluation, each in its role."""

from dataclasses import dataclass
from os import PathLike
from typing import Any

import numpy as np
import pandas as pd

from reinflect.corpus.left_out import LeftOut
from reinflect.corpus.predictions.files import Member
from reinflect.corpus.predictions.reader import Predicted, read_output
from reinflect.corpus.tables.own import read_own
from reinflect.corpus.tables.reader import Reading, Source, read_table, source_name
from reinflect.errors import ReinflectError
from reinflect.scoring.inputs.account import Account
from reinflect.scoring.inputs.gold import GoldSet
from reinflect.scoring.inputs.in_memory import in_gold_order
from reinflect.scoring.marking.rules import Flags


@dataclass(frozen=True)
class Loader:
    reading: Reading
    output_reading: Reading
    known_layout: bool  # the files are as reinflect writes them, so nothing about them is recognised
    account: Account
    published: frozenset[object] = frozenset()  # files of a shared task's entrants, which no option describes

    def _is_own(self, source: object) -> bool:
        return self.known_layout and isinstance(source, str | PathLike) and source not in self.published

    def _rows(self, source: Source, **how: Any) -> pd.DataFrame:
        if not isinstance(source, pd.DataFrame) and self.known_layout:
            return read_own(source)
        table = read_table(source, self.reading, **how)
        self.account.left_out += table.left_out
        return table.rows

    def gold(self, test: GoldSet) -> tuple[pd.DataFrame, Flags]:
        """Every row, and which are to be scored. Systems that answer by position answer the others too."""
        gold, place = self._rows(test.answers, role="gold", need_forms=False), source_name(test.answers)
        answered = (gold["form"].str.strip() != "").to_numpy()
        if not answered.all():
            first, more = gold["line"].iloc[np.argmin(answered)], (~answered).sum() - 1
            if not answered.any():
                raise ReinflectError(
                    "has no forms, only lemmas and tags. Give the file with the answers", place, first
                )
            what = f"{place}, line {first}" + (f" and {more:,} more" if more else "")
            self.account.left_out.append(LeftOut(what, "the form is empty"))
        return gold, answered

    def train(self, test: GoldSet) -> pd.DataFrame | None:
        tables = [self._rows(source) for source in test.train]
        return None if not tables else tables[0] if len(tables) == 1 else pd.concat(tables, ignore_index=True)

    @staticmethod
    def place(source: object, system: str) -> str:
        """What messages call a system's output."""
        if isinstance(source, Member):
            return str(source)
        return source_name(source) if isinstance(source, str | PathLike) else f"the predictions of {system}"

    def predictions(self, source: Any, test: GoldSet, gold: pd.DataFrame, place: str) -> Predicted:
        if self._is_own(source):
            return Predicted(read_own(source))
        is_published = isinstance(source, PathLike) and source in self.published
        source = in_gold_order(source, test.answers, len(gold), place)
        return read_output(source, gold, place, Reading() if is_published else self.output_reading)
