"""The tables of parts of the test data: slices of items, and groups of languages."""

from collections.abc import Container, Iterator, Sequence

import pandas as pd

from reinflect.report.content.cells import (
    Row,
    by_system,
    counted,
    fullest,
    interval,
    ranked_systems,
    side_by_side,
    signed,
    unit,
)
from reinflect.report.content.languages import accuracy_table
from reinflect.report.tables import Cell, Table
from reinflect.scoring.averages import PHASES, RELATED, UNRELATED
from reinflect.scoring.results import Evaluation
from reinflect.scoring.slices import SLICES, Slice
from reinflect.scoring.summaries.experiments import conditions_by_size

_SHORT_PHASES = {RELATED: "related", UNRELATED: "unrelated"}
_MOST_VALUES = 12
_EXCLUDES_ZERO = "† Its 95% interval excludes 0, with no correction for the number of gaps."


def _values(record: Slice, averages: pd.DataFrame) -> list[str]:
    """The record's own values, or else the commonest in the data."""
    sizes = averages[averages["slice"] == record.name].groupby("value")["n"].max()
    return list(record.values or sizes.sort_values(ascending=False, kind="stable").index[:_MOST_VALUES])


def overview(evaluation: Evaluation) -> Iterator[Table]:
    """Over several data sets, a slice that has gaps is shown by them alone, on the same languages."""
    systems, several = ranked_systems(evaluation), len(evaluation.judged) > 1
    found = {}
    for rows in by_system(evaluation.macro_slices, ["slice", "value"]):
        row = fullest(rows.values())
        found[row["slice"], row["value"]] = [
            row["languages"],
            row["n"],
            *side_by_side(rows, systems, "macro"),
        ]
    present = {name for name, _ in found}
    names = (present | {"lemma"}) - set(evaluation.slice_gaps["slice"] if several else ())
    shown = [record for record in SLICES.values() if record.name in names]
    absent: list[Cell] = [0, 0, *(None for _ in systems)]
    first = 0 if several else 1
    body = [
        [f"{record.name} {value}", *found.get((record.name, value), absent)[first:]]
        for record in shown
        for value in _values(record, evaluation.macro_slices)
    ]
    notes = ["Each row averages its own languages, so compare within a row only."] if several else []
    notes += [
        f"{record.name}: {record.meaning}" for record in shown if record.values and record.name in present
    ]
    if "lemma" not in present:
        notes.append("Seen and unseen need the training files.")
    title = "Macro accuracy by slice" if several else "Accuracy by slice"
    yield Table(title, ["Slice", *["Langs", "n"][first:], *systems], body, " ".join(notes))


def contrasts(evaluation: Evaluation) -> Iterator[tuple[Row, dict[str, Row]]]:
    """Each contrast's fullest row, and each system's."""
    for rows in by_system(evaluation.slice_gaps, ["slice", "a", "b"]):
        yield (
            fullest(rows.values()),
            {name: rows[name] for name in ranked_systems(evaluation) if name in rows},
        )


def _gap(row: Row | None) -> Cell:
    if row is None or row["gap"] is None:
        return None
    return signed(row["gap"], marked=row["low"] > 0 or row["high"] < 0)


def _side(name: str) -> str:
    return name or "full"


def gaps_in_brief(evaluation: Evaluation) -> Iterator[Table]:
    systems = ranked_systems(evaluation)
    body: list[list[Cell]] = []
    for most, rows in contrasts(evaluation):
        if most["slice"] in SLICES and most["a"] != next(iter(SLICES[most["slice"]].values)):
            continue
        # A system with fewer languages has its gap in the table of this contrast, beside their count.
        whole = {name: row for name, row in rows.items() if row["datasets"] == most["datasets"]}
        title = f"{most['slice']} {_side(most['a'])}–{_side(most['b'])}"
        body.append([title, int(most["languages"]), *(_gap(whole.get(system)) for system in systems)])
    if body:
        lacking = ", and n/a for a system that lacks one" if any(None in row for row in body) else ""
        note = f"Each gap is the mean over the languages that have both sides{lacking}. {_EXCLUDES_ZERO}"
        yield Table("Gaps in accuracy", ["Gap", "Langs", *systems], body, note)


def contrast_title(most: Row, evaluation: Evaluation) -> str:
    name = "Training size" if most["slice"] == "condition" else most["slice"].capitalize()
    title = f"{name} {_side(most['a'])} against {_side(most['b'])}"
    if len(evaluation.judged) == 1:
        return title
    return f"{title}, on the {counted(int(most['languages']), 'language')} with both"


