import numpy as np
import pandas as pd
import pytest

import reinflect
from reinflect.systems.builtin import Context
from reinflect.systems.recipes import recipe
from reinflect.systems.system import System, forms_of

ROWS = pd.DataFrame({"lemma": ["b", "a"], "tags": "N"}, index=[7, 3])


class Answering:
    def __init__(self, answer):
        self.predict = answer


@pytest.mark.parametrize(
    "answer",
    [
        lambda rows: ["b", "a"],
        lambda rows: np.array(["b", "a"]),
        lambda rows: (lemma for lemma in rows["lemma"]),
        lambda rows: rows["lemma"].sort_values(),
        lambda rows: rows.assign(form=rows["lemma"]).sort_values("lemma"),
        lambda rows: rows.assign(form=rows["lemma"]).sort_values("lemma", ignore_index=True),
    ],
)
def test_forms_come_back_in_the_order_of_the_rows(answer):
    assert forms_of(Answering(answer), ROWS) == ["b", "a"]


@pytest.mark.parametrize(
    "answer",
    [
        None,
        "ba",
        ["b"],
        ["b", None],
        {"b": "b", "a": "a"},
        {"b", "a"},
        ROWS,
        ROWS.assign(lemma="c", form="c"),
    ],
)
def test_anything_but_a_form_for_each_row_is_refused(answer):
    with pytest.raises(reinflect.ReinflectError, match="predict"):
        forms_of(Answering(lambda rows: answer), ROWS)


def test_our_own_systems_meet_the_protocol(toy):
    system = reinflect.Model.untrained("rules", recipe("rules").alone(), Context())
    assert isinstance(system, System)
    train = reinflect.read(toy / "aaa.train")[["lemma", "form", "tags"]]
    system.fit(train, train[:0], 0)
    assert forms_of(system, pd.DataFrame({"lemma": ["sura"], "tags": ["N;PL"]})) == ["surain"]
