"""The parts of a test set that are scored on their own.

One record in SLICES gives a slice its JSON, its tables, its filter on the page and its name in the help.
The help imports this module, so it must not import pandas.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from reinflect.corpus.tags import qualified_features
lazy from reinflect.scoring.marking.traits import Traits

type _Assignment = Callable[[Traits], Any]  # as a field's annotation, this would import Traits at once


@dataclass(frozen=True)
class Slice:
    name: str
    column: str  # of the judged items, and of errors.tsv
    meaning: str
    # Each item's position in `values`, or -1 outside the slice. Without `values`, a pandas Categorical.
    assign: _Assignment
    values: Mapping[str, str] = field(default_factory=dict)  # each with the words that follow "where"
    needs: str = ""  # "train" or "references": without them, the slice is n/a
    contrasts: bool = False  # whether `slice_gaps` sets its values against each other
    per_language: bool = False  # its values mean different things in different languages
    parts: Callable[[str], Iterable[str]] | None = None  # splits `column` into values that overlap

    def described(self, value: str) -> str:
        return self.values.get(value, f"the {self.name} is {value}")


_RECORDS = (
    Slice(
        "lemma",
        "lemma_seen",
        "Whether the lemma is in train. Dev does not count.",
        lambda items: items.first_if(items.lemma_seen),
        {"seen": "the lemma is seen in train", "unseen": "the lemma is unseen in train"},
        needs="train",
        contrasts=True,
    ),
    Slice(
        "overlap",
        "overlap",
        "Which of the lemma and the whole bundle are in train.",
        lambda items: items.overlap,
        {
            "both": "train has lemma and bundle",
            "lemma": "train has only the lemma",
            "features": "train has only the bundle",
            "neither": "train has neither lemma nor bundle",
        },
        needs="train",
        contrasts=True,
    ),
    Slice(
        "pattern",
        "pattern",
        "Whether train has the item's pattern with the same bundle. A pattern is what changes from lemma to "
        "form, with numbers for what stays: understand, understood is 1an2, 1oo2.",
        lambda items: items.first_if(items.pattern_seen),
        {"seen": "the pattern is seen in train", "unseen": "the pattern is unseen in train"},
        needs="train",
        contrasts=True,
    ),
    Slice(
        "multiword",
        "multiword",
        "Lemmas of several words, by whether train has their pattern.",
        lambda items: items.first_if(items.pattern_seen, among=items.is_multiword),
        {
            "seen": "the lemma has several words and the pattern is seen in train",
            "unseen": "the lemma has several words and the pattern is unseen in train",
        },
        needs="train",
        contrasts=True,
    ),
    Slice(
        "hardest",
        "hardest",
        "Whether every reference system gets the item wrong.",
        lambda items: items.first_if(items.all_failed),
        {"all_failed": "no reference system is right", "other": "some reference system is right"},
        needs="references",
    ),
    Slice("pos", "pos", "The part of speech.", lambda items: items.parts_of_speech),
    Slice(
        "bundle", "bundle", "The whole bundle of features.", lambda items: items.bundles, per_language=True
    ),
    Slice(
        "feature",
        "bundle",
        "One feature of the bundle. An item counts under each of its features.",
        lambda items: items.bundles,
        per_language=True,
        parts=qualified_features,
    ),
)
SLICES = {record.name: record for record in _RECORDS}
