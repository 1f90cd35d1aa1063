"""What our own systems add to the protocol: settings, and a record of all they learn that can be stored."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, ClassVar, Protocol, runtime_checkable

import numpy as np
import pandas as pd

from reinflect.progress import Update
from reinflect.systems.settings import Settings, class_of, is_neural
from reinflect.systems.spelling import Spelling


@dataclass(frozen=True)
class StoredModel:
    """All that training produces. No field but `known_forms` holds training rows."""

    system: str
    settings: Settings
    languages: dict[str, str] = field(default_factory=dict)  # each with its family
    bundles: dict[str, list[str]] = field(default_factory=dict)  # of each language's training rows
    spelling: Spelling = field(default_factory=Spelling)
    parameters: dict[str, Any] = field(default_factory=dict)  # the system's own, as JSON
    weights: dict[str, np.ndarray] = field(default_factory=dict)
    known_forms: pd.DataFrame | None = None
    training: dict[str, Any] = field(default_factory=dict)  # seed, device, seconds, dev accuracy


@dataclass(frozen=True)
class Context:
    """Where a system works, and what it learns from besides its training rows."""

    device: str = "auto"
    update: Update | None = None  # hears the share done; without it, a bar shows
    checkpoint: Path | None = None
    parent: StoredModel | None = None  # the model to fine-tune
    relatives: pd.DataFrame | None = None  # other languages' rows, which help to train and are not kept
    holds_out: bool = False  # dev is of the training rows, and `finish` will learn it too


class BuiltIn:
    """Its tables are `system_rows`, in the model's spelling. `fit` leaves all it learns in `stored`."""

    settings_type: ClassVar[type[Settings]] = Settings
    reads_tags: ClassVar[bool] = True
    respells: ClassVar[bool] = True  # false: it is asked for words exactly as they were given

    def __init__(self, stored: StoredModel, context: Context, values: Mapping[str, Any]):
        """`values` are the settings asked for, where `fit` is still to come."""
        self.stored, self.context, self.values = stored, context, values

    def fit(self, train: pd.DataFrame, dev: pd.DataFrame, seed: int) -> None:
        raise NotImplementedError

    def finish(self, train: pd.DataFrame, seed: int) -> None:
        """After a `fit` that held rows out, learn from them all, if the settings keep any steps for that."""

    def predict(self, rows: pd.DataFrame) -> list[str]:
        raise NotImplementedError


@runtime_checkable
class Probabilistic(Protocol):
    """A system that can also rank and score forms."""

    def best(self, rows: pd.DataFrame, beam: int | None) -> list[str]: ...

    def ranked(self, rows: pd.DataFrame, count: int, beam: int | None) -> pd.DataFrame:
        """Columns row, form, log_probability and, after any reranking, probability. Best first in a row."""

    def score(self, rows: pd.DataFrame) -> np.ndarray: ...

    def shown(self, rows: pd.DataFrame) -> np.ndarray:
        """[rows, any]: the positions of the known forms that each row is shown with, or -1."""


def with_outline(stored: StoredModel, rows: pd.DataFrame, spelling: Spelling) -> StoredModel:
    """What every model keeps of its training rows: their languages, bundles and spelling, but no word."""
    languages = rows.drop_duplicates("language").set_index("language")["family"].to_dict()
    bundles = {str(code): sorted(tags.unique()) for code, tags in rows.groupby("language")["tags"]}
    return replace(stored, languages=languages, bundles=bundles, spelling=spelling)


def make_system(stored: StoredModel, context: Context, values: Mapping[str, Any] | None = None) -> BuiltIn:
    kind = class_of(stored.settings.network)
    if is_neural(stored.settings.network):
        from reinflect.systems.neural.system import NeuralSystem as kind
    return kind(stored, context, values or {})
