import shutil

import pytest
from filelock import FileLock

import reinflect

QUICK = "--system", "rules", "--system", "copy"


def test_the_sample_is_split_and_reported(report, cli, tmp_path):
    assert cli("run", *QUICK, "--out", tmp_path / "run").status == 0
    systems = report(tmp_path / "run")["systems"]
    assert set(systems["rules"]["languages"]) == {"deu", "swa", "tur"}
    assert systems["rules"]["macro_accuracy"] > 70 > systems["copy"]["macro_accuracy"]
    assert (tmp_path / "run/report.html").exists()
    assert report(tmp_path / "run")["warnings"] == []  # copy has no Swahili form right, and rightly so


def test_a_second_run_skips_what_is_finished(report, cli, data, tmp_path):
    out = tmp_path / "run"
    cli("run", data, "--system", "copy", "--out", out)
    written = (out / "predictions/test/copy/aaa.tsv").stat().st_mtime_ns
    assert "2 of 4 jobs are finished already" in cli("run", data, *QUICK, "--out", out).err
    assert (out / "predictions/test/copy/aaa.tsv").stat().st_mtime_ns == written
    assert report(out)["systems"]["copy"]["macro_accuracy"] == pytest.approx(100 / 3)


def test_changed_data_or_seeds_are_refused_until_forced(report, cli, data, tmp_path):
    command = "run", data, "--system", "rules", "--out", tmp_path / "run"
    cli(*command)
    assert "rules/aaa: seed" in cli(*command, "--seed", 5).err
    (data / "aaa.train").write_text("pa\tpa\tN;SG\n")
    refused = cli(*command)
    assert refused.status == 1
    assert "rules/aaa: aaa's train file" in refused.err
    assert "1 of 2 jobs are finished already" in cli(*command, "--force").err
    languages = report(tmp_path / "run")["systems"]["rules"]["languages"]
    assert (languages["aaa"]["correct"], languages["bbb"]["correct"]) == (10, 30)


def test_a_failed_language_is_named_and_the_others_are_kept(report, cli, data, tmp_path):
    with (data / "aaa.train").open("a") as stream:
        stream.write("\tcats\tN;PL\n")
    outcome = cli("run", data, *QUICK, "--out", tmp_path / "run")
    assert outcome.status == 1
    assert list(report(tmp_path / "run")["systems"]["rules"]["languages"]) == ["bbb"]
    assert "aaa failed" in (tmp_path / "run/report.html").read_text()


def test_two_runs_cannot_share_a_folder(cli, data, tmp_path):
    (tmp_path / "run").mkdir()
    with FileLock(tmp_path / "run/.run.lock"):
        assert "another run" in cli("run", data, *QUICK, "--out", tmp_path / "run").err


def test_a_folder_of_other_files_or_within_the_data_is_refused(cli, data, write):
    assert (
        "holds other files" in cli("run", data, *QUICK, "--out", write("mine/report.html", "mine").parent).err
    )
    assert "lies in the data folder" in cli("run", data, *QUICK, "--out", data / "run").err


def test_without_gold_dev_is_scored_and_test_still_predicted(cli, write, tmp_path):
    write("d/x.train", "cat|cats|N;PL")
    write("d/x.dev", "dog|dogs|N;PL")
    write("d/x.test", "hen|N;PL")
    assert cli("run", tmp_path / "d", *QUICK, "--out", tmp_path / "run").status == 0
    assert (tmp_path / "run/predictions/test/rules/x.tsv").read_text() == "hen\thens\tN;PL\n"
    assert "scores on dev" in (tmp_path / "run/report.html").read_text()


def test_splits_in_another_encoding_give_the_same_result(report, tmp_path):
    (tmp_path / "d").mkdir()
    for split, lemma in {"train": "käse", "dev": "tüte", "test": "möwe"}.items():
        (tmp_path / f"d/x.{split}").write_text(f"{lemma}\t{lemma}n\tN;PL\n", "latin-1")
    reinflect.run(tmp_path / "d", out=tmp_path / "run", systems=["rules"], encoding="latin-1")
    assert report(tmp_path / "run")["systems"]["rules"]["macro_accuracy"] == 100


