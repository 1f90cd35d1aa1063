"""The tables of contrasts within a system, such as seen against unseen lemmas."""

from collections.abc import Iterator, Sequence

from reinflect.phrases import counted
from reinflect.report.content.cells import interval, ranked_systems, signed, unit
from reinflect.report.records import Row, by_system, fullest
from reinflect.report.tables import Cell, Table
from reinflect.scoring.results import Evaluation
from reinflect.scoring.slices import SLICES

EXCLUDES_ZERO = "† Its 95% interval excludes 0, with no correction for the number of gaps."


def contrasts(evaluation: Evaluation) -> Iterator[tuple[Row, dict[str, Row]]]:
    """Each contrast's fullest row, and each system's, the best system first."""
    for rows in by_system(evaluation.slice_gaps, "slice", "a", "b").values():
        ranked = {name: rows[name] for name in ranked_systems(evaluation) if name in rows}
        yield fullest(rows), ranked


def gap_cell(row: Row | None) -> Cell:
    if row is None or row["gap"] is None:
        return None
    return signed(row["gap"], marked=row["low"] > 0 or row["high"] < 0)


def _side(name: str) -> str:
    return name or "full"


def in_brief(evaluation: Evaluation) -> Iterator[Table]:
    """Of a slice with many values, only the first against each other one."""
    systems = ranked_systems(evaluation)
    body: list[list[Cell]] = []
    for most, rows in contrasts(evaluation):
        if most["slice"] in SLICES and most["a"] != next(iter(SLICES[most["slice"]].values)):
            continue
        # A system with fewer languages has its gap in the table of this contrast, beside their count.
        whole = {name: row for name, row in rows.items() if row["datasets"] == most["datasets"]}
        title = f"{most['slice']} {_side(most['a'])}–{_side(most['b'])}"
        body.append([title, int(most["languages"]), *(gap_cell(whole.get(system)) for system in systems)])
    if body:
        lacking = ", and n/a for a system that lacks one" if any(None in row for row in body) else ""
        note = f"Each gap is the mean over the languages that have both sides{lacking}. {EXCLUDES_ZERO}"
        yield Table("Gaps in accuracy", ["Gap", "Langs", *systems], body, note)


def contrast_title(most: Row, evaluation: Evaluation) -> str:
    name = "Training size" if most["slice"] == "condition" else most["slice"].capitalize()
    title = f"{name} {_side(most['a'])} against {_side(most['b'])}"
    if len(evaluation.judged) == 1:
        return title
    return f"{title}, on the {counted(int(most['languages']), 'language')} with both"


def in_full(name: str, evaluation: Evaluation) -> Iterator[Table]:
    """A table for each contrast of a slice, or of the training `condition`."""
    for most, rows in contrasts(evaluation):
        if most["slice"] == name:
            yield _contrast(most, list(rows.values()), evaluation)


def _contrast(most: Row, rows: Sequence[Row], evaluation: Evaluation) -> Table:
    columns: list[tuple[str, list[Cell]]] = [
        ("System", [row["system"] for row in rows]),
        *((_side(most[side]).capitalize(), [row[f"accuracy_{side}"] for row in rows]) for side in "ab"),
        ("Gap", [signed(row["gap"]) for row in rows]),
        ("95% interval", [interval(row["low"], row["high"]) for row in rows]),
    ]
    notes = [SLICES[most["slice"]].meaning] if most["slice"] in SLICES else []
    where = f" in {most['datasets']:.0f} data sets" if most["datasets"] > most["languages"] else ""
    notes.append(f"The sides have {most['n_a']:,.0f} and {most['n_b']:,.0f} items{where}.")
    if most["datasets"] > 1:
        columns.append(("Pooled", [signed(row["pooled"]) for row in rows]))
        notes.append(f"Gap weighs each {unit(evaluation)} alike, however few its items; pooled weighs items.")
    if any(row["datasets"] < most["datasets"] for row in rows):
        columns.append((f"{unit(evaluation).capitalize()}s", [int(row["datasets"]) for row in rows]))
    titles, cells = zip(*columns, strict=True)
    return Table(contrast_title(most, evaluation), titles, list(zip(*cells, strict=True)), " ".join(notes))
