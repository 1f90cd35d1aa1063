"""Whether rows are of a language that the prior was trained on. Their words decide, and never a name."""

import unicodedata
import zlib
from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd
from rapidfuzz.distance import Postfix, Prefix

# Of a language's own unseen rows, 44% or more are familiar; of a close relative's, such as Spanish, 12%.
_FAMILIAR_ROWS = 0.3
_FAMILIAR_LEMMAS = 0.5  # of the prior's, for a large data set of a language that it saw little of


class Checksums(NamedTuple):
    lemmas: np.ndarray
    changes: np.ndarray  # of what inflection removes and adds


def checksums(rows: pd.DataFrame) -> Checksums:
    """One of each kind for each row whose form is not just its lemma."""
    pairs = zip(*(map(_plain, rows[name].tolist()) for name in ("lemma", "form")), strict=True)
    inflected = [(lemma, form) for lemma, form in pairs if lemma != form]
    return Checksums(_summed(lemma for lemma, _ in inflected), _summed(_change(*pair) for pair in inflected))


def recognised(rows: pd.DataFrame, languages: Mapping[str, Checksums]) -> str | None:
    """The language in which many of `rows` are familiar: it has both their lemma and their change."""
    own = checksums(rows)
    (lemma, lemmas), (change, changes) = pd.factorize(own.lemmas), pd.factorize(own.changes)
    strength = {}
    for name, theirs in languages.items():
        familiar = np.isin(lemmas, theirs.lemmas)[lemma] & np.isin(changes, theirs.changes)[change]
        of_rows = familiar.sum() / max(1, len(familiar))
        of_lemmas = len(np.unique(lemma[familiar])) / len(theirs.lemmas)
        if of_rows >= _FAMILIAR_ROWS or of_lemmas >= _FAMILIAR_LEMMAS:
            strength[name] = of_rows
    return max(strength, key=strength.__getitem__, default=None)


def _plain(word: str) -> str:
    return unicodedata.normalize("NFC", word).casefold()


def _change(lemma: str, form: str) -> str:
    """Both words without the start that they share, or without the end if that is longer."""
    start, end = Prefix.similarity(lemma, form), Postfix.similarity(lemma, form)
    return f"\t{lemma[start:]}\t{form[start:]}" if start >= end else f"{lemma[:-end]}\t{form[:-end]}\t"


def _summed(texts: Iterable[str]) -> np.ndarray:
    return np.fromiter((zlib.crc32(text.encode(errors="replace")) for text in texts), np.uint32)
