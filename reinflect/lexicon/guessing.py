"""Guessing a table's gaps from its forms, with probabilities that were checked on some of those forms."""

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

_SETTINGS = {"finishing_share": 0.45, "known_forms": 3}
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
    new = ~among(forms, old, FORM)
    untried = pd.DataFrame(columns=_TRIAL)
    if model and (model.stored.settings.network != "exemplar" or not new.any()):
        if new.any():
            log.warning(
                "left out: the table's forms. %s cannot learn more; exemplar can", model.stored.system
            )
        return Guesser(model.knowing(known), known, untried)

    learner = replace(learner, settings=_SETTINGS | dict(learner.settings))
    tested = forms[~among(forms, old, CELL)]
    tested = tested[hidden(tested, groups(gaps, known), learner.seed)]
    rows = pd.concat([forms, _rehearsal(model, old, forms)]).drop_duplicates(FORM) if model else forms
    # A network remembers a form by its lemma, and would give it to a homonym.
    rows = rows[~among(rows, gaps[gaps[HOMONYM] != ""], ["lemma", "tags"])]
    first = rows[~among(rows, tested, CELL)]
    if tested.empty or first.empty:
        return Guesser(learner.fit(rows if len(rows) else forms, forms, model).knowing(known), known, untried)
    asker = learner.fit(first, tested, model, holds_out=True)
    shown = known[~among(known, tested, CELL)]
    trial = _guessed(asker.knowing(shown), tested.drop_duplicates(CELL), shown)
    trial["right"] = among(asker.respelled(trial), asker.respelled(tested), FORM).to_numpy()
    stored = finished(asker.stored, asker.context, rows.assign(language=asker.language), learner.seed)
    return Guesser(replace(asker, stored=stored).knowing(known), known, trial[_TRIAL])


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
    made_up = spliced(forms, copies=10, share=1)["lemma"].drop_duplicates()
    lemmas = made_up[~made_up.isin(forms["lemma"])].to_numpy()
    bundles = spread_sample(pd.DataFrame({"tags": model.bundles * 10, HOMONYM: ""}), _OLD_ROWS)
    if not len(lemmas):
        return old
    return model.best(bundles.assign(lemma=np.random.default_rng(0).choice(lemmas, len(bundles))))[FORM]
