"""Checking a task's data, or a submission to it."""

import itertools
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from reinflect.corpus import words
from reinflect.corpus.checks import split_checks
from reinflect.corpus.checks.file_checks import Loaded, tag_faults, word_faults
from reinflect.corpus.checks.findings import KINDS, Checked, Example, Finding, Summary
from reinflect.corpus.checks.split_checks import keyed, positions_in
from reinflect.corpus.keys import repeats
from reinflect.corpus.predictions import datasets_named_by, prediction_files, read_predictions
from reinflect.corpus.tables.reader import Reading, Source, read, read_table, source_name
from reinflect.corpus.tables.triples import Broken
from reinflect.corpus.tasks.layouts import Dataset, survey_all
from reinflect.errors import ReinflectError
from reinflect.files import PathLike
from reinflect.progress import progress


def check(
    sources: Source | Sequence[Source],
    *,
    submission: PathLike | None = None,
    languages: Iterable[str] | None = None,
    reading: Reading = Reading(),
) -> Checked:
    """The faults of files, folders or DataFrames; or those of a `submission` to their tests."""
    listed = sources if isinstance(sources, Sequence) and not isinstance(sources, str) else [sources]
    frames = [source for source in listed if isinstance(source, pd.DataFrame)]
    datasets = survey_all(
        [path for path in listed if not isinstance(path, pd.DataFrame)], languages, reading
    ).datasets
    findings: list[Finding] = []
    summaries: list[Summary] = []
    if submission is not None:
        _check_submission(datasets, Path(submission), reading, findings, summaries)
        return _ordered(findings, summaries)
    for frame in frames:
        _check_language({"data": {"raw": [frame]}}, reading, findings, summaries)
    # The training sizes of a language share their dev and test files, which are read once.
    related: dict[tuple[object, ...], dict[str, dict[str, list[Source]]]] = defaultdict(dict)
    for dataset in datasets:
        shared = (dataset.dev, dataset.gold, dataset.covered, dataset.raw)
        related[shared if any(shared) else (dataset.train,)][dataset.name] = _roles(dataset)
    with progress("checking", len(related)) as update:
        for done, sizes in enumerate(related.values()):
            update(done, next(iter(sizes)))
            _check_language(sizes, reading, findings, summaries)
    return _ordered(findings, summaries)


def _ordered(findings: list[Finding], summaries: list[Summary]) -> Checked:
    return Checked(
        sorted(dict.fromkeys(findings), key=lambda finding: list(KINDS).index(finding.kind)), summaries
    )


def _roles(dataset: Dataset) -> dict[str, list[Source]]:
    single = {"train": dataset.train, "dev": dataset.dev, "test": dataset.gold, "covered": dataset.covered}
    return {"raw": [*dataset.raw]} if dataset.raw else {role: [path] for role, path in single.items() if path}


def _unreadable(error: ReinflectError, path: str) -> Finding:
    place, _, reason = str(error).removeprefix(path + ":").partition(" ")
    line = place.rstrip(":")
    if not str(error).startswith(path + ":"):
        raise error  # an option is wrong, and not the file
    return Finding("unreadable", path, 1, (Example(int(line) if line.isdecimal() else None, reason),))


def _load(source: Source, reading: Reading, findings: list[Finding]) -> Loaded | None:
    path = source_name(source)
    broken: Broken = {}
    try:
        file = Loaded.of(read_table(source, reading, need_forms=False, broken=broken).rows, path)
    except ReinflectError as error:
        findings.append(_unreadable(error, path))
        file = None
    if broken:
        findings.append(
            Finding("broken_row", path, len(broken), tuple(Example(*row) for row in sorted(broken.items())))
        )
    return file


