"""The kind of each wrong form, with its evidence, and the class of Gorman et al. (2019) it falls in.

The rules know no language: they look at the three words, the training file and the other systems.
"""

import re
import unicodedata
from collections.abc import Callable, Mapping
from functools import cache, lru_cache
from itertools import repeat
from typing import NamedTuple

import numpy as np
import pandas as pd
from rapidfuzz.distance import Postfix, Prefix

from reinflect.corpus import words
from reinflect.morphology.alignment import align
from reinflect.morphology.patterns import pattern, show_pattern
from reinflect.scoring.marking.attested import Attested
from reinflect.scoring.marking.rules import Rule

MEANINGS = {
    "target": "Gold is wrong, or is only one of several right forms.",
    "silly": "A bizarre error, which no linguistic account explains.",
    "allomorphy": "A real pattern of the language, applied to the wrong word or cell.",
    "spelling": "The inflection is right, but a rule of spelling is broken.",
}
CLASSES = tuple(MEANINGS)


class Mistake(NamedTuple):
    training: Attested | None
    lemma: str
    gold: str
    prediction: str
    gold_is_placeholder: bool
    agreeing: int  # how many unlike systems agree on this form, if they are a consensus
    audit: str | None  # the evidence, if `audit` suspects gold and suggests this form
    # Codes and rows in train, or -1. The rows have the prediction's pattern.
    lemma_code: int
    bundle_code: int
    row_in_bundle: int
    row_anywhere: int


class Kind(NamedTuple):
    name: str
    error_class: str
    meaning: str
    evidence: Callable[[Mistake], str | None]


def _spell(characters: set[str]) -> str:
    return ", ".join(f"U+{ord(c):04X} {unicodedata.name(c, '')}".strip() for c in sorted(characters)[:3])


def _missing(m: Mistake) -> str | None:
    return None if m.prediction.strip() else "no form was given"


_UNUSUAL = re.compile(r"[^\w ]|ʼ")


@cache
def _looks(character: str) -> str:
    category = unicodedata.category(character)
    if category in ("Cc", "Cf") or "VARIATION SELECTOR" in unicodedata.name(character, ""):
        return ""
    return " " if category.startswith("Z") else "'" if character in "’ʼ" else character


def _as_seen(word: str) -> str:
    return unicodedata.normalize("NFC", _UNUSUAL.sub(lambda found: _looks(found[0]), word))


def _unicode_only(m: Mistake) -> str | None:
    if _as_seen(m.gold) != _as_seen(m.prediction):
        return None
    differing = set(m.gold) ^ set(m.prediction)
    return f"they look alike, and differ in {_spell(differing) or 'the order of their code points'}"


_SPACING = re.compile(r"[\s\-‐]+")


def _case_or_spacing(m: Mistake) -> str | None:
    gold, prediction = m.gold.casefold(), m.prediction.casefold()
    if gold == prediction:
        return "they differ only in case"
    same = _SPACING.sub("", gold) == _SPACING.sub("", prediction)
    return "they differ only in spaces, hyphens or case" if same else None


def _suspect_gold(m: Mistake) -> str | None:
    if m.gold_is_placeholder:
        return f"the gold form '{m.gold}' is a placeholder"
    if " " in m.gold and m.gold.count(" ") >= max(m.lemma.count(" "), m.prediction.count(" ")) + 4:
        return f"the gold form reads as prose: it has {len(m.gold.split())} words"
    return None


def _consensus(m: Mistake) -> str | None:
    # On a lemma they never saw, systems agree whenever they fall back on the same regular class.
    if not m.agreeing or (m.lemma_code < 0 and m.row_in_bundle >= 0):
        return None
    return f"{m.agreeing} unlike systems agree on this form, and no system gives gold"


def _variant(m: Mistake) -> str | None:
    if m.training:
        for row in m.training.rows_with_form(m.lemma_code, m.prediction):
            if m.training.keys.bundle_codes[row] == m.bundle_code:
                return m.training.cite(row)
    return None


@cache
def _script(character: str) -> str:
    return unicodedata.name(character, "").partition(" ")[0]


def _foreign_character(m: Mistake) -> str | None:
    if "<unk>" in m.prediction.lower() and "<unk>" not in m.gold.lower():
        return "it holds the symbol <unk>"
    if not (new := set(m.prediction).difference(m.lemma, m.gold)):
        return None
    if m.training:
        new = new - m.training.alphabet
        return f"{_spell(new)} is in neither train, the lemma nor gold" if new else None
    scripts = {*map(_script, m.lemma + m.gold), "MODIFIER"}
    new = {character for character in new if character.isalpha() and _script(character) not in scripts}
    return f"{_spell(new)} is in another script" if new else None


