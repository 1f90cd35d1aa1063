"""Gaps on the same languages, items that data sets share, and intervals that agree with their tests."""

import numpy as np
import pytest
from statsmodels.stats.proportion import confint_proportions_2indep

from reinflect.scoring.evaluation import evaluate


def rows(numbers, tags="N;PL"):
    return [f"w{at}|w{at}s|{tags}" for at in numbers]


def answers(n, right):
    return [f"w{at}s" if at in right else "x" for at in range(n)]


@pytest.fixture
def lemma_gap(write, tmp_path):
    """Takes, for each language, its size, how many of its first lemmas train has, and the right items."""

    def run(**languages):
        for code, (n, seen, right) in languages.items():
            write(f"task/{code}.test", *rows(range(n)))
            write(f"task/{code}.train", *rows(range(seen), "N;SG"))
            write(f"mine/{code}.txt", *answers(n, right))
        return evaluate(tmp_path / "task", tmp_path / "mine").slice_gaps.query("slice == 'lemma'").iloc[0]

    return run


def test_a_gap_leaves_out_the_languages_that_have_one_side_only(lemma_gap):
    gap = lemma_gap(aa=(20, 10, range(15)), bb=(11, 10, range(8)), cc=(10, 10, range(1)))
    assert (gap.a, gap.b, gap.languages, gap.n_a, gap.n_b) == ("seen", "unseen", 2, 20, 11)
    assert (gap.accuracy_a, gap.accuracy_b, gap.gap) == (90, 25, 65)
    assert gap.pooled == pytest.approx(100 * (18 / 20 - 5 / 11))


def test_a_gaps_interval_is_newcombes(lemma_gap):
    gap = lemma_gap(aa=(50, 30, range(3, 38)))
    expected = 100 * np.array(confint_proportions_2indep(27, 30, 8, 20, method="newcomb"))
    assert (gap.low, gap.high) == pytest.approx(expected)
    assert (gap.pooled_low, gap.pooled_high) == pytest.approx(expected)


@pytest.fixture
def sized(write, tmp_path):
    """Two languages of 60 items. Takes for each system and training size the items that it gets right."""

    def run(folder, systems):
        for code in ("xx", "yy"):
            write(f"{folder}/task/{code}.test", *rows(range(60), "N;PL" if code == "xx" else "V;PST"))
            for system, sizes in systems.items():
                for size, right in sizes.items():
                    write(f"{folder}/task/{code}_{size}.train", *rows(range(100, 100 + size)))
                    write(f"{folder}/{system}/{code}_{size}.txt", *answers(60, right))
        return evaluate(tmp_path / folder / "task", [tmp_path / folder / name for name in systems])

    return run


def test_more_training_sizes_on_the_same_items_are_no_more_evidence(sized):
    one, three = (
        sized(folder, {"a": dict.fromkeys(sizes, range(40)), "b": dict.fromkeys(sizes, range(8, 45))})
        for folder, sizes in (("one", [5]), ("three", [5, 10, 20]))
    )
    figures = ["difference", "low", "high", "p"]
    assert three.macro_comparisons[figures].to_numpy() == pytest.approx(one.macro_comparisons[figures])
    ends = ["low", "high", "micro_low", "micro_high", "languages"]
    assert three.leaderboard[ends].to_numpy() == pytest.approx(one.leaderboard[ends])
    assert str(three.extent) == "2 languages in 6 data sets (120 items)"


def test_a_learning_curve_runs_in_numeric_order_and_its_gaps_are_paired(sized):
    evaluation = sized("curve", {"a": {100: range(45), 9: range(15), 20: range(30)}})
    average = evaluation.curves.query("language == ''")
    assert average[["train_size", "accuracy"]].to_numpy().tolist() == [[9, 25], [20, 50], [100, 75]]
    gap = evaluation.slice_gaps.query("slice == 'condition' and a == '100' and b == '20'").iloc[0]
    half = 196 * np.sqrt(0.25 * 0.75 / 120)
    assert (gap.languages, gap.gap) == (2, 25)
    assert (gap.low, gap.high) == pytest.approx((25 - half, 25 + half), abs=0.01)


@pytest.mark.parametrize("systems", [4, 12], ids=["resampled", "normal limit"])
@pytest.mark.parametrize("seed", range(3))
def test_an_interval_excludes_zero_just_where_its_p_is_significant(scored, systems, seed):
    random, sizes = np.random.default_rng(seed), {"aa": 300, "bb": 200}
    right = {
        f"s{at}": {code: set(np.flatnonzero(random.random(n) < skill)) for code, n in sizes.items()}
        for at, skill in enumerate(np.linspace(0.6, 0.75, systems))
    }
    evaluation = scored(sizes, right)
    tests = evaluation.macro_comparisons
    assert 0 < (tests["p_holm"] < 0.05).sum() < len(tests)
    for ending in ("", "_holm"):
        excludes = (tests[f"low{ending}"] > 0) | (tests[f"high{ending}"] < 0)
        assert excludes.tolist() == (tests[f"p{ending}"] < 0.05).tolist()
    lead = evaluation.lead
    assert lead["system"].tolist() == evaluation.leaderboard["system"].tolist()[1:]
    assert (lead["low"] > 0).tolist() == lead["significant"].tolist()


def test_a_seed_that_lacks_a_language_is_not_averaged(scored):
    systems = {"a@1": {"aa": range(4), "bb": range(6)}, "a@2": {"aa": range(10)}}
    evaluation = scored({"aa": 10, "bb": 10}, systems | {"b": {"aa": range(6), "bb": range(6)}})
    board = evaluation.leaderboard.set_index("system")
    assert board.loc["a", ["macro", "seeds", "seeds_given"]].tolist() == [50, 1, 2]
    assert evaluation.lead[["leader", "difference"]].to_numpy().tolist() == [["b", pytest.approx(10)]]
