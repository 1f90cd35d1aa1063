"""Hallucinated rows for use outside reinflect."""

from typing import Annotated

import pandas as pd

from reinflect.corpus.tables.reader import Reading, Source, read, source_name
from reinflect.errors import ReinflectError
from reinflect.morphology.hallucination import MAX_ROWS, hallucinate
from reinflect.validation import RandomSeed, Range, check_arguments


@check_arguments
def augment(
    train: Source,
    count: Annotated[int, Range(0, MAX_ROWS)] = 10_000,
    *,
    seed: RandomSeed = 0,
    ngram: Annotated[int, Range(1, 8)] = 1,
    reading: Reading = Reading(),
) -> pd.DataFrame:
    """`count` hallucinated rows, as lemma, form and tags, without the real ones."""
    made = hallucinate(read(train, reading)[["lemma", "form", "tags"]], count, seed, ngram)
    if len(made) < count:
        raise ReinflectError(
            "no form shares three characters in a row with its lemma, so there is no stem to alter",
            source_name(train),
        )
    return made
