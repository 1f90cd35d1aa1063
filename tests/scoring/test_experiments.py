"""N-best lists, case, segments, wug tests and several splits."""

import json
import statistics

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from reinflect.corpus.tasks.layouts import Dataset
from reinflect.errors import ReinflectError
from reinflect.report.document import to_document
from reinflect.scoring.evaluation import evaluate
from reinflect.scoring.facts import DevScore, SystemFacts
from reinflect.scoring.ratings import correlate

GOLD = ("walk|walked|V;PST", "sing|sang|V;PST", "go|went|V;PST", "ox|oxen|N;PL")
LISTS = [["walked", "walkt"], ["singed", "sang", "sung"], ["goed", "gone", "went"], ["oxes", "ox"]]
ROWS = [
    (gold.split("|")[0], form, gold.split("|")[2], rank)
    for gold, forms in zip(GOLD, LISTS, strict=True)
    for rank, form in enumerate(forms, 1)
]
NBEST = {
    "probabilities": [f"{lemma}|{form}|{tags}|{0.5**rank}" for lemma, form, tags, rank in ROWS],
    "shuffled log-probabilities": [
        f"{lemma}|{form}|{tags}|-{rank}.5" for lemma, form, tags, rank in ROWS[::-1]
    ],
    "ranks": ["lemma,form,tags,rank", *(",".join(map(str, row)) for row in ROWS[::-1])],
    "costs": [f"{lemma}|{form}|{tags}|{rank}.5" for lemma, form, tags, rank in ROWS],
    "beam": ["|".join(f"{form}|-{at}.1" for at, form in enumerate(forms)) for forms in LISTS],
    "fairseq": [f"H-{at}|-0.1|{' '.join(form)}" for at, forms in enumerate(LISTS) for form in forms],
    "json": [json.dumps({"predictions": forms}) for forms in LISTS],
}


@pytest.mark.parametrize("name", [*NBEST, "lists"])
def test_nbest_lists_give_accuracy_at_k_and_the_mean_reciprocal_rank(write, name):
    evaluation = evaluate(
        write("eng.gold", *GOLD), {"s": write("out", *NBEST[name]) if name in NBEST else LISTS}
    )
    average = evaluation.nbest.query("language == ''")
    assert evaluation.scores["accuracy"].tolist() == [25]
    assert average[["k", "accuracy"]].to_numpy().tolist() == [[1, 25], [2, 50], [3, 75]]
    assert average["mrr"].iloc[-1] == pytest.approx((1 + 1 / 2 + 1 / 3) / 4)
    assert not evaluation.left_out


def test_ignoring_case_shows_in_the_signature(write):
    files = (
        write("deu.gold", "Fuß|Füße|N;PL", "Tag|Tage|N;PL"),
        write("out", "fuß|FÜSSE|N;PL", "Tag|tags|N;PL"),
    )
    evaluation = evaluate(*files, ignore_case=True)
    assert evaluation.scores[["correct", "levenshtein"]].to_numpy().tolist() == [[1, 0.5]]
    assert "case:ignored" in evaluation.signature
    assert "case" not in evaluate(*files).signature


def test_segments_are_the_units_of_distance_and_of_patterns(write):
    gold = write("eng.gold", "g ɑː s t|g ɑː s t ɪ d|V;PST", "r aɪ d|r əʊ d|V;PST")
    train = write("eng.train", "w eɪ t|w eɪ t ɪ d|V;PST", "h aɪ d|h ɪ d|V;PST")
    mine = write("out", "g  ɑː s t ɪ d", "r ɪ d")
    evaluation = evaluate(gold, mine, train=train, segments=True)
    (error,) = evaluation.errors.itertuples()
    assert (error.prediction, error.distance, error.error_kind, error.multiword) == (
        "r ɪ d",
        1,
        "wrong_class",
        "",
    )
    assert "1aɪ2, 1ɪ2" in error.evidence
    assert "units:segments" in evaluation.signature
    assert "segments=True" in evaluate(gold, mine).warnings[0]


@pytest.fixture
def wugs():
    random = np.random.default_rng(0)
    rows = [(f"w{at}", f"w{at}{end}", "V;PST") for at in range(40) for end in ("ed", "t")]
    table = pd.DataFrame(rows, columns=["lemma", "form", "tags"]).assign(rating=random.integers(1, 8, 80))
    return table.assign(log_probability=(table["rating"] + random.normal(0, 3, 80) - 30).round())


def test_a_wug_test_agrees_with_scipy(wugs):
    scores = wugs.drop(columns="rating").sample(frac=1, random_state=0)
    (found,) = correlate(wugs.drop(columns="log_probability"), scores).table.itertuples()
    by_lemma = wugs[["rating", "log_probability"]].to_numpy().reshape(40, 2, 2)
    draws = np.random.default_rng(1).integers(40, size=(500, 40))
    resampled = [stats.spearmanr(by_lemma[draw].reshape(-1, 2)).statistic for draw in draws]
    assert found.spearman == pytest.approx(stats.spearmanr(wugs["rating"], wugs["log_probability"]).statistic)
    assert [found.low, found.high] == pytest.approx(np.percentile(resampled, [2.5, 97.5]), abs=0.04)


def test_eval_never_takes_rated_forms_for_gold_nor_ratings_for_scores(wugs, cli, tmp_path):
    rated, scored = tmp_path / "eng.judgements", tmp_path / "scored.tsv"
    wugs.iloc[:, :4].to_csv(rated, sep="\t", header=False, index=False)
    wugs.to_csv(scored, sep="\t", header=False, index=False)
    expected = stats.spearmanr(wugs["rating"], wugs["log_probability"]).statistic
    for files in ([rated, scored], [scored]):
        (found,) = json.loads(cli("eval", *files, "--json").out)["correlations"]
        assert (found["n"], found["spearman"]) == (80, pytest.approx(expected))
    assert f"{expected:.3f}" in cli("eval", rated, scored, "--out", tmp_path / "out").out
    assert (tmp_path / "out/report.html").is_file()
    assert "has no column of scores" in cli("eval", rated, rated).err
    with pytest.raises(ReinflectError, match="cannot be gold"):
        evaluate(rated, rated)


def test_several_splits_give_a_mean_and_a_spread_and_facts_reach_the_json(write):
    right, datasets, mine = {1: 2, 2: 5, 3: 8}, [], {}
    for split, count in right.items():
        rows = [f"w{at}|w{at}s|N;PL" for at in range(5 * split, 5 * split + 10)]
        datasets.append(Dataset(f"s{split}", "xx", gold=write(f"s{split}.test", *rows), split=split))
        mine[f"s{split}"] = [row.split("|")[1] if at < count else "x" for at, row in enumerate(rows)]
    facts = SystemFacts(1.5, ("small",), variants=(DevScore("k=1", {"k": 1}, 40.0, chosen=True),))
    evaluation = evaluate(datasets, {"mine": mine}, facts={"mine": facts})
    found = evaluation.splits.query("language == 'xx'").iloc[0]
    assert (found.splits, found.accuracy, found.sd) == (3, 50, pytest.approx(statistics.stdev([20, 50, 80])))
    assert str(evaluation.extent) == "1 language in 3 data sets (20 items)"
    assert to_document(evaluation)["facts"]["mine"]["variants"][0]["dev_accuracy"] == 40
