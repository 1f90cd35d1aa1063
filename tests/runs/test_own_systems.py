import importlib
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

import reinflect

PROGRAM = """
import sys
if sys.argv[1] == "fit":
    print("fitting", sys.argv[4:])
    open(sys.argv[3], "w").write(open(sys.argv[2]).read())
else:
    keys = [line.rstrip("\\n").split("\\t") for line in open(sys.argv[3])]
    rows = [f"{lemma}\\t{lemma}in\\t{tags}\\n" for lemma, tags in keys]
    open(sys.argv[4], "w").writelines(reversed(rows))
"""
COMMANDS = (
    "[system.theirs]",
    "train = '{python} their.py fit {train} {model} --seed {seed} {note}'",
    "predict = '{python} their.py predict {model} {input} {output}'",
    "note = 'a b; $HOME'",
)


def system(fit="pass", predict="return rows.lemma"):
    return (
        "class Mine:",
        f"    def fit(self, train, dev, seed): {fit}",
        f"    def predict(self, rows): {predict}",
    )


def test_a_class_is_trained_with_each_seed_timed_and_never_shown_test_forms(cli, data, spy, report):
    assert cli("run", data, "--system", "spy.py:Spy", "--seeds", 2, "--seed", 7, "--out", "run").status == 0
    found = report(Path("run"))
    assert {name: each["macro_accuracy"] for name, each in found["systems"].items()} == {
        "Spy@1": 100,
        "Spy@2": 100,
    }
    assert found["facts"]["Spy"]["seconds"] > 0
    calls = Path("calls.jsonl").read_text()
    assert sorted(call["seed"] for call in spy()) == [7, 7, 8, 8]
    assert calls.count('{"columns": ["lemma", "tags"]}') == 8
    assert not any(f'"{lemma}in"' in calls for lemma in reinflect.read(data / "aaa.test")["lemma"])


def test_a_class_runs_again_only_when_its_source_or_options_change(cli, data, spy, write, report):
    write("ending.py", "ENDING = 'in'")
    write(
        "spy.py", "import ending", Path("spy.py").read_text().replace('plural="in"', "plural=ending.ENDING")
    )
    command = "run", data, "--lang", "aaa", "--system", "spy.py:Spy", "--out", "run"
    cli(*command)
    cli(*command)
    assert len(spy()) == 1
    write("ending.py", "ENDING = 'on'")
    assert "has changed: file ending.py" in cli(*command).err
    assert report(Path("run"))["systems"]["Spy"]["macro_accuracy"] == pytest.approx(200 / 3)
    assert "has changed: setting plural" in cli(*command, "--set", "plural=in").err
    assert report(Path("run"))["systems"]["Spy"]["macro_accuracy"] == 100


def test_a_class_may_be_in_a_package_or_given_as_an_object(data, write, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(write("lib/lab_systems/__init__.py").parent.parent)
    write("lib/lab_systems/base.py", *system())
    write("lib/lab_systems/other.py", "from .base import Mine", "class Other(Mine): pass")
    systems = ["lab_systems.base:Mine", importlib.import_module("lab_systems.other").Other]
    result = reinflect.run(data, out=tmp_path / "run", systems=systems, languages="aaa")
    assert result.evaluation.systems == ("Mine", "Other")
    write("lib/lab_systems/base.py", *system(fit="return"))
    planned = reinflect.run(data, out=tmp_path / "run", systems=systems, languages="aaa", dry_run=True)
    assert planned.jobs["state"].tolist() == ["changed", "changed"]


def test_a_program_gets_whole_arguments_and_its_model_is_kept(cli, data, write, report, tmp_path):
    write("my project/their.py", PROGRAM)
    run_file, out = write("my project/RUN.TOML", *COMMANDS), tmp_path / "my run"
    assert cli("run", data, "--config", run_file, "--out", out).status == 0
    assert report(out)["systems"]["theirs"]["macro_accuracy"] == pytest.approx(100 / 3)
    assert (out / "models/theirs/aaa/model").read_text() == (data / "aaa.train").read_text()
    assert "fitting ['--seed', '0', 'a b; $HOME']" in (out / "jobs/theirs/aaa/log.txt").read_text()
    write("my project/their.py", PROGRAM.replace("{lemma}in", "{lemma}on"))
    assert cli("run", data, "--config", run_file, "--out", out).status == 0
    assert report(out)["systems"]["theirs"]["macro_accuracy"] == 0


def test_a_program_that_failed_to_predict_is_not_trained_again(cli, data, write, tmp_path):
    write(
        "their.py",
        "import os, sys",
        "if sys.argv[1] != 'fit' and not os.path.exists('ok'): sys.exit('not ok')",
        PROGRAM,
    )
    command = (
        "run",
        data,
        "--lang",
        "aaa",
        "--config",
        write("run.toml", *COMMANDS),
        "--out",
        tmp_path / "run",
    )
    assert "its predict command ended with status 1 (not ok)" in cli(*command).err
    write("ok")
    assert cli(*command).status == 0
    assert (tmp_path / "run/jobs/theirs/aaa/log.txt").read_text().count("fitting") == 1


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (system(fit="print('so far'); 1 / 0"), "mine.py:2: ZeroDivisionError"),
        (system(fit="print('so far'); raise SystemExit(3)"), "SystemExit: 3"),
        (system(fit="print('so far'); import os; os._exit(3)"), "crashed, with status 3"),
        (system(fit="print('so far')", predict="return ['a']"), "returned 1 forms for 30 rows"),
        (["print('so far')", "class Main: fit = 1"], "has no class Mine. It has Main"),
    ],
)
def test_a_failed_class_keeps_its_log_and_stops_no_other(cli, data, write, report, tmp_path, lines, message):
    target, out = f"{write('mine.py', *lines)}:Mine", tmp_path / "run"
    outcome = cli("run", data, "--lang", "aaa", "--system", target, "--system", "copy", "--out", out)
    assert (outcome.status, message in outcome.err) == (1, True), outcome.err
    assert "so far" in (out / "jobs/Mine/aaa/log.txt").read_text()
    assert list(report(out)["systems"]) == ["copy"]


