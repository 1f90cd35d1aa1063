"""Checking a task's data, or a submission to it."""

import itertools
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from reinflect.corpus.checks import split_checks
from reinflect.corpus.checks.file_checks import Loaded, tag_faults, word_faults
from reinflect.corpus.checks.findings import KINDS, Checked, Example, Finding, unreadable
from reinflect.corpus.checks.split_checks import Keyed, keyed
from reinflect.corpus.checks.submission import check_submission
from reinflect.corpus.left_out import announce
from reinflect.corpus.tables.reader import Reading, Source, read_table, say_understood, source_name
from reinflect.corpus.tables.triples import Broken
from reinflect.corpus.tasks.layouts import Dataset, survey_all
from reinflect.errors import ReinflectError
from reinflect.files import PathLike
from reinflect.progress import progress
from reinflect.validation import check_arguments

_COVERED = {"covered": "test", "covered_dev": "dev"}  # and the split that has the answers


@dataclass(frozen=True)
class _Files:
    """Of one data set."""

    name: str
    roles: dict[str, list[Source]]
    completion: bool = False


@check_arguments
def check(
    sources: Source | Sequence[Source],
    *,
    submission: PathLike | None = None,
    segments: bool = False,
    languages: Sequence[str] | None = None,
    reading: Reading = Reading(),
) -> Checked:
    """The faults of files, folders or DataFrames; or those of a `submission` to their tests."""
    listed = sources if isinstance(sources, Sequence) and not isinstance(sources, str) else [sources]
    frames = [source for source in listed if isinstance(source, pd.DataFrame)]
    if not listed or (frames and submission is not None):
        raise ReinflectError(
            "name the files or folders to check" + (" the submission against" if frames else "")
        )
    found = survey_all([path for path in listed if not isinstance(path, pd.DataFrame)], languages, reading)
    checked = Checked([], [], list(found.left_out), used=[])
    if submission is not None:
        check_submission(found.datasets, Path(submission), reading, checked)
    else:
        groups = [[_Files("data", {"raw": [frame]})] for frame in frames] + _by_test_set(found.datasets)
        with progress("checking", len(groups)) as update:
            for done, sizes in enumerate(groups):
                update(done, sizes[0].name)
                _check_language(sizes, reading, segments, checked)
    announce(checked.left_out)
    findings = sorted(dict.fromkeys(checked.findings), key=lambda finding: list(KINDS).index(finding.kind))
    return Checked(findings, checked.summaries, list(dict.fromkeys(checked.left_out)), checked.used)


def _by_test_set(datasets: list[Dataset]) -> list[list[_Files]]:
    """The training sizes of a language share their dev and test files, which are read once."""
    related = defaultdict(list)
    for dataset in datasets:
        single = {
            "train": dataset.train,
            "dev": dataset.dev,
            "test": dataset.gold,
            "covered": dataset.covered,
            "covered_dev": dataset.covered_dev,
            "transfer": dataset.transfer,
        }
        roles: dict[str, list[Source]] = {role: [path] for role, path in single.items() if path}
        files = _Files(dataset.name, {"raw": [*dataset.raw]} if dataset.raw else roles, dataset.completion)
        shared = (dataset.dev, dataset.gold, dataset.covered, dataset.raw)
        related[shared if any(shared) else (dataset.train,)].append(files)
    return list(related.values())


def _load(source: Source, role: str, reading: Reading, checked: Checked) -> Loaded | None:
    path, file = source_name(source), None
    broken: Broken = {}
    try:
        table = read_table(
            source, reading, role="gold" if role == "test" else "data", need_forms=False, broken=broken
        )
        checked.left_out.extend(table.left_out)
        say_understood(table.understood)
        checked.used.extend(table.used)
        file = Loaded.of(table.rows, path, table.cells)
    except ReinflectError as error:
        checked.findings.append(unreadable(error, path))
    if broken:
        examples = tuple(Example(*row) for row in sorted(broken.items()))
        checked.findings.append(Finding("broken_row", path, len(broken), examples))
    return file


def _check_language(sizes: list[_Files], reading: Reading, segments: bool, checked: Checked) -> None:
    loaded: dict[str, Loaded | None] = {}
    for files in sizes:
        for role, sources in files.roles.items():
            for source in sources:
                if source_name(source) in loaded:
                    continue
                file = loaded[source_name(source)] = _load(source, role, reading, checked)
                # A covered file's words and tags are those of gold, or else that is reported.
                if file and _COVERED.get(role) not in files.roles:
                    checked.findings.extend(word_faults(file, segments) + tag_faults(file))
    readable = [file for file in loaded.values() if file]
    numbered = {part.file.path: part for part in keyed(readable)} if readable else {}
    for files in sizes:
        splits = {
            role: parts
            for role, sources in files.roles.items()
            if (parts := [numbered[path] for path in map(source_name, sources) if path in numbered])
        }
        _check_splits(files, splits, segments, checked)


def _check_splits(files: _Files, splits: dict[str, list[Keyed]], segments: bool, checked: Checked) -> None:
    findings = checked.findings
    covered = {answers: splits.pop(role) for role, answers in _COVERED.items() if role in splits}
    for role, parts in splits.items():
        findings += split_checks.repeated_rows(parts)
        if role != "raw" and len(empty := parts[0].file.empty_forms()) == len(parts[0].keys):
            findings += parts[0].file.found("empty_form", empty, parts[0].file.key)
    splits.pop("transfer", None)  # another language's keys are no leak
    for role, parts in covered.items():
        if not files.completion:
            findings += parts[0].file.found("covered_answers", parts[0].file.filled_forms())
        if role in splits:
            findings += split_checks.covered_against_gold(parts[0].file, splits[role][0].file)
        else:
            splits[role] = parts
    for (role, earlier), (_, later) in itertools.combinations(splits.items(), 2):
        findings += split_checks.leaks(earlier[0], later[0])
        if role == "train":
            findings += split_checks.absent_from_train(earlier[0].file, later[0].file, segments)
    if splits:
        checked.summaries.append(split_checks.summarise(files.name, splits))
