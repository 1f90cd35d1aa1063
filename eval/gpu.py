"""Check the CUDA path against the CPU path, then print every GPU figure beside its target.

    PYTHONPATH=. python eval/gpu.py DATA

DATA holds the 2021 task. It is sized for eight minutes on an H100. `--rehearse` runs the same code on a
CPU with a tiny network, which tests this script and measures nothing.
"""

import argparse
import os
import sys
import time

import numpy as np
import torch
from paper_model import german, rows_of, seconds, start, step_seconds

import reinflect
from reinflect.systems.neural.training.sampling import ROUND_STEPS

# Random draws differ between devices, so they are switched off for the comparison.
REPEATABLE = {"dropout": 0, "hallucination_share": 0, "teacher_forcing": 1, "teacher_forcing_end": 1}
SMALL = {"width": 64, "feed_forward": 128, "batch_size": 32, "warmup_steps": 10, "hallucinated_rows": 0}


def verdict(name, value, target, met):
    print(f"{name:58} {value:>12}   {target:18} {'ok' if met else 'MISSED'}", flush=True)
    return met


def flat(tensors):
    return torch.cat([each.flatten().cpu() for each in tensors.values()])


def agrees(system, rows, device, precision, compiled="off"):
    """The first step's loss and gradient; then a round of steps, most of them replayed from graphs."""
    shared = REPEATABLE | SMALL | {"ensemble": 1, "steps": 1000, "learning_rate": 0.001}
    cpu, _ = start(system, rows, "cpu", precision="float32", **shared)
    gpu, _ = start(system, rows, device, precision=precision, compile=compiled, **shared)
    gpu.sampler = cpu.sampler
    limit = 0.002 if precision == "float32" else 0.08
    gaps = {}
    for number in range(ROUND_STEPS):
        cpu.step(number)
        gpu.step(number)
        if number in (0, ROUND_STEPS - 1):
            gaps["later loss" if number else "loss"] = abs(gpu.take_loss() / cpu.take_loss() - 1)
        if number == 0:
            expected = flat(cpu.optimizer.gradients)
            gaps["gradient"] = float((flat(gpu.optimizer.gradients) - expected).norm() / expected.norm())
    name = f"{system}, {precision}{', compiled' * (compiled == 'on')}"
    met = [
        verdict(f"{name}: {what}", f"{gap:.1e}", f"under {limit}", gap < limit) for what, gap in gaps.items()
    ]
    return all(met)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", nargs="?", default=os.environ.get("REINFLECT_DATA", "."))
    parser.add_argument("--rehearse", action="store_true")
    given = parser.parse_args()
    if not (given.rehearse or torch.cuda.is_available()):
        sys.exit("torch finds no CUDA device")
    began = time.perf_counter()
    device = "cpu" if given.rehearse else "cuda"
    own = (
        SMALL | {"steps": 10, "evaluations": 1, "encoder_layers": 1, "decoder_layers": 1}
        if given.rehearse
        else {}
    )
    train, dev, test = (rows_of(path)[: 300 if given.rehearse else None] for path in german(given.data))
    print(
        "rehearsal on the CPU" if given.rehearse else torch.cuda.get_device_name(),
        "| torch",
        torch.__version__,
    )

    torch.backends.cudnn.allow_tf32 = False  # the LSTMs' float32 must be real float32 to compare
    cases = [
        (system, precision, "off")
        for system in ("chr-trm", "exemplar", "bme", "guclasp")
        for precision in ("float32", "bfloat16")
    ]
    cases.append(("chr-trm", "bfloat16", "off" if given.rehearse else "on"))
    right = [
        agrees(system, train[:2000], device, precision, compiled) for system, precision, compiled in cases
    ]
    torch.compiler.reset()

    for system in ("chr-trm", "exemplar"):
        model = reinflect.train(train, dev, system=system, settings=own, device=device)
        taken, found = model.training["seconds"], model.predict(test)["form"]
        accuracy = 100 * np.mean(found == test["form"])
        most, least = (120, 97.16) if system == "chr-trm" else (30, 97.98)
        verdict(
            f"{system}: training with dev evaluations", f"{taken:.0f} s", f"{most} s or less", taken <= most
        )
        verdict(f"{system}: test accuracy", f"{accuracy:.2f}", f"{least} or more", accuracy >= least)
        same = np.mean(reinflect.Model(model.learnt, "cpu").predict(test[:1000])["form"] == found[:1000])
        right.append(
            verdict(
                f"{system}: predictions equal to the CPU's", f"{same:.1%}", "99.9% or more", same >= 0.999
            )
        )
        speed = len(test) / min(seconds(lambda model=model: model.predict(test, beam=1)) for _ in range(2))
        verdict(
            f"{system}: greedy forms a second, text to text",
            f"{speed:,.0f}",
            "50,000 or more",
            speed >= 50_000,
        )

    trainer, _ = start("chr-trm", train, device, **own)
    step = 1000 * step_seconds(trainer, *((2, 2) if given.rehearse else (20 * ROUND_STEPS, 20 * ROUND_STEPS)))
    verdict("chr-trm: a training step", f"{step:.2f} ms", "4 ms or less", step <= 4)
    print(f"{time.perf_counter() - began:.0f} s in all")
    sys.exit(0 if all(right) else "the CUDA path disagrees with the CPU path")


if __name__ == "__main__":
    main()
