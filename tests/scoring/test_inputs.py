"""Finding gold, training files and predictions."""

import pytest

from reinflect.corpus.tasks.records import TASKS
from reinflect.errors import ReinflectError
from reinflect.scoring.evaluation import evaluate

GOLD = ("cat|cats|N;PL", "dog|dogs|N;PL")
COVERED = ("cat|N;PL", "dog|N;PL")
TRAIN = ("cat|cat|N;SG", "ox|oxen|N;PL")
GOLD_2023 = ("cat|N;PL|cats", "dog|N;PL|dogs")
# The task's files, the prediction's file, and the data set's name.
YEARS = {
    "2017": (
        {"all/task1/welsh-train-low": TRAIN, "answers/task1/welsh-uncovered-test": GOLD},
        "welsh-low-out",
        "welsh-low",
    ),
    "2018": (
        {"task1/all/old-irish-train-high": TRAIN, "task1/all/old-irish-test": GOLD},
        "old-irish-high-out",
        "old-irish-high",
    ),
    "2020": (
        {
            "DEVELOPMENT-LANGUAGES/x/ctp.trn": TRAIN,
            "DEVELOPMENT-LANGUAGES/x/ctp.tst": COVERED,
            "GOLD-TEST/ctp.tst": GOLD,
        },
        "ctp.tst.hyp",
        "ctp",
    ),
    "2021": (
        {
            "part1/surprise_languages/vro.train": TRAIN,
            "part1/surprise_languages/vro.test": COVERED,
            "part1/ground-truth/vro.test": GOLD,
        },
        "part1/vro.test",
        "vro",
    ),
    "2023": ({"data/heb_unvoc.trn": TRAIN, "data/heb_unvoc.tst": GOLD_2023}, "heb_unvoc.out", "heb_unvoc"),
}


def seen(evaluation):
    return dict(evaluation.slices.query("slice == 'lemma' and value == 'seen'")[["language", "n"]].to_numpy())


@pytest.mark.parametrize("year", YEARS)
def test_a_tasks_folder_is_enough(write, tmp_path, year):
    files, prediction, name = YEARS[year]
    for path, lines in files.items():
        write(f"task/{path}", *lines)
    write(f"mine/{prediction}", *GOLD)
    evaluation = evaluate(tmp_path / "task", tmp_path / "mine")
    assert (evaluation.systems, seen(evaluation)) == (("mine",), {name: 1})


@pytest.fixture
def task_2022(write, tmp_path):
    write("task/tur_small.train", *TRAIN)
    write("task/tur_large.train", *TRAIN, "dog|dog|N;SG")
    write("task/tur.gold", *GOLD)
    return tmp_path / "task"


def test_each_2022_prediction_meets_its_own_training_file(task_2022, write, tmp_path):
    write("mine/tur_small.test", "cats", "dog")
    write("mine/tur_large.test", *GOLD)
    evaluation = evaluate(task_2022, tmp_path / "mine")
    assert seen(evaluation) == {"tur_large": 2, "tur_small": 1}
    assert dict(evaluation.groups.query("grouping == 'condition'")[["group", "macro"]].to_numpy()) == {
        "large": 100,
        "small": 50,
    }


def test_a_prediction_that_names_no_training_size_is_not_guessed_at(task_2022, write):
    path = write("mine/tur.test", *GOLD)
    for given in (path, path.parent):
        with pytest.raises(ReinflectError, match="cannot tell which of tur_large and tur_small"):
            evaluate(task_2022, given)
        assert seen(evaluate(task_2022, given, languages=["tur_small"])) == {"tur_small": 1}


@pytest.fixture
def gold(write, tmp_path):
    write("gold/aa.tsv", *GOLD)
    write("gold/bb.tsv", *GOLD)
    return tmp_path / "gold"


def test_folders_are_matched_by_language_code(gold, write, tmp_path):
    write("train/aa.train", *TRAIN)
    write("train/bb.train", TRAIN[1])
    write("mine/README.md", "notes")
    write("mine/aa.decode.dev.tsv", "x")
    write("mine/aa.decode.test.tsv", *GOLD)
    write("mine/bb_predictions.txt", *GOLD)
    assert seen(evaluate(gold, tmp_path / "mine", train=tmp_path / "train")) == {"aa": 1, "bb": 0}


def test_systems_are_named_after_their_files_and_folders(gold, write, tmp_path):
    files = [
        write(f"runs/{system}/{language}.tsv", *GOLD) for system in ("x", "y") for language in ("aa", "bb")
    ]
    assert evaluate(gold, files).systems == ("x", "y")
    flat = [write(name, *GOLD) for name in ("aa/x.tsv", "bb/x.tsv", "y_aa.tsv", "y_bb.tsv")]
    assert evaluate(gold, flat).leaderboard[["system", "languages"]].to_numpy().tolist() == [
        ["x", 2],
        ["y", 2],
    ]
    assert evaluate(gold, tmp_path / "runs").systems == ("x", "y")
    assert evaluate(gold / "aa.tsv", [write("aa.one", *GOLD), write("aa.two", *GOLD)]).systems == (
        "aa.one",
        "aa.two",
    )


