import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

from reinflect.systems.neural.known_forms import index_known_forms
from reinflect.systems.rows import system_rows
from reinflect.systems.settings import make_settings

EXEMPLAR = make_settings({"network": "exemplar", "known_forms": 3})


def rows_of(triples):
    return system_rows(pd.DataFrame(triples, columns=["lemma", "form", "tags"]))


triple = st.tuples(
    st.sampled_from("abc"),
    st.text("xy", min_size=1, max_size=3),
    st.sampled_from(["V;PST", "PST;V", "V;PRS", "V;PRS;PL", "N"]),
)


@given(st.lists(triple, min_size=1, max_size=25))
def test_known_forms_are_distinct_forms_of_the_lemma_from_other_cells(triples):
    rows = rows_of(triples)
    for (lemma, _, tags), chosen in zip(
        triples, index_known_forms(rows, EXEMPLAR).choose(rows, 3), strict=True
    ):
        allowed = [
            row for row in triples if row[0] == lemma and set(row[2].split(";")) != set(tags.split(";"))
        ]
        shown = [triples[index] for index in chosen if index >= 0]
        assert all(row in allowed for row in shown)
        assert len({row[1] for row in shown}) == len(shown) == min(3, len({row[1] for row in allowed}))


def test_the_cell_that_is_most_alike_in_other_lemmas_comes_first():
    rows = [
        (f"l{n}", form, tags)
        for n in range(30)
        for form, tags in (("same", "V;PST;SG"), ("same", "V.PTCP"), ("quux", "V;PST;PL"))
    ]
    train = rows_of([*rows, ("new", "near", "V;PST;PL"), ("new", "alike", "V.PTCP")])
    chosen = index_known_forms(train, EXEMPLAR).choose(rows_of([("new", "", "V;PST;SG")]), 2)
    assert train["form"][chosen[0]].tolist() == ["alike", "near"]
