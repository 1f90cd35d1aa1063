import io
import json
import subprocess
import sys

import pytest

from reinflect.cli.eval import _TABLES_HELP
from reinflect.report.catalogue import TABLES
from reinflect.report.json_text import json_text

GOLD = ("walk|walked|V;PST", "sing|sang|V;PST", "caf\u00e9|caf\u00e9s|N;PL", "cat|cats|N;PL")


@pytest.fixture
def job(write):
    return [
        "eval",
        write("eng.gold", *GOLD),
        f"mine={write('a.txt', 'walked', 'singed', 'cafe' + chr(0x301) + 's', 'cats')}",
        f"=1+1_<unk>%={write('b.txt', 'walk', 'sing', 'cafe', 'cats')}",
        *("--train", write("eng.train", "walk|walks|V;3;SG", "talk|talked|V;PST")),
    ]


def test_the_json_keeps_its_contract(cli, job):
    document = json.loads(cli(*job, "--json").out)
    mine = document["systems"]["mine"]
    english = mine["languages"]["eng"]
    assert document["signature"].startswith("reinflect:")
    assert (mine["macro_accuracy"], mine["micro_accuracy"]) == (75, 75)
    assert [english[key] for key in ("n", "correct", "accuracy", "levenshtein", "missing")] == [
        4,
        3,
        75,
        0.75,
        0,
    ]
    assert english["slices"]["lemma"]["unseen"]["accuracy"] == pytest.approx(200 / 3)
    assert english["slices"]["multiword"]["seen"] == {
        "n": 0,
        "correct": 0,
        **dict.fromkeys(("accuracy", "low", "high")),
    }
    assert english["errors"] == {"target": 0, "silly": 0, "allomorphy": 1, "spelling": 0}
    (test,) = document["comparisons"]
    assert [test[key] for key in ("language", "a", "b", "p")] == [
        "eng",
        "mine",
        "=1+1_<unk>%",
        pytest.approx(0.5),
    ]


def test_the_json_has_a_line_for_each_innermost_object_whatever_its_text():
    document = {"rows": [{"a": "},\n\0", "b": None}, {}], "deep": {"x}, ": {"y": [1, {"z": 2}]}}}
    assert json.loads(json_text(document)) == document
    assert json_text(document).splitlines()[2:4] == [r'  {"a": "},\n\u0000", "b": null},', "  {}"]


def test_out_writes_the_same_json_and_every_item(cli, job, tmp_path):
    printed = cli(*job, "--json").out
    assert cli(*job, "--out", tmp_path / "out").status == 0
    assert (tmp_path / "out/report.json").read_text("utf-8") == printed
    lines = (tmp_path / "out/items.tsv").read_text("utf-8").replace("\t", "|").splitlines()
    assert len(lines) == 9
    assert lines[:4] == [
        "system|language|lemma|tags|gold|prediction|correct|error_class|error_kind",
        "mine|eng|walk|V;PST|walked|walked|1||",
        "mine|eng|sing|V;PST|sang|singed|0|allomorphy|wrong_class",
        "mine|eng|caf\u00e9|N;PL|caf\u00e9s|cafe\u0301s|1||",
    ]


def test_the_summary_fits_80_columns_and_tells_how_the_rules_differ(cli, job):
    out = cli(*job).out
    assert max(map(len, out.splitlines())) <= 80
    assert "=1+1_<unk>%" in out
    assert "mine eng -1" in " ".join(out.split())
    assert "mine eng +1" in " ".join(cli(*job, "--exact").out.split())


def test_one_table_can_be_printed_as_latex_or_markdown(cli, job):
    latex = cli(*job, "--table", "significance", "--format", "latex").out
    assert r"mine & =1+1\_\textless{}unk\textgreater{}\% & 2 & 0 & 0.500 & 0.500 \\" in latex
    assert "| mine | 75.00 |" in cli(*job, "--table", "leaderboard", "--format", "markdown").out


def test_every_table_prints_and_is_in_the_help(cli, job):
    outcome = cli(*job, *(word for name in TABLES for word in ("--table", name)))
    assert outcome.status == 0
    assert "nothing to show for" in outcome.err
    assert all(f" {name}" in _TABLES_HELP for name in TABLES)


@pytest.mark.parametrize(
    "forms", [["walked", "sang", "caf\u00e9s", "cats"], ["x"] * 4], ids=["perfect", "hopeless"]
)
def test_a_lone_system_at_either_extreme_gets_a_whole_report(cli, write, tmp_path, forms):
    outcome = cli("eval", write("eng.gold", *GOLD), write("a", *forms), "--out", tmp_path / "out")
    assert outcome.status == 0
    assert ("no form right" in outcome.err) == (forms[0] == "x")
    assert "n/a" in (tmp_path / "out/report.md").read_text("utf-8")


