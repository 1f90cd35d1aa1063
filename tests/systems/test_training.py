import pandas as pd
import pytest

import reinflect
from reinflect.systems.neural.networks.exemplar.network import Exemplar
from reinflect.systems.neural.vocabulary import Vocabulary
from reinflect.systems.recipes import recipe


def accuracy(model, path, **options):
    gold = reinflect.read(path)
    return (model.predict(gold, **options)["form"] == gold["form"]).mean()


@pytest.mark.parametrize("system", ["trm-aug", "chr-trm-aug", "bme", "guclasp"])
def test_each_network_learns_a_regular_language(system, toy, tiny_for):
    quick = {
        "steps": 500,
        "batch_size": 32,
        "learning_rate": 0.01,
        "dropout": 0,
        "schedule": "linear",
        "curriculum_steps": 96,
        "hallucinated_rows": 500,
    }
    model = reinflect.train(
        toy / "aaa.train",
        toy / "aaa.dev",
        system=system,
        settings=tiny_for(recipe(system).network, **quick, width=48),
    )
    assert accuracy(model, toy / "aaa.test") > 0.6


def test_train_and_predict_with_subwords_from_the_command_line(cli, toy, tiny, write, tmp_path):
    config = write("tiny.toml", *(f"{name} = {value}" for name, value in tiny.items()))
    files = "--train", toy / "aaa.train", "--dev", toy / "aaa.dev", "--out", tmp_path / "m"
    trained = cli("train", *files, "--system", "trm", "--config", config, "--steps", 20, "--units", "subword")
    assert "dev accuracy" in trained.out
    assert any(
        len(unit) > 1 for unit in reinflect.load(tmp_path / "m").stored.parameters["vocabulary"]["units"]
    )
    assert len(cli("predict", tmp_path / "m", toy / "aaa.test", "--beam", 3).out.splitlines()) == 30
    assert "--force" in cli("train", *files, "--system", "copy").err


def test_a_seed_fixes_the_weights(toy, tiny):
    def weights(seed):
        model = reinflect.train(
            toy / "aaa.train", toy / "aaa.dev", settings=tiny | {"steps": 10}, seed=seed, device="cpu"
        )
        return model.stored.weights["output.weight"].tobytes()

    assert weights(1) == weights(1) != weights(2)


def test_no_dev_or_test_form_and_never_the_rows_own_form_reaches_the_input(tiny, monkeypatch):
    # Every form is its own character, so any leak shows. Hallucination, which invents words, is off.
    cells = [(lemma, f"V;LGSPEC{number}") for lemma in "abcdef" for number in range(1, 9)]
    forms = {cell: chr(0x4E00 + index) for index, cell in enumerate(cells)}
    rows = pd.DataFrame(
        [(lemma, form, tags) for (lemma, tags), form in forms.items()], columns=["lemma", "form", "tags"]
    )
    train, dev, test = rows.drop(index=[1, 10, 19, 28]), rows.loc[[1, 10]], rows.loc[[19, 28]]
    spelling_everything = pd.DataFrame({"lemma": ["z"], "form": ["".join(forms.values())], "tags": ["N"]})
    sources, encode = [], Exemplar.encode
    monkeypatch.setattr(
        Exemplar, "encode", lambda self, source: sources.append(source) or encode(self, source)
    )
    model = reinflect.train(
        pd.concat([train, train, spelling_everything]),
        dev,
        settings=tiny | {"steps": 20, "hallucination_share": 0, "splicing_share": 0},
        device="cpu",
    )
    model.predict(rows)
    model.score(test)

    vocabulary, shown = Vocabulary(**model.stored.parameters["vocabulary"]), set()
    for source in sources:
        for text, cell in zip(
            vocabulary.decode(source.units.tolist()), source.cells[:, 0].tolist(), strict=True
        ):
            tags = ";".join(vocabulary.features[number - 2] for number in cell if number > 1)
            if text[0] != "z":
                assert forms[text[0], tags] not in text
                shown.update(text[1:])
    assert shown
    assert shown <= set(train["form"])
    assert not set(model.stored.known_forms["form"]) & {*dev["form"], *test["form"]}


def test_without_dev_rows_are_held_out_and_return_as_known_forms(toy, tiny):
    model = reinflect.train(toy / "aaa.train", settings=tiny | {"steps": 5})
    assert model.training["dev_accuracy"] is not None
    assert len(model.stored.known_forms) == len(reinflect.read(toy / "aaa.train"))


def test_one_row_is_enough_to_train_on(tiny):
    row = pd.DataFrame({"lemma": ["a"], "form": ["ab"], "tags": ["N"]})
    assert reinflect.train(row, settings=tiny | {"steps": 40}).inflect("a", "N") == "ab"


def test_hierarchical_tags_and_forms_past_32_characters_are_kept_apart(tiny):
    forms = ["a" + "xyz"[0] * 3, "a" + "bcdefghijklmnopqrstuvwxyzBCDEFGHIJKLM"]
    rows = pd.DataFrame({"lemma": "a", "form": forms, "tags": ["N;SG;PSS(3,PL)", "N;PL;PSS(3,SG)"]})
    model = reinflect.train(
        rows, rows, system="chr-trm", settings=tiny | {"steps": 150, "dropout": 0, "learning_rate": 0.01}
    )
    assert model.predict(rows)["form"].tolist() == forms


def test_a_multilingual_model_tells_languages_apart_and_can_be_fine_tuned(toy, tiny):
    first = reinflect.read(toy / "aaa.train")
    second = first.assign(form=first["form"] + "u")
    both = reinflect.train(
        {"one": first, "two": second}, settings=tiny | {"steps": 300, "language_temperature": 5}
    )
    assert [both.inflect("sura", "N;PL", language=code) for code in ("one", "two")] == ["surain", "surainu"]
    with pytest.raises(reinflect.ReinflectError, match="one, two"):
        both.inflect("sura", "N;PL")
    brief = {"steps": 40, "batch_size": 16, "learning_rate": 0.003}
    tuned = reinflect.train(toy / "bbb.train", toy / "bbb.dev", start_from=both, settings=brief)
    fresh = reinflect.train(toy / "bbb.train", toy / "bbb.dev", settings=tiny | brief)
    assert accuracy(tuned, toy / "bbb.test") > accuracy(fresh, toy / "bbb.test")


def test_a_missing_gpu_is_named(cli, toy, tmp_path):
    outcome = cli("train", "--train", toy / "aaa.train", "--out", tmp_path / "m", "--device", "cuda:99")
    assert "no such GPU" in outcome.err
    assert not (tmp_path / "m").exists()
