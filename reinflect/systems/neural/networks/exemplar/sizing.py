"""`exemplar`'s settings, from the training data, dev and the device. Never from a language's name.

The figures were chosen on dev sets. The work is counted, not clocked, so a seed always gives one model.
"""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

_LARGE = 10_000  # rows
_LONG_PAIR = 60  # characters of a mean lemma and form; real languages stay well below
_PRIOR_ROWS = 30  # a dev set this small counts as much as the guess from train
_MOST_NETWORKS = 4  # in each direction

# Seconds of one core: what a training may take by its rows, and what a step costs.
_CPU_BUDGET = ((6_000, 10_000, 40_000), (170, 330, 900))
_STEP_OVERHEAD, _PER_SYMBOL = 0.010, 7.7e-6  # the second at width 64
_PADDING = 1.2
_FEWEST_STEPS = 200


def exemplar_values(
    train: pd.DataFrame, dev: pd.DataFrame, on_gpu: bool, asked: Mapping[str, Any]
) -> dict[str, Any]:
    """`asked`, and a choice for all that it leaves open. Later choices follow earlier ones."""
    values = dict(asked)
    choose = values.setdefault
    large = len(train) >= _LARGE
    paradigm_size = train.groupby(["language", "lemma"])["form"].transform("size").to_numpy()
    lemmas = float((1 / paradigm_size).sum())
    alone = float(np.mean(paradigm_size == 1))  # these rows teach what an unseen lemma is like
    unseen = ((~dev["lemma"].isin(train["lemma"].unique())).sum() + _PRIOR_ROWS * alone) / (
        len(dev) + _PRIOR_ROWS
    )

    width = choose("width", 128 if on_gpu else 96 if large else 64)
    choose("heads", next(heads for heads in range(max(1, width // 32), 0, -1) if width % heads == 0))
    choose("feed_forward", 3 * width)
    lemma_length, form_length = (train[name].str.len().mean() + 1 for name in ("lemma", "form"))
    excess = max(1, (lemma_length + form_length) / _LONG_PAIR)  # attention costs its square
    batch = choose("batch_size", max(4, round(((256 if on_gpu else 96) if large else 64) / excess**2)))
    known = choose("known_forms", max(1, round((3 if large else 2) / excess)))
    # Show no known form about as often as dev has none, and invent stems where lemmas are few and new.
    missing = (unseen - alone) / max(1 - alone, 0.01)
    dropped = choose("known_form_dropout", round(min(0.9, max(missing, min(0.25, 0.05 + unseen))), 2))
    choose("hallucination_share", round(min(0.6, 0.15 + 2 * unseen) * min(1, math.sqrt(1500 / lemmas)), 2))

    # Past these steps a network only learns its rows by heart, and more networks help more.
    enough = 42 * math.sqrt(len(train)) + 300
    if on_gpu:
        steps = choose("steps", round(min(1.5 * enough, 6000)))
        choose("ensemble", 1 if large else _MOST_NETWORKS - 1)
    else:
        shown = np.minimum(paradigm_size - 1, known).mean() * 0.9 * (1 - dropped)
        tags = train["tags"].str.count("[;(,+]").mean() + 2
        symbols = tags + lemma_length + (1 + shown) * form_length
        both_ways = 2 * batch * symbols * excess * _PADDING * _PER_SYMBOL * (width / 64) ** 1.33
        budget = float(np.interp(len(train), *_CPU_BUDGET))
        room = (budget / enough - _STEP_OVERHEAD) / both_ways
        networks = int(np.clip(round(room), 1, _MOST_NETWORKS))
        choose("ensemble", 1 if "steps" in values else networks)  # who asks for few steps wants speed
        affordable = budget / (_STEP_OVERHEAD + networks * both_ways)
        steps = choose("steps", round(max(_FEWEST_STEPS, min(affordable, (2 if large else 1) * enough))))
    epochs = steps * batch / len(train)
    most = 0.3 if width >= 128 else 0.22
    choose("dropout", round(float(np.interp(epochs, (10, 30, 70), (0.05, 0.12, most))), 2))
    choose("warmup_steps", min(50, steps // 10))
    choose("weight_average", round(max(0, 1 - 12 / steps), 4))
    return values