def test_a_line_break_in_a_form_does_not_break_the_table(data, write, tmp_path):
    path = write("mine.py", *system(predict="return rows.lemma + '\\n'"))
    result = reinflect.run(data, out=tmp_path / "run", systems=f"{path}:Mine", languages="aaa")
    assert result.evaluation.scores["correct"].tolist() == [10]


def test_a_worker_is_not_reused_after_a_cuda_error(data, spy, write):
    fit = "super().fit(train, dev, seed); raise RuntimeError('CUDA error: an illegal memory access')"
    write("mine.py", "from spy import Spy", "class Mine(Spy):", system(fit)[1])
    reinflect.run(data, out="run", systems=["mine.py:Mine"], workers=1)
    assert len({call["pid"] for call in spy()}) == 2
    reinflect.run(data, out="run", systems=["spy.py:Spy"], workers=1)
    assert len({call["pid"] for call in spy()}) == 1


def test_a_script_with_no_main_guard_runs_once(data, write, tmp_path):
    call = (
        f"print(reinflect.run({str(data)!r}, out='run', systems=[%s], workers=1, languages='aaa').failures)"
    )

    def printed(*lines):
        script = write("script.py", "import reinflect", *lines)
        return subprocess.run([sys.executable, script], cwd=tmp_path, capture_output=True, text=True).stdout

    assert printed("print('start')", call % "'copy'") == "start\n{}\n"
    assert "importing" in printed(*system(), call % "Mine")


def test_a_program_ends_with_a_killed_run(data, write, tmp_path):
    write(
        "slow.py",
        "import os, time",
        "open('.pid', 'w').write(str(os.getpid()))",
        "os.rename('.pid', 'pid')",
        "time.sleep(120)",
    )
    run_file = write("run.toml", "[system.slow]", "predict = '{python} slow.py {input} {output}'")
    arguments = "run", data, "--lang", "aaa", "--config", run_file, "--out", tmp_path / "run"
    with subprocess.Popen([sys.executable, "-m", "reinflect", *arguments]) as run:
        while not (tmp_path / "pid").exists() and run.poll() is None:
            time.sleep(0.05)
        program = psutil.Process(int((tmp_path / "pid").read_text()))
        run.kill()
    psutil.wait_procs([program], timeout=5)
    assert not program.is_running() or program.status() == psutil.STATUS_ZOMBIE


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (["class = 'absent.py:A'"], "no such file"),
        (["class = 'spy.py'"], "FILE.py:CLASS"),
        (["class = 'no_such_module:A'"], "no module no_such_module"),
        (["class = 'spy.py:Spy'", "base = 'rules'"], "needs one of"),
        (["class = 'spy.py:Spy'", "plural = []"], "needs different values"),
        (["base = 'mine'"], "itself as its base"),
        (["base = 'rules'", "steps = 3"], "no setting 'steps'"),
        (["train = 'a {train}'"], "predict must be a command that has {input}"),
        (["predict = 'a {input} > {output}'"], "without a shell"),
        (["predict = 'a {input} {output} {modle}'"], "Did you mean model"),
        (["predict = 'a {input} {output}'", "k = 3"], "neither command has {k}"),
        (["predict = 'a \"{input} {output}'"], "no closing quotation"),
    ],
)
def test_a_wrong_definition_is_refused_before_any_work(cli, data, spy, write, lines, message):
    assert (
        message
        in cli("run", data, "--config", write("run.toml", "[system.mine]", *lines), "--out", "run").err
    )
    assert not Path("run").exists()
