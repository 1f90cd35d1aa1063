"""Step 3: removing candidates that go with spatial phrases without marking them."""

from collections import Counter, defaultdict
from dataclasses import dataclass

import numpy as np

from reinflect.adpositions.markers.association import SIGNIFICANT, association, incidence
from reinflect.adpositions.markers.candidates import WINDOW, Candidate, Windows, is_affix
from reinflect.adpositions.markers.equivalents import Translator, verses_by_word
from reinflect.adpositions.markers.grounds import Grounds
from reinflect.adpositions.markers.lexicon import DYNAMICITY
from reinflect.adpositions.markers.stems import ends_in, is_stacked
from reinflect.adpositions.markers.texts import Bitext
from reinflect.arrays import Flags, Floats, Integers

_MIN_CONTEXT_COUNT = 10
# A context word is a candidate's rival if it translates this share of the candidate's tokens.
_MIN_TRANSLATED = 0.25
# The largest share of an affix's tokens that one ground noun, or one word beside the nouns, may bear.
_MAX_ONE_NOUN, _MAX_ONE_NEIGHBOUR = 1 / 2, 1 / 3
# A companion has at least this share of its tokens beside stronger markers.
_MIN_ACCOMPANIED = 0.3
# Few longer forms of an affix are tested, so p < 0.001 is enough.
_LONGER_AFFIX = float(-np.log(1e-3))
# Fewer different words than this do not show where they are cut.
_MIN_HOSTS = 4


def _context_words(grounds: Grounds, translator: Translator, prepositions: set[str]) -> list[int]:
    """The English words that are often near a seed's noun, other than prepositions and such nouns."""
    english, nouns = translator.bitext.english, grounds.english[: len(grounds.seeds)]
    # The preposition and an article take two places before the noun, which the target may not fill.
    near = np.clip(nouns[:, None] + np.arange(-WINDOW - 2, WINDOW + 1), 0, len(english.word) - 1)
    counts = Counter(translator.lemma_at[near[english.verse[near] == english.verse[nouns, None]]].tolist())
    excluded = {translator.lemmas.get(word) for word in (*prepositions, *DYNAMICITY, "of")}
    excluded.update(translator.lemma_at[nouns].tolist())
    return [lemma for lemma, count in counts.items() if count >= _MIN_CONTEXT_COUNT and lemma not in excluded]


def backtranslation_scores(
    chosen: Integers,
    windows: Windows,
    grounds: Grounds,
    translator: Translator,
    affixes: list[list[str]],
    prepositions: set[str],
) -> Floats:
    """For each chosen candidate, its strongest association with a context word that it translates."""
    target, context = translator.bitext.target, _context_words(grounds, translator, prepositions)
    if not context or not len(chosen):
        return np.zeros(len(chosen))
    nouns = np.concatenate(grounds.translations[: len(grounds.seeds)]).tolist()
    candidate, token = np.array([cell for noun in nouns for cell in windows.found[noun]]).T
    borne = incidence(candidate, token, (len(windows.candidates), len(target.word)))[chosen]
    tokens = [translator.tokens(lemma) for lemma in context]
    rows = np.repeat(np.arange(len(context)), [len(some) for some in tokens])
    translating = incidence(rows, np.concatenate(tokens), (len(context), len(target.word)))
    is_rival = (translating @ borne.T).toarray() > _MIN_TRANSLATED * borne.sum(axis=1)

    forms, column = np.unique([windows.candidates[index].form for index in chosen], return_inverse=True)
    index_of = {form: index for index, form in enumerate(forms.tolist())}
    cells = [
        (word, index_of[form])
        for word, whole in enumerate(target.vocabulary)
        for form in (whole, *affixes[word])
        if form in index_of
    ]
    words, columns = np.array(cells).T
    has_form = verses_by_word(target) @ incidence(words, columns, (len(target.vocabulary), len(forms))) > 0
    has_word = translator.lemma_verses[context]
    scores = association(
        (has_word @ has_form).toarray(), has_word.sum(axis=1)[:, None], has_form.sum(axis=0), target.verses
    )
    return (scores[:, column] * is_rival).max(axis=0)


def is_part_of_a_word(chosen: Integers, windows: Windows, grounds: Grounds, translator: Translator) -> Flags:
    """Which chosen affixes stick to one word, as `er-` does in German `Erde`, and so are no affixes."""
    words, count = translator.bitext.target.word, len(grounds.seeds)
    nouns = translator.lemma_at[grounds.english[:count]].tolist()
    hosts: dict[int, Counter[int]] = {index: Counter() for index in chosen.tolist()}
    for noun, tokens in zip(nouns, grounds.translations[:count], strict=True):
        for token in tokens.tolist():
            for candidate, at in windows.found[token]:
                if candidate in hosts:
                    hosts[candidate][noun if at == token else int(words[at])] += 1
    seeds_of = Counter(nouns)

    def sticks(index: int) -> bool:
        (side, form), (host, times) = windows.candidates[index], hosts[index].most_common(1)[0]
        most = _MAX_ONE_NEIGHBOUR if side else max(_MAX_ONE_NOUN, 2 * seeds_of[host] / count)
        return is_affix(form) and times > most * hosts[index].total()

    return np.array([sticks(index) for index in hosts], bool)