def test_a_system_may_name_its_file_for_each_language(gold, write):
    files = {"aa": write("first", *GOLD), "bb": write("second", "cats", "dog")}
    assert evaluate(gold, {"mine": files}).scores["correct"].tolist() == [2, 1]
    with pytest.raises(ReinflectError, match="mine predicts zz"):
        evaluate(gold, {"mine": {"zz": files["aa"]}})


def test_two_single_files_name_the_language_after_gold(write):
    evaluation = evaluate(write("gold.tsv", *GOLD), write("lstm.tsv", *GOLD))
    assert (evaluation.languages, evaluation.systems) == (["gold"], ("lstm",))


def test_a_language_that_nobody_predicted_is_left_out_with_a_warning(gold, write, caplog):
    evaluation = evaluate(gold, write("mine/aa.tsv", *GOLD))
    assert (evaluation.languages, evaluation.unscored_languages) == (["aa"], ("bb",))
    assert "left out" in caplog.text


@pytest.mark.parametrize(
    ("files", "message"),
    [(["zz.tsv"], "no predictions for aa and bb"), (["aa.one", "aa.two"], "several files for aa")],
)
def test_a_folder_without_a_clear_file_is_an_error(gold, write, tmp_path, files, message):
    for name in files:
        write(f"mine/{name}", *GOLD)
    with pytest.raises(ReinflectError, match=message):
        evaluate(gold, tmp_path / "mine")


def test_the_dev_split_can_be_scored(write, tmp_path):
    write("task/aa.dev", *GOLD)
    mine = write("mine/aa.dev", *GOLD).parent
    with pytest.raises(ReinflectError, match='split="dev"'):
        evaluate(tmp_path / "task", mine)
    assert evaluate(tmp_path / "task", mine, split="dev").scores["correct"].tolist() == [2]


def test_the_published_systems_join_on_the_users_languages(write, tmp_path):
    for language in ("kod", "vro"):
        write(f"task/part1/ground-truth/{language}.test", *GOLD)
        for folder in TASKS["2021"].predictions.values():
            write(f"task/{folder}/{language}.test", GOLD[0], "dog|dog|N;PL")
    evaluation = evaluate(tmp_path / "task", write("mine/kod.tsv", *GOLD), published=True)
    assert evaluation.languages == ["kod"]
    assert evaluation.leaderboard["macro"].tolist() == [100] + [50] * 6
    assert evaluation.slices.query("system == 'mine' and value == 'all_failed'")["correct"].tolist() == [1]


def test_a_condition_is_ranked_by_its_task_s_own_average(write, tmp_path):
    for code, n in ("ang", 2), ("tur", 8):
        rows = [f"w{at}|w{at}s|N;PL" for at in range(n)]
        write(f"task/part1/development_languages/{code}.gold", *rows)
        write(f"task/part1/development_languages/{code}_small.train", *TRAIN)
        write(f"task/predictions/ubc/part1/{code}_small.test", *(rows if code == "tur" else ["x"] * n))
        write(f"mine/{code}_small.test", *(f"w{at}s" if at < 3 else "x" for at in range(n)))
    write("task/part1/development_languages/tur_large.train", *TRAIN)
    evaluation = evaluate(tmp_path / "task", tmp_path / "mine", published=True, condition="small")
    assert evaluation.leaderboard[["system", "score"]].to_numpy().tolist() == [["UBC", 80], ["mine", 50]]
    assert evaluation.macro_comparisons["difference"].tolist() == pytest.approx([-30])
    assert evaluation.standings[["system", "place", "own"]].to_numpy().tolist() == [
        ["UBC", 1, False],
        ["mine", 2, True],
    ]
    with pytest.raises(ReinflectError, match="Did you mean small"):
        evaluate(tmp_path / "task", tmp_path / "mine", condition="smal")


def test_where_nothing_was_published_the_scores_come_with_a_note(write, tmp_path):
    write("task/part1/data/eng.tst", *GOLD_2023)
    evaluation = evaluate(tmp_path / "task", write("mine/eng.tsv", *GOLD), published=True)
    assert evaluation.systems == ("mine",)
    assert "entrants of 2023 are at hand" in evaluation.left_out[0].why


@pytest.mark.parametrize("named", ["", "answers/task2", "answers/task2/english-uncovered-test"])
def test_paradigm_completion_scores_only_the_hidden_cells(write, tmp_path, named):
    write(
        "task/answers/task2/english-uncovered-test", "go|goes|V;3;SG", "go|went|V;PST", "go|going|V.PTCP;PRS"
    )
    for folder in ("answers", "all"):
        write(f"task/{folder}/task2/english-covered-test", "go|goes|V;3;SG", "go||V;PST", "go||V.PTCP;PRS")
    write("task/all/task2/english-train-low", *TRAIN)
    for lines in (["goes", "goed", "going"], ["go|going|V.PTCP;PRS", "go|goed|V;PST"]):
        scores = evaluate(tmp_path / "task" / named, write("english-low-out", *lines)).scores
        assert scores[["n", "correct", "missing", "extra"]].to_numpy().tolist() == [[2, 1, 0, 0]]


def test_a_team_without_a_usable_file_does_not_stop_the_only_other(gold, write, tmp_path):
    folders = write("a/aa.tsv", *GOLD).parent, write("b/results.txt", *GOLD).parent
    evaluation = evaluate(gold, folders)
    assert (evaluation.systems, [entry.what for entry in evaluation.refused]) == (("a",), [str(folders[1])])
