"""One language's table of judged items. Every figure in every report is counted from these tables."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray
from pandas.api.extensions import ExtensionArray

from reinflect.corpus.predictions import read_predictions
from reinflect.corpus.tables.reader import Reading, Source, read, source_name
from reinflect.corpus.tables.writer import encode_rows
from reinflect.corpus.words import spelled_out
from reinflect.scoring.error_kinds import classify
from reinflect.scoring.inputs import TestSet, seed_group
from reinflect.scoring.labels import apply_labels
from reinflect.scoring.marking.attested import Attested
from reinflect.scoring.marking.consensus import count_agreeing
from reinflect.scoring.marking.matching import AnswerKey, Marks
from reinflect.scoring.marking.rules import Rule
from reinflect.scoring.marking.traits import Traits
from reinflect.scoring.slices import COLUMNS

_EXAMPLES = 3


@dataclass(frozen=True)
class Coverage:
    """How one system's rows met the gold rows."""

    missing: int
    extra: int
    missing_examples: list[str]
    extra_examples: list[str]
    correct_by_other_rule: int


@dataclass(frozen=True, eq=False)
class Judged:
    """Systems x items, stored sparsely: most predictions are the gold form, and need no row."""

    name: str
    language: str
    condition: str  # its training size, if the language has several
    split: int | None  # which of several seeded splits
    systems: list[str]
    items: pd.DataFrame  # lemma, tags, gold, paradigm, and a column for each slice
    correct: NDArray[np.bool_]  # systems x items
    # system and item (positions), prediction, correct, distance, error_class, error_kind, evidence, labelled
    departures: pd.DataFrame
    coverage: list[Coverage]
    train_size: int | None
    keys_in_train: int
    repeated_rows: int
    gold_digest: bytes
    train_digest: bytes

    @property
    def wrong(self) -> pd.DataFrame:
        return self.departures[~self.departures["correct"].to_numpy()]

    def item_rows(self, system: int) -> pd.DataFrame:
        """Every item as one system answered it."""
        own = np.flatnonzero(self.departures["system"].to_numpy() == system)
        size = len(self.items)
        # Each column is taken from what the gold form implies, followed by this system's departures.
        position = np.arange(size)
        position[self.departures["item"].to_numpy()[own]] = size + np.arange(len(own))
        forms = pd.concat([self.items["gold"], pd.Series(_text(self.departures["prediction"].iloc[own]))])
        columns = {
            "system": pd.array([self.systems[system]], dtype="str").take(np.zeros(size, np.intp)),
            "language": pd.array([self.name], dtype="str").take(np.zeros(size, np.intp)),
            **{name: self.items[name].array for name in ("lemma", "tags", "gold")},
            "prediction": forms.array.take(position),
            "correct": self.correct[system],
        }
        for name in ("error_class", "error_kind"):
            verdicts = self.departures[name].array[own]
            codes = np.concatenate([np.zeros(size, np.intp), verdicts.codes + 1])
            columns[name] = pd.array(["", *verdicts.categories], dtype="str").take(codes[position])
        return pd.DataFrame(columns, copy=False)

    def error_rows(self, wrong: pd.DataFrame | None = None) -> pd.DataFrame:
        """The wrong predictions, or the given ones of them, with their words, evidence and slices."""
        wrong = self.wrong if wrong is None else wrong
        items = self.items.iloc[wrong["item"].to_numpy()]
        columns = {
            "system": pd.array(self.systems, dtype="str").take(wrong["system"].to_numpy()),
            "language": pd.array([self.name], dtype="str").take(np.zeros(len(wrong), np.intp)),
            **{name: items[name].array for name in ("lemma", "tags", "gold")},
            **{name: _text(wrong[name]) for name in ("prediction", "error_class", "error_kind", "evidence")},
            "distance": wrong["distance"].to_numpy(),
            **{name: _text(items[name]) for name in COLUMNS.values() if name != "bundle"},
        }
        return pd.DataFrame(columns, copy=False)


def _text(column: pd.Series) -> ExtensionArray:
    """A categorical column as text, empty where it has no value."""
    return column.array.categories.astype("str").array.take(
        column.array.codes, allow_fill=True, fill_value=""
    )


