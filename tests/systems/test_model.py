import json
import math
import shutil
import unicodedata

import pandas as pd
import pytest

import reinflect


@pytest.fixture(scope="module")
def model(toy_model):
    return reinflect.load(toy_model, "cpu")


def test_inflect_takes_one_lemma_or_lists(model):
    assert model.inflect("paleto", "N;PL") == "paletoin"
    assert model.inflect(["paleto", "sura"], "pl;n") == ["paletoin", "surain"]
    assert model.inflect("sura", ["N;SG", "N;DAT;SG"]) == ["sura", "masura"]
    assert model.inflect([("sura", "N;PL")]) == ["surain"]
    assert model.inflect([]) == []
    with pytest.raises(reinflect.ReinflectError, match="equal length"):
        model.inflect(["a", "b"], ["N"])


def test_predict_keeps_the_order_and_spelling_of_its_input(cli, toy_model, write):
    outcome = cli("predict", toy_model, write("in", "sura|PL;N", "paleto|N;SG", "sura|PL;N"))
    assert outcome.out == "sura\tsurain\tPL;N\npaleto\tpaleto\tN;SG\nsura\tsurain\tPL;N\n"


def test_unseen_characters_are_copied_and_unseen_features_ignored(model):
    assert model.inflect("su日ra本", "N;PL;LGSPEC7") == "su日ra本in"


def test_a_very_long_lemma_is_predicted_and_one_past_the_limit_refused(model):
    assert model.inflect("pale" * 50, "N;PL").startswith("pale")
    with pytest.raises(reinflect.ReinflectError, match="1,000"):
        model.inflect("pale" * 500, "N;PL")


@pytest.mark.parametrize("beam", [1, 4])
def test_a_row_gets_the_same_form_alone_and_in_a_batch(toy, tiny, beam):
    barely_trained = reinflect.train(toy / "aaa.train", toy / "aaa.dev", settings=tiny | {"steps": 15})
    rows = reinflect.read(toy / "aaa.test")
    alone = [barely_trained.predict(rows[n : n + 1], beam=beam)["form"][0] for n in range(len(rows))]
    assert barely_trained.predict(rows, beam=beam)["form"].tolist() == alone
    assert barely_trained.nbest(rows, 1, beam=beam)["form"].tolist() == alone


def test_nbest_probabilities_fall_sum_to_at_most_one_and_agree_with_score(model):
    best = model.nbest(pd.DataFrame({"lemma": ["sura"], "tags": ["N;PL"]}), 5)
    assert best["form"][0] == "surain"
    assert best["form"].nunique() == 5
    assert best["probability"].is_monotonic_decreasing
    assert 0.5 < best["probability"].sum() <= 1
    scores = model.score(best[["lemma", "form", "tags"]])["log_probability"]
    assert scores.tolist() == pytest.approx(best["probability"].map(math.log).tolist(), abs=1e-3)


def test_a_wug_test_prefers_the_regular_form(cli, toy_model, write):
    outcome = cli(
        "predict",
        toy_model,
        write("wug", "sura|surain|N;PL", "sura|masura|N;PL", "sura|suraж|N;PL"),
        "--score",
    )
    right, wrong, unspellable = (float(line.split("\t")[3]) for line in outcome.out.splitlines())
    assert right > wrong > unspellable == -math.inf


def test_a_paradigm_has_every_cell_and_says_which_are_attested(model, toy):
    assert model.paradigm("sura")["form"].tolist() == ["masura", "surain", "sura"]
    seen = reinflect.read(toy / "aaa.train")["lemma"][0]
    assert model.paradigm(seen)["source"].tolist() == ["attested"] * 3


def test_complete_says_where_each_form_comes_from(model, write):
    table = model.complete(write("sheet.tsv", "sura|sura|N;SG", "sura||N;PL"), paradigms=True)
    assert table["form"].tolist() == ["sura", "surain", "masura"]
    assert table["source"].tolist() == ["given", "predicted", "predicted"]
    assert table["probability"].isna().tolist() == [True, False, False]


def test_a_decomposed_lemma_is_inflected_like_the_composed_one():
    model = reinflect.train(
        pd.DataFrame({"lemma": ["café"], "form": ["cafēs"], "tags": ["N;PL"]}), system="rules"
    )
    assert model.inflect(unicodedata.normalize("NFD", "thé"), "N;PL") == "thēs"


