"""What `check` can find, and its result."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
import pandas as pd

from reinflect.corpus.left_out import LeftOut, as_json
from reinflect.errors import ReinflectError

FORMAT_VERSION = 1
MOST_EXAMPLES = 1_000

# An error makes a task or a submission unfit; a warning deserves a look; a note is a fact to know.
KINDS = {
    "unreadable": ("error", "the file cannot be read"),
    "broken_row": ("error", "rows that lack a cell or have one too many"),
    "invisible_character": ("error", "invisible characters; delete them, or type an ordinary space"),
    "edge_space": ("error", "words that start or end with a space; trim them"),
    "placeholder": ("error", "placeholders instead of forms; remove the rows, or leave the cells empty"),
    "unbalanced_tags": ("error", "tags whose parentheses do not pair"),
    "leak": ("error", "leak: keys (lemma and tags) that an earlier split has too; split again with prepare"),
    "covered_mismatch": ("error", "the covered file and gold disagree; make both from one table"),
    "covered_answers": ("error", "the covered file gives answers away; remove its forms"),
    "missing_file": ("error", "the submission has no file for this language"),
    "missing_prediction": ("error", "test rows that the submission is missing"),
    "extra_prediction": ("error", "extra rows that the test does not ask for; keep lemma and tags as given"),
    "empty_prediction": ("error", "predictions that are empty"),
    "conflicting_predictions": ("error", "conflicting predictions for one lemma and tags; keep one"),
    "empty_form": ("warning", "rows with an empty form; prepare lists them for prediction"),
    "duplicate": ("warning", "duplicate rows; prepare keeps one of each"),
    "conflicting_forms": ("warning", "conflicting forms for one lemma and tags; prepare drops such keys"),
    "not_nfc": ("warning", "words that are not in Unicode NFC"),
    "prose": ("warning", "forms that look like a sentence of prose"),
    "annotation": ("warning", "forms with a comma, slash or bracket that the lemma lacks; one form to a row"),
    "markup": ("warning", "marks of a wiki or a database, such as #, in only the lemma or the form"),
    "shared_form": ("warning", "one form of many unlike lemmas, which may be a remark and no form"),
    "segment_spacing": ("warning", "several spaces between segments; prepare with `segments` mends it"),
    "unsegmented": ("warning", "long segments that occur once; a space may be missing"),
    "unknown_feature": (
        "warning",
        "unknown features, not in the schema; prepare with `mapping` corrects them",
    ),
    "conflicting_features": ("warning", "bundles with two values of one dimension; join them with + or /"),
    "no_part_of_speech": ("warning", "bundles without a part of speech"),
    "untidy_tags": ("warning", "tags with spaces, lower case or empty features; canonicalize cleans them"),
    "covered_order": ("warning", "the covered file and gold have the same rows in different orders"),
    "unknown_symbol": ("warning", "predictions with a symbol such as <unk>"),
    "prediction_space": (
        "warning",
        "predictions that start or end with a space, which official rules count wrong",
    ),
    "spaced_words": ("note", "words that look like segments with spaces between them; pass `segments=True`"),
    "tag_order": ("note", "bundles that are not in canonical order; canonicalize orders them"),
    "unseen_character": ("note", "characters that are absent from train"),
    "unseen_segment": ("note", "segments that are absent from train"),
    "unseen_bundle": ("note", "bundles that are absent from train"),
}


@dataclass(frozen=True)
class Example:
    line: int | None
    text: str


@dataclass(frozen=True)
class Finding:
    """All faults of one kind in one file. `count` is of rows, and may exceed the examples."""

    kind: str
    path: str
    count: int
    examples: tuple[Example, ...]

    @property
    def severity(self) -> str:
        return KINDS[self.kind][0]

    @property
    def message(self) -> str:
        return KINDS[self.kind][1]


def found(
    kind: str, path: str, lines: np.ndarray, rows: Sequence[int] | np.ndarray, describe: Callable[[int], str]
) -> list[Finding]:
    """The finding on those rows of a file, if there are any."""
    examples = tuple(Example(int(lines[row]), describe(int(row))) for row in rows[:MOST_EXAMPLES])
    return [Finding(kind, path, len(rows), examples)] if examples else []


def unreadable(error: ReinflectError, path: str) -> Finding:
    place, _, reason = str(error).removeprefix(path + ":").partition(" ")
    line = place.rstrip(":")
    if not str(error).startswith(path + ":"):
        raise error  # an option is wrong, and not the file
    return Finding("unreadable", path, 1, (Example(int(line) if line.isdecimal() else None, reason),))


@dataclass(frozen=True)
class Summary:
    """A data set's size. Lemmas, bundles and parts of speech are counted over all its splits."""

    name: str
    rows: dict[str, int]  # by split
    lemmas: int
    bundles: int
    parts_of_speech: dict[str, dict[str, int]]  # rows and lemmas of each
    test_overlap: dict[str, int] | None  # test rows by what train has of them: both, lemma, features, neither


@dataclass(frozen=True)
class Checked:
    findings: list[Finding]
    summaries: list[Summary]
    left_out: list[LeftOut]
    used: list[str]  # each file or sheet, and which of its columns were taken for what

    def count(self, severity: str) -> int:
        return sum(finding.severity == severity for finding in self.findings)

    def passes(self, strict: bool = False) -> bool:
        return not self.count("error") and not (strict and self.count("warning"))

    @property
    def table(self) -> pd.DataFrame:
        """One row for each example."""
        rows = [
            (finding.severity, finding.kind, finding.path, example.line, example.text)
            for finding in self.findings
            for example in finding.examples
        ]
        return pd.DataFrame(rows, columns=["severity", "kind", "path", "line", "text"]).astype(
            {"line": "Int64"}
        )

    def to_json(self, strict: bool = False) -> dict[str, Any]:
        return {
            "format_version": FORMAT_VERSION,
            "ok": self.passes(strict),
            "errors": self.count("error"),
            "warnings": self.count("warning"),
            "findings": [
                {"severity": finding.severity, "message": finding.message, **asdict(finding)}
                for finding in self.findings
            ],
            "summary": [asdict(summary) for summary in self.summaries],
            "used": self.used,
            "left_out": as_json(self.left_out),
        }
