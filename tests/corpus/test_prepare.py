import hashlib
import itertools
import json
import random
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import pytest

from reinflect.corpus.preparation.prepare import prepare
from reinflect.corpus.tasks.layouts import survey
from reinflect.errors import ReinflectError

BUNDLES = [f"N;{case};{number}" for case in ("NOM", "ACC", "GEN", "DAT", "INS") for number in ("SG", "PL")]
ROWS = [f"w{lemma}|w{lemma}-{cell}|{bundle}" for lemma in range(100) for cell, bundle in enumerate(BUNDLES)]


def parts_of(language):
    return language.train, language.dev, language.test


def all_rows(language):
    return sorted("|".join(row) for row in pd.concat(parts_of(language)).itertuples(index=False))


def test_training_sizes_without_a_folder_are_named_as_left_out(write):
    assert [entry.what for entry in prepare(write("xyz", *ROWS), train_sizes=[10]).left_out] == [
        "`train_sizes`"
    ]


def test_the_command_writes_70_10_20_with_a_covered_test_and_a_manifest(cli, write, tmp_path):
    raw, out = write("xyz", *ROWS), tmp_path / "out"
    assert cli("prepare", raw, "--out", out, "--seed", 7).out == "xyz: 700 train, 100 dev, 200 test\n"
    lines = {
        part: (out / f"xyz.{part}").read_text().replace("\t", "|").splitlines()
        for part in ("train", "dev", "test", "test.covered")
    }
    assert sorted(lines["train"] + lines["dev"] + lines["test"]) == sorted(ROWS)
    assert lines["test.covered"] == ["|".join(row.split("|")[::2]) for row in lines["test"]]
    record = json.loads((out / "manifest.json").read_text())["languages"]["xyz"]
    assert record["settings"]["seed"] == 7
    assert record["inputs"][0]["sha256"] == hashlib.sha256(raw.read_bytes()).hexdigest()
    assert record["files"]["xyz.dev"]["sha256"] == hashlib.sha256((out / "xyz.dev").read_bytes()).hexdigest()


@pytest.mark.parametrize("split", ["form", "lemma", "overlap"])
def test_row_order_does_not_matter_and_the_seed_does(write, tmp_path, split):
    rows = [*ROWS, "e\u0301|e\u0301s|N;PL", "é|és|N;PL", "é|é|N;SG", "w1|other|N;NOM;SG"]

    def written(order, seed):
        random.Random(order).shuffle(rows)
        out = tmp_path / f"{order}-{seed}"
        prepare(write("xyz", *rows), out, split=split, seed=seed, cap=999)
        return [(out / f"xyz.{part}").read_bytes() for part in ("train", "dev", "test")]

    assert written(1, 0) == written(2, 0) == written(3, 0) != written(1, 1)


def test_repeated_rows_are_one_row_with_a_count(write):
    language = prepare(write("xyz", *ROWS * 3, "w0 |w0-0\u200e|sg;nom;n"))["xyz"]
    assert all_rows(language) == sorted(ROWS)
    assert language.dropped["duplicate"] == 2001


def test_a_key_with_two_forms_is_dropped_and_named(cli, write, tmp_path):
    raw = write("xyz", *ROWS, "w0|other|N;SG;NOM", "w0|other|N;SG;NOM")
    assert "1 duplicate, 2 ambiguous" in cli("prepare", raw, "--out", tmp_path / "out").err
    language = prepare(raw)["xyz"]
    assert all_rows(language) == sorted(ROWS[1:])
    assert sorted(language.ambiguous["form"]) == ["other", "w0-0"]


def test_verbs_nouns_adjectives_and_unknown_tag_sets_are_kept_by_default(write):
    kept = ["V;PST", "V.PTCP;PST", "V.CVB", "V.MSDR", "N;PL", "ADJ;PL", "VERB;PL", "CLASS7"]
    raw = write("xyz", *(f"a|b|{bundle}" for bundle in [*kept, "ADV", "PRO;PL", "PROPN;PL"]))
    assert all_rows(prepare(raw)["xyz"]) == sorted(f"a|b|{bundle}" for bundle in kept)
    assert len(all_rows(prepare(raw, parts_of_speech=["all"])["xyz"])) == 11
    assert all_rows(prepare(raw, parts_of_speech=["adv,pro", "N"])["xyz"]) == [
        "a|b|ADV",
        "a|b|N;PL",
        "a|b|PRO;PL",
    ]


