"""Mean and spread over several splits, and learning curves."""

import pandas as pd

from reinflect.scoring.averages import over_languages

ALL_LANGUAGES = ""
_NAMED_SIZES = {"low": 100, "small": 700, "medium": 1_000, "large": 7_000, "high": 10_000}
_POINT = ["system", "language", "condition"]
_SPLITS = [*_POINT, "splits", "accuracy", "sd", "min", "max"]
_CURVES = [*_POINT, "train_size", "languages", "accuracy", "low", "high", "sd", "splits"]


def conditions_by_size(datasets: pd.DataFrame) -> list[str]:
    """The training conditions, the smallest first. One that names no size is all the data, and comes last."""

    def size(condition: str) -> tuple[float, str]:
        rows = int(condition) if condition.isdecimal() else _NAMED_SIZES.get(condition, float("inf"))
        return rows, condition

    return sorted(datasets["condition"].unique(), key=size)


def over_splits(scores: pd.DataFrame, datasets: pd.DataFrame) -> pd.DataFrame:
    """Each language's accuracy over its splits, and that of the average of the languages, split by split."""
    if datasets["split"].nunique() < 2:
        return pd.DataFrame(columns=_SPLITS)
    return _smallest_first(_spread(scores, datasets), datasets)[_SPLITS]


def _smallest_first(table: pd.DataFrame, datasets: pd.DataFrame) -> pd.DataFrame:
    position = conditions_by_size(datasets).index
    return table.sort_values(
        "condition", key=lambda names: names.map(position), kind="stable", ignore_index=True
    )


def _spread(scores: pd.DataFrame, datasets: pd.DataFrame) -> pd.DataFrame:
    marked = scores.join(datasets[["pair", "condition", "split"]], on="language")
    averages = over_languages(marked, datasets, ["condition", "split"]).dropna(subset="macro")
    averages = averages.assign(language=ALL_LANGUAGES, accuracy=averages["macro"])
    grouped = pd.concat([marked.assign(language=marked["pair"]), averages]).groupby(_POINT, sort=False)[
        "accuracy"
    ]
    return grouped.agg(splits="size", accuracy="mean", sd="std", min="min", max="max").reset_index()


def learning_curves(scores: pd.DataFrame, datasets: pd.DataFrame) -> pd.DataFrame:
    """Accuracy by language and training size. The average is over the languages that have every size."""
    order, sizes = conditions_by_size(datasets), datasets.groupby("pair")["condition"].nunique()
    if sizes.max() < 2:
        return pd.DataFrame(columns=_CURVES)
    whole = datasets[datasets["pair"].map(sizes) == len(order)]
    parts = [_curves(scores, datasets, datasets["pair"])]
    if len(whole):
        everywhere = pd.Series(ALL_LANGUAGES, whole.index)
        parts.append(_curves(scores[scores["language"].isin(whole.index)], whole, everywhere))
    return _smallest_first(pd.concat(parts), datasets)[_CURVES]


def _curves(scores: pd.DataFrame, datasets: pd.DataFrame, curve_of: pd.Series) -> pd.DataFrame:
    marks, by = datasets[["condition", "train_size"]].assign(curve=curve_of), ["curve", "condition"]
    points = over_languages(scores.join(marks, on="language"), datasets, by).dropna(subset="macro")
    points = points.join(marks.groupby(by)["train_size"].mean(), on=by)
    points = points.rename(columns={"curve": "language", "macro": "accuracy"})
    return points.merge(_spread(scores, datasets)[[*_POINT, "sd", "splits"]])
