"""`analyse`: the lemma and tags of a word."""

import math
from collections.abc import Sequence
from typing import Annotated

import numpy as np
import pandas as pd
from rapidfuzz.distance import Indel
from rapidfuzz.process import extract

from reinflect.corpus.limits import MAX_WORD_LENGTH
from reinflect.errors import ReinflectError
from reinflect.files import PathLike
from reinflect.lexicon.dictionaries import full_forms, lexicon_of
from reinflect.lexicon.undoing import LemmaShapes, Undoer
from reinflect.systems.asking import Asker
from reinflect.systems.model import Model, as_model
from reinflect.systems.paradigms import word_classes
from reinflect.validation import Range, check_arguments

COLUMNS = ["word", "lemma", "tags", "probability", "source"]

_NEAR_FORMS, _NEAR_LEXEMES = 50, 4  # only their paradigms are completed
_UNDONE = 30  # candidates for the model to rank
_NEW_LEMMA = math.log(0.5)  # how likely a word's lemma is to be new, before looking at it
_LEAST_PROBABLE = 0.01


@check_arguments
def analyse(
    model: Model | PathLike,
    words: Sequence[str] | str,
    count: Annotated[int, Range(1, 100)] = 10,
    *,
    language: str | None = None,
    device: str = "auto",
) -> pd.DataFrame:
    """Up to `count` analyses of each word, best first: word, lemma, tags, probability and source.

    The source is attested, predicted (for a lemma of the lexicon) or new lemma. A word without any analysis
    has one row with an empty lemma.
    """
    asker = as_model(model, device).asker(language)
    known = lexicon_of(asker)
    asked = pd.DataFrame({"word": [words] if isinstance(words, str) else list(words)}, dtype="str")
    if (asked["word"].str.len() > MAX_WORD_LENGTH).any():
        raise ReinflectError(f"a word is longer than the limit of {MAX_WORD_LENGTH:,} characters")
    letters = set("".join(known["form"].unique()))
    spelled = asker.stored.spelling.normalised([" ".join(word.split()) for word in asked["word"]])
    # A capital that no known form has is that of a sentence's start.
    asked["form"] = pd.array([word if word[:1] in letters else word.lower() for word in spelled], "str")
    found = _analyses(asker, known, [form for form in asked["form"].unique() if form])

    found = found.sort_values("score", ascending=False, kind="stable").drop_duplicates(
        ["form", "lemma", "tags"]
    )
    odds = np.exp(found["score"] - found.groupby("form")["score"].transform("max"))
    found["probability"] = odds / odds.groupby(found["form"]).transform("sum")
    found = found[odds >= _LEAST_PROBABLE].groupby("form").head(count)
    answers = asked.merge(found, on="form", how="left")
    return answers.fillna({"lemma": "", "tags": "", "source": ""})[COLUMNS]


def _analyses(asker: Asker, known: pd.DataFrame, words: list[str]) -> pd.DataFrame:
    """Form, lemma, tags, source, and a score: the log-probability of the three together."""
    near = _near(known, words)
    paradigms = full_forms(asker, known[known["lemma"].isin(near["lemma"])])
    looked_up = paradigms[paradigms["form"].isin(words)]
    looked_up = looked_up.assign(log_probability=np.log(looked_up["probability"].fillna(1)))

    # For the other words: any predicted cell of a near lexeme, and whatever undoing a change gives.
    missed = sorted(set(words) - set(looked_up["form"]))
    shapes, cells = LemmaShapes(known["lemma"].unique()), paradigms[paradigms["source"] == "predicted"]
    beside = near[near["form"].isin(missed)].groupby("form").head(1).merge(cells[["lemma", "tags"]])
    candidates = pd.concat([beside, _undone(known, missed, shapes)]).drop_duplicates()
    scored = asker.scored(candidates).reset_index(drop=True)
    source = np.where(scored["lemma"].isin(known["lemma"].unique()), "predicted", "new lemma")
    found = pd.concat([looked_up, scored.assign(source=source)], ignore_index=True)

    score = found["log_probability"].astype(float) + _beforehand(found, known, shapes)
    return found.assign(score=score)[np.isfinite(score)]


def _beforehand(analyses: pd.DataFrame, known: pd.DataFrame, shapes: LemmaShapes) -> pd.Series:
    """The log-probability of each lemma, and of each bundle within its word class, before seeing the word."""
    of_lemma = {lemma: _NEW_LEMMA + shapes.log_probability(lemma) for lemma in analyses["lemma"].unique()}
    of_lemma |= dict.fromkeys(known["lemma"].unique(), -math.log(known["lemma"].nunique()))
    rows = known["tags"].value_counts()
    of_bundle = np.log(rows / rows.groupby(word_classes(rows.index.to_series())).transform("sum"))
    return analyses["lemma"].map(of_lemma).astype(float) + analyses["tags"].map(of_bundle).astype(float)


def _near(known: pd.DataFrame, words: list[str]) -> pd.DataFrame:
    """Each word as `form`, with the lemmas whose own forms are most like it, nearest first."""
    spellings = pd.concat([known[["form", "lemma"]], known[["lemma"]].assign(form=known["lemma"])])
    forms, lemmas = (spellings.drop_duplicates()[name].tolist() for name in ("form", "lemma"))
    pairs = []
    for word in words:
        alike = extract(word, forms, scorer=Indel.normalized_similarity, limit=_NEAR_FORMS)
        pairs += [(word, lemma) for lemma in dict.fromkeys(lemmas[at] for _, _, at in alike)][:_NEAR_LEXEMES]
    return pd.DataFrame(pairs, columns=["form", "lemma"], dtype="str")


def _undone(known: pd.DataFrame, words: list[str], shapes: LemmaShapes) -> pd.DataFrame:
    """The likeliest lemmas and tags of each word, by the counts of patterns and the shapes of lemmas."""
    rows = []
    if words:
        undoer, lexicon = Undoer(known), set(known["lemma"])
        for word in words:
            found = sorted(
                (-share - (0 if lemma in lexicon else shapes.log_probability(lemma)), lemma, tags)
                for lemma, tags, share in undoer.analyses(word)
            )
            rows += [(word, lemma, tags) for _, lemma, tags in found[:_UNDONE]]
    return pd.DataFrame(rows, columns=["form", "lemma", "tags"], dtype="str")
