"""`evaluate`: any number of systems on any number of languages."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, Literal

from reinflect.corpus.left_out import LeftOut, announce
from reinflect.corpus.tables.reader import Reading, Source
from reinflect.corpus.tasks.phases import given_phases, place_languages
from reinflect.corpus.tasks.published import task_of
from reinflect.errors import ReinflectError
from reinflect.files import PathLike
from reinflect.progress import log, progress
from reinflect.scoring import remarks
from reinflect.scoring.facts import SystemFacts, seed_group
from reinflect.scoring.inputs.account import Account
from reinflect.scoring.inputs.entrants import Entrants, find_entrants
from reinflect.scoring.inputs.gold import Gold, GoldSet, find_gold
from reinflect.scoring.inputs.loading import Loader
from reinflect.scoring.inputs.names import Systems
from reinflect.scoring.inputs.submissions import Finder, named_predictions
from reinflect.scoring.judging import Judged
from reinflect.scoring.labels import read_labels
from reinflect.scoring.marking.judge import Judge
from reinflect.scoring.marking.rules import Rule
from reinflect.scoring.marking.suspects import Suspects
from reinflect.scoring.results import Evaluation
from reinflect.validation import RandomSeed, check_arguments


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
    audits: Sequence[PathLike] = (),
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
    `audits` are files of `reinflect audit GOLD --json`, whose suspects are evidence of wrong gold.

    A run passes `known_layout` for files that it wrote, `facts` about its systems, and its own `left_out`.
    """
    account = Account()
    whole, tests = find_gold(gold, train, languages, condition, split, reading, account)
    datasets = [test.dataset for test in tests]
    split = "dev" if tests[0].is_dev else "test"
    given = named_predictions(predictions)
    if not given and not published:
        Loader(reading, reading, known_layout, account).gold(tests[0])  # says so if it has ratings instead
        raise ReinflectError("name the predictions after the gold, as a file or a folder for each system")
    task = task_of(datasets) if published or condition else None
    own = Finder(datasets, whole, split, account).systems(given) if given else {}
    entrants = find_entrants(task, datasets, split, own, account) if published else Entrants()
    systems = own | entrants.predictions
    if not references and task and entrants.predictions.keys() >= set(task.references):
        references = task.references
    if unknown := set(references) - {*systems, *map(seed_group, systems)}:
        raise ReinflectError(f"the reference {min(unknown)} is none of the systems: {', '.join(systems)}")

    assignment = None if phases is None else given_phases(phases, reading.encoding)
    classes = read_labels(labels, reading.encoding, account)
    rule, suspects = Rule(exact, ignore_case, segments), Suspects(audits)
    loader = Loader(reading, predictions_reading or reading, known_layout, account, set(entrants.predictions))
    judged = _judge_all(tests, systems, Judge(rule, loader, account, references, classes, suspects))
    scored = tuple(name for name in systems if any(name in one.systems for one in judged))
    if account.systems_given == 1 or not (own or systems).keys() & scored:
        account.raise_first_refusal()  # there is no other system of the user's to go on for
    if not judged:
        raise ReinflectError("none of the published predictions can be read. Fetch the task again")
    unscored = [test.name for test in tests if test.name not in {one.name for one in judged}]
    account.left_out += [LeftOut(name, "no system has predictions for it") for name in unscored]
    account.left_out += suspects.left_out()
    account.add_unused_of_gold(file for files in systems.values() for file in files.values())
    evaluation = Evaluation(
        judged=tuple(judged),
        systems=scored,
        rule=rule,
        placements=place_languages(whole, {one.name for one in judged}, assignment),
        split=split,
        task=task.name if task else None,
        average=task.average if task and len({one.condition for one in judged}) == 1 else "macro",
        published_scores=entrants.scores,
        entrants=tuple(entrants.predictions),
        references=tuple(references),
        facts=facts or {},
        unscored_languages=tuple(unscored),
        left_out=tuple(dict.fromkeys([*left_out, *account.left_out, *account.refused])),
        refused=tuple(account.refused),
        seed=seed,
    )
    warnings = (*account.notes, *remarks.warnings(evaluation, classes, from_run=known_layout))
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
