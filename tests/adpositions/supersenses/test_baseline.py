import subprocess
import sys

import pytest

from reinflect.adpositions import supersenses
from reinflect.errors import ReinflectError


def test_each_word_gets_its_commonest_tag(corpus, tmp_path):
    train = corpus("t", "In/A/A in/A/A in/B/B to to to/C/C out/D/D/1:1 of///1:2")
    supersenses.train(train, [], tmp_path / "m", baseline=True)
    model = supersenses.load(tmp_path / "m")
    [sentence] = model.tag([["IN", "to", "new", "out", "of"]])
    assert [(target.words, target.scene) for target in sentence.targets] == [((0,), "p.A"), ((3, 4), "p.D")]
    with pytest.raises(ReinflectError, match="list of words"):
        model.tag(["in it"])


def test_train_takes_several_files_after_one_option(cli, corpus, write, tmp_path):
    files = corpus("a.train", "in/A/A"), corpus("b.train", "ni/B/B")
    dev = corpus("a.dev", "in/A/A"), corpus("b.dev", "ni/A/B")
    outcome = cli(
        "supersenses", "train", "--train", *files, "--dev", *dev, "--baseline", "--out", tmp_path / "m"
    )
    assert [line.split() for line in outcome.out.splitlines()[-2:]] == [
        ["a.dev", "100.0", "100.0"],
        ["b.dev", "0.0", "100.0"],
    ]
    assert "p.B\tp.B" in cli("supersenses", "predict", tmp_path / "m", write("x.txt", "ni")).out


def test_nothing_replaces_an_input_or_an_earlier_result(cli, corpus, tmp_path):
    train, model = corpus("t", "in/A/A"), tmp_path / "m"
    command = ("supersenses", "train", "--baseline", "--train", train, "--out")
    assert cli(*command, model).status == 0
    assert "--force" in cli(*command, model).err
    assert "cannot be written to" in cli(*command, train / "m").err
    assert "replace the input" in cli("supersenses", "predict", model, train, "-o", train, "--force").err
    inside = model / "supersenses.json"
    assert cli("supersenses", "predict", model, train, "-o", inside, "--force").status == 1


def test_the_baseline_and_scoring_import_no_torch(toy, tmp_path):
    script = (
        "import sys; from reinflect.adpositions import supersenses as s; train, model, out = sys.argv[1:];"
        "s.train(train, [], model, baseline=True); s.predict(model, train, out); s.evaluate(train, out);"
        "print('torch' in sys.modules)"
    )
    command = [sys.executable, "-c", script, toy.train, tmp_path / "m", tmp_path / "p"]
    assert subprocess.run(command, capture_output=True, text=True, check=True).stdout == "False\n"
