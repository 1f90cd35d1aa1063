"""Verse-aligned translations: reading them, cutting them into words, and pairing them by reference."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import regex

from reinflect.adpositions.folders import corpus_name
from reinflect.adpositions.markers.stems import Stems
from reinflect.arrays import Integers
from reinflect.corpus.left_out import LeftOut
from reinflect.errors import ReinflectError
from reinflect.files import PathLike, numbered_lines, read_text

# A whole Bible has 31,000 verses and 800,000 words.
MAX_CHARACTERS = 30_000_000
MAX_VERSE_WORDS = 1_000
MAX_WORD_LENGTH = 200

# Apostrophes, hyphens and joiners belong to a word only between its letters.
_LETTERS = r"[\p{L}\p{M}\p{N}]+"
_WORD_OR_BREAK = regex.compile(rf"({_LETTERS}(?:['\-\u200c\u200d]+{_LETTERS})*)|[\p{{Term}}()—]")
_SAME_SIGN = str.maketrans({"’": "'", "\u2010": "-", "\u2011": "-", "\u00ad": None, "\ufeff": None})
# Runs longer than any word of these scripts, which are written without spaces.
_UNSPACED = regex.compile(
    r"[\p{Han}\p{Hiragana}\p{Katakana}]{7,}|[\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Javanese}]{20,}"
)
_SCRIPTURE_REFERENCE = re.compile(r'"?(\w[\w ]{0,30}?[ .]\d+[:.]\d+(?:-\d+)?)"?(?:[\s,;]+(.*))?')
_HEADERS = {"REF", "REFERENCE", "ID", "VERSE"}


@dataclass(frozen=True)
class Verse:
    """Words as written, and for each the number of its clause, which punctuation ends."""

    written: tuple[str, ...]
    clauses: tuple[int, ...]

    @cached_property
    def words(self) -> tuple[str, ...]:
        return tuple(map(lower, self.written))


@dataclass(frozen=True)
class VerseText:
    """One translation. A `numbered` one had no references, so its verses go by line number."""

    name: str
    path: str
    verses: Mapping[str, Verse]
    numbered: bool = False
    left_out: Sequence[LeftOut] = ()


def lower(word: str) -> str:
    # str.lower would leave a combining dot after the i.
    return word.replace("İ", "i").lower()


def clean(text: str) -> str:
    return unicodedata.normalize("NFC", text).translate(_SAME_SIGN)


def clean_reference(reference: str) -> str:
    return " ".join(clean(reference).split()).strip('"').upper()


def split_verse(text: str) -> Verse:
    written, clauses, clause = [], [], 0
    for word in _WORD_OR_BREAK.findall(clean(text)):
        if word:
            written.append(word)
            clauses.append(clause)
        else:
            clause += 1
    return Verse(tuple(written), tuple(clauses))


def read_verses(path: PathLike, encoding: str = "utf-8") -> VerseText:
    """Read `reference<TAB>text` lines, or lines of text alone."""
    content = read_text(path, encoding)
    if len(content) > MAX_CHARACTERS:
        raise ReinflectError(f"is longer than the limit of {MAX_CHARACTERS:,} characters; use a part", path)
    if sum(map(len, _UNSPACED.findall(content))) > 0.2 * len(content):
        raise ReinflectError(
            "is written without spaces between words. Put spaces in with a word segmenter for the language",
            path,
        )
    lines = [(number, line) for number, line in numbered_lines(content) if line.strip()]
    rows = [(number, _reference_and_text(line)) for number, line in lines]
    numbered = sum(cells is not None for _, cells in rows) < len(rows) / 2
    wide = [number for number, cells in rows if cells and "\t" in cells[1].strip()]
    if len(wide) > len(rows) / 2:
        raise ReinflectError("has more than two columns. Keep the reference and the text only", path, wide[0])
    if numbered:
        rows = [(number, (str(number), line)) for number, line in lines]
    verses: dict[str, Verse] = {}
    first_line: dict[str, int] = {}
    left_out = []
    for number, cells in rows:
        if cells is None:
            if not verses:
                left_out.append(LeftOut(f"{path}, line {number}", "a title above the first verse"))
                continue
            raise ReinflectError("has no reference. Write each verse as reference, tab, text", path, number)
        reference, verse = clean_reference(cells[0]), _checked(split_verse(cells[1]), path, number)
        if not verse.written or reference in _HEADERS:
            continue
        if verses.setdefault(reference, verse) != verse:
            raise ReinflectError(
                f"gives {reference} another text than line {first_line[reference]} does. Keep one",
                path,
                number,
            )
        first_line.setdefault(reference, number)
    if not verses:
        raise ReinflectError("has no verses. Write one a line, as reference, tab, text", path)
    return VerseText(corpus_name(path), str(path), verses, numbered, left_out)


def _reference_and_text(line: str) -> tuple[str, str] | None:
    reference, tab, text = line.partition("\t")
    if tab and reference.strip() and (text.strip() or len(reference.split()) <= 3):
        return reference, text
    match = _SCRIPTURE_REFERENCE.fullmatch(line.strip())
    return (match[1], match[2] or "") if match else None


def _checked(verse: Verse, path: PathLike, line: int) -> Verse:
    if len(verse.written) > MAX_VERSE_WORDS:
        raise ReinflectError(
            f"has more than the limit of {MAX_VERSE_WORDS:,} words. Put one verse or sentence on a line",
            path,
            line,
        )
    if max(map(len, verse.written), default=0) > MAX_WORD_LENGTH:
        raise ReinflectError(
            f"has a word of over {MAX_WORD_LENGTH} characters. Put spaces between the words", path, line
        )
    return verse


@dataclass(frozen=True)
class Tokens:
    """The running words of many verses, as arrays with one entry a token."""

    vocabulary: list[str]
    word: Integers
    verse: Integers
    clause: Integers  # unique across verses
    start: Integers  # each verse's first token, and then the number of tokens

    @classmethod
    def of(cls, verses: list[Verse]) -> Tokens:
        ids: dict[str, int] = {}
        word = np.array([ids.setdefault(word, len(ids)) for verse in verses for word in verse.words])
        lengths = [len(verse.words) for verse in verses]
        verse = np.repeat(np.arange(len(verses)), lengths)
        within = np.array([clause for verse in verses for clause in verse.clauses])
        clause = np.cumsum((np.diff(verse, prepend=0) != 0) | (np.diff(within, prepend=0) != 0))
        return cls(list(ids), word, verse, clause, np.cumsum([0, *lengths]))

    @property
    def verses(self) -> int:
        return len(self.start) - 1


@dataclass(frozen=True)
class Bitext:
    """The verses that two translations share, in the English order."""

    row: dict[str, int]
    english: Tokens
    target: Tokens

    @cached_property
    def stems(self) -> Stems:
        return Stems(self.target.vocabulary)


def pair(english: VerseText, target: VerseText) -> Bitext:
    shared = [reference for reference in english.verses if reference in target.verses]
    ours, theirs = list(english.verses)[-1], list(target.verses)[-1]
    if english.numbered and target.numbered and ours != theirs:
        raise ReinflectError(
            f"ends on line {theirs}, and {english.path} on line {ours}. Texts without references must match "
            "line by line; otherwise write each verse as reference, tab, text",
            target.path,
        )
    if not shared:
        raise ReinflectError(
            f"shares no reference with {english.path}: it has such as '{theirs}', against '{ours}'. "
            "Write each verse as reference, tab, text, with the references spelt alike",
            target.path,
        )
    return Bitext(
        {reference: row for row, reference in enumerate(shared)},
        Tokens.of([english.verses[reference] for reference in shared]),
        Tokens.of([target.verses[reference] for reference in shared]),
    )
