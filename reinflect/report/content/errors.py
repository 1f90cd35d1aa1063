"""The tables of errors by class and by kind."""

from collections.abc import Iterator

from reinflect.report.content.cells import ranked_systems
from reinflect.report.records import Row, by_system, records
from reinflect.report.tables import Cell, Figure, Table
from reinflect.scoring.error_kinds import CLASSES, KINDS, MEANINGS
from reinflect.scoring.results import Evaluation

AUTOMATIC = ("silly", "spelling", "undecided")


def automatic_shares(evaluation: Evaluation) -> dict[str, Row]:
    rows = {row["system"]: row for row in records(evaluation.automatic_shares)}
    return {system: rows[system] for system in ranked_systems(evaluation) if system in rows}


def labelled_shares(evaluation: Evaluation) -> dict[str, dict[str, Row]]:
    """By class and then by system, for the systems and seeds that have labels."""
    return by_system(evaluation.error_shares, "error_class")


def _own_languages(evaluation: Evaluation) -> str:
    return (
        ""
        if evaluation.leaderboard["complete"].all()
        else " Each system's errors come from its own languages."
    )


def classes(evaluation: Evaluation) -> Iterator[Table]:
    ending = _own_languages(evaluation)
    if estimates := labelled_shares(evaluation):
        yield _estimated(estimates, ending)
        if set(estimates[CLASSES[0]]) == set(evaluation.systems):
            return
    rows = [
        [system, round(row["errors"]), *(row[name] for name in (*AUTOMATIC, "target_at_least"))]
        for system, row in automatic_shares(evaluation).items()
    ]
    note = (
        "The classes of Gorman et al. (2019), by automatic rules. Silly errors have no linguistic account. "
        "Undecided ones are allomorphy (a real pattern, misapplied) or target (gold is wrong, or one of "
        "several right forms), which only labels can tell apart; the last column is those with suspect gold."
    )
    columns = ["System", "Errors", *map(str.capitalize, AUTOMATIC), "Target ≥"]
    yield Table("Errors by class (%)", columns, rows, note + ending, decimals=1)


def _estimated(estimates: dict[str, dict[str, Row]], ending: str) -> Table:
    def share(row: Row) -> Cell:
        return Figure(f"{row['share']:.0f} [{row['low']:.0f}, {row['high']:.0f}]")

    counts = estimates[CLASSES[0]]
    rows = [
        [
            system,
            *(round(counts[system][key]) for key in ("errors", "labelled")),
            *(share(estimates[name][system]) for name in CLASSES),
        ]
        for system in counts
    ]
    note = "The classes of Gorman et al. (2019), estimated for all errors from the labelled sample, with 95% "
    note += "intervals. " + " ".join(f"{name.capitalize()}: {MEANINGS[name]}" for name in CLASSES)
    columns = ["System", "Errors", "Labels", *map(str.capitalize, CLASSES)]
    return Table("Errors by class (%), from labels", columns, rows, note + ending)


def kinds(evaluation: Evaluation) -> Iterator[Table]:
    """Over all languages, as a mean over each system's seeds."""
    systems = ranked_systems(evaluation)
    columns = [f"kind_{kind.name}" for kind in KINDS]
    totals = evaluation.mean_scores.groupby("system")[columns].sum().reindex(systems)
    rows = [
        [kind.name, kind.error_class, *map(round, totals[f"kind_{kind.name}"].tolist())]
        for kind in sorted(KINDS, key=lambda kind: CLASSES.index(kind.error_class))
        if totals[f"kind_{kind.name}"].any()
    ]
    if rows:
        note = "A kind is a fact about the words. Its class is only a guess at what a linguist would say."
        yield Table(
            "Errors by kind", ["Kind", "Likely class", *systems], rows, note + _own_languages(evaluation)
        )
