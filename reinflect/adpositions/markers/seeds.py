"""Seeds: English prepositions in spatial use, each with its ground noun and what is known of its meaning."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from reinflect.adpositions.markers import english
from reinflect.adpositions.markers.texts import Verse, VerseText
from reinflect.errors import ReinflectError

AUTOMATIC = "automatic"
# What each of the paper's five seed types groups the seeds by.
SEED_TYPES = {
    "all": (),
    "prp": ("preposition",),
    "dte": ("dynamicity",),
    "rel": ("relation",),
    "dte&rel": ("dynamicity", "relation"),
}


@dataclass(frozen=True)
class Seed:
    """Positions count a verse's words from 1, without punctuation. An unknown feature is empty."""

    ref: str
    position: int
    preposition: str
    ground_position: int
    ground: str
    dynamicity: str = ""
    relation: str = ""
    ground_type: str = ""
    source: str = "given"


def seed_table(seeds: Sequence[Seed]) -> pd.DataFrame:
    return pd.DataFrame(map(vars, seeds))


def automatic_seed(
    reference: str, verse: Verse, preposition: int, ground: int, dynamicity: str | None = None
) -> Seed:
    """The seed at two word indices, with features guessed from its words."""
    return Seed(
        reference,
        preposition + 1,
        verse.words[preposition],
        ground + 1,
        verse.words[ground],
        dynamicity or english.guess_dynamicity(verse, preposition),
        english.guess_relation(verse, preposition, ground),
        english.guess_ground_type(verse, ground),
        AUTOMATIC,
    )


def derive_seeds(text: VerseText) -> list[Seed]:
    """Every seed preposition that governs a place noun or a place name."""
    toponyms = english.find_toponyms(text)
    seeds = [
        automatic_seed(reference, verse, preposition, ground)
        for reference, verse in text.verses.items()
        for preposition, ground in english.spatial_phrases(verse, toponyms)
    ]
    if not seeds:
        raise ReinflectError(
            "has no English preposition with a place noun. Name the English text first, or pass `seeds`",
            text.path,
        )
    return seeds


def group_names(seeds: Sequence[Seed], seed_type: str) -> list[str]:
    """Each seed's group under a seed type. It is empty for a seed that lacks a feature of that type."""
    features = SEED_TYPES[seed_type]
    values = [[getattr(seed, feature) for feature in features] for seed in seeds]
    names = [("_".join(row) or "all") if all(row) else "" for row in values]
    if not any(names):
        raise ReinflectError(
            f"`seed_type={seed_type!r}` needs seeds with {' and '.join(features)}. Fill that in, or use prp"
        )
    return names
