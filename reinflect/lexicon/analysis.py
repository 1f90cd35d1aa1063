"""`analyse`: the lemma and tags of a word."""

import math
from collections.abc import Sequence
from typing import Annotated

import numpy as np
import pandas as pd
from rapidfuzz.distance import Indel, Levenshtein
from rapidfuzz.process import extract

from reinflect.corpus.limits import MAX_WORD_LENGTH
from reinflect.errors import ReinflectError
from reinflect.files import PathLike
from reinflect.lexicon.dictionaries import full_forms, lexicon_of
from reinflect.lexicon.learning import among
from reinflect.lexicon.shapes import Edges, LemmaShapes
from reinflect.lexicon.undoing import Undoer
from reinflect.phrases import listed
from reinflect.progress import log
from reinflect.systems.asking import Asker
from reinflect.systems.model import Model, as_model
from reinflect.systems.paradigms import word_classes
from reinflect.validation import Range, check_arguments

COLUMNS = ["word", "lemma", "tags", "probability", "source"]

_NEAR_FORMS, _NEAR_LEXEMES = 50, 4  # only their paradigms are completed
_NEAR_CELLS, _UNDONE = 20, 30  # candidates for the model to rank
_WEIGHT_OF_EDGES = 0.4
_OFTEN_CAPITALISED = 0.1  # share of lemmas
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
    spelled = asker.stored.spelling.normalised([" ".join(word.split()) for word in asked["word"]])
    asked["form"] = pd.array(_without_stray_capitals(spelled, known), "str")
    found = _analyses(asker, known, _possible(asked["form"].unique().tolist(), known))

    found = found.sort_values("score", ascending=False, kind="stable").drop_duplicates(
        ["form", "lemma", "tags"]
    )
    odds = np.exp(found["score"] - found.groupby("form")["score"].transform("max"))
    found["probability"] = odds / odds.groupby(found["form"]).transform("sum")
    found = found[odds >= _LEAST_PROBABLE].groupby("form").head(count)
    answers = asked.merge(found, on="form", how="left")
    return answers.fillna({"lemma": "", "tags": "", "source": ""})[COLUMNS]


def _possible(words: list[str], known: pd.DataFrame) -> list[str]:
    """Not running text, which has far more spaces than any form, nor what has no letter of the language."""
    letters = set("".join(known["form"].unique())) - {" "}
    most_spaces = 2 * known["form"].str.count(" ").max() + 1
    possible = [word for word in words if word.count(" ") <= most_spaces and letters.intersection(word)]
    if others := sorted(set(words) - set(possible) - {""}):
        log.warning("not analysed, as they are not single words of this language: %s", listed(others))
    return possible


def _without_stray_capitals(words: list[str], known: pd.DataFrame) -> list[str]:
    """A capital that the lexicon gives no reason for is that of a sentence's start."""
    if known["lemma"].drop_duplicates().str[0].str.isupper().mean() >= _OFTEN_CAPITALISED:
        return words
    letters = set("".join(known["form"].unique()))
    return [word if word[:1] in letters else word.lower() for word in words]


def _analyses(asker: Asker, known: pd.DataFrame, words: list[str]) -> pd.DataFrame:
    """Form, lemma, tags, source, and a score: the log-probability of the three together."""
    near = _near(known, words)
    paradigms = full_forms(asker, known[known["lemma"].isin(near["lemma"])])
    looked_up = paradigms[paradigms["form"].isin(words)]
    looked_up = looked_up.assign(log_probability=np.log(looked_up["probability"].fillna(1)))

    # For the other words: the cells whose predicted forms are most like them, and whatever undoing gives.
    missed = sorted(set(words) - set(looked_up["form"]))
    beside = _nearest_cells(near[near["form"].isin(missed)], paradigms[paradigms["source"] == "predicted"])
    undone = _undone(known, missed)
    undone = undone[~among(undone, known, ["lemma", "tags"])]  # those cells have another form
    scored = asker.scored(pd.concat([beside, undone]).drop_duplicates(ignore_index=True))
    is_known = among(_with_class(scored), _with_class(known), ["lemma", "class"])
    scored["source"] = np.where(is_known, "predicted", "new lemma")
    found = pd.concat([looked_up, scored], ignore_index=True)

    edges = np.array(list(map(Edges(known).evidence, found["form"], found["tags"], strict=True)), float)
    score = found["log_probability"].astype(float) + _beforehand(found, known) + _WEIGHT_OF_EDGES * edges
    return found.assign(score=score)[np.isfinite(score)]


