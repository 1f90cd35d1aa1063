"""Splits, training sizes, variants, sweeps and transfer."""

import shutil
from pathlib import Path

import pytest

import reinflect


def keys(table):
    return set(zip(table["lemma"], table["tags"], strict=True))


@pytest.fixture
def raw(data, tmp_path):
    return shutil.copy(data / "aaa.train", tmp_path / "aaa.tsv")


def test_each_split_is_the_one_that_prepare_makes_with_its_seed(spy, raw):
    result = reinflect.run(raw, out="run", systems=["spy.py:Spy"], splits=3, seed=4, split="lemma", workers=1)
    expected = [keys(reinflect.prepare(raw, seed=seed, split="lemma")["aaa"].train) for seed in (4, 5, 6)]
    assert {frozenset(keys(call["train"])) for call in spy()} == set(map(frozenset, expected))
    (row,) = result.evaluation.splits.query("language == 'aaa'").itertuples()
    assert (row.splits, row.accuracy, row.sd) == (3, 100, 0)


def test_ready_splits_are_pooled_and_the_report_says_so(data, spy, report):
    reinflect.run(data, out="run", systems=["copy"], languages="aaa", splits=2)
    given = [keys(reinflect.read(data / f"aaa.{split}")) for split in ("train", "dev", "test")]
    made = [keys(reinflect.read(f"run/data/aaa-split2.{split}")) for split in ("train", "dev", "test")]
    assert set().union(*made) == set().union(*given)
    assert sum(map(len, made)) == sum(map(len, given))
    assert "pooled" in Path("run/report.md").read_text()


def test_a_run_s_folder_is_scored_again_as_the_run_scored_it(data, tmp_path):
    out = tmp_path / "run"
    first = reinflect.run(data, out=out, systems="copy", splits=3, train_sizes=[20], workers=1).evaluation
    again = reinflect.evaluate(out, out)
    assert (again.extent, again.left_out) == (first.extent, ())
    assert again.leaderboard["low"].item() == pytest.approx(first.leaderboard["low"].item())
    assert again.splits["splits"].tolist() == first.splits["splits"].tolist()


def test_training_sizes_are_nested_and_the_full_size_comes_last(cli, data, spy, report):
    command = "run", data, "--lang", "aaa", "--system", "spy.py:Spy", "--out", "run"
    outcome = cli(*command, "--train-size", "100,20", "--train-size", 5000)
    small, large, full = sorted((keys(call["train"]) for call in spy()), key=len)
    assert (len(small), len(large), small < large < full) == (20, 100, True)
    assert "left out aaa_5000" in outcome.err
    curve = [row for row in report(Path("run"))["curves"] if row["language"] == "aaa"]
    assert [row["condition"] for row in curve] == ["20", "100", "full"]
    cli(*command, "--train-size", "20,50")
    assert [len(call["train"]["form"]) for call in spy()] == [50]


def test_a_sweep_is_decided_on_dev_even_where_test_disagrees(data, spy, write, report):
    (data / "aaa.test").write_text((data / "aaa.test").read_text().replace("in\t", "on\t"))
    run_file = write("run.toml", "[system.knn]", "class = 'spy.py:Spy'", "plural = ['on', 'in', '../x']")
    reinflect.run(data, run_file=run_file, out="run", languages="aaa", seeds=2)
    found = report(Path("run"))
    variants = [
        (each["options"], round(each["dev_accuracy"]), each["chosen"])
        for each in found["facts"]["knn"]["variants"]
    ]
    assert variants == [
        ({"plural": "on"}, 67, False),
        ({"plural": "in"}, 100, True),
        ({"plural": "../x"}, 67, False),
    ]
    assert {name: round(each["macro_accuracy"]) for name, each in found["systems"].items()} == {
        "knn@1": 67,
        "knn@2": 67,
    }


def test_an_own_system_s_outside_data_is_marked_and_changes_no_job(data, spy, tmp_path):
    for about in ({}, {"outside_data": "a grammar"}):
        table = {"class": "spy.py:Spy", **about}
        reinflect.run(data, out="run", languages="aaa", system={"mine": table})
        assert len(spy()) == (0 if about else 1)
    assert "‡ mine: also learnt from a grammar." in (tmp_path / "run/report.md").read_text()


def test_the_report_says_which_systems_started_from_the_prior(data, tiny, report, tmp_path):
    narrow = {"base": "exemplar", **tiny}
    systems, out = ["exemplar", "narrow"], tmp_path / "run"
    options = {"languages": "aaa", "effort": "quick", "settings": {"steps": 2, "beam": 1}, "workers": 1}
    reinflect.run(data, out=out, systems=systems, system={"narrow": narrow}, **options)
    facts = report(out)["facts"]
    assert ["prior" in facts[name]["outside_data"] for name in systems] == [True, False]
    assert facts["narrow"]["caveats"][0].startswith("for aaa, trained from scratch, since")
    assert reinflect.load(out / "models/exemplar/aaa").settings.effort == "quick"


