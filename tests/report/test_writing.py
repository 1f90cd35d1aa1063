import shutil
import subprocess
from pathlib import Path

import pytest

from reinflect.errors import ReinflectError
from reinflect.report.writing import write_report


@pytest.fixture
def result(scored):
    return scored({"a_1%": {"aa": 80, "bb": 40}, "$b$ & <c>": {"aa": 70, "bb": 45}})


def test_a_file_of_the_user_is_never_replaced(result, write, tmp_path):
    paper = write("paper/report.tex", "mine")
    with pytest.raises(ReinflectError, match="did not write it"):
        write_report(result, paper.parent, force=True)
    assert [path.read_text() for path in paper.parent.iterdir()] == ["mine\n"]


def test_a_new_report_removes_what_is_stale_and_keeps_what_is_the_users(result, scored, write, tmp_path):
    out = tmp_path / "out"
    write_report(result, out, chart_formats=["svg"])
    own = write("out/report-tables/mine.tex", "mine"), write("out/report-charts/mine.svg", "mine")
    write_report(scored({"alone": {"aa": 1, "bb": 1}}), out)
    assert not (out / "report-tables/significance.tex").exists()
    assert list((out / "report-charts").iterdir()) == [own[1]]
    assert [path.read_text() for path in own] == ["mine\n"] * 2


def test_an_edited_file_needs_force(result, write, tmp_path):
    write_report(result, tmp_path / "out")
    edited = write("out/report.md", "my remarks")
    with pytest.raises(ReinflectError, match="was edited"):
        write_report(result, tmp_path / "out")
    write_report(result, tmp_path / "out", force=True)
    assert "Signature" in edited.read_text("utf-8")


def test_a_report_of_the_first_release_is_known_without_a_record(scored, write, tmp_path):
    out = shutil.copytree(Path(__file__).with_name("release-0.1.0"), tmp_path / "out")
    own = write("out/report-tables/families.tex", "mine")
    write_report(scored({"alone": {"aa": 1}}), out)
    assert not (out / "report-tables/significance.tex").exists()
    assert "alone" in (out / "report-tables/leaderboard.tex").read_text("utf-8")
    assert own.read_text() == "mine\n"


def test_items_tsv_holds_the_evaluations_items(result, tmp_path):
    write_report(result, tmp_path / "out")
    expected = result.items.astype({"correct": int}).to_csv(sep="\t", index=False, lineterminator="\n")
    assert (tmp_path / "out/items.tsv").read_text("utf-8") == expected


def test_an_unknown_chart_format_is_refused(result, tmp_path):
    with pytest.raises(ReinflectError, match="jpg"):
        write_report(result, tmp_path / "out", chart_formats=["jpg"])


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_a_papers_latex_compiles_and_no_table_is_wider_than_the_page(scored, experiment, tmp_path):
    many = {f"system_{at}%&#[x]": {"aa": 5 * at, "bb": 50} for at in range(14)}
    write_report(scored(many), tmp_path / "many", chart_formats=["pdf"])
    write_report(experiment, tmp_path / "experiment")
    (tmp_path / "paper.tex").write_text(
        r"\documentclass[a4paper,11pt,twocolumn]{article}\usepackage[margin=2.5cm]{geometry}"
        r"\usepackage{booktabs,graphicx}\begin{document}\noindent\includegraphics[width=\linewidth]"
        r"{many/report-charts/leaderboard}\input{many/report}\clearpage\input{experiment/report}\end{document}"
    )
    command = ["pdflatex", "-halt-on-error", "paper"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, input="")
    assert done.returncode == 0, done.stdout
    assert not [line for line in done.stdout.splitlines() if "too wide) in paragraph" in line]
