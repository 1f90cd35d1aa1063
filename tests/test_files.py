import json
import os
import tracemalloc

import pytest

from reinflect.errors import ReinflectError, require_extra
from reinflect.files import (
    atomic_file,
    name_as_text,
    read_text,
    refuse_overwrite,
    write_json,
    write_text,
)


@pytest.mark.parametrize("name", ["a.txt", "a.gz", "a.xz", "a.bz2"])
def test_text_survives_compression(tmp_path, name):
    write_text(tmp_path / name, "võro\n")
    assert read_text(tmp_path / name) == "võro\n"


def test_an_interrupted_write_leaves_the_earlier_file(write, tmp_path):
    path = write("a", "old")
    with pytest.raises(KeyboardInterrupt), atomic_file(path) as scratch:
        scratch.write_text("half")
        raise KeyboardInterrupt
    assert [(each.name, each.read_text()) for each in tmp_path.iterdir()] == [("a", "old\n")]


def test_a_missing_extra_gives_its_install_command():
    with pytest.raises(ReinflectError, match=r'pip install "\.\[train\]"'):
        require_extra("train", "no_such_module")


def test_a_replaced_file_keeps_its_mode(write):
    path = write("a", "old")
    path.chmod(0o640)
    write_text(path, "new")
    assert (path.read_text(), path.stat().st_mode & 0o777) == ("new", 0o640)


def test_reading_a_small_file_takes_little_memory(write):
    path = write("a", "word")
    tracemalloc.start()
    read_text(path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 10_000_000


@pytest.mark.parametrize("name", ["a.txt", "a.gz"])
def test_a_file_past_the_limit_is_refused(tmp_path, monkeypatch, name):
    monkeypatch.setattr("reinflect.files.MAX_FILE_BYTES", 100)
    write_text(tmp_path / name, "a" * 101)
    with pytest.raises(ReinflectError, match="limit of 100 bytes"):
        read_text(tmp_path / name)


def test_a_latin_1_name_can_be_shown_and_stored(tmp_path):
    name = os.fsdecode("café".encode("latin-1"))
    assert name_as_text(name) == "caf%E9"
    write_json(tmp_path / "a.json", [name])
    assert json.loads(read_text(tmp_path / "a.json")) == [name]


def test_a_place_that_cannot_be_written_is_refused_before_the_work(write):
    with pytest.raises(ReinflectError, match="cannot be written"):
        refuse_overwrite(write("a", "a file") / "below" / "out.tsv")
