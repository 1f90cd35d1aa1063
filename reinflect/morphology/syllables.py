"""Syllabic scripts as letters. An affix often changes only a syllable's vowel or its last consonant."""

import re
import unicodedata

_HANGUL_SYLLABLES = re.compile("[\uac00-\ud7a3]+")
_JAMO = re.compile("[\u1100-\u11ff]+")

# Unicode lays Ethiopic out in rows of one consonant. The sixth of a row is the consonant alone, and
# Latin letters in their full-width forms, which no text mixes with Ethiopic, stand for the vowels.
_VOWELS = dict(zip((0, 1, 2, 3, 4, 6, 7), "ｅｕｉａＥｏＡ", strict=True))
_ETHIOPIC = {
    chr(row + order): chr(row + 5) + vowel
    for row in range(0x1200, 0x1358, 8)
    for order, vowel in _VOWELS.items()
    if unicodedata.name(chr(row + order), "")
}
_SPLIT = str.maketrans(_ETHIOPIC)
_JOINED = {letters: syllable for syllable, letters in _ETHIOPIC.items()}
_PAIR = re.compile(f"[\u1200-\u1357][{''.join(_VOWELS.values())}]+")


def as_letters(text: str) -> str:
    """Hangul as jamo, and Ethiopic as consonants and vowels."""
    return _HANGUL_SYLLABLES.sub(lambda found: unicodedata.normalize("NFD", found[0]), text).translate(_SPLIT)


def as_syllables(text: str) -> str:
    """The reverse. Of several vowels after an Ethiopic consonant, the last counts."""
    joined = _JAMO.sub(lambda found: unicodedata.normalize("NFC", found[0]), text)
    return _PAIR.sub(lambda found: _JOINED.get(found[0][0] + found[0][-1], found[0][0]), joined)
