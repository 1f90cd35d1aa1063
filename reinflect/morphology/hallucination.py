"""Made-up training rows: real affixes around altered stems (Anastasopoulos and Neubig 2019)."""

import random
from collections.abc import Sequence, Set

import pandas as pd

from reinflect.morphology.alignment import align

MAX_ROWS = 5_000_000
COPY_TAG = "COPY"

_SHORTEST_STEM = 3
_LONGEST_UNTRIMMED = 5

Run = tuple[int, int, int]


def stems(lemma: str, form: str, trim: bool = True) -> list[Run]:
    """Shared runs of three or more characters. With `trim`, those longer than five lose their two ends."""
    return [
        (in_lemma + 1, in_form + 1, length - 2)
        if trim and length > _LONGEST_UNTRIMMED
        else (in_lemma, in_form, length)
        for in_lemma, in_form, length in align(lemma, form)
        if length >= _SHORTEST_STEM
    ]


def conditioning(lemma: str, form: str, run: Run, vowels: Set[str]) -> list[int]:
    """The lemma positions in a stem that may choose an affix: the letter and vowel nearest a change."""
    in_lemma, in_form, length = run
    places = range(in_lemma, in_lemma + length)
    edges = []
    if in_lemma + length < len(lemma) or in_form + length < len(form):
        edges.append(places[::-1])
    if in_lemma or in_form:
        edges.append(places)
    nearest_vowels = [next((place for place in edge if lemma[place] in vowels), edge[0]) for edge in edges]
    return [edge[0] for edge in edges] + nearest_vowels


def hallucinate(rows: pd.DataFrame, count: int, seed: int = 0, ngram: int = 1) -> pd.DataFrame:
    """`count` rows of one language, or none if no row has a stem. Other columns are kept.

    Each stem character is replaced with probability one half by a random one of the alphabet, alike in
    lemma and form. With `ngram` above 1, pieces up to that long are replaced by pieces of real lemmas.
    Spaces are never replaced, and never put in.
    """
    draw = random.Random(seed)
    lemmas, forms = rows["lemma"].tolist(), rows["form"].tolist()
    pieces = _pieces(lemmas, forms, ngram)
    usable: list[tuple[int, list[Run]]] = []
    for row in draw.sample(range(len(rows)), len(rows)):
        if len(usable) == count:
            break
        if pieces and (runs := stems(lemmas[row], forms[row])):
            usable.append((row, runs))
    chosen = [usable[index % len(usable)] for index in range(count if usable else 0)]
    made = [_altered(lemmas[row], forms[row], runs, pieces, draw) for row, runs in chosen]
    return _respelled(rows.iloc[[row for row, _ in chosen]], made)


def copy_rows(rows: pd.DataFrame) -> pd.DataFrame:
    """Each lemma and form as its own answer: a form keeps its tags beside the COPY tag."""
    lemmas = rows.drop_duplicates("lemma").assign(form=lambda table: table["lemma"], tags=COPY_TAG)
    forms = rows.assign(lemma=rows["form"], tags=rows["tags"] + ";" + COPY_TAG)
    return pd.concat([lemmas, forms], ignore_index=True)


def first_letter_rows(rows: pd.DataFrame, seed: int = 0) -> pd.DataFrame:
    """The rows whose lemma and form start alike, with that letter replaced by another initial."""
    alike = rows[rows["lemma"].str[0] == rows["form"].str[0]]
    letters = random.Random(seed).choices(sorted(set(alike["lemma"].str[0])), k=len(alike))
    pairs = zip(letters, alike["lemma"], alike["form"], strict=True)
    return _respelled(alike, [(letter + lemma[1:], letter + form[1:]) for letter, lemma, form in pairs])


def _respelled(rows: pd.DataFrame, words: list[tuple[str, str]]) -> pd.DataFrame:
    respelled = rows.reset_index(drop=True)
    respelled[["lemma", "form"]] = pd.DataFrame(words, columns=["lemma", "form"], dtype="str")
    return respelled


def _pieces(lemmas: list[str], forms: list[str], ngram: int) -> list[list[str]]:
    """What may be put into a stem, by length."""
    words = sorted({word for lemma in lemmas for word in lemma.split()}) if ngram > 1 else []
    longer = [
        [word[start : start + size] for word in words for start in range(len(word) - size + 1)]
        for size in range(2, ngram + 1)
    ]
    alphabet = sorted(character for character in set("".join(lemmas + forms)) if not character.isspace())
    return [each for each in (alphabet, *longer) if each]


def _altered(
    lemma: str, form: str, runs: list[Run], pieces: Sequence[list[str]], draw: random.Random
) -> tuple[str, str]:
    new_lemma, new_form = list(lemma), list(form)
    for in_lemma, in_form, length in runs:
        done = 0
        while done < length:
            size = 1 + int(draw.random() * min(len(pieces), length - done))
            if draw.random() < 0.5:
                for place, character in enumerate(draw.choice(pieces[size - 1]), done):
                    if not lemma[in_lemma + place].isspace():
                        new_lemma[in_lemma + place] = new_form[in_form + place] = character
            done += size
    return "".join(new_lemma), "".join(new_form)
