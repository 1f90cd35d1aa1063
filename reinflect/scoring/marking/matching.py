"""Joining one system's predictions to the gold rows, and marking them right or wrong."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cpdist

from reinflect.arrays import Flags, Integers
from reinflect.corpus import words
from reinflect.corpus.predictions.toolkits import ALMOST_NONE
from reinflect.errors import ReinflectError
from reinflect.scoring.marking.rules import Keys, Rule, positions_in


@dataclass(frozen=True)
class Marks:
    """One system on one language. Only the forms that differ from the gold text are kept."""

    differing: Integers  # positions among the items
    forms: pa.LargeStringArray  # of those items, as is `distance`
    distance: Integers
    rows: Integers  # of the predictions, for each item; -1 where it has none
    extra: Integers  # rows of the predictions that have no gold key

    @property
    def missing(self) -> Integers:
        return np.flatnonzero(self.rows < 0)

    @property
    def wrong(self) -> Integers:
        return self.differing[self.distance > 0]


class AnswerKey:
    """The gold rows under one rule. `asked` marks those to be scored, and `kept` lists the items among them.

    A key is one item, and any of its forms is right. Under the exact rule, each distinct row is an item.
    """

    def __init__(self, gold: pd.DataFrame, asked: Flags, rule: Rule):
        self.gold, self.asked, self.rule = gold, asked, rule
        self.keys = Keys(gold, rule)
        self.lemmas, self.gold_forms, self.tags = (
            words.column(gold, name) for name in ("lemma", "form", "tags")
        )
        marked = np.zeros(0, np.int64) if rule.exact else words.placeholders(self.lemmas, self.gold_forms)
        self.placeholders = marked[asked[marked]]
        self.answered = np.setdiff1d(np.flatnonzero(asked), self.placeholders, assume_unique=True)
        self._has_repeats = len(pd.unique(self.keys.codes)) < len(gold)
        self.kept = self.answered
        if self._has_repeats:
            rows = pd.DataFrame({"key": self.keys.codes, "form": gold["form"].array if rule.exact else ""})
            self.kept = self.answered[~rows.iloc[self.answered].duplicated().to_numpy()]
        self.forms = self._items_of(self.gold_forms)

    def _items_of(self, column: pa.LargeStringArray) -> pa.LargeStringArray:
        return column if len(self.kept) == len(column) else column.take(self.kept)

    @cached_property
    def _repeats(self) -> tuple[Integers, Flags]:
        """For each item, how many earlier gold rows have its key, and whether any other row does."""
        if not self._has_repeats:
            return np.zeros(len(self.kept), np.int64), np.zeros(len(self.kept), bool)
        codes = pd.Series(self.keys.codes)
        earlier = codes.groupby(codes).cumcount().to_numpy()
        return earlier[self.kept], codes.duplicated(keep=False).to_numpy()[self.kept]

    @cached_property
    def alternatives(self) -> dict[int, set[str]]:
        """The accepted forms of the items that have several."""
        if self.rule.exact or len(self.kept) == len(self.answered):
            return {}
        item_of = positions_in(pa.array(self.keys.codes[self.answered]), pa.array(self.keys.codes[self.kept]))
        shared = np.bincount(item_of)[item_of] > 1
        forms = self.rule.normal(self.gold_forms.take(self.answered[shared])).to_pylist()
        accepted: dict[int, set[str]] = {}
        for item, form in zip(item_of[shared].tolist(), forms, strict=True):
            accepted.setdefault(item, set()).add(form)
        return {item: forms for item, forms in accepted.items() if len(forms) > 1}

    def join(self, predicted: pd.DataFrame, place: str | None = None) -> tuple[Integers, Integers]:
        """Each item's row of `predicted`, or -1, and the rows that belong to no gold key.

        Given the `place` that the predictions came from, a join that cannot be trusted is an error.
        """
        lemmas, tags = words.column(predicted, "lemma"), words.column(predicted, "tags")
        if self.lemmas.equals(lemmas) and self.tags.equals(tags):
            return self.kept, self.kept[:0]
        codes = self.keys.of(predicted)
        order = np.argsort(codes, kind="stable")
        wanted, ordered = self.keys.codes[self.kept], codes[order]
        starts, ends = (np.searchsorted(ordered, wanted, side) for side in ("left", "right"))
        earlier, repeated = self._repeats
        rows = np.where(ends > starts, order[np.minimum(starts + earlier, ends - 1)], -1)
        extra = np.flatnonzero(positions_in(pa.array(codes), pa.array(self.keys.codes)) < 0)
        if place is not None:
            if len(twice := np.flatnonzero((ends - starts > 1) & ~repeated)):
                self._refuse_conflicts(predicted, codes, wanted[twice], place)
            self._refuse_mismatch(predicted, int((rows >= 0).sum()), place)
        return rows, extra

    def mark(self, predicted: pd.DataFrame, place: str | None = None) -> Marks:
        rows, extra = self.join(predicted, place)
        forms = words.column(predicted, "form")
        if rows is self.kept:
            forms = self._items_of(forms)
        else:
            forms = forms.take(pa.array(rows, mask=rows < 0)).fill_null("")
        differing = np.asarray(pc.indices_nonzero(pc.not_equal(forms, self.forms)), dtype=np.int64)
        forms = forms.take(differing)
        given, gold = (self.rule.normal(side).to_pylist() for side in (forms, self.forms.take(differing)))
        distance = cpdist(given, gold, scorer=Levenshtein.distance, dtype=np.int64) if given else differing
        if self.alternatives:
            for at in np.flatnonzero(np.isin(differing, list(self.alternatives))).tolist():
                accepted = self.alternatives[differing[at]]
                if given[at] in accepted:
                    distance[at] = 0
                else:
                    distance[at] = min(Levenshtein.distance(given[at], form) for form in accepted)
        return Marks(differing, forms, distance, rows, extra)

    @cached_property
    def _opposite(self) -> AnswerKey:
        return AnswerKey(self.gold, self.asked, self.rule.opposite)

    def right_by_opposite_rule(self, predicted: pd.DataFrame, marks: Marks) -> int:
        """How many items would be right under the exact rule if this is the default, and the reverse."""
        one_to_one = (
            len(self.kept) == len(self.gold) and len(predicted) == len(marks.extra) + (marks.rows >= 0).sum()
        )
        if self.rule != Rule() or not one_to_one:
            return len(self._opposite.kept) - len(self._opposite.mark(predicted).wrong)
        # Then the exact rule has the same items, and can only reject what this one accepts.
        right = np.ones(len(self.kept), dtype=bool)
        right[marks.differing] = False
        if marks.rows is not self.kept:
            for name, own in ("lemma", self.lemmas), ("tags", self.tags):
                right &= np.asarray(pc.equal(words.column(predicted, name).take(marks.rows.clip(0)), own))
        return int(right.sum())

    def first_right_ranks(self, lists: pd.DataFrame, marks: Marks) -> Integers:
        """For each item, the rank of the first right form in its n-best list, or 0."""
        columns = ["key", "form"]
        offered = lists.assign(key=self.keys.of(lists), form=self._normal_forms(lists))
        accepted = pd.DataFrame({"key": self.keys.codes, "form": self._normal_forms(self.gold)})
        hits = offered.merge(accepted.iloc[self.answered], on=columns)
        by = columns if self.rule.exact else columns[:1]
        later = hits[hits["rank"] > 1].groupby(by)["rank"].min()
        found = accepted.iloc[self.kept].join(later, on=by)["rank"].fillna(0).to_numpy(np.int64)
        ranks = np.ones(len(self.kept), np.int64)
        ranks[marks.wrong] = found[marks.wrong]
        return ranks

    def _normal_forms(self, table: pd.DataFrame) -> pd.api.extensions.ExtensionArray:
        return pd.array(self.rule.normal(words.column(table, "form")), dtype="str")

    def _refuse_conflicts(self, predicted: pd.DataFrame, codes: Integers, keys: Integers, place: str) -> None:
        rows = predicted.assign(key=codes)[np.isin(codes, keys)]
        rows = rows.assign(normal=self._normal_forms(rows)).drop_duplicates(["key", "normal"])
        if len(later := rows[rows.duplicated("key")]):
            second = later.iloc[0]
            first = rows[rows["key"] == second["key"]].iloc[0]
            raise ReinflectError(
                f"predicts '{second['form']}' for {second['lemma']} ({second['tags']}), but line "
                f"{first['line']} predicts '{first['form']}'. Keep one form for each lemma and bundle, "
                "or give an n-best list a column of ranks or scores",
                place,
                int(second["line"]),
            )

    def _refuse_mismatch(self, predicted: pd.DataFrame, matched: int, place: str) -> None:
        possible = min(len(self.kept), len(predicted))
        if 2 * matched >= possible:
            return

        def matching(table: pd.DataFrame, rule: Rule) -> int:
            keys = Keys(self.gold, rule)
            return int(np.isin(keys.of(table), keys.codes).sum())

        lemmas, bundles = self.keys.parts(predicted)
        first, gold = predicted.iloc[0], self.gold.iloc[0]
        half, caseless = possible / 2, Rule(ignore_case=True)
        if matching(predicted.assign(lemma=predicted["form"]), self.rule) > max(2 * matched, half):
            why = "The lemma and form columns seem to be swapped; write lemma, form, tags"
        elif matched >= ALMOST_NONE * possible:
            return
        elif self.rule.exact and matching(predicted, self.rule.opposite) > half:
            why = "They differ in tag order, edge spaces or Unicode normalisation; score without `exact=True`"
        elif not self.rule.ignore_case and matching(predicted, caseless) > half > matching(predicted, Rule()):
            why = "The lemmas differ in case; see `ignore_case=True`"
        elif np.mean(bundles >= 0) < 0.5:
            why = f"The tags differ: '{first['tags']}' here, '{gold['tags']}' in gold. Write gold's own tags"
        elif np.mean(lemmas >= 0) < 0.5:
            why = (
                f"The lemmas differ: '{first['lemma']}' here, '{gold['lemma']}' in gold. "
                "Check the language, and the split (dev or test)"
            )
        else:
            why = "The lemmas are asked for in other cells. Check the split (dev or test)"
        raise ReinflectError(
            f"only {matched:,} of its {len(predicted):,} rows match a gold key (lemma and tags). {why}", place
        )