_LOOP = re.compile(r"(.{1,12}?)\1{2,}")


def _looping(m: Mistake) -> str | None:
    if len(m.prediction) >= len(m.gold) + 2:
        for loop in _LOOP.finditer(m.prediction):
            if loop[0] not in m.gold and loop[0] not in m.lemma:
                return f"'{loop[1]}' comes {len(loop[0]) // len(loop[1])} times in a row"
    return None


def _attested(m: Mistake, row: int) -> str | None:
    if row < 0 or not m.training:
        return None
    return f"pattern {show_pattern(pattern(m.lemma, m.prediction))}; {m.training.cite(row)}"


def _wrong_class(m: Mistake) -> str | None:
    return _attested(m, m.row_in_bundle)


def _wrong_cell(m: Mistake) -> str | None:
    own_rows = m.training.rows_with_form(m.lemma_code, m.prediction) if m.training else ()
    return _attested(m, own_rows[0] if own_rows else m.row_anywhere)


def _ends_as_the_cell_does(m: Mistake) -> bool:
    """Then what looks uninflected, or cut short, may be a stem with the usual ending."""
    return m.training is not None and m.prediction[-1:] == m.training.usual_last_letters.get(m.bundle_code)


def _lemma_copied(m: Mistake) -> str | None:
    return (
        "the prediction is the lemma" if m.prediction == m.lemma and not _ends_as_the_cell_does(m) else None
    )


def _bare(word: str) -> str:
    return "".join([c for c in unicodedata.normalize("NFD", word) if not unicodedata.combining(c)])


def _diacritic_only(m: Mistake) -> str | None:
    bare = _bare(m.gold)
    return f"without diacritics both are '{bare}'" if bare == _bare(m.prediction) else None


def _cut_short(m: Mistake) -> str | None:
    if m.gold.startswith(m.prediction) and not _ends_as_the_cell_does(m):
        return f"it stops before '{m.gold[len(m.prediction) :]}'"
    return None


def _alternation(m: Mistake) -> str | None:
    if not m.training or len(m.gold) != len(m.prediction):
        return None
    swaps = [(right, given) for right, given in zip(m.gold, m.prediction, strict=True) if right != given]
    if not all(frozenset(swap) in m.training.alternations for swap in swaps):
        return None
    row = m.training.alternations[frozenset(swaps[0])]
    return f"{swaps[0][0]} alternates with {swaps[0][1]}; {m.training.cite(row)}"


def _common_ends(m: Mistake) -> tuple[int, int]:
    """How many letters gold and the prediction share at the start, and then at the end."""
    before = Prefix.similarity(m.gold, m.prediction)
    return before, Postfix.similarity(m.gold[before:], m.prediction[before:])


def _loses_what_train_loses(m: Mistake) -> bool:
    """The prediction keeps the lemma up to an end, or from a beginning, that forms in train replace too."""
    if not m.training:
        return False
    before, after = Prefix.similarity(m.lemma, m.prediction), Postfix.similarity(m.lemma, m.prediction)
    if before >= after:
        ending, letters = m.lemma[before:], m.prediction[before : before + 2]
        return bool(before and ending) and m.training.replaces_ending(ending, letters)
    beginning, letters = m.lemma[:-after], m.prediction[:-after][-2:]
    return bool(beginning) and m.training.replaces_beginning(beginning, letters)


def _alternates_first(m: Mistake, before: int) -> bool:
    """It leaves gold by two letters that alternate in train, and goes on as gold does."""
    right, given = m.gold[before : before + 2], m.prediction[before : before + 2]
    if not m.training or len(right) < 2 or right[1:] != given[1:]:
        return False
    return frozenset((right[0], given[0])) in m.training.alternations


_aligned = lru_cache(maxsize=4096)(align)  # several systems fail on one item


def _stem_changed(m: Mistake) -> str | None:
    pieces = _aligned(m.lemma, m.gold)
    longest = max((length for _, _, length in pieces), default=0)
    before, after = _common_ends(m)
    for _, at, length in pieces:
        stem = m.gold[at : at + length]
        if length < max(2, min(3, longest)) or stem in m.prediction:
            continue
        # A stem's edge often belongs to the affix, so it counts only if nothing else went wrong.
        core = stem[at > 0 : length - (at + length < len(m.gold))]
        if core not in m.prediction or (at <= before and len(m.gold) - after <= at + length):
            if _loses_what_train_loses(m) or _alternates_first(m, before):
                return None
            return f"gold keeps the lemma's '{stem}', and the prediction does not"
    return None


