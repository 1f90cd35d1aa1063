"""What a column's title says, and whether its words are labels or forms."""

import re
from collections.abc import Sequence
from typing import Literal

from rapidfuzz.distance import Indel

from reinflect.corpus import labels
from reinflect.corpus.tables.columns import ANNOTATION, is_bundle
from reinflect.corpus.tables.headers import title_key

Use = Literal["lemma", "form", "tags", "gloss", "pos", "id", "note"]

_GLOSS = re.compile(
    r"(?i)glos|transl|tradu|meaning|bedeutung|significado|definition|english|spanish|french|portuguese"
    r"|russian|german\b|indonesian|español|français|deutsch|перевод|значение|^(def|trans|eng?|sense?)$"
)
_NOTE = re.compile(
    r"(?i)remark|example|sentence|consultant|informant|audio|record|status|checked|etymol|variant|segment"
    r"|underlying|phonetic|phonemic|pronunc|conjugation|declension|notas?\b|_tag$|^analysed"
    r"|(^|[\W_])(ipa|stems?|roots?|tones?|type|group|dialect|page|refs?|references?|file|session)\W*$"
)
_POS = ("pos", "partofspeech", "wordclass", "lexicalcategory", "upos", "ps", "wortart")
_PERHAPS_POS = ("category", "cat", "class", "type")
_ID = re.compile(r"(lexeme|lemma|entry|word|sense)?(id|no|nr)|hom(onym|ograph)?(id|no|nr|number)?|hm")
_DIMENSIONS = re.compile(
    r"case|num(ber)?|pers(on)?|personnumber|tense|mood|aspect|tam|tma|tenseaspect(mood)?|voice|polarity|degree"
    r"|definiteness|clusivity|evidentiality|finiteness|verbform|state|agent|patient"
    r"|(subj(ect)?|obj(ect)?|possessor)(person|number|gender)?"
)
_INHERENT = re.compile("gender|animacy|(noun)?class|transitivity|valency")


def remark_use(title: str, values: Sequence[str]) -> Use | None:
    """The use of a column whose title says that it holds no forms."""
    key = title_key(title)
    known, parts = labels.count_features(title)
    if (known == parts > 1 and key not in _POS) or (is_bundle(title) and ";" in title):
        return None
    if key in _POS or (key in _PERHAPS_POS and values and all(map(labels.named_word_class, values))):
        return "pos"
    if _ID.fullmatch(key):
        return "id"
    if _GLOSS.search(title):
        return "gloss"
    return "note" if ANNOTATION.search(title) or _NOTE.search(title) else None


def names_cell(title: str) -> bool:
    """Whether a title is made of features, and no remark's: `PST`, but neither `POS` nor `PST notes`."""
    return (labels.is_label(title) or is_bundle(title)) and remark_use(title, []) is None


def names_dimension(title: str) -> bool:
    return bool(_DIMENSIONS.fullmatch(title_key(title)))


def is_inherent(title: str) -> bool:
    """Gender is a feature of an adjective's cell, and a property of a noun."""
    return bool(_INHERENT.fullmatch(title_key(title)))


def holds_labels(values: Sequence[str]) -> bool:
    return 2 * sum(map(_is_no_form, values)) > len(values)


def _is_no_form(text: str) -> bool:
    """The suffixes of `talo-in` and `kala(n)` spell features by chance."""
    known, parts = labels.count_features(text[:200])
    is_spelled_so = re.search(r"[A-Z]{2}|\b[1-4][a-zA-Z]", text) or ("." in text and 2 * known >= parts)
    return known == parts > 0 or bool(known and is_spelled_so and labels.is_label(text)) or is_bundle(text)


def share_of_forms(values: Sequence[str], kin: Sequence[Sequence[str]]) -> float:
    """The share of values that resemble the words of their own row, which are their `kin`."""
    alike = 0
    for at, value in enumerate(values):
        word = re.split(r" ?[/~,;(] ?", value.lower().lstrip("*?(/"))[0]
        own, strangers = (_likeness(word, kin[row]) for row in (at, at - len(kin) // 2))
        is_prose = word.count(" ") > 2 + max(each.count(" ") for each in kin[at])
        alike += not is_prose and (own >= 0.6 or own >= max(0.35, strangers + 0.15))
    return alike / len(values)


def _likeness(word: str, others: Sequence[str]) -> float:
    return max(Indel.normalized_similarity(word, other.lower()) for other in others)
