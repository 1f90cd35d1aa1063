"""Telling vowels from consonants in any script, by how letters alternate (Sukhotin 1962)."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import pairwise


def vowels_of(words: Iterable[str]) -> set[str]:
    """The letter with most neighbours is a vowel, and so on while one is mostly beside consonants."""
    beside: dict[str, Counter[str]] = defaultdict(Counter)
    for (one, other), count in Counter(pair for word in words for pair in pairwise(word)).items():
        if one != other and not (one.isspace() or other.isspace()):
            beside[one][other] += count
            beside[other][one] += count
    lead = {letter: beside[letter].total() for letter in sorted(beside)}
    vowels = set()
    while lead and lead[vowel := max(lead, key=lead.__getitem__)] > 0:
        vowels.add(vowel)
        del lead[vowel]
        for letter in lead:
            lead[letter] -= 2 * beside[vowel][letter]
    return vowels
