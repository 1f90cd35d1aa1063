"""What is to be written into a sheet, and where the cells go that it does not have yet."""

from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from reinflect.corpus.tables import marks
from reinflect.corpus.tables.grid import Grid
from reinflect.corpus.tables.lexemes.guesses import predicted_rows, source_columns
from reinflect.corpus.tables.lexemes.layouts.layout import Layout
from reinflect.corpus.tables.lexemes.sheets import Sheet
from reinflect.progress import printable

Place = tuple[int, int]  # a line and a column. Line 0 is a new one above the first

ADDED = -2  # the column of a cell that the table does not have
# Each is a shade off the colours that spreadsheets offer, so that ours can be told from the user's.
GREEN, YELLOW, RED, GREY, VIOLET = "C7EECF", "FFEA9D", "FFC8CD", "D8D9E1", "E3CBF3"
COLOURS = (GREEN, YELLOW, RED, GREY, VIOLET)
LIKELY, POSSIBLE = 0.9, 0.6  # the least probability of green, and of yellow


@dataclass(frozen=True)
class Mark:
    kind: str  # marks.GUESSED or marks.DOUBTED
    form: str
    verdict: str
    comment: str
    colour: str
    label: str = ""  # which cell of its row it is for, where a row has several


@dataclass(frozen=True)
class Changes:
    grid: Grid
    header_line: int | None
    texts: dict[Place, str] = field(default_factory=dict)  # "" empties a cell
    marks: dict[Place, Mark] = field(default_factory=dict)

    def rows(self) -> dict[int, list[str]]:
        """The grid's cells by line, with the new texts."""
        cells, bounds = self.grid.cells.to_pylist(), self.grid.bounds.tolist()
        rows = {line: cells[bounds[at] : bounds[at + 1]] for at, line in enumerate(self.grid.lines.tolist())}
        for (line, column), text in self.texts.items():
            put(rows.setdefault(line, []), column, text)
        return dict(sorted(rows.items()))


def put(cells: list[str], position: int, text: str) -> None:
    cells += [""] * (position + 1 - len(cells))
    cells[position] = text


def filling(sheet: Sheet, cells: pd.DataFrame) -> Changes:
    """`cells` are the sheet's, with their positions. Where there is a guess, they have its columns too."""
    grid, layout = sheet.grid, sheet.layout
    texts = dict.fromkeys([*grid.marks, *_places(cells[cells["guessed"]])], "")
    for line in cells["line"][predicted_rows(layout, cells["line"])].tolist():
        texts |= {(line, column): "" for column in source_columns(layout)}  # our marks take over
    if layout and _is_covered(layout, cells):  # written as `predict` writes it: lemma, form, tags
        own = cells[cells["column"] != ADDED]
        for line, label in zip(own["line"].tolist(), own["label"].tolist(), strict=True):
            width = len(grid.row(int(np.searchsorted(grid.lines, line))))
            texts |= {(line, at): "" for at in range(1, width)} | {(line, 2): label}
        layout = replace(layout, uses={0: "lemma", 1: "form", 2: "tags"})
        cells = cells.assign(column=cells["column"].where(cells["column"] == ADDED, 1))
    guessed = cells[cells["guess"].fillna("").str.strip() != ""]
    header_line = int(grid.lines[layout.header[0]]) if layout and layout.header else None
    if layout and (guessed["column"] < 0).any():
        if layout.long:
            guessed = _in_new_rows(sheet, layout, cells, guessed, texts)
        else:
            header_line = header_line if layout.header else int(cells["line"].min()) - 1
            guessed = _in_new_columns(layout, cells, guessed, texts, header_line or 0)
    changes = Changes(grid, header_line, texts)
    details = (guessed[name].tolist() for name in ("guess", "probability", "flagged", "comment", "in_row"))
    for place, guess, probability, flagged, comment, label in zip(_places(guessed), *details, strict=True):
        texts[place] = form = printable(" ".join(guess.split()))
        changes.marks[place] = Mark(
            marks.GUESSED,
            form,
            marks.confidence(probability, flagged),
            comment,
            _colour(probability, flagged),
            label,
        )
    return changes