def judge(
    test: TestSet,
    rule: Rule,
    reading: Reading,
    output_reading: Reading,
    references: Sequence[str],
    labels: Mapping[str, str],
) -> Judged:
    gold, answered = _read_gold(test.gold, reading)
    answers, other_answers = (AnswerKey(gold, answered, either) for either in (rule, rule.opposite))
    kept = answers.kept
    systems = list(test.predictions)
    correct = np.ones((len(systems), len(kept)), dtype=bool)
    marks, coverage = [], []
    for position, (system, source) in enumerate(test.predictions.items()):
        place = f"the predictions of {system}" if isinstance(source, pd.DataFrame) else source_name(source)
        predicted = read_predictions(source, gold, place, output_reading)
        marks.append(answers.mark(predicted, place))
        correct[position, marks[-1].wrong] = False
        by_other_rule = len(other_answers.kept) - len(other_answers.mark(predicted).wrong)
        coverage.append(_coverage(answers, predicted, marks[-1], by_other_rule))

    train = pd.concat([read(source, reading) for source in test.train]) if test.train else None
    training = None if train is None else Attested(train, rule)
    words = gold.iloc[kept].reset_index(drop=True)[["lemma", "tags", "form"]].rename(columns={"form": "gold"})
    traits = Traits(answers, training, _all_failed(correct, systems, references))
    departures = _departures(words, marks, correct, systems, training, rule)
    return Judged(
        name=test.name,
        language=test.language,
        condition=test.name.removeprefix(test.language).strip("-_"),
        split=None,
        systems=systems,
        items=words.assign(**traits.slice_columns(), paradigm=traits.paradigms),
        correct=correct,
        departures=apply_labels(departures, words, test.name, labels),
        coverage=coverage,
        train_size=None if train is None else len(train),
        keys_in_train=0 if training is None else int(traits.key_seen.sum()),
        repeated_rows=len(answers.answered) - len(kept),
        gold_digest=digest(encode_rows(gold)),
        train_digest=b"" if train is None else digest(encode_rows(train)),
    )


def _read_gold(source: Source, reading: Reading) -> tuple[pd.DataFrame, NDArray[np.bool_]]:
    """Every row, and which have a form. The others are not scored, but systems answer them by position."""
    gold = read(source, reading, need_forms=False)
    answered = (gold["form"].str.strip() != "").to_numpy()
    if not answered.all():
        # For the reader's warning, or its error if this is a covered file. A pipe cannot be read again.
        read(source if isinstance(source, pd.DataFrame) or Path(source).is_file() else gold, reading)
    return gold, answered


def digest(blocks: Iterable[bytes]) -> bytes:
    return hashlib.sha256(b"".join(blocks)).digest()


def _coverage(answers: AnswerKey, predicted: pd.DataFrame, marks: Marks, by_other_rule: int) -> Coverage:
    def examples(table: pd.DataFrame, rows: NDArray[np.integer]) -> list[str]:
        shown = (table.iloc[row] for row in rows[:_EXAMPLES])
        return [f"line {row['line']}: {spelled_out(row['lemma'])} ({row['tags']})" for row in shown]

    return Coverage(
        missing=len(marks.missing),
        extra=len(marks.extra),
        missing_examples=examples(answers.gold, answers.kept[marks.missing]),
        extra_examples=examples(predicted, marks.extra),
        correct_by_other_rule=by_other_rule,
    )


def _all_failed(
    correct: NDArray[np.bool_], systems: list[str], references: Sequence[str]
) -> NDArray[np.bool_] | None:
    """None unless every reference system has this language."""
    present = {*systems, *map(seed_group, systems)}
    if not references or not present.issuperset(references):
        return None
    named = [system in references or seed_group(system) in references for system in systems]
    return correct[named].sum(axis=0) == 0


def _departures(
    words: pd.DataFrame,
    marks: list[Marks],
    correct: NDArray[np.bool_],
    names: list[str],
    training: Attested | None,
    rule: Rule,
) -> pd.DataFrame:
    systems = np.repeat(np.arange(len(marks)), [len(mark.differing) for mark in marks])
    items = np.concatenate([mark.differing for mark in marks])
    form_codes, forms = pd.factorize(pd.array(pa.concat_arrays([mark.forms for mark in marks]), dtype="str"))
    wrong = ~correct[systems, items]
    # Systems often make the same mistake, which is classified once.
    mistakes, distinct = pd.factorize(form_codes[wrong] * len(words) + items[wrong])
    errors = words.iloc[distinct % len(words)].assign(
        prediction=forms.take(distinct // len(words)),
        agreeing=count_agreeing(
            systems[wrong], items[wrong], mistakes, correct, list(map(seed_group, names))
        ),
    )
    verdicts = classify(errors, training, rule).astype({"evidence": "category"})
    verdict_of = np.full(len(items), -1)
    verdict_of[wrong] = mistakes
    return pd.DataFrame(
        {
            "system": systems.astype(np.int32),
            "item": items.astype(np.int32),
            "prediction": pd.Categorical.from_codes(form_codes, forms),
            "correct": ~wrong,
            "distance": np.concatenate([mark.distance for mark in marks]).astype(np.int32),
            **{name: verdicts[name].array.take(verdict_of, allow_fill=True) for name in verdicts},
            "labelled": False,
        }
    )