def _unattested_sequence(m: Mistake) -> str | None:
    if not m.training:
        return None
    word, known = f" {m.prediction} ", f" {m.gold} {m.lemma} "
    pairs = (word[start : start + 2] for start in range(len(word) - 1))
    new = [pair for pair in pairs if pair not in m.training.letter_pairs and pair not in known]
    # One pair with a rare letter may be absent by chance.
    if len(new) > 1 or (new and m.training.would_meet(new[0])):
        return f"no form in train has '{new[0].replace(' ', '#')}'"
    return None


def _affix_changed(m: Mistake) -> str:
    before, after = _common_ends(m)
    given, right = (word[before : len(word) - after] for word in (m.prediction, m.gold))
    if given and right:
        return f"it has '{given}' where gold has '{right}'"
    return f"it adds '{given}'" if given else f"it lacks '{right}'"


# The first kind whose evidence is found is the error's kind.
KINDS = (
    Kind("missing", "silly", "No form was given.", _missing),
    Kind("unicode_only", "spelling", "Only Unicode form or invisible characters differ.", _unicode_only),
    Kind("suspect_gold", "target", "Gold is a placeholder or prose.", _suspect_gold),
    Kind("case_or_spacing", "spelling", "Only case, spaces or hyphens differ.", _case_or_spacing),
    Kind("attested_variant", "target", "Train has this form for this lemma and bundle.", _variant),
    Kind("audited", "target", "Gold is suspect: audit suggests this form instead.", lambda m: m.audit),
    Kind("consensus", "target", "Gold is suspect: unlike systems agree against it.", _consensus),
    Kind("foreign_character", "silly", "It has a character that the language lacks.", _foreign_character),
    Kind("looping", "silly", "A piece comes three times or more in a row.", _looping),
    Kind("wrong_class", "allomorphy", "Train has its pattern for this bundle.", _wrong_class),
    Kind("lemma_copied", "silly", "The lemma came back uninflected.", _lemma_copied),
    Kind("diacritic_only", "spelling", "Only diacritics differ.", _diacritic_only),
    Kind("wrong_cell", "allomorphy", "Train has its pattern for another bundle.", _wrong_cell),
    Kind("cut_short", "silly", "It is the beginning of gold.", _cut_short),
    Kind("alternation", "allomorphy", "Only letters that alternate in train differ.", _alternation),
    Kind("stem_changed", "silly", "It changes a part of the lemma that gold keeps.", _stem_changed),
    Kind("unattested_sequence", "silly", "Two of its letters never meet in train.", _unattested_sequence),
    Kind("affix_changed", "allomorphy", "The stem is kept, with another affix.", _affix_changed),
)


def classify(
    errors: pd.DataFrame, training: Attested | None, audited: Mapping[tuple[int, str], str], rule: Rule
) -> pd.DataFrame:
    """error_class, error_kind and evidence for rows of item, lemma, tags, gold, prediction and agreeing."""
    lemmas, golds, forms = (
        rule.normal(words.column(errors, column)).to_pylist() for column in ("lemma", "gold", "prediction")
    )
    in_train = [np.full(len(errors), -1)] * 4
    if training:
        lemma_codes, bundle_codes = training.keys.parts(errors)
        in_bundle = training.patterns.find(lemmas, forms, bundle_codes)
        anywhere, others = in_bundle.copy(), np.flatnonzero(in_bundle < 0).tolist()
        anywhere[others] = training.patterns.find([lemmas[at] for at in others], [forms[at] for at in others])
        in_train = [lemma_codes, bundle_codes, in_bundle, anywhere]
    is_placeholder = np.zeros(len(errors), dtype=bool)
    is_placeholder[words.placeholders(words.column(errors, "lemma"), words.column(errors, "gold"))] = True
    tests = list(enumerate(kind.evidence for kind in KINDS))
    audits = [audited.get(error) for error in zip(errors["item"].tolist(), forms, strict=True)]
    columns = [
        is_placeholder.tolist(),
        errors["agreeing"].tolist(),
        audits,
        *(each.tolist() for each in in_train),
    ]
    kinds, evidences = [], []
    for mistake in map(Mistake, repeat(training), lemmas, golds, forms, *columns):
        for position, test in tests:
            if evidence := test(mistake):
                kinds.append(position)
                evidences.append(evidence)
                break
    class_of_kind = np.array([CLASSES.index(kind.error_class) for kind in KINDS])
    codes = np.array(kinds, dtype=int)
    return pd.DataFrame(
        {
            "error_class": pd.Categorical.from_codes(class_of_kind[codes], CLASSES),
            "error_kind": pd.Categorical.from_codes(codes, [kind.name for kind in KINDS]),
            "evidence": pd.array(rule.readable(evidences), dtype="str"),
        }
    )
