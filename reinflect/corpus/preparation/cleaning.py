"""From one language's raw rows to one row per key, in an order that does not depend on the file's."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from reinflect.corpus import schema, tags, words
from reinflect.corpus.keys import ranks, repeats
from reinflect.corpus.left_out import LeftOut
from reinflect.corpus.retagging import Bundles, merged_spellings, retag
from reinflect.corpus.tables.reader import Reading, Source, read_table, source_name
from reinflect.errors import ReinflectError

DEFAULT_PARTS_OF_SPEECH = ("V", "V.PTCP", "V.CVB", "V.MSDR", "N", "ADJ")


@dataclass(frozen=True)
class Lexicon:
    """Rows as numbers into the sorted distinct lemmas and bundles."""

    lemmas: pa.LargeStringArray
    bundles: pa.LargeStringArray
    lemma_ids: np.ndarray
    bundle_ids: np.ndarray
    forms: pa.LargeStringArray

    def table(self, rows: np.ndarray) -> pd.DataFrame:
        columns = {
            "lemma": self.lemmas.take(self.lemma_ids[rows]),
            "form": self.forms.take(rows),
            "tags": self.bundles.take(self.bundle_ids[rows]),
        }
        return pd.DataFrame({name: pd.array(cells, dtype="str") for name, cells in columns.items()})

    def keys(self) -> np.ndarray:
        return self.lemma_ids.astype(np.int64) * len(self.bundles) + self.bundle_ids


@dataclass(frozen=True)
class Cleaned:
    lexicon: Lexicon
    kept: np.ndarray  # rows, sorted by key
    unfilled: np.ndarray  # rows whose key has no form anywhere, sorted by key
    dropped: dict[str, int]  # rows, by reason
    ambiguous: pd.DataFrame  # the rows of the keys with several forms
    notes: dict[str, object]  # for the manifest
    left_out: list[LeftOut]  # by the reader


def clean(
    sources: Sequence[Source],
    reading: Reading,
    renames: Mapping[str, str],
    parts_of_speech: Sequence[str] | None,
    *,
    strict: bool,
    segments: bool,
) -> Cleaned:
    tidy = words.tidy_segments if segments else words.tidy
    lexicon, notes, left_out = _lexicon(sources, reading, renames, strict, tidy)
    keys = lexicon.keys()
    alive = np.ones(len(keys), bool)
    dropped: dict[str, int] = {}

    def drop(reason: str, rows: np.ndarray) -> np.ndarray:
        rows = rows[alive[rows]]
        alive[rows] = False
        dropped[reason] = len(rows)
        return rows

    empty = drop("empty_form", np.flatnonzero(np.asarray(pc.binary_length(lexicon.forms)) == 0))
    lemmas = pa.DictionaryArray.from_arrays(lexicon.lemma_ids, lexicon.lemmas)
    marked = drop("placeholder", words.placeholders(lemmas, lexicon.forms))
    # A question mark asks for the form; a dash says that there is none.
    empty = np.concatenate([empty, marked[words.matching(lexicon.forms.take(marked), "[?]")]])
    unfilled = empty[~np.isin(keys[empty], keys[alive])] if len(empty) else empty
    unfilled = unfilled[np.unique(keys[unfilled], return_index=True)[1]]
    repeated = repeats(keys, lexicon.forms, np.flatnonzero(alive))
    agreeing = _all_but_one_spelling(repeated.rows[~repeated.conflicting], keys, lexicon.forms)
    drop("duplicate", np.concatenate([agreeing, repeated.rows[repeated.duplicate & repeated.conflicting]]))
    ambiguous = lexicon.table(drop("ambiguous", repeated.rows[repeated.conflicting]))
    wanted = np.array([_is_wanted(bundle, parts_of_speech) for bundle in lexicon.bundles.to_pylist()])
    drop("part_of_speech", np.flatnonzero(~wanted[lexicon.bundle_ids]))
    kept = np.flatnonzero(alive)
    return Cleaned(lexicon, kept[np.argsort(keys[kept])], unfilled, dropped, ambiguous, notes, left_out)


def _all_but_one_spelling(rows: np.ndarray, keys: np.ndarray, forms: pa.LargeStringArray) -> np.ndarray:
    """Of rows with one key and one form under NFC, the last in byte order stays, wherever it stood."""
    if len(words.not_nfc(forms.take(rows))):
        order = pc.sort_indices(
            pa.table({"key": keys[rows], "form": forms.take(rows)}),
            [("key", "ascending"), ("form", "ascending")],
        )
        rows = rows[np.asarray(order)]
    return rows[:-1][np.diff(keys[rows]) == 0]


def _is_wanted(bundle: str, parts_of_speech: Sequence[str] | None) -> bool:
    name = tags.part_of_speech(bundle)
    name = schema.USUAL_SPELLING.get(name, name) if name not in (parts_of_speech or ()) else name
    if parts_of_speech is None:  # a user's own tag set is not to be thrown away unasked
        listed = name in DEFAULT_PARTS_OF_SPEECH or name.startswith("V.")
        return listed or schema.dimension(name) != schema.PART_OF_SPEECH
    return "ALL" in parts_of_speech or name in parts_of_speech


def _lexicon(
    sources: Sequence[Source],
    reading: Reading,
    renames: Mapping[str, str],
    strict: bool,
    tidy: Callable[[pa.LargeStringArray], pa.LargeStringArray],
) -> tuple[Lexicon, dict[str, object], list[LeftOut]]:
    lemmas: list[pa.LargeStringArray] = []
    lemma_ids, forms, bundle_ids = [], [], []
    given: list[str] = []
    canonical: list[str] = []
    unknown: dict[str, str | None] = {}
    tidied, left_out = 0, []
    for source in sources:
        name, read = source_name(source), read_table(source, reading, need_forms=False)
        table = read.rows
        left_out += read.left_out
        bundles, encoded = Bundles.of(table), words.column(table, "lemma").dictionary_encode()
        form, lines = words.column(table, "form"), table["line"].to_numpy()
        del table, read
        retagged, strangers, _ = retag(bundles, renames, name, strict)
        unknown |= {feature.feature: feature.suggestion for feature in strangers}
        bundle_ids.append(bundles.ids + len(given))
        given += bundles.distinct
        canonical += retagged
        ids = np.asarray(encoded.indices)
        lemma_ids.append(ids + sum(map(len, lemmas)))
        lemmas.append(tidy(encoded.dictionary))
        forms.append(tidy(form))
        if (void := np.asarray(pc.binary_length(lemmas[-1])) == 0).any():
            raise ReinflectError(
                "the lemma has only invisible characters", name, int(lines[void[ids].argmax()])
            )
        changed = np.asarray(pc.not_equal(lemmas[-1], encoded.dictionary))[ids]
        tidied += int((changed | np.asarray(pc.not_equal(forms[-1], form))).sum())
    lemma_rank, distinct_lemmas = _rank_under_nfc(pa.concat_arrays(lemmas))
    bundle_rank, distinct_bundles = ranks(pa.array(canonical, pa.large_string()))
    lexicon = Lexicon(
        distinct_lemmas,
        distinct_bundles,
        lemma_rank[np.concatenate(lemma_ids)],
        bundle_rank[np.concatenate(bundle_ids)],
        forms[0] if len(forms) == 1 else pa.concat_arrays(forms),
    )
    spellings = dict(zip(given, canonical, strict=True))
    merged = merged_spellings(list(spellings), list(spellings.values()))
    notes = {
        "tidied_rows": tidied,
        "unknown_features": dict(sorted(unknown.items())),
        "merged_bundles": merged,
    }
    return lexicon, notes, left_out


def _rank_under_nfc(lemmas: pa.LargeStringArray) -> tuple[np.ndarray, pa.LargeStringArray]:
    """Spellings of a lemma that are equal under NFC become one of them, so that they cannot leak."""
    rank, distinct = ranks(lemmas)
    composed = words.nfc(distinct)
    if composed is distinct:
        return rank, distinct
    group, groups = ranks(composed)
    chosen = np.zeros(len(groups), np.int64)
    np.maximum.at(chosen, group, np.arange(len(distinct)))
    return group[rank], distinct.take(chosen)
