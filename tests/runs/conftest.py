import json
import shutil

import pytest

# It knows the toy languages' endings, and notes each call in calls.jsonl beside it.
SPY = """
import json, os, pathlib

class Spy:
    def __init__(self, plural="in"):
        self.cells = {"N;SG": "{}", "N;PL": "{}" + plural, "N;DAT;SG": "ma{}"}

    def fit(self, train, dev, seed):
        self.note(train=train.to_dict("list"), dev=dev.to_dict("list"), seed=seed, pid=os.getpid())

    def predict(self, rows):
        self.note(columns=list(rows.columns))
        return [self.cells.get(tags, "{}").format(lemma) for lemma, tags in zip(rows.lemma, rows.tags)]

    def note(self, **call):
        with open(pathlib.Path(__file__).with_name("calls.jsonl"), "a") as stream:
            stream.write(json.dumps(call) + "\\n")
"""


@pytest.fixture
def data(toy, tmp_path):
    return shutil.copytree(toy, tmp_path / "data")


@pytest.fixture
def report():
    return lambda out: json.loads((out / "report.json").read_text())


@pytest.fixture
def spy(tmp_path, monkeypatch):
    """Makes `spy.py:Spy` a system in the working folder. Gives the calls that had a key since it last did."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "spy.py").write_text(SPY)

    def calls(key="train"):
        path = tmp_path / "calls.jsonl"
        lines = path.read_text().splitlines() if path.exists() else []
        path.unlink(missing_ok=True)
        return [call for call in map(json.loads, lines) if key in call]

    return calls
