"""A leaderboard for each condition of a shared task, with the entrants that published only their scores."""

from collections.abc import Collection

import numpy as np
import pandas as pd

from reinflect.scoring.summaries.experiments import conditions_by_size

COLUMNS = ["condition", "place", "system", "score", "average", "datasets", "complete", "tested", "own"]


def rank_with_entrants(
    scored: pd.DataFrame,
    published: pd.DataFrame,
    datasets: pd.DataFrame,
    average: str,
    entrants: Collection[str],
) -> pd.DataFrame:
    """`scored` and `published` have system, language (a data set) and accuracy.

    An entrant stands by its predictions, unless its published scores cover more of the condition.
    """
    columns = ["system", "language", "accuracy"]
    rows = pd.concat([scored[columns].assign(tested=True), published[columns].assign(tested=False)])
    rows = rows.join(datasets[["condition", "n"]], on="language", how="inner")
    rows["weight"] = rows["n"] if average == "micro" else 1
    rows["points"] = rows["weight"] * rows["accuracy"].astype(float)
    board = (
        rows.groupby(["condition", "system", "tested"], sort=False)
        .agg(datasets=("language", "size"), points=("points", "sum"), weight=("weight", "sum"))
        .reset_index()
        .sort_values(["datasets", "tested"], ascending=False, kind="stable")
        .drop_duplicates(["condition", "system"])
    )
    board["complete"] = board["datasets"] == board["condition"].map(datasets["condition"].value_counts())
    board["score"] = np.where(board["complete"], board["points"] / board["weight"], np.nan)
    board["place"] = board["score"].round(9).groupby(board["condition"]).rank(method="min", ascending=False)
    board = board.assign(average=average, own=board["tested"] & ~board["system"].isin(list(entrants)))
    board["order"] = board["condition"].map(conditions_by_size(datasets).index)
    return board.sort_values(["order", "place"], kind="stable", ignore_index=True)[COLUMNS]