def _is_covered(layout: Layout, cells: pd.DataFrame) -> bool:
    """Two columns without a header."""
    columns = layout.columns
    if columns is None or layout.header or columns.others:
        return False
    return (columns.lemma, columns.tags) == (0, 1) and (cells["text"] == "").all()


def _places(cells: pd.DataFrame) -> list[Place]:
    return list(zip(cells["line"].tolist(), cells["column"].tolist(), strict=True))


def _colour(probability: float, flagged: bool) -> str:
    if flagged or probability < POSSIBLE:
        return RED
    if np.isnan(probability):
        return GREY
    return GREEN if probability >= LIKELY else YELLOW


def _free_column(layout: Layout) -> int:
    grid = layout.grid
    rightmost = [*grid.filled_columns(grid.filled()), *(right for *_, right in grid.merged)]
    return max(*rightmost, *layout.uses) + 1


def _in_new_columns(
    layout: Layout, cells: pd.DataFrame, guessed: pd.DataFrame, texts: dict[Place, str], header_line: int
) -> pd.DataFrame:
    if not layout.header:
        texts |= {(header_line, at): use for at, use in layout.uses.items()}
    present = cells[cells["column"] >= 0].drop_duplicates("tags")
    columns = dict(zip(present["tags"], present["column"], strict=True))
    titles = dict(zip(present["tags"], present["label"], strict=True))
    new = guessed[(guessed["column"] < 0) & ~guessed["tags"].isin(columns)].drop_duplicates("tags")
    for at, (bundle, label) in enumerate(zip(new["tags"], new["label"], strict=True), _free_column(layout)):
        columns[bundle], titles[bundle], texts[header_line, at] = at, label, label
    is_new = guessed["column"] < 0
    return guessed.assign(
        column=guessed["column"].mask(is_new, guessed["tags"].map(columns)).astype(int),
        in_row=guessed["in_row"].mask(is_new, guessed["tags"].map(titles)),
    )


def _in_new_rows(
    sheet: Sheet, layout: Layout, cells: pd.DataFrame, guessed: pd.DataFrame, texts: dict[Place, str]
) -> pd.DataFrame:
    """At the end, so that nothing moves. Each repeats its lexeme's keys, and the name of its cell."""
    grid, features = sheet.grid, layout.positions("tags")
    forms = (layout.positions("form") or [_free_column(layout)])[0]
    if layout.header and not layout.positions("form"):
        texts[int(grid.lines[layout.header[-1]]), forms] = "form"

    def copied(line: int, columns: list[int]) -> dict[int, str]:
        row = grid.row(int(np.searchsorted(grid.lines, line)))
        return {at: row[at] for at in columns if at < len(row)}

    added = guessed[guessed["column"] == ADDED].sort_values("lexeme", kind="stable")
    lexemes = added.drop_duplicates("lexeme")["line"].tolist()
    keys = {line: copied(line, list(sheet.keys)) for line in lexemes}
    examples = cells[cells["column"] != ADDED].drop_duplicates("tags")
    names = {
        bundle: copied(line, features)
        for bundle, line in zip(examples["tags"], examples["line"], strict=True)
        if len(features) > 1
    }
    last = max([*grid.lines[-1:], *(bottom for _, bottom, *_ in grid.merged)])
    if grid.quoted:  # the last row may have several lines
        last += "".join(grid.row(len(grid) - 1)).count("\n")
    lines = pd.Series(np.arange(len(added)) + last + 1, added.index)
    for line, own, bundle, label in zip(
        lines.tolist(), added["line"], added["tags"], added["label"], strict=True
    ):
        row = keys[own] | names.get(bundle, {features[0]: label})
        texts |= {(line, at): text for at, text in row.items()}
    return guessed.assign(line=lines.reindex(guessed.index).fillna(guessed["line"]).astype(int), column=forms)