def gaps_of(name: str, evaluation: Evaluation) -> Iterator[Table]:
    """A table for each contrast of a slice, or of the training `condition`."""
    for most, rows in contrasts(evaluation):
        if most["slice"] != name:
            continue
        a, b = _side(most["a"]), _side(most["b"])
        columns: dict[str, list[Cell]] = {
            "System": list(rows),
            f"{unit(evaluation).capitalize()}s": [int(row["datasets"]) for row in rows.values()],
            "A": [row["accuracy_a"] for row in rows.values()],
            "B": [row["accuracy_b"] for row in rows.values()],
            "Gap": [signed(row["gap"]) for row in rows.values()],
            "95% interval": [interval(row["low"], row["high"]) for row in rows.values()],
            "Pooled": [signed(row["pooled"]) for row in rows.values()],
        }
        if all(row["datasets"] == most["datasets"] for row in rows.values()):
            del columns[f"{unit(evaluation).capitalize()}s"]
        items = (
            "items" if most["datasets"] == most["languages"] else f"items in {most['datasets']:.0f} data sets"
        )
        notes = [SLICES[name].meaning] if name in SLICES else []
        notes.append(f"The sides have {most['n_a']:,.0f} and {most['n_b']:,.0f} {items}.")
        if most["datasets"] > 1:
            notes.append(
                f"Gap weighs each {unit(evaluation)} alike, however few its items; pooled weighs items."
            )
        else:
            del columns["Pooled"]
        yield Table(
            contrast_title(most, evaluation),
            [{"A": a.capitalize(), "B": b.capitalize()}.get(title, title) for title in columns],
            list(zip(*columns.values(), strict=True)),
            " ".join(notes),
        )


def by_language(record: Slice, evaluation: Evaluation) -> Iterator[Table]:
    """A table of languages for each value of a slice, as in the 2021 paper's Tables 4 to 7 and appendix."""
    counts, averages = (
        frame[frame["slice"] == record.name] for frame in (evaluation.mean_slices, evaluation.macro_slices)
    )
    total = len(evaluation.judged)
    for value in _values(record, averages):
        filled = counts[(counts["value"] == value) & (counts["n"] > 0)]
        if len(filled):
            absent = total - filled["language"].nunique()
            note = f"It is n/a in {absent} of the {total} {unit(evaluation)}s." if absent else ""
            title = f"Accuracy where {record.described(value)}"
            notes = f"{record.meaning} {note}".strip() if record.values else note
            yield accuracy_table(evaluation, filled, averages[averages["value"] == value], title, notes)


def within_languages(record: Slice, evaluation: Evaluation) -> Iterator[Table]:
    """Features and bundles mean different things in different languages, so each language has a table."""
    systems, counts = ranked_systems(evaluation), evaluation.mean_slices
    for language, own in counts[counts["slice"] == record.name].groupby("language", sort=False):
        body = []
        for rows in by_system(own.sort_values("value", kind="stable"), ["value"]):
            row = fullest(rows.values())
            body.append([row["value"], int(row["n"]), *side_by_side(rows, systems)])
        yield Table(
            f"Accuracy by {record.name} in {language}", [record.name.capitalize(), "n", *systems], body
        )


def groups_of(grouping: str, evaluation: Evaluation) -> dict[str, dict[str, Row]]:
    """Each system's row for each phase, family or training condition, in the order of showing them."""
    own = evaluation.groups[evaluation.groups["grouping"] == grouping]
    found = {fullest(rows.values())["group"]: rows for rows in by_system(own, ["group"])}
    order: Sequence[str] = sorted(found)
    if grouping == "phase":
        # Related and unrelated languages are set apart only if there are both.
        order = PHASES if RELATED in found and UNRELATED in found else PHASES[:2]
    elif grouping == "condition":
        order = conditions_by_size(evaluation.datasets)
    return {group: found[group] for group in order if group in found}


def grouped(grouping: str, evaluation: Evaluation) -> Iterator[Table]:
    """Macro accuracy by phase, family or training condition, if there are two groups to compare."""
    systems, groups = ranked_systems(evaluation), groups_of(grouping, evaluation)
    if len(groups) < 2:
        return
    body: list[list[Cell]] = [
        [
            _SHORT_PHASES.get(group, group),
            fullest(rows.values())["languages"],
            *side_by_side(rows, systems, "macro"),
        ]
        for group, rows in groups.items()
    ]
    gaps, note = [], ""
    if grouping == "phase":
        gaps = list(_phase_gaps(evaluation, groups))
        related = " One is related if its family has a development language." if RELATED in groups else ""
        note = (
            f"Generalization languages were held back while systems were developed.{related} {_EXCLUDES_ZERO}"
        )
    elif grouping == "condition" and len({row[1] for row in body}) > 1:
        note = "The rows average different languages. The gaps between conditions are taken on the same ones."
    columns = [grouping.capitalize(), "Langs", *systems]
    yield Table(f"Macro accuracy by {grouping}", columns, [*body, *gaps], note, totals=len(gaps))


def _phase_gaps(evaluation: Evaluation, phases: Container[str]) -> Iterator[list[Cell]]:
    for rows in by_system(evaluation.gaps, ["first", "second"]):
        row = fullest(rows.values())
        if row["first"] in phases and row["second"] in phases:
            title = f"gap {_SHORT_PHASES.get(row['first'], 'dev')}–{_SHORT_PHASES.get(row['second'], 'gen')}"
            yield [title, "", *(_gap(rows.get(system)) for system in ranked_systems(evaluation))]
