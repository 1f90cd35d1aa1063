"""`evaluate`: any number of systems on any number of languages."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from os import PathLike as OsPath
from pathlib import Path
from typing import Any, Literal

from reinflect.corpus.left_out import LeftOut, announce
from reinflect.corpus.predictions.files import split_named_by
from reinflect.corpus.tables.reader import Reading, Source
from reinflect.corpus.tasks.layouts import Dataset, select
from reinflect.corpus.tasks.phases import given_phases, place_languages
from reinflect.errors import ReinflectError
from reinflect.files import PathLike
from reinflect.progress import log, progress
from reinflect.scoring import remarks
from reinflect.scoring.facts import SystemFacts, seed_group
from reinflect.scoring.inputs.account import Account
from reinflect.scoring.inputs.gold import Gold, GoldSet, gold_sets, in_condition, task_datasets
from reinflect.scoring.inputs.loading import Loader
from reinflect.scoring.inputs.names import Systems
from reinflect.scoring.inputs.submissions import Finder, named_predictions
from reinflect.scoring.judging import Judge, Judged
from reinflect.scoring.labels import read_labels
from reinflect.scoring.marking.rules import Rule
from reinflect.scoring.results import Evaluation
from reinflect.validation import RandomSeed, check_arguments

__all__ = ["BASELINES_2021", "Evaluation", "evaluate"]

BASELINES_2021 = ("TRM", "TRM+AUG", "CHR-TRM", "CHR-TRM+AUG")


@check_arguments
def evaluate(
    gold: Gold,
    predictions: Any = (),
    *,
    train: Source | None = None,
    exact: bool = False,
    ignore_case: bool = False,
    segments: bool = False,
    languages: Sequence[str] | None = None,
    condition: str | None = None,
    split: Literal["test", "dev"] = "test",
    published: bool = False,
    references: Sequence[str] = (),
    phases: PathLike | None = None,
    labels: Sequence[PathLike] = (),
    reading: Reading = Reading(),
    predictions_reading: Reading | None = None,
    known_layout: bool = False,
    facts: Mapping[str, SystemFacts] | None = None,
    left_out: Sequence[LeftOut] = (),
    seed: RandomSeed = 0,
) -> Evaluation:
    """Judge every prediction. `gold` and `train` are a file, a folder or a DataFrame.

    A system's predictions are one of those, a zip, a Series, a list of forms, or a dict of such by language.
    Several systems are a dict by name, or a list. NAME@1, NAME@2 are seeds of one system. If some of several
    systems' files cannot be scored, the result lists them as `refused`.

    `reading` describes all files, unless the predictions have their own. `published` adds a shared task's
    entrants, `references` names the systems whose common failures are the hardest items, `phases` is a table
    of language, phase and family, and `labels` holds people's classes for a sample of the errors.

    A run passes `known_layout` for files that it wrote, `facts` about its systems, and its own `left_out`.
    """
    account = Account()
    task = task_datasets(gold, reading)
    datasets = select(task, languages, gold if isinstance(gold, str | OsPath) else None)
    datasets = in_condition(datasets, condition)
    tests = gold_sets(gold, datasets, train, split, reading)
    if (
        isinstance(gold, str | OsPath)
        and Path(gold).is_file()
        and split_named_by(Path(Path(gold).name)) == "dev"
    ):
        split = "dev"
    finder = Finder([test.dataset for test in tests], task, split, account)
    given = named_predictions(predictions)
    if not given and not published:
        Loader(reading, reading, known_layout, account).gold(tests[0])  # rated forms need no other file
        raise ReinflectError("name the predictions after the gold, as a file or a folder for each system")
    systems = finder.systems(given) if given else {}
    entrants = _published(gold, finder, systems) if published else {}
    systems |= entrants
    references = tuple(references or (BASELINES_2021 if published else ()))
    if unknown := set(references) - {*systems, *map(seed_group, systems)}:
        raise ReinflectError(f"the reference {min(unknown)} is none of the systems: {', '.join(systems)}")

    assignment = None if phases is None else given_phases(phases, reading.encoding)
    classes = read_labels(labels, reading.encoding, account)
    rule = Rule(exact, ignore_case, segments)
    their_files = frozenset(file for files in entrants.values() for file in files.values())
    loader = Loader(reading, predictions_reading or reading, known_layout, account, their_files)
    judged = _judge_all(tests, systems, Judge(rule, loader, account, references, classes))
    scored = tuple(name for name in systems if any(name in one.systems for one in judged))
    if (
        (len(given) == 1 and len(systems.keys() - entrants.keys()) == 1)
        or not judged
        or (given and set(scored) <= entrants.keys())
    ):
        account.raise_first_refusal()  # there is no other system of the user's to go on for
    unscored = [test.name for test in tests if test.name not in {one.name for one in judged}]
    account.left_out += [LeftOut(name, "no system has predictions for it") for name in unscored]
    evaluation = Evaluation(
        judged=tuple(judged),
        systems=scored,
        rule=rule,
        placements=place_languages(task, {one.name: len(one.items) for one in judged}, assignment),
        split=split,
        references=references,
        facts=facts or {},
        unscored_languages=tuple(unscored),
        left_out=tuple(dict.fromkeys([*left_out, *account.left_out, *account.refused])),
        refused=tuple(account.refused),
        seed=seed,
    )
    warnings = (*account.notes, *remarks.warnings(evaluation, classes))
    announce(account.left_out)
    for line in (*warnings, *(f"refused {error}" for error in account.refused.values())):
        log.warning("%s", line)
    return replace(evaluation, warnings=warnings)


def _judge_all(tests: Sequence[GoldSet], systems: Systems, judge: Judge) -> list[Judged]:
    judged = []
    with progress("Scoring", len(tests)) as update:
        for done, test in enumerate(tests):
            update(done, test.name)
            outputs = {name: found[test.name] for name, found in systems.items() if test.name in found}
            if outputs and (one := judge.judge(test, outputs)):
                judged.append(one)
    return judged


def _published(gold: Gold, finder: Finder, own: Systems) -> Systems:
    """The six systems of 2021, on the languages that the user's systems have, so that averages compare."""
    from reinflect.corpus.tasks.downloads import (
        published_predictions,  # its download library is slow to import
    )

    if finder.split != "test":
        raise ReinflectError('the published systems predicted the test files only; leave out `split="dev"`')
    place = Path(gold) if isinstance(gold, str | OsPath) else finder.chosen[0].gold
    folders = published_predictions(place if place is None or place.is_dir() else place.parent)
    if taken := folders.keys() & own.keys():
        raise ReinflectError(
            f"{min(taken)} is the name of a published system. Call yours otherwise: NAME=PATH"
        )
    covered: list[Dataset] = [
        d for d in finder.chosen if not own or any(d.name in found for found in own.values())
    ]
    return replace(finder, chosen=covered, account=Account()).systems(list(folders.items()))
