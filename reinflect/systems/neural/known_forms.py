"""Choosing which training forms of a lemma to show a network beside a row."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cpdist

from reinflect.systems.neural.cells import cells_of, flattened
from reinflect.systems.neural.settings import NeuralSettings
from reinflect.systems.rows import HOMONYM

NONE = -1

_MOST_CANDIDATES = 256  # of one lemma, so that a huge paradigm costs linear time
_PAIRS_AT_ONCE = 500_000
_PAIRS_FOR_LIKENESS = 300_000
_PRIOR_PAIRS = 8  # likeness measured on few pairs is drawn towards the mean
_LIKENESS_WEIGHT = 2.0


@dataclass(frozen=True)
class KnownForms:
    """An index of training rows by lemma. Nothing but those rows can come out of it."""

    rows: pd.DataFrame
    settings: NeuralSettings
    lemmas: pd.Index
    by_lemma: np.ndarray  # row numbers, each lemma's together
    first: np.ndarray  # where each lemma's rows start in by_lemma
    count: np.ndarray
    form: np.ndarray  # each row's form, numbered
    cell: np.ndarray
    cells: list[tuple[str, ...]]
    together: np.ndarray  # [2, any] rows of one lemma: all such, or a sample
    pairs: pd.Index  # pairs of cells, as one number
    likeness: np.ndarray  # of each pair's forms, less the mean; a last 0 serves pairs never seen

    def numbered(self, queries: pd.DataFrame) -> tuple[np.ndarray, np.ndarray, list[tuple[str, ...]]]:
        """Each query's lemma (NONE if it is new) and cell, and `cells` followed by any new ones."""
        codes, asked = cells_of(queries, self.settings)
        numbers = {cell: number for number, cell in enumerate(dict.fromkeys([*self.cells, *asked]))}
        cell = np.array([numbers[each] for each in asked], np.int64)[codes]
        return self.lemmas.get_indexer(_lemma_keys(queries)), cell, list(numbers)

    def choose(self, queries: pd.DataFrame, wanted: int) -> np.ndarray:
        """[queries, wanted] training rows with distinct forms, most telling first, filled up with NONE.

        A training row in the query's own cell is never chosen: it would be the answer.
        """
        chosen = np.full((len(queries), wanted), NONE)
        lemma, cell, cells = self.numbered(queries)
        bits = _feature_bits(cells)
        sizes = np.where(lemma >= 0, self.count[lemma], 0)
        for size in np.unique(sizes[sizes > 0]):
            alike = np.flatnonzero(sizes == size)
            for part in np.array_split(alike, 1 + len(alike) * size * bits.shape[1] // _PAIRS_AT_ONCE):
                candidates = self.by_lemma[self.first[lemma[part], None] + np.arange(size)]
                chosen[part, :size] = self._best(cell[part, None], candidates, bits, wanted)
        return chosen

    def beside(self, lemma: np.ndarray, cell: np.ndarray, most: int) -> tuple[np.ndarray, np.ndarray]:
        """Pairs of a numbered query's position, and one of `most` rows of its lemma, in another cell."""
        count = np.where(lemma == NONE, 0, self.count[lemma].clip(max=most))
        query = np.arange(len(lemma)).repeat(count)
        row = self.by_lemma[np.arange(len(query)) + (self.first[lemma] - count.cumsum() + count)[query]]
        elsewhere = self.cell[row] != cell[query]
        return query[elsewhere], row[elsewhere]

    def _best(self, cell: np.ndarray, candidates: np.ndarray, bits: np.ndarray, wanted: int) -> np.ndarray:
        theirs = self.cell[candidates]
        shared = np.bitwise_count(bits[cell] & bits[theirs]).sum(-1)
        either = np.bitwise_count(bits[cell] | bits[theirs]).sum(-1)
        pair = self.pairs.get_indexer(_pair(cell, theirs).ravel()).reshape(theirs.shape)
        score = shared / np.maximum(either, 1) + _LIKENESS_WEIGHT * self.likeness[pair]
        score[theirs == cell] = -np.inf
        forms, each = self.form[candidates], np.arange(len(candidates))
        picks = []
        for _ in range(min(wanted, candidates.shape[1])):
            best = score.argmax(1)
            picks.append(np.where(score[each, best] > -np.inf, candidates[each, best], NONE))
            score[forms == forms[each, best, None]] = -np.inf
        return np.stack(picks, 1)


def index_known_forms(rows: pd.DataFrame, settings: NeuralSettings) -> KnownForms:
    """Index training rows, and measure how alike each two cells' forms are across lemmas."""
    random = np.random.RandomState(0)  # its stream is frozen, so a saved model always chooses alike
    lemma, lemmas = pd.factorize(_lemma_keys(rows))
    shuffled = random.permutation(len(rows))
    by_lemma = shuffled[np.argsort(lemma[shuffled], kind="stable")]
    count = np.bincount(lemma)
    first = np.cumsum(count) - count
    codes, spelled = cells_of(rows, settings)
    numbers = {cell: number for number, cell in enumerate(dict.fromkeys(spelled))}
    cell = np.array([numbers[each] for each in spelled], np.int64)[codes]

    place = np.arange(len(rows))
    distances = range(1, min(int(count.max()), 2 + _PAIRS_FOR_LIKENESS // len(rows)))
    near = np.concatenate(
        [np.empty((2, 0), np.int64), *([place[:-gap], place[gap:]] for gap in distances)], 1
    )
    neighbours = by_lemma[near]
    one_lemma, other_lemma = lemma[neighbours]
    one, other = together = neighbours[:, one_lemma == other_lemma]
    forms = rows["form"].to_numpy()
    alike = cpdist(forms[one], forms[other], scorer=Levenshtein.normalized_similarity)
    pair, pairs = pd.factorize(_pair(cell[one], cell[other]))
    excess = np.bincount(pair, alike - alike.sum() / max(len(alike), 1))
    return KnownForms(
        rows,
        settings,
        lemmas,
        by_lemma,
        first,
        np.minimum(count, _MOST_CANDIDATES),
        pd.factorize(rows["form"])[0],
        cell,
        list(numbers),
        together,
        pd.Index(pairs),
        np.append(excess / (np.bincount(pair) + _PRIOR_PAIRS), 0),
    )


def _lemma_keys(rows: pd.DataFrame) -> pd.Series:
    return rows["language"] + "\t" + rows["lemma"] + rows.get(HOMONYM, "")


def _pair(one: np.ndarray, other: np.ndarray) -> np.ndarray:
    return np.minimum(one, other) << 32 | np.maximum(one, other)


def _feature_bits(cells: list[tuple[str, ...]]) -> np.ndarray:
    """[cells, words] sets of features, 64 to a word."""
    owner, spelled = flattened(cells)
    feature, names = pd.factorize(spelled)
    bits = np.zeros((len(cells), len(names) // 64 + 1), np.uint64)
    np.bitwise_or.at(bits, (owner, feature // 64), np.uint64(1) << (feature % 64).astype(np.uint64))
    return bits
