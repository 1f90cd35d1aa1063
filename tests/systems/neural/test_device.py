"""Each fallback, by making its level fail in the probe's own process."""

import importlib
import json
import sys

import pytest
import torch

import reinflect
from reinflect.systems.neural import device
from reinflect.systems.neural.devices import hardware, verdicts
from reinflect.systems.settings import make_settings

GPU = torch.device("cuda", 0)
ALL = ("bfloat16", "graphs", "compilation")
PROBE = """
import os, pathlib, time

def disagreement(device, network, level):
    with open(pathlib.Path(__file__).with_name("calls"), "a") as calls:
        print(os.getpid(), file=calls)
    return ({outcome}) if {condition} else ""

def fail(message):
    raise RuntimeError(message)
"""


@pytest.fixture
def cards(monkeypatch, tmp_path):
    """Two cards, and a function that says when and how their probe fails. It gives the probes' log."""
    monkeypatch.setenv("REINFLECT_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(verdicts, "_faults", {})
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 2)
    monkeypatch.setattr(torch.cuda, "get_device_name", lambda card: "Test card")
    monkeypatch.setattr(device, "free_bytes", lambda card: (40, 6)[card.index] * 2**30)
    for module in (device, verdicts):
        monkeypatch.setattr(module, "obstacle", lambda *_: "")
    monkeypatch.syspath_prepend(tmp_path)

    def failing(condition="False", outcome="'it differs'"):
        (tmp_path / "planted.py").write_text(PROBE.format(condition=condition, outcome=outcome))
        importlib.invalidate_caches()
        monkeypatch.setattr(verdicts, "probe", importlib.import_module("planted"))
        (tmp_path / "calls").touch()
        return lambda: (tmp_path / "calls").read_text().split()

    yield failing
    sys.modules.pop("planted", None)


def level(**values):
    return device.fastest_level(GPU, make_settings({"network": "transformer"} | values))


def test_a_sound_card_gets_every_speed_up_from_one_process_and_is_not_probed_twice(cards, monkeypatch):
    calls = cards()
    assert level() == ALL
    assert (len(calls()), len(set(calls()))) == (3, 1)
    verdicts._faults.clear()
    assert (level(), level(steps=100), len(calls())) == (ALL, ALL[:2], 3)
    monkeypatch.setattr(torch, "__version__", "99")
    assert (level(steps=100), len(calls())) == (ALL[:2], 5)


@pytest.mark.parametrize(
    ("speed_up", "outcome", "reason"),
    [
        ("bfloat16", "'its loss differs'", "its loss differs"),
        ("graphs", "os._exit(139)", "crashed"),
        ("compilation", "fail('no compiler')", "no compiler"),
    ],
)
def test_a_speed_up_that_fails_is_left_out_and_named(cards, caplog, speed_up, outcome, reason):
    cards(f"{speed_up!r} in level", outcome)
    assert level() == tuple(each for each in ALL if each != speed_up)
    assert f"not using {speed_up}" in caplog.text
    assert reason in caplog.text


def test_a_probe_that_hangs_is_given_up(cards, monkeypatch):
    cards("True", "time.sleep(600)")
    monkeypatch.setattr(verdicts, "SECONDS_TO_PROBE", 0.5)
    assert level(steps=1, graphs="off") == ()


def test_a_card_that_is_only_busy_is_probed_again_next_time(cards):
    calls = cards("True", "fail('CUDA error: out of memory')")
    for _ in range(2):
        verdicts._faults.clear()
        assert level(steps=1, graphs="off") == ()
    assert len(calls()) == 2


def test_settings_overrule_the_probe(cards):
    calls = cards("True")
    assert level(precision="bfloat16", graphs="on", compile="on", steps=1) == ALL
    assert level(precision="float32", graphs="off", compile="off") == ()
    assert not calls()


def test_auto_passes_over_a_card_that_torch_has_no_kernels_for(cards, caplog):
    cards("device == 'cuda:0'", "fail('no kernel image is available')")
    assert device.choose_device("auto") == torch.device("cuda", 1)
    assert "no kernel image" in caplog.text
    with pytest.raises(reinflect.ReinflectError, match="no kernel image"):
        device.choose_device("cuda:0")


def test_auto_is_the_cpu_if_no_card_works(cards):
    cards("True")
    assert (device.choose_device("auto").type, device.gpu_slots("auto")) == ("cpu", [])


def test_cards_get_as_many_jobs_as_their_free_memory_holds(cards):
    cards()
    assert device.gpu_slots("auto") == ["cuda:0", "cuda:1", "cuda:0", "cuda:0"]
    assert (device.gpu_slots("cuda:1"), device.gpu_slots("cpu")) == (["cuda:1"], [])


def test_a_cache_that_cannot_be_written_stops_nothing(cards, monkeypatch, write):
    cards()
    monkeypatch.setenv("REINFLECT_CACHE", str(write("a-file")))
    assert level(steps=1, graphs="off") == ("bfloat16",)


def test_compilation_needs_pythons_headers(monkeypatch, tmp_path):
    monkeypatch.setattr(hardware, "find_spec", lambda name: name)
    monkeypatch.setattr(hardware.shutil, "which", lambda name: name)
    monkeypatch.setattr(hardware.sysconfig, "get_path", lambda _: tmp_path)
    assert "headers" in hardware.obstacle(GPU, "compilation")
    (tmp_path / "Python.h").touch()
    assert not hardware.obstacle(GPU, "compilation")


def test_a_processor_held_to_avx2_computes_in_float32(monkeypatch):
    monkeypatch.setenv("ONEDNN_MAX_CPU_ISA", "AVX2")
    assert device.fast_dtype(hardware.CPU) == torch.float32


def test_doctor_gives_the_verdict_of_each_card(cards, cli):
    cards("device == 'cuda:0' or 'graphs' in level and network == 'lstm'")
    found = json.loads(cli("doctor", "--json").out)
    assert found["device"] == "cuda:1"
    assert found["devices"][1]["networks"]["lstm"] == {
        "level": "bfloat16",
        "not_used": {"graphs": "it differs"},
    }
    assert (found["versions"]["torch"], found["extras"]["train"]) == (
        importlib.metadata.version("torch"),
        True,
    )
    assert "Training runs on cuda:1" in cli("doctor").out
