"""What the stems under two affixes say of them: where a word is cut, and whether the two contrast."""

import re
import unicodedata
from collections.abc import Collection

# Accents, and the points of Hebrew and Arabic. The marks of Indic scripts are vowels, and stay.
_DIACRITICS = re.compile("[\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0670]")
_MIN_STEM = 2
# Of the words that show a real affix, at least this share are words without it too.
_MIN_FREE_SHARE = 0.5
# Two affixes contrast if this many stems take both, and this share of the rarer one's stems.
_MIN_SHARED, _MIN_SHARED_SHARE = 3, 0.1


def skeleton(marker: str) -> str:
    """A marker without diacritics and without the hyphen of an affix."""
    return unicodedata.normalize("NFC", _DIACRITICS.sub("", unicodedata.normalize("NFD", marker))).strip("-")


def ends_in(longer: str, shorter: str) -> bool:
    """Whether every word that shows the affix `longer` shows `shorter` too."""
    if longer.startswith("-"):
        return shorter.startswith("-") and longer.endswith(shorter[1:])
    return longer.endswith("-") and shorter.endswith("-") and longer.startswith(shorter[:-1])


def is_stacked(first: str, second: str) -> bool:
    """Whether one affix holds the other, with room for a plural or a possessive: two letters or more."""
    shorter, longer = sorted((first.strip("-"), second.strip("-")), key=len)
    return shorter in longer and len(longer) - len(shorter) > 1


def _cut(word: str, affix: str) -> str:
    return word.removesuffix(affix[1:]) if affix.startswith("-") else word.removeprefix(affix[:-1])


class Stems:
    """The words of one language, and what is left of them without an affix."""

    def __init__(self, vocabulary: list[str]):
        self._vocabulary = vocabulary
        self._skeletons = set(map(skeleton, vocabulary))  # an affix may lengthen the vowel before it
        self._words: dict[str, list[str]] = {}

    def is_one_affix(self, longer: str, shorter: str, words: Collection[str]) -> bool:
        """Whether the language's words, and also these `words`, are cut at `longer` and not at `shorter`.

        Hungarian `kertben` is `kert-ben`, as there is a `kert` and no `kertb`.
        """

        def cut_there(some: Collection[str]) -> bool:
            outer, inner = (len(self._free_stems(some, affix)) for affix in (longer, shorter))
            return outer >= _MIN_FREE_SHARE * len(some) and outer > 2 * inner

        return cut_there(words) and cut_there(self._showing(longer))

    def contrast(self, first: str, second: str) -> bool:
        """Whether the same stems take both affixes. Allomorphs divide the stems between them."""
        ours, theirs = (self._free_stems(self._showing(affix), affix) for affix in (first, second))
        return len(ours & theirs) >= max(_MIN_SHARED, _MIN_SHARED_SHARE * min(len(ours), len(theirs)))

    def _showing(self, affix: str) -> list[str]:
        if affix not in self._words:
            self._words[affix] = [
                word for word in self._vocabulary if _MIN_STEM <= len(_cut(word, affix)) < len(word)
            ]
        return self._words[affix]

    def _free_stems(self, words: Collection[str], affix: str) -> set[str]:
        """The stems that are words themselves."""
        return {stem for word in words if skeleton(stem := _cut(word, affix)) in self._skeletons}
