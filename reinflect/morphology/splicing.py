"""Made-up paradigms whose stems have a piece of another word in them.

Hallucinating letter for letter keeps each stem's length, and from a few rows a network then learns that
a cell's affix starts at the seventh letter. Spliced stems vary in length, and can be pronounced.
"""

import random
from collections import defaultdict
from collections.abc import Iterable, Set

import pandas as pd

from reinflect.morphology.hallucination import conditioning, stems
from reinflect.morphology.vowels import vowels_of

_LONGEST_PIECE = 4
_CUT_GOES_ON = 0.65  # the chance that a cut takes one more letter

Places = dict[int, int]  # lemma positions that may change, each with its position in the form
Surroundings = tuple[bool | None, bool | None]  # before and after a piece: a vowel? None at a word's edge


def spliced(rows: pd.DataFrame, copies: int, share: float, seed: int = 0) -> pd.DataFrame:
    """`copies` of each row of one language. In `share` of the copies of a paradigm, its stem is altered.

    All forms of a paradigm change alike. The letters that may choose an affix are spared, and a row
    that cannot take the change is copied as it is.
    """
    draw = random.Random(seed)
    lemmas, forms = rows["lemma"].tolist(), rows["form"].tolist()
    vowels = vowels_of({*lemmas, *forms})
    pieces = _pieces(dict.fromkeys(lemmas), vowels)
    places = [_open_places(lemma, form, vowels) for lemma, form in zip(lemmas, forms, strict=True)]
    paradigms = defaultdict(list)
    for row, lemma in enumerate(lemmas):
        paradigms[lemma].append(row)
    made_from = {lemma: lemma for lemma in paradigms}
    new_lemmas, new_forms = lemmas * copies, forms * copies
    for first in range(0, len(new_forms), len(forms)):
        for lemma, paradigm in paradigms.items():
            open_places = places[draw.choice(paradigm)]
            if not open_places or draw.random() >= share:
                continue
            start, stop = _cut(open_places, draw)
            piece = draw.choice(pieces.get(_surroundings(lemma, start, stop, vowels), [lemma[start:stop]]))
            made = lemma[:start] + piece + lemma[stop:]
            if not made.strip() or made_from.setdefault(made, lemma) != lemma:
                continue
            for row in paradigm:
                if _holds(places[row], start, stop):
                    at = places[row][start]
                    new_lemmas[first + row] = made
                    new_forms[first + row] = forms[row][:at] + piece + forms[row][at + stop - start :]
    copied = pd.concat([rows] * copies, ignore_index=True)
    return copied.assign(lemma=pd.array(new_lemmas, "str"), form=pd.array(new_forms, "str"))


def _open_places(lemma: str, form: str, vowels: Set[str]) -> Places:
    places = {}
    for run in stems(lemma, form, trim=False):
        in_lemma, in_form, length = run
        spared = conditioning(lemma, form, run, vowels)
        for place in range(in_lemma, in_lemma + length):
            if place not in spared and not lemma[place].isspace():
                places[place] = place - in_lemma + in_form
    return places


def _cut(places: Places, draw: random.Random) -> tuple[int, int]:
    start = draw.choice(list(places))
    stop = start + 1
    while _holds(places, start, stop + 1) and draw.random() < _CUT_GOES_ON:
        stop += 1
    return start, stop


def _holds(places: Places, start: int, stop: int) -> bool:
    """Whether these lemma positions are all open, and lie side by side in the form."""
    return start in places and all(
        places.get(place) == places[start] + place - start for place in range(start + 1, stop)
    )


def _pieces(lemmas: Iterable[str], vowels: Set[str]) -> dict[Surroundings, list[str]]:
    pieces = defaultdict(list)
    for word in (word for lemma in lemmas for word in lemma.split()):
        for start in range(len(word)):
            for stop in range(start, min(start + _LONGEST_PIECE, len(word)) + 1):
                pieces[_surroundings(word, start, stop, vowels)].append(word[start:stop])
    return dict(pieces)


def _surroundings(word: str, start: int, stop: int, vowels: Set[str]) -> Surroundings:
    before, after = word[max(0, start - 1) : start].strip(), word[stop : stop + 1].strip()
    return (before in vowels if before else None, after in vowels if after else None)
