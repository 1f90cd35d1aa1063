"""What a guess's comment says: its alternatives, and the forms that it rests on."""

from collections import defaultdict

import numpy as np
import pandas as pd
from rapidfuzz.distance import Postfix

from reinflect.lexicon.guessing import Guesser
from reinflect.lexicon.learning import CELL
from reinflect.morphology.patterns import Pattern, pattern

_SURE = 0.93  # above this, no alternative is worth a search
_ALTERNATIVES, _LEAST_PROBABLE = 3, 0.02
_ANALOGIES, _ANALOGIES_TO_COMPARE = 2, 50


def comments(guesser: Guesser, guesses: pd.DataFrame, cells: pd.DataFrame) -> pd.Series:
    """`cells` are the table's, for the names that it gives them."""
    lines: dict[int, list[str]] = {gap: [] for gap in guesses.index}
    for gap in guesses.index[guesses["source"] == "attested"]:
        lines[gap].append("The model's training data has this form.")
    for gap, names in guesses.loc[guesses["flagged"], "unseen"].items():
        lines[gap].append(f"No known form has {', '.join(names)}, so nothing shows how to inflect for it.")
    predicted = guesses[(guesses["source"] == "predicted") & ~guesses["flagged"]]
    kinds = {"Like": _analogies(guesser.known, predicted)}
    if guesser.asker.has_probabilities:
        labels = dict(zip(cells["tags"], cells["label"], strict=True))
        kinds = {"Or": _alternatives(guesser, predicted), "From": _shown(guesser, predicted, labels), **kinds}
    for title, found in kinds.items():
        for gap, items in found.items():
            if items:
                lines[gap].append(f"{title}: {', '.join(items)}")
    return pd.Series({gap: "\n".join(each) for gap, each in lines.items()}, dtype="str")


def _alternatives(guesser: Guesser, guesses: pd.DataFrame) -> dict[int, list[str]]:
    """Each has the part of what the guess leaves that the network gives it, but never more than the guess."""
    unsure = guesses[guesses["probability"] < _SURE]
    ranked = guesser.asker.ranked(unsure[CELL], _ALTERNATIVES + 1)
    guess = unsure.loc[ranked.index]
    share = np.exp(ranked["log_probability"].to_numpy()) / (1 - guess["stated"].to_numpy()).clip(0.01)
    probabilities = np.minimum(share.clip(max=1) * (1 - guess["probability"]), guess["probability"])
    found = defaultdict(list)
    for gap, form, best, probability in zip(
        ranked.index, ranked["form"], guess["form"], probabilities, strict=True
    ):
        if form != best and probability >= _LEAST_PROBABLE:
            found[gap].append(f"{form} ({probability:.0%})")
    return found


def _shown(guesser: Guesser, guesses: pd.DataFrame, labels: dict[str, str]) -> dict[int, list[str]]:
    """The lexeme's own forms that the network was shown."""
    forms, bundles = guesser.known["form"].tolist(), guesser.known["tags"].tolist()
    return {
        gap: [f"{forms[row]} ({labels.get(bundles[row], bundles[row])})" for row in rows if row >= 0]
        for gap, rows in zip(guesses.index, guesser.asker.shown(guesses).tolist(), strict=True)
    }


def _analogies(known: pd.DataFrame, guesses: pd.DataFrame) -> dict[int, list[str]]:
    """Other lexemes that change in the same way in the same cell; those that end most alike first."""
    alike: dict[tuple[str, Pattern], list[tuple[str, str]]] = defaultdict(list)
    for lemma, form, tags in known[["lemma", "form", "tags"]].to_numpy():
        alike[tags, pattern(lemma, form)].append((lemma, form))
    found = {}
    for gap, lemma, form, tags in guesses[["lemma", "form", "tags"]].itertuples():
        pairs = alike.get((tags, pattern(lemma, form)), [])[:_ANALOGIES_TO_COMPARE]
        ranked = sorted(
            (-Postfix.similarity(theirs, lemma), theirs, inflected) for theirs, inflected in pairs
        )
        found[gap] = [f"{theirs} → {inflected}" for _, theirs, inflected in ranked[:_ANALOGIES]]
    return found
