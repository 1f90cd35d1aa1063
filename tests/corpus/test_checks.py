import json

import pandas as pd
import pytest

from reinflect.corpus.checks.checking import check

GOOD = ["cat|cats|N;PL", "give up|will have given up|V;PRF;FUT", "nan|nans|N;PL", "see|saw|V;NO2P;AC3S"]


def lines(checked):
    return {finding.kind: [example.line for example in finding.examples] for finding in checked.findings}


def test_clean_data_has_no_findings(cli, write):
    path = write("x", *GOOD, "ev|evim|N;ABL(SG;PSS(1,SG))", "می\u200cرود|می\u200cروم|V;SG;1", "-|-|N;SG")
    assert check(path).findings == []
    assert cli("check", path, "--strict").status == 0


@pytest.mark.parametrize(
    ("row", "kind", "status"),
    [
        ("dog |dogs|N;PL", "edge_space", 1),
        ("hot\u00a0dog|hot dogs|N;PL", "invisible_character", 1),
        ("dog|\u200edogs|N;PL", "invisible_character", 1),
        ("\ufeffdog|dogs|N;PL", "invisible_character", 1),
        ("dog|--|N;PL", "placeholder", 1),
        ("dog|dogs|N;PSS(1", "unbalanced_tags", 1),
        ("|dogs|N;PL", "broken_row", 1),
        ("cafe\u0301|cafés|N;PL", "not_nfc", 0),
        ("dog|This noun has no plural.|N;PL", "prose", 0),
        ("dog|dogs/doggies|N;PL", "annotation", 0),
        ("dog||N;PL", "empty_form", 0),
        ("cat|cats|N;PL", "duplicate", 0),
        ("cat|kine|N;PL", "conflicting_forms", 0),
        ("dog|dogs|N;INST", "unknown_feature", 0),
        ("dog|dogs|N;SG;PL", "conflicting_features", 0),
        ("dog|dogs|GEN;PL", "no_part_of_speech", 0),
        ("dog|dogs|n;pl", "untidy_tags", 0),
    ],
)
def test_each_fault_is_reported_with_its_line(cli, write, row, kind, status):
    path = write("x", *GOOD, "", row)
    assert lines(check(path)) == {kind: [6]}
    result = cli("check", path)
    assert (result.status, f"{path}:6: " in result.out) == (status, True)
    assert cli("check", path, "--strict").status == 1


def test_a_duplicate_names_the_row_that_it_repeats(write):
    duplicate, conflict = check(write("x", "a|b|N;PL", "a|c|N;PL", "a|c|N;PL")).findings
    assert duplicate.examples[0].text.endswith('line 2 has "c"')
    assert conflict.examples[0].text.endswith('line 1 has "b"')


def test_broken_rows_do_not_hide_one_another_or_later_faults(write):
    checked = check(write("x", *GOOD, "a|b", "c|d|N;PL|e", "f|--|N;PL"))
    assert lines(checked) == {"broken_row": [5, 6], "placeholder": [7]}


def test_an_unreadable_file_does_not_stop_the_others(write, tmp_path):
    (tmp_path / "a.train").write_bytes(b"a\tb\tN;PL\n\xe4\tb\tN;PL\n")
    write("b.train", "a|--|N;PL")
    assert lines(check(tmp_path)) == {"unreadable": [2], "placeholder": [1]}


def test_splits_are_compared_whether_given_as_a_folder_or_as_files(write, tmp_path):
    files = [
        write("x.train", "cat|cats|N;PL", "act|act|N;SG"),
        write("x.dev", "cat|cat|N;SG", "cat|cats|N;PL"),
        write("x.test", "tact|tacts|N;PL", "act|actz|N;GEN", "cast|casts|N;PL"),
        write("x.test.covered", "tact|N;PL", "act|N;GEN", "cats|N;PL"),
    ]
    expected = {"leak": [2], "covered_mismatch": [3], "unseen_character": [2], "unseen_bundle": [2]}
    assert lines(check(tmp_path)) == lines(check(files)) == expected
    (summary,) = check(tmp_path).summaries
    assert summary.rows == {"train": 2, "dev": 2, "test": 3}
    assert summary.parts_of_speech == {"N": {"rows": 7, "lemmas": 4}}
    assert summary.test_overlap == {"both": 0, "lemma": 1, "features": 2, "neither": 0}


def test_a_covered_file_must_be_covered_and_in_golds_order(write, tmp_path):
    write("x.gold", *GOOD[:2])
    write("x.test.covered", GOOD[1], "cat||N;PL")
    assert lines(check(tmp_path)) == {"covered_answers": [1], "covered_order": [1, 2]}


def test_conflicts_across_numbered_files(write, tmp_path):
    write("x.1", *GOOD)
    write("x.2", "dog|dogs|N;PL", "cat|kine|N;PL")
    (finding,) = check(tmp_path).findings
    assert (finding.path, finding.examples[0].line) == (str(tmp_path / "x.2"), 2)
    assert "x.1:1" in finding.examples[0].text


