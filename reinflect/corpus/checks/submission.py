"""Checking a submission against a task's test files, before anybody has the answers."""

from pathlib import Path

import numpy as np

from reinflect.corpus import words
from reinflect.corpus.checks.file_checks import Loaded
from reinflect.corpus.checks.findings import Checked, Example, Finding, unreadable
from reinflect.corpus.checks.split_checks import Keyed, keyed, positions_in, summarise
from reinflect.corpus.keys import repeats
from reinflect.corpus.left_out import LeftOut
from reinflect.corpus.predictions.files import File, datasets_named_by, is_zip, list_predictions
from reinflect.corpus.predictions.reader import read_output
from reinflect.corpus.tables.reader import Reading, read_table, source_name
from reinflect.corpus.tasks.layouts import Dataset
from reinflect.errors import ReinflectError
from reinflect.files import name_as_text


def check_submission(datasets: list[Dataset], submission: Path, reading: Reading, checked: Checked) -> None:
    """Add the submission's faults to `checked`."""
    if str(submission) != "-" and not submission.exists():
        raise ReinflectError("there is no such file or folder", submission)
    tests = {
        each: test for each in datasets if (test := each.covered or each.gold or next(iter(each.raw), None))
    }
    if not tests:
        raise ReinflectError("found no test file to check the submission against. Name the covered files")
    for dataset, files in _files(list(tests), submission, checked).items():
        if len(files) == 1:
            _check_file(dataset, tests[dataset], files[0], reading, checked)
        else:
            advice = f"which of {', '.join(map(str, files))}?" if files else f"expected {dataset.name}.tsv"
            example = Example(None, name_as_text(f"{dataset.name}: {advice}"))
            checked.findings.append(Finding("missing_file", source_name(submission), 1, (example,)))


def _files(datasets: list[Dataset], submission: Path, checked: Checked) -> dict[Dataset, list[File]]:
    if not submission.is_dir() and not is_zip(submission):
        named = datasets if len(datasets) == 1 else datasets_named_by(submission, datasets)[:1]
        if not named:
            raise ReinflectError(
                "is named after none of the languages. Say which with `languages`", submission
            )
        return {named[0]: [submission]}
    listing = list_predictions(submission, datasets, "test")
    checked.left_out.extend(listing.left_out)
    checked.left_out.extend(
        LeftOut(name_as_text(str(each.file)), "it is named after none of the languages")
        for each in listing.candidates
        if not each.datasets
    )
    checked.findings.extend(
        Finding("unreadable", each.what, 1, (Example(None, each.why),)) for each in listing.unreadable
    )
    return {
        dataset: [each.file for each in listing.candidates if dataset in each.datasets]
        for dataset in datasets
    }


def _check_file(dataset: Dataset, test: Path, file: File, reading: Reading, checked: Checked) -> None:
    # The order of columns that the user names is that of the submission.
    asked = read_table(test, Reading(encoding=reading.encoding), need_forms=False)
    place = source_name(str(file))
    try:
        answers = read_output(file, asked.rows, place, reading)
    except ReinflectError as error:
        checked.findings.append(unreadable(error, place))
        return
    checked.left_out.extend(asked.left_out + answers.left_out)
    checked.used.extend([*asked.used, f"{place}: predictions for {dataset.name}"])
    parts = keyed([Loaded.of(asked.rows, source_name(test)), Loaded.of(answers.best, place)], as_scored=True)
    required = parts[0].file.empty_forms() if dataset.completion else np.arange(len(asked.rows))
    checked.findings.extend(_faults(parts[0], parts[1], required))
    checked.summaries.append(summarise(dataset.name, {"test": parts[:1]}))


def _faults(asked: Keyed, answered: Keyed, required: np.ndarray) -> list[Finding]:
    test, file = asked.file, answered.file
    repeated = repeats(answered.keys, file.forms, np.arange(len(answered.keys)))
    keys, times = np.unique(asked.keys, return_counts=True)
    second = repeated.conflicting & ~repeated.duplicate & (repeated.rows != repeated.first)
    # A key that the test repeats may have a form for each time.
    second &= positions_in(answered.keys[repeated.rows], keys[times > 1]) < 0
    first = dict(zip(repeated.rows[second].tolist(), repeated.first[second].tolist(), strict=True))
    return [
        *test.found(
            "missing_prediction",
            required[positions_in(asked.keys[required], answered.keys) < 0],
            lambda row: f"{test.key(row)} is not in {file.path}",
        ),
        *file.found("extra_prediction", np.flatnonzero(positions_in(answered.keys, asked.keys) < 0)),
        *file.found("empty_prediction", file.empty_forms(), file.key),
        *file.found(
            "conflicting_predictions",
            np.sort(repeated.rows[second]),
            lambda row: f"{file.triple(row)}; line {file.lines[first[row]]} has {file.form(first[row])}",
        ),
        *file.found("prediction_space", file.rows_with(words.with_edge_spaces)),
        *file.found("unknown_symbol", words.matching(file.forms, "(?i)<(unk|pad|/?s|eos|bos)>")),
    ]
