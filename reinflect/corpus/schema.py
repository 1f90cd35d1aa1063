"""The UniMorph schema: which features exist, and the dimension of each.

The inventory is that of Sylak-Glassman (2016), with what the shared tasks and UniMorph 4.0 have added.
"""

import re
from difflib import get_close_matches
from functools import lru_cache

PART_OF_SPEECH = "Part of Speech"
ARGUMENT = "Argument Marking"
LANGUAGE_SPECIFIC = "Language-Specific"

_INVENTORY = {
    PART_OF_SPEECH: "N PROPN ADJ PRO CLF ART DET V ADV AUX V.PTCP V.MSDR V.CVB V.AGT V.CVB.GEN V.CVB.SIM "
    "ADP PRE COMP CONJ NUM PART INTJ",
    "Aktionsart": "STAT DYN TEL ATEL PCT DUR ACH ACCMP SEMEL ACTY",
    "Animacy": "ANIM INAN HUM NHUM",
    ARGUMENT: "",
    "Aspect": "IPFV PFV PRF PROG PROSP ITER HAB",
    "Case": "NOM ACC ERG ABS NOMS DAT BEN PRP GEN REL PRT INS COM VOC COMPV EQTV PRIV PROPR AVR FRML TRANS "
    "BYWAY INTER AT POST IN CIRC ANTE APUD ON ONHR ONVR SUB REM PRX ESS ALL ABL APPRX TERM PROL VERS "
    "LOC DISTR CAUSV EXCLV GEADJ BEADJ PRIM",
    "Comparison": "CMPR SPRL AB RL EQT",
    "Definiteness": "DEF INDF NDEF SPEC NSPEC",
    "Deixis": "PROX MED REMT REF1 REF2 NOREF PHOR VIS NVIS ABV EVEN BEL",
    "Evidentiality": "FH DRCT SEN VISU NVSEN AUD NFH QUOT RPRT RPHT HRSY INFER ASSUM",
    "Finiteness": "FIN NFIN",
    "Gender and Noun Class": "MASC FEM NEUT",
    "Information Structure": "TOP FOC",
    "Interrogativity": "DECL INT",
    "Mood": "IND SBJV REAL IRR AUPRP AUNPRP IMP COND PURP INTEN POT LKLY ADM OBLIG DEB PERM DED SIM OPT",
    "Number": "SG DU TRI PL GRPL PAUC GPAUC PC INVN",
    "Person": "0 1 2 3 4 INCL EXCL PROXI OBVI",
    "Polarity": "POS NEG",
    "Politeness": "INFM FORM ELEV HUMB POL MPOL AVOID LOW HIGH STELV STSUPR LIT FOREG COL",
    "Possession": "ALN NALN PSSD PSS",
    "Switch-Reference": "SS SSADV DS DSADV OR SIMMA SEQMA LOG",
    "Tense": "PRS PST FUT IMMED HOD 1DAY RCT RMT",
    "Valency": "IMPRS INTR TR DITR REFL RECP CAUS APPL",
    "Voice": "ACT MID PASS ANTIP DIR INV AGFOC PFOC LFOC BFOC ACFOC IFOC CFOC",
    LANGUAGE_SPECIFIC: "",
}
DIMENSIONS = tuple(_INVENTORY)  # in canonical order
_PLACES = {
    feature: (DIMENSIONS.index(name), rank)
    for name, listed in _INVENTORY.items()
    for rank, feature in enumerate(listed.split())
}

# Open families, spelled from parts: AC3S and ARGAC3SG are both a third singular accusative argument.
_ROLES = ("NO", "ER", "AC", "AB", "DA", "BE")
_REFERENT = "(?:SG|DU|PL|S|D|P)?(?:INFM|FORM|N?HUM|[IEMFNA])?"
_ARGUMENT = re.compile(f"(?:ARG)?({'|'.join(_ROLES)})[0-4]{_REFERENT}")
_NUMBERED = (
    (re.compile(f"PSS(?:[0-5R]{_REFERENT}|B([0-9]{{1,2}}))"), "Possession"),
    (re.compile("(?:BANTU?|NAKH)([0-9]{1,2})"), "Gender and Noun Class"),
    (re.compile("LGSPEC(?:([0-9]{1,4})|_?[A-Z][A-Z0-9_]*)?"), LANGUAGE_SPECIFIC),
)
_PARTS = re.compile(r"non\{|[{}+/]")

