"""From finished jobs to the report."""

from collections import defaultdict
from collections.abc import Collection
from pathlib import Path
from typing import Any, Literal

from reinflect.corpus.left_out import LeftOut
from reinflect.phrases import listed
from reinflect.progress import log
from reinflect.report.folder import report_folder
from reinflect.report.writing import write_report
from reinflect.runs.inputs import Inputs
from reinflect.runs.job import Job
from reinflect.runs.spec import RunSpec
from reinflect.runs.sweeps import copy_predictions, decided
from reinflect.runs.variants import Variant
from reinflect.scoring.evaluation import evaluate
from reinflect.scoring.facts import DevScore, SystemFacts
from reinflect.scoring.results import Evaluation

_FAILURES_NAMED = 5

_Predictions = dict[str, dict[str, Path]]  # by system and seed, then by data set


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
        tried: list[DevScore] = []
        if own and own[0].variant.swept:
            own, tried = decided([each for each in variants if each.system == system], own, spec)
            copy_predictions(own, force)
        if files := _predictions(own, system, scored, split, spec):
            predictions |= files
            known[system] = SystemFacts(_seconds(own), _caveats(own), _outside_data(own), tuple(tried))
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
    return [f"{listed(names, _FAILURES_NAMED)} failed: {failures[names[0]]}" for names in by_cause.values()]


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


def _seconds(jobs: list[Job]) -> float | None:
    seconds: list[Any] = [(job.results.record() or {}).get("seconds") for job in jobs]
    return None if None in seconds else round(sum(seconds), 2)


def _outside_data(jobs: list[Job]) -> str:
    sources = [jobs[0].variant.outside_data]
    if any(job.results.training().get("prior") for job in jobs if job.variant.neural):
        sources.append("the prior, which was trained on other languages")
    if borrowers := sorted({job.inputs[0].dataset.language for job in jobs if job.relatives}):
        sources.append(f"related languages, for {listed(borrowers)}")
    return "; and from ".join(filter(None, sources))


def _caveats(jobs: list[Job]) -> tuple[str, ...]:
    variants = {job.variant.name: job.variant for job in jobs if job.variant.neural}.values()
    notes = [each.recipe.size_note(each.preset or None, each.settings) for each in variants]
    languages: dict[str, set[str]] = defaultdict(set)
    for job in jobs:
        if job.variant.neural and (note := job.results.training().get("note")):
            languages[note] |= {each.dataset.language for each in job.inputs}
    notes += [f"for {listed(sorted(codes))}, {note}" for note, codes in languages.items()]
    return tuple(filter(None, dict.fromkeys(notes)))
