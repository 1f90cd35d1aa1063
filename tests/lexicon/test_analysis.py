import shutil
import subprocess

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import reinflect
from reinflect.lexicon.undoing import Undoer


@pytest.fixture
def model(toy_model, tmp_path):
    """Its lexicon has `sura` in the singular only."""
    folder = shutil.copytree(toy_model, tmp_path / "model")
    with (folder / "training-data.tsv").open("a") as rows:
        rows.write("sura\tsura\tN;SG\t\t\n")
    return folder


def test_words_of_the_lexicon_and_of_new_lemmas_are_analysed(cli, model, nouns, write):
    path = write("words.txt", nouns["form"][1], "", "Masura ", "pekutoin", "1234")
    _, *rows = (line.split("\t") for line in cli("analyse", model, path, "-n", 1).out.splitlines())
    assert [(row[1], row[2], row[4]) for row in rows] == [
        (nouns["lemma"][1], "N;PL", "attested"),
        ("sura", "N;DAT;SG", "predicted"),
        ("pekuto", "N;PL", "new lemma"),
        ("", "", ""),
    ]


def test_words_are_read_from_a_workbook_under_a_title(cli, model, tmp_path):
    pd.DataFrame({"Word": ["surain"]}).to_excel(tmp_path / "words.xlsx", index=False)
    result = cli("analyse", model, tmp_path / "words.xlsx", "-n", 1)
    assert [line.split("\t")[:3] for line in result.out.splitlines()[1:]] == [["surain", "sura", "N;PL"]]
    assert "looks like a title" in result.err


def test_a_table_of_words_and_glosses_is_refused(cli, model, write):
    assert "several columns" in cli("analyse", model, write("words.csv", "surain,trees")).err


def test_running_text_is_named_and_gets_no_analysis(cli, model):
    result = cli("analyse", model, "sura masura surain")
    assert result.out.splitlines()[1] == "sura masura surain\t\t\t\t"
    assert "not single words" in result.err


def test_a_missing_file_is_not_taken_for_a_word(cli, model):
    assert "cannot be read" in cli("analyse", model, "wrods.txt").err


def test_a_model_without_a_lexicon_says_so(toy):
    with pytest.raises(reinflect.ReinflectError, match="no lexicon"):
        reinflect.analyse(reinflect.train(toy / "aaa.train", system="rules"), "surain")


@given(st.text("ptk.*(", min_size=2, max_size=4), st.text("ptk.*(", min_size=2, max_size=4))
def test_undoing_a_change_inside_a_word_gives_the_lemma(before, after):
    undoer = Undoer(pd.DataFrame({"lemma": ["swim"], "form": ["yswamz"], "tags": ["V;PST"]}))
    assert [each[:2] for each in undoer.analyses(f"y{before}a{after}z")] == [(f"{before}i{after}", "V;PST")]


def test_a_letter_that_two_affixes_share_by_chance_does_not_hide_the_lemma():
    undoer = Undoer(pd.DataFrame({"lemma": ["spielen"], "form": ["gespielt"], "tags": ["V.PTCP;PST"]}))
    assert "loben" in [lemma for lemma, _, _ in undoer.analyses("gelobt")]


def test_every_place_where_a_change_may_have_been_is_tried():
    undoer = Undoer(pd.DataFrame({"lemma": ["swim"], "form": ["swam"], "tags": ["V;PST"]}))
    assert {"bitak", "batik"} <= {lemma for lemma, _, _ in undoer.analyses("batak")}


def test_the_wordlist_has_every_cell_of_every_lemma(cli, model):
    header, *rows = (
        line.split("\t") for line in cli("export", model, "--format", "wordlist").out.splitlines()
    )
    assert header == ["lemma", "form", "tags", "probability", "source"]
    assert len(rows) == 3 * len({row[0] for row in rows})
    assert {row[1]: row[4] for row in rows if row[0] == "sura"} == {
        "sura": "attested",
        "surain": "predicted",
        "masura": "predicted",
    }


@pytest.mark.skipif(not shutil.which("hunspell"), reason="hunspell is not installed")
def test_hunspell_accepts_the_forms_and_no_others(model, tmp_path):
    odd = ["tʼa'kē", "pa/ko", "ei pa-tä", "книга"]
    with (model / "training-data.tsv").open("a", encoding="utf-8") as rows:
        rows.writelines(f"patu\t{form}\tN;PL\t\t\n" for form in odd)
    reinflect.export_forms(model, tmp_path / "toy", format="hunspell")
    command = ["hunspell", "-i", "utf-8", "-d", tmp_path / "toy/toy", "-l"]
    text = " ".join(["surain", "Masura", "surainin", *odd])
    unknown = subprocess.run(
        command, input=text, capture_output=True, encoding="utf-8", env={"LC_ALL": "C.UTF-8"}
    )
    assert (unknown.stdout.split(), unknown.stderr) == (["surainin"], "")
