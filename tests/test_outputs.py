import json
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from reinflect.errors import ReinflectError
from reinflect.files import sha256
from reinflect.outputs import RECORD, OutputFolder


def put(folder, files, **terms):
    with OutputFolder(folder, **terms).writing() as scratch:
        for name, text in files.items():
            (scratch / name).parent.mkdir(parents=True, exist_ok=True)
            (scratch / name).write_text(text)


def visible(folder):
    paths = [path.relative_to(folder) for path in folder.rglob("*") if path.is_file()]
    return {str(path): (folder / path).read_text() for path in paths if not str(path).startswith(".")}


def test_a_file_of_the_user_is_never_replaced(write):
    folder = write("out/report.tex", "mine").parent
    with pytest.raises(ReinflectError, match=r"report\.tex.*did not write"):
        put(folder, {"a": "new", "report.tex": "new"}, force=True)
    assert list(folder.iterdir()) == [folder / "report.tex"]
    assert visible(folder) == {"report.tex": "mine\n"}


def test_only_our_outdated_files_are_deleted(tmp_path, write):
    put(tmp_path, {"tables/old": "1", "charts/old": "1", "other": "1"})
    write("tables/mine", "mine")
    put(tmp_path, {"tables/new": "2"}, renew=True, outdates=lambda name: name != "other")
    assert visible(tmp_path) == {"tables/mine": "mine\n", "tables/new": "2", "other": "1"}
    assert not (tmp_path / "charts").exists()


def test_replacing_needs_renew_and_an_edited_file_needs_force(tmp_path):
    put(tmp_path, {"a": "1"})
    with pytest.raises(ReinflectError, match="exists already"):
        OutputFolder(tmp_path).check(["a"])
    put(tmp_path, {"a": "2"}, renew=True)
    (tmp_path / "a").write_text("edited")
    (tmp_path / "a").chmod(0o600)
    with pytest.raises(ReinflectError, match="was edited"):
        OutputFolder(tmp_path, renew=True, outdates=lambda name: True).clear()
    put(tmp_path, {"a": "3"}, force=True)
    assert (visible(tmp_path), (tmp_path / "a").stat().st_mode & 0o777) == ({"a": "3"}, 0o600)


def test_an_input_is_never_replaced(tmp_path):
    put(tmp_path, {"a": "1"})
    with pytest.raises(ReinflectError, match="replace the input"):
        put(tmp_path, {"a": "2"}, force=True, inputs=[tmp_path / "a"])


def test_files_from_before_the_record_are_ours_if_they_are_named(write):
    folder = write("out/a", "old").parent
    earlier = {"a": sha256(folder / "a"), "b": None}
    write("out/b", "old")
    write("out/c", "mine")
    put(folder, {"a": "new"}, renew=True, outdates=lambda name: True, unrecorded=earlier)
    assert visible(folder) == {"a": "new", "c": "mine\n"}
    write("out/b", "mine")
    with pytest.raises(ReinflectError, match="did not write"):
        put(folder, {"b": "new"}, force=True, unrecorded=earlier)


def test_a_record_cannot_reach_out_of_its_folder(tmp_path, write):
    outside = write("outside", "mine")
    files = {name: [sha256(outside)] for name in ("../outside", str(outside))}
    write(f"out/{RECORD}", json.dumps({"format_version": 1, "files": files}))
    put(tmp_path / "out", {}, force=True, outdates=lambda name: True)
    assert outside.exists()


def test_a_failed_first_write_leaves_no_folder(tmp_path):
    with pytest.raises(KeyboardInterrupt), OutputFolder(tmp_path / "a" / "b").writing() as scratch:
        (scratch / "half").write_text("half")
        raise KeyboardInterrupt
    assert not any(tmp_path.iterdir())


def test_writers_take_turns(tmp_path):
    put(tmp_path, {"count": "0"})

    def count(_):
        with OutputFolder(tmp_path, renew=True).writing() as scratch:
            (scratch / "count").write_text(str(int((tmp_path / "count").read_text()) + 1))

    with ThreadPoolExecutor(4) as threads:
        list(threads.map(count, range(12)))
    assert visible(tmp_path) == {"count": "12"}


KILLED_WRITER = """
import os, sys
from reinflect.outputs import OutputFolder

moves = iter(range(int(sys.argv[2]), -1, -1))
sys.addaudithook(lambda event, _: event == "os.rename" and next(moves) == 0 and os.kill(os.getpid(), 9))
with OutputFolder(sys.argv[1], renew=True).writing() as scratch:
    for name in "ab":
        (scratch / name).write_text("2")
"""


@pytest.mark.parametrize("moves", range(4))
def test_after_a_kill_at_any_step_the_next_write_needs_no_force(tmp_path, moves):
    put(tmp_path, {"a": "1"})
    killed = subprocess.run([sys.executable, "-c", KILLED_WRITER, tmp_path, str(moves)])
    assert killed.returncode == -signal.SIGKILL
    put(tmp_path, {"a": "3", "b": "3"}, renew=True)
    assert visible(tmp_path) == {"a": "3", "b": "3"}
    assert not any(path.is_dir() for path in tmp_path.iterdir())
