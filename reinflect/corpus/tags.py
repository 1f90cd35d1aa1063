"""Tag bundles: cleaning, splitting into features, and the canonical order."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache

from reinflect.corpus import labels, schema
from reinflect.corpus.limits import MAX_BUNDLE_LENGTH, MAX_TAG_DEPTH
from reinflect.errors import ReinflectError

NO_PART_OF_SPEECH = "none"

_cached = lru_cache(maxsize=131_072)

# Quotation marks too: spreadsheets put them around a bundle with a comma, even between tabs.
_NOISE = re.compile('["\u00ad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff]')
_SPACE_AT_PUNCTUATION = re.compile(r" ?([;,(){}+/]) ?")
_STRUCTURE = re.compile("[;,()]")
_SIMPLE_FEATURE = re.compile("[^;,(){}+/]+")
_PERSONS = frozenset("01234")
_CLUSIVITY = frozenset({"INCL", "EXCL"})


def _clean(bundle: str) -> str:
    spaced = " ".join(_NOISE.sub("", bundle).upper().split())
    return _SPACE_AT_PUNCTUATION.sub(r"\1", spaced).replace("NON{", "non{")


def _depth(text: str) -> int | None:
    """How deep the parentheses go, or None if they do not pair."""
    depth = deepest = 0
    for mark in re.findall("[()]", text):
        depth += 1 if mark == "(" else -1
        deepest = max(deepest, depth)
        if depth < 0:
            return None
    return None if depth else deepest


def is_balanced(bundle: str) -> bool:
    return _depth(bundle) is not None


def past_limits(bundle: str) -> str | None:
    """Why a bundle is refused, if it is."""
    if len(bundle) > MAX_BUNDLE_LENGTH:
        return f"the tags are longer than the limit of {MAX_BUNDLE_LENGTH} characters"
    if bundle.count("(") > MAX_TAG_DEPTH and (_depth(bundle) or 0) > MAX_TAG_DEPTH:
        return f"the tags are nested deeper than the limit of {MAX_TAG_DEPTH} levels"
    return None


def _split(text: str) -> list[str]:
    """The non-empty pieces between the semicolons or commas that stand outside all parentheses."""
    pieces, start, depth = [], 0, 0
    for mark in _STRUCTURE.finditer(text):
        depth += (mark[0] == "(") - (mark[0] == ")")
        if depth == 0 and mark[0] in ";,":
            pieces.append(text[start : mark.start()])
            start = mark.end()
    return [piece for piece in (*pieces, text[start:]) if piece]


@_cached
def features(bundle: str) -> tuple[str, ...]:
    """The top-level features, cleaned, in the order given. A tree is one feature."""
    if reason := past_limits(bundle):
        raise ReinflectError(reason)
    text = _clean(bundle)
    if ("(" in text or "," in text) and is_balanced(text):
        return tuple(_split(text))
    return tuple(filter(None, text.split(";")))


@_cached
def expanded(bundle: str) -> tuple[str, ...]:
    """As `features`, but a bundle that is one label, such as `1SG.PRS` or `nom.sg`, is taken apart."""
    given = features(bundle)
    if len(given) != 1 or re.search("[=(){}]", given[0]) or labels.is_known(given[0]):
        return given
    if re.fullmatch(r"V\.(PTCP|CVB|MSDR)\.[A-Z]+", bundle):  # as some of UniMorph's languages have it
        return given
    return features(";".join(labels.label_features(features(labels.dotted(bundle))))) or given


def _nodes(feature: str) -> Iterator[str]:
    head, _, rest = feature.partition("(")
    if not (rest.endswith(")") and is_balanced(rest[:-1]) and is_balanced(head)):
        yield feature
        return
    if head:
        yield head
    for child in _split(rest[:-1]):
        yield from (f"{head}({node})" for node in _nodes(child))


@_cached
def qualified_features(bundle: str) -> tuple[str, ...]:
    """Trees flattened, each node with its path: `N;PSS(3,PL)` gives N, PSS, PSS(3), PSS(PL)."""
    return tuple(node for feature in features(bundle) for node in _nodes(feature))


@_cached
def bundle_key(bundle: str) -> str:
    """The same text for bundles that differ only in cleaning and in the order of top-level features."""
    return ";".join(sorted(expanded(bundle)) if is_balanced(bundle) else features(bundle))


@_cached
def _rank(feature: str) -> tuple[int, int, str]:
    """An unknown feature stands where its usual spelling would, or else last."""
    atom = schema.atoms(feature.partition("(")[0])[0]
    found = schema.place(schema.USUAL_SPELLING.get(atom, atom))
    return (*(found or (len(schema.DIMENSIONS), 0)), feature)


@_cached
def canonical(bundle: str) -> str:
    """The bundle cleaned and ordered: part of speech, the other dimensions by name, then LGSPEC by number."""
    listed = list(expanded(bundle))
    if not is_balanced(bundle):
        return ";".join(listed)  # reordering could pair the stray parentheses into a tree
    if any(feature.startswith("V.") and schema.place(feature) for feature in listed):
        listed = [feature for feature in listed if feature != "V"]
    persons = [feature for feature in listed if feature in _PERSONS]
    clusivity = [feature for feature in listed if feature in _CLUSIVITY]
    if len(persons) == len(clusivity) == 1:
        listed.remove(clusivity[0])
        listed[listed.index(persons[0])] += "+" + clusivity[0]
    return ";".join(sorted(listed, key=_rank))


@_cached
def part_of_speech(bundle: str) -> str:
    """The part of speech wherever it stands (`V;V.PTCP` is V.PTCP), or else NO_PART_OF_SPEECH.

    Before other features, one that the schema does not know is taken for the user's own part of speech.
    """
    given = expanded(bundle)
    named = [feature for feature in features(canonical(bundle)) if _rank(feature)[0] == 0]
    found = [feature for feature in given if feature in named]
    found += [feature.removeprefix("POS=") for feature in given if feature.startswith("POS=")]
    if len(given) > 1 and "=" not in given[0] and _rank(given[0])[0] == len(schema.DIMENSIONS):
        found.append(given[0])
    return found[0].partition("(")[0] if found else NO_PART_OF_SPEECH


@_cached
def word_class(bundle: str) -> str:
    """The schema's part of speech, with participles, converbs and masdars counted as verbs; or else ""."""
    name = part_of_speech(bundle)
    name = schema.USUAL_SPELLING.get(name, name)
    return name.partition(".")[0] if schema.dimension(name) == schema.PART_OF_SPEECH else ""


