"""Shares of the error classes, without labels and from a labelled sample."""

import numpy as np
import pytest
from statsmodels.stats.proportion import proportion_confint

from reinflect.report.document import to_document
from reinflect.scoring.evaluation import evaluate
from reinflect.scoring.labels import draw_by_kind
from reinflect.scoring.summaries.error_shares import stratified_shares


@pytest.fixture
def shares(write, tmp_path):
    """In each language, 30 errors have another affix and 10 have no form. Takes the first's labels."""

    def run(labels, languages=("aa",)):
        for code in languages:
            write(f"gold/{code}.test", *(f"word{at}|word{at}s|N;PL" for at in range(40)))
            write(f"mine/{code}.txt", *(f"word{at}en" if at < 30 else "" for at in range(40)))
        rows = [
            f"aa,word{at},N;PL,{f'word{at}en' if at < 30 else ''},{label}" for at, label in labels.items()
        ]
        files = [write("labels.csv", "language,lemma,tags,prediction,label", *rows)] if rows else []
        return to_document(evaluate(tmp_path / "gold", tmp_path / "mine", labels=files))["systems"]["mine"]

    return run


def test_without_labels_allomorphy_and_target_are_one_share(shares):
    found = shares({})
    assert found["error_shares"] is None
    assert found["automatic_shares"] == {
        "errors": 40,
        "silly": 25,
        "spelling": 0,
        "undecided": 75,
        "target_at_least": 0,
    }


def test_labels_speak_for_the_unlabelled_errors_of_their_kind(shares):
    found = shares({0: "target", 1: "target", 2: "allomorphy", 30: "silly"})["error_shares"]
    assert {name: each["share"] for name, each in found.items()} == pytest.approx(
        {"target": 50, "allomorphy": 25, "silly": 25, "spelling": 0}
    )
    assert found["target"]["low"] < 30 < 60 < found["target"]["high"]


def test_with_every_error_labelled_nothing_is_left_to_estimate(shares):
    found = shares({at: "target" if at % 4 else "silly" for at in range(40)})["error_shares"]
    assert found["target"] == pytest.approx({"share": 75, "low": 75, "high": 75})


def test_labels_of_one_language_do_not_speak_for_another(shares):
    found = shares(dict.fromkeys(range(40), "target"), ("aa", "bb"))["error_shares"]
    assert found["target"] == pytest.approx({"share": 50, "low": 50, "high": 100})


def test_one_large_stratum_has_wilsons_interval():
    classes, labelled = (np.arange(100_000) % 5 > 0).astype(int), np.arange(100_000) < 50
    _, low, high = stratified_shares(np.zeros(100_000, int), classes, labelled)
    assert (low[0], high[0]) == pytest.approx(
        100 * np.array(proportion_confint(10, 50, method="wilson")), abs=0.01
    )


def test_a_sample_has_two_of_each_kind_and_then_follows_their_sizes():
    kinds = np.repeat([0, 1, 2], [600, 300, 3])
    assert np.bincount(kinds[draw_by_kind(kinds, 92, seed=0)]).tolist() == [60, 30, 2]
