"""Predictions are never mistaken for gold, and nothing that is given vanishes."""

import json
import logging
import random
import zipfile

import openpyxl
import pandas as pd
import pytest

from reinflect.errors import ReinflectError
from reinflect.scoring.evaluation import evaluate

GOLD = ("walk|walked|V;PST", "cat|cats|N;PL", "go|went|V;PST", "ox|oxen|N;PL")
MINE = ("walk|walked|V;PST", "cat|catz|N;PL", "go|goed|V;PST", "ox|oxes|N;PL")


def frame(lines):
    return pd.DataFrame([line.split("|") for line in lines], columns=["lemma", "form", "tags"])


@pytest.fixture
def task(write, tmp_path):
    for code in ("eng", "sco"):
        write(f"task/{code}.test", *GOLD[:: 1 if code == "eng" else -1])
    return tmp_path / "task"


def score_or_error(*arguments):
    try:
        evaluation = evaluate(*arguments)
    except ReinflectError:
        return None
    return evaluation.scores["accuracy"].tolist()


TITLES = ["form", "gold", "target", "reference", "answer", "output", "prediction", "word", "x", "score", ""]


@pytest.mark.parametrize("seed", range(60))
def test_with_any_extra_column_the_score_is_unchanged_or_there_is_an_error(tmp_path, seed):
    draw = random.Random(seed)
    own = draw.choice(["prediction", "hypothesis", "guess", "output"])
    table = frame(MINE).rename(columns={"form": own})
    for title in draw.sample(TITLES, draw.randint(1, 2)):
        cells = draw.choice([frame(GOLD)["form"], frame(GOLD)["form"], [0.5, 1, 2, 3]])
        table.insert(draw.randint(0, table.shape[1]), title, cells, allow_duplicates=True)
    given = tmp_path / draw.choice(["a.tsv", "a.csv", "a.xlsx", "a.jsonl", "frame"])
    if given.suffix == ".xlsx":
        table.to_excel(given, index=False)
    elif given.suffix == ".jsonl" and table.columns.is_unique:
        table.to_json(given, orient="records", lines=True)
    else:
        table.to_csv(given, index=False, sep="," if given.suffix == ".csv" else "\t")
    assert score_or_error(frame(GOLD), given if given.suffix else table) in ([25], None)


@pytest.mark.parametrize("seed", range(24))
def test_with_any_extra_sheet_the_score_is_unchanged_or_there_is_an_error(tmp_path, seed):
    draw = random.Random(seed)
    header = draw.choice([[], ["lemma|prediction|tags"], ["lemma|form|tags"]])
    extra = draw.choice([GOLD, ["lemma|form|tags", *GOLD], ["lemma|gold|tags", *GOLD], ["Notes", "Ask Ann"]])
    book = openpyxl.Workbook()
    own = draw.choice([[*header, *MINE], [*draw.choice([[], ["prediction"]]), *frame(MINE)["form"]]])
    for lines in draw.sample([own, extra], 2):
        sheet = book.create_sheet()
        for line in lines:
            sheet.append(line.split("|"))
    book.save(tmp_path / "mine.xlsx")
    assert score_or_error(frame(GOLD), tmp_path / "mine.xlsx") in ([25], None)


NAMES = ["eng.tsv", "eng.test", "eng.gold", "eng", "eng.dev", "team_eng.txt", "eng_out.tsv", "eng.json", "x"]
FOLDERS = ["", "", "out/", "gold/", "test/", "eng/", "a/b/"]


@pytest.mark.parametrize("seed", range(40))
def test_with_any_extra_file_the_score_is_unchanged_and_the_file_named_or_there_is_an_error(
    task, write, seed
):
    draw = random.Random(seed)
    own = write("mine/" + draw.choice(["", "out/", "a/b/"]) + draw.choice(["eng.out", "us-eng.tsv"]), *MINE)
    extra = write("mine/" + draw.choice(FOLDERS) + draw.choice(NAMES), *GOLD)
    try:
        evaluation = evaluate(task, {"mine": task.parent / "mine"})
    except ReinflectError as error:
        assert str(own) in str(error)
        assert str(extra) in str(error)
    else:
        assert evaluation.scores["accuracy"].tolist() == [25]
        assert str(extra) in [entry.what for entry in evaluation.left_out]


def test_a_copy_of_gold_above_the_predictions_is_an_error_that_names_both(task, write):
    files = write("mine/eng.test", *GOLD), write("mine/out/eng.tsv", *MINE)
    with pytest.raises(ReinflectError, match=" and ".join(map(str, files))):
        evaluate(task, task.parent / "mine")


@pytest.mark.parametrize("lines", [MINE, ["walked", "catz", "goed", "oxes"]])
def test_a_copy_of_gold_is_refused_beside_predictions_that_name_no_language(task, write, lines):
    write("mine/eng.test", *GOLD)
    write("mine/notes.txt", "Run on Tuesday")
    assert "every form right" in evaluate(task, task.parent / "mine").warnings[0]
    write("mine/out.tsv", *lines)
    with pytest.raises(ReinflectError, match=r"eng.test: has gold's own forms, and .*out.tsv"):
        evaluate(task, task.parent / "mine")


