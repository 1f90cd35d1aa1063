"""Step 1: the translations of ground nouns, in the seeds and where no preposition governs them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from reinflect.adpositions.markers.association import row_of
from reinflect.adpositions.markers.english import is_governed
from reinflect.adpositions.markers.equivalents import Translator
from reinflect.adpositions.markers.lexicon import DETERMINERS
from reinflect.adpositions.markers.seeds import Seed
from reinflect.adpositions.markers.texts import VerseText
from reinflect.arrays import Integers

# With fewer ungoverned ground nouns than this for each seed, other nouns join them in the contrast set.
_MIN_CONTRAST = 0.2
# A noun of so few verses may have no significant string. Its translation will be a rare word too.
_RARE, _TIMES_AS_FREQUENT = 10, 10


@dataclass(frozen=True)
class Grounds:
    """English nouns whose translation was found: first those of seeds, then those of the contrast set."""

    seeds: list[int]  # indices into the list of all seeds
    english: Integers
    translations: list[Integers]  # every target token of the verse that could be the noun
    # For the other seeds with rare nouns: the noun, and rare target tokens.
    guesses: dict[int, tuple[int, Integers]]


def find_grounds(seeds: Sequence[Seed], text: VerseText, translator: Translator) -> Grounds:
    row, english, target = translator.bitext.row, translator.bitext.english, translator.bitext.target
    lemma_at, verses = translator.lemma_at, [text.verses[reference] for reference in row]

    def translations(token: int) -> Integers:
        tokens, verse = translator.tokens(int(lemma_at[token])), english.verse[token]
        return tokens[slice(*np.searchsorted(tokens, target.start[verse : verse + 2]))]

    seed_tokens = {
        index: int(english.start[row[seed.ref]]) + seed.ground_position - 1
        for index, seed in enumerate(seeds)
        if seed.ref in row
    }
    # A verse's translation does not tell two uses of one noun apart, so a seed there spoils the contrast.
    seeded = {(lemma_at[token], english.verse[token]) for token in seed_tokens.values()}

    def ungoverned(tokens: Integers) -> list[int]:
        return [
            token
            for token, verse in zip(tokens.tolist(), english.verse[tokens].tolist(), strict=True)
            if (lemma_at[token], verse) not in seeded
            and not is_governed(verses[verse], token - int(english.start[verse]))
            and len(translations(token))
        ]

    found = {index: token for index, token in seed_tokens.items() if len(translations(token))}
    is_ground = np.isin(lemma_at, lemma_at[list(seed_tokens.values())])
    contrast = ungoverned(np.flatnonzero(is_ground))
    if len(contrast) < _MIN_CONTRAST * len(found):
        is_determiner = np.array([word in DETERMINERS for word in english.vocabulary])[english.word]
        others = ungoverned(np.flatnonzero(np.roll(is_determiner, 1) & ~is_ground))
        contrast += others[:: 1 + len(others) // len(found)]
    frequency = np.bincount(target.word)[target.word]
    guesses = {}
    for index, token in seed_tokens.items():
        verses_of_noun = len(row_of(translator.lemma_verses, lemma_at[token]))
        if index not in found and verses_of_noun <= _RARE:
            around = np.arange(*target.start[english.verse[token] :][:2])
            guesses[index] = token, around[frequency[around] <= _TIMES_AS_FREQUENT * verses_of_noun]
    tokens = [*found.values(), *contrast]
    return Grounds(
        list(found), np.array(tokens, np.int64), [translations(token) for token in tokens], guesses
    )
