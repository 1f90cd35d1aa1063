"""`reinflect check`"""

import json
from pathlib import Path
from typing import Annotated
lazy from collections import Counter

import typer

from reinflect.cli.canonicalize import Segments
from reinflect.cli.flags import with_flags
from reinflect.cli.options import Columns, Encoding, Json, Languages
from reinflect.progress import printable
lazy from reinflect.cli.main import app
lazy from reinflect.corpus import checks
lazy from reinflect.corpus.checks.findings import Finding, Summary
lazy from reinflect.corpus.tables.reader import Reading
lazy from reinflect.report.tables import Cell, Figure, Table, print_table

_MOST_PARTS_OF_SPEECH = 8


def check(
    paths: Annotated[list[Path], typer.Argument(help="Files or folders; - for standard input.")],
    submission: Annotated[
        Path | None,
        typer.Option("--submission", "--predictions", help="Check these predictions against the test files."),
    ] = None,
    strict: Annotated[bool, typer.Option("--strict", help="Fail on warnings too.")] = False,
    examples: Annotated[int, typer.Option(min=1, max=1000, help="Most lines shown for each finding.")] = 10,
    segments: Segments = False,
    as_json: Json = False,
    languages: Languages = None,
    columns: Columns = None,
    encoding: Encoding = "utf-8",
) -> None:
    """Find faults in data or in a submission. Exits with 1 if there is an error."""
    checked = checks.check(
        paths,
        submission=submission,
        segments=segments,
        languages=languages,
        reading=Reading(columns, encoding),
    )
    if as_json:
        print(json.dumps(checked.to_json(strict), ensure_ascii=False, indent=1))
    else:
        _print_summaries(checked.summaries)
        for kind in dict.fromkeys(finding.kind for finding in checked.findings):
            _print_group([finding for finding in checked.findings if finding.kind == kind], examples)
        kinds = {(finding.severity, finding.kind) for finding in checked.findings}
        errors, warnings = (
            sum(severity == wanted for severity, _ in kinds) for wanted in ("error", "warning")
        )
        verdict = "Passed" if checked.passes(strict) else "Failed"
        print(f"\n{verdict}. Kinds of error: {errors}. Kinds of warning: {warnings}.")
    if not checked.passes(strict):
        raise typer.Exit(1)


def _print_group(findings: list[Finding], examples: int) -> None:
    first = findings[0]
    print(f"\n{first.severity}: {with_flags(first.message, app)} [{first.kind}]")
    shown = min(examples, 2) if first.severity == "note" and examples <= 10 else examples
    for finding in findings:
        for example in finding.examples[:shown]:
            place = finding.path if example.line is None else f"{finding.path}:{example.line}"
            print(printable(f"  {place}: {example.text}"))
        if finding.count > min(shown, len(finding.examples)):
            print(printable(f"  {finding.path}: {finding.count:,} such rows in all"))


def _print_summaries(summaries: list[Summary]) -> None:
    totals: Counter[str] = Counter()
    for summary in summaries:
        totals.update({name: counts["rows"] for name, counts in summary.parts_of_speech.items()})
    kinds = [name for name, _ in totals.most_common(_MOST_PARTS_OF_SPEECH)]
    splits = [
        split for split in ("raw", "train", "dev", "test") if any(split in each.rows for each in summaries)
    ]
    compared = any(summary.test_overlap for summary in summaries)
    rows: list[list[Cell]] = []
    for summary in summaries:
        unseen = [_unseen(summary.test_overlap)] if compared else []
        counted = (summary.parts_of_speech.get(kind) for kind in kinds)
        by_kind = (Figure(f"{n['rows']:,}/{n['lemmas']:,}" if n else "-") for n in counted)
        rows.append(
            [summary.name, *map(summary.rows.get, splits), summary.lemmas, summary.bundles, *unseen, *by_kind]
        )
    if rows:
        columns = ["data", *splits, "lemmas", "bundles", *(["unseen %"] if compared else []), *kinds]
        note = "Parts of speech: rows/lemmas, over all splits."
        note += " Unseen: test rows whose lemma/bundle train lacks." if compared else ""
        print_table(Table("Rows", columns, rows, note))


def _unseen(overlap: dict[str, int] | None) -> str | None:
    if overlap is None:
        return None
    lemma, bundle = (overlap["neither"] + overlap[other] for other in ("features", "lemma"))
    return "/".join(f"{100 * rows / sum(overlap.values()):.0f}" for rows in (lemma, bundle))
