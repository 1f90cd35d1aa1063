"""`evaluate`: any number of systems on any number of languages."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from os import PathLike as OsPath
from pathlib import Path

from reinflect.corpus.tables.reader import Reading, Source
from reinflect.corpus.tasks.layouts import Dataset, select
from reinflect.corpus.tasks.phases import given_phases, place_languages
from reinflect.errors import ReinflectError
from reinflect.files import PathLike
from reinflect.progress import log, progress
from reinflect.scoring.facts import SystemFacts
from reinflect.scoring.inputs import (
    Gold,
    Predictions,
    find_predictions,
    gold_sets,
    named_predictions,
    seed_group,
    task_datasets,
)
from reinflect.scoring.judging import Judged, judge
from reinflect.scoring.labels import read_labels
from reinflect.scoring.marking.rules import Rule
from reinflect.scoring.results import Evaluation

__all__ = ["BASELINES_2021", "Evaluation", "evaluate"]

BASELINES_2021 = ("TRM", "TRM+AUG", "CHR-TRM", "CHR-TRM+AUG")
_LANGUAGES_IN_A_WARNING = 6


def evaluate(
    gold: Gold,
    predictions: Predictions = (),
    *,
    train: Source | None = None,
    exact: bool = False,
    languages: Iterable[str] | None = None,
    split: str = "test",
    published: bool = False,
    references: Sequence[str] = (),
    phases: PathLike | None = None,
    labels: PathLike | Sequence[PathLike] = (),
    reading: Reading = Reading(),
    predictions_reading: Reading | None = None,
    facts: Mapping[str, SystemFacts] | None = None,
    seed: int = 0,
) -> Evaluation:
    """Judge every prediction. `gold`, `train` and each prediction are a file, a folder or a DataFrame.

    A system may also be a mapping from each language to its file or DataFrame. `reading` describes all
    files, unless the predictions have their own.

    Systems named NAME@1, NAME@2 are seeds of one system. `published` adds the six systems of 2021,
    `references` names the systems whose common failures are the hardest items, `phases` is a table of
    language, phase and family, and `labels` holds error classes that replace the automatic ones.
    """
    if split not in ("test", "dev"):
        raise ReinflectError(f"the split is test or dev, not '{split}'")
    task = task_datasets(gold, reading)
    datasets = select(task, languages, gold if isinstance(gold, str | OsPath) else None)
    tests = gold_sets(gold, datasets, train, split, reading)
    chosen = [dataset for dataset in datasets if dataset.name in {test.name for test in tests}]
    given = named_predictions(predictions)
    systems = find_predictions(given, chosen, task, split) if given or not published else {}
    if published:
        systems |= _published(gold, chosen, task, split, systems)
        references = references or BASELINES_2021
    references = (references,) if isinstance(references, str) else tuple(references)
    if unknown := set(references) - {*systems, *map(seed_group, systems)}:
        raise ReinflectError(f"the reference {min(unknown)} is none of the systems: {', '.join(systems)}")
    for test in tests:
        test.predictions.update(
            {name: found[test.name] for name, found in systems.items() if test.name in found}
        )

    assignment = None if phases is None else given_phases(phases, reading.encoding)
    classes = read_labels([labels] if isinstance(labels, str | OsPath) else labels, reading.encoding)
    rule = Rule(exact)
    judged: list[Judged] = []
    scored = [test for test in tests if test.predictions]
    with progress("Scoring", len(scored)) as update:
        for test in scored:
            update(len(judged), test.name)
            judged.append(judge(test, rule, reading, predictions_reading or reading, references, classes))
    evaluation = Evaluation(
        judged=tuple(judged),
        systems=tuple(systems),
        rule=rule,
        split=split,
        facts=facts or {},
        placements=place_languages(task, {one.name: len(one.items) for one in judged}, assignment),
        references=references,
        unscored_languages=tuple(test.name for test in tests if not test.predictions),
        seed=seed,
    )
    warnings = tuple(_warnings(evaluation, classes))
    for warning in warnings:
        log.warning("%s", warning)
    return replace(evaluation, warnings=warnings)


def _published(
    gold: Gold, chosen: list[Dataset], task: list[Dataset], split: str, own: dict[str, dict[str, Source]]
) -> dict[str, dict[str, Source]]:
    """The six systems of 2021, on the languages that the user's systems have, so that averages compare."""
    from reinflect.corpus.tasks.downloads import (
        published_predictions,  # its download library is slow to import
    )

    if split != "test":
        raise ReinflectError("the published systems predicted the test files only; leave out --split dev")
    place = Path(gold) if isinstance(gold, str | OsPath) else chosen[0].gold
    folders = published_predictions(place if place is None or place.is_dir() else place.parent)
    if taken := folders.keys() & own.keys():
        raise ReinflectError(
            f"{min(taken)} is the name of a published system. Call yours otherwise: NAME=PATH"
        )
    covered = [
        dataset for dataset in chosen if not own or any(dataset.name in found for found in own.values())
    ]
    return find_predictions(list(folders.items()), covered, task, split)


