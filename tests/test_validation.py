from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

import numpy as np
import pandas as pd
import pytest

from reinflect.errors import ReinflectError
from reinflect.files import PathLike
from reinflect.validation import (
    OneOf,
    Range,
    check_arguments,
    check_constructor,
    checked_value,
    checked_values,
)


@check_constructor
@dataclass(frozen=True)
class Options:
    batch_size: Annotated[int, Range(1, 64)] = 8
    rate: Annotated[float, Range(0, 1)] | None = None
    schedule: Annotated[str, OneOf(("linear", "cosine"))] = "linear"
    keep: Literal["best", "last"] = "best"
    shuffle: bool = True


def test_numpy_values_and_dashes_become_plain_fields():
    found = checked_values(Options, {"batch-size": np.int64(4), "rate": 1, "shuffle": np.False_})
    assert found == {"batch_size": 4, "rate": 1.0, "shuffle": False}
    assert list(map(type, found.values())) == [int, float, bool]
    assert type(Options(np.int32(2)).batch_size) is int


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"batchsize": 1}, "no setting 'batchsize'. Did you mean batch_size?"),
        ({3: 1}, "The choices are batch_size, rate"),
        ({"batch_size": 0}, "batch_size must be a whole number from 1 to 64, not 0"),
        ({"batch_size": True}, "not True"),
        ({"batch_size": 2.5}, "not 2.5"),
        ({"batch_size": 2, "batch-size": 3}, "given twice"),
        ({"rate": float("nan")}, "rate must be a number from 0 to 1, not nan"),
        ({"schedule": "cosin"}, "one of linear, cosine, not 'cosin'. Did you mean cosine?"),
        ({"keep": ["best"]}, "one of best, last, not ['best']"),
        ({"shuffle": "no"}, "true or false, not 'no'"),
    ],
)
def test_a_wrong_setting_is_named(values, message):
    with pytest.raises(ReinflectError) as raised:
        checked_values(Options, values)
    assert message in str(raised.value)


@pytest.mark.parametrize(
    ("value", "annotation", "expected"),
    [
        ("tur", Iterable[str] | None, ["tur"]),
        ("tur", Sequence[str] | str, "tur"),
        (pd.Series(["a", "b"]), Sequence[str], ["a", "b"]),
        (iter("ab"), Sequence[int] | Sequence[str], ["a", "b"]),
        (np.array([70, 30]), tuple[float, ...], (70.0, 30.0)),
        ([("a", 1)], Sequence[tuple[str, int]], [("a", 1)]),
        ({"a": Path("b")}, Mapping[str, PathLike], {"a": Path("b")}),
    ],
)
def test_lists_may_be_given_in_any_usual_way(value, annotation, expected):
    assert checked_value("it", value, annotation) == expected


@pytest.mark.parametrize("value", [pd.DataFrame({"a": [1]}), {"a": 1}, b"a", None, ["a", 1]])
def test_a_table_or_a_dict_is_no_list_of_its_names(value):
    with pytest.raises(ReinflectError, match=r"it must be a list \(each item text\), not"):
        checked_value("it", value, Sequence[str])


@check_arguments
def first_lines(path: PathLike, *, count: Annotated[int, Range(1)] = 1):
    return Path(path).read_text().splitlines()[:count]


@pytest.mark.parametrize(
    ("args", "kwargs", "message"),
    [
        ((3,), {}, "`path` must be a path, not 3"),
        (("a\0",), {}, "`path` must not hold a zero byte"),
        (("a",), {"count": 0}, "`count` must be a whole number of at least 1"),
        (("a",), {"cuont": 2}, "Did you mean count"),
        ((), {}, "missing a required argument"),
        (("no-such-file",), {}, "no-such-file: No such file"),
    ],
)
def test_a_wrong_argument_is_our_error(args, kwargs, message):
    with pytest.raises(ReinflectError, match=message):
        first_lines(*args, **kwargs)


def test_right_arguments_reach_the_function(tmp_path):
    (tmp_path / "a").write_text("x\ny\nz\n")
    assert first_lines(tmp_path / "a", count=np.int8(2)) == ["x", "y"]
