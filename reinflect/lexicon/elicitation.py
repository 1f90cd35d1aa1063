"""`elicit`: the cells to ask a speaker for next."""

from typing import Annotated

import numpy as np
import pandas as pd

from reinflect.corpus.tables.lexemes.cells import as_labelled
from reinflect.corpus.tables.lexemes.notation import GAP, GIVEN
from reinflect.corpus.tables.output import claim, emit
from reinflect.corpus.tables.reader import Reading, Source
from reinflect.corpus.tags import qualified_features
from reinflect.files import PathLike
from reinflect.lexicon.learning import opened
from reinflect.phrases import counted
from reinflect.progress import log
from reinflect.validation import RandomSeed, Range, check_arguments

_MOST_QUESTIONS = 5000
_MOST_GAPS = 20_000  # to weigh


@check_arguments
def elicit(
    table: Source,
    count: Annotated[int, Range(1, _MOST_QUESTIONS)] = 30,
    *,
    out: PathLike | None = None,
    seed: RandomSeed = 0,
    reading: Reading = Reading(),
    force: bool = False,
) -> pd.DataFrame:
    """The `count` gaps whose answers should teach most: lemma, an empty form, tags, gloss and place."""
    read = opened(table, reading, paradigms=True)
    if out is not None:
        claim(out, force, *filter(None, [read.path]))
    cells = read.cells
    gaps = cells[(cells["state"] == GAP) & (cells["label"] != "")]
    if len(gaps) <= count:
        log.warning("the table has %s", f"only {counted(len(gaps), 'gap')}" if len(gaps) else "no gaps")
    else:
        gaps = gaps.sample(min(len(gaps), _MOST_GAPS), random_state=seed)
        gaps = gaps.loc[chosen(gaps, cells[cells["state"] == GIVEN], count)].sort_index()
    gaps = gaps.sort_values("lexeme", kind="stable")
    sheet = gaps.assign(tags=as_labelled(cells)[gaps.index])[["lemma", "form", "tags", "gloss", "place"]]
    sheet = sheet.drop(columns=[name for name in ("gloss", "place") if (sheet[name] == "").all()])
    if out is not None:
        emit(sheet, out, header=True)
    return sheet.reset_index(drop=True)


def chosen(gaps: pd.DataFrame, forms: pd.DataFrame, count: int) -> pd.Index:
    """One by one, the gap whose answer bears on the most gaps about which the fewest forms are known."""
    cell, topic, weight = _topics(pd.concat([gaps, forms], ignore_index=True))
    is_gap = cell < len(gaps)
    known = np.bincount(topic, ~is_gap)
    cell, topic, weight = cell[is_gap], topic[is_gap], weight[is_gap]
    waiting = np.bincount(topic, weight, len(known))
    picks: list[int] = []
    for _ in range(count):
        # If errors fall as 1 / (1 + known), one more form spares this many.
        spared = waiting / ((1 + known) * (2 + known))
        worth = np.bincount(cell, spared[topic])
        worth[picks] = -1
        picks.append(int(worth.argmax()))
        own = cell == picks[-1]
        known[topic[own]] += 1
        waiting[topic[own]] -= weight[own]
    return gaps.index[picks]


def _topics(cells: pd.DataFrame) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each cell's position, beside what its form tells about, and how much that matters to the cell.

    A form tells about its lexeme, its bundle, and each of its features in its lexeme and in its class.
    """
    split = {bundle: sorted(set(qualified_features(bundle))) for bundle in cells["tags"].unique()}
    features = cells["tags"].map(split)
    whole = cells[["lexeme", "word_class", "tags"]].assign(weight=1.0)
    parts = whole.assign(tags=features, weight=1 / features.map(len).clip(lower=1)).explode("tags")
    kinds = [
        (whole, ["lexeme"]),
        (whole, ["word_class", "tags"]),
        (parts, ["lexeme", "tags"]),
        (parts, ["word_class", "tags"]),
    ]
    links = pd.concat(
        rows[["weight"]].assign(topic=rows.groupby(key, dropna=False).ngroup() * len(kinds) + number)
        for number, (rows, key) in enumerate(kinds)
    )
    return links.index.to_numpy(), pd.factorize(links["topic"])[0], links["weight"].to_numpy()
