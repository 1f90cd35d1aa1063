"""Faults that show within one file: in its words and in its tags."""

import unicodedata
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from rapidfuzz.distance import LCSseq

from reinflect.corpus import schema, tags, words
from reinflect.corpus.checks.findings import MOST_EXAMPLES, Example, Finding, found
from reinflect.corpus.retagging import Bundles, unknown_features
from reinflect.corpus.words import spelled_out

# Moods, aspects, arguments and the rest combine freely; these dimensions take one value.
_EXCLUSIVE = {
    schema.PART_OF_SPEECH,
    "Case",
    "Definiteness",
    "Finiteness",
    "Gender and Noun Class",
    "Number",
    "Person",
    "Polarity",
    "Tense",
}
_MODIFIERS = {"RCT", "RMT", "IMMED", "HOD", "1DAY", "PROXI", "OBVI"}
_PROSE_WORDS = 7  # more than the lemma has; periphrastic forms stay below
_ANNOTATION = ",/()[]{}"
_MARKUP = "#<>|&\\"
_MANY_LEMMAS = 5
_SAMPLED_ROWS = 500_000


@dataclass(frozen=True)
class Loaded:
    """A file, with each distinct lemma and bundle stored once."""

    path: str
    lemmas: pa.DictionaryArray
    forms: pa.LargeStringArray
    bundles: Bundles
    lines: np.ndarray
    cells: pd.Series | None = None  # in a workbook

    @classmethod
    def of(cls, table: pd.DataFrame, path: str, cells: pd.Series | None = None) -> Loaded:
        lemmas = words.column(table, "lemma").dictionary_encode()
        return cls(
            path, lemmas, words.column(table, "form"), Bundles.of(table), table["line"].to_numpy(), cells
        )

    @cached_property
    def alphabet(self) -> set[str]:
        return words.alphabet(self.lemmas.dictionary) | words.alphabet(self.forms)

    def rows_with(self, search: Callable[[pa.LargeStringArray], np.ndarray]) -> np.ndarray:
        """The rows in whose lemma or form `search` finds something."""
        lemmas = np.zeros(len(self.lemmas.dictionary), bool)
        lemmas[search(self.lemmas.dictionary)] = True
        rows = lemmas[np.asarray(self.lemmas.indices)]
        rows[search(self.forms)] = True
        return np.flatnonzero(rows)

    def bundle(self, row: int) -> str:
        return self.bundles.distinct[self.bundles.ids[row]]

    def form(self, row: int) -> str:
        return spelled_out(self.forms[row].as_py())

    def key(self, row: int) -> str:
        return f"{spelled_out(self.lemmas[row].as_py())} {self.bundle(row)}{self._cell(row)}"

    def _cell(self, row: int) -> str:
        return "" if self.cells is None else f" ({self.cells.iloc[row]})"

    def triple(self, row: int) -> str:
        return f"{spelled_out(self.lemmas[row].as_py())} {self.form(row)} {self.bundle(row)}{self._cell(row)}"

    def found(
        self, kind: str, rows: np.ndarray, describe: Callable[[int], str] | None = None
    ) -> list[Finding]:
        return found(kind, self.path, self.lines, rows, describe or self.triple)

    def filled_forms(self) -> np.ndarray:
        return np.flatnonzero(pc.binary_length(self.forms))

    def empty_forms(self) -> np.ndarray:
        return np.flatnonzero(np.asarray(pc.binary_length(self.forms)) == 0)


def word_faults(file: Loaded, segments: bool) -> list[Finding]:
    invisible = set(filter(words.is_invisible, file.alphabet))
    empty = file.empty_forms()
    return [
        *file.found(
            "invisible_character", file.rows_with(lambda column: words.containing(column, invisible))
        ),
        *file.found("edge_space", file.rows_with(words.with_edge_spaces)),
        *file.found("placeholder", words.placeholders(file.lemmas, file.forms)),
        *file.found("empty_form", empty if len(empty) < len(file.forms) else empty[:0], file.key),
        *file.found("not_nfc", file.rows_with(words.not_nfc)),
        *file.found("annotation", _annotated(file)),
        *file.found("markup", _with_markup(file)),
        *file.found("shared_form", _shared_forms(file)),
        *(_segment_faults(file) if segments else _spacing_faults(file)),
    ]


def _spacing_faults(file: Loaded) -> list[Finding]:
    if words.look_segmented(file.lemmas.dictionary):
        return file.found("spaced_words", np.zeros(1, np.int64))
    return file.found("prose", _prose(file))


def _segment_faults(file: Loaded) -> list[Finding]:
    written = pa.concat_arrays([file.lemmas.dictionary, file.forms])
    counts = pc.value_counts(pc.utf8_split_whitespace(written).flatten()).to_pylist()
    joined = {each["values"] for each in counts if each["counts"] == 1 and _letters(each["values"]) > 2}
    return [
        *file.found("segment_spacing", file.rows_with(lambda column: words.matching(column, r"\S  +\S"))),
        *file.found("unsegmented", file.rows_with(lambda column: words.with_segments(column, joined))),
    ]


def _letters(segment: str) -> int:
    """Without the marks of length, tone and the like."""
    return sum(unicodedata.category(character) in ("Ll", "Lu", "Lo") for character in segment)


