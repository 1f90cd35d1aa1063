import shutil

import pytest

from reinflect.corpus.tasks.layouts import survey
from reinflect.corpus.tasks.published import (
    published_predictions,
    published_scores,
    require_published,
    task_of,
)
from reinflect.corpus.tasks.records import TASKS
from reinflect.corpus.tasks.sources import languages_of, read_facts
from reinflect.errors import ReinflectError


@pytest.fixture(autouse=True)
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("REINFLECT_CACHE", str(tmp_path / "cache"))


@pytest.mark.parametrize("task", TASKS.values(), ids=TASKS)
def test_every_file_of_a_task_is_found_and_the_task_is_recognised(task, write, tmp_path):
    parts = list(languages_of(task).values())[::7]
    for part in parts:
        gold = task.gold.format(code=part.language, folder=part.folder)
        for path in part.paths:
            covered = path != gold and any(word in path.rpartition("/")[2] for word in ("test", "tst"))
            write(f"task/{path}", "a|N;PL" if covered else "a|b|N;PL")
    datasets = survey(tmp_path / "task").datasets
    used = {path for each in datasets for path in (*each.files, each.covered_dev, each.transfer) if path}
    assert used == {tmp_path / "task" / path for part in parts for path in part.paths}
    assert all(each.train and each.dev and each.gold and each.covered for each in datasets)
    assert {each.condition for each in datasets} == set(task.conditions or [""])
    assert {each.completion for each in datasets} == {task.completion}
    assert task_of(datasets) is task
    assert published_scores(task, datasets).empty  # they are not scores on this gold


@pytest.mark.parametrize(
    ("name", "condition", "winner", "average"),
    [
        ("2017", "high", "UE-LMU-1", 95.32),
        ("2017-paradigms", "low", "LMU-2", 67.76),
        ("2018", "high", "uzh-01", 96.00),
    ],
)
def test_the_stored_scores_give_the_papers_winning_averages(name, condition, winner, average):
    scores = [float(row[winner]) for row in read_facts(f"{name}-scores") if row["condition"] == condition]
    assert sum(scores) / len(scores) == pytest.approx(average, abs=0.005)


@pytest.mark.parametrize(
    ("gold", "message"),
    [
        ("mine/kod.test", "these are none of them"),
        ("ground-truth/kod.test", "reinflect fetch 2021"),
        ("GOLD-TEST/gsw.tst", "neither predictions nor scores of the entrants of 2020"),
        ("all/zulu-test", "other gold files"),
    ],
)
def test_where_nothing_is_at_hand_it_says_why(write, gold, message):
    with pytest.raises(ReinflectError, match=message):
        require_published(survey(write(gold, "a|b|N;PL")).datasets)


def test_each_condition_has_its_own_predictions(write, tmp_path):
    for name in ("ang_small.train", "ang_large.train", "ang.gold"):
        write(f"part1/development_languages/{name}", "a|b|N;PL")
    small = write("predictions/ubc/part1/ang_small.test", "a|b|N;PL")
    found = published_predictions(TASKS["2022"], survey(tmp_path / "part1").datasets)
    assert found == {"UBC": {"ang_small": small}}


def test_official_gold_is_known_wherever_it_lies(real_data, tmp_path):
    shutil.copy(real_data / "conll2017/all/task1/welsh-train-low", tmp_path)
    gold = (real_data / "conll2017/answers/task1/welsh-uncovered-test").read_bytes()
    (tmp_path / "welsh.gold").write_bytes(gold.replace(b"\n", b"\r\n"))
    datasets = survey(tmp_path).datasets
    scores = published_scores(require_published(datasets), datasets)
    assert set(scores["dataset"]) == {"welsh-low"} and "baseline" in set(scores["system"])