# What people write instead: spelled-out names, Leipzig glosses and Universal Dependencies values.
_HABITS = {
    "V": "VERB VB",
    "N": "NOUN NN",
    "ADJ": "ADJECTIVE A",
    "ADV": "ADVERB",
    "PRO": "PRON PRONOUN",
    "V.PTCP": "PTCP PARTICIPLE",
    "V.CVB": "CVB CONVERB",
    "V.MSDR": "MSDR MASDAR",
    "SG": "S SING SINGULAR",
    "PL": "P PLUR PLURAL",
    "DU": "DUAL",
    "MASC": "M MASCULINE",
    "FEM": "F FEMININE",
    "NEUT": "NEUTER",
    "NOM": "NOMINATIVE",
    "ACC": "ACCUSATIVE",
    "GEN": "GENITIVE",
    "DAT": "DATIVE",
    "INS": "INST INSTR INSTRUMENTAL",
    "PRS": "PRES PRESENT",
    "PST": "PAST PRET",
    "FUT": "FUTURE",
    "PRF": "PERF PERFECT",
    "IPFV": "IMPF IPF",
    "PROSP": "PRSP",
    "SBJV": "SUBJ SUBJUNCTIVE",
    "IND": "INDIC INDICATIVE",
    "IMP": "IMPER IMPERATIVE",
    "OBLIG": "NEC",
    "NFIN": "INF INFINITIVE",
    "INDF": "INDEF",
    "INFER": "INFR",
    "REFL": "RFLX",
    "PSS": "POSS",
}
USUAL_SPELLING = {habit: feature for feature, habits in _HABITS.items() for habit in habits.split()}
_NEGATED = re.compile(r"(?:NON[-_ ]?|N)(\w+)")  # as Leipzig glosses write NFUT
_PERSON_AND_NUMBER = re.compile(r"([1-4])\.?(SG|PL|DU|S|P)")


def atoms(feature: str) -> list[str]:
    """The simple features that `IN+ESS` or `non{NOM/ACC}` is made of."""
    return [atom for atom in _PARTS.split(feature) if atom] or [feature]


@lru_cache(maxsize=65_536)
def place(atom: str) -> tuple[int, int] | None:
    """A simple feature's dimension, as an index of DIMENSIONS, and its rank there. None if it is unknown."""
    if atom in _PLACES:
        return _PLACES[atom]
    if argument := _ARGUMENT.fullmatch(atom):
        return DIMENSIONS.index(ARGUMENT), _ROLES.index(argument[1])
    for pattern, name in _NUMBERED:
        if found := pattern.fullmatch(atom):
            return DIMENSIONS.index(name), 100 + int(found[1] or 10_000)
    return None


def dimension(feature: str) -> str | None:
    """The dimension of a feature, or of a tree's head. A compound belongs where its first part does."""
    found = place(atoms(feature.partition("(")[0])[0])
    return None if found is None else DIMENSIONS[found[0]]


def suggest(atom: str) -> str | None:
    """What an unknown feature was probably meant to be."""
    if atom in USUAL_SPELLING:
        return USUAL_SPELLING[atom]
    if fused := _PERSON_AND_NUMBER.fullmatch(atom):
        return f"{fused[1]};{USUAL_SPELLING.get(fused[2], fused[2])}"
    if negated := _NEGATED.fullmatch(atom):
        denied = USUAL_SPELLING.get(negated[1], negated[1])
        if place(denied) and dimension(denied) != PART_OF_SPEECH:
            return f"N{denied}" if place(f"N{denied}") else f"non{{{denied}}}"
    if (value := atom.partition("=")[2]) and place(USUAL_SPELLING.get(value, value)):
        return USUAL_SPELLING.get(value, value)
    pieces = [USUAL_SPELLING.get(piece, piece) for piece in re.split(r"[\s.,:|_-]+", atom)]
    if all(map(place, pieces)):
        return ";".join(pieces)
    if len(atom) < 3:
        return None
    transposed = [known for known in _PLACES if sorted(known) == sorted(atom)]
    close = transposed or get_close_matches(atom, [*_PLACES, *USUAL_SPELLING], n=1, cutoff=0.8)
    if not close or _is_opposite(atom, close[0]) or _is_opposite(close[0], atom):
        return None
    return USUAL_SPELLING.get(close[0], close[0])


def _is_opposite(longer: str, shorter: str) -> bool:
    """INTRANS looks much like TRANS, and means the reverse."""
    return any(
        longer.startswith(prefix + shorter[:3]) for prefix in ("N", "NON", "UN", "IN", "IM", "IR", "A")
    )
