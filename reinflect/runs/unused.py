"""The options that do nothing for some of a run's systems or data. None is passed over in silence."""

from collections.abc import Callable, Iterator

from reinflect.corpus.left_out import LeftOut
from reinflect.runs.inputs import Inputs
from reinflect.runs.job import Job
from reinflect.runs.reporting import adds_published
from reinflect.runs.spec import SAMPLE, RunSpec
from reinflect.runs.variants import Variant


def unused_options(
    spec: RunSpec, variants: list[Variant], inputs: Inputs, jobs: list[Job]
) -> Iterator[LeftOut]:
    def systems(fits: Callable[[Variant], bool]) -> str:
        return ", ".join(dict.fromkeys(each.system for each in variants if fits(each)))

    if spec.seeds > 1:
        if names := systems(lambda each: not each.seeded and not each.own):
            yield LeftOut(f"`seeds` for {names}", "every seed would give the same result")
        if names := systems(lambda each: not each.seeded and bool(each.own)):
            yield LeftOut(f"`seeds` for {names}", "neither command has {seed}")
    if spec.multilingual in ("family", "all"):
        yield from _multilingual(variants, jobs)
    if spec.multilingual == "none" and (names := systems(lambda each: each.learns_from_others)):
        yield LeftOut(f"`multilingual` for {names}", "learning from other languages is part of its recipe")
    if pairs := ", ".join(each.name for each in inputs.wanted if each.transfer_rows):
        what = f"the high-resource language of {pairs}"
        if spec.multilingual == "none":
            yield LeftOut(what, "`multilingual` is none")
        elif names := systems(lambda each: not (each.neural or each.own)):
            yield LeftOut(f"{what}, for {names}", "it learns from one language only")
    if not any(each.neural for each in variants) and spec.preset and spec.data != str(SAMPLE):
        yield LeftOut("`preset`", "only our neural systems have presets")
    if not any(each.neural or each.own for each in variants):
        for option in ("device", "threads"):
            if getattr(spec, option) not in ("auto", "cpu", 0, 1):
                yield LeftOut(f"`{option}`", f"{systems(lambda each: True)} use one core of the CPU")
    if spec.split and not any("raw data" in each.fingerprint for each in inputs.wanted):
        yield LeftOut("`split`", "the data is split already. To pool it and split it anew, pass `splits`")
    if spec.published and not adds_published(spec, inputs):
        yield LeftOut(
            "`published`", "those systems predicted the task's own test files, which are not scored here"
        )
    yield from _unlisted(spec, variants)


def _multilingual(variants: list[Variant], jobs: list[Job]) -> Iterator[LeftOut]:
    alone = [
        job for job in jobs if job.predicts and len(job.inputs) == 1 and not (job.parent or job.transfers)
    ]
    if names := dict.fromkeys(job.variant.system for job in alone if not job.variant.neural):
        yield LeftOut(f"`multilingual` for {', '.join(names)}", "only our neural systems are pre-trained")
    if names := dict.fromkeys(job.results.subject for job in alone if job.variant.neural):
        yield LeftOut(
            f"`multilingual` for {', '.join(names)}", "its group has no other language to learn from"
        )
    if names := dict.fromkeys(each.system for each in variants if each.learns_from_others):
        yield LeftOut(f"`multilingual` for {', '.join(names)}", "it keeps the stages of its own recipe")


def _unlisted(spec: RunSpec, variants: list[Variant]) -> Iterator[LeftOut]:
    run = {*spec.systems, *(each.system for each in variants)}
    bases = {table.get("base") for table in spec.system.values() if isinstance(table.get("base"), str)}
    for name in spec.system:
        if name not in run | bases:
            yield LeftOut(f"[system.{name}]", "it is not among the run's systems")
    for name, value in (spec.settings | spec.overruling).items():
        if isinstance(value, dict) and name not in run:
            yield LeftOut(f"[settings.{name}]", "it is not among the run's systems")
