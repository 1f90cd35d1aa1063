"""What a run may touch in its folder, and what it may pass off as current."""

import random
import shutil
import tarfile
from functools import partial
from pathlib import Path

import pytest

import reinflect
from reinflect.runs import workers
from reinflect.runs.work import execute


@pytest.fixture(autouse=True)
def no_processes(monkeypatch):
    """These tests make dozens of runs, and none is about workers."""
    monkeypatch.setattr(workers, "do_job", lambda worker, job: execute(job))
    monkeypatch.setattr(workers, "cores", lambda: 1)


def change(path):
    path.write_text("".join(path.read_text().splitlines(keepends=True)[:-3]))


def visible(out, folder):
    return {
        path.relative_to(out / folder).as_posix() for path in (out / folder).rglob("[!.]*") if path.is_file()
    }


def test_results_of_changed_data_go_even_if_their_system_is_not_run(cli, data, tmp_path):
    out = tmp_path / "run"
    cli("run", data, "--system", "rules", "--system", "copy", "--train-size", 20, "--out", out)
    change(data / "aaa.train")
    assert cli("run", data, "--system", "copy", "--out", out, "--force").status == 0
    kept = {"copy/aaa.tsv", "copy/bbb.tsv", "copy/bbb_20.tsv", "rules/bbb.tsv", "rules/bbb_20.tsv"}
    assert visible(out, "predictions/test") == kept
    assert not visible(out, "models/rules/aaa")
    assert "aaa_20.train" not in visible(out, "data")


@pytest.mark.parametrize("rows", ["\tcats\tN;PL\n", "cat\t?\tN;PL\n"])
def test_no_report_is_left_when_everything_fails(cli, data, tmp_path, rows):
    command = "run", data, "--lang", "aaa", "--system", "rules", "--out", tmp_path / "run"
    cli(*command)
    (data / "aaa.train").write_text(rows)
    assert cli(*command, "--force").status == 1
    assert not [*tmp_path.glob("run/report*"), *tmp_path.glob("run/predictions/*/*/*.tsv")]


@pytest.mark.parametrize("name", ["predictions/test/copy/aaa.tsv", "data/aaa.test", "report.md"])
def test_an_edited_file_needs_force_and_is_never_scored(cli, data, report, tmp_path, name):
    command = "run", data, "--system", "copy", "--out", tmp_path / "run"
    cli(*command)
    ours = (tmp_path / "run" / name).read_text()
    (tmp_path / "run" / name).write_text("a\ta\tN;SG\n")
    assert "was edited" in cli(*command).err
    assert (tmp_path / "run" / name).read_text() == "a\ta\tN;SG\n"
    assert cli(*command, "--force").status == 0
    assert (tmp_path / "run" / name).read_text().splitlines()[0] == ours.splitlines()[0]


def test_a_report_is_written_again_only_if_it_or_its_sources_changed(cli, data, tmp_path):
    command, page = ("run", data, "--system", "copy", "--out", tmp_path / "run"), tmp_path / "run/report.html"
    first, written = cli(*command).out, page.stat().st_mtime_ns
    assert (cli(*command).out, page.stat().st_mtime_ns) == (first, written)
    page.unlink()
    assert (cli(*command).out, page.exists()) == (first, True)
    assert cli(*command, "--report-on", "dev").out != first


def test_gold_that_comes_later_is_scored_with_no_job_redone(cli, data, report, tmp_path):
    gold = reinflect.read((data / "aaa.test").rename(tmp_path / "gold"))
    gold.to_csv(data / "aaa.test", sep="\t", columns=["lemma", "tags"], header=False, index=False)
    command = "run", data, "--lang", "aaa", "--system", "rules", "--out", tmp_path / "run"
    cli(*command)
    shutil.copy(tmp_path / "gold", data / "aaa.gold")
    assert "1 of 1 jobs are finished already" in cli(*command).err
    assert "scores on dev" not in (tmp_path / "run/report.md").read_text()


FOLDERS = (
    "",
    "data",
    "report-tables",
    "report-charts",
    "models/copy/aaa",
    "jobs/copy/aaa",
    "predictions/test/copy",
)
NAMES = (
    "notes.txt",
    "mine.tex",
    "aaa_50.train",
    "aaa_20.train",
    "aaa.tsv",
    "aaa.dev",
    "report.tex",
    "model.json",
    "log.txt",
)


