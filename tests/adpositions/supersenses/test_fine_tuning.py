import json
import shutil
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

torch = pytest.importorskip("torch")
pytest.importorskip("transformers")

from reinflect.adpositions import supersenses  # noqa: E402
from reinflect.adpositions.supersenses import Settings, classifier, encoders, fine_tuning, pieces, tagger  # noqa: E402
from reinflect.adpositions.supersenses.hyperparameters import rate_factor  # noqa: E402

CPU = torch.device("cpu")


@pytest.fixture(scope="module")
def tokenizer(encoder):
    return encoders.open_encoder(encoder, CPU)[1]


def fine_tune(toy, settings, **options):
    dev = {"toy": supersenses.read(toy.dev)}
    return fine_tuning.fine_tune(supersenses.read(toy.train)[:32], dev, settings, "cpu", **options)


def test_the_model_learns_senses_that_depend_on_context(cli, toy, model, tmp_path):
    assert cli("supersenses", "predict", model, toy.test, "-o", tmp_path / "p").status == 0
    result = json.loads(cli("supersenses", "eval", toy.test, tmp_path / "p", "--json").out)
    assert result["scene"]["f1"] == result["function"]["f1"] == 100


def test_only_the_words_are_input(toy, model, write):
    text = write("x.txt", *(" ".join(sentence.words) for sentence in supersenses.read(toy.test)))
    from_text = supersenses.predict(model, text).splitlines()
    from_gold = supersenses.predict(model, toy.test).splitlines()
    assert [line for line in from_text if not line.startswith("#")] == from_gold


def test_a_sentence_longer_than_the_encoder_is_tagged_to_its_end(encoder, tokenizer):
    """No trained weight decides: a word's state is the one-hot of its piece, and the head looks it up."""
    lookup = classifier.WordClassifier(encoders.open_encoder(encoder, CPU)[0], [("p.Source", "p.Source")])
    lookup.encoder.forward = lambda input_ids, **_: [torch.nn.functional.one_hot(input_ids, 32)]
    with torch.no_grad():
        lookup.head.linear.bias[classifier.OUTSIDE] = 10
        for letter, word in ((classifier.BEGIN, "out"), (classifier.INSIDE, "of")):
            lookup.head.linear.weight[letter, tokenizer.convert_tokens_to_ids(word)] = 20
    words = ["we", "sleep", "out", "of", "bed"] * 100
    [sentence, empty] = tagger.EncoderTagger(lookup, tokenizer, [("p.Source", "p.Source")]).tag([words, []])
    assert sentence.words == tuple(words) and not empty.words
    assert [target.words for target in sentence.targets] == [(at, at + 1) for at in range(2, 500, 5)]


@given(lengths=st.lists(st.integers(1, 12), max_size=40), limit=st.integers(8, 40))
def test_every_word_is_in_one_window_with_both_its_ends(tokenizer, lengths, limit):
    words = ["a" * length + "s" for length in lengths]
    windows = pieces.make_windows(tokenizer, [words], limit)
    assert [word for window in windows for word in window.words] == list(range(len(words)))
    for window in windows:
        text = tokenizer.convert_ids_to_tokens(window.pieces)
        assert len(text) <= limit and (text[0], text[-1]) == ("<s>", "</s>")
        assert {(text[first], text[last]) for first, last in window.edges} == {("a", "##s")}


def test_words_that_look_special_or_invisible_still_get_a_plain_piece(tokenizer):
    [window] = pieces.make_windows(tokenizer, [["</s>", "\ufeff", "<pad>"]], 20)
    assert tokenizer.convert_ids_to_tokens(window.pieces) == ["<s>", "<unk>", "<unk>", "<unk>", "</s>"]


def test_batches_hold_windows_of_one_length(tokenizer):
    windows = pieces.make_windows(tokenizer, [["a"] * length for length in (2, 10, 2, 2, 10)], 20)
    assert pieces.length_buckets(windows, 24) == [[0, 2, 3], [1, 4]]


@pytest.mark.parametrize("kind", sorted(classifier._PLAIN_STACKS))
def test_skipping_the_frozen_layers_changes_nothing(make_encoder, monkeypatch, kind):
    monkeypatch.setattr(classifier, "fast_dtype", lambda _: torch.float32)
    encoder, tokenizer = encoders.open_encoder(make_encoder(kind), CPU)
    whole = classifier.WordClassifier(encoder, [("a", "a"), ("a", "b")]).eval()
    torch.nn.init.normal_(whole.head.linear.weight)
    whole.freeze(1)
    windows = pieces.make_windows(tokenizer, [["we", "sleep", "in", "bed"], ["cats"]], 20)
    torch.testing.assert_close(whole(windows, whole.lower_states(windows)), whole(windows))


