"""Every table of a report, by name."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial

from reinflect.errors import ReinflectError
from reinflect.report.content import (
    errors,
    experiments,
    gaps,
    groups,
    languages,
    leaderboards,
    significance,
    slices,
)
from reinflect.report.tables import Table
from reinflect.scoring.results import Evaluation
from reinflect.scoring.slices import SLICES

Maker = Callable[[Evaluation], Iterator[Table]]

# These have a table for each language, and are made only on request.
_ON_REQUEST: dict[str, Maker] = {
    "mcnemar": significance.mcnemar,
    **{
        f"{name}s": partial(slices.within_languages, each)
        for name, each in SLICES.items()
        if each.per_language
    },
}
# A name gives no table where it has nothing to show, and several where one would not fit a page.
TABLES: dict[str, Maker] = {
    "leaderboard": leaderboards.leaderboard,
    "standings": leaderboards.standings,
    "curves": experiments.curves,
    "splits": experiments.splits,
    "variants": experiments.variants,
    "time": experiments.times,
    "nbest": experiments.nbest,
    "languages": languages.accuracy,
    "intervals": languages.intervals,
    "distance": languages.distance,
    "paradigms": languages.paradigms,
    "data": languages.data,
    "significance": significance.significance,
    "versus": significance.versus,
    "ranking": leaderboards.ranking,
    "phases": partial(groups.grouped, "phase"),
    "families": partial(groups.grouped, "family"),
    "conditions": partial(groups.grouped, "condition"),
    "gaps": gaps.in_brief,
    **{f"{name}-gaps": partial(gaps.in_full, name) for name, each in SLICES.items() if each.contrasts},
    "condition-gaps": partial(gaps.in_full, "condition"),
    "slices": slices.overview,
    **{name: partial(slices.by_language, each) for name, each in SLICES.items() if not each.per_language},
    "error-classes": errors.classes,
    "error-kinds": errors.kinds,
    **_ON_REQUEST,
}
IN_REPORTS = tuple(name for name in TABLES if name not in _ON_REQUEST)


def check_names(names: Iterable[str]) -> None:
    for name in names:
        if name not in TABLES:
            raise ReinflectError(f"there is no table '{name}'. The tables are: {', '.join(TABLES)}")


def tables(evaluation: Evaluation, names: Sequence[str] = IN_REPORTS) -> dict[str, list[Table]]:
    check_names(names)
    return {name: list(TABLES[name](evaluation)) for name in names}
