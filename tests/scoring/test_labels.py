import json

import openpyxl
import pytest


@pytest.fixture
def job(write, cli, tmp_path):
    gold = write("eng.gold", "=1+1|=1+1s|N;PL", "007|007s|N;PL", "ox|oxen|N;PL", "cat|cats|N;PL")
    arguments = [
        "eval",
        gold,
        write("a", "=1+1", "007", "oxes\x1b", "cats"),
        write("b", "=1+1", "007s", "oxen", "cats"),
    ]
    cli(*arguments, "--out", tmp_path / "report")
    return arguments


@pytest.fixture
def book(job, cli, tmp_path):
    assert cli("sample-errors", tmp_path / "report", "-o", tmp_path / "labels.xlsx").status == 0
    return openpyxl.load_workbook(tmp_path / "labels.xlsx")


def test_each_distinct_error_is_exported_once_as_text(book):
    titles, *rows = book["errors"].iter_rows(values_only=True)
    shown = [(row[titles.index("prediction")], row[titles.index("systems")]) for row in rows]
    assert shown == [("007", "a"), ("=1+1", "a, b"), ("oxes<U+001B>", "a")]
    assert {cell.data_type for row in book["errors"].iter_rows() for cell in row if cell.value} == {"s"}


def test_labels_win_for_every_system_that_made_the_error(book, job, cli, tmp_path):
    book["errors"]["F3"] = "Target "
    book["errors"]["B3"] = 2  # as a spreadsheet might turn it
    book.save(tmp_path / "labels.xlsx")
    systems = json.loads(cli(*job, "--labels", tmp_path / "labels.xlsx", "--json").out)["systems"]
    assert systems["b"]["languages"]["eng"]["errors"] == {
        "target": 1,
        "silly": 0,
        "allomorphy": 0,
        "spelling": 0,
    }
    assert systems["a"]["languages"]["eng"]["errors"]["target"] == 1
    assert systems["a"]["languages"]["eng"]["labelled_errors"] == 1


def test_a_plain_table_of_labels_needs_no_ids(job, cli, write):
    labels = write(
        "labels.csv", "language,lemma,tags,prediction,label", "eng,007,PL;N,007,spelling", "eng,a,N,b,silly"
    )
    outcome = cli(*job, "--labels", labels, "--json")
    assert json.loads(outcome.out)["systems"]["a"]["languages"]["eng"]["labelled_errors"] == 1
    assert "1 of the 2 labels match no error" in outcome.err


def test_an_unknown_label_or_none_at_all_is_an_error(book, job, cli, tmp_path):
    assert "has no labels" in cli(*job, "--labels", tmp_path / "labels.xlsx").err
    book["errors"]["F2"] = "weird"
    book.save(tmp_path / "labels.xlsx")
    assert "labels.xlsx:2: 'weird' is no error class" in cli(*job, "--labels", tmp_path / "labels.xlsx").err


def test_a_workbook_is_not_overwritten_and_a_sample_can_be_narrowed(book, cli, tmp_path):
    arguments = "sample-errors", tmp_path / "report", "-o", tmp_path / "labels.xlsx"
    assert "exists already" in cli(*arguments).err
    assert "wrote 1 errors" in cli(*arguments, "--force", "--system", "b").err
    assert "wrote 2 errors" in cli(*arguments, "--force", "-n", "2").err
