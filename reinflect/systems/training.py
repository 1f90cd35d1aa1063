"""Training any system, from files or tables to a model."""

import time
from collections.abc import Mapping
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from reinflect.corpus.tables.reader import Reading, Source, read
from reinflect.corpus.tasks.layouts import language_of
from reinflect.errors import ReinflectError
from reinflect.files import PathLike, refuse_overwrite
from reinflect.progress import Update, log, progress
from reinflect.systems.model import Model
from reinflect.systems.neural import require_torch
from reinflect.systems.recipes import DEFAULT_SYSTEM, stages
from reinflect.systems.relatives import borrowed
from reinflect.systems.rows import lacks_form, spread_sample, system_rows
from reinflect.systems.settings import Settings, make_settings
from reinflect.systems.store import Learnt, read_model, write_model

Sources = Source | Mapping[str, Source]

_HELD_OUT_SHARE = 0.1
_MOST_HELD_OUT = 1000
_EQUAL_SHARES = 100
_DEV_ROWS_TO_REPORT = 5000


@dataclass(frozen=True)
class Lesson:
    """What one training learns from. Tables are keyed by language."""

    train: Mapping[str, pd.DataFrame]
    dev: Mapping[str, pd.DataFrame] = field(default_factory=dict)
    families: Mapping[str, str] = field(default_factory=dict)
    parent: Learnt | None = None
    relatives: Mapping[str, pd.DataFrame] = field(default_factory=dict)  # help to train, and are not kept


def train(
    train: Sources,
    dev: Sources | None = None,
    *,
    system: str | None = None,
    out: PathLike | None = None,
    preset: str | None = None,
    settings: Mapping[str, Any] | None = None,
    device: str = "auto",
    seed: int = 0,
    start_from: Model | PathLike | None = None,
    relatives: Mapping[str, Source] | None = None,
    families: Mapping[str, str] | None = None,
    reading: Reading = Reading(),
    force: bool = False,
) -> Model:
    """Train a system (`exemplar` by default), and save it to `out` if that is given.

    A mapping from language codes to sources trains one model for all. `start_from` is a model to
    fine-tune. `relatives` lend rows to a small language. Without `dev`, a neural system holds
    out a tenth of `train`.
    """
    parent = (
        start_from.learnt if isinstance(start_from, Model) else read_model(start_from) if start_from else None
    )
    system = system or (parent.system if parent else DEFAULT_SYSTEM)
    values = stages(system, preset, settings)[-1].values
    trains = _by_language(train, "")
    devs = {} if dev is None else _by_language(dev, next(iter(trains)))
    if strays := devs.keys() - trains.keys():
        raise ReinflectError(f"there is dev data but no training data for {', '.join(sorted(strays))}")
    if out is not None:
        paths = [
            source for source in (*trains.values(), *devs.values()) if not isinstance(source, pd.DataFrame)
        ]
        refuse_overwrite(out, force, paths)
        if Path(out).is_file():
            raise ReinflectError("is a file, and a model is a folder. Choose another path", out)
    if twice := trains.keys() & (relatives or {}).keys():
        raise ReinflectError(f"{min(twice)} cannot be its own relative")
    own, held, lent = (
        {code: read(source, reading) for code, source in each.items()}
        for each in (trains, devs, relatives or {})
    )
    model = learn(system, values, Lesson(own, held, families or {}, parent, lent), device, seed)
    if out is not None:
        write_model(model.learnt, out)
    return model


def _by_language(sources: Sources, language: str) -> dict[str, Source]:
    if isinstance(sources, Mapping):
        if not sources:
            raise ReinflectError("no data was given")
        return dict(sources)
    return {
        language or ("data" if isinstance(sources, pd.DataFrame) else language_of(Path(sources))): sources
    }


def learn(
    system: str,
    values: Mapping[str, Any],
    lesson: Lesson,
    device: str,
    seed: int,
    update: Update | None = None,
    checkpoint: Path | None = None,
) -> Model:
    """Train with the settings `values`. `update` hears the share done; without it, a bar shows."""
    started = time.monotonic()
    rows = _rows(lesson, lesson.train)
    dev = _rows(lesson, lesson.dev) if lesson.dev else rows.iloc[:0]
    if rows.empty:
        raise ReinflectError("every training form is a question mark. There is nothing to learn from")
    if values.get("network", Settings.network) in ("copy", "rules"):
        if len(lesson.train) > 1 or lesson.parent or lesson.relatives:
            raise ReinflectError(f"{system} learns one language at a time, from its training file alone")
        learnt = Learnt(system, make_settings(values), rows)
    else:
        require_torch()
        from reinflect.systems.neural.device import choose_device
        from reinflect.systems.neural.lifecycle import settle, train_network

        chosen = choose_device(device)
        fitted, dev = _with_dev(rows, dev, seed)
        if lesson.relatives:
            lent = [
                borrowed(fitted, theirs) for _, theirs in _rows(lesson, lesson.relatives).groupby("language")
            ]
            fitted = pd.concat([fitted, *lent], ignore_index=True)
            values = {"language_temperature": _EQUAL_SHARES, **values}
        settings = settle(values, fitted, dev, chosen, lesson.parent)
        with nullcontext(update) if update else progress(system, 1) as report:
            untrained = Learnt(system, settings, fitted)
            learnt = train_network(untrained, dev, chosen, seed, lesson.parent, report, checkpoint)
    record = {"seed": seed, "dev_accuracy": _accuracy(Model(learnt, device), dev), **learnt.training}
    record["seconds"] = round(time.monotonic() - started, 1)
    # Rows held out for want of a dev file are the user's training data too: they return as known forms.
    return Model(replace(learnt, rows=rows, training=record), device)


def _rows(lesson: Lesson, tables: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    tables = {code: table[~lacks_form(table)] for code, table in tables.items()}
    inherited = Model(lesson.parent).languages if lesson.parent else {"": ""}
    if len(lesson.train) == 1 and not lesson.relatives and "" in inherited:
        parts = [system_rows(table) for table in tables.values()]
    else:
        families = {**lesson.families, **inherited}
        parts = [system_rows(table, code, families.get(code, "")) for code, table in tables.items()]
    return pd.concat(parts, ignore_index=True)


def _with_dev(rows: pd.DataFrame, dev: pd.DataFrame, seed: int) -> tuple[pd.DataFrame, pd.DataFrame]:
    if len(dev):
        return rows, dev
    key = rows.groupby(["language", "lemma", "tags"]).ngroup().to_numpy()
    count = min(int(_HELD_OUT_SHARE * (key.max() + 1)), _MOST_HELD_OUT)
    if not count:
        log.warning("too few rows to hold any out: dev accuracy is measured on the training rows")
        return rows, rows
    held = np.isin(key, np.random.default_rng(seed).choice(key.max() + 1, count, replace=False))
    log.info("no dev file: holding out %d of the training rows", held.sum())
    return rows[~held].reset_index(drop=True), rows[held].reset_index(drop=True)


def _accuracy(model: Model, dev: pd.DataFrame) -> float | None:
    right = [
        model.predict(own[["lemma", "tags"]], language=str(language))["form"].to_numpy()
        == own["form"].to_numpy()
        for language, own in spread_sample(dev, _DEV_ROWS_TO_REPORT).groupby("language")
    ]
    return 100 * float(np.concatenate(right).mean()) if right else None
