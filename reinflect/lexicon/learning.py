"""Training on the forms of a linguist's table."""

import logging
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any

import pandas as pd

from reinflect.corpus.left_out import announce
from reinflect.corpus.tables.lexemes.table import LexemeTable, read_lexemes
from reinflect.corpus.tables.reader import Reading, Source, say_understood
from reinflect.progress import log
from reinflect.systems.asking import Asker
from reinflect.systems.builtin import Context
from reinflect.systems.model import Model
from reinflect.systems.recipes import DEFAULT_SYSTEM, recipe
from reinflect.systems.rows import HOMONYM

FORM = ["lemma", "form", "tags", HOMONYM]
LEXEME = ["lemma", HOMONYM]
CELL = [*LEXEME, "tags"]

_KNOWN_FORMS = 3


@dataclass(frozen=True)
class Learner:
    device: str
    seed: int
    settings: Mapping[str, Any] = field(default_factory=dict)

    def with_settings(self, **settings: Any) -> Learner:
        return replace(self, settings={**self.settings, **settings})

    def fit(
        self, train: pd.DataFrame, dev: pd.DataFrame, parent: Asker | None = None, holds_out: bool = False
    ) -> Asker:
        """`exemplar`, or `parent` trained further. With `holds_out`, some steps are left for `finished`."""
        system = parent.stored.system if parent else DEFAULT_SYSTEM
        language = parent.language if parent else ""
        context = Context(self.device, parent=parent.stored if parent else None, holds_out=holds_out)
        settings = {"known_forms": _KNOWN_FORMS, **self.settings}
        model = Model.untrained(system, recipe(system).alone(own=settings), context)
        with _without_details():
            model.fit(train.assign(language=language), dev.assign(language=language), self.seed)
        return model.asker(language)


def opened(source: Source, reading: Reading, paradigms: bool = False) -> LexemeTable:
    """The table, after saying how it was understood."""
    table = read_lexemes(source, reading, paradigms)
    say_understood(table.understood)
    announce(table.left_out)
    return table


def with_homonyms(cells: pd.DataFrame) -> pd.DataFrame:
    """With the column that keeps apart the lexemes of one lemma and word class. It is empty for others."""
    lexemes = cells.groupby(["lemma", "word_class"])["lexeme"].transform("nunique")
    return cells.assign(**{HOMONYM: ("\t" + cells["lexeme"].astype("str")).where(lexemes > 1, "")})


def among(rows: pd.DataFrame, others: pd.DataFrame, key: list[str]) -> pd.Series:
    """Whether each row has the `key` of one of `others`."""
    return pd.Series(
        pd.MultiIndex.from_frame(rows[key]).isin(pd.MultiIndex.from_frame(others[key])), rows.index
    )


@contextmanager
def _without_details() -> Iterator[None]:
    """Training's settings, and remarks on its dev rows, are for those who run experiments."""

    def for_a_linguist(record: logging.LogRecord) -> bool:
        return record.module != "fitting" and (record.module != "system" or record.levelno > logging.INFO)

    log.addFilter(for_a_linguist)
    try:
        yield
    finally:
        log.removeFilter(for_a_linguist)
