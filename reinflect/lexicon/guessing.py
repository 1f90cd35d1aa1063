"""Guessing a table's gaps from its forms, with probabilities that were checked on some of those forms."""

import math
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from reinflect.lexicon.learning import CELL, FORM, LEXEME, Learner, among
from reinflect.lexicon.reliability import Calibration, groups, hidden
from reinflect.morphology.splicing import spliced
from reinflect.progress import log
from reinflect.systems.asking import Asker
from reinflect.systems.fitting import finished
from reinflect.systems.rows import HOMONYM, spread_sample

_FINISHING_SHARE = 0.45
_RATE = 0.006
_ENOUGH_TESTED = 30
_OLD_ROWS = 2000  # a given model trains again on this many, or as many as the table has
_TRIAL = [*CELL, "probability", "group", "novel", "right"]


@dataclass(frozen=True)
class Guesser:
    asker: Asker
    known: pd.DataFrame  # the asker's known forms
    trial: pd.DataFrame  # its guesses at the forms that were hidden from it

    def guesses(self, cells: pd.DataFrame) -> pd.DataFrame:
        """With form, group, and the probability that the form is right. `stated` is the network's own."""
        found = _guessed(self.asker, cells, self.known)
        checked = Calibration.fitted(self.trial).probabilities(found)
        return found.assign(probability=checked, stated=found["probability"])


def learn(forms: pd.DataFrame, gaps: pd.DataFrame, learner: Learner, model: Asker | None = None) -> Guesser:
    """Train on `forms`, from `model` if one is given, which stays as it is."""
    old = _not_overruled(model, forms) if model else forms[:0]
    known = pd.concat([forms, old]).drop_duplicates(FORM, ignore_index=True)
    needs, has_new = groups(gaps, known), not among(forms, old, FORM).all()
    if model and model.stored.settings.network != "exemplar":
        if has_new:
            log.warning(
                "left out: the table's forms. Only exemplar can learn more, and not %s", model.stored.system
            )
        return Guesser(model, known, pd.DataFrame(columns=_TRIAL))
    asker, trial = model, pd.DataFrame(columns=_TRIAL)
    rehearsed = _rehearsal(model, old, forms) if model else old
    if has_new:
        rows = pd.concat([forms, rehearsed]).drop_duplicates(FORM, ignore_index=True)
        # A network remembers a form by its lemma, and would give it to a homonym.
        lent = among(rows, gaps[gaps[HOMONYM] != ""], ["lemma", "tags"])
        rows = rows if lent.all() else rows[~lent]
        # The less of its data a model can rehearse, the less it may move.
        gently = {"learning_rate": _RATE * math.sqrt(min(1, len(rehearsed) / len(old)))} if len(old) else {}
        trainer = learner.with_settings(finishing_share=_FINISHING_SHARE, **gently)
        asker, trial = _tried(rows, forms[~among(forms, old, CELL)], known, needs, trainer, model)
    assert asker is not None
    if len(trial) < _ENOUGH_TESTED <= len(old) / 4:
        # A model cannot be tested on its own rows, so another is trained on them in its stead.
        stand_in = learner.with_settings(effort="quick", finishing_share=0)
        trial = _tried(rehearsed, rehearsed, known, needs, stand_in, like=asker)[1]
    return Guesser(asker.knowing(known), known, trial)


def _tried(
    rows: pd.DataFrame,
    testable: pd.DataFrame,
    known: pd.DataFrame,
    needs: pd.Series,
    learner: Learner,
    parent: Asker | None = None,
    like: Asker | None = None,
) -> tuple[Asker, pd.DataFrame]:
    """A model of `rows`, and its guesses at some `testable` ones before it learnt those too.

    It states its probabilities as boldly as the model that it is `like`.
    """
    tested = testable[hidden(testable, needs, learner.seed)]
    first = rows[~among(rows, tested, CELL)]
    if tested.empty or first.empty:
        return learner.fit(rows, rows, parent), pd.DataFrame(columns=_TRIAL)
    asker = learner.fit(first, tested, parent, holds_out=True)
    if like:
        parameters = asker.stored.parameters | {"temperature": like.stored.parameters["temperature"]}
        asker = replace(asker, stored=replace(asker.stored, parameters=parameters))
    shown = known[~among(known, tested, CELL)]
    trial = _guessed(asker.knowing(shown), tested.drop_duplicates(CELL), shown)
    trial["right"] = among(asker.respelled(trial), asker.respelled(tested), FORM).to_numpy()
    stored = finished(asker.stored, asker.context, rows.assign(language=asker.language), learner.seed)
    return replace(asker, stored=stored), trial[_TRIAL]


def _guessed(asker: Asker, cells: pd.DataFrame, known: pd.DataFrame) -> pd.DataFrame:
    novel = ~cells["tags"].isin(known["tags"].unique())
    return asker.guessed(cells).assign(group=groups(cells, known), novel=novel)


def _not_overruled(model: Asker, forms: pd.DataFrame) -> pd.DataFrame:
    """The model's training rows, but not of lemmas where the table disagrees: those may be other words."""
    old = model.known_forms().assign(**{HOMONYM: ""})[FORM]
    conflicts = forms[among(forms, old, CELL)]
    conflicts = conflicts[~among(conflicts, conflicts[among(conflicts, old, FORM)], CELL)]
    return old[~among(old, conflicts, LEXEME)]


def _rehearsal(model: Asker, old: pd.DataFrame, forms: pd.DataFrame) -> pd.DataFrame:
    """What keeps a model from forgetting: its rows or, if they were deleted, its forms of made-up words."""
    count = max(_OLD_ROWS, len(forms))
    if len(old):
        related = among(old, forms, LEXEME)
        lemmas = old.loc[~related, "lemma"].value_counts(sort=False).sample(frac=1, random_state=0)
        return old[related | old["lemma"].isin(lemmas.index[lemmas.cumsum() - lemmas < count])]
    if forms.empty:
        return old
    made_up = spliced(forms, copies=10, share=1)["lemma"].drop_duplicates()
    lemmas = made_up[~made_up.isin(forms["lemma"])].tolist() or [each[::-1] for each in made_up]
    bundles = spread_sample(pd.DataFrame({"tags": model.bundles * 10, HOMONYM: ""}), _OLD_ROWS)
    return model.best(bundles.assign(lemma=np.random.default_rng(0).choice(lemmas, len(bundles))))[FORM]
