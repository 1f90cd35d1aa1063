import pandas as pd

import reinflect


def test_with_nothing_known_each_lexeme_and_cell_is_asked_for_once(cli, write):
    path = write("t.tsv", "lemma|gloss|sg|pl|du", "pata|foot|pata||", "sura|tree|||", "keko|ear|||")
    header, *rows = (line.split("\t") for line in cli("elicit", path, "-n", 2).out.splitlines())
    assert header == ["lemma", "form", "tags", "gloss", "place"]
    assert {row[0] for row in rows} == {"sura", "keko"}
    assert {row[2] for row in rows} == {"pl", "du"}


def test_a_cell_that_no_lexeme_has_yet_is_asked_for_first(nouns):
    gaps = nouns[60:].assign(form="")
    new = pd.DataFrame({"lemma": nouns["lemma"][:1], "form": "", "tags": "N;ERG;PL"})
    sheet = reinflect.elicit(pd.concat([nouns[:60], gaps, new]), 2)
    assert "N;ERG;PL" in set(sheet["tags"])
    assert sheet.merge(nouns[:60], on=["lemma", "tags"]).empty


def test_no_gap_is_asked_for_twice(nouns):
    sheet = reinflect.elicit(nouns.assign(form=""), len(nouns) - 1)
    assert len(sheet.drop_duplicates(["lemma", "tags"])) == len(nouns) - 1


def test_a_large_paradigm_gets_more_questions_than_a_small_one():
    verb = [("tulla", "", f"V;{tense};{person}") for tense in ("PRS", "PST", "FUT") for person in "123"]
    noun = [("talo", "", "N;SG"), ("talo", "", "N;PL")]
    sheet = reinflect.elicit(pd.DataFrame(verb + noun, columns=["lemma", "form", "tags"]), 4)
    verbs = sheet.loc[sheet["lemma"] == "tulla", "tags"].str.split(";", expand=True)
    assert len(verbs) == verbs[1].nunique() == verbs[2].nunique() == 3


def test_the_sheet_names_cells_as_the_table_does(write):
    path = write("t.tsv", "lemma|pos|1SG.PRS|Polite request", "pata|verb|patan|", "sura|verb||surako")
    assert list(reinflect.elicit(path, 2)["tags"]) == ["Polite request", "1SG.PRS"]
