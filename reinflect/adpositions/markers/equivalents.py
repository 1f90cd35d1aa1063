"""Which strings translate an English word: the forward pass of Liu et al. (2023), by sparse counting."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from reinflect.adpositions.markers.association import association, incidence, row_of
from reinflect.adpositions.markers.lexicon import singular
from reinflect.adpositions.markers.texts import Bitext, Tokens
from reinflect.arrays import Integers
from reinflect.morphology.patterns import code_points

BOUNDARY = " "
_LONGEST_STRING = 12
# A string must be in over this share of the word's verses, and the word in this share of the string's.
_MIN_SHARE = 0.1
# Among the thousands of strings in a word's verses, weaker associations arise by chance.
_MIN_SCORE = float(-np.log(1e-4))


@dataclass(frozen=True)
class Substrings:
    """The strings inside a text's words, which are padded with BOUNDARY. Shorter strings come first.

    Of strings that are in the very same words, only the shortest is kept.
    """

    letters: str
    offset: Integers
    length: Integers
    words: sparse.csr_array  # strings x word types
    in_verse: sparse.csr_array  # verses x strings
    verse_count: Integers

    def spell(self, string: int) -> str:
        return self.letters[self.offset[string] : self.offset[string] + self.length[string]]


def index_substrings(tokens: Tokens, longest: int = _LONGEST_STRING) -> Substrings:
    padded = [BOUNDARY + word + BOUNDARY for word in tokens.vocabulary]
    letters = "".join(padded)
    codes = code_points(letters).astype(np.int64)
    sizes = np.array([len(word) for word in padded])
    word_at = np.repeat(np.arange(len(padded)), sizes)
    room = np.cumsum(sizes)[word_at] - np.arange(len(codes))
    frequency = np.bincount(tokens.word)[word_at]
    # A string's number is that of the string one letter shorter, paired with its last letter.
    starts, string = np.arange(len(codes)), np.zeros(len(codes), np.int64)
    blocks, offsets, lengths = [], [], []
    for length in range(1, longest + 1):
        fits = room[starts] >= length
        starts = starts[fits]
        key = string[fits] << 21 | codes[starts + length - 1]
        _, first, string = np.unique(key, return_index=True, return_inverse=True)
        blocks.append(incidence(string, word_at[starts], (len(first), len(padded))))
        offsets.append(starts[first])
        lengths.append(np.full(len(first), length))
        # What occurs once can be associated with nothing, and neither can its extensions.
        recurs = np.bincount(string, frequency[starts])[string] > 1
        starts, string = starts[recurs], string[recurs]
    words = sparse.vstack(blocks, format="csr")
    fingerprint = words @ np.random.default_rng(0).integers(2**40, size=len(padded))
    kept = np.sort(np.unique(fingerprint, return_index=True)[1])
    words = words[kept]
    in_verse = (verses_by_word(tokens) @ words.T).tocsr()
    in_verse.data[:] = 1
    verse_count = np.bincount(in_verse.indices, minlength=len(kept))
    return Substrings(
        letters, np.concatenate(offsets)[kept], np.concatenate(lengths)[kept], words, in_verse, verse_count
    )


def verses_by_word(tokens: Tokens) -> sparse.csr_array:
    return incidence(tokens.verse, tokens.word, (tokens.verses, len(tokens.vocabulary)))


def forward_pass(
    index: Substrings,
    verses: Integers,
    *,
    rounds: int = 30,
    coverage: float = 1.0,
    min_recall: float = _MIN_SHARE,
    min_precision: float = _MIN_SHARE,
) -> list[int]:
    """The strings most associated with `verses`, best first, each on the verses that the others left."""
    rows = index.in_verse[verses]
    verse, strings = np.repeat(np.arange(len(verses)), np.diff(rows.indptr)), rows.indices
    possible = index.verse_count[strings] * min_precision < len(verses)
    verse, strings = verse[possible], strings[possible]
    candidates, column, both = np.unique(strings, return_inverse=True, return_counts=True)
    elsewhere = index.verse_count[candidates] - both
    others = index.in_verse.shape[0] - len(verses)
    left = np.ones(len(verses), bool)
    found: list[int] = []
    while len(found) < rounds and (size := int(left.sum())) > (1 - coverage) * len(verses):
        valid = np.flatnonzero(
            (both > max(1, min_recall * size)) & (both > min_precision * (both + elsewhere))
        )
        if not len(valid):
            break
        scores = association(both[valid], size, both[valid] + elsewhere[valid], size + others)
        if scores.max() < _MIN_SCORE:
            break
        best = valid[scores.argmax()]
        found.append(int(candidates[best]))
        left[verse[column == best]] = False
        verse, column = verse[left[verse]], column[left[verse]]
        both = np.bincount(column, minlength=len(candidates))
    return found


class Translator:
    """Finds, and remembers, the target tokens that translate an English word in either number."""

    def __init__(self, bitext: Bitext):
        self.bitext = bitext
        self.index = index_substrings(bitext.target)
        self.lemmas: dict[str, int] = {}
        english = bitext.english
        lemma_of = [self.lemmas.setdefault(singular(word), len(self.lemmas)) for word in english.vocabulary]
        self.lemma_at = np.array(lemma_of)[english.word]
        self.lemma_verses = incidence(self.lemma_at, english.verse, (len(self.lemmas), english.verses))
        self._found: dict[int, Integers] = {}

    def tokens(self, lemma: int) -> Integers:
        """In each verse of the lemma, the target tokens that hold the best string found there."""
        if lemma not in self._found:
            target, verses = self.bitext.target, row_of(self.lemma_verses, lemma)
            strings = forward_pass(self.index, verses.astype(np.int64))
            tokens = spans(target.start[verses], target.start[verses + 1])
            found = [tokens[:0]]
            for string in strings:
                holds = np.isin(target.word[tokens], row_of(self.index.words, string), kind="table")
                found.append(tokens[holds])
                tokens = tokens[~np.isin(target.verse[tokens], target.verse[found[-1]], kind="table")]
            self._found[lemma] = np.sort(np.concatenate(found))
        return self._found[lemma]


def spans(starts: Integers, stops: Integers) -> Integers:
    """Several ranges, one after another."""
    sizes = stops - starts
    return np.repeat(stops - np.cumsum(sizes), sizes) + np.arange(sizes.sum())
