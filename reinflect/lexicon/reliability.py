"""How often guesses are right, measured on forms of the table that are hidden from the model for a while."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from reinflect.lexicon.learning import CELL, LEXEME

MANY, FEW, NONE = GROUPS = ("many", "few", "no")  # known forms of a lexeme
MOST_FEW = 3
FEWEST_TESTED = 10  # forms of a group, to say anything of its accuracy

_HIDDEN_SHARE = 0.05  # of the forms, for each group
_HIDDEN_BY_NEED = 0.12  # and this much more, shared as the gaps are
_MOST_HIDDEN = 600  # for one group
# A logistic model of being right. Its weights are for: the log-odds that the network states, one, each group,
# and a cell that no lexeme has a form in. They are drawn towards these, each with this strength.
_USUAL_WEIGHTS = np.array([0.65, 0.0, 0.2, -0.2, -0.4, -1.0])
_STRENGTHS = np.array([40.0, 2.0, 2.0, 2.0, 10.0, 2.0])  # a few whole lexemes say little of others
# The model goes on to learn the hidden forms, which makes it better than it was in the trial.
_GAIN_AFTERWARDS = np.array([0.0, 0.3, 0.0, 0.0, 0.0, 0.0])
_FORMS_OF_A_LEXEME_WORTH = 0.2  # n forms of one lexeme tend to fail together, and count as n to this power


def groups(cells: pd.DataFrame, known: pd.DataFrame) -> pd.Series:
    """Each cell's group, by how many cells of its lexeme are `known`."""
    sizes = known.drop_duplicates(CELL).groupby(LEXEME).size().rename("size")
    size = cells[LEXEME].join(sizes, on=LEXEME)["size"].fillna(0)
    return pd.Series(np.select([size > MOST_FEW, size > 0], [MANY, FEW], NONE), cells.index)


def hidden(forms: pd.DataFrame, needs: pd.Series, seed: int) -> pd.Series:
    """Which `forms` to hide: whole lexemes, all but a few cells of others, and single cells of the rest.

    `needs` are the groups of the gaps.
    """
    random = np.random.default_rng(seed)
    cells = forms.drop_duplicates(CELL)[CELL]
    shares = needs.value_counts(normalize=True).reindex(GROUPS, fill_value=0)
    room = (len(cells) * (_HIDDEN_SHARE + _HIDDEN_BY_NEED * shares)).clip(upper=_MOST_HIDDEN).to_dict()
    paradigms = [random.permutation(places) for places in cells.groupby(LEXEME).indices.values()]
    chosen: list[int] = []
    spare: list[int] = []
    for number in random.permutation(len(paradigms)):
        paradigm = paradigms[number]
        for group, kept in ((NONE, 0), (FEW, random.integers(1, MOST_FEW + 1))):
            if 0 < len(paradigm) - kept < 2 * room[group]:
                chosen += paradigm[kept:].tolist()
                room[group] -= len(paradigm) - kept
                break
        else:
            spare += paradigm[MOST_FEW + 1 :].tolist()
    chosen += random.permutation(spare)[: round(room[MANY])].tolist()
    marks = cells.assign(hidden=np.isin(np.arange(len(cells)), chosen))
    return forms[CELL].join(marks.set_index(CELL), on=CELL)["hidden"]


@dataclass(frozen=True)
class Calibration:
    """Guesses are tables with the network's probability, the group, and whether the cell is `novel`."""

    weights: np.ndarray

    @classmethod
    def fitted(cls, guesses: pd.DataFrame) -> Calibration:
        """From guesses that also say whether they were `right`. With none, it is the usual correction."""
        inputs, right, weights = _inputs(guesses), guesses["right"].to_numpy(float), _USUAL_WEIGHTS
        worth = guesses.groupby(LEXEME)["right"].transform("size").to_numpy() ** (
            _FORMS_OF_A_LEXEME_WORTH - 1
        )
        # Each step is as long as the steepest possible curvature allows, so it cannot overshoot.
        inverse = np.linalg.inv((inputs.T * worth) @ inputs / 4 + np.diag(_STRENGTHS))
        for _ in range(200):
            errors = worth * (right - _sigmoid(inputs @ weights))
            weights = weights + inverse @ (inputs.T @ errors - _STRENGTHS * (weights - _USUAL_WEIGHTS))
        return cls(weights + _GAIN_AFTERWARDS if len(guesses) else weights)

    def probabilities(self, guesses: pd.DataFrame) -> np.ndarray:
        return _sigmoid(_inputs(guesses) @ self.weights)


def _inputs(guesses: pd.DataFrame) -> np.ndarray:
    stated = guesses["probability"].to_numpy(float).clip(0.01, 0.995)
    memberships = [guesses["group"] == group for group in GROUPS]
    columns = [np.log(stated / (1 - stated)), np.ones(len(stated)), *memberships, guesses["novel"]]
    return np.column_stack(columns).astype(float)


def _sigmoid(log_odds: np.ndarray) -> np.ndarray:
    return 1 / (1 + np.exp(-log_odds))
