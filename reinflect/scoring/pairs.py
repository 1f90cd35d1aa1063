"""Two systems set against each other: the counts by language and slice, and the items behind each count."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from reinflect.arrays import Flags
from reinflect.errors import ReinflectError
from reinflect.scoring.judging import Judged
from reinflect.scoring.results import Evaluation
from reinflect.scoring.slices import SLICES
from reinflect.scoring.statistics import mcnemar
from reinflect.scoring.summaries.counts import count_slices
from reinflect.validation import unknown_name

OUTCOMES = ("both", "only_a", "only_b", "neither")  # which of the two systems are right
WHOLE = "all"


def count_pair(evaluation: Evaluation, a: str, b: str, within: str | None = None) -> pd.DataFrame:
    """language, slice, value, n, a count for each outcome, and McNemar's p without correction.

    Each language opens with the slice "all". `within`, such as `lemma=unseen`, keeps only those items.
    """
    parts = []
    for judged, chosen, outcomes in _outcomes(evaluation, a, b, within):
        names, values, n, counts = count_slices(judged.items[chosen], outcomes[:, chosen])
        columns = {
            "slice": [WHOLE, *names],
            "value": [WHOLE, *values],
            "n": np.append(chosen.sum(), n),
            **dict(zip(OUTCOMES, np.column_stack([outcomes[:, chosen].sum(axis=1), counts]), strict=True)),
        }
        parts.append(pd.DataFrame({"language": judged.name, **columns}))
    table = pd.concat(parts).query("n > 0").reset_index(drop=True)
    return table.assign(p=mcnemar(table["only_a"], table["only_b"]))


def pair_items(
    evaluation: Evaluation,
    a: str,
    b: str,
    within: str | None = None,
    outcomes: Sequence[str] = ("only_a", "only_b"),
) -> pd.DataFrame:
    """language, lemma, tags, gold, a and b (their forms), and outcome, for the items with those outcomes."""
    parts = []
    for judged, chosen, found in _outcomes(evaluation, a, b, within):
        first, second = (judged.item_rows(judged.systems.index(name)) for name in (a, b))
        outcome = np.array(OUTCOMES)[found.argmax(axis=0)]
        rows = first[["language", "lemma", "tags", "gold"]].assign(
            a=first["prediction"], b=second["prediction"]
        )
        listed = chosen & np.isin(outcome, outcomes)
        parts.append(rows[listed].assign(outcome=outcome[listed]))
    return pd.concat(parts, ignore_index=True)


def _outcomes(
    evaluation: Evaluation, a: str, b: str, within: str | None
) -> Iterator[tuple[Judged, Flags, Flags]]:
    """For each data set that both have: which items are chosen, and outcomes x items."""
    for name in (a, b):
        if name not in evaluation.systems:
            if name in evaluation.whole_seeds:
                raise ReinflectError(
                    f"{name} has several seeds. Name one, as {evaluation.whole_seeds[name][0]}"
                )
            raise unknown_name("system", name, evaluation.systems)
    shared = [judged for judged in evaluation.judged if {a, b} <= set(judged.systems)]
    if not shared:
        raise ReinflectError(f"{a} and {b} have no language in common")
    chosen = [_chosen(judged, within) for judged in shared]
    if not any(own.any() for own in chosen):
        raise ReinflectError(f"no item that {a} and {b} answered has {within}")
    for judged, own in zip(shared, chosen, strict=True):
        first, second = (judged.correct[judged.systems.index(name)] for name in (a, b))
        yield judged, own, np.array([first & second, first & ~second, ~first & second, ~first & ~second])


def _chosen(judged: Judged, within: str | None) -> Flags:
    if within is None:
        return np.ones(len(judged.items), dtype=bool)
    name, equals, value = within.partition("=")
    if not equals:
        raise ReinflectError(f"a slice is given with its value, as lemma=unseen, not as {within}")
    if name not in SLICES:
        raise unknown_name("slice", name, SLICES)
    record = SLICES[name]
    if record.values and value not in record.values:
        raise unknown_name(f"value of {name}", value, record.values)
    column = judged.items[record.column]
    if record.parts is None:
        return (column == value).to_numpy()
    wholes = [whole for whole in column.array.categories if value in record.parts(whole)]
    return column.isin(wholes).to_numpy()
