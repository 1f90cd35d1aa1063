"""Right and wrong items, counted by system, data set and slice."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence

import numpy as np
import pandas as pd

from reinflect.arrays import Flags, Integers
from reinflect.scoring.error_kinds import CLASSES, KINDS
from reinflect.scoring.judging import Judged
from reinflect.scoring.slices import SLICES

_CUTS = (1, 2, 3, 4, 5, 10, 20, 50)


def score_rows(judged: Judged) -> list[dict[str, object]]:
    wrong, size = judged.wrong, len(judged.systems)
    systems = wrong["system"].to_numpy()
    distance = np.bincount(systems, wrong["distance"].to_numpy(), size)
    labelled = np.bincount(systems[wrong["labelled"].to_numpy()], minlength=size)
    counts: dict[str, np.ndarray] = {}
    for column, names in ("error_class", CLASSES), ("error_kind", [kind.name for kind in KINDS]):
        cells = np.bincount(systems * len(names) + wrong[column].array.codes, minlength=size * len(names))
        prefix = "" if column == "error_class" else "kind_"
        counts |= {prefix + name: cells[code :: len(names)] for code, name in enumerate(names)}
    paradigms = judged.items["paradigm"].to_numpy()
    return [
        {
            "system": name,
            "language": judged.name,
            "n": len(paradigms),
            "correct": int(right.sum()),
            "levenshtein": distance[system] / len(paradigms),
            "missing": coverage.missing,
            "extra": coverage.extra,
            "correct_by_other_rule": coverage.correct_by_other_rule,
            "paradigms": paradigms.max() + 1,
            "paradigms_correct": paradigms.max() + 1 - len(pd.unique(paradigms[~right])),
            "labelled": labelled[system],
            **{column: values[system] for column, values in counts.items()},
        }
        for system, (name, right, coverage) in enumerate(
            zip(judged.systems, judged.correct, judged.coverage, strict=True)
        )
    ]


def nbest_rows(datasets: Sequence[Judged], group_of: Mapping[str, str]) -> pd.DataFrame:
    """system, language, k, accuracy, mrr, for the systems that give n-best lists."""
    lists = [
        (group_of[system], judged.name, np.array(coverage.first_right or [right.sum()]) / len(right))
        for judged in datasets
        for system, coverage, right in zip(judged.systems, judged.coverage, judged.correct, strict=True)
        if system in group_of
    ]
    longest: dict[str, int] = {}
    for system, _, shares in lists:
        longest[system] = max(longest.get(system, 1), len(shares))
    rows = [
        (system, name, k, 100 * shares[:k].sum(), (shares / np.arange(1, len(shares) + 1))[:k].sum())
        for system, name, shares in lists
        if longest[system] > 1
        for k in (*(k for k in _CUTS if k < longest[system]), longest[system])
    ]
    table = pd.DataFrame(rows, columns=["system", "language", "k", "accuracy", "mrr"])
    if table.empty:
        return table
    table = table.groupby(["system", "language", "k"], sort=False).mean().reset_index()
    whole = table[table.groupby(["system", "k"])["language"].transform("size") == len(datasets)]
    averages = whole.groupby(["system", "k"], sort=False)[["accuracy", "mrr"]].mean().reset_index()
    return pd.concat([table, averages.assign(language="")], ignore_index=True)


def slice_rows(datasets: Sequence[Judged]) -> pd.DataFrame:
    """system, language, slice, value, n, correct."""
    columns: dict[str, list[object]] = defaultdict(list)
    for judged in datasets:
        names, values, n, wrong = count_slices(judged.items, ~judged.correct)
        for system, errors in zip(judged.systems, wrong, strict=True):
            columns["system"] += [system] * len(n)
            columns["language"] += [judged.name] * len(n)
            columns["slice"] += names
            columns["value"] += values
            columns["n"] += n.tolist()
            columns["correct"] += (n - errors).tolist()
    return pd.DataFrame(columns)


def count_slices(items: pd.DataFrame, marked: Flags) -> tuple[list[str], list[str], Integers, Integers]:
    """Every value of every slice: the slice, the value, its size, and how many each row of `marked` marks."""
    names, values, blocks = [], [], []
    rows, positions = np.nonzero(marked)
    for record in SLICES.values():
        column = items[record.column].array
        own = column.categories.tolist()
        # Slot 0 collects the items outside the slice.
        slots, width = column.codes.astype(np.int64) + 1, len(own) + 1
        hits = np.bincount(rows * width + slots[positions], minlength=len(marked) * width)
        counts = np.vstack([np.bincount(slots, minlength=width), hits.reshape(-1, width)])[:, 1:]
        if record.parts:
            own, counts = _by_part(own, counts, record.parts)
        names += [record.name] * len(own)
        values += own
        blocks.append(counts)
    table = np.hstack(blocks)
    return names, values, table[0], table[1:]


def _by_part(
    wholes: Sequence[str], counts: Integers, parts: Callable[[str], Iterable[str]]
) -> tuple[list[str], Integers]:
    holders: dict[str, list[int]] = {}
    for position, whole in enumerate(wholes):
        for part in set(parts(whole)):
            holders.setdefault(part, []).append(position)
    names = sorted(holders)
    sums = np.array([counts[:, holders[name]].sum(axis=1) for name in names], dtype=np.int64)
    return names, sums.reshape(len(names), len(counts)).T
