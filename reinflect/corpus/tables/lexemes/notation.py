"""What linguists write in a cell: variants, gaps, defective cells, and starred or doubtful forms."""

import re

import pandas as pd

GIVEN, DOUBTFUL, STARRED, DEFECTIVE, GAP = "given", "doubtful", "starred", "defective", "gap"

_UNKNOWN = re.compile(r"[?\s]*|\(\?+\)|\.\.\.|…|#MISSING#|(?i:todo|tbd)")
_NO_FORM = re.compile(r"[-‐‑‒–—―−_*∅Ø×/ ]+|X|(?i:n/a|n\.a\.)|#[A-Z/0]+[#!?]?")
_ANY_MARK = r"[?*/~∼,;()\n\r\t…#]|^[-‐‑‒–—―−_∅Ø×X. ]*$|^(?i:todo|tbd|n\.a\.)$"
_REMARK = re.compile(r"(?<=\S) +(\([^()]*\)|\[[^\[\]]*\])$")
_OPTIONAL = re.compile(r"([^()]*)\(([^()\s?]+)\)([^()]*)")
_OUTSIDE_BRACKETS = r"(?![^(\[]*[)\]])"


def interpreted(texts: pd.Series, lemmas: pd.Series, literal: bool) -> pd.DataFrame:
    """The columns form and state, with a text's index once for each of its variants.

    A `literal` table, such as UniMorph's, has no marks but the question mark that asks for a form.
    """
    cells = pd.DataFrame({"form": texts, "state": GIVEN}, dtype="str")
    marked = texts.str.contains(r"^[?\s]*$" if literal else _ANY_MARK) & (texts != lemmas)
    # Some write the glottal stop as a question mark.
    spelling = "?" if texts[marked].str.contains(r"\w\?\w").any() else ""
    pairs = zip(texts[marked].items(), lemmas[marked].tolist(), strict=True)
    found = [(at, *variant) for (at, text), lemma in pairs for variant in variants(text, lemma + spelling)]
    others = pd.DataFrame(found, columns=["at", "form", "state"]).set_index("at").astype("str")
    return pd.concat([cells[~marked], others]).sort_index(kind="stable") if found else cells


def variants(text: str, spelling: str) -> list[tuple[str, str]]:
    """Each form of a cell with its state. Characters of `spelling` are letters, and not marks."""
    if _UNKNOWN.fullmatch(text):
        return [("", GAP)]
    if _NO_FORM.fullmatch(_REMARK.sub("", text)):
        return [("", DEFECTIVE)]
    parts = [part for part in _parts(text, spelling) if not _UNKNOWN.fullmatch(part)]
    forms = [
        variant
        for at, part in enumerate(parts)
        if not _NO_FORM.fullmatch(part)
        # In `kalai / -si`, only the linguist knows how much of the first form the ending replaces.
        for variant in _stated(part, spelling, at > 0 and part[0] == "-" != parts[0][0])
    ]
    return list(dict.fromkeys(forms)) or [("", DEFECTIVE if parts else GAP)]


def _parts(text: str, spelling: str) -> list[str]:
    separators = [r"[\n\r\t]", r"\s[~∼/]", r"[~∼]\s", *(mark for mark in ",;" if mark not in spelling)]
    if text.startswith("/") and text.endswith("/"):  # phonemic slashes
        separators[1] = r"\s[~∼/]\s"
    elif "/" not in spelling:
        separators.append("/")
    parts = [part.strip() for part in re.split(f"(?:{'|'.join(separators)}){_OUTSIDE_BRACKETS}", text)]
    return [" ".join(each.split()) for part in parts if part for each in _around_tilde(part)]


def _around_tilde(part: str) -> list[str]:
    """Without spaces, a tilde may also mark reduplication: `ka~kala`, `kala~kalan`."""
    halves = re.split("[~∼]", part)
    shortest, longest = min(halves, key=len), max(reversed(halves), key=len)
    return [part] if shortest in longest or 2 * len(shortest) <= len(longest) else halves


def _stated(part: str, spelling: str, doubtful: bool) -> list[tuple[str, str]]:
    if "(" not in spelling and (remark := _REMARK.search(part)):
        part, doubtful = part[: remark.start()], doubtful or "?" in remark[1]
    if part.endswith("(?)"):
        part, doubtful = part.removesuffix("(?)"), True
    if re.fullmatch(r"\([^()]+\)", part):
        part, doubtful = part[1:-1], True
    if "?" not in spelling and part != part.strip("?"):
        part, doubtful = part.strip("? "), True
    state = DOUBTFUL if doubtful else GIVEN
    if "*" not in spelling and part != part.strip("*"):  # a star after a form points to a footnote
        part, state = part.strip("*? "), STARRED if part.startswith("*") else state
    if "(" not in spelling and (optional := _OPTIONAL.fullmatch(part)):
        forms = [optional[1] + optional[3], "".join(optional.groups())]
    else:
        forms = [part]
    return [(form.strip(), state) for form in forms if form.strip()]
