import os

import pytest

from reinflect.corpus.left_out import briefly
from reinflect.corpus.tasks.layouts import language_of, name_of, survey
from reinflect.errors import ReinflectError

FULL, COVERED = "a|b|N;PL", "a|N;PL"


@pytest.fixture
def found(write, tmp_path):
    """Write files (a star marks a covered one), and give each data set's train, dev, gold and covered."""

    def lay_out(*names, under=""):
        for name in names:
            write(name.rstrip("*"), COVERED if name.endswith("*") else FULL)
        return {
            dataset.name: [
                path and str(path.relative_to(tmp_path))
                for path in (dataset.train, dataset.dev, dataset.gold, dataset.covered)
            ]
            for dataset in survey(tmp_path / under).datasets
        }

    return lay_out


def test_conll_2017(found, write):
    write("all/task1/manx-covered-test", "a||N;PL")
    rest = ["all/task1/manx-dev", "answers/task1/manx-uncovered-test", "all/task1/manx-covered-test"]
    assert found(
        "all/task1/manx-train-low", "all/task1/manx-train-high", "all/task2/manx-dev", *rest[:2]
    ) == {
        "manx-high": ["all/task1/manx-train-high", *rest],
        "manx-low": ["all/task1/manx-train-low", *rest],
    }


def test_conll_2018_with_hyphens_in_a_name(found):
    assert found("old-irish-train-medium", "old-irish-dev", "old-irish-test", "old-irish-covered-test*") == {
        "old-irish-medium": [
            "old-irish-train-medium",
            "old-irish-dev",
            "old-irish-test",
            "old-irish-covered-test",
        ]
    }


def test_2020_with_families_and_phases(found, tmp_path):
    base = "SURPRISE-LANGUAGES/Uralic/udm"
    datasets = found(f"{base}.trn", f"{base}.dev", f"{base}.tst*", "GOLD-TEST/udm.tst")
    assert datasets == {"udm": [f"{base}.trn", f"{base}.dev", "GOLD-TEST/udm.tst", f"{base}.tst"]}
    (dataset,) = survey(tmp_path).datasets
    assert (dataset.phase, dataset.family) == ("surprise", "Uralic")


@pytest.mark.parametrize("under", ["", "part1", "part1/development_languages"])
def test_2021_passes_over_submissions(found, under):
    base, gold = "part1/development_languages/kod", "part1/ground-truth/kod.test"
    datasets = found(
        f"{base}.train", f"{base}.dev", f"{base}.test*", gold, "part1/submissions/a/kod.test", under=under
    )
    assert datasets == {"kod": [f"{base}.train", f"{base}.dev", gold, f"{base}.test"]}


def test_2022_has_a_data_set_for_each_training_size(found):
    assert found("poma_small.train", "poma_large.train", "poma.dev", "poma.gold", "poma.test*") == {
        "poma_large": ["poma_large.train", "poma.dev", "poma.gold", "poma.test"],
        "poma_small": ["poma_small.train", "poma.dev", "poma.gold", "poma.test"],
    }


def test_2023_keeps_heb_unvoc_apart_from_heb(found):
    names = [f"heb_unvoc.{suffix}" for suffix in ("trn", "dev", "tst", "covered.tst")]
    datasets = found(*names, "heb_unvoc.covered.dev*", "heb.trn")
    assert datasets == {"heb": ["heb.trn", None, None, None], "heb_unvoc": names}


def test_plain_folders(found):
    assert found("fin/train.tsv", "fin/dev.tsv", "fin/test.tsv", "est.train.tsv.txt.md", "est_train.csv") == {
        "est": ["est_train.csv", None, None, None],
        "fin": ["fin/train.tsv", "fin/dev.tsv", "fin/test.tsv", None],
    }


def test_raw_unimorph_skips_what_is_not_inflections_with_a_note(write, tmp_path):
    for name in (
        "fin/fin.1",
        "fin/fin.2",
        "kod/kod",
        "kod/kod.args",
        "kod/kod.segmentations",
        "kod/README.md",
    ):
        write(name, FULL)
    write("fin/fin.derivations", "a|b|N:V|-b")
    write("ces/ces.xz", "version https://git-lfs.github.com/spec/v1")
    write("kod/notes", "Some remarks|", "on the tags, and more")
    found = survey(tmp_path)
    datasets = found.datasets
    assert {each.name: [path.name for path in each.raw] for each in datasets} == {
        "fin": ["fin.1", "fin.2"],
        "kod": ["kod"],
    }
    for note in ("Git LFS pointer", "derivations file", "segmentations file", "kod.args", "notes"):
        assert note in "\n".join(briefly(found.left_out))


def test_a_faulty_data_file_is_not_skipped(write, tmp_path):
    write("kod", FULL, "|b|N;PL")
    (tmp_path / "deu").write_bytes("säen\tsät\tV;PRS\n".encode("latin-1"))
    assert [dataset.name for dataset in survey(tmp_path).datasets] == ["deu", "kod"]


def test_two_different_files_for_one_role_are_an_error(write, tmp_path):
    write("a/kod.train", FULL)
    write("b/kod.train", "c|d|N;PL")
    with pytest.raises(ReinflectError, match="second train file"):
        survey(tmp_path)


def test_an_absent_language_is_named_beside_those_present(write, tmp_path):
    write("kod.train", FULL)
    with pytest.raises(ReinflectError, match=r"no data for xyz.*kod"):
        survey(tmp_path, ["xyz"])


@pytest.mark.parametrize(
    ("file", "language", "name"),
    [
        ("tur_small.test", "tur", "tur_small"),
        ("old-irish-train-low", "old-irish", "old-irish-low"),
        ("heb_unvoc.covered.tst", "heb_unvoc", "heb_unvoc"),
        ("fin.2.xz", "fin", "fin"),
        ("kod_100.train", "kod", "kod_100"),
        ("verbs_2024.xlsx", "verbs_2024", "verbs_2024"),
    ],
)
def test_names(file, language, name):
    assert (language_of(file), name_of(file)) == (language, name)


def test_2019_has_a_data_set_for_each_pair(found, tmp_path):
    own = ["a--c/c-train-low", "a--c/c-dev", "a--c/c-test", "a--c/c-test-covered"]
    datasets = found(*own[:3], own[3] + "*", "a--c/a-train-high", "b--c/c-train-low", "b--c/b-train-high")
    assert datasets == {"a--c": own, "b--c": ["b--c/c-train-low", None, None, None]}
    first, _ = survey(tmp_path, "c").datasets
    assert (first.language, first.transfer_language, first.transfer.name) == ("c", "a", "a-train-high")


def test_the_second_task_of_2017_is_read_when_its_folder_is_named(found):
    own = ["all/task2/manx-train-low", "all/task2/manx-uncovered-dev"]
    own += ["answers/task2/manx-uncovered-test", "all/task2/manx-covered-test"]
    assert found(*own, "answers/task1/manx-uncovered-test", under="all/task2") == {"manx-low": own}


def test_names_that_a_table_cannot_hold_are_spelled_out(found):
    assert list(found("a\tb.train", os.fsdecode(b"caf\xe9.train"))) == ["a%09b", "caf%E9"]
