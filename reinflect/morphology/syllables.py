"""Syllabic scripts as letters. An affix often changes only a syllable's vowel or its last consonant."""

import re
import unicodedata
from string import ascii_uppercase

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

# A hiragana's name in Unicode is its consonant and vowel, always regular: SI and TU, not SHI and TSU.
# Latin letters in their monospace forms for mathematics stand for them, as Japanese has the full-width ones.
_MONOSPACE = str.maketrans(ascii_uppercase, "".join(chr(0x1D68A + at) for at in range(26)))
_KANA = {
    kana: name[1].translate(_MONOSPACE)
    for kana in map(chr, range(0x3041, 0x3097))
    if (name := re.fullmatch("HIRAGANA LETTER (.?[AEIOU])", unicodedata.name(kana)))
}
_SPLIT_KANA = str.maketrans(_KANA)
_JOINED_KANA = {letters: kana for kana, letters in _KANA.items()}
_MORA = re.compile("([BDGHKMNPRSTVWYZ]?)([AEIOU])|([BDGHKMNPRSTVWYZ])".translate(_MONOSPACE))


def as_letters(text: str) -> str:
    """Hangul as jamo, and Ethiopic as consonants and vowels."""
    return _HANGUL_SYLLABLES.sub(lambda found: unicodedata.normalize("NFD", found[0]), text).translate(_SPLIT)


def as_syllables(text: str) -> str:
    """The reverse. Of several vowels after an Ethiopic consonant, the last counts."""
    joined = _JAMO.sub(lambda found: unicodedata.normalize("NFC", found[0]), text)
    return _PAIR.sub(lambda found: _JOINED.get(found[0][0] + found[0][-1], found[0][0]), joined)


def kana_as_letters(text: str) -> str:
    """Hiragana as consonants and vowels. The small ones and ん stay."""
    return text.translate(_SPLIT_KANA)


def letters_as_kana(text: str) -> str:
    """The reverse. A lone consonant takes u, and one that no kana has with its vowel is dropped."""

    def kana(found: re.Match[str]) -> str:
        consonant, vowel = found[1] or found[3] or "", found[2] or _KANA["う"]
        return _JOINED_KANA.get(consonant + vowel, _JOINED_KANA[vowel])

    return _MORA.sub(kana, text)
