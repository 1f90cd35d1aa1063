"""RUIMTE: markers are what stands near a ground noun's translation more often in spatial phrases."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from reinflect.adpositions.markers import filters
from reinflect.adpositions.markers.association import SIGNIFICANT
from reinflect.adpositions.markers.candidates import Windows, affixes_by_word, is_affix, windows_around
from reinflect.adpositions.markers.equivalents import Translator
from reinflect.adpositions.markers.filters import Inventory
from reinflect.adpositions.markers.grounds import Grounds, find_grounds
from reinflect.adpositions.markers.seeds import Seed
from reinflect.adpositions.markers.segments import Segmentation
from reinflect.adpositions.markers.texts import Tokens, VerseText
from reinflect.arrays import Flags, Floats


class Marking(NamedTuple):
    """What a method finds for one seed. No markers is a zero."""

    markers: tuple[str, ...]
    translation: str = ""


# By the seed's index. A seed that is absent has no verse, or no translation of its ground noun.
Markings = dict[int, Marking]


def run_ruimte(
    seeds: Sequence[Seed],
    names: Sequence[str],
    text: VerseText,
    translator: Translator,
    segmentation: Segmentation,
) -> Markings:
    """The four steps, for seeds whose groups are `names`."""
    grounds = find_grounds(seeds, text, translator)
    if not grounds.seeds:
        return {}
    target, count = translator.bitext.target, len(grounds.seeds)
    affixes = affixes_by_word(segmentation, target.vocabulary)
    nouns = np.concatenate([*grounds.translations, *(tokens for _, tokens in grounds.guesses.values())])
    windows = windows_around(np.unique(nouns), target, affixes)
    present = windows.matrix(grounds.translations)

    groups, group_of = _groups(names, grounds)
    scores = filters.contrast_scores(
        present.T @ groups.T.astype(int), groups, np.array(True), present[count:].sum(axis=0)[:, None]
    ).max(axis=1)

    chosen = np.flatnonzero(scores > SIGNIFICANT)
    prepositions = [seed.preposition for seed in seeds]
    rivals = filters.backtranslation_scores(chosen, windows, grounds, translator, affixes, set(prepositions))
    lexical = filters.is_part_of_a_word(chosen, windows, grounds, translator)
    ranked = sorted(
        chosen[(scores[chosen] >= rivals) & ~lexical].tolist(),
        key=lambda index: (-scores[index], -len(windows.candidates[index].form)),
    )
    meanings = np.vstack([groups[1:], _groups(prepositions, grounds)[0][1:]])
    inventory = filters.take_inventory(
        ranked, windows.candidates, present[:, ranked].toarray().T > 0, groups, meanings
    )
    filters.add_swallowed_affixes(inventory, windows, grounds, translator.bitext)
    return _link(grounds, group_of, windows, inventory, scores, translator)


def _groups(names: Sequence[str], grounds: Grounds) -> tuple[Flags, list[int]]:
    """Groups x nouns, with all seeds as the first group; and each seed's own group."""
    order = list(dict.fromkeys(["", *names]))
    group_of = [order.index(name) for name in names]
    groups, count = np.zeros((len(order), len(grounds.english)), bool), len(grounds.seeds)
    groups[0, :count] = groups[np.array(group_of)[grounds.seeds], np.arange(count)] = True
    return groups, group_of


def _place(tokens: Tokens, token: int) -> float:
    """How far through its verse a token is."""
    start, stop = tokens.start[tokens.verse[token] : tokens.verse[token] + 2]
    return (token - start + 0.5) / (stop - start)


def _link(
    grounds: Grounds,
    group_of: list[int],
    windows: Windows,
    inventory: Inventory,
    scores: Floats,
    translator: Translator,
) -> Markings:
    """Step 4: give each seed the noun whose window holds the best marker for the seed's group."""
    english, target = translator.bitext.english, translator.bitext.target
    markings: Markings = {}
    taken: set[int] = set()
    used: set[int] = set()
    translated = dict(
        zip(grounds.seeds, zip(grounds.english, grounds.translations, strict=True), strict=False)
    )
    for seed, (source, tokens) in (translated | grounds.guesses).items():
        leaders = {noun: _leader(noun, group_of[seed], windows, inventory) for noun in tokens.tolist()}
        if seed in grounds.guesses:  # a guess needs a marker that fits the seed, and that no other seed has
            leaders = {
                noun: best for noun, best in leaders.items() if best[0] > SIGNIFICANT and best[2] not in used
            }
        if not leaders:
            continue
        place = _place(english, source)
        noun = max(
            leaders,
            key=lambda noun: (noun not in taken, leaders[noun][0], -abs(_place(target, noun) - place)),
        )
        _, leader, token = leaders[noun]
        taken.add(noun)
        used.add(token)
        markers = _with_companions(leader, token, noun, windows, inventory, scores) if leader >= 0 else ()
        translation = target.vocabulary[target.word[noun]]
        markings[seed] = Marking(markers, f"{translation}?" if seed in grounds.guesses else translation)
    return markings


def _leader(noun: int, group: int, windows: Windows, inventory: Inventory) -> tuple[float, int, int]:
    """The score, candidate and token of the best marker around a noun. The candidate is -1 without one."""
    options = [
        (scores[group], scores.max(), -abs(token - noun), candidate, token)
        for candidate, token in windows.found[noun]
        if (scores := inventory.leading.get(candidate)) is not None
    ]
    score, _, _, candidate, token = max(options, default=(-1.0, 0, 0, -1, -1))
    return score, candidate, token


def _with_companions(
    leader: int, token: int, noun: int, windows: Windows, inventory: Inventory, scores: Floats
) -> tuple[str, ...]:
    """A phrase's markers in the order of the text: one from a word at most, and one affix at most."""
    around = sorted(windows.found[noun], key=lambda cell: (-scores[cell[0]], abs(cell[1] - noun)))
    chosen = {token: leader}
    for candidate, at in around:
        forms = [windows.candidates[index].form for index in (candidate, *chosen.values())]
        fits = at not in chosen and forms[0] not in forms[1:] and sum(map(is_affix, forms)) <= 1
        if fits and (leader, candidate) in inventory.companions:
            chosen[at] = candidate
    for at, marker in chosen.items():
        longer = (other for other, where in around if where == at and (marker, other) in inventory.longer)
        chosen[at] = max(longer, key=lambda index: len(windows.candidates[index].form), default=marker)
    return tuple(windows.candidates[chosen[at]].form for at in sorted(chosen))
