"""Averages, seeds, phases, tests and ranks, on systems whose right answers are chosen by hand."""

import math

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from statsmodels.stats.contingency_tables import mcnemar
from statsmodels.stats.multitest import multipletests

from reinflect.scoring.evaluation import evaluate


def test_macro_averages_languages_and_micro_items(scored):
    board = scored({"aa": 10, "bb": 30}, {"s": {"aa": range(10), "bb": range(15)}}).leaderboard.iloc[0]
    assert (board.macro, board.micro) == (75, 62.5)
    assert board.low < 75 < board.high


def test_the_macro_interval_is_close_to_a_bootstrap(scored):
    board = scored({"aa": 200, "bb": 400}, {"s": {"aa": range(150), "bb": range(100)}}).leaderboard.iloc[0]
    samples = [np.arange(200) < 150, np.arange(400) < 100]
    expected = stats.bootstrap(
        samples, lambda a, b, axis: 50 * (a.mean(axis) + b.mean(axis)), method="percentile", random_state=0
    )
    assert (board.low, board.high) == pytest.approx(tuple(expected.confidence_interval), abs=0.4)


def test_a_system_that_lacks_a_language_is_marked_and_has_no_average(scored, caplog):
    systems = {"full": {"aa": range(8), "bb": range(2)}, "part": {"aa": range(7)}}
    evaluation = scored({"aa": 10, "bb": 10}, systems)
    part = evaluation.leaderboard.iloc[-1]
    assert (part.system, part.complete) == ("part", False)
    assert all(map(math.isnan, (part.macro, part.micro, part.place)))
    assert evaluation.macro_comparisons.empty
    assert evaluation.macro_slices.query("system == 'part'")["macro"].isna().all()
    assert evaluation.on_shared_languages.leaderboard["macro"].tolist() == [80, 70]
    assert "part lacks bb" in caplog.text


def test_mcnemar_and_holm_agree_with_statsmodels(scored):
    systems = {"a": {"aa": range(30), "bb": range(20)}, "b": {"aa": range(12, 34), "bb": range(1, 22)}}
    tests = scored({"aa": 40, "bb": 30}, systems).comparisons
    expected = [
        mcnemar([[0, only_a], [only_b, 0]], exact=True).pvalue for only_a, only_b in [(12, 4), (1, 2)]
    ]
    assert tests[["only_a", "only_b"]].to_numpy().tolist() == [[12, 4], [1, 2]]
    assert tests["p"].tolist() == pytest.approx(expected)
    assert tests["p_holm"].tolist() == pytest.approx(multipletests(expected, method="holm")[1].tolist())


@pytest.mark.parametrize("bystanders", [0, 12], ids=["resampled", "normal limit"])
def test_the_macro_test_agrees_with_resampling_items_and_gives_1_for_twins(scored, bystanders):
    random = np.random.default_rng(0)
    sizes = {"aa": 600, "bb": 300}
    right = {
        name: {language: random.random(n) < 0.7 for language, n in sizes.items()}
        for name in ["a", "b", *(f"x{at}" for at in range(bystanders))]
    }
    right["twin"] = right["a"]
    systems = {
        name: {language: set(np.flatnonzero(mask)) for language, mask in own.items()}
        for name, own in right.items()
    }
    tests = scored(sizes, systems).macro_comparisons.set_index(["a", "b"])
    gaps = [right["a"][language].astype(int) - right["b"][language] for language in sizes]
    resampled = sum(50 * random.choice(gap, (4000, len(gap))).mean(axis=1) for gap in gaps)
    ours = tests.loc["a", "b"]
    assert ours.difference == pytest.approx(sum(50 * gap.mean() for gap in gaps))
    assert [ours.low, ours.high] == pytest.approx(np.percentile(resampled, [2.5, 97.5]).tolist(), abs=0.35)
    assert ours.p == pytest.approx(2 * min((resampled <= 0).mean(), (resampled >= 0).mean()), abs=0.05)
    assert tests.loc["a", "twin"].tolist() == pytest.approx([0, 0, 0, 1, 1, 0, 0], abs=1e-9)


@pytest.mark.parametrize("ahead", [2, 3, 4, 5])
def test_on_ten_items_the_macro_test_is_close_to_the_exact_one(scored, ahead):
    systems = {"a": {"aa": range(ahead), "bb": range(2)}, "b": {"aa": (), "bb": ()}}
    test = scored({"aa": 5, "bb": 5}, systems).macro_comparisons.iloc[0]
    exact = stats.binomtest(0, ahead + 2).pvalue
    assert exact <= test.p <= exact + 0.012
    assert (test.low > 0) == (exact < 0.05)
    assert test.high <= 100


def test_systems_not_significantly_worse_share_a_rank_and_firsts_order_them(scored):
    systems = {
        "steady": {"aa": range(180), "bb": range(150), "cc": range(150)},
        "close": {"aa": range(177), "bb": range(120), "cc": range(120)},
        "spiky": {"aa": range(140), "bb": range(118), "cc": range(200)},
    }
    evaluation = scored(dict.fromkeys(("aa", "bb", "cc"), 200), systems)
    ranks = evaluation.ranks.pivot(index="system", columns="language", values="rank").T.to_dict("list")
    assert ranks == {"steady": [1, 1, 2], "close": [1, 2, 3], "spiky": [3, 2, 1]}
    assert dict(evaluation.leaderboard[["system", "place"]].to_numpy()) == {
        "steady": 1,
        "close": 2,
        "spiky": 2,
    }


def test_seeds_are_one_system_with_a_mean_and_a_spread(scored):
    systems = {
        "m@1": {"aa": range(6)},
        "m@2": {"aa": range(8)},
        "m@3": {"aa": range(10)},
        "copy": {"aa": range(1)},
    }
    evaluation = scored({"aa": 10}, systems)
    best = evaluation.leaderboard.iloc[0]
    assert (best.system, best.seeds, best.macro, best.sd) == ("m", 3, 80, 20)
    assert evaluation.comparisons[["a", "b"]].to_numpy().tolist() == [[f"m@{seed}", "copy"] for seed in "123"]
    assert evaluation.macro_comparisons["difference"].tolist() == pytest.approx([70])


def test_families_phases_and_the_gaps_between_them(scored, write):
    phases = write(
        "phases.tsv", "aa|development|F", "bb|development|G", "cc|generalization|F", "dd|generalization|H"
    )
    right = {"aa": range(10), "bb": range(8), "cc": range(7), "dd": range(3)}
    evaluation = scored(dict.fromkeys(right, 10), {"s": right}, phases=phases)
    assert dict(evaluation.groups[["group", "macro"]].to_numpy()) == {
        "development": 90,
        "generalization": 50,
        "generalization, related": 70,
        "generalization, unrelated": 30,
        "F": 85,
        "G": 80,
        "H": 30,
    }
    assert evaluation.gaps["gap"].tolist() == [40, 20, 60, 40]


def test_tables_work_as_files_do_and_the_signature_follows_the_data():
    gold = pd.DataFrame({"lemma": ["cat", "ox"], "form": ["cats", "oxen"], "tags": "N;PL"})
    evaluation = evaluate(gold, {"table": gold, "series": gold["lemma"] + "s"})
    assert evaluation.scores["accuracy"].tolist() == [100, 50]
    others = evaluate(gold[:1], gold), evaluate(gold, gold, exact=True), evaluate(gold, gold, train=gold)
    assert evaluate(gold, gold).signature == evaluation.signature
    assert len({other.signature for other in (evaluation, *others)}) == 4
