"""How keyed predictions meet gold."""

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reinflect.corpus.tables.reader import Reading
from reinflect.errors import ReinflectError
from reinflect.scoring.evaluation import evaluate

GOLD = ("walk|walked|V;PST", "sing|sang|V;PST", "cat|cats|N;PL", "nan|nans|N;PL")


@pytest.fixture
def score(write):
    def run(*predicted, gold=GOLD, **options):
        return evaluate(write("eng.gold", *gold), write("mine.tsv", *predicted), **options).scores.iloc[0]

    return run


def test_rows_in_another_order_are_joined_by_key(score):
    found = score("nan|nans|N;PL", "cat|cats|N;PL", "sing|singed|V;PST", "walk|walked|V;PST")
    assert (found.n, found.correct, found.accuracy, found.levenshtein) == (4, 3, 75, 3 / 4)


def test_tag_order_matters_only_under_the_exact_rule(score):
    predicted = ("walk|walked|PST;V", *GOLD[1:])
    assert score(*predicted).correct == 4
    exact = score(*predicted, exact=True)
    assert (exact.correct, exact.missing, exact.extra, exact.correct_by_other_rule) == (3, 1, 1, 4)


def test_trees_with_the_same_leaves_are_different_keys(score):
    gold = ("ev|evleri|N;SG;PSS(3,PL)", "ev|evlerin|N;PL;PSS(3,SG)")
    assert score("ev|evleri|N;PL;PSS(3,SG)", "ev|evlerin|N;SG;PSS(3,PL)", gold=gold).correct == 0


def test_forms_and_lemmas_are_compared_under_nfc(score):
    gold = ("caf\u00e9|caf\u00e9s|N;PL", "th\u00e9|th\u00e9s|N;PL", *GOLD)
    predicted = ("cafe\u0301|caf\u00e9s|N;PL", "th\u00e9|the\u0301s|N;PL", *GOLD)
    found = score(*predicted, gold=gold)
    assert (found.correct, found.levenshtein, found.correct_by_other_rule) == (6, 0, 4)


def test_missing_rows_are_wrong_and_extra_ones_are_counted(score, caplog):
    found = score(*GOLD[:3], "n<unk>n|nans|N;PL", "dog|dogs|N;PL")
    assert (found.correct, found.missing, found.extra, found.levenshtein) == (3, 1, 2, 1)
    assert 'line 4: "nan" (N;PL)' in caplog.text
    assert 'line 4: "n<unk>n" (N;PL)' in caplog.text


def test_an_empty_form_is_wrong_but_not_a_missing_row(score):
    found = score("walk||V;PST", *GOLD[1:])
    assert (found.correct, found.missing, found.kind_missing) == (3, 0, 1)


@pytest.mark.parametrize(
    ("predicted", "options", "why"),
    [
        (["Hund|Hunde|N;PL", "gehen|ging|V;PST"], {}, "lemmas differ"),
        (["walk|walked|VERB;PAST", "cat|cats|N;PLUR"], {}, "tags differ"),
        (["walked|walk|V;PST", "cats|cat|N;PL"], {}, "swapped"),
        (["walk|walks|N;PL", "cat|catted|V;PST"], {}, "dev or test"),
        (["walk|walked|PST;V", "cat|cats|PL;N"], {"exact": True}, "without `exact=True`"),
    ],
)
def test_almost_no_matching_key_is_an_error_that_says_why(score, predicted, options, why):
    with pytest.raises(ReinflectError, match=f"mine.tsv: only 0 of its 2 rows.*{why}"):
        score(*predicted, **options)


def test_a_covered_file_is_not_a_prediction(score):
    with pytest.raises(ReinflectError, match="no predicted forms"):
        score("walk|V;PST", "sing|V;PST", "cat|N;PL", "nan|N;PL")


def test_two_different_predictions_for_a_key_are_an_error_with_both_lines(score):
    with pytest.raises(ReinflectError, match=r"mine.tsv:5: predicts 'sung'.*line 2 predicts 'sang'"):
        score(*GOLD, "sing|sung|PST;V")


def test_the_same_prediction_twice_is_harmless(score):
    assert score(*GOLD, GOLD[0]).accuracy == 100


@pytest.mark.parametrize("forms", [["dreamt"], ["dreamed"], ["dreamt", "dreamed"], ["dreamt", "dreamt"]])
def test_either_gold_form_of_a_key_is_right(score, forms):
    gold = ("dream|dreamed|V;PST", "dream|dreamt|V;PST", GOLD[2])
    assert score(*(f"dream|{form}|V;PST" for form in forms), GOLD[2], gold=gold).accuracy == 100


def test_distance_is_to_the_nearest_gold_form(score):
    gold = ("go|went|V;PST", "go|wended|V;PST")
    assert score("go|wendet|V;PST", gold=gold).levenshtein == 1


def test_a_repeated_gold_row_counts_once(score, caplog):
    found = score("walked", "walked", "walked", "cat", gold=(GOLD[0],) * 3 + (GOLD[2],))
    assert (found.n, found.correct) == (2, 1)
    assert "count once: eng 2" in caplog.text


@pytest.mark.parametrize(
    "predicted", [("walked", "x", "cats"), (GOLD[2], "must|x|V;PST", GOLD[0]), GOLD[0:3:2]]
)
def test_a_gold_row_without_a_form_keeps_its_position_and_is_not_scored(score, predicted):
    found = score(*predicted, gold=(GOLD[0], "must||V;PST", GOLD[2]))
    assert (found.n, found.correct, found.extra) == (2, 2, 0)


def test_a_covered_file_is_not_gold(score):
    with pytest.raises(ReinflectError, match=r"eng.gold:1: has no forms"):
        score(*GOLD, gold=("walk|V;PST", "cat|N;PL"))


@pytest.mark.parametrize("predicted", [GOLD[:2], ("walked|V;PST|walk", "sang|V;PST|sing")])
def test_predictions_may_follow_the_named_column_order_or_the_usual_one(score, predicted):
    gold = ("walked|V;PST|walk", "sang|V;PST|sing")
    assert score(*predicted, gold=gold, reading=Reading("form,tags,lemma")).accuracy == 100


def test_a_test_key_in_train_gives_a_warning_with_the_count(score, write, caplog):
    score(*GOLD, train=write("eng.train", "walk|walked|PST;V", "cat|cats|N;PL", "cat|cat|N;SG"))
    assert "test keys that are also in train: 2" in caplog.text


@settings(max_examples=25)
@given(st.data())
def test_any_order_and_any_omissions_score_as_a_dictionary_lookup_would(data):
    words = st.text("ab ", min_size=1, max_size=3).filter(lambda word: word == word.strip())
    keys = st.tuples(words, st.sampled_from(["N;SG", "N;PL", "V;PST"]))
    gold = data.draw(st.dictionaries(keys, words, min_size=1, max_size=12))
    answered = data.draw(st.permutations(list(gold)))[: data.draw(st.integers(1, len(gold)))]
    predicted = {key: data.draw(words | st.just(gold[key])) for key in answered}

    def table(forms):
        return pd.DataFrame(
            [(lemma, form, tags) for (lemma, tags), form in forms.items()], columns=["lemma", "form", "tags"]
        )

    items = evaluate(table(gold), table(predicted), train=table(predicted)).items
    assert items["prediction"].tolist() == [predicted.get(key, "") for key in gold]
    assert items["correct"].tolist() == [predicted.get(key) == form for key, form in gold.items()]
    assert (items["error_class"] == "").tolist() == items["correct"].tolist()
