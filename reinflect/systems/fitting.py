"""What training does for every built-in system: respelling, holding out dev rows, and scoring on them."""

import time
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from reinflect.errors import ReinflectError
from reinflect.progress import log
from reinflect.systems.builtin import Context, StoredModel, make_system, with_outline
from reinflect.systems.rows import lacks_form, spread_sample, system_rows
from reinflect.systems.settings import is_neural
from reinflect.systems.spelling import Spelling, spelling_of
from reinflect.systems.system import forms_of

_HELD_OUT_SHARE = 0.1
_MOST_HELD_OUT = 1000
_MOST_ROWS_TO_FINISH = 20_000  # among more, the held-out ones hardly count
_DEV_ROWS_TO_REPORT = 5000
_KEY = ["language", "lemma", "tags"]


def fitted(
    blank: StoredModel,
    values: Mapping[str, Any],
    context: Context,
    train: pd.DataFrame,
    dev: pd.DataFrame,
    seed: int,
) -> StoredModel:
    """`blank`, trained with the settings `values` on tables of lemma, form, tags and perhaps language."""
    started = time.monotonic()
    rows = _rows(train, context, "training")
    if rows.empty:
        raise ReinflectError("every training form is a question mark. There is nothing to learn from")
    parent, neural = context.parent, is_neural(blank.settings.network)
    several = rows["language"].nunique() > 1 or context.relatives is not None
    if not neural and (several or parent):
        raise ReinflectError(f"{blank.system} learns one language at a time, from its training file alone")
    dev = _rows(dev, context, "dev")
    if not several and (parent is None or "" in parent.languages):  # a lone language needs no symbol
        rows, dev = (each.assign(language="", family="") for each in (rows, dev))
    if leaked := len(dev.merge(rows[_KEY].drop_duplicates())):
        log.warning("%d of the %d dev rows are in train too, so dev accuracy flatters", leaked, len(dev))

    spelling = spelling_of(rows, blank.settings, parent.spelling if parent else None)
    rows, dev = spelling.rows_inside(rows), spelling.rows_inside(dev)
    holds_out = neural and dev.empty
    learnt_from, dev = _hold_out(rows, seed) if holds_out else (rows, dev)
    finishes = holds_out and len(learnt_from) < len(rows) <= _MOST_ROWS_TO_FINISH
    if finishes:
        context = replace(context, holds_out=True)
    system = make_system(with_outline(blank, rows, spelling), _respelled(context, spelling), values)
    system.fit(learnt_from, dev, seed)

    dev, accuracy = spread_sample(dev, _DEV_ROWS_TO_REPORT), None
    if len(dev):
        accuracy = 100 * float((dev["form"] == forms_of(system, dev.assign(form=""))).mean())
    if finishes:
        system.finish(rows, seed)
    seconds = round(time.monotonic() - started, 1)
    training = {"seed": seed, "dev_accuracy": accuracy, **system.stored.training, "seconds": seconds}
    return _knowing(replace(system.stored, training=training), rows)


def finished(stored: StoredModel, context: Context, train: pd.DataFrame, seed: int) -> StoredModel:
    """A model that was fitted while some of `train` was held out, after it has learnt the rest."""
    rows = _rows(train, context, "training")
    if "" in stored.languages:
        rows = rows.assign(language="", family="")
    rows = stored.spelling.rows_inside(rows)
    system = make_system(with_outline(stored, rows, stored.spelling), _respelled(context, stored.spelling))
    system.finish(rows, seed)
    return _knowing(system.stored, rows)


def _knowing(stored: StoredModel, rows: pd.DataFrame) -> StoredModel:
    """Rows that were held out return as known forms, and the relatives' rows go."""
    return stored if stored.known_forms is None else replace(stored, known_forms=rows)


def _respelled(context: Context, spelling: Spelling) -> Context:
    if context.relatives is None:
        return context
    return replace(context, relatives=spelling.rows_inside(_rows(context.relatives, context, "relatives'")))


def _rows(table: pd.DataFrame, context: Context, role: str) -> pd.DataFrame:
    table = table.astype(dict.fromkeys(("lemma", "form", "tags"), "str"))
    lacking = lacks_form(table)
    if lacking.any():
        log.warning("left out: %d %s rows whose form is empty or a question mark", lacking.sum(), role)
    rows = system_rows(table[~lacking])
    if context.parent:  # its families stay, since they are symbols that it has learnt
        rows["family"] = rows["language"].map(context.parent.languages).fillna(rows["family"]).astype("str")
    return rows


def _hold_out(rows: pd.DataFrame, seed: int) -> tuple[pd.DataFrame, pd.DataFrame]:
    key = rows.groupby(_KEY).ngroup().to_numpy()
    count = min(int(_HELD_OUT_SHARE * (key.max() + 1)), _MOST_HELD_OUT)
    if not count:
        log.warning("too few rows to hold any out: dev accuracy is measured on the training rows")
        return rows, rows
    held = np.isin(key, np.random.default_rng(seed).choice(key.max() + 1, count, replace=False))
    log.info("no dev file: holding out %d of the training rows", held.sum())
    return rows[~held].reset_index(drop=True), rows[held].reset_index(drop=True)
