"""Weighing a row's candidate forms by what the training rows say of whole words.

A network writes a letter at a time, and sees two of a lemma's forms. It cannot tell that an affix is
missing, or that its answer is what a third cell already has. eval/reranking.py repeats the trial on dev.
"""

import math
from collections import Counter
from dataclasses import dataclass

import numpy as np
import pandas as pd

from reinflect.morphology.patterns import letter_sums
from reinflect.systems.neural.cells import flattened
from reinflect.systems.neural.known_forms import KnownForms

# In units of the networks' log-probability.
WEIGHTS = {"analogies": 2.6, "odd_length": -1.15, "rare_repeat": -1.65, "unchanged": 1.25}

_FEWEST_ROWS = 50  # fewer say too little about lengths
_FORMS_TO_COMPARE = 32  # of a lemma
_FEATURES_FOR_LENGTH = 256  # the most frequent
_ODDEST_LENGTH = 4  # standard deviations
_COMMON_REPEATS = 0.2  # of rows. In a language with more, a repeat is no warning


@dataclass(frozen=True)
class Lengths:
    """A ridge regression of the letters that a form adds to its lemma, on its cell's features."""

    features: dict[str, int]
    weights: np.ndarray
    spread: float

    def expected(self, cells: list[tuple[str, ...]]) -> np.ndarray:
        return _having(cells, self.features) @ self.weights


@dataclass(frozen=True)
class Reranker:
    known: KnownForms
    forms: np.ndarray  # of each known row
    # Sums of hashes of each form's letters and its cell's features. So walks : walked and jumps : jumped
    # differ by the same number, if their tags differ alike too.
    signatures: np.ndarray
    analogies: pd.Index  # the differences between the signatures of one lemma's rows
    regularity: float  # the share of those differences that occur more than once
    lengths: Lengths
    repeats: float  # the share of rows whose form another cell of their lemma has too

    def for_rows(self, rows: pd.DataFrame) -> RowReranker:
        lemma, cell, cells = self.known.numbered(rows)
        lemmas = rows["lemma"].to_numpy(object)
        expected = _lengths(lemmas) + self.lengths.expected(cells)[cell]
        return RowReranker(self, lemmas, lemma, cell, _cell_hashes(cells)[cell], expected)


@dataclass(frozen=True)
class RowReranker:
    """A reranker for some rows. Its methods take candidates, as the numbers of those rows and forms."""

    reranker: Reranker
    lemmas: np.ndarray
    lemma: np.ndarray  # numbered, as is `cell`
    cell: np.ndarray
    cell_hash: np.ndarray
    expected_length: np.ndarray

    def reweighed(self, candidates: pd.DataFrame, strength: float) -> pd.Series:
        """Log-probabilities. Where the evidence changes a row's winner, they are shared out anew."""
        old, row = candidates["log_probability"], candidates["row"]
        evidence = self.evidence(row.to_numpy(), candidates["form"].to_numpy(object))
        merit = old + strength * sum(weight * evidence[name] for name, weight in WEIGHTS.items())
        overturned = merit.groupby(row).transform("idxmax") != old.groupby(row).transform("idxmax")
        return old.mask(overturned, merit - _log_sum(merit, row) + _log_sum(old, row))

    def doubts(self, row: np.ndarray, forms: np.ndarray) -> np.ndarray:
        """Whether each form is odd enough that another might win."""
        evidence = self.evidence(row, forms)
        compared = np.bincount(self._known_beside(row)[0], minlength=len(row))
        lacks_analogy = (evidence["analogies"] == 0) & (self.reranker.regularity * compared > 1)
        return lacks_analogy | (evidence["odd_length"] > 1) | (evidence["rare_repeat"] > 0)

    def evidence(self, row: np.ndarray, forms: np.ndarray) -> dict[str, np.ndarray]:
        """For each of `WEIGHTS`. Known forms of a row's own cell are not compared."""
        reranker = self.reranker
        candidate, other = self._known_beside(row)
        signatures = letter_sums(forms.tolist()) + self.cell_hash[row]
        attested = reranker.analogies.get_indexer(signatures[candidate] - reranker.signatures[other]) >= 0
        repeated = forms[candidate] == reranker.forms[other]
        deviation = abs(_lengths(forms) - self.expected_length[row]) / reranker.lengths.spread
        rarity = max(0, math.log(_COMMON_REPEATS / reranker.repeats))
        return {
            "analogies": np.log1p(np.bincount(candidate[attested], minlength=len(row))),
            "odd_length": deviation.clip(max=_ODDEST_LENGTH),
            "rare_repeat": rarity * (np.bincount(candidate[repeated], minlength=len(row)) > 0),
            "unchanged": forms == self.lemmas[row],
        }

    def _known_beside(self, row: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return self.reranker.known.beside(self.lemma[row], self.cell[row], _FORMS_TO_COMPARE)


def make_reranker(known: KnownForms) -> Reranker | None:
    if len(known.rows) < _FEWEST_ROWS:
        return None
    lemmas, forms = (known.rows[name].to_numpy(object) for name in ("lemma", "form"))
    signatures = letter_sums(forms.tolist()) + _cell_hashes(known.cells)[known.cell]
    one_cell, other_cell = known.cell[known.together]
    one, other = known.together[:, one_cell != other_cell]
    change = signatures[one] - signatures[other]
    changes = pd.Index(np.concatenate([change, -change]))
    same = known.form[one] == known.form[other]
    return Reranker(
        known,
        forms,
        signatures,
        analogies=changes.unique(),
        regularity=changes.duplicated(keep=False).sum() / max(len(changes), 1),
        lengths=_fitted_lengths(known, _lengths(forms) - _lengths(lemmas)),
        repeats=(len(np.union1d(one[same], other[same])) + 1) / (len(np.union1d(one, other)) + 10),
    )


def _cell_hashes(cells: list[tuple[str, ...]]) -> np.ndarray:
    owner, names = flattened(cells)
    hashes = np.zeros(len(cells), np.uint64)
    np.add.at(hashes, owner, pd.util.hash_array(names))
    return hashes


def _fitted_lengths(known: KnownForms, added: np.ndarray) -> Lengths:
    frequent = Counter(name for cell in known.cells for name in cell).most_common(_FEATURES_FOR_LENGTH)
    features = {name: number for number, (name, _) in enumerate(frequent, 1)}
    having = _having(known.cells, features)
    products = (having.T * np.bincount(known.cell)) @ having + np.eye(having.shape[1])
    weights = np.linalg.solve(products, having.T @ np.bincount(known.cell, added))
    return Lengths(features, weights, spread=float((added - (having @ weights)[known.cell]).std()) + 0.5)


def _having(cells: list[tuple[str, ...]], features: dict[str, int]) -> np.ndarray:
    """[cells, 1 + features] of 0 and 1. All cells have the first."""
    having = np.zeros((len(cells), 1 + len(features)))
    for number, cell in enumerate(cells):
        having[number, [0, *(features[name] for name in cell if name in features)]] = 1
    return having


def _lengths(words: np.ndarray) -> np.ndarray:
    return np.fromiter(map(len, words), int)


def _log_sum(logs: pd.Series, row: pd.Series) -> pd.Series:
    largest = logs.groupby(row).transform("max")
    return largest + np.log(np.exp(logs - largest).groupby(row).transform("sum"))