def test_effort_goes_to_the_systems_that_have_it(cli, data, write, tmp_path):
    command = "run", data, "--out", tmp_path / "run", "--dry-run", "--system", "rules"
    assert "rules has no setting 'effort'" in cli(*command, "--effort", "quick").err
    assert cli(*command, "--system", "exemplar-scratch", "--effort", "quick").status == 0
    run_file = write("run.toml", 'effort = "quik"')
    assert "Did you mean quick?" in cli(*command, "--system", "exemplar", "--config", run_file).err
    assert cli(*command, "--system", "exemplar", "--config", run_file, "--effort", "quick").status == 0


def test_a_sweep_needs_dev(data, spy):
    (data / "aaa.dev").unlink()
    with pytest.raises(reinflect.ReinflectError, match="no dev file"):
        reinflect.run(data, out="run", languages="aaa", systems="spy.py:Spy", settings={"plural": ["a", "b"]})


def test_a_variant_of_a_baseline_has_its_own_settings_and_is_marked(data, tiny, write, report, tmp_path):
    run_file = write(
        "run.toml", "[settings]", "dropout = 0.2", "[system.plain]", "base = 'trm'", "dropout = 0"
    )
    settings = tiny | {"steps": 2}
    reinflect.run(
        data, run_file=run_file, out=tmp_path / "run", languages="aaa", settings=settings, segments=False
    )
    assert reinflect.load(tmp_path / "run/models/plain/aaa").settings.dropout == 0
    assert "not of the published size" in report(tmp_path / "run")["facts"]["plain"]["caveats"][0]
    assert "not of the published size" in (tmp_path / "run/report.html").read_text()


def test_segments_reach_the_systems_and_the_scores(write, report, tmp_path):
    write("d/x.train", "k æ t|k æ t s|N;PL", "b æ t|b æ t s|N;PL")
    write("d/x.test", "g ɑː s t|g ɑː s t ɪ z|N;PL")
    result = reinflect.run(tmp_path / "d", out=tmp_path / "run", systems="rules", segments=True)
    assert reinflect.load(tmp_path / "run/models/rules/x").settings.segments
    assert result.evaluation.rule.segments


@pytest.fixture
def pair(data, tmp_path):
    folder = tmp_path / "task1/high--low"
    folder.mkdir(parents=True)
    names = {
        "bbb.train": "high-train-high",
        "aaa.train": "low-train-low",
        "aaa.dev": "low-dev",
        "aaa.test": "low-test",
    }
    for source, name in names.items():
        shutil.copy(data / source, folder / name)
    return folder.parent


def test_a_pair_s_high_resource_language_is_used_or_named(pair, data, spy, tiny):
    options = {"systems": ["trm", "spy.py:Spy", "rules"], "settings": tiny | {"steps": 2}}
    result = reinflect.run(pair, out="run", **options)
    assert not result.failures
    (call,) = spy()
    assert keys(call["train"]) == keys(reinflect.read(data / "aaa.train")) | keys(
        reinflect.read(data / "bbb.train")
    )
    assert set(call["train"]["language"]) == {"high", "low"}
    jobs = result.jobs.set_index("job")
    assert set(reinflect.load(f"run/models/{jobs['starts_from']['trm/high--low']}").languages) == {
        "high",
        "low",
    }
    assert [each.what for each in result.left_out] == ["the high-resource language of high--low, for rules"]
    assert len(reinflect.run(pair, out="other", multilingual="none", dry_run=True, **options).jobs) == 3


def test_two_pairs_with_one_low_resource_language_have_a_curve_each(write, tmp_path):
    rows = [f"w{at}|w{at}s|N;PL" for at in range(9)]
    for source in ("turkish", "persian"):
        for name in (f"{source}-train-high", "azeri-train-low", "azeri-dev", "azeri-test"):
            write(f"task1/{source}--azeri/{name}", *rows)
    result = reinflect.run(tmp_path / "task1", out=tmp_path / "run", systems="copy", train_sizes=3, workers=1)
    curves = result.evaluation.curves
    assert set(curves["language"]) == {"", "turkish--azeri", "persian--azeri"}
    assert set(curves["splits"]) == {1}
    assert result.evaluation.slice_gaps.query("slice == 'condition'")["datasets"].item() == 2


def test_in_paradigm_completion_the_given_cells_are_learnt_and_the_hidden_ones_scored(write, spy):
    write("task2/x-train-low", "pa|pa|N;SG", "pa|pain|N;PL")
    write("task2/x-covered-test", "ko|ko|N;SG", "ko||N;PL")
    write("task2/x-uncovered-test", "ko|ko|N;SG", "ko|koin|N;PL")
    result = reinflect.run("task2", out="run", systems="spy.py:Spy")
    assert spy()[0]["train"]["form"] == ["pa", "pain", "ko"]
    assert result.evaluation.items["gold"].tolist() == ["koin"]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--seeds", 3], "left out --seeds for rules"),
        (["--multilingual", "all"], "left out --multilingual for rules"),
        (["--preset", "small"], "left out --preset"),
        (["--split", "lemma"], "left out --split"),
        (["--device", "cuda"], "left out --device"),
        (["--device", "gpu"], "must be auto, cpu"),
        (["--steps", 5], "rules has no setting 'steps'"),
        (["--train-size", "1k"], "takes numbers of rows"),
    ],
)
def test_no_option_is_ignored_in_silence(cli, data, tmp_path, flags, message):
    assert (
        message in cli("run", data, "--system", "rules", "--out", tmp_path / "run", "--dry-run", *flags).err
    )
