"""Which shared task some data is, and what was published on it."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from reinflect.corpus.tasks import sources
from reinflect.corpus.tasks.downloads import cache_folder
from reinflect.corpus.tasks.layouts import Dataset, name_of
from reinflect.corpus.tasks.records import TASKS, Task
from reinflect.corpus.tasks.sources import Part
from reinflect.errors import ReinflectError

_DEEPEST_FILE = 4  # folders between a task's root and a file of it


def task_of(datasets: Sequence[Dataset]) -> Task | None:
    """The task that most of the data sets belong to, by their files' places or else by their gold."""
    for belongs in (_lies_as, has_official_gold):
        counts = {task.name: sum(belongs(task, dataset) for dataset in datasets) for task in TASKS.values()}
        best = [name for name, count in counts.items() if count == max(counts.values())]
        if len(best) == 1 and counts[best[0]]:
            return TASKS[best[0]]
    return None


def part_of(task: Task, dataset: Dataset) -> Part | None:
    """The task's language, or pair, that a data set is named after."""
    return sources.languages_of(task).get(dataset.pair)


def _given(dataset: Dataset) -> Dataset:
    return dataset.original or dataset


def _lies_as(task: Task, dataset: Dataset) -> bool:
    """Whether each file has the name, and is in a folder of the name, that it has in the task."""
    files = _given(dataset).files
    if not (part := part_of(task, dataset)) or not files:
        return False
    places = {tuple(path.split("/")[-2:]) for path in part.paths}
    return all(path.absolute().parts[-2:] in places for path in files)


def has_official_gold(task: Task, dataset: Dataset) -> bool:
    """Whether the gold file is the pinned one, with whatever line ends Git gave it."""
    given = _given(dataset)
    part, gold = part_of(task, dataset), given.gold or next(iter(given.raw), None)
    if part is None or gold is None or not gold.is_file():
        return False
    content = gold.read_bytes()
    return any(
        sources.blob_id(text).startswith(part.gold) for text in (content, content.replace(b"\r\n", b"\n"))
    )


def published_scores(task: Task, datasets: Sequence[Dataset]) -> pd.DataFrame:
    """Each entrant's accuracy on the data sets with official gold. One without a condition gets all."""
    facts, rows = sources.read_facts(f"{task.name}-scores"), []
    for dataset in datasets:
        own = [row for row in facts if row["language"] == dataset.language]
        own = [row for row in own if dataset.condition in ("", row["condition"])]
        if own and has_official_gold(task, dataset):
            rows += [
                (dataset.name, dataset.language, row["condition"], entrant, float(accuracy))
                for row in own
                for entrant, accuracy in row.items()
                if accuracy and entrant not in ("language", "condition")
            ]
    return pd.DataFrame(rows, columns=["dataset", "language", "condition", "system", "accuracy"])


def published_predictions(task: Task, datasets: Sequence[Dataset]) -> dict[str, dict[str, Path]]:
    """Each entrant's files by data set, as far as they are at hand: beside the data, or in the cache."""
    found: dict[str, dict[str, Path]] = {entrant: {} for entrant in task.predictions}
    for dataset in datasets:
        given = _given(dataset)
        if not given.files or not (part := part_of(task, dataset)):
            continue
        roots = [*given.files[0].resolve().parents[:_DEEPEST_FILE], cache_folder() / task.folder]
        for entrant, files in found.items():
            paths = (sources.fill(template, part.name, part.folder) for template in task.templates(entrant))
            own = [path for path in paths if name_of(path) == given.name]
            # Somebody may have copied only the task's part, without the folder above it.
            places = (
                root / place for root in roots for path in own for place in (path, path.partition("/")[2])
            )
            if file := next(filter(Path.is_file, places), None):
                files[dataset.name] = file
    return {entrant: files for entrant, files in found.items() if files}


def require_published(datasets: Sequence[Dataset]) -> Task:
    """The data's task, if something that was published on it is at hand."""
    task = task_of(datasets)
    if task is None:
        raise ReinflectError(
            f"`published` needs the test files of a shared task ({', '.join(TASKS)}), and these are none of "
            "them. Get them with `reinflect fetch`"
        )
    if published_predictions(task, datasets) or len(published_scores(task, datasets)):
        return task
    if task.predictions:
        raise ReinflectError(
            f"the published predictions of {task.name} are neither in the task's folder nor in the cache. "
            f"Run `reinflect fetch {task.name}` first"
        )
    if sources.read_facts(f"{task.name}-scores"):
        raise ReinflectError(
            f"the published scores of {task.name} are for other gold files or sizes than these"
        )
    raise ReinflectError(f"neither predictions nor scores of the entrants of {task.name} are at hand")