def test_a_filter_that_leaves_nothing_says_so_and_writes_nothing(cli, write, tmp_path):
    result = cli("prepare", write("xyz", *ROWS), "--out", tmp_path / "out", "--pos", "V")
    assert (result.status, "no rows are left" in result.err, (tmp_path / "out").exists()) == (1, True, False)


def test_cap_and_ratios(write):
    language = prepare(write("xyz", *ROWS), cap=200, ratios=(8, 1, 1))["xyz"]
    assert [len(part) for part in parts_of(language)] == [160, 20, 20]
    assert language.dropped["cap"] == 800


def test_no_lemma_is_in_two_parts_of_a_lemma_split(write):
    parts = parts_of(prepare(write("xyz", *ROWS), split="lemma")["xyz"])
    assert [len(part) for part in parts] == [700, 100, 200]
    for one, other in itertools.combinations(parts, 2):
        assert set(one["lemma"]).isdisjoint(other["lemma"])
    with pytest.raises(ReinflectError, match="only 2 lemmas"):
        prepare(write("xyz", *ROWS[:20]), split="lemma")


@pytest.mark.parametrize(("lemmas", "bundles"), [(0.5, 0.5), (0.25, 0), (1, 0.5), (0, 0)])
def test_an_overlap_split_has_the_shares_asked_for(write, lemmas, bundles):
    language = prepare(write("xyz", *ROWS), split="overlap", unseen_lemmas=lemmas, unseen_bundles=bundles)[
        "xyz"
    ]
    train, _, test = parts_of(language)
    kinds = Counter(zip(~test["lemma"].isin(train["lemma"]), ~test["tags"].isin(train["tags"]), strict=True))
    for new_lemma, new_bundle in itertools.product([False, True], repeat=2):
        share = (lemmas if new_lemma else 1 - lemmas) * (bundles if new_bundle else 1 - bundles)
        assert kinds[new_lemma, new_bundle] == pytest.approx(share * len(test), abs=1)
    assert 600 < len(set(all_rows(language))) == len(all_rows(language)) == 1000 - language.dropped["overlap"]


def test_training_sizes_are_nested_and_found_again(write, tmp_path):
    prepared = prepare(write("xyz", *ROWS), tmp_path / "out", train_sizes=[50, 200, 5000])
    assert prepared.datasets == sorted(
        survey(tmp_path / "out").datasets, key=lambda d: prepared.datasets.index(d)
    )
    whole, small, large = (dataset.train.read_text().splitlines() for dataset in prepared.datasets)
    assert (small, large) == (whole[:50], whole[:200])


def test_numbered_files_are_one_language(write):
    prepared = prepare([write("xyz.1", *ROWS[:600]), write("xyz.2", *ROWS[400:])])
    assert all_rows(prepared["xyz"]) == sorted(ROWS)


def test_cells_without_a_form_are_listed_for_prediction(write, tmp_path):
    language = prepare(
        write("xyz", *ROWS, "new||pl;n", "w0||N;NOM;SG", "w0|--|N;VOC", "old|?|N;PL"), tmp_path / "out"
    )["xyz"]
    assert all_rows(language) == sorted(ROWS)
    assert (tmp_path / "out" / "xyz.unfilled").read_text() == "new\tN;PL\nold\tN;PL\n"
    assert (language.dropped["empty_form"], language.dropped["placeholder"]) == (2, 2)


