"""Every argument of every public function gets each of many wrong values. Only our own error may come."""

import inspect
import re
import socket
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import reinflect
from reinflect import ReinflectError

ROWS = pd.DataFrame(
    [
        (stem, stem + ending, tags)
        for stem in ("tak", "polo", "siru")
        for ending, tags in [("", "N;SG"), ("t", "N;PL")]
    ],
    columns=["lemma", "form", "tags"],
)
# No argument can be one of these.
NONSENSE = [object(), [object()], {"a": object()}, len, 1j]
# Some arguments can be one of these, and then the call may succeed.
ODD = [
    *(None, True, -1, 0, 2.5, 10**30, float("nan"), np.float32("inf")),
    *(
        "",
        " ",
        "no such thing",
        "a\0b",
        "a\tb",
        "\udce9",
        "x" * 300,
        b"bytes",
        Path("no/such"),
        "plain.txt/below",
    ),
    *([], [None], [-1], [[]], ["a", 1], ("a", "b"), {}, {1: 2}, {"a": None}, {"a"}, np.zeros((2, 2))),
    *(
        pd.DataFrame(),
        pd.DataFrame({"x": [1]}),
        ROWS[:0],
        ROWS.assign(tags=None),
        ROWS.assign(lemma=[[1]] * 6),
    ),
    *(ROWS.set_axis(["lemma", "form", "form"], axis=1), pd.Series([1.5, None])),
]
FLAG = re.compile(r"(?<![\w-])--[a-z]")


@pytest.fixture(scope="module")
def right(toy, toy_model):
    """A quick call that works, for each public name: the function and its arguments."""
    model = reinflect.load(toy_model, "cpu")
    return {
        "Reading": (reinflect.Reading, {}),
        "read": (reinflect.read, {"source": ROWS}),
        "canonicalize": (reinflect.canonicalize, {"source": ROWS}),
        "check": (reinflect.check, {"sources": ROWS}),
        "prepare": (reinflect.prepare, {"sources": toy / "aaa.train"}),
        "export": (reinflect.export, {"data": toy, "out": "out"}),
        "fetch": (reinflect.fetch, {"name": "unimorph", "languages": ["aaa"], "out": "out"}),
        "augment": (reinflect.augment, {"train": toy / "aaa.train", "count": 3}),
        "train": (reinflect.train, {"train": ROWS, "system": "rules"}),
        "load": (reinflect.load, {"folder": toy_model}),
        "evaluate": (reinflect.evaluate, {"gold": ROWS, "predictions": ROWS}),
        "write_report": (
            reinflect.write_report,
            {"evaluation": reinflect.evaluate(ROWS, ROWS), "folder": "out"},
        ),
        "correlate": (
            reinflect.correlate,
            {"ratings": ROWS.assign(rating=[1, 2, 3, 4, 5, 6], score=[2, 1, 3, 5, 4, 6])},
        ),
        "run": (reinflect.run, {"data": toy, "out": "out", "systems": ["copy"], "dry_run": True}),
        "complete": (reinflect.complete, {"table": ROWS}),
        "audit": (reinflect.audit, {"table": ROWS}),
        "elicit": (reinflect.elicit, {"table": ROWS.assign(form=["tak", "", "", "", "", ""]), "count": 2}),
        "analyse": (reinflect.analyse, {"model": model, "words": "takin"}),
        "export_forms": (reinflect.export_forms, {"model": model, "out": "out"}),
        "Model.inflect": (model.inflect, {"lemma": "tak", "tags": "N;PL"}),
        "Model.predict": (model.predict, {"source": ROWS}),
        "Model.nbest": (model.nbest, {"source": ROWS, "count": 1}),
        "Model.score": (model.score, {"source": ROWS}),
        "Model.complete": (model.complete, {"source": ROWS}),
        "Model.paradigm": (model.paradigm, {"lemma": "tak"}),
        "Model.save": (model.save, {"folder": "out"}),
    }


def public_names():
    functions = [name for name in reinflect.__all__ if inspect.isfunction(getattr(reinflect, name))]
    members = inspect.getmembers(reinflect.Model, inspect.isfunction)
    internal = ("fit", "asker")  # only reinflect calls these
    methods = [name for name, _ in members if name[0] != "_" and name not in internal]
    return ["Reading", *functions, *(f"Model.{name}" for name in methods)]


def arguments_of(name, function):
    """Each argument's default. Those of `run` are a run file's keys too, less the address of a scheduler."""
    parameters = inspect.signature(function).parameters
    defaults = {key: each.default for key, each in parameters.items() if each.kind != each.VAR_KEYWORD}
    if name == "run":
        from reinflect.runs.spec import RunSpec

        defaults = dict.fromkeys(RunSpec.__dataclass_fields__.keys() - {"scheduler"}) | defaults
    return defaults


@pytest.mark.parametrize("name", public_names())
def test_a_bad_argument_raises_our_error_and_names_no_flag(name, right, toy, tmp_path, monkeypatch):
    function, arguments = right[name]
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_, **__: pytest.fail("this test needs no network"))
    monkeypatch.setenv("REINFLECT_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("REINFLECT_SOURCE", str(tmp_path / "mirror"))
    (tmp_path / "mirror/aaa").mkdir(parents=True)
    (tmp_path / "mirror/aaa/aaa").write_bytes((toy / "aaa.train").read_bytes())
    folders = (tmp_path / str(number) for number in range(10**6))

    def outcome(**changed):
        folder = next(folders)
        folder.mkdir()
        monkeypatch.chdir(folder)
        Path("plain.txt").write_text("mine")
        try:
            function(**arguments | changed)
        except ReinflectError as error:
            return f"names a flag: {error!a}" if FLAG.search(str(error)) else "refused"
        except Exception as error:
            return repr(error)[:150]
        return "accepted"

    assert outcome() == "accepted"
    assert outcome(no_such_argument=1) == "refused"
    faults = []
    for key, default in arguments_of(name, function).items():
        for values, allowed in ((NONSENSE, ["refused"]), (ODD, ["refused", "accepted"])):
            for value in values:
                if value is default or (key == "system" and isinstance(value, str) and not value):
                    continue  # the default system would train for minutes
                if (result := outcome(**{key: value})) not in allowed:
                    faults.append(f"{key}={' '.join(ascii(value).split())[:50]}: {result}")
    assert not faults, "\n".join(faults)
