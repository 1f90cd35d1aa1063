import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reinflect.adpositions.supersenses import Sentence, Target, evaluate
from reinflect.adpositions.supersenses.span_scores import tally
from reinflect.adpositions.supersenses.targets import bio_tags, spans

LABELS = st.sampled_from(["p.Locus", "p.Goal", "p.`d", "_"])


@st.composite
def sentences(draw):
    owners = draw(st.lists(st.integers(0, 3), min_size=6, max_size=6))
    groups = {owner: tuple(i for i, each in enumerate(owners) if each == owner) for owner in owners if owner}
    return Sentence(("w",) * 6, tuple(Target(words, draw(LABELS), draw(LABELS)) for words in groups.values()))


@given(st.lists(st.sampled_from(["O", "B-a", "I-a", "B-b-c", "I-b-c", "B-_", "I-_"])))
def test_spans_are_seqevals(tags):
    seqeval = pytest.importorskip("seqeval.metrics.sequence_labeling")
    assert spans(tags) == [(start, last + 1, label) for label, start, last in seqeval.get_entities(tags)]


@given(st.lists(st.tuples(sentences(), sentences()), min_size=1, max_size=4))
def test_f1_is_seqevals(pairs):
    metrics = pytest.importorskip("seqeval.metrics")
    gold, predicted = zip(*pairs, strict=True)
    for role in ("scene", "function"):
        tags = [[bio_tags(sentence, role) for sentence in side] for side in (gold, predicted)]
        expected = metrics.f1_score(*tags, zero_division=0)
        assert tally(gold, predicted, role).f1() == pytest.approx(100 * expected)


def test_a_gapped_target_is_tagged_i_beyond_its_gap():
    assert bio_tags(Sentence(tuple("abc"), (Target((0, 2), "s", "f"),)), "scene") == ["B-s", "O", "I-s"]


def test_roles_are_scored_apart_and_a_partial_span_is_wrong(cli, corpus):
    gold = corpus("gold", "in/Goal/Locus it", "out/Source/Source/1:1 of///1:2", "at/Time/Time noon")
    predicted = corpus("pred", "in/Locus/Locus it", "out/Source/Source of", "at/Time/Time noon/Time/Time")
    result = json.loads(cli("supersenses", "eval", gold, predicted, "--json").out)
    assert result["scene"]["f1"] == pytest.approx(100 * 2 / 7)
    assert result["function"]["f1"] == pytest.approx(100 * 4 / 7)
    time = result["scene"]["labels"]["p.Time"]
    assert (time["precision"], time["recall"], time["gold"]) == (50, 100, 1)


def test_the_interval_is_the_binomial_one_for_one_target_a_sentence(corpus):
    gold = corpus("gold", *["in/Goal/Goal"] * 400)
    predicted = corpus("pred", *["in/Goal/Goal", "in/Time/Time"] * 200)
    assert evaluate(gold, predicted).roles["scene"].overall.interval == pytest.approx((45.1, 54.9), abs=0.4)


def test_gain_is_averaged_over_quartiles_of_labels(corpus):
    gold = corpus("gold", *(f"x/{label}/F" for label in "AAAABBBCCD"))
    other = corpus("other", *(f"x/{label}/F" for label in "AAAABBBC"), "x", "x")
    gain = evaluate(gold, gold, against=other).roles["scene"].against
    assert [quartile.gain for quartile in gain.quartiles] == pytest.approx([0, 0, 100 / 3, 100])
    assert gain.gain == pytest.approx(100 - 100 * 16 / 18)

    train = corpus("train", *(f"x/{label}/F" for label in "DDDCCB"))
    gain = evaluate(gold, gold, against=other, train=train).roles["scene"].against
    assert [quartile.gain for quartile in gain.quartiles] == pytest.approx([100, 100 / 3, 0, 0])


def test_a_system_does_not_differ_from_itself(corpus):
    gold, predicted = corpus("gold", "a/A/A", "b/B/B"), corpus("pred", "a/A/A", "b")
    gain = evaluate(gold, predicted, against=predicted).roles["scene"].against
    assert (gain.gain, gain.p, gain.quartiles[-1].gain) == (0, 1, None)


@pytest.mark.parametrize(
    ("predicted", "message"),
    [
        (["in it"], "has 1 sentences"),
        (["in it", "at night"], "pred:4: this sentence is not the one at"),
        (["in it", "at"], "it has 1 words, not 2"),
    ],
)
def test_other_sentences_than_golds_are_refused(cli, corpus, predicted, message):
    outcome = cli("supersenses", "eval", corpus("gold", "in/A/A it", "at noon"), corpus("pred", *predicted))
    assert outcome.status == 1 and message in outcome.err


def test_words_match_under_nfc(corpus):
    assert evaluate(corpus("g", "\u00e0/A/A"), corpus("p", "a\u0300/A/A")).roles["scene"].overall.f1 == 100


def test_no_targets_is_an_error_in_gold_and_a_warning_in_predictions(cli, corpus):
    labelled, bare = corpus("labelled", "in/A/A"), corpus("bare", "in")
    assert cli("supersenses", "eval", bare, labelled).status == 1
    outcome = cli("supersenses", "eval", labelled, bare, "--json")
    assert json.loads(outcome.out)["scene"]["f1"] == 0 and "has no targets" in outcome.err


def test_folders_match_by_corpus_and_split(corpus, tmp_path):
    for name in ("hi.test", "hi.dev", "ja.dev"):
        corpus(f"gold/{name}.conllulex", f"{name}/A/A")
    corpus("pred/hi.conllulex", "hi.test/A/A")
    corpus("pred/ja.dev.conllulex", "ja.dev/B/B")
    result = evaluate(tmp_path / "gold", tmp_path / "pred").to_json()
    assert {name: each["scene"]["f1"] for name, each in result["corpora"].items()} == {"hi": 100, "ja": 0}
    assert result["scene"]["f1"] == 50


def test_reports_keep_labels_as_text_and_are_not_overwritten(cli, corpus, tmp_path):
    gold = corpus("gold", "in/<script>/A")
    command = ("supersenses", "eval", gold, gold, "--against", gold, "--out", tmp_path / "report")
    assert cli(*command).status == 0
    assert "p.&lt;script&gt;" in (tmp_path / "report/report.html").read_text()
    assert "--force" in cli(*command).err


def test_a_copy_of_gold_beside_the_predictions_is_not_chosen(cli, corpus, tmp_path):
    gold = corpus("hi.test.conllulex", "in/A/A")
    corpus("pred/hi.test.conllulex", "in/A/A")
    corpus("pred/hi.conllulex", "in/B/B")
    outcome = cli("supersenses", "eval", gold, tmp_path / "pred")
    assert outcome.status == 1 and "hi.conllulex and hi.test.conllulex" in outcome.err


def test_gold_without_predictions_and_a_misnamed_file_are_named(corpus, tmp_path):
    for name in ("gold/hi.conllulex", "pred/hi.conllulex"):
        corpus(name, "in/A/A")
    unused = [corpus(name, "ni/A/A") for name in ("gold/ja.conllulex", "pred/ja.txt")]
    left_out = evaluate(tmp_path / "gold", tmp_path / "pred").left_out
    assert [entry.what for entry in left_out] == list(map(str, unused))
