"""The folders in release-0.1.0 were stored by that release, from the toy language of conftest.py."""

import shutil
from pathlib import Path

import pytest

from reinflect.adpositions import supersenses
from reinflect.errors import ReinflectError

RELEASED = Path(__file__).parent / "release-0.1.0"


def visible(folder):
    return sorted(str(path.relative_to(folder)) for path in folder.rglob("[!.]*") if path.is_file())


@pytest.mark.parametrize("kind", ["baseline", "tagger"])
def test_a_model_of_the_first_release_opens(kind):
    if kind == "tagger":
        pytest.importorskip("transformers")
    [sentence] = supersenses.load(RELEASED / kind).tag([["we", "sleep", "out", "of", "bed"]])
    assert sentence.targets == (supersenses.Target((2, 3), "p.Source", "p.Source"),)


def test_a_new_model_replaces_an_old_one_whole_and_spares_the_users_files(toy, write, tmp_path):
    folder = shutil.copytree(RELEASED / "tagger", tmp_path / "m")
    write("m/encoder/notes.txt", "mine")
    write("m/search.json", "mine")
    with pytest.raises(ReinflectError, match="force"):
        supersenses.train(toy.train, [], folder, baseline=True)
    supersenses.train(toy.train, [], folder, baseline=True, force=True)
    assert visible(folder) == ["encoder/notes.txt", "search.json", "supersenses.json"]


def test_a_users_file_in_the_way_stops_training_before_it_starts(toy, write, tmp_path):
    mine = write("m/head.safetensors", "mine")
    with pytest.raises(ReinflectError, match="did not write it"):
        supersenses.train(toy.train, toy.dev, tmp_path / "m", supersenses.Settings("./absent"), force=True)
    assert mine.read_text() == "mine\n"


@pytest.mark.parametrize("command", ["eval", "distance"])
def test_a_users_report_is_never_replaced(cli, toy, write, tmp_path, command):
    mine = write("paper/report.tex", "mine")
    other = toy.test if command == "eval" else toy.dev
    outcome = cli("supersenses", command, toy.test, other, "--out", tmp_path / "paper", "--force")
    assert "did not write it" in outcome.err
    assert (visible(tmp_path / "paper"), mine.read_text()) == (["report.tex"], "mine\n")
