"""Seeds from a table, or from the supersenses in a CoNLL-U-Lex file."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate
from pathlib import Path

import pandas as pd

from reinflect.adpositions.markers.english import ground_of
from reinflect.adpositions.markers.lexicon import PREPOSITIONS, singular
from reinflect.adpositions.markers.seed_columns import SEED_TITLES, read_columns, read_position
from reinflect.adpositions.markers.seeds import Seed, automatic_seed, derive_seeds
from reinflect.adpositions.markers.texts import Verse, VerseText, clean_reference, split_verse
from reinflect.adpositions.supersenses import conllulex
from reinflect.corpus.left_out import LeftOut
from reinflect.corpus.tables.grid import Source
from reinflect.corpus.tables.headers import TitledTable
from reinflect.errors import ReinflectError
from reinflect.files import PathLike

_DYNAMICITIES = {
    "": "",
    **dict.fromkeys(("static", "locative", "locus"), "static"),
    **dict.fromkeys(("goal", "allative"), "goal"),
    **dict.fromkeys(("source", "ablative"), "source"),
}
# The paper annotates finer relations than those that it groups seeds by.
_RELATIONS = {
    **dict.fromkeys(("in-2d", "in-3d"), "containment"),
    **dict.fromkeys(("on", "on-top", "attachment", "over"), "support"),
    "near": "colocation",
}
_SPATIAL_ROLES = {"p.Locus": "static", "p.Goal": "goal", "p.Source": "source"}
_FARTHEST_GROUND = 10


def load_seeds(
    text: VerseText, source: Source | None = None, encoding: str = "utf-8"
) -> tuple[list[Seed], list[LeftOut]]:
    """The seeds of a table or a CoNLL-U-Lex file, in the text's order; without one, automatic seeds."""
    if source is None:
        return derive_seeds(text), list(text.left_out)
    if not isinstance(source, pd.DataFrame) and ".conllu" in Path(source).name.lower():
        seeds, left_out = _tagged_seeds(text, source, encoding)
    else:
        seeds, left_out = _table_seeds(text, source, encoding)
    order = {reference: index for index, reference in enumerate(text.verses)}
    return sorted(seeds, key=lambda seed: (order[seed.ref], seed.position)), [*text.left_out, *left_out]


def _phrases(verse: Verse, preposition: tuple[str, ...], noun: str) -> Iterator[tuple[int, int]]:
    """Where a preposition is followed by a noun in either number. The plainest phrases come first."""
    words, found = verse.words, []
    for at in range(len(words)):
        if words[at : at + len(preposition)] == preposition:
            start = at + len(preposition)
            for ground in range(start, min(start + _FARTHEST_GROUND, len(words))):
                if singular(words[ground].removesuffix("'s")) == singular(noun.removesuffix("'s")):
                    crosses = verse.clauses[at] != verse.clauses[ground]
                    found.append(
                        (crosses or not PREPOSITIONS.isdisjoint(words[start + 1 : ground]), at, ground)
                    )
    plain = [phrase for phrase in found if not phrase[0]]
    yield from (phrase[1:] for phrase in plain or sorted(found, key=lambda phrase: phrase[2] - phrase[1]))


def _table_seeds(text: VerseText, source: Source, encoding: str) -> tuple[list[Seed], list[LeftOut]]:
    table = read_columns(source, SEED_TITLES, ("preposition", "ground"), encoding)
    find = _in_named_verses if "ref" in table.columns else _in_any_verse
    seeds, left_out = find(text, table)
    if not seeds:
        raise ReinflectError(f"none of its phrases is in {text.path}", table.name)
    return seeds, [*table.left_out, *left_out]


def _in_any_verse(text: VerseText, table: TitledTable) -> tuple[list[Seed], list[LeftOut]]:
    verses_with = defaultdict(set)
    for reference, verse in text.verses.items():
        for word in verse.words:
            verses_with[singular(word)].add(reference)
    seeds: dict[tuple[str, int], Seed] = {}
    left_out = []
    for line, row in table.rows:
        seed, before = _row_seed(row, table.name, line), len(seeds)
        preposition = tuple(seed.preposition.split())
        for reference in verses_with[singular(seed.ground)]:
            verse = text.verses[reference]
            for at, ground in _phrases(verse, preposition, seed.ground):
                if ground_of(verse, at + len(preposition) - 1) == ground:
                    seeds.setdefault((reference, at), _placed(seed, reference, at, ground))
        if len(seeds) == before:
            left_out.append(
                LeftOut(f"{table.name}, line {line}", "its phrase is repeated, or not in the text")
            )
    return list(seeds.values()), left_out


