"""A cell is a bundle in a language. These are the symbols that a network reads for it."""

import numpy as np
import pandas as pd

from reinflect.corpus.tags import qualified_features
from reinflect.systems.neural.settings import NeuralSettings


def cells_of(rows: pd.DataFrame, settings: NeuralSettings) -> tuple[np.ndarray, list[tuple[str, ...]]]:
    """Number the distinct cells (a bundle in a language): each row's number, and each cell's features."""
    codes, cells = pd.factorize(rows["family"] + "\t" + rows["language"] + "\t" + rows["tags"])
    return codes, [_cell_features(cell, settings) for cell in cells]


def flattened(cells: list[tuple[str, ...]]) -> tuple[np.ndarray, np.ndarray]:
    """The features of all cells, end to end: the position of each one's cell, and its name."""
    owner = np.arange(len(cells)).repeat(list(map(len, cells)))
    return owner, np.array([name for cell in cells for name in cell], object)


def is_language(symbol: str) -> bool:
    return symbol.startswith("language\t")


def _cell_features(cell: str, settings: NeuralSettings) -> tuple[str, ...]:
    family, language, bundle = cell.split("\t", 2)
    features = list(qualified_features(bundle))
    if settings.splits_compounds:  # IN+ESS shares what is learnt of IN+ABL and AT+ESS
        features = [part for each in features for part in ([each] if "(" in each else each.split("+"))]
    # A tab cannot occur in a tag, so these symbols never collide with a feature.
    symbols = [f"{kind}\t{name}" for kind, name in (("family", family), ("language", language)) if name]
    return (*symbols, *features)
