"""The made-up rows that a network's settings add to its training data."""

import math

import pandas as pd

from reinflect.morphology.hallucination import copy_rows, first_letter_rows, hallucinate
from reinflect.morphology.splicing import spliced
from reinflect.systems.neural.settings import NeuralSettings

_MOST_SPLICED_ROWS = 12_000


def with_spliced_rows(rows: pd.DataFrame, settings: NeuralSettings, seed: int) -> pd.DataFrame:
    """The real rows, in their order, then copies of their paradigms with other stems."""
    parts = [rows]
    if settings.splicing_share:
        shares = rows["language"].value_counts() ** (1 / settings.language_temperature)
        wanted = min(_MOST_SPLICED_ROWS, settings.steps * settings.batch_size) * shares / shares.sum()
        for language, own in rows.groupby("language"):
            parts.append(spliced(own, math.ceil(wanted[language] / len(own)), settings.splicing_share, seed))
    return pd.concat(parts, ignore_index=True)


def made_up_rows(rows: pd.DataFrame, settings: NeuralSettings, seed: int) -> pd.DataFrame:
    """Each language's other made-up rows, and any repeats of its real ones."""
    parts = [rows[:0]]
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
