"""The tables that rank systems."""

from collections.abc import Iterator

from reinflect.phrases import counted, listed
from reinflect.report.content.cells import interval, p_value, unit, with_spread
from reinflect.report.records import Row, records
from reinflect.report.tables import Cell, Figure, Table
from reinflect.scoring.comparisons import RANKING_LEVEL
from reinflect.scoring.results import Evaluation
from reinflect.scoring.statistics import SAMPLES


def scopes(evaluation: Evaluation) -> Iterator[tuple[Evaluation, str]]:
    """All that was scored and, if a system lacks some of it, what all systems have. Each with its words."""
    one = f"{evaluation.languages[0]} ({counted(evaluation.extent.items, 'item')})"
    conditions = {judged.condition for judged in evaluation.judged}
    condition = f" in the {min(conditions)} condition" if len(conditions) == 1 and all(conditions) else ""
    yield evaluation, one if len(evaluation.judged) == 1 else f"{evaluation.extent}{condition}"
    if shared := evaluation.on_shared_languages:
        which = counted(len(shared.judged), unit(evaluation))
        yield shared, f"the {which} that every system has ({counted(shared.extent.items, 'item')})"


def scope_note(scope: Evaluation, whole: Evaluation) -> str:
    """What a table or a chart must add: its data sets if they are not all, and the systems' caveats."""
    shared = "" if scope is whole else f"Only {listed(scope.languages, 12)}. "
    return f"{shared}{footnote(whole)}".strip()


def measure(evaluation: Evaluation) -> str:
    kind = "accuracy" if evaluation.split == "test" else f"{evaluation.split} accuracy"
    return f"{evaluation.average} {kind}" if len(evaluation.judged) > 1 else kind


def _caveats(evaluation: Evaluation) -> dict[str, str]:
    found = {
        name: [*facts.caveats, *([f"also learnt from {facts.outside_data}"] if facts.outside_data else [])]
        for name, facts in evaluation.facts.items()
    }
    return {name: "; ".join(caveats) for name, caveats in found.items() if caveats}


def flagged(system: str, evaluation: Evaluation) -> str:
    """A system's name, marked if `footnote` says something of it."""
    return f"{system}‡" if system in _caveats(evaluation) else system


def footnote(evaluation: Evaluation) -> str:
    systems: dict[str, list[str]] = {}
    for name, caveat in _caveats(evaluation).items():
        systems.setdefault(caveat, []).append(name)
    return " ".join(f"‡ {', '.join(names)}: {caveat}." for caveat, names in systems.items())


def leaderboard(evaluation: Evaluation) -> Iterator[Table]:
    title = "Dev accuracy" if evaluation.split == "dev" else "Accuracy"
    for scope, where in scopes(evaluation):
        columns, notes = _leaderboard_columns(scope)
        rows = list(zip(*columns.values(), strict=True))
        note = " ".join([*notes, scope_note(scope, evaluation)]).strip()
        yield Table(f"{title} on {where}", list(columns), rows, note)


def _leaderboard_columns(evaluation: Evaluation) -> tuple[dict[str, list[Cell]], list[str]]:
    board, count, each = records(evaluation.leaderboard), len(evaluation.judged), unit(evaluation)
    columns: dict[str, list[Cell]] = {
        "System": [flagged(row["system"], evaluation) for row in board],
        evaluation.average.capitalize() if count > 1 else "Accuracy": [
            with_spread(row["score"], row["sd"]) for row in board
        ],
        "95% interval": [interval(row["score_low"], row["score_high"]) for row in board],
    }
    notes = []
    if count > 1:
        other = "micro" if evaluation.average == "macro" else "macro"
        columns[other.capitalize()] = [row[other] for row in board]
        notes.append(f"Macro averages {each}s, and micro items.")
    columns["Distance"] = [Figure(f"{row['levenshtein']:.3f}") if row["complete"] else None for row in board]
    notes.append("Distance is the mean Levenshtein distance.")
    if len(evaluation.lead):
        tests = {test["system"]: test["p"] for test in records(evaluation.lead)}
        others = (tests[row["system"]] for row in board[1:])
        columns["p"] = ["", *(None if p is None else p_value(p) for p in others)]
        notes.append("p tests the difference from the leader, with Holm's correction.")
    if any(row["seeds_given"] > 1 for row in board):
        columns["Seeds"] = [_seeds(row) for row in board]
        notes.append(f"Only seeds that have every {each} are averaged; ± is their standard deviation.")
    if not all(row["complete"] for row in board):
        columns[f"{each.capitalize()}s"] = [Figure(f"{row['datasets']:.0f} of {count}") for row in board]
        notes.append(f"A system that lacks {each}s has no average.")
    return columns, notes


def _seeds(row: Row) -> Cell:
    averaged, given = int(row["seeds"]), int(row["seeds_given"])
    return averaged if averaged == given else Figure(f"{averaged} of {given}")


def conditions_ranked(evaluation: Evaluation) -> dict[str, list[Row]]:
    """The published standings of each condition, unless they only repeat the leaderboard."""
    conditions: dict[str, list[Row]] = {}
    for row in records(evaluation.standings):
        conditions.setdefault(row["condition"], []).append(row)
    same = evaluation.standings["tested"] & (evaluation.standings["average"] == evaluation.average)
    return {} if len(conditions) == 1 and same.all() else conditions


def standings(evaluation: Evaluation) -> Iterator[Table]:
    for condition, board in conditions_ranked(evaluation).items():
        rows: list[list[Cell]] = [
            [
                flagged(row["system"], evaluation),
                None if row["place"] is None else int(row["place"]),
                with_spread(row["score"], bold=row["own"]),
                int(row["datasets"]),
                "yours" if row["own"] else "predictions" if row["tested"] else "scores only",
            ]
            for row in board
        ]
        notes = [
            "The task's own average, over the languages scored here, ranks the systems that have them all."
        ]
        if not all(row["tested"] for row in board):
            notes.append("Where only scores were published, there are no item-level tests.")
        yield Table(
            f"Among the entrants of {evaluation.task}" + (f", {condition} condition" if condition else ""),
            ["System", "Place", board[0]["average"].capitalize(), "Languages", "Source"],
            rows,
            " ".join([*notes, footnote(evaluation)]).strip(),
        )


def ranking(evaluation: Evaluation) -> Iterator[Table]:
    board, each = records(evaluation.leaderboard.sort_values("place", kind="stable")), unit(evaluation)
    if len(board) > 1:
        yield Table(
            "Ranking by the rule of SIGMORPHON 2020",
            ["System", "Place", "Firsts", "Seconds"],
            [
                [row["system"], row["place"] and int(row["place"]), row["firsts"], row["seconds"]]
                for row in board
            ],
            f"This rule counts {each}s and ignores the size of a lead, so its order can differ from the "
            f"leaderboard's. In each {each}, systems not significantly worse than the best share rank 1 "
            f"(paired bootstrap, {SAMPLES:,} half-size samples, p < {RANKING_LEVEL}). "
            "Systems are ordered by firsts, then seconds.",
        )