@pytest.mark.parametrize("seed", range(4))
def test_after_any_commands_a_file_that_we_did_not_write_is_unchanged(cli, data, tmp_path, seed):
    draw, out, mine = random.Random(seed), tmp_path / "out", {}
    raw = shutil.copy(data / "aaa.train", tmp_path / "aaa.tsv")
    commands = [
        ("run", raw, "--system", "copy", "--out", out),
        ("run", raw, "--system", "copy", "--train-size", 20, "--out", out),
        ("run", data, "--system", "rules", "--seed", 1, "--out", out),
        ("prepare", raw, "--train-size", 20, "--out", out / "data"),
        ("export", data, "--out", out / "data"),
        ("train", "--train", raw, "--system", "copy", "--out", out / "models/copy/aaa"),
        ("eval", data / "aaa.test", data / "aaa.test", "--out", out),
    ]
    ever_ours, succeeded = set(), 0
    for command in [commands[0], *draw.choices(commands, k=9)]:
        succeeded += cli(*command, *(["--force"] if draw.random() < 0.8 else [])).status == 0
        assert {path: path.read_text() for path in mine} == mine
        ever_ours.update(out.rglob("*"))
        for _ in range(3):
            path = out / draw.choice(FOLDERS) / draw.choice(NAMES)
            if path not in ever_ours:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_text(mine.setdefault(path, f"mine {draw.random()}"))
        if draw.random() < 0.4:
            change(raw)
    assert succeeded > 2


@pytest.fixture
def old_run(tmp_path, monkeypatch):
    """What `reinflect run run.toml` of release 0.1.0 wrote: rules, trm and bme, on raw and on ready data."""
    with tarfile.open(Path(__file__).with_name("format_1.tar.xz")) as archive:
        archive.extractall(tmp_path, filter="data")
    monkeypatch.chdir(tmp_path)
    return tmp_path / "run"


def test_a_run_of_format_1_stays_finished(cli, old_run, report):
    def scores():
        return {name: each["macro_accuracy"] for name, each in report(old_run)["systems"].items()}

    before, split = scores(), (old_run / "data/raw.test").stat().st_mtime_ns
    for _ in range(2):
        assert "7 of 7 jobs are finished already" in cli("run", "run.toml").err
    assert (scores(), (old_run / "data/raw.test").stat().st_mtime_ns) == (before, split)
    assert "trm/raw: setting steps" in cli("run", "run.toml", "--steps", 3).err
    Path("run.toml").write_text(Path("run.toml").read_text().replace('preset = "small"', ""))
    assert "holds results of other data or settings" in cli("run", "run.toml").err


def test_a_run_of_format_1_loses_only_what_its_records_name(cli, old_run, write):
    mine = [
        write(f"run/{name}", "mine")
        for name in ("data/raw_5.train", "models/trm/raw/notes", "predictions/test/trm/x.tsv")
    ]
    (old_run / "predictions/test/rules/ready.tsv").unlink()
    change(Path("task/raw"))
    assert cli("run", "task", "--system", "rules", "--out", "run", "--force").status == 0
    assert all(path.read_text() == "mine\n" for path in mine)
    assert visible(old_run, "predictions/test") == {
        "rules/raw.tsv",
        "rules/ready.tsv",
        "trm/ready.tsv",
        "trm/x.tsv",
    }
    assert visible(old_run, "models/trm/raw") == {"notes"}


def test_results_do_not_outlive_a_split_that_cannot_be_made_again(cli, old_run, monkeypatch):
    (old_run / "data/raw.test").unlink()
    command = "run", "task", "--system", "rules", "--out", "run"
    monkeypatch.setattr("reinflect.runs.inputs.prepare", partial(reinflect.prepare, ratios=(50, 25, 25)))
    assert "raw: its data" in cli(*command).err
    assert "1 of 2 jobs are finished already" in cli(*command, "--force").err


def test_a_finished_run_stays_finished_when_only_our_defaults_change(data, tiny, tmp_path, monkeypatch):
    options = {
        "out": tmp_path / "run",
        "systems": "trm",
        "languages": "aaa",
        "preset": "small",
        "settings": tiny | {"steps": 2},
    }
    reinflect.run(data, **options)
    monkeypatch.setitem(
        reinflect.systems.recipes._recipes()["presets"]["small"]["transformer"], "dropout", 0.01
    )
    assert reinflect.run(data, dry_run=True, **options).jobs["state"].tolist() == ["finished"]