@pytest.mark.parametrize(("options", "fixed"), [({"freeze": 1}, 2), ({}, 1), ({"tune_embeddings": True}, 0)])
def test_exactly_the_frozen_weights_stay(toy, encoder, options, fixed):
    before = encoders.open_encoder(encoder, CPU)[0].state_dict()
    after = fine_tune(toy, Settings(str(encoder), epochs=1, **options))[0].classifier.encoder.state_dict()
    names = ["embeddings.word_embeddings", "encoder.layer.0.output.dense", "encoder.layer.1.output.dense"]
    same = [torch.equal(before[f"{name}.weight"], after[f"{name}.weight"]) for name in names]
    assert same == [True] * fixed + [False] * (3 - fixed)


def test_the_best_epoch_is_kept_and_a_seed_repeats_it(toy, encoder, monkeypatch):
    settings = Settings(str(encoder), epochs=3)
    after_one, _ = fine_tune(toy, settings, go_on=lambda _: False)
    falling = iter([90, 50, 10])
    monkeypatch.setattr(fine_tuning, "dev_f1", lambda *_: {"scene": next(falling)})
    kept, record = fine_tune(toy, settings)
    assert (len(record.epochs), record.best.number) == (3, 1)
    assert torch.equal(kept.classifier.head.linear.weight, after_one.classifier.head.linear.weight)
    falling = iter([90, 50, 10])
    other, _ = fine_tune(toy, replace(settings, seed=1))
    assert not torch.equal(kept.classifier.head.linear.weight, other.classifier.head.linear.weight)


def test_an_i_joins_the_target_that_it_agrees_with():
    outer, inner = np.log([0.9, 0.1]), np.log([0.1, 0.9])
    marks = [tagger.Mark(0, False, outer), tagger.Mark(1, False, inner), tagger.Mark(2, True, outer)]
    targets = tagger.join_marks([*marks, tagger.Mark(40, True, inner)], [("A", "A"), ("B", "B")])
    assert [(target.words, target.scene) for target in targets] == [((0, 2), "A"), ((1,), "B"), ((40,), "B")]


def test_the_rate_warms_up_and_decays():
    assert [rate_factor("linear", step, 2, 6) for step in range(6)] == [0.5, 1, 1, 0.75, 0.5, 0.25]
    assert [rate_factor("cosine", step, 0, 3) for step in range(3)] == pytest.approx([1, 0.75, 0.25])


def test_a_search_stays_in_the_papers_space_and_keeps_its_best_model(cli, toy, encoder, tmp_path):
    pytest.importorskip("optuna")
    files = ("--train", toy.folder, "--dev", toy.folder, "--encoder", encoder, "--out", tmp_path / "m")
    assert cli("supersenses", "train", *files, "--epochs", 2, "--search", 3).status == 0
    trials = json.loads((tmp_path / "m/search.json").read_text())["trials"]
    assert len({trial["settings"]["learning_rate"] for trial in trials}) == 3
    for chosen in (trial["settings"] for trial in trials):
        assert 1e-7 <= chosen["learning_rate"] <= 1e-3 and chosen["batch_size"] in (4, 8, 16, 24)
    best = max(trials, key=lambda trial: trial["dev_f1"])
    stored = json.loads((tmp_path / "m/supersenses.json").read_text())["settings"]
    assert best["settings"].items() <= stored.items()


@pytest.mark.parametrize(
    ("options", "message"),
    [(["--freeze", 2], "none of the encoder's 2 layers"), (["--epochs", 0], "at least 1")],
)
def test_bad_settings_leave_no_model(cli, toy, encoder, tmp_path, options, message):
    files = ("--train", toy.train, "--dev", toy.dev, "--encoder", encoder, "--out", tmp_path / "m")
    assert message in cli("supersenses", "train", *files, *options).err
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("cut", [False, True])
@pytest.mark.parametrize(
    "name",
    [
        "supersenses.json",
        "head.safetensors",
        "encoder/model.safetensors",
        "encoder/config.json",
        "encoder/tokenizer.json",
    ],
)
def test_a_damaged_model_gives_a_message(cli, toy, model, tmp_path, name, cut):
    damaged = shutil.copytree(model, tmp_path / "m") / name
    if cut:
        damaged.write_bytes(damaged.read_bytes()[:50])
    else:
        damaged.unlink()
    outcome = cli("supersenses", "predict", tmp_path / "m", toy.test)
    assert outcome.status == 1 and outcome.err.startswith(str(tmp_path / "m"))


def test_code_in_a_model_is_not_run(cli, toy, model, tmp_path):
    folder = shutil.copytree(model, tmp_path / "m") / "encoder"
    (folder / "custom.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    config = {
        "model_type": "custom",
        "auto_map": {"AutoConfig": "custom.Config", "AutoModel": "custom.Model"},
    }
    (folder / "config.json").write_text(json.dumps(config))
    assert cli("supersenses", "predict", tmp_path / "m", toy.test).status == 1
    assert not (tmp_path / "ran").exists()
