"""Deciding a sweep on dev."""

import shutil
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from statistics import fmean

from reinflect.errors import ReinflectError
from reinflect.progress import log
from reinflect.runs.inputs import Inputs
from reinflect.runs.job import Job
from reinflect.runs.results import Results
from reinflect.runs.spec import RunSpec
from reinflect.runs.variants import Variant
from reinflect.scoring.evaluation import evaluate
from reinflect.scoring.facts import DevScore


def refuse_sweep_without_dev(spec: RunSpec, variants: list[Variant], inputs: Inputs) -> None:
    swept = next((each.system for each in variants if each.swept), None)
    if swept and inputs.wanted and not any(each.dataset.dev for each in inputs.wanted):
        raise ReinflectError(
            f"{swept} is a sweep, which is decided on dev, and the data has no dev file", spec.data
        )


def decided(variants: list[Variant], jobs: list[Job], spec: RunSpec) -> tuple[list[Job], list[DevScore]]:
    """The best variant's jobs, and how each did. A split decides alone: its test is in the others' dev."""
    by_split = defaultdict(list)
    for job in jobs:
        by_split[job.inputs[0].dataset.split].append(job)
    chosen, tried = [], []
    for split, own in sorted(by_split.items(), key=lambda entry: entry[0] or 0):
        accuracies = _dev_accuracies(own, spec)
        scored = [each.name for each in variants if each.name in accuracies]
        best = max(scored, key=lambda name: accuracies[name], default=None)
        chosen += [job for job in own if job.variant.name == best]
        tried += [
            DevScore(each.name, each.swept, accuracies.get(each.name), each.name == best, split)
            for each in variants
        ]
    return chosen, tried


def copy_predictions(chosen: list[Job], force: bool) -> None:
    copies: dict[tuple[Results, str], dict[str, Path]] = defaultdict(dict)
    for job in chosen:
        for each in job.to_predict:
            for split in each.asked:
                place = replace(job.results.as_chosen, subject="")
                copies[place, split][each.name] = job.results.predictions(each.name, split)
    for (place, split), files in copies.items():
        with place.predictions_folder(files, split, force).writing() as scratch:
            for path in files.values():
                shutil.copyfile(path, scratch / path.name)


def _dev_accuracies(jobs: list[Job], spec: RunSpec) -> dict[str, float]:
    """Each variant's mean over data sets and seeds. One with more failed jobs than the others has none."""
    datasets = {each.name: each.dataset for job in jobs for each in job.to_predict if each.dataset.dev}
    files: dict[str, dict[str, Path]] = defaultdict(dict)
    done = defaultdict(set)
    for job in jobs:
        for name in datasets.keys() & job.predicted:
            files[job.results.label][name] = job.results.predictions(name, "dev")
            done[job.variant.name].add((job.seed, name))
    if not files:
        return {}
    with _quietly():
        scores = evaluate(
            list(datasets.values()), files, split="dev", segments=spec.segments, known_layout=True
        ).scores
    by_variant = scores.groupby(scores["system"].str.partition("@")[0])["accuracy"]
    fullest = max(done.values(), key=len)
    return {str(name): fmean(accuracies) for name, accuracies in by_variant if done[name] == fullest}


@contextmanager
def _quietly() -> Iterator[None]:
    """The warnings that matter come with the scores that are reported."""
    was_disabled, log.disabled = log.disabled, True
    try:
        yield
    finally:
        log.disabled = was_disabled