def _shared_forms(file: Loaded) -> np.ndarray:
    """Wiktionary's `uncountable` is the plural of thousands of nouns. A large file is sampled for such."""
    step = 1 + len(file.forms) // _SAMPLED_ROWS
    counts = pc.value_counts(file.forms[::step])
    repeated = counts.field("values").filter(pc.greater_equal(counts.field("counts"), _MANY_LEMMAS))
    rows = np.flatnonzero(pc.is_in(file.forms, repeated.filter(pc.match_substring_regex(repeated, r"\pL"))))
    pairs = pd.DataFrame(
        {"form": pd.array(file.forms.take(rows), "str"), "lemma": np.asarray(file.lemmas.indices)[rows]}
    )
    distinct = pairs.drop_duplicates()
    distinct = distinct[distinct.groupby("form")["lemma"].transform("size") >= _MANY_LEMMAS]
    lemmas = file.lemmas.dictionary.take(distinct["lemma"].to_numpy()).to_pylist()
    alike = [
        LCSseq.similarity(lemma, form) * 2 >= len(lemma)
        for lemma, form in zip(lemmas, distinct["form"], strict=True)
    ]
    share = distinct.assign(alike=alike).groupby("form")["alike"].mean()
    return rows[pairs["form"].isin(share.index[share < 0.75])]


def _prose(file: Loaded) -> np.ndarray:
    """Forms with far more words than their lemma, or with several more and a sentence's ending."""
    if " " not in file.alphabet:
        return np.zeros(0, np.int64)
    lemma_spaces = np.asarray(pc.count_substring(file.lemmas.dictionary, " "))[
        np.asarray(file.lemmas.indices)
    ]
    more = np.asarray(pc.count_substring(file.forms, " ")) - lemma_spaces
    wordy = np.flatnonzero(more >= 3)
    return np.union1d(
        np.flatnonzero(more >= _PROSE_WORDS), wordy[words.matching(file.forms.take(wordy), "[.!?:] *$")]
    )


def _with_markup(file: Loaded) -> np.ndarray:
    """A mark that both lemma and form have is spelling, as in C#."""
    marks = file.alphabet.intersection(_MARKUP)
    if not marks:
        return np.zeros(0, np.int64)
    in_lemma = np.isin(np.asarray(file.lemmas.indices), words.containing(file.lemmas.dictionary, marks))
    rows = np.setxor1d(np.flatnonzero(in_lemma), words.containing(file.forms, marks))
    return np.setdiff1d(rows, file.empty_forms())


def _annotated(file: Loaded) -> np.ndarray:
    rows = words.containing(file.forms, file.alphabet.intersection(_ANNOTATION))
    in_lemma = np.isin(
        np.asarray(file.lemmas.indices)[rows], words.containing(file.lemmas.dictionary, _ANNOTATION)
    )
    return rows[~in_lemma]


def tag_faults(file: Loaded) -> list[Finding]:
    findings = []
    tests: dict[str, Callable[[str], str | None]] = {
        "unbalanced_tags": lambda bundle: None if tags.is_balanced(bundle) else bundle,
        "conflicting_features": _conflict,
        "no_part_of_speech": _without_part_of_speech,
        "untidy_tags": _untidy,
        "tag_order": _out_of_order,
    }
    for kind, test in tests.items():
        findings += bundle_finding(kind, file, list(map(test, file.bundles.distinct)))
    if unknown := unknown_features(file.bundles.distinct, file.bundles):
        rows = sum(
            count
            for bundle, count in zip(file.bundles.distinct, file.bundles.rows, strict=True)
            if tags.unknown_features(bundle)
        )
        examples = tuple(Example(feature.line, str(feature)) for feature in unknown[:MOST_EXAMPLES])
        findings.append(Finding("unknown_feature", file.path, rows, examples))
    return findings


def bundle_finding(kind: str, file: Loaded, faults: list[str | None]) -> list[Finding]:
    """One example for each distinct bundle that has a fault, at its first line."""
    bundles = zip(faults, file.bundles.first_lines, file.bundles.rows, strict=True)
    faulty = [(Example(line, fault), rows) for fault, line, rows in bundles if fault is not None]
    examples = tuple(example for example, _ in faulty[:MOST_EXAMPLES])
    return [Finding(kind, file.path, sum(rows for _, rows in faulty), examples)] if faulty else []


def _conflict(bundle: str) -> str | None:
    listed = tags.features(tags.canonical(bundle))
    values = defaultdict(list)
    for feature in listed:
        name = schema.dimension(feature)
        if name in _EXCLUSIVE and "(" not in feature and feature not in _MODIFIERS:
            values[name].append(feature)
    for name, several in values.items():
        if len(several) > 1:
            return f"{bundle}: {' and '.join(several)} are both {name}"
    return f"{bundle}: a feature is repeated" if len(set(listed)) < len(listed) else None


def _without_part_of_speech(bundle: str) -> str | None:
    name = tags.part_of_speech(bundle)
    return (
        None if schema.dimension(schema.USUAL_SPELLING.get(name, name)) == schema.PART_OF_SPEECH else bundle
    )


def _untidy(bundle: str) -> str | None:
    cleaned = ";".join(tags.features(bundle))
    is_label = tags.expanded(bundle) != tags.features(bundle)
    return None if cleaned == bundle or is_label else f"{spelled_out(bundle)} is {cleaned}"


def _out_of_order(bundle: str) -> str | None:
    canonical = tags.canonical(bundle)
    ordered = (
        canonical == ";".join(tags.features(bundle)) or ";" not in bundle or tags.unknown_features(bundle)
    )
    return None if ordered else f"{bundle} is {canonical}"


def name_character(character: str) -> str:
    return f"{spelled_out(character)} (U+{ord(character):04X} {unicodedata.name(character, 'unnamed')})"
