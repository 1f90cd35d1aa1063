"""The baseline that returns the lemma."""

import pandas as pd

from reinflect.systems.builtin import BuiltIn


class Copy(BuiltIn):
    reads_tags = False
    respells = False

    def fit(self, train: pd.DataFrame, dev: pd.DataFrame, seed: int) -> None:
        """There is nothing to learn."""

    def predict(self, rows: pd.DataFrame) -> list[str]:
        return rows["lemma"].tolist()
