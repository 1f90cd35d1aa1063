"""A CoNLL-U treebank as a lexicon: each distinct lemma, form and analysis once, with UniMorph's features."""

import re
from functools import lru_cache

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from reinflect.corpus import schema, tags
from reinflect.corpus.left_out import LeftOut
from reinflect.corpus.tables.grid import Grid, NotInflections
from reinflect.corpus.tables.lexemes.rows import texts
from reinflect.corpus.tables.lexemes.sheets import Sheet
from reinflect.errors import ReinflectError

_WIDTH = 10
_PARTS_OF_SPEECH = {"NOUN": "N", "VERB": "V", "PRON": "PRO", "CCONJ": "CONJ", "SCONJ": "COMP"}
_DIMENSIONS = {
    "Gender": "Gender and Noun Class",
    "Definite": "Definiteness",
    "VerbForm": "Finiteness",
    "Clusivity": "Person",
    "Evident": "Evidentiality",
    "Polite": "Politeness",
}
# Other values are spelled as in the schema, or have no equal there and keep their feature's name.
_VALUES = {
    "Aspect=Imp": "IPFV",
    "Aspect=Perf": "PFV",
    "Case=Abe": "PRIV",
    "Case=Ade": "AT+ESS",
    "Case=Ela": "IN+ABL",
    "Case=Ill": "IN+ALL",
    "Case=Ine": "IN+ESS",
    "Case=Par": "PRT",
    "Case=Tra": "TRANS",
    "Clusivity=Ex": "EXCL",
    "Clusivity=In": "INCL",
    "Definite=Ind": "INDF",
    "Degree=Cmp": "CMPR",
    "Degree=Sup": "SPRL",
    "Mood=Cnd": "COND",
    "Mood=Sub": "SBJV",
    "Reflex=Yes": "REFL",
    "Subcat=Intr": "INTR",
    "Subcat=Tran": "TR",
    "VerbForm=Conv": "V.CVB",
    "VerbForm=Part": "V.PTCP",
    "VerbForm=Vnoun": "V.MSDR",
    "Voice=Cau": "CAUS",
}


def is_treebank(grid: Grid) -> bool:
    if grid.separator != "\t":
        return False
    rows = (grid.row(row) for row in range(min(len(grid), 200)))
    first = next((cells for cells in rows if any(cells) and not cells[0].startswith("#")), [])
    return (
        len(first) >= _WIDTH
        and bool(re.fullmatch(r"1|1-[0-9]+|0\.1", first[0]) and re.fullmatch("[A-Z]+|_", first[3]))
        and (first[5] == "_" or "=" in first[5])
    )


def treebank_sheet(grid: Grid) -> Sheet:
    filled = grid.filled()
    words = filled[np.asarray(pc.match_substring_regex(grid.column(0, filled), "^[0-9]+$"))]
    if len(short := words[np.diff(grid.bounds)[words] < _WIDTH]):
        raise ReinflectError(f"a word of a treebank needs {_WIDTH} columns", grid.name, grid.line(short[0]))
    names = {"text": 1, "name": 2, "pos": 3, "features": 5}
    entries = pd.DataFrame({name: texts(grid, at, pd.Series(words)) for name, at in names.items()})
    entries["line"] = grid.lines[words].astype(np.int64)
    reasons = {
        "punctuation, symbols and unclassified words": entries["pos"].isin(["PUNCT", "SYM", "X", "_", ""]),
        "words without a lemma or a form": entries[["name", "text"]].isin(["_", ""]).any(axis="columns"),
        "words marked as typos or abbreviations": entries["features"].str.contains("(?:Typo|Abbr)=Yes"),
    }
    left_out = []
    for why, unwanted in reasons.items():
        if count := unwanted[entries.index].sum():
            left_out.append(LeftOut(f"{grid.place}, {count:,} of {len(words):,} words", why))
        entries = entries[~unwanted[entries.index]]
    if entries.empty:
        raise NotInflections("is a treebank without lemmas and parts of speech", grid.name)
    # A capital at the start of a sentence is no inflection.
    is_lower = entries["name"] == entries["name"].str.lower()
    is_turkish = entries["name"].str.contains("^ı").any()
    dotless = entries["text"].str.replace("I", "ı") if is_turkish else entries["text"]
    entries["text"] = entries["text"].mask(is_lower, dotless.str.replace("İ", "i").str.lower())
    entries = entries.drop_duplicates(["name", "text", "pos", "features"])
    bundles = pd.array(
        list(map(_bundle, entries["pos"].tolist(), entries["features"].tolist(), strict=True)), "str"
    )
    entries = entries.assign(tags=bundles, label=bundles, column=1, gloss="", in_row="")
    entries["word_class"] = entries["tags"].map(tags.word_class)
    entries["lexeme"] = entries.groupby(["name", "word_class"], sort=False).ngroup()
    how = f"a CoNLL-U treebank of {len(words):,} words, from which each distinct form is taken once"
    return Sheet(grid, entries.drop_duplicates(["name", "text", "tags"]), how, left_out, literal=True)


@lru_cache(maxsize=65_536)
def _bundle(part_of_speech: str, features: str) -> str:
    """`Number[psor]=Sing` gives the tree PSS(SG), and any other layer a tree of its own name."""
    layers: dict[str, list[str]] = {"": [_PARTS_OF_SPEECH.get(part_of_speech, part_of_speech)]}
    for name, layer, values in re.findall(r"(\w+)(?:\[(\w+)\])?=([\w,]+)", features):
        feature = "/".join(_feature(name, value) for value in values.split(","))
        if feature.startswith("V.") and layers[""][0] != "V":  # an adjective or an auxiliary stays one
            feature = f"{name}={values}"
        layers.setdefault("PSS" if layer == "psor" else layer, []).append(feature)
    trees = [f"{layer}({','.join(own)})" for layer, own in layers.items() if layer]
    return tags.canonical(";".join(layers[""] + trees))


def _feature(name: str, value: str) -> str:
    if known := _VALUES.get(f"{name}={value}"):
        return known
    feature = schema.USUAL_SPELLING.get(value.upper(), value.upper())
    return feature if schema.dimension(feature) == _DIMENSIONS.get(name, name) else f"{name}={value}"
