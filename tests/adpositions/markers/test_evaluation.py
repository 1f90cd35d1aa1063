import json
from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from reinflect.adpositions.markers.evaluation import best_mapping
from reinflect.adpositions.markers.pca import bernoulli_pca


def table(write, name, cells):
    return write(name, "ref|position|markers", *(f"A 1:{n}|2|{cell}" for n, cell in enumerate(cells, 1)))


def test_the_scores_of_a_worked_example(cli, write):
    gold = table(
        write, "gold.tsv", ["-da", "-da", "-da", "di, atas", "trueZero", "nonSpatialRelation", "noTEGN"]
    )
    guess = table(write, "guess.tsv", ["-de", "-de", "-te", "di", "∅", "-de", "∅"])
    result = json.loads(cli("markers", "eval", gold, guess, "--json").out)
    # -da maps to -de only: 2 hits, and 1 for di. Five markers were extracted, and five annotated.
    assert result["markers"] == {"precision": 60, "recall": 60, "f1": 60}
    assert result["zeros"] == pytest.approx({"precision": 100, "recall": 50, "f1": 200 / 3})


@given(st.lists(st.tuples(st.sets(st.sampled_from("abc")), st.sets(st.sampled_from("wxyz"))), max_size=12))
def test_no_mapping_beats_the_best_one(items):
    def hits(mapping):
        return sum(mapping.get(marker) in found for gold, found in items for marker in gold)

    best = best_mapping([gold for gold, _ in items], [found for _, found in items])
    assert len(set(best.values())) == len(best)
    assert hits(best) == max(hits(dict(zip("abc", order, strict=True))) for order in permutations("wxyz", 3))


def test_gold_without_positions_is_matched_by_its_phrases(cli, corpus, write, tmp_path):
    cli("markers", "extract", corpus["english"], corpus["zeroing"], "-o", tmp_path / "found.tsv")
    marker = {"in": "LOC", "to": "0", "from": "ABL", "on": "SUP"}
    verses = [line.rstrip(".").split("\t") for line in corpus.lines("english")[:60]]
    rows = [
        f"{ref},{preposition},{text.split()[-1]},{marker[preposition]}"
        for ref, text in verses
        if (preposition := corpus.prepositions.get(ref))
    ]
    gold = write("gold.csv", "ref,preposition,ground,markers", *rows)
    result = json.loads(cli("markers", "eval", gold, tmp_path / "found.tsv", "--json").out)
    assert (result["markers"]["f1"], result["zeros"]["f1"]) == (100, 100)


def test_a_missing_seed_is_a_miss_and_no_zero_is_not_available(cli, write):
    outcome = cli("markers", "eval", table(write, "g.tsv", "aa"), table(write, "p.tsv", "x"), "--json")
    result = json.loads(outcome.out)
    assert (result["markers"]["recall"], result["zeros"]["f1"]) == (50, None)
    assert "lacks 1 gold seeds" in outcome.err


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (["A 1:1|2|"], "gold.tsv:2: has no marker"),
        (["A 1:1|2|#NAME?"], "took for a formula"),
        (["A 1:1|2|a", "A 1:1|2|b"], "gold.tsv:3: A 1:1 #2 has other markers"),
        (["B 1:1|2|a"], "Extract with the seeds that were annotated"),
    ],
)
def test_bad_gold_is_refused(cli, write, rows, message):
    outcome = cli(
        "markers", "eval", write("gold.tsv", "ref|position|markers", *rows), table(write, "p.tsv", "a")
    )
    assert outcome.status == 1
    assert message in outcome.err


def test_pca_recovers_a_hidden_axis_despite_gaps():
    chance = np.random.default_rng(0)
    hidden = chance.normal(size=200)
    present = chance.logistic(size=(200, 80)) < 2 * np.outer(hidden, chance.normal(size=80))
    known = chance.random(present.shape) > 0.3
    points = bernoulli_pca(present, known)
    assert abs(np.corrcoef(points[:, 0], hidden)[0, 1]) > 0.9
    assert np.allclose(points, bernoulli_pca(present ^ ~known, known))


def test_the_map_separates_meanings_and_counts_zeros(cli, corpus, tmp_path):
    targets = corpus["zeroing"], corpus["suffixing"]
    cli("markers", "extract", corpus["english"], *targets, "--jobs", 1, "-o", tmp_path / "found.tsv")
    arguments = "markers", "map", tmp_path / "found.tsv", "--out", tmp_path / "map", "--json"
    result = json.loads(cli(*arguments).out)
    # One language of the two has a zero for `to`.
    assert {row["dynamicity"]: row["median"] for row in result["zeros"]} == {
        "goal": 50,
        "source": 0,
        "static": 0,
    }
    tokens = pd.read_csv(tmp_path / "map/tokens.tsv", sep="\t")
    assert len(tokens) == len(corpus.prepositions)
    assert len(tokens.round(1).drop_duplicates(["pc1", "pc2", "zeroing", "suffixing"])) == 4
    assert len(tokens.round(1).drop_duplicates(["pc1", "pc2"])) == 4
    assert (tmp_path / "map/map.png").read_bytes().startswith(b"\x89PNG")
    assert "--force" in cli(*arguments).err


def test_a_table_with_extracted_and_annotated_markers_is_not_scored_against_itself(cli, write):
    both = write("both.tsv", "ref|position|markers|gold", "A 1:1|2|-da|-ye")
    outcome = cli("markers", "eval", both, table(write, "p.tsv", ["-da"]))
    assert outcome.status == 1 and '"markers" and "gold"' in outcome.err


def test_what_is_not_scored_is_named(cli, write):
    header = "language|ref|position|markers"
    gold = write("g.tsv", header, "fin|A 1:1|2|a")
    found = write("p.tsv", header, "fin|A 1:1|2|a", "fin|A 1:2|2|a", "hun|A 1:1|2|b")
    left_out = json.loads(cli("markers", "eval", gold, found, "--json").out)["left_out"]
    assert [entry["what"] for entry in left_out] == ["1 extracted seeds of fin", "hun"]


def test_the_map_spares_a_users_file(cli, write, tmp_path):
    mine = write("map/tokens.tsv", "mine")
    outcome = cli("markers", "map", table(write, "t.tsv", "abab"), "--out", tmp_path / "map", "--force")
    assert "did not write it" in outcome.err and mine.read_text() == "mine\n"