def test_a_run_s_folder_gives_its_predictions_and_not_its_data(write, tmp_path):
    write("r/run.json", "{}")
    write("r/data/eng.test", *GOLD)
    write("r/predictions/dev/copy/eng.tsv", *GOLD)
    write("r/predictions/test/copy/eng.tsv", *MINE)
    write("r/predictions/test/other/eng.tsv", *GOLD)
    assert score_or_error(tmp_path / "r/data", {"copy": tmp_path / "r"}) == [25]
    assert evaluate(tmp_path / "r/data", tmp_path / "r").systems == ("copy", "other")


def test_every_team_is_scored_or_refused(task, write, tmp_path):
    write("teams/a/eng.tsv", *MINE)
    write("teams/b/b_eng.tsv", *GOLD)
    write("teams/c/results.txt", *GOLD)
    write("teams/d/eng.txt", "walked")
    with zipfile.ZipFile(tmp_path / "teams/e.zip", "w") as archive:
        archive.writestr("final/ENG-run1.tsv", "\n".join(MINE).replace("|", "\t"))
        archive.writestr("__MACOSX/final/._eng.tsv", "x")
    write("teams/f.zip", "not a zip")
    evaluation = evaluate(task, tmp_path / "teams")
    assert dict(evaluation.scores[["system", "accuracy"]].to_numpy()) == {"a": 25, "b": 100, "e": 25}
    refused = sorted(entry.what for entry in evaluation.refused)
    assert refused == [str(tmp_path / "teams" / name) for name in ("c", "d/eng.txt", "f.zip")]
    assert evaluate(task, tmp_path / "teams/e.zip").systems == ("e",)


def test_folders_of_one_name_are_different_systems(task, write):
    folders = write("X/run1/eng.tsv", *MINE).parent, write("Y/run1/sco.tsv", *MINE).parent
    assert evaluate(task, folders).systems == ("X/run1", "Y/run1")


def test_a_key_is_one_item_and_a_placeholder_is_none(write):
    gold = write("eng.gold", "dream|dreamed|V;PST", "dream|dreamt|PST;V", "go|went|V;PST", "must|?|V;PST")
    evaluation = evaluate(gold, write("mine", "dream|dreamt|V;PST", "go|goed|V;PST", "must|musted|V;PST"))
    assert evaluation.scores[["n", "correct", "extra"]].to_numpy().tolist() == [[2, 1, 0]]
    assert 'line 4: "?"' in evaluation.left_out[0].what


@pytest.mark.parametrize("line", ["{}|{} |{}", "{} | {}|{}", "{1} "])
def test_edge_spaces_are_forgiven_with_a_note_except_by_the_exact_rule(write, line):
    files = write("eng.gold", *GOLD), write("mine", *(line.format(*row.split("|")) for row in MINE))
    evaluation = evaluate(*files)
    assert evaluation.scores["accuracy"].tolist() == [25]
    assert "with a space are scored without it (eng 4)" in evaluation.warnings[0]
    if not line.startswith("{} "):
        assert evaluate(*files, exact=True).scores["accuracy"].tolist() == [0]


def test_a_list_goes_by_position_and_a_series_by_index():
    gold = frame(GOLD).set_axis([10, 20, 30, 40])
    forms = pd.Series(frame(MINE)["form"].tolist(), gold.index)
    for given in (forms.tolist(), {"s": forms.to_numpy()}, forms[::-1], forms.reset_index(drop=True)):
        assert evaluate(gold, given).items["prediction"].tolist() == forms.tolist()
    with pytest.raises(ReinflectError, match="index is not gold's"):
        evaluate(gold, forms.set_axis([4, 3, 2, 10]))


@pytest.mark.parametrize(
    "given", [7, None, [1, 2, 3, 4], {"s": 1.5}, [("a", "b", "c")], ["walked"], b"x", set("abcd")]
)
def test_what_is_no_prediction_is_refused(given):
    with pytest.raises(ReinflectError):
        evaluate(frame(GOLD), given)


def test_files_of_known_layout_are_not_recognised_again(write, caplog):
    rows = ["V;PST|lemma|form", "N;PL|tags|x"]
    with caplog.at_level(logging.WARNING):
        evaluation = evaluate(write("xx.test", *rows), write("mine", *rows), known_layout=True)
    assert evaluation.items["lemma"].tolist() == ["V;PST", "N;PL"]
    assert evaluation.scores["accuracy"].tolist() == [100]


def test_a_zip_of_one_file_needs_no_name_if_gold_is_one_language(write, tmp_path):
    with zipfile.ZipFile(tmp_path / "mine.zip", "w") as archive:
        archive.write(write("out.tsv", *MINE), "results/out.tsv")
    assert evaluate(write("eng.gold", *GOLD), tmp_path / "mine.zip").scores["accuracy"].tolist() == [25]


def test_the_json_names_what_was_left_out(cli, write):
    mine = write("mine.tsv", "lemma|form|tags|prediction", *(f"{row}|x" for row in GOLD))
    outcome = cli("eval", write("eng.gold", *GOLD), mine, "--json")
    assert [entry["what"] for entry in json.loads(outcome.out)["left_out"]] == [f'{mine}, column "form"']
    assert 'column "form"' in outcome.err
