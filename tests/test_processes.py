import math
import os

import pytest

from reinflect import processes
from reinflect.processes import WorkerDied, cores, parallel_map, worker_pool


def test_a_container_s_quota_lowers_the_core_count(tmp_path, monkeypatch):
    monkeypatch.setattr(os, "process_cpu_count", lambda: 64)
    monkeypatch.setattr(processes, "_QUOTA", tmp_path / "cpu.max")
    assert cores() == 64
    (tmp_path / "cpu.max").write_text("max 100000\n")
    assert cores() == 64
    (tmp_path / "cpu.max").write_text("250000 100000\n")
    assert cores() == 3


def test_results_keep_their_order_and_errors_reach_the_caller():
    results = parallel_map(math.sqrt, [9, 4, 1, -1], workers=2)
    assert [next(results) for _ in range(3)] == [3, 2, 1]
    with pytest.raises(ValueError):
        next(results)


def test_a_dead_worker_is_replaced_and_printing_does_no_harm():
    with worker_pool(1) as submit:
        with pytest.raises(WorkerDied):
            submit(lambda worker: worker.call(os._exit, 1)).result()
        assert submit(lambda worker: worker.call(os.write, 1, b"noise")).result() == 5
        assert submit(lambda worker: worker.call(os.getpid)).result() != os.getpid()
