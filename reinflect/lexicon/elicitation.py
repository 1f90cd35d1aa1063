"""`elicit`: the cells to ask a speaker for next."""

from typing import Annotated

import numpy as np
import pandas as pd

from reinflect.corpus.tables.lexemes.cells import as_typed
from reinflect.corpus.tables.lexemes.notation import GAP, GIVEN
from reinflect.corpus.tables.output import claim, emit
from reinflect.corpus.tables.reader import Reading, Source
from reinflect.files import PathLike
from reinflect.lexicon.learning import CELL, FORM, LEXEME, Learner, opened, with_homonyms
from reinflect.phrases import counted
from reinflect.progress import log
from reinflect.systems.rows import spread_sample
from reinflect.validation import RandomSeed, Range, check_arguments

_FEWEST_FORMS = 10  # to train on
_MOST_GAPS = 5000  # to weigh


@check_arguments
def elicit(
    table: Source,
    count: Annotated[int, Range(1, _MOST_GAPS)] = 30,
    *,
    out: PathLike | None = None,
    device: str = "auto",
    seed: RandomSeed = 0,
    reading: Reading = Reading(),
    force: bool = False,
) -> pd.DataFrame:
    """The `count` gaps whose answers should teach most: lemma, an empty form, tags, gloss and place."""
    read = opened(table, reading, paradigms=True)
    if out is not None:
        claim(out, force, *filter(None, [read.path]))
    cells = with_homonyms(read.cells)
    forms = cells.loc[cells["state"] == GIVEN, FORM]
    gaps = cells[(cells["state"] == GAP) & (cells["label"] != "")]
    if len(gaps) <= count:
        log.warning("the table has only %s", counted(len(gaps), "gap"))
    else:
        gaps = gaps.sample(min(len(gaps), _MOST_GAPS), random_state=seed)
        gaps = gaps.loc[chosen(gaps, forms, doubts(gaps, forms, Learner(device, seed)), count)].sort_index()
    gaps = gaps.sort_values("lexeme", kind="stable")
    sheet = gaps.assign(tags=as_typed(gaps))[["lemma", "form", "tags", "gloss", "place"]]
    sheet = sheet.drop(columns=[name for name in ("gloss", "place") if (sheet[name] == "").all()])
    if out is not None:
        emit(sheet, out, header=True)
    return sheet.reset_index(drop=True)


def doubts(gaps: pd.DataFrame, forms: pd.DataFrame, learner: Learner) -> np.ndarray:
    """How likely a quickly trained model is to be wrong in each gap."""
    if len(forms) < _FEWEST_FORMS:
        return np.ones(len(gaps))
    quick = learner.with_settings(effort="quick")
    return 1 - quick.fit(forms, spread_sample(forms, 50)).guessed(gaps[CELL])["probability"].to_numpy()


def chosen(gaps: pd.DataFrame, forms: pd.DataFrame, doubt: np.ndarray, count: int) -> pd.Index:
    """The most doubtful gap, and so on. An answer lessens the doubt in its lexeme and its bundle."""
    both = pd.concat([gaps, forms])
    kinds = [both.groupby(key).ngroup().to_numpy() for key in (LEXEME, ["tags"])]
    known = [np.bincount(kind[len(gaps) :], minlength=kind.max() + 1) for kind in kinds]
    doubt, picks = doubt + 1e-9, []
    for _ in range(count):
        worth = doubt * sum(
            1 / (1 + counts[kind[: len(gaps)]]) for kind, counts in zip(kinds, known, strict=True)
        )
        picks.append(pick := int(worth.argmax()))
        for kind, counts in zip(kinds, known, strict=True):
            counts[kind[pick]] += 1
            doubt[kind[: len(gaps)] == kind[pick]] *= 0.7
        doubt[pick] = -1
    return gaps.index[picks]
