"""The table that every system learns from: lemma, form, tags, language and family."""

import pandas as pd

from reinflect.corpus.tags import canonical

COLUMNS = ["lemma", "form", "tags", "language", "family"]
HOMONYM = "homonym"  # a further column, if there is one, that tells apart the lexemes of one lemma


def system_rows(triples: pd.DataFrame) -> pd.DataFrame:
    """Triples with canonical tags and no edge spaces, so that no system depends on how they were typed.

    Language and family are empty unless `triples` has them. A model of one language needs no symbol for it.
    """
    codes, bundles = pd.factorize(triples["tags"])
    tags = pd.array([canonical(bundle) for bundle in bundles], dtype="str").take(codes)
    stripped = {name: triples[name].str.strip() for name in ("lemma", "form")}
    words = {name: each.where(each != "", triples[name]) for name, each in stripped.items()}
    absent = {name: "" for name in ("language", "family") if name not in triples}
    columns = [*COLUMNS, HOMONYM] if HOMONYM in triples else COLUMNS
    return triples.assign(**words, **absent, tags=tags)[columns].reset_index(drop=True)


def lacks_form(triples: pd.DataFrame) -> pd.Series:
    """An empty cell or a question mark asks for the form. A dash says that there is none, and is learnt."""
    return triples["form"].str.fullmatch(r"[?\s]*") & (triples["form"] != triples["lemma"])


def growth_of(rows: pd.DataFrame) -> int:
    """The most characters that a form adds to its lemma."""
    return max(0, int((rows["form"].str.len() - rows["lemma"].str.len()).max()))


def spread_sample(rows: pd.DataFrame, size: int) -> pd.DataFrame:
    """At most `size` rows, always the same ones, in their order."""
    return rows if len(rows) <= size else rows.sample(size, random_state=0).sort_index()
