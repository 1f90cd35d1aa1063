import shutil

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import reinflect
from reinflect.lexicon.learning import Learner
from reinflect.lexicon.reliability import Calibration, groups, hidden


def table(*rows):
    return pd.DataFrame([row.split("|") for row in rows], columns=["lemma", "form", "tags"])


def predicted(done):
    cells = done.cells
    return cells[cells["source"] == "predicted"].set_index(["lemma", "tags"])


@pytest.fixture
def learnt(monkeypatch):
    """The training rows of each model."""
    tables, fit = [], reinflect.Model.fit
    monkeypatch.setattr(
        reinflect.Model, "fit", lambda self, train, *rest: tables.append(train) or fit(self, train, *rest)
    )
    return tables


def test_a_workbook_comes_back_filled_and_its_guesses_are_never_learnt(cli, brief, learnt, nouns, tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["lemma", "gloss", "sg", "pl", "dat.sg"])
    for lemma, forms in nouns.groupby("lemma", sort=False)["form"]:
        book.active.append([lemma, "a thing", *forms])
    book.active.append(["sura", "new", "sura", None, "?"])
    book.save(tmp_path / "nouns.xlsx")
    outcome = cli("complete", tmp_path / "nouns.xlsx", "-o", tmp_path / "filled.xlsx")
    assert "Accuracy to expect" in outcome.err
    *_, plural, dative = list(openpyxl.load_workbook(tmp_path / "filled.xlsx").active.rows)[-1]
    assert (plural.value, dative.value) == ("surain", "masura")
    assert "From: sura (sg)" in plural.comment.text
    assert "Like: " in plural.comment.text

    brief["steps"] = 2
    again = reinflect.complete(tmp_path / "filled.xlsx")
    assert len(predicted(again)) == 2
    assert "surain" not in set(learnt[-1]["form"])


def test_the_forms_given_for_a_lexeme_decide_its_class(brief, nouns):
    brief["steps"] = 150
    lemmas = nouns["lemma"].unique()
    rows = [
        (lemma, lemma + "xy"[number % 2] + ending, tags)
        for number, lemma in enumerate(lemmas)
        for ending, tags in (("a", "N;SG"), ("i", "N;PL"), ("um", "N;DAT;SG"))
    ]
    gold = pd.DataFrame(rows, columns=["lemma", "form", "tags"])
    gaps = gold.index[1:60:3]
    done = reinflect.complete(gold.assign(form=gold["form"].mask(gold.index.isin(gaps), "")))
    assert (done.cells["form"] == gold["form"])[gaps].mean() > 0.8  # a half, if they were ignored


def test_a_given_model_learns_a_new_cell_keeps_its_old_ones_and_is_not_changed(
    brief, toy_model, nouns, tmp_path
):
    brief["steps"] = 200
    folder = shutil.copytree(toy_model, tmp_path / "model")
    before = {path: path.read_bytes() for path in folder.iterdir()}
    # They look like the old lemmas, so that only the cell explains their ending.
    lemmas = {lemma[2:] + lemma[:2] for lemma in nouns["lemma"]} - {"sura"}
    rows = [f"{lemma}|{lemma}tu|N;VOC;SG" for lemma in sorted(lemmas)]
    done = reinflect.complete(
        table(*rows, "sura||N;VOC;SG", "sura||N;PL", f"{nouns['lemma'][0]}||N;PL"), folder
    )
    assert predicted(done)["form"].tolist() == ["suratu", "surain"]
    assert done.cells.iloc[-1][["form", "source"]].tolist() == [nouns["form"][1], "attested"]
    assert before == {path: path.read_bytes() for path in folder.iterdir()}


def test_a_model_without_its_training_data_rehearses_its_own_forms(brief, learnt, toy_model, tmp_path):
    brief["steps"] = 2
    folder = shutil.copytree(toy_model, tmp_path / "model")
    (folder / "training-data.tsv").unlink()
    reinflect.complete(table("surakeso|surakesotu|N;VOC;SG", "pata||N;PL"), folder)
    assert set(learnt[0]["tags"]) == {"N;SG", "N;PL", "N;DAT;SG", "N;VOC;SG"}


def test_a_list_of_lemmas_gets_the_models_cells_and_a_tested_accuracy(brief, toy_model, write):
    brief["steps"] = 2
    done = reinflect.complete(write("lemmas.txt", "sura", "peko"), toy_model)
    assert sorted(done.cells["form"]) == ["mapeko", "masura", "peko", "pekoin", "sura", "surain"]
    assert done.expected.loc["no", "tested"] > 20


