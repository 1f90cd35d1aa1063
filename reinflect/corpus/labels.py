"""Linguists' names for cells, such as `1SG.PRS`, `nom.sg` or `Remote past`, as features."""

import re
from collections.abc import Sequence
from functools import lru_cache

from reinflect.corpus import schema

_NAMES = {
    "1": "1ST FIRST",
    "2": "2ND SECOND",
    "3": "3RD THIRD",
    "ABL": "ABLATIVE",
    "ABS": "ABSOLUTIVE",
    "ACT": "ACTIVE",
    "ALL": "ALLATIVE",
    "ANIM": "ANIMATE",
    "CAUS": "CAUSATIVE",
    "CMPR": "COMPARATIVE",
    "COM": "COMITATIVE",
    "COND": "CONDITIONAL",
    "DEF": "DEFINITE",
    "ERG": "ERGATIVE",
    "ESS": "ESSIVE",
    "EXCL": "EXCLUSIVE EXC",
    "HAB": "HABITUAL",
    "INAN": "INANIMATE",
    "INCL": "INCLUSIVE INC",
    "INDF": "INDEFINITE",
    "IPFV": "IMPERFECTIVE",
    "IRR": "IRREALIS",
    "LOC": "LOCATIVE",
    "NEG": "NEGATIVE",
    "OPT": "OPTATIVE",
    "PASS": "PASSIVE",
    "PAUC": "PAUCAL",
    "PFV": "PERFECTIVE",
    "POS": "POSITIVE AFFIRMATIVE",
    "PROG": "PROGRESSIVE",
    "PRT": "PARTITIVE",
    "PSS": "POSSESSIVE",
    "REAL": "REALIS",
    "SPRL": "SUPERLATIVE",
    "VOC": "VOCATIVE",
    "non{FUT}": "NFUT NONFUT NONFUTURE",
    "non{PL}": "NPL NONPL NONPLURAL",
    "non{PST}": "NPST NONPST NONPAST",
    "non{SG}": "NSG NONSG NONSINGULAR",
}
# These may stand beside their look-alike in a paradigm: preterite and past, subject and subjunctive.
_AMBIGUOUS = ("A", "S", "P", "PRET", "IMPF", "IPF", "SUBJ", "NEC")
_SPELLINGS = {
    **{habit: feature for habit, feature in schema.USUAL_SPELLING.items() if habit not in _AMBIGUOUS},
    **{name: feature for feature, names in _NAMES.items() for name in names.split()},
}
_FILLERS = ("PERSON", "PERS", "TENSE", "CASE", "MOOD", "ASPECT")
# In a label, PART is a partitive or a participle, and COMP a comparative.
_NO_PARTS_OF_SPEECH = ("PART", "COMP", "CONJ", "PRE", "ADV", "NUM", "DET", "ART", "AUX", "CLF")
_SEPARATOR = re.compile(r"[\s.:_|,()\[\]]+|(?<=\w)-(?=\w)|(?<=[^\W\d])\+(?=\w)|(?<=\w)\+(?=[^\W\d])|([>→])")
_PERSON, _NUMBER, _GENDER = r"[1-4](?:[+/][1-4])*", "N?SG|N?PL|DU|SING|PLUR|[SPD]", "[MFNIE]"
_FUSED = tuple(
    re.compile(pattern)
    for pattern in (
        f"({_PERSON})({_NUMBER})({_GENDER}|INCL?|EXCL?)?",
        f"({_PERSON})({_GENDER})({_NUMBER})?",
        f"(SG|PL|DU)({_PERSON})",
        "([MF])(SG|PL|DU)",
    )
)
_LETTERS = {"S": "SG", "P": "PL", "D": "DU", "N": "NEUT", "I": "INCL", "E": "EXCL"}
_OF_AN_ARGUMENT = ("Person", "Number", "Gender and Noun Class", None)
_WORD_CLASSES = {
    "ADV": r"adv",
    "PRO": r"pro(n|\b)",
    "ADJ": r"a[dg][jg]e|adj|a$|прил",
    "V": r"verb|v(b|[ti]r?|intr)?\b|глаг",
    "N": r"nouns?\b|nom(s|en|bres?|inals?|i)?\b|su(b?s|st)tant|subst|n[mfn]?\b|сущ",
}