def test_json_and_terminal_output_spell_out_what_is_invisible(cli, write):
    path = write("x", *GOOD, "dog|\x1b[2Jdogs|N;PL")
    report = json.loads(cli("check", path, "--json").out)
    assert (report["ok"], report["errors"], report["summary"][0]["rows"]) == (False, 1, {"raw": 5})
    assert report["findings"][0]["examples"] == [{"line": 5, "text": '"dog" "<U+001B>[2Jdogs" N;PL'}]
    assert "\x1b" not in cli("check", path).out


def test_a_dataframe_is_checked():
    frame = pd.DataFrame([("a", "b", "N;PL"), ("a", "c", "N;PL")], columns=["lemma", "form", "tags"])
    assert check(frame).table[["kind", "line"]].to_numpy().tolist() == [["conflicting_forms", 2]]


def test_a_submission_is_checked_against_covered_files_alone(cli, write, tmp_path):
    for language in ("abc", "xyz"):
        write(f"task/{language}.test", "cat|N;PL", "dog|N;PL", "ox|N;PL")
    write("good/abc.test", "ox|oxen|PL;N", "dog|dogs|N;PL", "cat|cats|N;PL")
    write("good/xyz.txt", "cats", "dogs", "oxen")
    assert cli("check", tmp_path / "task", "--submission", tmp_path / "good", "--strict").status == 0
    write("bad/abc.test", "cat|cats|N;PL", "cat|kine|N;PL", "d<unk>g|d<unk>gs|N;PL", "ox||N;PL")
    assert lines(check(tmp_path / "task", submission=tmp_path / "bad")) == {
        "missing_file": [None],
        "missing_prediction": [2],
        "extra_prediction": [3],
        "empty_prediction": [4],
        "conflicting_predictions": [2],
        "unknown_symbol": [3],
    }


def test_the_known_faults_of_2021_are_found(real_data):
    checked = check(real_data / "sigmorphon2021", languages=["kod", "ces", "afb"])
    table = checked.table
    corrupt = table[table["kind"] == "covered_mismatch"]
    assert corrupt["line"].tolist() == [1, 2, 3]
    assert corrupt["path"].str.endswith("kod.test").all()
    assert table[table["path"].str.endswith("ces.train")]["text"].str.contains("U+200E", regex=False).any()
    assert checked.summaries[0].parts_of_speech["V"] == {
        "rows": 19_861,
        "lemmas": 2_184,
    }  # the paper's Table 2


def lines_by_kind(checked):
    return {finding.kind: [example.line for example in finding.examples] for finding in checked.findings}


def test_what_was_scraped_along_with_the_forms_is_found(write):
    remarks = [f"{lemma}|no plural|N;PL" for lemma in ("milk", "rice", "tea", "wood", "fog")]
    homophones = [f"{lemma}|kanta|V;PST" for lemma in ("kan", "kant", "kanto", "kante", "kanti")]
    path = write("x", *remarks, *homophones, "go#Verb|went|V;PST", "be|#DEF#|V;IMP", "C#|C#s|N;PL")
    assert lines_by_kind(check(path)) == {"shared_form": [1, 2, 3, 4, 5], "markup": [11, 12]}


def test_a_case_or_an_aspect_is_not_counted_as_a_part_of_speech(write):
    checked = check(write("x", "go|I went|IND;PST;NOM(1,SG)", "go|going|PROG;COND", "ox|oxen|N;PL"))
    assert list(checked.summaries[0].parts_of_speech) == ["N"]


def test_segments_are_compared_as_wholes(write, tmp_path):
    write("xx.train", "g ɑː s t|g ɑː s t ɪ d ə n ə m ə l|V;PST", "s ɪ t|s  ɪ t|V;PST", "d ɪ g|d ɪ gɪd|V;PST")
    write("xx.dev", "g ɑ s|g ɑ s t|V;PST")
    assert lines_by_kind(check(tmp_path)).keys() == {"spaced_words"}
    found = lines_by_kind(check(tmp_path, segments=True))
    assert found == {"segment_spacing": [2], "unsegmented": [3], "unseen_segment": [1]}


def test_a_submission_whose_forms_end_in_spaces_fails_the_strict_check(write):
    checked = check(write("xx.test", "ox|N;PL"), submission=write("mine.tsv", "ox|oxen |N;PL"))
    assert (checked.passes(), checked.passes(strict=True)) == (True, False)


def test_a_submissions_stray_files_are_named(write, tmp_path):
    write("mine/xx.tsv", "ox|oxen|N;PL")
    stray = write("mine/yy.tsv", "ox|oxen|N;PL")
    checked = check(write("xx.test", "ox|N;PL"), submission=tmp_path / "mine")
    assert (checked.passes(), [entry.what for entry in checked.left_out]) == (True, [str(stray)])


def test_the_given_cells_of_paradigms_are_no_leak_and_need_no_prediction(write, tmp_path):
    write("task2/manx-covered-test", "ox|ox|N;SG", "ox||N;PL")
    write("task2/manx-uncovered-test", "ox|ox|N;SG", "ox|oxen|N;PL")
    assert check(tmp_path / "task2").passes(strict=True)
    assert check(tmp_path / "task2", submission=write("manx.tsv", "ox|oxen|N;PL")).passes(strict=True)
