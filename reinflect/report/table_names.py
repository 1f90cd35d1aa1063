"""The names of the catalogue's tables. The help lists them, so this module must not import pandas."""

from reinflect.scoring.slices import SLICES

TABLE_NAMES = (
    *("leaderboard", "standings", "languages", "intervals", "distance", "paradigms", "data"),
    *("curves", "splits", "variants", "time", "nbest"),
    *("significance", "versus", "ranking", "mcnemar", "phases", "families", "conditions"),
    *("gaps", *(f"{name}-gaps" for name, record in SLICES.items() if record.contrasts), "condition-gaps"),
    *("slices", *(f"{name}s" if record.per_language else name for name, record in SLICES.items())),
    *("error-classes", "error-kinds"),
)
