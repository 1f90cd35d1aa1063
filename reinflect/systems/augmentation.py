"""The made-up rows that a system's settings add to its training data."""

import pandas as pd

from reinflect.corpus.tables.reader import Reading, Source, read, source_name
from reinflect.errors import ReinflectError
from reinflect.morphology.hallucination import copy_rows, first_letter_rows, hallucinate
from reinflect.systems.settings import Settings


def augmented(rows: pd.DataFrame, settings: Settings, seed: int) -> pd.DataFrame:
    """The real rows, in their order, then each language's made-up ones."""
    parts = [rows]
    for _, own in rows.groupby("language"):
        if settings.copy_rows:
            parts.append(copy_rows(own))
        if settings.first_letter_rows:
            parts.append(first_letter_rows(own, seed))
        if settings.hallucinated_rows and len(own) < settings.hallucinate_below:
            parts.append(hallucinate(own, settings.hallucinated_rows, seed, settings.hallucination_ngram))
    return pd.concat(parts, ignore_index=True)


def augment(
    train: Source, count: int = 10_000, *, seed: int = 0, ngram: int = 1, reading: Reading = Reading()
) -> pd.DataFrame:
    """`count` hallucinated rows, as lemma, form and tags, without the real ones."""
    made = hallucinate(read(train, reading)[["lemma", "form", "tags"]], count, seed, ngram)
    if len(made) < count:
        raise ReinflectError(
            "no form shares three characters in a row with its lemma, so there is no stem to alter",
            source_name(train),
        )
    return made
