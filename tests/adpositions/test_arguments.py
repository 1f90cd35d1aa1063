import inspect

import pytest

from reinflect.adpositions import supersenses
from reinflect.adpositions.markers import evaluation, extraction
from reinflect.errors import ReinflectError

DOCUMENTED = [
    *(getattr(supersenses, name) for name in supersenses.__all__ if name not in ("Sentence", "Target")),
    *(extraction.extract, extraction.Settings, evaluation.evaluate),
]


@pytest.mark.parametrize("function", DOCUMENTED, ids=lambda function: function.__name__)
def test_each_wrong_argument_is_named(function):
    parameters = inspect.signature(function).parameters
    needed = {name: "x" for name, each in parameters.items() if each.default is each.empty}
    for name in [*parameters, "no_such_argument"]:
        with pytest.raises(ReinflectError, match=name):
            function(**needed | {name: object()})
