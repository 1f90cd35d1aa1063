"""One sheet or text table, as the text that it has for each cell of each lexeme."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import pandas as pd

from reinflect.corpus import labels, tags
from reinflect.corpus.left_out import LeftOut
from reinflect.corpus.limits import MAX_PARADIGM_CELLS
from reinflect.corpus.tables.grid import Grid
from reinflect.corpus.tables.lexemes.layouts.layout import Layout
from reinflect.errors import ReinflectError


@dataclass(frozen=True)
class Sheet:
    grid: Grid
    # In reading order: line, column, lexeme (a number), name (the lemma as typed), word_class, gloss, label,
    # tags, text, and in_row (what tells it from the other cells of its row, for a mark in a text table).
    # A lemma without any cell has an empty label.
    entries: pd.DataFrame
    understood: str
    left_out: list[LeftOut]
    layout: Layout | None = None
    literal: bool = False  # forms are taken as they stand, as in UniMorph's files
    keys: Sequence[int] = ()  # the columns that tell its lexemes apart
    others: pd.DataFrame = field(default_factory=pd.DataFrame)  # a long table's other columns, by line
    used: list[str] = field(default_factory=list)  # as for plain triples, if it has their columns

    @property
    def can_grow(self) -> bool:
        """Whether a further cell has an obvious place: a row of its own, or a column."""
        if self.layout is None:
            return self.literal  # a treebank's cells are never written back
        return self.layout.long or not self.layout.positions("tags")


def refuse_too_many(grid: Grid, cells: int) -> None:
    """A long header above many short rows stands for far more cells than the file has."""
    if cells > MAX_PARADIGM_CELLS:
        raise ReinflectError(f"has more than the limit of {MAX_PARADIGM_CELLS:,} paradigm cells", grid.name)


def cell_tags(parts: Sequence[str], word_class: str = "", has_genders: bool = False) -> str:
    """The canonical bundle of a cell whose name has several parts. A part may be a bundle itself."""
    bundles = [part for part in parts if _is_spelled_as_bundle(part)]
    features = labels.label_features([part for part in parts if part not in bundles])
    if has_genders or word_class not in ("", "N"):
        features = ["NEUT" if feature == "N" else feature for feature in features]
    bundle = ";".join([*bundles, *features])
    if word_class and not tags.word_class(bundle) and word_class not in features:
        bundle = f"{word_class};{bundle}"
    return tags.canonical(bundle)


def _is_spelled_as_bundle(part: str) -> bool:
    is_feature = part.isupper() and part != "N" and "(" not in part and labels.is_known(part)
    return is_feature or any(mark in part for mark in ";={")


def has_genders(names: Sequence[str]) -> bool:
    """Whether N is the neuter among these labels, and not the part of speech."""
    found = [set(labels.label_features([name])) for name in names if ";" not in name]
    return any(own & {"MASC", "FEM"} and "N" not in own for own in found)


def sheet_word_class(grid: Grid) -> str:
    name = grid.sheet or ""
    return labels.named_word_class(name) if len(name) > 1 or name in ("N", "V") else ""
