"""Slurm, with stand-ins for its commands that run each job on this machine. All listens on 127.0.0.1."""

import os
import re
import socket
import ssl
import sys
from pathlib import Path

import psutil
import pytest

import reinflect
from reinflect.runs import slurm
from reinflect.runs.spec import make_spec

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")

LOOPBACK = {"scheduler_options": {"host": "127.0.0.1"}, "worker_extra_args": ["--host", "127.0.0.1"]}
SECTION = {"memory": "1GiB"} | LOOPBACK
COMMANDS = {
    "sbatch": """
script = open(sys.argv[1]).read()
with open("slurm.log", "a") as log:
    job = subprocess.Popen(["bash", "-c", script], start_new_session=True, stdout=log, stderr=log)
open("submitted", "a").write(f"{job.pid}\\n")
print("Submitted batch job", job.pid)""",
    "scancel": "os.killpg(int(sys.argv[1]), 9)",
    "squeue": """
for each in psutil.process_iter(["status"]):
    if str(each.pid) in sys.argv[-1].removeprefix("--jobs=").split(",") and each.info["status"] != "zombie":
        print(each.pid)""",
}
# Ends its Slurm job as the wall time does: with SIGTERM to all of its processes.
AT_WALL_TIME = """
import os
from spy import Spy

class Mine(Spy):
    def __init__(self, times=0):
        super().__init__()
        self.times = times

    def fit(self, train, dev, seed):
        self.note(trim=os.environ.get("MALLOC_TRIM_THRESHOLD_"))
        jobs = open("submitted").read().split()
        if len(jobs) <= self.times:
            os.killpg(int(jobs[-1]), 15)
            os.kill(os.getpid(), 15)
"""


@pytest.fixture(autouse=True)
def stand_ins(write, spy, tmp_path, monkeypatch):
    for name, code in COMMANDS.items():
        write(f"bin/{name}", f"#!{sys.executable}", "import os, psutil, subprocess, sys", code).chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path / 'bin'}{os.pathsep}{os.environ['PATH']}")
    write("mine.py", AT_WALL_TIME)


def run(data, times=0, **section):
    options = {"systems": "mine.py:Mine", "languages": "aaa", "settings": {"times": times}}
    return reinflect.run(data, out="my run", slurm=SECTION | section, **options)


def test_the_script_asks_for_what_the_run_file_says(cli, toy, write):
    section = "[slurm]", "jobs = 8", "cores = 4", 'memory = "16GiB"', 'queue = "gpu"', 'walltime = "02:00:00"'
    run_file = write("run.toml", *section, 'job_extra_directives = ["--gres=gpu:1"]', "security = true")
    script = cli("run", toy, "--config", run_file, "--out", "run", "--dry-run").out
    for directive in ("-p gpu", "--cpus-per-task=4", "--mem=16G", "-t 02:00:00", "--gres=gpu:1"):
        assert f"#SBATCH {directive}\n" in script
    assert re.search("dask_worker tls://SCHEDULER .*--nthreads 1 .*--tls-key", script)
    assert not Path("run").exists()


@pytest.mark.parametrize("line", ["partition = 1", "jobs = 0", "protocol = 'tcp'", "security = 'yes'"])
def test_a_wrong_section_is_explained(cli, toy, write, line):
    run_file = write("run.toml", "[slurm]", 'memory = "1GB"', line)
    assert "[slurm]" in cli("run", toy, "--config", run_file, "--out", "run", "--dry-run").err


def test_the_scheduler_talks_only_to_holders_of_the_certificate():
    Path("run").mkdir()
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    spec = make_spec(out="run", slurm=SECTION | {"scheduler_options": {"host": "127.0.0.1", "port": port}})

    def greeting(*certificate):
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
        if certificate:
            context.load_cert_chain(*certificate)
        try:
            with context.wrap_socket(socket.create_connection(("127.0.0.1", port), timeout=30)) as stream:
                return stream.recv(8)
        except ssl.SSLError, ConnectionError:
            return b""

    with slurm.slurm_workers(spec):
        (key,) = Path("run").glob("*/key.pem")
        assert key.stat().st_mode & 0o077 == 0
        assert greeting(key.with_name("cert.pem"), key)
        assert not greeting()
        listening = [each for each in psutil.Process().net_connections() if each.status == "LISTEN"]
        assert {each.laddr.ip for each in listening} == {"127.0.0.1"}
    assert not key.exists()


def test_a_job_at_its_wall_time_is_replaced_and_dask_does_not_slow_malloc(data, spy):
    result = run(data, times=1, nanny=True)
    assert not result.failures
    assert result.evaluation.scores["accuracy"].tolist() == [100]
    assert {call["trim"] for call in spy("trim")} == {None}
    assert len(Path("submitted").read_text().split()) == 2


def test_jobs_outlive_a_broken_connection_to_the_scheduler(data, monkeypatch):
    tend, broken = slurm._SlurmJobs.tend, []

    def break_once(self, unfinished):
        if self._scheduler.tasks and not broken:
            broken.extend(self._scheduler.client_comms.values())
            self._scheduler.loop.add_callback(broken[0].comm.abort)
        tend(self, unfinished)

    monkeypatch.setattr(slurm._SlurmJobs, "tend", break_once)
    assert run(data).evaluation.scores["accuracy"].tolist() == [100]
    assert broken


def test_a_job_that_never_gets_on_fails(data):
    assert "longer wall time" in run(data, times=9).failures["Mine/aaa"]


def test_workers_that_cannot_start_end_the_run(data, monkeypatch):
    monkeypatch.setattr(slurm, "_SECONDS_BETWEEN_QUERIES", 0)
    with pytest.raises(reinflect.ReinflectError, match="ended before they did any work"):
        run(data, python="false")


def test_a_refusal_of_sbatch_ends_the_run(data, write):
    write("bin/sbatch", "#!/bin/sh", "echo invalid partition >&2", "exit 1")
    with pytest.raises(reinflect.ReinflectError, match="invalid partition"):
        run(data)
