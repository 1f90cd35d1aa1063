import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from reinflect.systems.neural.networks.exemplar.sizing import exemplar_values
from reinflect.systems.recipes import recipe
from reinflect.systems.rows import system_rows
from reinflect.systems.settings import make_settings


def paradigms(lemmas, cells, stem="lemma"):
    rows = [
        (f"{stem}{n}", f"{stem}{n}-{cell}", f"V;LGSPEC{cell}") for n in range(lemmas) for cell in range(cells)
    ]
    return system_rows(pd.DataFrame(rows, columns=["lemma", "form", "tags"]))


def chosen(train, dev, on_gpu=False, **own):
    return make_settings(exemplar_values(train, dev, on_gpu, recipe("exemplar").alone(own=own)))


@given(
    st.integers(1, 60),
    st.integers(1, 12),
    st.sampled_from(["lemma", "new", "x" * 500]),
    st.booleans(),
    st.sampled_from([{}, {"width": 100}, {"steps": 1}]),
)
def test_any_data_gets_valid_settings_that_keep_the_users_own(lemmas, cells, stem, on_gpu, own):
    settings = chosen(paradigms(lemmas, cells, stem), paradigms(3, 2), on_gpu, **own)
    assert {name: getattr(settings, name) for name in own} == own
    assert settings.known_forms > 0


def test_unseen_lemmas_in_dev_bring_more_hallucination_and_fewer_known_forms():
    seen, unseen = (chosen(paradigms(50, 10), paradigms(50, 2, stem)) for stem in ("lemma", "new"))
    assert seen.hallucination_share < unseen.hallucination_share
    assert seen.known_form_dropout < 0.2 < 0.7 < unseen.known_form_dropout


@pytest.mark.parametrize("on_gpu", [False, True])
def test_more_data_gets_more_steps_and_less_dropout(on_gpu):
    small, large = (chosen(paradigms(lemmas, 10), paradigms(5, 2), on_gpu) for lemmas in (20, 4000))
    assert small.steps < large.steps
    assert small.dropout > large.dropout


def test_very_long_words_get_smaller_batches():
    usual, long = (chosen(paradigms(50, 5, stem), paradigms(5, 2, stem)) for stem in ("lemma", "x" * 200))
    assert long.batch_size < usual.batch_size / 4
