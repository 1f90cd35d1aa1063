"""The published figures, from the real predictions."""

import runpy
from pathlib import Path

import pandas as pd
import pytest

from reinflect.scoring.evaluation import evaluate

SCRIPTS = Path(__file__).parents[2] / "eval"


@pytest.fixture(scope="module")
def task_2021(real_data):
    return evaluate(real_data / "sigmorphon2021", published=True, exact=True)


@pytest.fixture(scope="module")
def compared(task_2021, real_data):
    cells = runpy.run_path(SCRIPTS / "paper_tables.py")["comparisons"](task_2021, real_data / "expected")
    return {title: (len(own), [cell for cell in own if cell[1] != cell[2]]) for title, own in cells.items()}


def test_all_228_official_scores(compared):
    assert compared["official scores"] == (228, [])


def test_all_570_cells_of_the_papers_appendix(compared):
    assert compared["part of speech"] == (570, [])


def test_the_papers_multiword_table(compared):
    size, differing = compared["multiword lemmas"]
    assert size >= 84
    # 1702 of 1785 is 95.3501.
    assert [cell for cell in differing if cell[0].split()[1] not in ("pol", "rus", "tur")] == [
        (f"seen kmr {system}", "95.34", "95.35") for system in ("TRM", "TRM+AUG")
    ]


def test_the_default_rule_changes_twelve_official_cells(task_2021):
    assert (task_2021.scores["correct"] != task_2021.scores["correct_by_other_rule"]).sum() == 12


def test_the_2022_teams_score_as_a_line_by_line_comparison_does(real_data):
    task = real_data / "sigmorphon2022"
    scores = evaluate(task, task / "predictions", exact=True).scores.set_index(["system", "language"])
    gold = (task / "part1/development_languages/tur.gold").read_text().splitlines()
    for size in ("small", "large"):
        predicted = (task / f"predictions/cluzh/part1/tur_{size}.test").read_text().splitlines()
        assert scores.loc["cluzh", f"tur_{size}"]["correct"] == len(set(gold) & set(predicted))


def test_the_gap_between_seen_and_unseen_lemmas_is_taken_on_21_languages(real_data):
    gaps = evaluate(real_data / "sigmorphon2021", published=True).slice_gaps.query("slice == 'lemma'")
    assert set(gaps["languages"]) == {21}
    expected = {"BME": 3.03, "TRM": 16.93, "TRM+AUG": 9.69}
    assert gaps.set_index("system")["gap"][list(expected)].to_dict() == pytest.approx(expected, abs=0.005)


def test_silly_errors_are_told_apart_and_the_shares_intervals_hold_the_truth(real_data):
    script = runpy.run_path(SCRIPTS / "error_agreement.py")
    errors = script["classified"](real_data)
    assert errors.groupby("half")["agrees_on_silly"].mean().min() > 0.9
    held, widths = script["simulated"](errors, labels=200, samples=400)
    assert held.min() > 93
    assert widths.max() < 10


def test_the_2022_entrants_score_as_published(real_data):
    evaluation = evaluate(real_data / "sigmorphon2022", published=True)
    expected = pd.read_csv(real_data / "expected/published.tsv", sep="\t").query("task == '2022'")
    expected["language"] += "_" + expected["condition"]
    both = evaluation.scores.merge(expected, on=["system", "language"])
    assert len(both) == 24
    assert both["accuracy_x"].tolist() == pytest.approx(both["accuracy_y"].tolist(), abs=0.001)


def test_a_system_is_placed_among_entrants_that_published_only_scores(real_data):
    task = real_data / "conll2018"
    board = evaluate(task, {"mine": task / "task1/all/zulu-test"}, published=True, condition="low").standings
    expected = pd.read_csv(real_data / "expected/published.tsv", sep="\t")
    expected = expected.query("task == '2018' and language == 'zulu' and condition == 'low'")
    assert board["score"].tolist() == pytest.approx([100, *sorted(expected["accuracy"], reverse=True)])
    assert board["tested"].tolist() == [True] + [False] * len(expected)