def _some(entries: Sequence[str]) -> str:
    rest = len(entries) - _LANGUAGES_IN_A_WARNING
    return ", ".join(entries[:_LANGUAGES_IN_A_WARNING]) + (f" and {rest} more" if rest > 0 else "")


def _counted(counts: dict[str, int]) -> str:
    return _some([f"{name} {count:,}" for name, count in counts.items() if count])


def _labels_used(judged: Judged) -> int:
    return len(judged.departures.query("labelled").drop_duplicates(["item", "prediction"]))


def _warnings(evaluation: Evaluation, labels: Mapping[str, str]) -> Iterator[str]:
    judged = evaluation.judged
    if evaluation.unscored_languages:
        yield f"left out, for want of predictions: {_some(evaluation.unscored_languages)}"
    untrained = [one.name for one in judged if one.train_size is None]
    if 0 < len(untrained) < len(judged):
        yield f"no training file for {_some(untrained)}, so the slices that need one are n/a there"
    if any((leaks := {one.name: one.keys_in_train for one in judged}).values()):
        yield f"test keys that are also in train: {sum(leaks.values()):,} ({_counted(leaks)})"
    if any((repeats := {one.name: one.repeated_rows for one in judged}).values()):
        yield f"gold rows that repeat an earlier row, and count once: {_counted(repeats)}"
    if labels and (unused := len(labels) - sum(map(_labels_used, judged))) > 0:
        yield f"{unused:,} of the {len(labels):,} labels match no error of these systems"
    for system in evaluation.systems:
        own = {one.name: one.systems.index(system) for one in judged if system in one.systems}
        coverage = {one.name: one.coverage[own[one.name]] for one in judged if one.name in own}
        if lacking := [one.name for one in judged if one.name not in own]:
            yield f"{system} lacks {_some(lacking)}, so it has no average over all languages"
        if examples := [
            (name, found.missing_examples[0]) for name, found in coverage.items() if found.missing
        ]:
            counts = _counted({name: found.missing for name, found in coverage.items()})
            yield f"{system}: missing predictions count as wrong ({counts}), as {' gold '.join(examples[0])}"
        if examples := [(name, found.extra_examples[0]) for name, found in coverage.items() if found.extra]:
            counts = _counted({name: found.extra for name, found in coverage.items()})
            yield f"{system}: extra rows match no gold key ({counts}), as {' '.join(examples[0])}"
        if failed := [one.name for one in judged if one.name in own and _looks_misplaced(one, own[one.name])]:
            yield f"{system} has no form right in {_some(failed)}; check that the rows belong to this gold"


def _looks_misplaced(judged: Judged, system: int) -> bool:
    """No form is right, and not because the system returns each row's own lemma."""
    if judged.correct[system].any():
        return False
    errors = judged.error_rows(judged.wrong[judged.wrong["system"] == system])
    return bool((errors["prediction"] != errors["lemma"]).any())
