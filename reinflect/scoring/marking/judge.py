"""From one data set's files to its table of judged items."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from reinflect.arrays import Flags, Integers
from reinflect.corpus.left_out import LeftOut
from reinflect.corpus.predictions.files import File, refusal
from reinflect.corpus.tables.reader import source_name
from reinflect.corpus.tables.writer import encode_rows
from reinflect.corpus.words import spelled_out
from reinflect.errors import ReinflectError
from reinflect.phrases import and_more
from reinflect.scoring.error_kinds import classify
from reinflect.scoring.facts import seed_group
from reinflect.scoring.inputs.account import Account
from reinflect.scoring.inputs.gold import GoldSet
from reinflect.scoring.inputs.loading import Loader
from reinflect.scoring.judging import Coverage, Judged, digest
from reinflect.scoring.labels import apply_labels
from reinflect.scoring.marking.attested import Attested
from reinflect.scoring.marking.consensus import count_agreeing
from reinflect.scoring.marking.matching import AnswerKey, Marks
from reinflect.scoring.marking.rules import Rule
from reinflect.scoring.marking.suspects import Suspects
from reinflect.scoring.marking.traits import Traits

_EXAMPLES = 3


@dataclass(frozen=True)
class Judge:
    """What holds for every data set of an evaluation."""

    rule: Rule
    loader: Loader
    account: Account
    references: Sequence[str]
    labels: Mapping[str, str]
    suspects: Suspects
    _last_key: dict[object, tuple[AnswerKey, bytes]] = field(default_factory=dict)

    def judge(self, test: GoldSet, outputs: Mapping[str, Any]) -> Judged | None:
        """None if the output of every system is refused."""
        answers, gold_digest = self._answer_key(test)
        gold = answers.gold
        marks, coverage = {}, []
        for system, source in outputs.items():
            place = self.loader.place(source, system)
            try:
                predicted = self.loader.predictions(system, source, test, gold)
                best = predicted.best
                own = answers.mark(best, place)
                if not len(own.wrong) and isinstance(source, File):
                    self._refuse_gold_beside_predictions(system, source, test, answers)
            except ReinflectError as error:
                if system in self.loader.entrants:  # no fault of the user's
                    self.account.left_out.append(refusal(place, error))
                else:
                    self.account.refuse(place, error)
                continue
            marks[system] = own
            coverage.append(_coverage(answers, predicted.rows, best, own))
            self.account.left_out += predicted.left_out + _unused_rows(answers, best, coverage[-1], place)
        if not marks:
            return None
        systems, correct = list(marks), np.ones((len(marks), len(answers.kept)), dtype=bool)
        for position, own in enumerate(marks.values()):
            correct[position, own.wrong] = False

        train = self.loader.train(test)
        attested = None if train is None else Attested(train, self.rule)
        words = gold[["lemma", "tags", "form"]].set_axis(["lemma", "tags", "gold"], axis=1)
        if len(answers.kept) < len(gold):
            words = words.iloc[answers.kept].reset_index(drop=True)
        traits = Traits(answers, attested, _all_failed(correct, systems, self.references))
        differing = _differing_forms(
            words, marks, correct, attested, self.suspects.evidence(answers), self.rule
        )
        columns = {**dict(words.items()), **traits.slice_columns(), "paradigm": traits.paradigms}
        return Judged(
            name=test.name,
            language=test.dataset.language,
            pair=test.dataset.pair,
            condition=test.dataset.condition,
            split=test.dataset.split,
            systems=systems,
            items=pd.DataFrame(columns, copy=False),
            correct=correct,
            differing=apply_labels(differing, words, test.name, self.labels),
            coverage=coverage,
            train_size=None if train is None else len(train),
            keys_in_train=0 if attested is None else int(traits.key_seen.sum()),
            repeated_rows=len(answers.answered) - len(answers.kept),
            gold_digest=gold_digest,
            train_digest=b"" if train is None else digest(encode_rows(train)),
        )

    def _refuse_gold_beside_predictions(
        self, system: str, file: File, test: GoldSet, answers: AnswerKey
    ) -> None:
        """A file without a fault may be a copy of gold, if another beside it answers the same items."""
        for other in self.account.unnamed.get(file, ()):
            try:
                answers.mark(self.loader.predictions(system, other, test, answers.gold).best, str(other))
            except ReinflectError:
                continue
            raise ReinflectError(
                f"has gold's own forms, and {other} could be the predictions too. Name one, as NAME=PATH",
                str(file),
            )

    def _answer_key(self, test: GoldSet) -> tuple[AnswerKey, bytes]:
        """With gold's digest. A language's training sizes share them."""
        source = id(test.answers) if isinstance(test.answers, pd.DataFrame) else test.answers
        if source not in self._last_key:
            gold, asked = self.loader.gold(test)
            answers = AnswerKey(gold, asked, self.rule)
            self._account_for_gold(answers, source_name(test.answers))
            self._last_key.clear()
            hidden = [] if test.given is None else [asked.tobytes()]
            self._last_key[source] = answers, digest([*encode_rows(gold), *hidden])
        return self._last_key[source]

    def _account_for_gold(self, answers: AnswerKey, place: str) -> None:
        if not len(answers.kept):
            raise ReinflectError("has no forms to score, only placeholders or forms that were given", place)
        if len(rows := answers.placeholders):
            what = and_more(f"{place}, {_examples(answers.gold, rows, 'form')[0]}", len(rows) - 1)
            self.account.left_out.append(LeftOut(what, "gold has a placeholder there, not a form"))


def _examples(table: pd.DataFrame, rows: Integers, word: str = "lemma") -> list[str]:
    shown = (table.iloc[row] for row in rows[:_EXAMPLES])
    return [f"line {row['line']}: {spelled_out(row[word])} ({row['tags']})" for row in shown]


def _coverage(answers: AnswerKey, lists: pd.DataFrame, best: pd.DataFrame, marks: Marks) -> Coverage:
    first_right = []
    if "rank" in lists:
        ranks = answers.first_right_ranks(lists, marks)
        first_right = np.bincount(ranks, minlength=lists["rank"].max() + 1)[1:].tolist()
    padded, padded_gold = (
        np.asarray(pc.not_equal(pc.utf8_trim_whitespace(forms), forms))
        for forms in (marks.forms, answers.forms.take(marks.differing))
    )
    return Coverage(
        missing=len(marks.missing),
        extra=len(marks.extra),
        missing_examples=_examples(answers.gold, answers.kept[marks.missing]),
        extra_examples=_examples(best, marks.extra),
        correct_by_other_rule=answers.right_by_opposite_rule(best, marks),
        edge_spaces=int((padded & ~padded_gold).sum()),
        first_right=first_right,
    )


def _unused_rows(answers: AnswerKey, best: pd.DataFrame, coverage: Coverage, place: str) -> list[LeftOut]:
    unused = []
    if coverage.extra:
        what = and_more(f"{place}, {coverage.extra_examples[0]}", coverage.extra - 1)
        unused.append(LeftOut(what, "extra rows, which match no gold key"))
    if not answers.rule.exact and len(answers.kept) < len(answers.answered):
        second = np.flatnonzero(
            best.duplicated(["lemma", "tags"]) & ~best.duplicated(["lemma", "tags", "form"])
        )
        if len(second):
            what = and_more(f"{place}, {_examples(best, second, 'form')[0]}", len(second) - 1)
            unused.append(LeftOut(what, "a key is one item, so only its first prediction counts"))
    return unused


def _all_failed(correct: Flags, systems: list[str], references: Sequence[str]) -> Flags | None:
    """None unless every reference system has this language."""
    present = {*systems, *map(seed_group, systems)}
    if not references or not present.issuperset(references):
        return None
    named = [system in references or seed_group(system) in references for system in systems]
    return correct[named].sum(axis=0) == 0


def _differing_forms(
    words: pd.DataFrame,
    by_system: Mapping[str, Marks],
    correct: Flags,
    training: Attested | None,
    audited: Mapping[tuple[int, str], str],
    rule: Rule,
) -> pd.DataFrame:
    names, marks = list(by_system), list(by_system.values())
    systems = np.repeat(np.arange(len(marks)), [len(mark.differing) for mark in marks])
    items = np.concatenate([mark.differing for mark in marks])
    form_codes, forms = pd.factorize(pd.array(pa.concat_arrays([mark.forms for mark in marks]), dtype="str"))
    wrong = ~correct[systems, items]
    # Systems often make the same mistake, which is classified once.
    mistakes, distinct = pd.factorize(form_codes[wrong] * len(words) + items[wrong])
    errors = words.iloc[distinct % len(words)].assign(
        item=distinct % len(words),
        prediction=forms.take(distinct // len(words)),
        agreeing=count_agreeing(
            systems[wrong], items[wrong], mistakes, correct, list(map(seed_group, names))
        ),
    )
    verdicts = classify(errors, training, audited, rule).astype({"evidence": "category"})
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
