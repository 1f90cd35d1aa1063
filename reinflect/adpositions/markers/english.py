"""Finding prepositions and their ground nouns in English, by word lists and without a parser."""

from collections import Counter
from collections.abc import Iterator
from itertools import product

from reinflect.adpositions.markers import lexicon
from reinflect.adpositions.markers.lexicon import DETERMINERS, DYNAMICITY, GROUNDS, PREPOSITIONS, singular
from reinflect.adpositions.markers.texts import Verse, VerseText

_MAX_MODIFIERS = 2
_SECOND_PARTS = {*product(("out", "off"), ("of", "from")), ("from", "off"), ("from", "out")}
_ARTICLES = DETERMINERS | lexicon.PREDETERMINERS


def _same_clause(verse: Verse, first: int, second: int) -> bool:
    inside = min(first, second) >= 0 and second < len(verse.words)
    return inside and verse.clauses[first] == verse.clauses[second]


def _in_phrase(word: str) -> bool:
    return word not in PREPOSITIONS and word not in _ARTICLES and word not in lexicon.PHRASE_ENDS


def _complement(verse: Verse, preposition: int) -> tuple[list[int], bool]:
    """The positions where the head of a preposition's noun phrase may be, and whether it has a determiner."""
    words, at = verse.words, preposition + 1
    if words[preposition : at + 1] in _SECOND_PARTS:
        at += 1
    first = at
    while _same_clause(verse, preposition, at) and words[at] in _ARTICLES:
        at += 1
    determined = at > first
    positions: list[int] = []
    while _same_clause(verse, preposition, at) and _in_phrase(words[at]) and len(positions) <= _MAX_MODIFIERS:
        if words[at].endswith("'s"):
            determined, positions = True, []
        else:
            positions.append(at)
        at += 1
    return positions, determined


def _known_ground(verse: Verse, positions: list[int], toponyms: frozenset[str]) -> int | None:
    """The first place noun, or the last of a run of them, as in `city gate`."""
    found = None
    for at in positions:
        if singular(verse.words[at]) in GROUNDS or verse.written[at] in toponyms:
            found = at
        elif found is not None:
            break
    return found


def ground_of(verse: Verse, preposition: int) -> int | None:
    """The likeliest head noun after a preposition that is known to be spatial. Pronouns give None."""
    positions, _ = _complement(verse, preposition)
    known = _known_ground(verse, positions, frozenset())
    if known is not None or not positions:
        return known
    head = positions[0]
    for at in positions[1:]:
        if verse.words[at].endswith(("ed", "ing", "ly")):
            break
        head = at
    return head


def find_toponyms(text: VerseText) -> frozenset[str]:
    """Names that often follow `in`, `into` or `at`, and seldom speak or own anything."""
    inside: Counter[str] = Counter()
    total: Counter[str] = Counter()
    personal: Counter[str] = Counter()
    common = set()
    for verse in text.verses.values():
        for at, (written, word) in enumerate(zip(verse.written, verse.words, strict=True)):
            if not written[0].isupper():
                common.add(word)
                continue
            total[written] += 1
            if _same_clause(verse, at - 1, at) and verse.words[at - 1] in ("in", "into", "at"):
                inside[written] += 1
            if word.endswith("'s"):
                personal[written[:-2]] += 1
            elif _same_clause(verse, at, at + 1) and verse.words[at + 1] in lexicon.SPEECH_VERBS:
                personal[written] += 1
    return frozenset(
        name
        for name, count in inside.items()
        if count >= 0.1 * total[name]
        and count > 2 * personal[name]
        and name.lower() not in common
        and name.lower() not in lexicon.NOT_PLACES
        and not name.endswith("'s")
    )


def spatial_phrases(verse: Verse, toponyms: frozenset[str]) -> Iterator[tuple[int, int]]:
    """The positions of each seed preposition that governs a place noun, and of that noun."""
    words = verse.words
    for at, word in enumerate(words):
        if word not in DYNAMICITY or (at and words[at - 1 : at + 1] in _SECOND_PARTS):
            continue
        # Alone, these two are mostly particles: `stretch out your hand`, `cut off his ear`.
        if word in ("out", "off") and words[at : at + 2] not in _SECOND_PARTS:
            continue
        positions, determined = _complement(verse, at)
        ground = _known_ground(verse, positions, toponyms)
        if ground is None or words[ground - 1] in ("right", "left", "other", "first"):
            continue
        noun = words[ground]
        bare = verse.written[ground] in toponyms or noun in lexicon.BARE_GROUNDS or singular(noun) != noun
        # Without a determiner, a word between `to` and the noun is likely to be a verb.
        if determined or (bare and (word != "to" or ground == at + 1)):
            yield at, ground


def is_governed(verse: Verse, noun: int) -> bool:
    """Whether a noun seems to be the complement of any preposition, spatial or not."""
    at = noun - 1
    while _same_clause(verse, at, noun) and _in_phrase(verse.words[at]) and noun - at <= _MAX_MODIFIERS:
        at -= 1
    while _same_clause(verse, at, noun) and verse.words[at] in _ARTICLES:
        at -= 1
    return _same_clause(verse, at, noun) and verse.words[at] in PREPOSITIONS


def guess_dynamicity(verse: Verse, preposition: int) -> str:
    dynamicity = DYNAMICITY.get(verse.words[preposition], "")
    before = (
        verse.words[at] for at in range(preposition - 4, preposition) if _same_clause(verse, at, preposition)
    )
    if dynamicity == "static" and not lexicon.PLACING_VERBS.isdisjoint(before):
        return "goal"
    return dynamicity


def guess_ground_type(verse: Verse, ground: int) -> str:
    noun = singular(verse.words[ground])
    if noun in lexicon.BUILDINGS:
        return "building"
    if noun in lexicon.PLACES or noun in lexicon.SURFACES:
        return "place"
    if noun in GROUNDS:
        return "object"
    return "toponym" if verse.written[ground][0].isupper() else ""


def guess_relation(verse: Verse, preposition: int, ground: int) -> str:
    """As in the paper, being in a place is colocation: only things and buildings contain."""
    word, noun = verse.words[preposition], singular(verse.words[ground])
    if word in ("on", "onto", "upon", "off") or (word == "from" and noun in lexicon.SUPPORTS):
        return "support"
    is_place = guess_ground_type(verse, ground) in ("place", "toponym")
    if word in ("in", "into", "out", "inside") and not is_place:
        return "containment"
    return "colocation"
