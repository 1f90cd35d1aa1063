"""Words cut into prefixes, a stem and suffixes, and reading such cuts from another tool's output."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from reinflect.adpositions.markers.texts import clean, lower
from reinflect.corpus.left_out import LeftOut
from reinflect.errors import ReinflectError
from reinflect.files import PathLike, numbered_lines, read_text

_CATEGORY = re.compile(r"(.+)/(PRE|STM|SUF|ZZZ)")
# MORSEL writes +(ing) for a suffix and (un)+ for a prefix.
_SUFFIX = re.compile(r"\+\((.*)\)|[-+](.+)")
_PREFIX = re.compile(r"\((.*)\)\+|(.+)[-+]")
# A separator, or letters that a transform removes.
_NO_MORPH = re.compile(r"\+|-\(.*\)|\(.*\)-")


class Segments(NamedTuple):
    prefixes: tuple[str, ...]
    stem: str
    suffixes: tuple[str, ...]


# A word that is absent is a bare stem.
Segmentation = dict[str, Segments]


def from_morphs(morphs: Sequence[str], stems: Sequence[int]) -> Segments:
    """Segments from morphs and the indices of the stems among them; without any, the longest is the stem."""
    stems = stems or [max(range(len(morphs)), key=lambda index: len(morphs[index]))]
    first, last = stems[0], stems[-1] + 1
    return Segments(tuple(morphs[:first]), "".join(morphs[first:last]), tuple(morphs[last:]))


def read_segmentation(path: PathLike, encoding: str = "utf-8") -> tuple[Segmentation, list[LeftOut]]:
    """Read `word<TAB>morphs` lines, or Morfessor's `count morph + morph` lines."""
    segmentation: Segmentation = {}
    further = []
    for number, line in numbered_lines(read_text(path, encoding)):
        if not line.strip() or line.lstrip().startswith("#"):
            continue
        first, *others = (cell.strip(' "') for cell in re.split("[\t,;]", clean(line).strip()))
        word, *pieces = [first, *others[0].split()] if others else first.split() or [""]
        if " " in word or not (pieces or others):
            raise ReinflectError("should be one word, a tab, and the word's morphs with spaces", path, number)
        pieces = [piece for piece in pieces if not _NO_MORPH.fullmatch(piece)]
        morphs, stems = _morphs(sorted(pieces, key=lambda piece: not piece.endswith(")+")))
        if morphs:
            spelling = "".join(morphs) if word.isdecimal() else lower(word)
            segments = from_morphs(morphs, stems)
            # Some tools list a word's other analyses too, after commas or on further lines.
            if segmentation.setdefault(spelling, segments) != segments or any(others[1:]):
                further.append(number)
    if not further:
        return segmentation, []
    what = f"the rest of {len(further):,} lines of {path}, from line {further[0]}"
    return segmentation, [LeftOut(what, "only a word's first analysis is used")]


def _morphs(pieces: list[str]) -> tuple[list[str], list[int]]:
    """The morphs without their signs, and which of them the signs show to be stems."""
    morphs: list[str] = []
    stems = []
    for piece in pieces:
        if tagged := _CATEGORY.fullmatch(piece):
            morph, is_stem = tagged[1], tagged[2] == "STM"
        elif affix := _SUFFIX.fullmatch(piece) or _PREFIX.fullmatch(piece):
            morph, is_stem = affix[1] or affix[2] or "", False
        else:
            morph, is_stem = piece, True
        if morph not in ("", "$"):
            if is_stem:
                stems.append(len(morphs))
            morphs.append(lower(morph))
    return morphs, [] if len(stems) == len(morphs) else stems