def test_a_dry_run_lists_stages_and_seeds_and_writes_nothing(data, write, tmp_path):
    write("families.tsv", "aaa|development|Toy", "bbb|development|Toy")
    lines = (
        'data = "data"',
        'out = "run"',
        'phases = "families.tsv"',
        'systems = ["bme", "copy"]',
        "seeds = 2",
    )
    jobs = reinflect.run(run_file=write("run.toml", *lines), dry_run=True).jobs.set_index("job")
    assert len(jobs) == 2 * 4 + 2
    assert jobs["starts_from"]["bme@2/aaa"] == "bme@2/toy.group"
    assert jobs["starts_from"]["bme@2/toy.group"] == "bme@2/all.group"
    assert not (tmp_path / "run").exists()


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("sedes = 2", "no option 'sedes'"),
        ('seeds = "2"', "whole number"),
        ("settings.trn.steps = 1", "no system 'trn'"),
        ("=", "TOML"),
    ],
)
def test_a_wrong_run_file_is_explained(cli, write, tmp_path, line, message):
    assert message in cli("run", write("run.toml", line), "--out", tmp_path / "run").err


def test_multilingual_systems_and_seeds_end_in_one_report(report, data, tiny_for, tmp_path):
    settings = tiny_for("lstm", steps=3, hallucinated_rows=20)
    result = reinflect.run(data, out=tmp_path / "run", systems=["bme", "guclasp"], seeds=2, settings=settings)
    assert not result.failures
    assert set(report(tmp_path / "run")["systems"]) == {"bme@1", "bme@2", "guclasp@1", "guclasp@2"}
    assert set(reinflect.load(tmp_path / "run/models/guclasp/all.group").languages) == {"aaa", "bbb"}
    with pytest.raises(reinflect.ReinflectError, match="setting steps"):
        reinflect.run(data, out=tmp_path / "run", systems=["guclasp"], settings=settings | {"steps": 4})


def test_a_small_language_learns_from_a_close_relative_and_stays_a_model_of_its_own(
    data, tiny, write, tmp_path
):
    for split in ("train", "dev", "test"):
        shutil.copy(data / f"aaa.{split}", data / f"kin.{split}")
        shutil.copy(data / f"aaa.{split}", data / f"far.{split}")
    for path in data.glob("bbb.*"):
        path.write_text(path.read_text().upper())
    families = write(
        "families.tsv",
        *(f"{code}|development|Toy" for code in ("aaa", "bbb", "kin")),
        "far|development|Other",
    )
    options = {
        "systems": ["exemplar"],
        "languages": ["aaa"],
        "phases": families,
        "settings": tiny | {"steps": 2},
    }
    assert not reinflect.run(data, out=tmp_path / "run", **options).failures
    model = reinflect.load(tmp_path / "run/models/exemplar/aaa")
    assert model.stored.parameters["vocabulary"]["languages"] == ["aaa", "kin"]  # bbb is spelled otherwise
    assert list(model.languages) == ["aaa"]
    alone = reinflect.run(data, out=tmp_path / "other", multilingual="none", dry_run=True, **options)
    assert alone.jobs["languages"].tolist() == [1]


def test_given_columns_hold_for_the_whole_run(cli, write, report, tmp_path):
    write("d/x.train", "V|N|Vs", "N|N|Ns")
    write("d/x.test", "ADJ|N|ADJs")
    cli("run", tmp_path / "d", "--columns", "lemma,tags,form", "--system", "rules", "--out", tmp_path / "run")
    assert report(tmp_path / "run")["systems"]["rules"]["macro_accuracy"] == 100


def test_what_is_left_out_is_named_each_time(cli, data, write, report, tmp_path):
    write("data/aaa.extra", "cat|cats|N;PL")
    with (data / "bbb.train").open("a") as stream:
        stream.write("cat\t\tN;PL\n")
    for _ in range(2):
        printed = cli("run", data, "--system", "copy", "--out", tmp_path / "run").err
        listed = " ".join(each["what"] for each in report(tmp_path / "run")["left_out"])
        assert all(name in text for name in ("aaa.extra", "bbb.train") for text in (printed, listed))