def _in_named_verses(text: VerseText, table: TitledTable) -> tuple[list[Seed], list[LeftOut]]:
    seeds: dict[tuple[str, int], Seed] = {}
    left_out = []
    for line, row in table.rows:
        seed = _row_seed(row, table.name, line)
        if seed.ref not in text.verses:
            raise ReinflectError(f"the reference '{seed.ref}' is not in {text.path}", table.name, line)
        if not (places := _places(seed, text.verses[seed.ref])):
            where = f" at word {seed.position}" if seed.position else ""
            wrong = f"{seed.ref} has no '{seed.preposition}'{where} with '{seed.ground}' after it"
            advice = f"Spell both as {text.path} does, and count words without the punctuation"
            raise ReinflectError(f"{wrong}. {advice}", table.name, line)
        # Rows that are alike stand for a verse's phrases in turn.
        if free := [place for place in places if (seed.ref, place[0]) not in seeds]:
            seeds[seed.ref, free[0][0]] = _placed(seed, seed.ref, *free[0])
        else:
            left_out.append(LeftOut(f"{table.name}, line {line}", "it repeats an earlier seed"))
    return list(seeds.values()), left_out


def _places(seed: Seed, verse: Verse) -> list[tuple[int, int]]:
    preposition, at = tuple(seed.preposition.split()), seed.position - 1
    if seed.position and seed.ground_position:  # as in `the city he came from`, the noun may be anywhere
        noun = verse.words[seed.ground_position - 1 : seed.ground_position]
        fits = verse.words[at : at + len(preposition)] == preposition and noun == (seed.ground,)
        if fits:
            return [(at, seed.ground_position - 1)]
    return [place for place in _phrases(verse, preposition, seed.ground) if at in (-1, place[0])]


def _placed(seed: Seed, reference: str, preposition: int, ground: int) -> Seed:
    return replace(seed, ref=reference, position=preposition + 1, ground_position=ground + 1)


def _row_seed(row: dict[str, str], name: str, line: int) -> Seed:
    """A row as a seed, with 0 for a position that it does not give."""
    preposition, ground = (split_verse(row.get(column, "")).words for column in ("preposition", "ground"))
    if not preposition or not ground:
        raise ReinflectError("needs both a preposition and a ground", name, line)
    dynamicity, relation, ground_type, source = (
        row.get(column, "").lower() for column in ("dynamicity", "relation", "ground_type", "source")
    )
    if dynamicity not in _DYNAMICITIES:
        raise ReinflectError(f"dynamicity '{dynamicity}' is not static, goal, source or empty", name, line)
    return Seed(
        clean_reference(row.get("ref", "")),
        read_position(row, "position", name, line) or 0,
        " ".join(preposition),
        read_position(row, "ground_position", name, line) or 0,
        ground[-1],
        _DYNAMICITIES[dynamicity],
        _RELATIONS.get(relation, relation),
        ground_type,
        source or "given",
    )


def _letters(token: str) -> str:
    return "".join(filter(str.isalnum, "".join(split_verse(token).words)))


def _tagged_seeds(text: VerseText, path: PathLike, encoding: str) -> tuple[list[Seed], list[LeftOut]]:
    """Sentences are found in the text by their letters, so they may be cut and tokenised in any way."""
    places = [(reference, at) for reference, verse in text.verses.items() for at in range(len(verse.words))]
    words = ["".join(filter(str.isalnum, word)) for verse in text.verses.values() for word in verse.words]
    starts, letters = list(accumulate(map(len, words), initial=0)), "".join(words)
    seeds, cursor, without_noun = {}, 0, 0
    for block in conllulex.read_labelled(path, encoding):
        tokens = [_letters(token) for token in block.sentence.words]
        sentence = "".join(tokens)
        if (start := letters.find(sentence, cursor)) < 0 and (start := letters.find(sentence)) < 0:
            raise ReinflectError(f"this sentence is not in {text.path}. Tag that very text", path, block.line)
        offsets, cursor = list(accumulate(map(len, tokens), initial=start)), start + len(sentence)
        for target in block.sentence.targets:
            first, last = (bisect_right(starts, offsets[target.words[end]]) - 1 for end in (0, -1))
            if target.scene not in _SPATIAL_ROLES or not tokens[target.words[-1]]:
                continue
            (reference, at), verse = places[first], text.verses[places[first][0]]
            ground = ground_of(verse, places[last][1]) if places[last][0] == reference else None
            if ground is None:
                without_noun += 1
            else:
                seeds[reference, at] = automatic_seed(
                    reference, verse, at, ground, _SPATIAL_ROLES[target.scene]
                )
    if not seeds:
        raise ReinflectError("has no Locus, Goal or Source adposition with a noun after it", path)
    nounless = LeftOut(f"{without_noun:,} spatial adpositions of {path}", "no noun follows them")
    return list(seeds.values()), [nounless] if without_noun else []
