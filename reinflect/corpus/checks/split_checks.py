"""Faults that show when rows are compared: repeats, leaks, covered against gold, and what train lacks."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reinflect.corpus import tags, words
from reinflect.corpus.checks.file_checks import Loaded, bundle_finding, name_character
from reinflect.corpus.checks.findings import MOST_EXAMPLES, Example, Finding, Summary
from reinflect.corpus.keys import OVERLAPS, overlap, repeats


@dataclass(frozen=True)
class Keyed:
    """A file whose rows have numbers for their lemma and bundle, shared with the files it is compared to."""

    file: Loaded
    keys: np.ndarray
    bundles: list[str]  # a key is lemma * len(bundles) + bundle


def keyed(files: Sequence[Loaded], as_scored: bool = False) -> list[Keyed]:
    """Keys as `prepare` compares them, or more strictly as `eval` does."""
    lemmas = pa.concat_arrays([file.lemmas.dictionary for file in files])
    tidied = pc.utf8_trim(lemmas, " ") if as_scored else words.tidy(lemmas)
    lemma_ids = np.asarray(words.nfc(tidied).dictionary_encode().indices)
    normal = tags.bundle_key if as_scored else tags.canonical
    numbers: dict[str, int] = {}
    bundle_ids = [
        [numbers.setdefault(normal(b), len(numbers)) for b in file.bundles.distinct] for file in files
    ]
    result, start = [], 0
    for file, own in zip(files, bundle_ids, strict=True):
        keys = lemma_ids[start:].astype(np.int64)[np.asarray(file.lemmas.indices)] * len(numbers)
        keys += np.array(own)[file.bundles.ids]
        result.append(Keyed(file, keys, list(numbers)))
        start += len(file.lemmas.dictionary)
    return result


def repeated_rows(parts: Sequence[Keyed]) -> list[Finding]:
    """Duplicates and conflicts within files that are read as one."""
    forms = parts[0].file.forms if len(parts) == 1 else pa.concat_arrays([part.file.forms for part in parts])
    keys = parts[0].keys if len(parts) == 1 else np.concatenate([part.keys for part in parts])
    repeated = repeats(keys, forms, np.flatnonzero(pc.binary_length(forms)))
    starts = np.cumsum([0, *(len(part.keys) for part in parts)])
    kinds = {
        "duplicate": repeated.duplicate,
        "conflicting_forms": repeated.conflicting & ~repeated.duplicate & (repeated.rows != repeated.first),
    }
    findings = []
    for kind, chosen in kinds.items():
        for part, start, end in zip(parts, starts, starts[1:], strict=False):
            own = np.flatnonzero(chosen & (repeated.rows >= start) & (repeated.rows < end))
            examples = []
            for at in own[np.argsort(repeated.rows[own])[:MOST_EXAMPLES]]:
                row, which = (
                    int(repeated.rows[at] - start),
                    np.searchsorted(starts, repeated.first[at], "right") - 1,
                )
                other, first = parts[which].file, int(repeated.first[at] - starts[which])
                place = (
                    f"line {other.lines[first]}"
                    if other is part.file
                    else f"{other.path}:{other.lines[first]}"
                )
                text = f"{part.file.triple(row)}; {place} has {other.form(first)}"
                examples.append(Example(int(part.file.lines[row]), text))
            findings += [Finding(kind, part.file.path, len(own), tuple(examples))] if examples else []
    return findings


def positions_in(keys: np.ndarray, known: np.ndarray) -> np.ndarray:
    """For each key, the first position where `known` has it, or -1."""
    return np.asarray(pc.index_in(keys, pa.array(known)).fill_null(-1))


def leaks(earlier: Keyed, later: Keyed) -> list[Finding]:
    there = positions_in(later.keys, earlier.keys)
    return later.file.found(
        "leak",
        np.flatnonzero(there >= 0),
        lambda row: f"{later.file.key(row)} is also at {earlier.file.path}:{earlier.file.lines[there[row]]}",
    )


def covered_against_gold(covered: Loaded, gold: Loaded) -> list[Finding]:
    asked, answered = (part.keys for part in keyed([covered, gold], as_scored=True))
    only_gold, only_covered = positions_in(answered, asked) < 0, positions_in(asked, answered) < 0
    # In files of one length, two rows without a partner in the same place are one corrupted row.
    aligned = len(asked) == len(answered)
    paired = only_gold & only_covered if aligned else np.zeros(len(answered), bool)

    def describe(row: int) -> str:
        if paired[row]:
            return f"{gold.key(row)}, but {covered.path}:{covered.lines[row]} has {covered.key(row)}"
        return f"{gold.key(row)} is not in {covered.path}"

    findings = gold.found("covered_mismatch", np.flatnonzero(only_gold), describe)
    unanswered = np.flatnonzero(only_covered & ~paired if aligned else only_covered)
    findings += covered.found(
        "covered_mismatch", unanswered, lambda row: f"{covered.key(row)} is not in {gold.path}"
    )
    if not findings and not aligned:
        text = f"{len(asked):,} rows, and {gold.path} has {len(answered):,}"
        return [
            Finding("covered_mismatch", covered.path, abs(len(asked) - len(answered)), (Example(None, text),))
        ]
    return findings or covered.found("covered_order", np.flatnonzero(asked != answered), covered.key)


def absent_from_train(train: Loaded, held_out: Loaded, segments: bool) -> list[Finding]:
    seen = set(map(tags.canonical, train.bundles.distinct))
    unseen = [
        None if tags.canonical(bundle) in seen else f"{bundle} is not in {train.path}"
        for bundle in held_out.bundles.distinct
    ]
    findings = bundle_finding("unseen_bundle", held_out, unseen)
    if segments:
        strangers = _segments(held_out) - _segments(train)
        rows = held_out.rows_with(lambda column: words.with_segments(column, strangers))
    else:
        strangers = held_out.alphabet - train.alphabet
        rows = held_out.rows_with(lambda column: words.containing(column, strangers))
    examples: dict[str, Example] = {}
    for row in rows[: 10 * MOST_EXAMPLES].tolist():
        texts = held_out.lemmas[row].as_py(), held_out.forms[row].as_py()
        for symbol in sorted(strangers.intersection(" ".join(texts).split() if segments else "".join(texts))):
            if symbol not in examples:
                name = words.spelled_out(symbol) if segments else name_character(symbol)
                examples[symbol] = Example(int(held_out.lines[row]), f"{name} is not in {train.path}")
    if examples:
        kind = "unseen_segment" if segments else "unseen_character"
        findings.append(Finding(kind, held_out.path, len(rows), (*examples.values(),)[:MOST_EXAMPLES]))
    return findings


def _segments(file: Loaded) -> set[str]:
    return words.segment_inventory(file.lemmas.dictionary) | words.segment_inventory(file.forms)


def summarise(name: str, splits: dict[str, list[Keyed]]) -> Summary:
    """Rows and lemmas by part of speech, like Table 2 of the 2021 paper."""
    parts = [part for split in splits.values() for part in split]
    bundles = parts[0].bundles
    names, kind_of_bundle = np.unique(
        [tags.part_of_speech(bundle) for bundle in bundles], return_inverse=True
    )
    rows, pairs = np.zeros(len(bundles), np.int64), []
    for part in parts:
        lemma, bundle = np.divmod(part.keys, len(bundles))
        rows += np.bincount(bundle, minlength=len(bundles))
        pairs.append(pc.unique(lemma * len(names) + kind_of_bundle[bundle]))
    lemma, kind = np.divmod(np.asarray(pc.unique(pa.concat_arrays(pairs))), len(names))
    counts = zip(
        names.tolist(),
        np.bincount(kind_of_bundle, rows),
        np.bincount(kind, minlength=len(names)),
        strict=True,
    )
    by_kind = {
        name: {"rows": int(n), "lemmas": int(m)}
        for name, n, m in sorted(counts, key=lambda c: -c[1])
        if n and name != tags.NO_PART_OF_SPEECH
    }
    sizes = {split: sum(len(part.keys) for part in own) for split, own in splits.items()}
    seen = _overlap(splits["train"][0], splits["test"][0]) if {"train", "test"} <= splits.keys() else None
    return Summary(name, sizes, len(pc.unique(lemma)), int(np.count_nonzero(rows)), by_kind, seen)


def _overlap(train: Keyed, test: Keyed) -> dict[str, int]:
    seen, asked = (np.divmod(part.keys, len(part.bundles)) for part in (train, test))
    lemma, bundle = (np.isin(wanted, known) for wanted, known in zip(asked, seen, strict=True))
    counts = np.bincount(overlap(lemma, bundle), minlength=len(OVERLAPS)).tolist()
    return dict(zip(OVERLAPS, counts, strict=True))
