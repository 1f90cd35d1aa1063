"""The items that some system got wrong, packed for the page. templates/items.js unpacks them.

Each item is stored once, with every system's answer. The page counts slices and comparisons from them.
"""

import base64
import json
import zlib
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from reinflect.arrays import Flags, Integers
from reinflect.report.content.cells import first_system, language_labels, p_value, ranked_systems
from reinflect.scoring.error_kinds import CLASSES, KINDS
from reinflect.scoring.judging import Judged
from reinflect.scoring.results import Evaluation
from reinflect.scoring.slices import SLICES, Slice

# Past this many errors, the page holds the words of a sample. It still counts them all.
MOST_ERRORS = 100_000
_COMPRESSION = 3  # the higher levels take three times as long, and save a tenth


def packed_items(evaluation: Evaluation) -> str:
    """JSON, deflated, in base 64."""
    errors = [int((~judged.correct).sum()) for judged in evaluation.judged]
    most, random = _most_in_a_language(errors), np.random.default_rng(evaluation.seed)
    labels, ranked = language_labels(evaluation), ranked_systems(evaluation)
    tests: dict[str, list[tuple[str, str, str, bool]]] = {name: [] for name in evaluation.languages}
    for language, a, b, p in evaluation.comparisons[["language", "a", "b", "p_holm"]].to_numpy().tolist():
        shown = p_value(p)
        tests[language].append((a, b, shown.text, shown.bold))
    content = {
        "ranked": ranked,
        "groupOf": list(evaluation.group_of.items()),
        "averaged": list(evaluation.whole_seeds.items()),
        "pair": _first_pair(evaluation),
        "slices": list(SLICES),
        "perLanguage": [name for name, record in SLICES.items() if record.per_language],
        "verdicts": [None, *([kind.name, name] for kind in KINDS for name in CLASSES)],
        "languages": [
            _language(judged, most, random)
            | {"details": ", ".join(labels[judged.name].details.values()), "tests": tests[judged.name]}
            for judged in evaluation.judged
        ],
    }
    text = json.dumps(content, ensure_ascii=False, separators=(",", ":"), check_circular=False)
    return base64.b64encode(zlib.compress(text.encode(), _COMPRESSION)).decode()


def _first_pair(evaluation: Evaluation) -> dict[str, str]:
    """What the page compares until the reader chooses: the leader, and the first named or the runner-up."""
    leaders = [evaluation.whole_seeds[name][0] for name in ranked_systems(evaluation)]
    rivals = (evaluation.whole_seeds[first_system(evaluation)][0], *leaders, *evaluation.systems)
    return {"a": leaders[0], "b": next((name for name in rivals if name != leaders[0]), leaders[0])}


def _most_in_a_language(errors: Sequence[int]) -> float:
    """The limit that brings all languages together to MOST_ERRORS. Those with fewer errors stay whole."""
    room = MOST_ERRORS
    for done, count in enumerate(sorted(errors)):
        if count * (len(errors) - done) > room:
            return room / (len(errors) - done)
        room -= count
    return MOST_ERRORS


def _sample(wrong: Flags, most_errors: float, random: np.random.Generator) -> Integers:
    """Columns of systems x failed items. The fewer errors a system has, the likelier each is drawn."""
    rarest = np.where(wrong, wrong.sum(axis=1, keepdims=True), wrong.shape[1]).min(axis=0)
    drawn = np.argsort(rarest * random.random(len(rarest)))
    return np.sort(drawn[wrong.sum(axis=0)[drawn].cumsum() <= most_errors])


def _language(judged: Judged, most_errors: float, random: np.random.Generator) -> dict[str, Any]:
    """The items with words come first."""
    failed = np.flatnonzero(~judged.correct.all(axis=0))
    with_words = failed[_sample(~judged.correct[:, failed], most_errors, random)]
    order = np.concatenate([with_words, np.setdiff1d(failed, with_words, assume_unique=True)])
    position = np.full(len(judged.items), len(order))
    position[order] = np.arange(len(order))
    columns = {record.column: judged.items[record.column].array for record in SLICES.values()}
    return {
        "name": judged.name,
        "systems": judged.systems,
        "n": len(judged.items),
        "verdicts": _verdicts(judged, position, len(order)).tolist(),
        "codes": {name: column.codes[order].tolist() for name, column in columns.items()},
        "slices": [row for record in SLICES.values() for row in _slice_rows(record, columns[record.column])],
        "bundles": columns[SLICES["bundle"].column].categories.tolist(),
        **{name: judged.items[name].array.take(with_words).tolist() for name in ("lemma", "gold")},
        **_answers(judged, position, len(with_words)),
    }


def _verdicts(judged: Judged, position: Integers, size: int) -> Integers:
    """Systems x failed items: 0 where right, else the number of the error's kind and class."""
    wrong = judged.wrong
    kinds, classes = (wrong[name].array.codes.astype(np.int64) for name in ("error_kind", "error_class"))
    verdicts = np.zeros((len(judged.systems), size), np.int64)
    verdicts[wrong["system"], position[wrong["item"]]] = 1 + kinds * len(CLASSES) + classes
    return verdicts


def _slice_rows(record: Slice, column: pd.Categorical) -> list[tuple[str, str, str, int, list[int]]]:
    """For each value with items: the slice, the value, its column, its size, and the codes that it covers."""
    sizes = np.bincount(column.codes[column.codes >= 0], minlength=len(column.categories)).tolist()
    covered: dict[str, list[int]] = {}
    for code, whole in enumerate(column.categories.tolist()):
        if sizes[code]:
            for value in dict.fromkeys(record.parts(whole)) if record.parts else [whole]:
                covered.setdefault(value, []).append(code)
    return [
        (record.name, value, record.column, sum(sizes[code] for code in codes), codes)
        for value, codes in covered.items()
    ]


def _answers(judged: Judged, position: Integers, size: int) -> dict[str, Any]:
    """Each item's distinct forms other than gold, end to end, and which each system gave: 0 is gold."""
    differing = judged.differing
    items = position[differing["item"]]
    rows = np.flatnonzero(items < size)
    items, forms = items[rows], differing["prediction"].array[rows]
    _, first, which = np.unique(
        items * len(forms.categories) + forms.codes, return_index=True, return_inverse=True
    )
    given = np.zeros((len(judged.systems), size), np.int64)
    given[differing["system"].to_numpy()[rows], items] = 1 + which - np.searchsorted(items[first], items)
    evidence = differing["evidence"].array[rows[first]]
    return {"given": given.tolist(), "forms": _texts(forms[first]), "evidence": _texts(evidence)}


def _texts(column: pd.Categorical) -> list[str]:
    texts = [*column.categories.tolist(), ""]  # a missing value's code is -1
    return [texts[code] for code in column.codes.tolist()]
