from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import torch

import reinflect
from reinflect.systems.neural.prior import building
from reinflect.systems.neural.prior.choice import seen_language
from reinflect.systems.neural.prior.file import PATH, read_prior
from reinflect.systems.neural.prior.letters import parts_of
from reinflect.systems.rows import system_rows

BRIEF = {"steps": 25, "batch_size": 16}


def rows_of(path):
    return system_rows(reinflect.read(path))


def test_the_prior_is_small_and_has_its_89_languages():
    assert PATH.stat().st_size < 10_000_000
    assert len(read_prior().languages) == 89


def test_letters_of_other_scripts_share_parts_with_latin_ones():
    assert parts_of("ά") == parts_of("á") != parts_of("a") == parts_of("а") == parts_of("ა")


def test_a_letter_that_the_prior_never_saw_starts_near_the_one_that_it_sounds_like():
    rows = pd.DataFrame({"lemma": ["patolu"], "form": ["πατολυ"], "tags": ["N"]})
    model = reinflect.train(rows, settings={"steps": 1, "learning_rate": 0})
    assert model.training["prior"]
    table = torch.tensor(model.stored.weights["embed.tables.unit"][0, 3:])
    vectors = dict(zip(model.stored.parameters["vocabulary"]["units"], table, strict=True))
    nearest = [
        max("patol", key=lambda latin: torch.cosine_similarity(vectors[latin], vectors[greek], 0))
        for greek in "πατολ"
    ]
    assert "".join(nearest) == "patol"


def test_the_prior_inflects_spanish_after_few_steps_where_scratch_cannot(real_data):
    train, dev = (next(real_data.glob(f"low-resource/**/spanish-{part}")) for part in ("train-low", "dev"))
    prior, scratch = (
        reinflect.train(train, reinflect.read(dev)[:100], system=system, settings=BRIEF).training
        for system in ("exemplar", "exemplar-scratch")
    )
    assert prior["dev_accuracy"] > scratch["dev_accuracy"] + 20


def test_another_shape_is_trained_from_scratch_with_a_note(toy_model):
    training = reinflect.load(toy_model).training
    assert not training["prior"]
    assert "width" in training["note"]


def test_each_language_of_2018_in_the_prior_is_recognised_from_100_dev_rows(real_data):
    files = sorted((real_data / "pretraining").rglob("*-dev"))
    assert len(files) == 63
    assert [path.name for path in files if not seen_language(rows_of(path)[:100])] == []


def test_no_language_outside_the_prior_is_taken_for_its_relative(real_data):
    files = [
        *(real_data / "low-resource").rglob("*-train-*"),
        *(real_data / "sigmorphon2022").rglob("*.train"),
    ]
    assert [path.name for path in files if seen_language(rows_of(path))] == []


def test_a_recognised_language_owes_nothing_to_the_prior_whatever_its_name(real_data, toy, caplog):
    rows = reinflect.read(next((real_data / "pretraining").rglob("czech-dev")))[:100]
    models = [
        reinflect.train({"xyz": rows}, {"xyz": rows[:2]}, system=system, settings={"steps": 2})
        for system in ("exemplar", "exemplar-scratch")
    ]
    assert "trained from scratch" in caplog.text
    np.testing.assert_equal(*(model.stored.weights for model in models))
    parent = reinflect.train(toy / "aaa.train", toy / "aaa.dev", settings={"steps": 1})
    with pytest.raises(reinflect.ReinflectError, match="has seen words of this language"):
        reinflect.train(rows, start_from=parent)


def test_a_rebuilt_prior_has_the_shipped_ones_layout_and_knows_its_own_words(toy, tmp_path):
    (tmp_path / "aaa.trn").write_bytes((toy / "aaa.train").read_bytes())
    building.build(tmp_path, replace(building.SETTINGS, steps=2, batch_size=8)).save(tmp_path / "prior")
    rebuilt = read_prior(tmp_path / "prior")
    assert rebuilt.weights.keys() == read_prior().weights.keys()
    assert len(rebuilt.languages["aaa"].lemmas) == rows_of(toy / "aaa.train")["lemma"].nunique()


def test_two_cores_give_the_model_that_one_gives(toy, tiny):
    def weights(threads):
        torch.set_num_threads(threads)
        return reinflect.train(
            toy / "aaa.train", toy / "aaa.dev", settings=tiny | {"steps": 12}
        ).stored.weights

    usual = torch.get_num_threads()
    try:
        np.testing.assert_allclose(*(weights(threads)["output.weight"] for threads in (1, 2)), atol=1e-3)
        assert torch.get_num_threads() == 2
    finally:
        torch.set_num_threads(usual)


def test_an_ending_that_joins_a_hangul_syllable_is_learnt_for_new_syllables(tmp_path):
    open_syllables = [chr(0xAC00 + 28 * number) for number in range(0, 399, 3)]
    rows = [(f"사{each}다", f"사{chr(ord(each) + 4)}", "V.PTCP;PST") for each in open_syllables]  # a final ㄴ
    table = pd.DataFrame(rows, columns=["lemma", "form", "tags"]).sample(frac=1, random_state=0)
    reinflect.train(table[20:], table[:10], settings={"steps": 60, "batch_size": 16}, out=tmp_path / "m")
    assert (
        reinflect.load(tmp_path / "m").predict(table[10:20])["form"] == table["form"][10:20].to_numpy()
    ).sum() > 7


def test_a_change_of_a_kanas_vowel_is_learnt_for_a_new_consonant(tmp_path):
    endings = dict(zip("くぐすつぬぶむる", "きぎしちにびみり", strict=True))
    stems = ["書", "泳", "話", "待", "死", "遊", "読", "取", "かた", "ころ", "さが", "のぼ"]
    rows = [(stem + old, stem + new + "ます", "V;POL") for old, new in endings.items() for stem in stems]
    table = pd.DataFrame(rows, columns=["lemma", "form", "tags"])
    new = table["lemma"].str.endswith("る")
    reinflect.train(table[~new], table[:10], settings={"steps": 60, "batch_size": 16}, out=tmp_path / "m")
    assert "ころきます" in (tmp_path / "m/training-data.tsv").read_text("utf-8")
    predicted = reinflect.load(tmp_path / "m").predict(table[new])["form"]
    assert (predicted == table["form"][new].to_numpy()).sum() > 8
