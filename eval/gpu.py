"""Probe the GPU afresh, then print every GPU figure beside its target.

    PYTHONPATH=. python eval/gpu.py DATA [--languages]

DATA holds the 2021 task. It is sized for eight minutes on an H100. `--languages` instead runs `exemplar` on
every language that has a training file, which is sized for ten. `--rehearse` runs the same code on a CPU with
a tiny network, which tests this script and measures nothing.
"""

import argparse
import os
import sys
import tempfile
import time

import numpy as np
import torch
from paper_model import german, seconds, start, step_seconds

import reinflect
from reinflect.systems.neural.devices.diagnosis import diagnose
from reinflect.systems.neural.training.sampling import ROUND_STEPS
from reinflect.systems.rows import system_rows

TINY = {"width": 32, "feed_forward": 32, "batch_size": 16, "steps": 10, "evaluations": 1, "decoder_layers": 1}
LARGE_LANGUAGE_ROWS = 10_000


def verdict(name, value, target, met):
    print(f"{name:52} {value:>12}   {target:18} {'ok' if met else 'MISSED'}", flush=True)
    return met


def probed():
    """Whether every network passes at every level that the first device could have."""
    device = diagnose(again=True)[0]
    print(device["name"], "| torch", torch.__version__)
    for network, found in device["networks"].items():
        print(
            f"{network}: {found['level']}",
            *(f"  not {name}: {why}" for name, why in found["not_used"].items()),
            sep="\n",
        )
    return not any(found["not_used"] for found in device["networks"].values())


def trained(system, tables, device, own):
    """Train on German and predict. Gives whether the predictions are the CPU's."""
    train, dev, test = tables
    with tempfile.TemporaryDirectory() as folder:
        model = reinflect.train(train, dev, system=system, settings=own, device=device, out=folder)
        on_cpu = reinflect.load(folder, "cpu").predict(test[:1000])["form"]
    taken, found = model.training["seconds"], model.predict(test)["form"]
    accuracy = 100 * np.mean(found == test["form"])
    most, least = (120, 97.16) if system == "chr-trm" else (30, 97.98)
    verdict(f"{system}: training with dev evaluations", f"{taken:.0f} s", f"{most} s or less", taken <= most)
    verdict(f"{system}: test accuracy", f"{accuracy:.2f}", f"{least} or more", accuracy >= least)
    speed = len(test) / min(seconds(lambda: model.predict(test, beam=1)) for _ in range(2))
    verdict(
        f"{system}: greedy forms a second, text to text", f"{speed:,.0f}", "50,000 or more", speed >= 50_000
    )
    same = np.mean(on_cpu == found[:1000])
    return verdict(f"{system}: predictions equal to the CPU's", f"{same:.1%}", "99.9% or more", same >= 0.999)


def all_languages(task, device, own, languages):
    started = time.perf_counter()
    with tempfile.TemporaryDirectory() as folder:
        result = reinflect.run(
            task, out=folder, systems=["exemplar"], device=device, settings=own, languages=languages
        )
    taken = time.perf_counter() - started
    verdict(f"exemplar: {len(result.jobs)} languages", f"{taken:.0f} s", "600 s or less", taken <= 600)
    large = result.jobs.loc[result.jobs["rows"] >= LARGE_LANGUAGE_ROWS, "job"].str.removeprefix("exemplar/")
    scores = result.evaluation.scores
    accuracy = scores.loc[scores["language"].isin(large), "accuracy"].mean()
    verdict(
        f"exemplar: test accuracy on the {len(large)} large",
        f"{accuracy:.2f}",
        "98.75 or more",
        accuracy >= 98.75,
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", nargs="?", default=os.environ.get("REINFLECT_DATA", "."))
    parser.add_argument("--languages", action="store_true")
    parser.add_argument("--rehearse", action="store_true")
    given = parser.parse_args()
    if not (given.rehearse or torch.cuda.is_available()):
        sys.exit("torch finds no CUDA device")
    device, own = ("cpu", TINY) if given.rehearse else ("cuda", {})
    files = german(given.data)
    if given.languages:
        all_languages(files[0].parent.parent, device, own, ["kod", "vro"] if given.rehearse else [])
        return
    right = [probed() or given.rehearse]
    tables = [reinflect.read(path)[: 300 if given.rehearse else None] for path in files]
    right += [trained(system, tables, device, own) for system in ("chr-trm", "exemplar")]
    trainer = start("chr-trm", system_rows(tables[0]), device, **own)
    steps = 2 if given.rehearse else 20 * ROUND_STEPS
    step = 1000 * step_seconds(trainer, warm_up=steps, steps=steps)
    verdict("chr-trm: a training step", f"{step:.2f} ms", "4 ms or less", step <= 4)
    sys.exit(0 if all(right) else "a level is not used, or the CUDA path disagrees with the CPU path")


if __name__ == "__main__":
    main()
