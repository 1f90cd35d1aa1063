import io
import shutil
import subprocess

import pytest
from markdown_it import MarkdownIt
from rich.console import Console

from reinflect.report.formats import html, latex, markdown
from reinflect.report.tables import Figure, Table, print_table

HOSTILE = [
    "<script>",
    "<unk>",
    "=1+1",
    "a_b_c",
    "50%",
    "[bold]x[/]",
    "a|b",
    "*x*",
    "$x$ & #1",
    "\\input{x}",
    "a--b~^",
]
TABLE = Table("Words & signs", ["Word", "Score"], [[word, 1.5] for word in HOSTILE], "100% <b>")


def printed(table, width=80):
    console = Console(file=io.StringIO(), width=width)
    print_table(table, console)
    return console.file.getvalue()


def test_numbers_are_formatted_and_nothing_is_not_available():
    table = Table("", ["a", "b"], [[12345, 1 / 3], [None, float("nan")], [Figure("<1"), 0.0]])
    assert printed(table).split()[3:] == ["12,345", "0.33", "n/a", "n/a", "<1", "0.00"]


def test_the_terminal_shows_text_and_obeys_none_of_it():
    assert all(word in printed(TABLE) for word in HOSTILE)
    assert "<U+001B>[2J" in printed(Table("", ["a"], [["\x1b[2J"]]))


def test_a_wide_table_continues_below_and_loses_no_cell():
    table = Table("", ["Language", *(f"system{at}" for at in range(30))], [["x" * 100, *range(1000, 1030)]])
    text = printed(table)
    assert max(map(len, text.splitlines())) <= 80
    assert all(f"{number:,}" in text for number in range(1000, 1030))


def test_markdown_renders_back_to_the_same_words():
    tokens = MarkdownIt().enable("table").parse(markdown.table(TABLE))
    inline = [token.children for token in tokens if token.type == "inline"]
    assert {child.type for children in inline for child in children} == {"text"}
    assert ["".join(child.content for child in children) for children in inline][3:-1:2] == HOSTILE


def test_html_escapes_markup():
    assert "<script>" not in html.table(TABLE)
    assert "&lt;script&gt;" in html.table(TABLE)


def test_latex_escapes_its_special_characters():
    text = latex.report({"words": [TABLE]}, [], "")
    for escaped in (
        r"a\_b\_c",
        r"50\%",
        r"\textless{}unk",
        r"\textbackslash{}input\{x\}",
        "a-{}-b",
        r"\label{tab:words}",
    ):
        assert escaped in text


def test_latex_has_real_minus_signs_and_splits_long_tables():
    text = latex.table(Table("T", ["CHR-1", "b"], [["x", Figure("[-1.50, -0.20]")]] * 60))
    assert "{[}$-$1.50, $-$0.20{]}" in text
    assert text.count(r"CHR-1 & b \\") == 2


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_latex_compiles(tmp_path):
    source = (
        r"\documentclass{article}\usepackage{booktabs}\begin{document}"
        + latex.table(TABLE)
        + r"\end{document}"
    )
    (tmp_path / "paper.tex").write_text(source)
    done = subprocess.run(
        ["pdflatex", "-halt-on-error", "paper"], cwd=tmp_path, capture_output=True, text=True, input=""
    )
    assert done.returncode == 0, done.stdout


def test_a_long_name_is_not_broken_where_the_other_columns_can_move():
    name = "a-long-name-" * 4
    assert name in printed(Table("", ["System", *"abcdef"], [[name, *range(10_000, 10_006)]]))
