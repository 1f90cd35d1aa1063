"""Faults of lemmas and forms that the eye misses, found a column at a time."""

import re
import unicodedata
from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

# Direction marks, soft hyphens and the like. The joiners U+200C and U+200D are spelling, so not among them.
MARKS = frozenset(
    "\u00ad\u061c\u200b\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2060\u2066\u2067\u2068\u2069\ufeff"
)
_SPELLING = frozenset(" \u180e\u200c\u200d")
_PLACEHOLDER = r"^\s*(?:[-‐‑‒–—―−_?*∅/.…]+|#?N/A|n/a|#(?:NAME\?|REF!|VALUE!)|<(?:unk|UNK)>)\s*$"
_BLOCK_ROWS = 1 << 14


def column(table: pd.DataFrame, name: str) -> pa.LargeStringArray:
    """A column of text as one Arrow array, without a copy where it is one already."""
    cells = table[name].array
    values = pa.array(cells if cells.dtype == "str" else cells.astype("str"), pa.large_string())
    if isinstance(values, pa.ChunkedArray):
        return values.chunk(0) if values.num_chunks == 1 else values.combine_chunks()
    return values


def raw_bytes(words: pa.LargeStringArray) -> memoryview:
    """The words' UTF-8, end to end."""
    _, offsets, data = words.buffers()
    if len(words) == 0 or data is None:
        return memoryview(b"")
    first, last = np.frombuffer(offsets, np.int64)[[words.offset, words.offset + len(words)]]
    return memoryview(data)[first:last]


def _blocks(words: pa.LargeStringArray) -> Iterator[tuple[int, str]]:
    for start in range(0, len(words), _BLOCK_ROWS):
        yield start, str(raw_bytes(words[start : start + _BLOCK_ROWS]), "utf-8")


def alphabet(words: pa.LargeStringArray) -> set[str]:
    present = np.zeros(0x110000, bool)
    for _, text in _blocks(words):
        present[np.frombuffer(text.encode("utf-32-le"), np.uint32)] = True
    return set(map(chr, np.flatnonzero(present)))


def is_invisible(character: str) -> bool:
    """A control, a formatting mark, or a space other than the ordinary one."""
    return character not in _SPELLING and unicodedata.category(character) in ("Cc", "Cf", "Zs", "Zl", "Zp")


def _any_of(characters: Iterable[str]) -> str:
    return "[" + "".join(f"\\x{{{ord(character):X}}}" for character in sorted(characters)) + "]"


def containing(words: pa.LargeStringArray, characters: Iterable[str]) -> np.ndarray:
    """The positions of the words that hold any of the characters."""
    listed = list(characters)
    return matching(words, _any_of(listed)) if listed else np.zeros(0, np.int64)


def matching(words: pa.LargeStringArray, pattern: str) -> np.ndarray:
    return np.flatnonzero(pc.match_substring_regex(words, pattern))


def with_edge_spaces(words: pa.LargeStringArray) -> np.ndarray:
    return np.flatnonzero(pc.or_(pc.starts_with(words, " "), pc.ends_with(words, " ")))


def not_nfc(words: pa.LargeStringArray) -> np.ndarray:
    """The positions of the words that Unicode normalisation would change."""
    found = [np.zeros(0, np.int64)]
    for start, text in _blocks(words):
        if not unicodedata.is_normalized("NFC", text):
            block = words[start : start + _BLOCK_ROWS].to_pylist()
            found.append(
                start + np.flatnonzero([not unicodedata.is_normalized("NFC", word) for word in block])
            )
    return np.concatenate(found)


def nfc(words: pa.LargeStringArray) -> pa.LargeStringArray:
    changed = not_nfc(words)
    if len(changed) == 0:
        return words
    mask = np.zeros(len(words), bool)
    mask[changed] = True
    composed = (unicodedata.normalize("NFC", word.as_py()) for word in words.take(changed))
    return pc.replace_with_mask(
        words, pa.array(mask), pa.array(composed, pa.large_string(), size=len(changed))
    )


def placeholders(lemmas: pa.Array, forms: pa.LargeStringArray) -> np.ndarray:
    """The positions of forms such as `--`, which stand for no form. Punctuation may be its own lemma."""
    found = matching(forms, _PLACEHOLDER)
    return found[np.asarray(pc.not_equal(forms.take(found), lemmas.take(found)))]


def tidy(words: pa.LargeStringArray) -> pa.LargeStringArray:
    """The words without invisible marks and edge spaces, and with an ordinary space for a no-break one."""
    present = alphabet(words)
    if marks := present & MARKS:
        words = pc.replace_substring_regex(words, _any_of(marks), "")
    if "\u00a0" in present:
        words = pc.replace_substring(words, "\u00a0", " ")
    return pc.utf8_trim_whitespace(words) if any(map(str.isspace, present)) else words


def tidy_segments(words: pa.LargeStringArray) -> pa.LargeStringArray:
    """As `tidy`, for words written as segments: exactly one space stands between two."""
    return pc.replace_substring_regex(tidy(words), r"[\s\p{Zs}]+", " ")


def segment_inventory(words: pa.LargeStringArray) -> set[str]:
    return set(pc.unique(pc.utf8_split_whitespace(words).flatten()).to_pylist()) - {""}


def with_segments(words: pa.LargeStringArray, segments: Iterable[str]) -> np.ndarray:
    """The positions of the words that hold any of the segments."""
    split = pc.utf8_split_whitespace(words)
    wanted = pc.is_in(split.flatten(), pa.array(segments, pa.large_string()))
    return np.unique(pc.list_parent_indices(split).filter(wanted))


def look_segmented(words: pa.LargeStringArray) -> bool:
    """Whether most words have spaces, with little more than a letter between two."""
    sample = [word.split() for word in words[:200].to_pylist() if word]
    pieces = [piece for word in sample for piece in word]
    spaced = sum(len(word) > 1 for word in sample) > 0.8 * len(sample)
    return spaced and sum(len(piece) <= 2 for piece in pieces) > 0.8 * len(pieces)


def spelled_out(text: str) -> str:
    """Text for a message: quoted, cut short, and with what is invisible as code points."""
    shown = re.sub(
        r"[^\w ]", lambda found: f"<U+{ord(found[0]):04X}>" if is_invisible(found[0]) else found[0], text
    )
    return f'"{shown[:77]}..."' if len(shown) > 80 else f'"{shown}"'