@pytest.mark.parametrize(
    ("name", "damage", "message"),
    [
        ("weights.safetensors", lambda content: content[:-9], "damaged"),
        ("model.json", lambda content: content[:50], "damaged"),
        (
            "model.json",
            lambda content: json.dumps(json.loads(content) | {"format_version": 99}).encode(),
            "upgrade",
        ),
        ("model.json", lambda content: content.replace(b'"width": 32', b'"width": 64'), "do not fit"),
    ],
)
def test_a_damaged_model_is_named(cli, toy_model, toy, tmp_path, name, damage, message):
    path = shutil.copytree(toy_model, tmp_path / "model") / name
    path.write_bytes(damage(path.read_bytes()))
    outcome = cli("predict", path.parent, toy / "aaa.test")
    assert outcome.status == 1
    assert message in outcome.err


def test_predict_never_replaces_its_input_and_replaces_results_only_when_forced(cli, toy_model, write):
    source, earlier = write("in", "sura|N;PL"), write("out", "precious")
    assert cli("predict", toy_model, source, "-o", source, "--force").status == 1
    assert cli("predict", toy_model, source, "-o", earlier).status == 1
    assert (source.read_text(), earlier.read_text()) == ("sura\tN;PL\n", "precious\n")
    assert cli("predict", toy_model, source, "-o", earlier, "--force").status == 0
    assert earlier.read_text() == "sura\tsurain\tN;PL\n"


@pytest.mark.parametrize("gap", [None, "", float("nan"), 3])
def test_a_list_with_a_gap_is_refused_rather_than_answered_short(model, gap):
    with pytest.raises(reinflect.ReinflectError, match="item 1"):
        model.inflect(["a", gap, "c"], ["N;PL", gap, "N;PL"])


def test_tags_that_training_lacked_are_counted_in_a_warning(cli, toy_model, write):
    asked = write("in", "sura|N;PAST", "pale|N;PAST", "sura|N;DAT;PL", "sura|PL;N")
    warnings = cli("predict", toy_model, asked).err
    assert "2 of 4 rows have a feature that training lacked: PAST" in warnings
    assert "1 of 4 rows have a bundle that training lacked: N;DAT;PL" in warnings


def test_dev_rows_that_are_in_train_are_counted_in_a_warning(cli, toy, tmp_path):
    same = "--train", toy / "aaa.dev", "--dev", toy / "aaa.dev"
    assert "30 of the 30 dev rows" in cli("train", *same, "--system", "rules", "-o", tmp_path / "m").err


def test_segments_are_never_cut_and_new_ones_are_copied(tmp_path):
    rows = [("k a ts", "k a ts ə"), ("m i s", "m i s ɪ z"), ("b a s", "b a s ɪ z"), ("d o g", "d o g z")]
    train = pd.DataFrame([*rows, ("l o g", "l o g z")], columns=["lemma", "form"]).assign(tags="N;PL")
    reinflect.train(train, system="rules", settings={"segments": True}, out=tmp_path / "m")
    found = reinflect.load(tmp_path / "m").inflect(["tʰ aː  s", "b o ts"], "N;PL")
    assert found == ["tʰ aː s ɪ z", "b o ts ə"]


def test_a_network_reads_and_writes_whole_segments(toy, tiny, tmp_path):
    train = reinflect.read(toy / "aaa.train")[["lemma", "form", "tags"]]
    spaced = train.assign(
        **{name: train[name].map(" ".join).str.replace("a", "aː") for name in ("lemma", "form")}
    )
    reinflect.train(spaced, settings=tiny | {"steps": 5, "segments": True}, out=tmp_path / "m")
    model = reinflect.load(tmp_path / "m")
    assert model.paradigm(spaced["lemma"][0])["form"].isin(spaced["form"]).all()
    assert set(" ".join(model.nbest(spaced[:9], 4)["form"]).split()) <= set(" ".join(spaced["form"]).split())


def test_scoring_keeps_the_inputs_other_columns(cli, toy_model, write):
    rated = write("wug.csv", "speaker,lemma,form,tags,rating", "007,sura,surain,N;PL,4.50")
    header, row = (line.split("\t") for line in cli("predict", toy_model, rated, "--score").out.splitlines())
    assert header == ["lemma", "form", "tags", "speaker", "rating", "log_probability"]
    assert row[:5] == ["sura", "surain", "N;PL", "007", "4.50"]
