"""Merging allomorphs, and sorting markers into the layers of complex adpositions."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations, product
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Levenshtein
from scipy.special import entr

from reinflect.adpositions.markers.candidates import is_affix
from reinflect.adpositions.markers.ruimte import Marking, Markings
from reinflect.adpositions.markers.seeds import SEED_TYPES, Seed
from reinflect.adpositions.markers.stems import Stems, is_stacked, skeleton

# Subsets of a feature's values are all tried, so only its commonest values take part.
_MAX_VALUES = 5
_MAX_LAYER_OVERLAP = 0.2

# Markers contrast in a feature if less than this much of their distributions over its values coincides.
_MIN_COINCIDING = 0.45
_DOUBLED = re.compile(r"([aeiouy])\1")


class Function(NamedTuple):
    """What a marker means, feature by feature."""

    best: tuple[frozenset[str], ...]
    shares: list[np.ndarray]


def seeds_by_marker(markings: Markings) -> dict[str, set[int]]:
    """Each marker's seeds, commonest marker first."""
    seeds = defaultdict(set)
    for seed, marking in markings.items():
        for marker in marking.markers:
            seeds[marker].add(seed)
    return dict(sorted(seeds.items(), key=lambda item: (-len(item[1]), item[0])))


def relabel(markings: Markings, labels: dict[str, str]) -> Markings:
    """Rename the markers, and drop those without a label."""
    return {
        seed: Marking(tuple(dict.fromkeys(labels[form] for form in markers if form in labels)), translation)
        for seed, (markers, translation) in markings.items()
    }


class _Functions:
    """Finds the feature values that best tell a marker's seeds from the rest, by information gain."""

    def __init__(self, seeds: Sequence[Seed], found: list[int], seed_type: str):
        features = SEED_TYPES["dte&rel" if seed_type in ("all", "prp") else seed_type]
        known = [name for name in features if any(getattr(seeds[seed], name) for seed in found)]
        self.found = np.array(found)
        columns = [
            np.array([getattr(seeds[seed], name) for seed in found]) for name in known or ["preposition"]
        ]
        prepositions = np.array([seeds[seed].preposition for seed in found])
        self.values = [np.unique(column)[:, None] == column for column in (*columns, prepositions)]
        combined = list(product(*map(self._subsets, columns)))
        self.functions = [tuple(values for values, _ in parts) for parts in combined]
        self.covers = np.array([np.all([mask for _, mask in parts], axis=0) for parts in combined])

    @staticmethod
    def _subsets(column: np.ndarray) -> list[tuple[frozenset[str], np.ndarray]]:
        """The empty subset comes first, and leaves the feature free."""
        values, counts = np.unique(column[column != ""], return_counts=True)
        common = values[np.argsort(-counts, kind="stable")][:_MAX_VALUES].tolist()
        subsets = (subset for size in range(1, len(common)) for subset in combinations(common, size))
        return [
            (frozenset(), np.ones(len(column), bool)),
            *((frozenset(s), np.isin(column, s)) for s in subsets),
        ]

    def of(self, seeds: set[int]) -> Function:
        has = np.isin(self.found, list(seeds))
        inside, size = self.covers[:, has].sum(axis=1), self.covers.sum(axis=1)
        entropy = _entropy(inside, size) + _entropy(has.sum() - inside, len(has) - size)
        entropy[inside * len(has) < size * has.sum()] = np.inf  # values that predict its absence
        shares = [values[:, has].mean(axis=1) for values in self.values]
        return Function(self.functions[int(entropy.argmin())], shares)


def _entropy(hits: np.ndarray, size: np.ndarray) -> np.ndarray:
    return entr(hits) + entr(size - hits) - entr(size)


def _function_alike(first: Function, second: Function) -> bool:
    shared = [ours & theirs for ours, theirs in zip(first.best, second.best, strict=True) if ours and theirs]
    coinciding = [np.minimum(*pair).sum() for pair in zip(first.shares, second.shares, strict=True)]
    return all(shared) and min(coinciding) >= _MIN_COINCIDING


def _form_alike(first: str, second: str) -> bool:
    if (first[0] == "-", first[-1] == "-") != (second[0] == "-", second[-1] == "-"):
        return False
    short, long = sorted((skeleton(first), skeleton(second)), key=len)
    if is_affix(first) and len(short) > 1 and _shows(long, short, first):
        return True
    # A doubled vowel is one long sound.
    distance = Levenshtein.distance(_DOUBLED.sub(r"\1", short), _DOUBLED.sub(r"\1", long))
    return len(long) > 1 and distance <= 1 + len(long) // 5


def _shows(whole: str, part: str, marker: str) -> bool:
    """Whether `part` is at the edge of `whole` where `marker` stands on a word."""
    if marker.startswith("-"):
        return whole.endswith(part)
    return whole.startswith(part) if marker.endswith("-") else whole == part


def find_allomorphs(
    markings: Markings, seeds: Sequence[Seed], seed_type: str, stems: Stems
) -> dict[str, list[str]]:
    """Each merged marker's forms, commonest first."""
    tokens = seeds_by_marker(markings)
    if not tokens:
        return {}
    functions = _Functions(seeds, list(markings), seed_type)
    function = {marker: functions.of(some) for marker, some in tokens.items()}

    def joins(marker: str, forms: list[str], joint: Function) -> bool:
        if any(skeleton(marker) == skeleton(form) for form in forms):
            return True
        alike = _function_alike(function[marker], joint) and _form_alike(marker, forms[0])
        if not alike or not is_affix(marker) or any(is_stacked(marker, form) for form in forms):
            return alike
        return not any(stems.contrast(marker, form) for form in forms)

    agenda, merged = list(tokens), {}
    while agenda:
        forms = [agenda.pop(0)]
        joint = function[forms[0]]
        while joining := next((other for other in agenda if joins(other, forms, joint)), None):
            forms.append(joining)
            agenda.remove(joining)
            joint = functions.of(set().union(*(tokens[form] for form in forms)))
        forms.sort(key=lambda form: -len(tokens[form]))
        merged[_label(forms, tokens)] = forms
    return merged


def _label(forms: list[str], tokens: dict[str, set[int]]) -> str:
    """The commonest form. Among affixes it is the one that spells most letters, so -larda counts for -da."""

    def support(label: str) -> int:
        part = skeleton(label)
        showing = [form for form in forms if len(part) > 1 and _shows(skeleton(form), part, label)]
        return sum(len(tokens[form]) for form in showing or [label]) * (len(part) if is_affix(label) else 1)

    return max(forms, key=support)


def find_layers(markings: Markings) -> dict[str, int]:
    """Layer 1 covers the most seeds with markers that seldom meet. Layer 2 does so with the words left."""
    tokens = seeds_by_marker(markings)
    layers: dict[str, int] = {}
    for layer in (1, 2):
        covered: set[int] = set()
        for marker, seeds in tokens.items():
            is_free = marker not in layers and not (layer == 2 and is_affix(marker))
            if is_free and len(seeds & covered) <= _MAX_LAYER_OVERLAP * len(seeds):
                layers[marker] = layer
                covered |= seeds
    return layers
