"""The manual's examples, run as written, except that training is cut short."""

import dataclasses
import re
import shlex
import shutil
from pathlib import Path

import openpyxl
import pytest

import reinflect
from reinflect.corpus.tables.writer import write_table
from reinflect.runs.spec import SAMPLE, RunSpec, make_spec
from reinflect.systems.neural.networks.exemplar import sizing
from reinflect.systems.recipes import recipe, system_names

ROOT = Path(__file__).parent.parent


def text(page):
    return (ROOT / page).read_text("utf-8")


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", text(page), re.DOTALL)


@pytest.fixture
def follow(cli, tmp_path, monkeypatch):
    """Run the README's block of commands that has the given words. Gives the last one's output."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("REINFLECT_CACHE", str(tmp_path / "cache"))

    def run_block(words):
        (block,) = [each for each in blocks("README.md", "sh") if words in each]
        for _, *arguments in map(shlex.split, block.splitlines()):
            outcome = cli(*arguments, *(("--steps", 10) if arguments[0] in ("train", "run") else ()))
            assert outcome.status == 0, outcome.err
        return outcome.out

    return run_block


def test_the_participants_job(follow, real_data, monkeypatch):
    monkeypatch.setenv("REINFLECT_SOURCE", str(real_data / "sigmorphon2021"))
    Path("mine").mkdir()
    for code in ("kod", "vro"):
        shutil.copyfile(real_data / f"sigmorphon2021/part1/ground-truth/{code}.test", f"mine/{code}.tsv")
    table = follow("--published")
    assert r"\toprule" in table
    assert "100.00" in table
    assert "GUClasp" in table


def test_the_organisers_job(follow, real_data, monkeypatch):
    monkeypatch.setenv("REINFLECT_SOURCE", str(real_data / "unimorph"))
    assert "Accuracy on 2 languages" in follow("prepare")


def test_the_linguists_job(follow, monkeypatch):
    monkeypatch.setattr(sizing, "EFFORTS", dict.fromkeys(sizing.EFFORTS, 0.01))
    verbs = reinflect.read(SAMPLE / "deu")[["lemma", "form", "tags"]][:56]
    write_table(verbs.assign(form=verbs["form"].mask(verbs.index % 9 == 3, "")), "verbs.xlsx")
    follow("complete")
    questions = reinflect.read("questions.xlsx", need_forms=False).merge(verbs, on=["lemma", "tags"])
    assert sorted(questions["form_y"]) == sorted(verbs["form"][3::9])
    assert all(row[1].value for row in openpyxl.load_workbook("filled.xlsx").active.rows)
    (block,) = blocks("README.md", "python")
    exec(block, {})


def test_the_python_page(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (block,) = blocks("docs/python.md", "python")
    exec(block.replace('"steps": 200', '"steps": 10'), {})
    assert Path("report/report.html").exists()


def test_every_run_file_is_valid(write):
    files = [*ROOT.glob("baselines/*.toml"), write("run.toml", blocks("docs/runs.md", "toml")[0])]
    assert all(make_spec(path).systems for path in files)


def test_every_option_is_documented():
    settings = {name for system in system_names() for name in recipe(system).options}
    assert settings <= set(re.findall(r"\w+", text("docs/systems.md")))
    assert {field.name for field in dataclasses.fields(RunSpec)} <= set(
        re.findall(r"\w+", text("docs/runs.md"))
    )


@pytest.mark.parametrize(
    "page", ["README.md", "baselines/README.md", *sorted(f"docs/{p.name}" for p in ROOT.glob("docs/*.md"))]
)
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\((?!http|#)([^)#]+)", text(page))
    assert [target for target in targets if not (ROOT / page).parent.joinpath(target).exists()] == []
