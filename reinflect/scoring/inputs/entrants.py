"""The systems that entered a shared task: their predictions where those are public, and else their scores."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import pandas as pd

from reinflect.corpus.left_out import LeftOut
from reinflect.corpus.tasks.layouts import Dataset
from reinflect.corpus.tasks.published import published_predictions, published_scores, require_published
from reinflect.corpus.tasks.records import Task
from reinflect.errors import ReinflectError
from reinflect.scoring.inputs.account import Account
from reinflect.scoring.inputs.names import Systems


@dataclass(frozen=True, eq=False)
class Entrants:
    predictions: Systems = field(default_factory=dict)
    scores: pd.DataFrame | None = None  # system, language (a data set) and accuracy


def find_entrants(
    task: Task | None, datasets: Sequence[Dataset], split: str, own: Systems, account: Account
) -> Entrants:
    """On the data sets that the user's systems have, so that the averages compare."""
    if split != "test":
        raise ReinflectError('the entrants were scored on the test files only; leave out `split="dev"`')
    datasets = [d for d in datasets if not own or any(d.name in found for found in own.values())]
    if task and task.conditions and not all(dataset.condition for dataset in datasets):
        choices = ", ".join(task.conditions)
        raise ReinflectError(
            f"{task.name} has a leaderboard for each of {choices}. Choose yours with `condition`"
        )
    try:
        task = require_published(datasets)
    except ReinflectError as error:
        if task is None or not own:
            raise
        account.left_out.append(LeftOut("the published systems", str(error)))
        return Entrants()
    predictions: Systems = {
        name: dict(files) for name, files in published_predictions(task, datasets).items()
    }
    scores = published_scores(task, datasets)
    if not predictions and not own:
        wrong = f"only the scores of {task.name}'s entrants are at hand. Name predictions to place among them"
        raise ReinflectError(wrong)
    if taken := own.keys() & {*predictions, *scores["system"]}:
        raise ReinflectError(
            f"{min(taken)} is the name of a published system. Call yours otherwise: NAME=PATH"
        )
    return Entrants(
        predictions, scores[["system", "dataset", "accuracy"]].rename(columns={"dataset": "language"})
    )