def test_seeds_and_incomplete_systems_reach_every_format(cli, write, tmp_path):
    for language in ("aa", "bb"):
        write(f"task/{language}.test", *GOLD)
        write(f"task/{language}.train", "talk|talked|V;PST")
        write(f"runs/_m$x$@1/{language}.txt", "walked", "x", "x", "cats")
        write(f"runs/_m$x$@2/{language}.txt", "walked", "sang", "x", "cats")
    write("runs/part/aa.txt", "walked", "x", "x", "x")
    outcome = cli("eval", tmp_path / "task", tmp_path / "runs", "--out", tmp_path / "out", "--charts", "svg")
    assert "62.50 ±17.68" in outcome.out
    assert "1 of 2" in outcome.out
    document = json.loads((tmp_path / "out/report.json").read_text("utf-8"))
    assert document["seeds"]["_m$x$"]["macro_accuracy"] == 62.5
    assert document["systems"]["part"]["macro_accuracy"] is None
    assert document["systems"]["part"]["missing_languages"] == ["bb"]
    assert "_m$x$" in (tmp_path / "out/report-charts/training-size.svg").read_text("utf-8")


def test_earlier_results_are_kept_unless_forced_and_inputs_always(cli, job, tmp_path):
    assert cli(*job, "--out", tmp_path).status == 0
    assert "exists already" in cli(*job, "--out", tmp_path).err
    assert cli(*job, "--out", tmp_path, "--force", "--charts", "pdf").status == 0
    assert (tmp_path / "report-charts/leaderboard.pdf").read_bytes().startswith(b"%PDF")
    assert (
        "would replace the input"
        in cli("eval", job[1], tmp_path / "items.tsv", "--out", tmp_path, "--force").err
    )


@pytest.mark.parametrize(
    ("more", "message"),
    [
        (["x=absent.tsv"], "absent.tsv: there is no such file"),
        (["--reference", "nobody"], "the reference nobody is none of the systems"),
        (["--table", "nothing"], "there is no table 'nothing'"),
        (["--lang", "deu"], "no data for deu"),
        (["--json", "--format", "latex"], "--json prints everything"),
    ],
)
def test_bad_input_gives_one_message_and_writes_nothing(cli, job, tmp_path, more, message):
    outcome = cli(*job, *more, "--out", tmp_path / "out")
    assert (outcome.status, outcome.out) == (1, "")
    assert message in outcome.err
    assert not (tmp_path / "out").exists()


def test_a_refused_file_leaves_the_others_their_leaderboard(cli, job, write):
    short = write("short.txt", "walked")
    outcome = cli(*job, short, "--json")
    document = json.loads(outcome.out)
    assert (outcome.status, len(document["leaderboard"])) == (1, 2)
    assert document["refused"] == document["left_out"]
    assert document["refused"][0]["what"] == str(short)
    assert "has 1 forms, and gold has 4 rows" in document["refused"][0]["why"]


def test_two_systems_are_compared_by_slice_with_the_items_behind_a_count(cli, job):
    pair = *job, "--compare", "mine", "=1+1_<unk>%"
    counts = {(row["slice"], row["value"]): row for row in json.loads(cli(*pair, "--json").out)["counts"]}
    outcomes = ("both", "only_a", "only_b", "neither")
    assert [counts["all", "all"][name] for name in outcomes] == [1, 2, 0, 1]
    assert [counts["feature", "PST"][name] for name in outcomes] == [0, 1, 0, 1]
    assert "| lemma=unseen | 3 | 1 | 1 | 0 | 1 |" in cli(*pair, "--format", "markdown").out
    assert cli(*pair, "--slice", "lemma=seen", "--items", "only-a").out.replace("\t", "|").splitlines() == [
        "language|lemma|tags|gold|a|b|outcome",
        "eng|walk|V;PST|walked|walked|walk|only_a",
    ]
    assert "Did you mean unseen" in cli(*pair, "--slice", "lemma=unsen").err


def test_predictions_may_come_from_standard_input(cli, job, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"walked\nsang\nx\ncats\n")))
    assert json.loads(cli("eval", job[1], "-", "--json").out)["systems"]["system"]["macro_accuracy"] == 75


def test_scoring_needs_neither_torch_nor_scipy(job, tmp_path):
    script = (
        "import sys; sys.modules.update(torch=None, scipy=None); from reinflect.cli.main import main; main()"
    )
    done = subprocess.run(
        [sys.executable, "-c", script, *job, "--out", tmp_path / "out"], capture_output=True
    )
    assert done.returncode == 0, done.stderr
