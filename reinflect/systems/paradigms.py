"""A lemma's paradigm: the cells that training shows for its part of speech, and their forms."""

import numpy as np
import pandas as pd

from reinflect.corpus.tables.lexemes.table import check_paradigm_sizes
from reinflect.corpus.tags import part_of_speech
from reinflect.systems.asking import Asker


def word_classes(tags: pd.Series) -> pd.Series:
    """The parts of speech, with participles, converbs and masdars counted as verbs."""
    return tags.map({bundle: part_of_speech(bundle).partition(".")[0] for bundle in tags.unique()})


def paradigm_cells(given: pd.DataFrame, rows: pd.DataFrame, bundles: list[str]) -> pd.DataFrame:
    """`given`, with an empty row added for each cell it lacks. `rows` is `given`, canonical."""
    cells = pd.DataFrame({"tags": bundles})
    cells["class"] = word_classes(cells["tags"])
    lexemes = pd.DataFrame({"lemma": given["lemma"].to_numpy(), "class": word_classes(rows["tags"])})
    present = set(zip(lexemes["lemma"], rows["tags"], strict=True))
    lexemes = lexemes.drop_duplicates()
    check_paradigm_sizes(lexemes["class"], cells["class"])
    wanted = lexemes.merge(cells)
    lacking = wanted.loc[[key not in present for key in zip(wanted["lemma"], wanted["tags"], strict=True)]]
    table = pd.concat([given, lacking.assign(form="")[given.columns]], ignore_index=True)
    return table.iloc[pd.factorize(table["lemma"])[0].argsort(kind="stable")].reset_index(drop=True)


def filled(table: pd.DataFrame, asker: Asker) -> pd.DataFrame:
    """Triples with their empty forms filled in, and the columns probability and source."""
    known, rows = asker.known_forms(), asker.respelled(table)
    attested = rows[["lemma", "tags"]].merge(known.drop_duplicates(["lemma", "tags"]), how="left")["form"]
    given = table["form"] != ""
    table = table.assign(
        form=table["form"].where(given, attested.fillna("")),
        probability=np.nan,
        source=np.select([given, attested.notna()], ["given", "attested"], "predicted"),
    )
    if given.any():
        asker = asker.knowing(pd.concat([rows[given], known]).drop_duplicates())
    table.update(asker.guessed(table[table["source"] == "predicted"]))
    return table