def is_known(feature: str) -> bool:
    return all(map(schema.place, schema.atoms(feature.partition("(")[0])))


def dotted(label: str) -> str:
    """`NomSg` as `Nom.Sg`, and `PresInd1` as `Pres.Ind.1`."""
    if re.fullmatch("[1-4]?[A-Za-z][a-z]+([1-4]?[A-Z][a-z]+)+[1-6]?", label):
        return re.sub("(?<=[a-z])(?=[A-Z0-9])", ".", label)
    return label


def _words(label: str) -> list[str]:
    """The label's parts, in the schema's spelling where they have one. `>` stands between two arguments."""
    text = re.sub(r"\bNON[-_ ]", "NON", dotted(label).upper())
    parts = [part for part in _SEPARATOR.split(text) if part]
    words = []
    for part in [part for part in parts if part not in _FILLERS] or parts:
        fused = next(filter(None, (pattern.fullmatch(part) for pattern in _FUSED)), None)
        for word in [_LETTERS.get(piece, piece) for piece in fused.groups() if piece] if fused else [part]:
            words.append(_SPELLINGS.get(word, word).replace("→", ">"))
    return words


@lru_cache(maxsize=65_536)
def count_features(label: str) -> tuple[int, int]:
    """How many of a label's parts the schema knows, and how many parts it has."""
    words = [word for word in _words(label.replace(";", " ")) if word != ">"]
    return sum(map(is_known, words)), len(words)


def is_label(text: str) -> bool:
    """Whether a text is mostly features."""
    known, parts = count_features(text[:200])
    return known > 0 and (2 * known >= parts or (not re.search("[ _]", text) and parts > 2))


def label_features(parts: Sequence[str]) -> list[str]:
    """The features of a cell that is named in several parts, as by two header rows.

    Bundles have no order, so a second person or number goes into a tree: `1SG>3PL` is 1, SG and ARG2(3,PL).
    """
    features: list[str] = []
    arguments: list[list[str]] = [[]]
    for word in (word for part in parts for word in _part_words(part)):
        dimension = schema.dimension(word)
        if word == ">" or _repeats(word, arguments[-1]):
            arguments.append([])
        if word in _NO_PARTS_OF_SPEECH:
            features.append(f"LGSPEC_{word}")
        elif word != ">":
            (arguments[-1] if dimension in _OF_AN_ARGUMENT else features).append(word)
    trees = [f"ARG{number}({','.join(own)})" for number, own in enumerate(arguments[1:], 2) if own]
    return [*features, *arguments[0], *trees]


def _part_words(part: str) -> list[str]:
    """A free title is one feature."""
    if is_label(part) or ("." in part.strip(".") and " " not in part):
        return _words(part) or [part]
    return ["_".join(filter(None, _SEPARATOR.split(part.upper()))) or part]


def _repeats(word: str, argument: list[str]) -> bool:
    def kind(feature: str) -> str | None:
        return None if feature in ("INCL", "EXCL", "OBVI", "PROXI") else schema.dimension(feature)

    return kind(word) in ("Person", "Number") and kind(word) in map(kind, argument)


def named_word_class(name: str) -> str:
    """The part of speech in a sheet's name or a `pos` cell, such as `Strong verbs` or `v.tr`; or else ""."""
    name = name.lower().replace("_", " ").strip()
    for word_class, pattern in _WORD_CLASSES.items():
        if any(len(found[0]) > 2 or found.start() == 0 for found in re.finditer(rf"\b(?:{pattern})", name)):
            return word_class
    return ""
