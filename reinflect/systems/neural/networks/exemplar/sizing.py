"""`exemplar`'s settings, from the training data, dev, the effort and the device. Never from a name.

eval/trials.py repeats the trials on dev behind these figures. The work is counted, not clocked, so a seed
always gives one model.
"""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from reinflect.systems.recipes import at_size

EFFORTS = {"quick": 0.3, "normal": 1.0, "thorough": 4.0}  # multiples of the work
BY_ROWS = {
    # Of each direction, in millions of symbols read at width 96. One takes an AVX2 core about 35 seconds.
    "work": {10: 0.16, 100: 0.42, 700: 0.95, 1000: 1.47, 6000: 1.8, 40_000: 14.0},
    # Past these, more networks help more than more steps.
    "enough_steps": {10: 150, 100: 500, 1000: 1600, 6000: 3500, 40_000: 15_000},
    "batch_size": {1000: 32, 10_000: 64},
    "dropout": {100: 0.15, 1000: 0.12, 10_000: 0.05},
    "reranking": {1500: 1.0, 6000: 0.5, 20_000: 0.0},  # with many rows the networks know best
}
_WORK_TO_START_FROM_PRIOR = 0.08
_RATE, _RATE_FROM_PRIOR = 0.015, 0.006
_SYMBOLS_FOR_AN_UPDATE = 400  # cost as much as the optimiser's step
_GPU_WORK, _GPU_BATCH = 8, 3  # multiples
_MOST_NETWORKS = 4  # in each direction
_LARGE = 10_000  # rows
_LONG_PAIR = 60  # characters of a mean lemma and form; real languages stay well below
_GUESS_COUNTS_AS = 30  # dev rows
_FEW_LEMMAS = 200  # with more, there is less need to invent any


def exemplar_values(
    train: pd.DataFrame, dev: pd.DataFrame, on_gpu: bool, asked: Mapping[str, Any]
) -> dict[str, Any]:
    """`asked`, and a choice for all that it leaves open. Later choices follow earlier ones."""
    values = dict(asked)
    choose = values.setdefault
    usual = at_size(BY_ROWS, len(train))
    width = choose("width", 96 if on_gpu or len(train) >= _LARGE else 64)
    choose("heads", next(heads for heads in range(max(1, width // 32), 0, -1) if width % heads == 0))
    choose("feed_forward", 3 * width)
    choose("dropout", usual["dropout"])
    choose("reranking", usual["reranking"])
    choose("learning_rate", _RATE_FROM_PRIOR if values.get("prior") else _RATE)

    # Show no known form about as often as dev has none, and invent stems where lemmas are few and new.
    paradigm_size = train.groupby(["language", "lemma"])["form"].transform("size").to_numpy()
    lemmas, alone = float((1 / paradigm_size).sum()), float(np.mean(paradigm_size == 1))
    unseen_in_dev = int((~dev["lemma"].isin(train["lemma"].unique())).sum())
    unseen = (unseen_in_dev + _GUESS_COUNTS_AS * alone) / (len(dev) + _GUESS_COUNTS_AS)
    pair = (train["lemma"].str.len() + train["form"].str.len()).mean()
    excess = max(1, pair / _LONG_PAIR)  # attention costs its square
    known = choose("known_forms", 1 if excess > 1 else 2)
    missing = (unseen - alone) / max(1 - alone, 0.01)
    dropped = choose("known_form_dropout", round(min(0.9, max(0.1, missing)), 2))
    invented = min(1, 0.3 + 2 * unseen) * min(1, math.sqrt(_FEW_LEMMAS / lemmas))
    choose("splicing_share", round(0.9 * invented, 2))
    choose("hallucination_share", round(0.15 * min(1, 2 * invented), 2))

    batch = usual["batch_size"] * (_GPU_BATCH if on_gpu else 1)
    batch = choose("batch_size", max(4, round(batch / excess**2)))
    shown = np.minimum(paradigm_size - 1, known).mean() * (1 - dropped)
    features = train["tags"].str.count("[;(,+]").mean() + 1
    symbols = features + (pair / 2 + 2) * (2 + shown)
    cost = (batch * symbols * excess + _SYMBOLS_FOR_AN_UPDATE) * (width / 96) ** 1.7
    work = 1e6 * (usual["work"] - (_WORK_TO_START_FROM_PRIOR if values.get("prior") else 0))
    work *= EFFORTS[values.get("effort", "normal")] * (_GPU_WORK if on_gpu else 1)
    networks = int(np.clip(round(work / cost / usual["enough_steps"]), 1, _MOST_NETWORKS))
    networks = choose("ensemble", 1 if "steps" in values else networks)  # who asks for few steps wants speed
    steps = choose("steps", math.ceil(min(work / cost / networks, 1.5 * usual["enough_steps"])))
    choose("warmup_steps", min(20, steps // 10))
    choose("weight_average", round(max(0, 1 - 12 / steps), 4))
    return values