def without_word_class(bundle: str) -> str:
    return ";".join(feature for feature in features(canonical(bundle)) if feature != word_class(bundle))


def matching_bundles(asked: Iterable[str], known: Iterable[str]) -> dict[str, str]:
    """For each asked bundle that has one, the known bundle of the same cell.

    If only one of the two names a word class, as with `1SG.PRS` and `V;1;SG;PRS`, the match must be unique.
    """
    same = {canonical(bundle): bundle for bundle in known}
    alike: dict[str, list[str]] = {}
    for bundle in same.values():
        alike.setdefault(without_word_class(bundle), []).append(bundle)
    matches = {}
    for bundle in asked:
        rivals = alike.get(without_word_class(bundle), [])
        if canonical(bundle) in same:
            matches[bundle] = same[canonical(bundle)]
        elif len(rivals) == 1 and not (word_class(bundle) and word_class(rivals[0])):
            matches[bundle] = rivals[0]
    return matches


@_cached
def simple_features(bundle: str) -> tuple[str, ...]:
    """Every name in the bundle, with trees and compounds taken apart."""
    return tuple(_SIMPLE_FEATURE.findall(";".join(expanded(bundle)).replace("non{", "{")))


def unknown_features(bundle: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(name for name in simple_features(bundle) if schema.place(name) is None))


def rename(bundle: str, mapping: Mapping[str, str]) -> str:
    """The cleaned bundle with features replaced, within trees too. Mapping one to "" deletes it."""
    given = features(bundle)
    renamed = (
        mapping[feature]
        if feature in mapping
        else _SIMPLE_FEATURE.sub(lambda name: mapping.get(name[0], name[0]), feature)
        for feature in (given if ";".join(given) in mapping else expanded(bundle))
    )
    return ";".join(filter(None, renamed))