def test_a_system_that_cannot_learn_more_says_so(toy, caplog):
    rules = reinflect.train(toy / "aaa.train", system="rules")
    done = reinflect.complete(table("sura|sura|N;SG", "sura||N;PL"), rules)
    assert done.cells["form"].tolist() == ["sura", "surain"]
    assert "left out: the table's forms" in caplog.text


def test_a_homonyms_form_is_not_lent_to_its_twin(brief, learnt, nouns, write):
    lines = [f"{lemma}|thing|{lemma}|{lemma}in" for lemma in nouns["lemma"].unique()]
    path = write("nouns.tsv", "lemma|gloss|sg|pl", *lines, "sura|foot|sura|syyr", "sura|tree|sura|")
    assert predicted(reinflect.complete(path))["form"].tolist() == ["surain"]
    assert "syyr" not in set(learnt[0]["form"])


def test_a_cell_with_an_unseen_feature_is_flagged_and_has_no_probability(brief, nouns, caplog):
    brief["steps"] = 2
    done = reinflect.complete(pd.concat([nouns, table("sura||N;ERG;PL", "sura||N;DAT;PL")]))
    assert predicted(done)["probability"].isna().tolist() == [True, False]
    assert "no known form has ERG" in caplog.text


def test_text_stays_text_in_a_long_workbook(cli, brief, toy_model, write, tmp_path):
    brief["steps"] = 1
    path = write("sheet.tsv", "sura|=1+1|N;SG", "sura||N;PL")
    assert cli("complete", toy_model, path, "--paradigms", "--long", "-o", tmp_path / "out.xlsx").status == 0
    _, given, *filled = openpyxl.load_workbook(tmp_path / "out.xlsx").active.rows
    assert (given[1].value, given[1].data_type, given[4].value) == ("=1+1", "s", "given")
    assert [(row[2].value, row[4].value) for row in filled] == [
        ("N;PL", "predicted"),
        ("N;DAT;SG", "predicted"),
    ]


def test_long_output_teaches_only_the_given_forms(brief, write, tmp_path):
    brief["steps"] = 2
    path = write("t.tsv", "lemma|sg|pl", "pata|pata|patain", "sura|—|", "keko|*keko|kekoin?")
    reinflect.complete(path, out=tmp_path / "long.tsv", long=True)
    assert reinflect.read(tmp_path / "long.tsv")["form"].tolist() == ["pata", "patain"]


@pytest.mark.parametrize(
    ("lines", "arguments", "message"),
    [
        (["lemma|sg|pl", "pata||"], [], "no forms"),
        (["pata|pata|N;SG", "pata||N;PL"], ["--effort", "hard"], "quick"),
        (["pata|pata|N;SG", "pata||N;PL"], ["-o", "out.ods"], ".xlsx"),
    ],
)
def test_bad_input_is_refused_before_training(cli, write, monkeypatch, lines, arguments, message):
    monkeypatch.setattr(Learner, "fit", None)
    outcome = cli("complete", write("t.tsv", *lines), *arguments)
    assert outcome.status == 1
    assert message in outcome.err


@settings(max_examples=25)
@given(st.integers(20, 60), st.integers(1, 20), st.integers(0, 99))
def test_hiding_leaves_most_forms_and_tests_each_group_that_the_table_has(lexemes, cells, seed):
    rows = [(f"l{lexeme}", "f", f"T{cell}", "") for lexeme in range(lexemes) for cell in range(cells)]
    forms = pd.DataFrame(rows, columns=["lemma", "form", "tags", "homonym"])
    hide = hidden(forms, pd.Series(["many", "few", "no"]), seed)
    assert 0 < hide.mean() < 0.4
    found = set(groups(forms[hide], forms[~hide]))
    assert found == {"no", "few", "many"} if cells > 4 else "no" in found


def test_calibration_finds_a_group_in_which_the_network_is_too_sure():
    random = np.random.default_rng(0)
    stated, group = random.uniform(0.55, 0.95, 2000), np.array(["many", "no"] * 1000)
    right = random.random(2000) < np.where(group == "no", stated - 0.3, stated)
    guesses = pd.DataFrame({"lemma": range(2000), "probability": stated, "group": group, "right": right})
    guesses = guesses.assign(homonym="", novel=False)
    checked = Calibration.fitted(guesses).probabilities(guesses)
    assert 0.72 < checked[group == "many"].mean() < 0.85  # 75% were right, and the model learns on
    assert 0.42 < checked[group == "no"].mean() < 0.55
