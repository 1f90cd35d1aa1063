import json
import shutil
from pathlib import Path

import pandas as pd
import pytest

import reinflect
from reinflect.systems.builtin import Context
from reinflect.systems.recipes import recipe

OLD = Path(__file__).with_name("version-1")
ANSWERS = json.loads((OLD / "answers.json").read_text())
ASKED = pd.DataFrame({"lemma": ["pata", "sute"], "form": ["patain", "masute"], "tags": ["N;PL", "N;DAT;SG"]})


def names(folder):
    return {path.name for path in folder.iterdir() if not path.name.startswith(".")}


@pytest.mark.parametrize("system", ANSWERS)
def test_a_model_of_version_1_answers_as_it_did_also_once_saved_again(system, tmp_path):
    folder = shutil.copytree(OLD / system, tmp_path / system)
    old = reinflect.load(folder, "cpu")
    old.save(folder, force=True)
    assert "rows.json" not in names(folder)
    for model in (old, reinflect.load(folder, "cpu")):
        if system in ("copy", "rules"):
            assert model.predict(ASKED)["form"].tolist() == ANSWERS[system]
        else:
            assert model.score(ASKED)["log_probability"].tolist() == pytest.approx(ANSWERS[system], abs=0.01)
        assert model.paradigm("pata")["tags"].tolist() == ["N;DAT;SG", "N;PL", "N;SG"]


def test_a_model_of_version_2_answers_as_it_did():
    model = reinflect.load(OLD.with_name("version-2") / "exemplar", "cpu")
    assert model.score(ASKED)["log_probability"].tolist() == pytest.approx([-10.185, -10.462], abs=0.01)


def test_a_model_of_version_3_ranks_as_it_did():
    model = reinflect.load(OLD.with_name("version-3") / "exemplar", "cpu")
    found = model.nbest(ASKED, 2)
    assert found["form"].tolist() == ["patain", "patan", "masute", "sute"]
    assert found["probability"].tolist() == pytest.approx([0.803, 0.007, 0.310, 0.083], abs=0.002)
    assert model.predict(ASKED)["form"].tolist() == ["patain", "masute"]


def test_training_goes_on_from_a_checkpoint_of_version_1(tmp_path, caplog):
    caplog.set_level("INFO", "reinflect")
    stored = json.loads((OLD / "chr-trm/model.json").read_text())["settings"]
    own = {name: value for name, value in stored.items() if name in recipe("chr-trm").options}
    context = Context("cpu", checkpoint=shutil.copyfile(OLD / "checkpoint.safetensors", tmp_path / "saved"))
    model = reinflect.Model.untrained("chr-trm", recipe("chr-trm").alone(own=own), context)
    rows = reinflect.read(OLD / "train.tsv")
    model.fit(rows, rows, 0)
    assert "resuming from step 96" in caplog.text
    assert model.score(ASKED)["log_probability"].tolist() == pytest.approx(ANSWERS["chr-trm"], abs=0.01)


@pytest.mark.parametrize("system", ["copy", "rules", "trm", "bme"])
def test_a_system_that_shows_no_known_forms_stores_no_training_word(system, toy, tiny_for, tmp_path):
    settings = tiny_for(recipe(system).network, steps=2)
    reinflect.train(toy / "aaa.train", toy / "aaa.dev", system=system, settings=settings, out=tmp_path / "m")
    content = b"".join(path.read_bytes() for path in (tmp_path / "m").iterdir())
    long_lemmas = [lemma for lemma in reinflect.read(toy / "aaa.train")["lemma"] if len(lemma) > 4]
    assert long_lemmas
    assert not [
        lemma for lemma in long_lemmas if lemma.encode() in content or lemma[::-1].encode() in content
    ]


def test_exemplar_names_its_table_of_training_data(cli, toy, tmp_path):
    outcome = cli("train", "--train", toy / "aaa.dev", "--steps", 2, "--out", tmp_path / "m")
    assert "training-data.tsv holds your training data" in outcome.err
    assert names(tmp_path / "m") == {"model.json", "weights.safetensors", "training-data.tsv"}
    table = pd.read_csv(tmp_path / "m/training-data.tsv", sep="\t")
    assert table["form"].tolist() == reinflect.read(toy / "aaa.dev")["form"].tolist()


@pytest.mark.parametrize("lines", [None, 1, 7])
def test_exemplar_works_without_that_table_or_with_part_of_it(toy_model, toy, tmp_path, lines):
    table = shutil.copytree(toy_model, tmp_path / "m") / "training-data.tsv"
    kept = table.read_text().splitlines()[:lines]
    table.unlink()
    if lines:
        table.write_text("\r\n".join(kept), "utf-8-sig")
    model = reinflect.load(table.parent)
    assert model.inflect("paleto", "N;PL") == "paletoin"
    first = reinflect.read(toy / "aaa.train")["lemma"][0]
    assert set(model.paradigm(first)["source"]) == {"attested" if lines == 7 else "predicted"}


def test_a_description_edited_to_a_huge_size_is_refused_before_anything_is_built(toy_model, tmp_path):
    path = shutil.copytree(toy_model, tmp_path / "m") / "model.json"
    description = json.loads(path.read_text())
    description["settings"] |= {"width": 4096, "feed_forward": 16384, "encoder_layers": 48, "ensemble": 32}
    path.write_text(json.dumps(description))  # it would take terabytes
    with pytest.raises(reinflect.ReinflectError, match="do not fit"):
        reinflect.load(path.parent).inflect("pa", "N;PL")


def test_a_forced_training_keeps_the_users_files_and_leaves_none_of_the_old_model(
    cli, toy, toy_model, tmp_path
):
    folder = shutil.copytree(toy_model, tmp_path / "m")
    (folder / "notes.txt").write_text("mine")
    assert cli("train", "--train", toy / "aaa.train", "--system", "copy", "-o", folder, "--force").status == 0
    assert names(folder) == {"model.json", "notes.txt"}


def test_a_place_that_cannot_be_written_fails_before_the_training(cli, toy, write):
    outcome = cli("train", "--train", toy / "aaa.train", "--out", write("a-file") / "model")
    assert outcome.status == 1
    assert "training on" not in outcome.err
