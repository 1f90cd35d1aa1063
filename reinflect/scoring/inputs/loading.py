"""Reading the tables of an evaluation, each in its role."""

from collections.abc import Collection
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from reinflect.arrays import Flags
from reinflect.corpus.left_out import LeftOut
from reinflect.corpus.predictions.files import Member
from reinflect.corpus.predictions.reader import Predicted, read_output
from reinflect.corpus.tables.own import read_own
from reinflect.corpus.tables.reader import Reading, Source, read_table, source_name
from reinflect.errors import ReinflectError
from reinflect.phrases import and_more
from reinflect.scoring.inputs.account import Account
from reinflect.scoring.inputs.gold import GoldSet
from reinflect.scoring.inputs.in_memory import in_gold_order
from reinflect.scoring.marking.rules import Keys, Rule


@dataclass(frozen=True)
class Loader:
    reading: Reading
    output_reading: Reading
    known_layout: bool  # the files are as reinflect writes them, so nothing about them is recognised
    account: Account
    entrants: Collection[str] = ()  # of a shared task: no option describes their files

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
            first = gold["line"].iloc[np.argmin(answered)]
            if not answered.any():
                raise ReinflectError(
                    "has no forms, only lemmas and tags. Give the file with the answers", place, first
                )
            what = and_more(f"{place}, line {first}", (~answered).sum() - 1)
            self.account.left_out.append(LeftOut(what, "the form is empty"))
        return gold, answered if test.given is None else answered & ~self._given(gold, test.given)

    def _given(self, gold: pd.DataFrame, covered: Path) -> Flags:
        """Which rows of gold a covered file gives away."""
        cells = self._rows(covered, need_forms=False)
        filled = (cells["form"].str.strip() != "").to_numpy()
        if all(cells[name].equals(gold[name]) for name in ("lemma", "tags")):
            return filled
        keys = Keys(gold, Rule())
        return np.isin(keys.codes, keys.of(cells[filled]))

    def train(self, test: GoldSet) -> pd.DataFrame | None:
        tables = [self._rows(source) for source in test.train]
        return pd.concat(tables, ignore_index=True) if tables else None

    @staticmethod
    def place(source: object, system: str) -> str:
        """What messages call a system's output."""
        if isinstance(source, Member):
            return str(source)
        return source_name(source) if isinstance(source, str | PathLike) else f"the predictions of {system}"

    def predictions(self, system: str, source: Any, test: GoldSet, gold: pd.DataFrame) -> Predicted:
        place = self.place(source, system)
        if system in self.entrants:
            return read_output(source, gold, place)
        if self.known_layout and isinstance(source, str | PathLike):
            return Predicted(read_own(source))
        return read_output(
            in_gold_order(source, test.answers, len(gold), place), gold, place, self.output_reading
        )
