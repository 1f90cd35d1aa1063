"""From a run's data sets, systems and seeds to its jobs."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from reinflect.processes import cores
from reinflect.runs.inputs import Input, Inputs
from reinflect.runs.job import Job
from reinflect.runs.results import Results
from reinflect.runs.spec import RunSpec
from reinflect.runs.variants import Variant
from reinflect.systems.recipes import Stage

_PRETRAINING = {"language_temperature": 5.0}


def plan_jobs(spec: RunSpec, variants: list[Variant], inputs: Inputs, force: bool) -> list[Job]:
    """Parents come before the jobs that start from them, and larger jobs before smaller."""
    out, jobs = Path(spec.out).resolve(), []
    pairs = [each for each in inputs.wanted if each.transfer_rows and spec.multilingual != "none"]
    others = [each for each in inputs.wanted if each not in pairs]
    for variant in variants:
        for number in range(spec.seeds if variant.seeded else 1):
            results = Results(out, f"{variant.name}@{number + 1}" if number else variant.name, "")
            blank = Job(results, variant, {}, spec.seed + number, (), device=spec.device, force=force)
            for job in _stage_jobs(blank, _stages(variant, spec.multilingual), others):
                lent = inputs.relatives.get(job.results.subject, ()) if variant.borrows else ()
                jobs.append(replace(job, relatives=lent))
            jobs += [job for pair in pairs for job in _pair_jobs(blank, pair)]
    # A worker serves one own system at a time, so each one's jobs stay together.
    order = {variant.name: number if variant.own else 0 for number, variant in enumerate(variants, 1)}
    jobs.sort(key=lambda job: (not job.variant.neural, order[job.variant.name], len(job.stages()), -job.rows))
    return _with_threads(jobs, spec.threads or spec.slurm.get("cores"))


def _stages(variant: Variant, multilingual: str) -> list[Stage]:
    stages = variant.stages
    if variant.neural and multilingual in ("family", "all") and not variant.learns_from_others:
        stages.insert(0, Stage(multilingual, _PRETRAINING | stages[0].values))
    return stages


def _stage_jobs(blank: Job, stages: list[Stage], inputs: list[Input]) -> Iterator[Job]:
    latest: dict[str, Job] = {}
    for stage in stages:
        last = stage is stages[-1]
        groups = defaultdict(list)
        for each in inputs:
            groups[_group(each, stage.scope)].append(each)
        for subject, members in groups.items():
            if len(members) == 1 and not last:
                continue  # nothing to learn from others
            job = _job(blank, subject, stage, members, latest.get(members[0].name), predicts=last)
            latest |= {each.name: job for each in members}
            yield job


def _pair_jobs(blank: Job, pair: Input) -> Iterator[Job]:
    """Our networks learn both languages, and then the low-resource one. An own system is given both."""
    stages, parent = _stages(blank.variant, "all"), None
    for stage in stages:
        last = stage is stages[-1]
        job = _job(
            blank, pair.name if last else f"{pair.name}.{stage.scope}", stage, [pair], parent, predicts=last
        )
        parent = replace(job, transfers=stage.scope != "language" or blank.variant.own is not None)
        yield parent


def _job(
    blank: Job, subject: str, stage: Stage, inputs: list[Input], parent: Job | None, predicts: bool
) -> Job:
    results = replace(blank.results, subject=subject)
    return replace(
        blank, results=results, values=stage.values, inputs=tuple(inputs), parent=parent, predicts=predicts
    )


def _group(source: Input, scope: str) -> str:
    if scope == "language" or (scope == "family" and not source.family):
        return source.name
    group = "all" if scope == "all" else re.sub(r"\W+", "-", source.family.lower())
    return f"{group}.group{source.suffix}"


def _with_threads(jobs: list[Job], threads: int | None) -> list[Job]:
    """The share of cores follows from the plan alone, so that a cluster's results equal a local run's."""

    def kind(job: Job) -> tuple[bool, bool]:
        return job.variant.neural, job.variant.own is not None

    first_wave, available = Counter(kind(job) for job in jobs if job.parent is None), cores()
    return [replace(job, threads=threads or max(1, available // first_wave[kind(job)])) for job in jobs]
