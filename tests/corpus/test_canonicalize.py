import csv

import openpyxl
import pytest


def test_rows_keep_their_order_and_their_words(cli, write):
    result = cli("canonicalize", write("x", "b |bs|pl;n", "a|as|PL;N;GEN", "a|as|PL;N;GEN"))
    assert result.out == "b \tbs\tN;PL\na\tas\tN;GEN;PL\na\tas\tN;GEN;PL\n"


def test_a_covered_file_stays_covered(cli, write):
    assert cli("canonicalize", write("x", "a|PL;N")).out == "a\tN;PL\n"


def test_unknown_features_are_kept_with_one_summary(cli, write):
    result = cli("canonicalize", write("x", "a|b|N;INST;SG", "c|d|N;INST;PL", "e|f|VERB;1;P"))
    assert result.status == 0
    assert result.out.splitlines()[0] == "a\tb\tN;INST;SG"
    assert len(result.err.splitlines()) == 1
    for hint in ("INST (2 rows, perhaps INS)", "VERB (1 row, perhaps V)", "P (1 row, perhaps PL)"):
        assert hint in result.err


def test_strict_fails_unless_a_mapping_corrects_them(cli, write, tmp_path):
    path = write("x", "a|b|N;SG", "e|f|VERB;1;P;JUNK", "g|h|N;PSS(3,P)")
    failed = cli("canonicalize", path, "--strict", "-o", tmp_path / "out")
    assert (failed.status, "x:2:" in failed.err, (tmp_path / "out").exists()) == (1, True, False)
    mapped = cli("canonicalize", path, "--strict", "--map", write("map.tsv", "verb|V", "P|PL", "JUNK|"))
    assert mapped.out.splitlines()[1:] == ["e\tf\tV;PL;1", "g\th\tN;PSS(3,PL)"]


def test_a_contradictory_mapping_is_refused(cli, write):
    result = cli("canonicalize", write("x", "a|b|N;P"), "--map", write("map", "P|PL", "P|PST"))
    assert "map:2: P is mapped twice" in result.err


def test_merged_bundles_are_reported(cli, write):
    result = cli("canonicalize", write("x", "a|b|V;1;SG;3;PL", "a|c|V;3;SG;1;PL"))
    assert "'V;1;SG;3;PL' and 'V;3;SG;1;PL' as V;SG;PL;1;3" in result.err


def test_the_input_is_never_overwritten(cli, write):
    path = write("x", "a|b|PL;N")
    assert cli("canonicalize", path, "-o", path, "--force").status == 1
    assert path.read_text() == "a\tb\tPL;N\n"


@pytest.mark.parametrize("name", ["out.csv", "out.xlsx", "out.csv.gz", "out.tsv"])
def test_the_outputs_name_chooses_its_format_and_words_stay_text(cli, write, tmp_path, name):
    rows = ["=1+1|-da|N;PL", "'-a|@b, c|N;SG", "007|+x|V;PST"]
    assert cli("canonicalize", write("in.tsv", *rows), "-o", tmp_path / name).status == 0
    assert cli("canonicalize", tmp_path / name, "-o", "-").out.replace("\t", "|").splitlines() == rows
    if name == "out.csv":
        with (tmp_path / name).open(encoding="utf-8-sig", newline="") as stream:
            assert list(csv.reader(stream))[1] == ["'=1+1", "'-da", "N;PL"]
    if name == "out.xlsx":
        assert openpyxl.load_workbook(tmp_path / name).active["A2"].data_type == "s"


@pytest.mark.parametrize(
    ("feature", "hint"),
    [
        ("NFUT", ", perhaps non{FUT}"),
        ("NON-PAST", ", perhaps non{PST}"),
        ("NONFIN", ", perhaps NFIN"),
        ("INTRANS", ""),
    ],
)
def test_a_negated_feature_is_never_corrected_to_its_opposite(cli, write, feature, hint):
    assert f"{feature} (1 row{hint})" in cli("canonicalize", write("x", f"a|b|V;{feature}")).err