@dataclass(frozen=True)
class Inventory:
    """The markers of a language, as indices of candidates."""

    leading: dict[int, Floats]  # those that can mark a phrase alone, with their score in each group
    companions: set[tuple[int, int]]  # pairs that mark one phrase together, in both orders
    longer: set[tuple[int, int]]  # an affix, and a longer form of it that is a marker of its own


def take_inventory(
    ranked: list[int], candidates: list[Candidate], present: Flags, groups: Flags, meanings: Flags
) -> Inventory:
    """Keep, strongest first, the candidates that say something that the stronger ones have not.

    An article that merely follows prepositions says nothing more. Indonesian `atas` does: after `di`, it
    tells `on` from `in`. `present` is ranked candidates x nouns; `groups` and `meanings` are sets x nouns.
    """
    inventory = Inventory({}, set(), set())
    is_seed = groups[0]
    leader = np.full(len(is_seed), -1)
    nouns_with = dict(zip(ranked, present, strict=True))

    def narrows(has: Flags, among: Flags) -> float:
        inside = meanings & among
        return association(
            (inside & has).sum(axis=1), inside.sum(axis=1), (has & among).sum(), among.sum()
        ).max()

    for candidate, has in nouns_with.items():
        form, free = candidates[candidate].form, leader < 0
        accompanied = (has & is_seed & ~free).sum() >= _MIN_ACCOMPANIED * (has & is_seed).sum()
        extended = [
            other for other in inventory.leading if _extends(candidates[candidate], candidates[other])
        ]
        for stronger in inventory.leading:
            if stronger in extended:
                if narrows(has, nouns_with[stronger]) > _LONGER_AFFIX:
                    inventory.longer.add((stronger, candidate))
            elif accompanied and not is_affix(form) and narrows(has, leader == stronger) > SIGNIFICANT:
                inventory.companions.update([(stronger, candidate), (candidate, stronger)])
        scores = contrast_scores(
            (groups & has & free).sum(axis=1), groups, free, (has & free & ~is_seed).sum()
        )
        if scores.max() > SIGNIFICANT:
            inventory.longer.update((stronger, candidate) for stronger in extended)
            inventory.leading[candidate] = scores
            leader[has & free] = candidate
    return inventory


def add_swallowed_affixes(inventory: Inventory, windows: Windows, grounds: Grounds, bitext: Bitext) -> None:
    """Add the longer affixes that merely end like a marker, as Hungarian -ben 'in' ends like -en 'on'.

    Counting cannot find them: the shorter one is on all their words, and so always scores better.
    """
    candidates, target = windows.candidates, bitext.target
    hosts = defaultdict(set)
    for noun in np.concatenate(grounds.translations[: len(grounds.seeds)]).tolist():
        for candidate, token in windows.found[noun]:
            hosts[candidate].add(target.vocabulary[target.word[token]])
    affixes = [index for index, words in hosts.items() if len(words) >= _MIN_HOSTS]
    markers = {*inventory.leading, *(longer for _, longer in inventory.longer)}
    for index in sorted(affixes, key=lambda index: len(candidates[index].form)):
        side, form = candidates[index]
        inside = [
            marker
            for marker in markers - {index}
            if candidates[marker].side == side and ends_in(form, candidates[marker].form)
        ]
        nearest = max((candidates[marker].form for marker in inside), key=len, default=None)
        if nearest is None or is_stacked(form, nearest):
            continue
        if index in inventory.leading or bitext.stems.is_one_affix(form, nearest, hosts[index]):
            inventory.longer.update((marker, index) for marker in inside)
            markers.add(index)


def contrast_scores(counts: Integers, groups: Flags, among: Flags, contrast_count: Integers) -> Floats:
    """Step 2's test of each group of seeds against the contrast set. `counts` has the groups last."""
    sizes, contrast = (groups & among).sum(axis=1), (among & ~groups[0]).sum()
    return association(counts, sizes, counts + contrast_count, sizes + contrast)


def _extends(longer: Candidate, shorter: Candidate) -> bool:
    edges = [(side, form[0] == "-", form[-1] == "-") for side, form in (longer, shorter)]
    return is_affix(longer.form) and edges[0] == edges[1] and shorter.form.strip("-") in longer.form
