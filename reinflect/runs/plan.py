"""From a run's data sets, systems and seeds to its jobs."""

import os
import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from reinflect.runs.inputs import Input, size_of
from reinflect.runs.job import Job
from reinflect.runs.spec import RunSpec
from reinflect.systems.recipes import DEFAULT_SYSTEM, Stage, recipe


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def plan_jobs(spec: RunSpec, inputs: list[Input], relatives: Mapping[str, tuple[Input, ...]]) -> list[Job]:
    """Parents come before the jobs that start from them, and larger jobs before smaller."""
    jobs = []
    for system in spec.systems:
        chain = recipe(system).stages(spec.preset or None, spec.settings_of(system))
        neural = recipe(system).neural
        if (
            neural
            and spec.multilingual in ("family", "all")
            and [stage.scope for stage in chain] == ["language"]
        ):
            chain.insert(0, Stage(spec.multilingual, {"language_temperature": 5.0} | chain[0].values))
        for number in range(spec.seeds if neural else 1):
            label = f"{system}@{number + 1}" if number else system
            blank = Job(
                Path(spec.out).resolve(), label, "", system, {}, spec.seed + number, (), device=spec.device
            )
            jobs += _chain_jobs(blank, chain, inputs)
    jobs = [
        replace(job, relatives=relatives.get(job.subject, ())) if job.system == DEFAULT_SYSTEM else job
        for job in jobs
    ]
    # The share of cores follows from the plan alone, so that a cluster's results equal a local run's.
    first_wave = sum(job.neural and job.parent is None for job in jobs)
    threads = spec.threads or spec.slurm.get("cores") or max(1, cores() // max(first_wave, 1))
    jobs.sort(key=lambda job: (not job.neural, _depth(job), -sum(each.rows for each in job.inputs)))
    return [replace(job, threads=threads) for job in jobs]


def _chain_jobs(blank: Job, chain: list[Stage], inputs: list[Input]) -> list[Job]:
    jobs = []
    latest: dict[str, Job] = {}
    for stage in chain:
        last = stage is chain[-1]
        groups = defaultdict(list)
        for each in inputs:
            groups[_group(each, stage.scope)].append(each)
        for subject, members in groups.items():
            if len(members) == 1 and not last:
                continue  # nothing to learn from others
            parent = latest.get(members[0].name)
            job = replace(
                blank,
                subject=subject,
                values=stage.values,
                inputs=tuple(members),
                parent=parent,
                predicts=last,
            )
            jobs.append(job)
            latest |= {each.name: job for each in members}
    return jobs


def _group(source: Input, scope: str) -> str:
    if scope == "language" or (scope == "family" and not source.family):
        return source.name
    group = "all" if scope == "all" else re.sub(r"\W+", "-", source.family.lower())
    return f"{group}.group{size_of(source.dataset)}"


def _depth(job: Job) -> int:
    return 1 + _depth(job.parent) if job.parent else 0
