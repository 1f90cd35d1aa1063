import math

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from reinflect.systems.neural.decoding.reranking import make_reranker
from reinflect.systems.neural.known_forms import index_known_forms
from reinflect.systems.rows import system_rows
from reinflect.systems.settings import make_settings

EXEMPLAR = make_settings({"network": "exemplar", "known_forms": 2})
STEMS = [first + "a" + last for first in "bdgkpt" for last in "lmnrs"]
ENDINGS = {"V;PRS": "u", "V;PST": "id", "V;PST;PL": "idmek"}
REGULAR = [(stem + "e", stem + ending, tags) for stem in STEMS for tags, ending in ENDINGS.items()]


def rows_of(triples):
    return system_rows(pd.DataFrame(triples, columns=["lemma", "form", "tags"]))


def reranker_of(triples):
    return make_reranker(index_known_forms(rows_of(triples), EXEMPLAR))


def evidence(triples, lemma, tags, forms):
    reranker = reranker_of(triples).for_rows(rows_of([(lemma, "", tags)]))
    found = reranker.evidence(np.zeros(len(forms), int), np.array(forms, object))
    return {name: each.tolist() for name, each in found.items()}


def test_each_known_form_that_leads_to_a_candidate_as_in_other_lemmas_counts():
    known = [*REGULAR, ("zane", "zonu", "V;PRS"), ("zane", "zonid", "V;PST")]
    found = evidence(known, "zane", "V;PST;PL", ["zonidmek", "zanidmek"])
    assert found["analogies"] == pytest.approx([math.log(3), 0])


def test_a_missing_affix_is_an_odd_length_also_in_a_new_bundle_of_a_new_lemma():
    whole, short = evidence(REGULAR, "zane", "V;PRS;PL", ["zanumek", "zanu"])["odd_length"]
    assert whole < 1 < short


def test_another_cells_form_is_suspect_only_where_cells_seldom_share_one():
    asked = [("zane", "zanid", "V;PST")], "zane", "V;PST;PL", ["zanid", "zanidmek"]
    syncretic = [(lemma, form.removesuffix("mek"), tags) for lemma, form, tags in REGULAR]
    repeated, new = evidence(REGULAR + asked[0], *asked[1:])["rare_repeat"]
    assert repeated > 1
    assert new == 0
    assert evidence(syncretic + asked[0], *asked[1:])["rare_repeat"] == [0, 0]


def test_the_form_in_the_asked_cell_is_no_evidence():
    found = evidence([*REGULAR, ("zane", "zanid", "V;PST")], "zane", "PST;V", ["zanid"])
    assert found["analogies"] == found["rare_repeat"] == [0]


def test_a_form_without_analogy_is_doubted_only_where_one_is_to_be_expected():
    known = [*REGULAR, ("zane", "zonu", "V;PRS"), ("zane", "zonid", "V;PST")]
    reranker = reranker_of(known).for_rows(rows_of([("zane", "", "V;PST;PL"), ("vane", "", "V;PST;PL")]))
    forms = np.array(["zonidmek", "zanidmek", "vanidmek"], object)
    assert reranker.doubts(np.array([0, 0, 1]), forms).tolist() == [False, True, False]


def test_a_few_rows_rerank_nothing():
    assert reranker_of(REGULAR[:12]) is None


FORMS = st.sampled_from(["bale", "balu", "balid", "balidmek", "baled", "b"])


@given(st.lists(st.dictionaries(FORMS, st.floats(-900, -2), min_size=1), min_size=1, max_size=3))
def test_a_rows_probabilities_keep_their_sum_and_change_only_with_the_winner(lists):
    candidates = pd.DataFrame(
        [(row, *each) for row, found in enumerate(lists) for each in found.items()],
        columns=["row", "form", "log_probability"],
    )
    reranker = reranker_of(REGULAR).for_rows(rows_of([("bale", "", tags) for tags in ENDINGS]))
    for _, own in candidates.assign(new=reranker.reweighed(candidates, 1)).groupby("row"):
        old, new = own["log_probability"], own["new"]
        assert np.logaddexp.reduce(new.to_numpy()) == pytest.approx(np.logaddexp.reduce(old.to_numpy()))
        assert new.equals(old) or new.idxmax() != old.idxmax()


def test_evidence_overturns_a_close_call_but_not_a_clear_one():
    reranker = reranker_of(REGULAR).for_rows(rows_of([("bale", "", "V;PST;PL")] * 2))
    candidates = pd.DataFrame(
        {"row": [0, 0, 1, 1], "form": ["balid", "balidmek"] * 2, "log_probability": [-0.5, -1.5, -0.1, -30]}
    )
    winners = reranker.reweighed(candidates, 1).groupby(candidates["row"]).idxmax()
    assert candidates["form"][winners].tolist() == ["balidmek", "balid"]
