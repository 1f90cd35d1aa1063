import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from reinflect.systems.neural.vocabulary import build_vocabulary, reveal
from reinflect.systems.rows import system_rows
from reinflect.systems.settings import make_settings

WORDS = ["tʰa", "tʰatʰa ka", " ka", "ka▁ta", "ﬁn", "kata  kata", "N3", "<unk>", "<s>"]


def vocabulary_of(**settings):
    rows = system_rows(pd.DataFrame({"lemma": WORDS, "form": WORDS, "tags": "N;3;DU"}))
    return build_vocabulary(rows, make_settings({"network": "transformer"} | settings), None)


@pytest.fixture(scope="module")
def subwords():
    return vocabulary_of(units="subword")


@given(st.lists(st.sampled_from(WORDS) | st.text(min_size=1), min_size=1, max_size=4).map("".join))
def test_any_word_survives_subwords_exactly(subwords, word):
    disguised, swaps = subwords.disguise(word)
    assert reveal(subwords.decode([subwords.encode([disguised])[0].tolist()])[0], swaps) == word


def test_subwords_are_longer_than_characters(subwords):
    assert subwords.encode(["tʰatʰa"])[1][0] < 6


def test_tags_and_characters_are_numbered_apart():
    vocabulary = vocabulary_of()
    assert {"N", "3"} <= set(vocabulary.units)
    assert vocabulary.features == ["3", "DU", "N"]


def test_unseen_characters_return_in_an_inflected_form():
    disguised, swaps = vocabulary_of().disguise("日本ka日")
    assert not set(disguised) & set("日本")
    assert reveal(f"-{disguised}!", swaps) == "-日本ka日!"
