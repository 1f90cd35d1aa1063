"""Every table of a report, under the name that `--table` takes."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial

from reinflect.errors import ReinflectError
from reinflect.report import accuracy_tables, analysis_tables
from reinflect.report.formats import latex, markdown
from reinflect.report.tables import Table
from reinflect.scoring.results import Evaluation
from reinflect.scoring.slices import FIXED_VALUES

# A name gives no table where it has nothing to show, and several where one would not fit a page.
TABLES: dict[str, Callable[[Evaluation], Iterator[Table]]] = {
    "leaderboard": accuracy_tables.leaderboard,
    "languages": accuracy_tables.languages,
    "intervals": accuracy_tables.intervals,
    "distance": accuracy_tables.distance,
    "paradigms": accuracy_tables.paradigms,
    "significance": analysis_tables.significance,
    "versus": analysis_tables.versus,
    "ranking": analysis_tables.ranking,
    "phases": partial(accuracy_tables.grouped, "phase"),
    "families": partial(accuracy_tables.grouped, "family"),
    "conditions": partial(accuracy_tables.grouped, "condition"),
    "slices": accuracy_tables.slices,
    **{name: partial(accuracy_tables.one_slice, name) for name in (*FIXED_VALUES, "pos")},
    "error-classes": analysis_tables.error_classes,
    "error-kinds": analysis_tables.error_kinds,
    "mcnemar": analysis_tables.mcnemar,
    "features": partial(accuracy_tables.per_language_slice, "feature"),
    "bundles": partial(accuracy_tables.per_language_slice, "bundle"),
}
# The others have a table for each language, and are made on request.
IN_REPORTS = tuple(name for name in TABLES if name not in ("mcnemar", "features", "bundles"))


def check_names(names: Iterable[str]) -> None:
    for name in names:
        if name not in TABLES:
            raise ReinflectError(f"there is no table '{name}'. The tables are: {', '.join(TABLES)}")


def tables(evaluation: Evaluation, names: Sequence[str] = IN_REPORTS) -> dict[str, list[Table]]:
    check_names(names)
    return {name: list(TABLES[name](evaluation)) for name in names}


def remarks(evaluation: Evaluation, notes: Sequence[str] = ()) -> list[str]:
    """What a reader of the figures should know."""
    return [*notes, *evaluation.warnings, *filter(None, [analysis_tables.rule_difference(evaluation)])]


def markdown_report(
    evaluation: Evaluation, named: Mapping[str, list[Table]], notes: Sequence[str] = ()
) -> str:
    return markdown.report(named, remarks(evaluation, notes), evaluation.signature)


def latex_tables(evaluation: Evaluation, named: Mapping[str, list[Table]]) -> str:
    return latex.report(named, (), evaluation.signature)
