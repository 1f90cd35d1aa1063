"""Real processes, really interrupted. Each must end with the very results of an undisturbed run."""

import os
import signal
import socket
import subprocess
import sys
import time

import psutil
import pytest

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")

RESULTS = "models/exemplar/aaa/weights.safetensors", "predictions/test/exemplar/aaa.tsv"
CHECKPOINT = "jobs/exemplar/aaa/checkpoint.safetensors"
KILL_WHILE_SAVING = """
import os, pathlib, signal
write_bytes = pathlib.Path.write_bytes
def die_half_way(path, content):
    if path.name.endswith("{name}") and list(pathlib.Path("{out}").glob("jobs/*/*/checkpoint*")):
        write_bytes(path, content[: len(content) // 2])
        os.killpg(0, signal.SIGKILL)
    return write_bytes(path, content)
pathlib.Path.write_bytes = die_half_way
"""


@pytest.fixture(scope="module")
def command(toy, tiny):
    settings = tiny | {"steps": 240, "checkpoint_seconds": 0, "evaluations": 6, "keep": "accuracy"}
    assignments = [f"--set={name}={value}" for name, value in settings.items()]
    options = "--system", "exemplar", "--device", "cpu", "--threads", "1", *assignments
    return lambda out, *more: [
        sys.executable,
        "-m",
        "reinflect",
        "run",
        toy,
        "--out",
        out,
        *options,
        *(more or ("--lang", "aaa")),
    ]


@pytest.fixture(scope="module")
def undisturbed(command, tmp_path_factory):
    out = tmp_path_factory.mktemp("undisturbed")
    subprocess.run(command(out, "--seeds", "1"), check=True, capture_output=True)
    return out


@pytest.fixture
def start():
    started = []

    def start_process(arguments, **options):
        pipes = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, "text": True}
        started.append(subprocess.Popen(arguments, start_new_session=True, **pipes | options))
        return started[-1]

    yield start_process
    for process in started:
        if process.poll() is None:
            os.killpg(process.pid, signal.SIGKILL)
        process.communicate()


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def assert_same(out, undisturbed):
    assert [(out / name).read_bytes() for name in RESULTS] == [
        (undisturbed / name).read_bytes() for name in RESULTS
    ]


def assert_resumes(command, out, undisturbed):
    assert not (out / RESULTS[0]).exists()
    again = subprocess.run(command(out), check=True, capture_output=True, text=True)
    assert "resuming from step" in again.stderr
    assert_same(out, undisturbed)
    assert not list(out.rglob(".*partial*"))


def test_kill_9_during_training(command, start, undisturbed, tmp_path):
    process = start(command(tmp_path))
    wait_for((tmp_path / CHECKPOINT).exists)
    process.kill()  # the parent alone: its worker must notice, and stop
    process.communicate(timeout=60)
    assert_resumes(command, tmp_path, undisturbed)


def test_ctrl_c(command, start, undisturbed, tmp_path):
    process = start(command(tmp_path), preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
    wait_for((tmp_path / CHECKPOINT).exists)
    os.killpg(process.pid, signal.SIGINT)
    assert "Traceback" not in process.communicate(timeout=60)[1]
    assert process.returncode != 0
    assert_resumes(command, tmp_path, undisturbed)


@pytest.mark.parametrize("name", ["checkpoint.safetensors", "weights.safetensors"])
def test_kill_9_during_a_save(command, start, undisturbed, write, tmp_path, name):
    out = tmp_path / "run"
    hook = write("hook/sitecustomize.py", KILL_WHILE_SAVING.format(name=name, out=out))
    process = start(command(out), env=os.environ | {"PYTHONPATH": str(hook.parent)})
    assert process.wait(timeout=120) == -signal.SIGKILL
    assert list(out.rglob(".*partial*"))
    assert_resumes(command, out, undisturbed)


def test_a_full_disk(command, start, undisturbed, tmp_path):
    import resource

    process = start(
        command(tmp_path), preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, 50_000))
    )
    errors = process.communicate(timeout=120)[1]
    assert process.returncode == 1
    assert "exemplar/aaa failed" in errors
    assert "Traceback" not in errors
    assert not [*tmp_path.rglob("*.safetensors"), *tmp_path.rglob(".*partial*")]
    subprocess.run(command(tmp_path), check=True, capture_output=True)
    assert_same(tmp_path, undisturbed)


def test_a_dask_worker_killed_mid_job_changes_no_result(command, start, undisturbed, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    address, out = f"tcp://127.0.0.1:{port}", tmp_path / "run"
    private = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"
    quiet = {"stderr": subprocess.DEVNULL, "cwd": tmp_path}
    start([sys.executable, "-m", "distributed.cli.dask_scheduler", "--port", str(port), *private], **quiet)
    worker = [
        sys.executable,
        "-m",
        "distributed.cli.dask_worker",
        address,
        "--nthreads",
        "1",
        "--no-nanny",
        *private,
    ]
    workers = [start(worker, **quiet) for _ in range(2)]
    process = start(command(out, "--scheduler", address))
    wait_for((out / CHECKPOINT).exists)
    lock = str((out / CHECKPOINT).with_name("lock").resolve())
    (busy,) = [
        each
        for each in workers
        for child in psutil.Process(each.pid).children()
        if any(file.path == lock for file in child.open_files())
    ]
    busy.kill()
    assert "resuming from step" in process.communicate(timeout=120)[1]
    assert process.returncode == 0
    assert_same(out, undisturbed)
    assert (out / "items.tsv").read_bytes() == (undisturbed / "items.tsv").read_bytes()
