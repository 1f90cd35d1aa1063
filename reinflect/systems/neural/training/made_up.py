"""The made-up rows that a network's settings add to its training data."""

import pandas as pd

from reinflect.morphology.hallucination import copy_rows, first_letter_rows, hallucinate
from reinflect.systems.neural.settings import NeuralSettings


def with_made_up_rows(rows: pd.DataFrame, settings: NeuralSettings, seed: int) -> pd.DataFrame:
    """The real rows, in their order, then each language's made-up ones and any repeats of its real ones."""
    parts = [rows]
    for _, own in rows.groupby("language"):
        added = []
        if settings.copy_rows:
            added.append(copy_rows(own))
        if settings.first_letter_rows:
            added.append(first_letter_rows(own, seed))
        if settings.hallucinated_rows and len(own) < settings.hallucinate_below:
            added.append(hallucinate(own, settings.hallucinated_rows, seed, settings.hallucination_ngram))
        parts += added
        real_rows = sum(map(len, added)) * settings.real_share / (1 - settings.real_share)
        if (repeats := round(real_rows / len(own)) - 1) > 0:
            parts.append(own.loc[own.index.repeat(repeats)])
    return pd.concat(parts, ignore_index=True)
