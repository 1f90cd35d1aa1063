"""From finished jobs to the report: decide each sweep on dev, and score what was chosen."""

import shutil
from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from statistics import fmean
from typing import Any, Literal

from reinflect.corpus.left_out import LeftOut
from reinflect.corpus.tasks.layouts import Dataset
from reinflect.errors import ReinflectError
from reinflect.progress import log
from reinflect.report.folder import report_folder
from reinflect.report.writing import write_report
from reinflect.runs.inputs import Inputs
from reinflect.runs.job import Job
from reinflect.runs.results import Results
from reinflect.runs.spec import RunSpec
from reinflect.runs.variants import Variant
from reinflect.scoring import facts
from reinflect.scoring.evaluation import Evaluation, evaluate

_FAILURES_NAMED = 4

_Predictions = dict[str, dict[str, Path]]  # by system and seed, then by data set


def refuse_unreportable(spec: RunSpec, variants: list[Variant], inputs: Inputs) -> None:
    swept = next((each.system for each in variants if each.swept), None)
    if swept and inputs.wanted and not any(each.dataset.dev for each in inputs.wanted):
        raise ReinflectError(
            f"{swept} is a sweep, which is decided on dev, and the data has no dev file", spec.data
        )


def scored_split(spec: RunSpec, inputs: Inputs) -> Literal["test", "dev"]:
    if spec.report_on != "auto":
        return spec.report_on
    return "test" if any(each.dataset.gold for each in inputs.wanted) else "dev"


def adds_published(spec: RunSpec, inputs: Inputs) -> bool:
    return spec.published and spec.splits == 1 and scored_split(spec, inputs) == "test"


def report(
    spec: RunSpec,
    inputs: Inputs,
    variants: list[Variant],
    jobs: list[Job],
    failures: dict[str, str],
    left_out: list[LeftOut],
    force: bool,
) -> Evaluation | None:
    """Write the report. If nothing can be scored, an earlier one is removed."""
    datasets = {each.name: each.dataset for each in inputs.wanted}
    split = scored_split(spec, inputs)
    scored = {name: each for name, each in datasets.items() if (each.gold if split == "test" else each.dev)}
    notes = failure_lines(failures)
    if split == "dev":
        notes.append("These are scores on dev.")
    if spec.splits > 1:
        notes.append(
            f"Each language's rows were pooled and split {spec.splits} times, from seed {spec.seed}."
        )
    if unscored := [name for name in datasets if name not in scored]:
        notes.append(f"Not scored, for want of {split} forms: {', '.join(unscored)}.")
        log.warning("%s", notes[-1])

    predictions: _Predictions = {}
    known = {}
    for system in dict.fromkeys(each.system for each in variants):
        own = [job for job in jobs if job.variant.system == system and job.name not in failures]
        tried: list[facts.Variant] = []
        if own and own[0].variant.swept:
            own, tried = _decided([each for each in variants if each.system == system], own, spec)
            _copy_predictions(own, force)
        if files := _predictions(own, system, scored, split, spec):
            predictions |= files
            known[system] = facts.SystemFacts(_seconds(own), _caveats(own), variants=tuple(tried))
    if not predictions:
        report_folder(spec.out, force).clear()
        return None
    evaluation = evaluate(
        [scored[name] for name in sorted(scored)],
        predictions,
        split=split,
        published=adds_published(spec, inputs),
        phases=spec.phases or None,
        segments=spec.segments,
        known_layout=True,
        facts=known,
        left_out=left_out,
    )
    write_report(evaluation, spec.out, notes, force=force)
    return evaluation


def failure_lines(failures: dict[str, str]) -> list[str]:
    """A line for each cause. Of jobs that failed alike, the first one's log is named."""
    by_cause = defaultdict(list)
    for name, why in failures.items():
        by_cause[why.partition(". Its log is ")[0]].append(name)
    lines = []
    for names in by_cause.values():
        more = f" and {len(names) - _FAILURES_NAMED} more" if len(names) > _FAILURES_NAMED else ""
        lines.append(f"{', '.join(names[:_FAILURES_NAMED])}{more} failed: {failures[names[0]]}")
    return lines


def _predictions(
    jobs: list[Job], name: str, datasets: Collection[str], split: str, spec: RunSpec
) -> _Predictions:
    found: _Predictions = defaultdict(dict)
    for job in sorted(jobs, key=lambda job: job.seed):
        label = f"{name}@{job.seed - spec.seed + 1}" if job.variant.seeded and spec.seeds > 1 else name
        for dataset in job.predicted:
            if dataset in datasets:
                found[label][dataset] = job.results.predictions(dataset, split)
    return dict(found)


def _decided(
    variants: list[Variant], jobs: list[Job], spec: RunSpec
) -> tuple[list[Job], list[facts.Variant]]:
    """The best variant's jobs, and how each did. A split decides alone: its test is in the others' dev."""
    by_split = defaultdict(list)
    for job in jobs:
        by_split[job.inputs[0].dataset.split].append(job)
    chosen, tried = [], []
    for split, own in sorted(by_split.items(), key=lambda entry: entry[0] or 0):
        accuracies = _dev_accuracies(own, spec)
        best = max(
            (each.name for each in variants if each.name in accuracies),
            key=accuracies.__getitem__,
            default=None,
        )
        chosen += [job for job in own if job.variant.name == best]
        tried += [
            facts.Variant(each.name, each.swept, accuracies.get(each.name), each.name == best, split)
            for each in variants
        ]
    return chosen, tried


def _copy_predictions(chosen: list[Job], force: bool) -> None:
    copies: dict[tuple[Results, str], dict[str, Path]] = defaultdict(dict)
    for job in chosen:
        for each in job.inputs if job.predicts else ():
            for split in each.asked:
                place = replace(job.results.as_chosen, subject="")
                copies[place, split][each.name] = job.results.predictions(each.name, split)
    for (place, split), files in copies.items():
        with place.predictions_folder(files, split, force).writing() as scratch:
            for path in files.values():
                shutil.copyfile(path, scratch / path.name)


def _dev_accuracies(jobs: list[Job], spec: RunSpec) -> dict[str, float]:
    """Each variant's mean over data sets and seeds. One with more failed jobs than the others has none."""
    datasets: dict[str, Dataset] = {
        each.name: each.dataset for job in jobs for each in job.inputs if job.predicts and each.dataset.dev
    }
    files: _Predictions = defaultdict(dict)
    done = defaultdict(set)
    for job in jobs:
        for name in datasets.keys() & job.predicted:
            files[job.results.label][name] = job.results.predictions(name, "dev")
            done[job.variant.name].add((job.seed, name))
    if not files:
        return {}
    with _quietly():
        scores = evaluate(list(datasets.values()), files, split="dev", known_layout=True).scores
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


def _seconds(jobs: list[Job]) -> float | None:
    seconds: list[Any] = [(job.results.record() or {}).get("seconds") for job in jobs]
    return None if None in seconds else round(sum(seconds), 2)


def _caveats(jobs: list[Job]) -> tuple[str, ...]:
    variants = {job.variant.name: job.variant for job in jobs if job.variant.neural}.values()
    notes = (each.recipe.size_note(each.preset or None, each.settings) for each in variants)
    return tuple(filter(None, dict.fromkeys(notes)))