def test_earlier_results_are_replaced_only_by_force_and_then_wholly(write, tmp_path):
    raw, out = write("xyz", *ROWS), tmp_path / "out"
    prepare(raw, out, train_sizes=[50])
    before = (out / "xyz.train").read_bytes()
    with pytest.raises(ReinflectError, match="`force=True`"):
        prepare(raw, out, seed=1)
    prepare(write("abc", *ROWS), out)
    assert (out / "xyz.train").read_bytes() == before
    prepare(raw, out, seed=1, force=True)
    assert (out / "xyz.train").read_bytes() != before
    assert not (out / "xyz_50.train").exists()
    assert list(json.loads((out / "manifest.json").read_text())["languages"]) == ["abc", "xyz"]
    with pytest.raises(ReinflectError, match="would replace the input"):
        prepare(out, out, force=True)


def test_an_interruption_leaves_nothing(write, tmp_path, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr("reinflect.corpus.preparation.manifest.write_json", interrupt)
    with pytest.raises(KeyboardInterrupt):
        prepare(write("xyz", *ROWS), tmp_path / "out")
    assert [path.name for path in tmp_path.iterdir()] == ["xyz"]


def test_a_dataframe_is_prepared_in_memory():
    prepared = prepare(pd.DataFrame([row.split("|") for row in ROWS]), name="mine")
    assert (all_rows(prepared["mine"]), prepared.datasets) == (sorted(ROWS), [])


def test_raw_maltese_does_not_leak(real_data):
    language = prepare(real_data / "unimorph" / "mlt")["mlt"]
    assert not pd.concat(parts_of(language)).duplicated(["lemma", "tags"]).any()
    assert language.dropped["duplicate"] > 1000


def test_the_cap_of_a_lemma_split_keeps_paradigms_whole(write):
    rows = all_rows(prepare(write("xyz", *ROWS), split="lemma", cap=400)["xyz"])
    whole = Counter(row.partition("|")[0] for row in ROWS)
    sampled = Counter(row.partition("|")[0] for row in rows)
    assert 400 - max(whole.values()) < len(rows) <= 400
    assert all(count == whole[lemma] for lemma, count in sampled.items())


def test_a_users_files_stay_even_where_they_are_named_like_ours(write, tmp_path):
    raw, mine = write("xyz", *ROWS), write("out/xyz_50.train", "my|own|N;PL")
    prepare(raw, mine.parent)
    prepare(raw, mine.parent, seed=1, force=True)
    with pytest.raises(ReinflectError, match="did not write it"):
        prepare(raw, mine.parent, train_sizes=[50], force=True)
    assert mine.read_text() == "my\town\tN;PL\n"


def test_a_folder_without_a_record_loses_only_what_its_manifest_names(write, tmp_path):
    raw, out = write("xyz", *ROWS), tmp_path / "out"
    prepare(raw, out, train_sizes=[50])
    (out / ".reinflect-files.json").unlink()
    write("out/xyz_60.train", "my|own|N;PL")
    prepare(raw, out, force=True)
    assert [path.name for path in out.glob("xyz_*")] == ["xyz_60.train"]


def test_languages_prepared_at_once_all_reach_the_manifest(write, tmp_path):
    files = [write(name, *ROWS) for name in ("aaa", "bbb", "ccc", "ddd")]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda path: prepare(path, tmp_path / "out"), files))
    assert len(json.loads((tmp_path / "out/manifest.json").read_text())["languages"]) == 4


def test_a_number_in_a_languages_name_is_no_training_size(write, tmp_path):
    prepare(write("xx.tsv", *ROWS), tmp_path / "out")
    prepare(write("yy_2.tsv", *ROWS), tmp_path / "out", train_sizes=[20])
    found = [(each.name, each.condition, each.gold.name) for each in survey(tmp_path / "out").datasets]
    assert found == [("xx", "", "xx.test"), ("yy_2", "", "yy_2.test"), ("yy_2_20", "20", "yy_2.test")]


def test_segments_that_differ_only_in_spacing_are_one_word(write):
    rows = [f"k {letter}|k {letter} n|N;PL" for letter in "aeiou"]
    language = prepare(write("xx", *rows, "k  a|k a  n |N;PL"), segments=True)["xx"]
    assert (all_rows(language), language.dropped["duplicate"]) == (rows, 1)