def _check_language(
    sizes: dict[str, dict[str, list[Source]]],
    reading: Reading,
    findings: list[Finding],
    summaries: list[Summary],
) -> None:
    sources = {
        source_name(source): source for roles in sizes.values() for own in roles.values() for source in own
    }
    loaded = [file for source in sources.values() if (file := _load(source, reading, findings))]
    numbered = {part.file.path: part for part in keyed(loaded)} if loaded else {}
    # A covered file's words and tags are those of gold, or else that is reported.
    mirrored = {
        source_name(roles["covered"][0]) for roles in sizes.values() if {"covered", "test"} <= roles.keys()
    }
    for file in loaded:
        if file.path not in mirrored:
            findings += word_faults(file) + tag_faults(file)
    for name, roles in sizes.items():
        splits = {
            role: [numbered[path] for path in map(source_name, own) if path in numbered]
            for role, own in roles.items()
        }
        splits = {role: parts for role, parts in splits.items() if parts}
        covered = splits.pop("covered", None)
        for role, parts in splits.items():
            findings += split_checks.repeated_rows(parts)
            if role != "raw" and len(empty := parts[0].file.empty_forms()) == len(parts[0].keys):
                findings += parts[0].file.found("empty_form", empty, parts[0].file.key)
        if covered:
            findings += covered[0].file.found("covered_answers", covered[0].file.filled_forms())
        if covered and "test" in splits:
            findings += split_checks.covered_against_gold(covered[0].file, splits["test"][0].file)
        elif covered:
            splits["test"] = covered
        for (role, earlier), (_, later) in itertools.combinations(splits.items(), 2):
            findings += split_checks.leaks(earlier[0], later[0])
            if role == "train":
                findings += split_checks.absent_from_train(earlier[0].file, later[0].file)
        if splits:
            summaries.append(split_checks.summarise(name, splits))


def _check_submission(
    datasets: list[Dataset],
    submission: Path,
    reading: Reading,
    findings: list[Finding],
    summaries: list[Summary],
) -> None:
    if str(submission) != "-" and not submission.exists():
        raise ReinflectError("there is no such file or folder", submission)
    tests = {
        dataset.name: dataset.covered or dataset.gold or next(iter(dataset.raw), None) for dataset in datasets
    }
    datasets = [dataset for dataset in datasets if tests[dataset.name]]
    if not datasets:
        raise ReinflectError("found no test file to check the submission against. Name the covered files")
    if submission.is_dir():
        given = prediction_files(submission, datasets, "test")
    else:
        datasets = datasets if len(datasets) == 1 else datasets_named_by(submission, datasets)[:1]
        if not datasets:
            raise ReinflectError("is named after none of the languages. Say which with --lang", submission)
        given = {datasets[0].name: [submission]}
    for dataset in datasets:
        test, files = tests[dataset.name] or Path(), given.get(dataset.name, [])
        if len(files) != 1:
            text = f"{dataset.name}: " + (
                f"which of {', '.join(map(str, files))}?" if files else f"expected {dataset.name}.tsv"
            )
            findings.append(Finding("missing_file", str(submission), 1, (Example(None, text),)))
            continue
        asked, place = read(test, Reading(encoding=reading.encoding), need_forms=False), source_name(files[0])
        try:
            answers = read_predictions(files[0], asked, place, reading)
        except ReinflectError as error:
            findings.append(_unreadable(error, place))
            continue
        if len(answers) == 0:
            findings.append(Finding("unreadable", place, 1, (Example(None, "has no predictions"),)))
            continue
        parts = keyed([Loaded.of(asked, source_name(test)), Loaded.of(answers, place)], as_scored=True)
        findings += _submission_faults(*parts)
        summaries.append(split_checks.summarise(dataset.name, {"test": parts[:1]}))


def _submission_faults(asked: split_checks.Keyed, answered: split_checks.Keyed) -> list[Finding]:
    test, file = asked.file, answered.file
    repeated = repeats(answered.keys, file.forms, np.arange(len(answered.keys)))
    keys, times = np.unique(asked.keys, return_counts=True)
    second = repeated.conflicting & ~repeated.duplicate & (repeated.rows != repeated.first)
    second &= (
        positions_in(answered.keys[repeated.rows], keys[times > 1]) < 0
    )  # unless the test repeats it too
    first = dict(zip(repeated.rows[second].tolist(), repeated.first[second].tolist(), strict=True))
    return [
        *test.found(
            "missing_prediction",
            np.flatnonzero(positions_in(asked.keys, answered.keys) < 0),
            lambda row: f"{test.key(row)} is not in {file.path}",
        ),
        *file.found("extra_prediction", np.flatnonzero(positions_in(answered.keys, asked.keys) < 0)),
        *file.found("empty_prediction", file.empty_forms(), file.key),
        *file.found(
            "conflicting_predictions",
            np.sort(repeated.rows[second]),
            lambda row: f"{file.triple(row)}; line {file.lines[first[row]]} has {file.form(first[row])}",
        ),
        *file.found("unknown_symbol", words.matching(file.forms, "(?i)<(unk|pad|/?s|eos|bos)>")),
    ]
