"""What RUIMTE is compared with: the most frequent marker, Conceptualizer, and word alignments."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from reinflect.adpositions.markers.association import row_of
from reinflect.adpositions.markers.equivalents import BOUNDARY, forward_pass, index_substrings
from reinflect.adpositions.markers.postprocessing import seeds_by_marker
from reinflect.adpositions.markers.ruimte import Marking, Markings
from reinflect.adpositions.markers.seeds import Seed
from reinflect.adpositions.markers.segments import Segmentation
from reinflect.adpositions.markers.texts import Bitext, Tokens
from reinflect.errors import ReinflectError
from reinflect.files import PathLike, read_text

_LONGEST_NGRAM = 8
# The paper's best frequency filter: a marker must be aligned to over 1% of a group's seeds.
_MIN_ALIGNED_SHARE = 0.01
_LINK = re.compile(r"(\d{1,9})[-p?](\d{1,9})")

Sentences = list[list[str]]


def most_frequent(markings: Markings, seeds: Sequence[Seed], bitext: Bitext) -> Markings:
    """The commonest marker among `markings`, for every seed."""
    marker = tuple(seeds_by_marker(markings))[:1]
    return {index: Marking(marker) for index, seed in enumerate(seeds) if seed.ref in bitext.row}


def _groups(seeds: Sequence[Seed], names: Sequence[str], bitext: Bitext) -> dict[str, list[int]]:
    groups = defaultdict(list)
    for index, (seed, name) in enumerate(zip(seeds, names, strict=True)):
        if seed.ref in bitext.row:
            groups[name].append(index)
    return groups


def conceptualizer(seeds: Sequence[Seed], names: Sequence[str], bitext: Bitext, bare: bool) -> Markings:
    """Each seed gets the best of its group's strings that its verse holds. `bare` loosens the limits."""
    index = index_substrings(bitext.target, _LONGEST_NGRAM)
    rounds, coverage, min_recall = (30, 1.0, 0.001) if bare else (5, 0.9, 0.1)
    markings = {}
    for members in _groups(seeds, names, bitext).values():
        rows = [bitext.row[seeds[member].ref] for member in members]
        strings = forward_pass(
            index, np.unique(rows), rounds=rounds, coverage=coverage, min_recall=min_recall, min_precision=0
        )
        for member, row in zip(members, rows, strict=True):
            held = set(row_of(index.in_verse, row).tolist())
            markings[member] = Marking(tuple(_as_marker(index.spell(s)) for s in strings if s in held)[:1])
    return markings


def _as_marker(string: str) -> str:
    """A hyphen shows where the string does not reach the word's edge."""
    return f"-{string}-".replace("-" + BOUNDARY, "").replace(BOUNDARY + "-", "")


def _sentences(tokens: Tokens, pieces: Sentences) -> Sentences:
    verses = np.split(tokens.word, tokens.start[1:-1])
    return [[piece for word in verse.tolist() for piece in pieces[word]] for verse in verses]


def aligner_input(
    seeds: Sequence[Seed], names: Sequence[str], bitext: Bitext, segmentation: Segmentation
) -> tuple[Sentences, Sentences]:
    """English with each seed preposition replaced by its group, and the target cut into segments."""
    english = _sentences(bitext.english, [[word] for word in bitext.english.vocabulary])
    for name, members in _groups(seeds, names, bitext).items():
        for seed in (seeds[member] for member in members):
            english[bitext.row[seed.ref]][seed.position - 1] = "SEED_" + "_".join(name.split())
    pieces = []
    for word in bitext.target.vocabulary:
        prefixes, stem, suffixes = segmentation.get(word, ((), word, ()))
        pieces.append([*(f"{prefix}-" for prefix in prefixes), stem, *(f"-{suffix}" for suffix in suffixes)])
    return english, _sentences(bitext.target, pieces)


def read_pharaoh(path: PathLike, english: Sentences, target: Sentences) -> list[list[tuple[int, int]]]:
    """Each line's `i-j` links, checked against the sentences that were aligned."""
    advice = "Align the output of `reinflect markers bitext`, run with the same options, English first"
    lines = read_text(path).splitlines()
    while len(lines) > len(english) and not lines[-1].strip():
        lines.pop()
    if len(lines) != len(english):
        raise ReinflectError(f"has {len(lines):,} lines for {len(english):,} shared verses. {advice}", path)
    alignments = []
    for number, (line, ours, theirs) in enumerate(zip(lines, english, target, strict=True), 1):
        links = []
        for cell in line.split():
            if not (link := _LINK.fullmatch(cell)):
                raise ReinflectError(
                    f"'{cell[:40]}' is not a link in Pharaoh format, such as 0-1", path, number
                )
            links.append((int(link[1]), int(link[2])))
            if links[-1][0] >= len(ours) or links[-1][1] >= len(theirs):
                raise ReinflectError(f"the link {cell} points past the verse's end. {advice}", path, number)
        alignments.append(links)
    return alignments


def aligned(
    seeds: Sequence[Seed], names: Sequence[str], bitext: Bitext, segmentation: Segmentation, path: PathLike
) -> Markings:
    """Each seed gets the segments that are aligned to its preposition."""
    english, target = aligner_input(seeds, names, bitext, segmentation)
    links = read_pharaoh(path, english, target)
    markings = {}
    for members in _groups(seeds, names, bitext).values():
        linked = {}
        for member in members:
            row, at = bitext.row[seeds[member].ref], seeds[member].position - 1
            linked[member] = dict.fromkeys(target[row][j] for i, j in sorted(links[row]) if i == at)
        counts = Counter(segment for segments in linked.values() for segment in segments)
        least = _MIN_ALIGNED_SHARE * len(members)
        for member, segments in linked.items():
            markings[member] = Marking(tuple(segment for segment in segments if counts[segment] > least))
    return markings