def _with_class(rows: pd.DataFrame) -> pd.DataFrame:
    return rows.assign(**{"class": word_classes(rows["tags"])})


def _beforehand(analyses: pd.DataFrame, known: pd.DataFrame) -> np.ndarray:
    """The log-probability of each lexeme, and of each bundle within its class, before seeing the word."""
    lexemes = _with_class(known).drop_duplicates(["lemma", "class"])
    shapes = {name: LemmaShapes(lemmas) for name, lemmas in lexemes.groupby("class")["lemma"]}
    of_class = np.log(lexemes["class"].value_counts(normalize=True)).to_dict()
    of_lexeme = [
        _NEW_LEMMA + of_class[name] + shapes[name].log_probability(lemma)
        if source == "new lemma"
        else -math.log(len(lexemes))
        for lemma, name, source in _with_class(analyses)[["lemma", "class", "source"]].to_numpy()
    ]
    rows = known["tags"].value_counts()
    of_bundle = np.log(rows / rows.groupby(word_classes(rows.index.to_series())).transform("sum"))
    # A bundle is unknown here if the model's rows of it were deleted.
    of_cell = analyses["tags"].map(of_bundle).fillna(of_bundle.min())
    return np.array(of_lexeme, float) + of_cell.to_numpy(float)


def _nearest_cells(near: pd.DataFrame, guesses: pd.DataFrame) -> pd.DataFrame:
    cells = near.merge(guesses[["lemma", "form", "tags"]].rename(columns={"form": "guess"}))
    cells["edits"] = list(map(Levenshtein.distance, cells["form"], cells["guess"], strict=True))
    nearest = cells.sort_values("edits", kind="stable").groupby("form").head(_NEAR_CELLS)
    return nearest[["form", "lemma", "tags"]]


def _near(known: pd.DataFrame, words: list[str]) -> pd.DataFrame:
    """Each word as `form`, with the lemmas whose own forms are most like it, nearest first."""
    spellings = pd.concat([known[["form", "lemma"]], known[["lemma"]].assign(form=known["lemma"])])
    forms, lemmas = (spellings.drop_duplicates()[name].tolist() for name in ("form", "lemma"))
    pairs = []
    for word in words:
        alike = extract(word, forms, scorer=Indel.normalized_similarity, limit=_NEAR_FORMS)
        pairs += [(word, lemma) for lemma in dict.fromkeys(lemmas[at] for _, _, at in alike)][:_NEAR_LEXEMES]
    return pd.DataFrame(pairs, columns=["form", "lemma"], dtype="str")


def _undone(known: pd.DataFrame, words: list[str]) -> pd.DataFrame:
    """The likeliest lemmas and tags of each word, by the counts of patterns and the shapes of lemmas."""
    rows = []
    if words:
        undoer, lexicon = Undoer(known), set(known["lemma"])
        shapes = LemmaShapes(lexicon)
        for word in words:
            found = sorted(
                (-share - (0 if lemma in lexicon else shapes.log_probability(lemma)), lemma, tags)
                for lemma, tags, share in undoer.analyses(word)
            )
            rows += list(dict.fromkeys((word, lemma, tags) for _, lemma, tags in found))[:_UNDONE]
    return pd.DataFrame(rows, columns=["form", "lemma", "tags"], dtype="str")
