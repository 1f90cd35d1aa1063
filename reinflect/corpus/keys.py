"""Rows as integer keys of (lemma, bundle), so that millions of them can be sorted and compared."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reinflect.corpus.words import nfc

_BLOCK_ROWS = 1 << 20

# What training has of a test row, as Kodner et al. (2022) divide them.
OVERLAPS = ("both", "lemma", "features", "neither")


def overlap(lemma_seen: np.ndarray, bundle_seen: np.ndarray) -> np.ndarray:
    """Each row's position in OVERLAPS."""
    return 2 * ~lemma_seen + ~bundle_seen


def ranks(words: pa.LargeStringArray) -> tuple[np.ndarray, pa.LargeStringArray]:
    """The sorted distinct words, and before them the position of each word there."""
    encoded = words.dictionary_encode()
    order = np.asarray(pc.sort_indices(encoded.dictionary))
    rank = np.empty(len(order), np.int32)
    rank[order] = np.arange(len(order))
    return rank[np.asarray(encoded.indices)], encoded.dictionary.take(order)


@dataclass(frozen=True)
class Repeats:
    """The rows that share their key with another, sorted by key and then by row."""

    rows: np.ndarray
    first: np.ndarray  # the row that a duplicate repeats; for any other, the first row with its key
    duplicate: np.ndarray  # an earlier row has the same form too
    conflicting: np.ndarray  # the key has several forms


def repeats(keys: np.ndarray, forms: pa.LargeStringArray, among: np.ndarray) -> Repeats:
    """Compare the rows `among`. Forms that differ only in Unicode normalisation are the same."""
    order = among[np.argsort(keys[among], kind="stable")]
    same = np.diff(keys[order]) == 0
    rows = order[(np.append(same, False) | np.append(False, same))[: len(order)]]
    starts = np.diff(keys[rows], prepend=-1) != 0
    group = np.cumsum(starts) - 1
    first = rows[starts][group]
    # Nearly all repeats are exact, so forms are numbered only where they differ from their key's first.
    differs = np.zeros(len(rows), bool)
    for at in range(0, len(rows), _BLOCK_ROWS):
        block = slice(at, at + _BLOCK_ROWS)
        differs[block] = pc.not_equal(nfc(forms.take(rows[block])), nfc(forms.take(first[block])))
    duplicate = ~starts & ~differs
    variants = np.asarray(nfc(forms.take(rows[differs])).dictionary_encode().indices)
    _, earliest, which = np.unique(
        group[differs] * len(variants) + variants, return_index=True, return_inverse=True
    )
    duplicate[differs] = later = earliest[which] != np.arange(len(variants))
    first[differs] = np.where(later, rows[differs][earliest[which]], first[differs])
    return Repeats(rows, first, duplicate, np.bincount(group, differs)[group] > 0)
