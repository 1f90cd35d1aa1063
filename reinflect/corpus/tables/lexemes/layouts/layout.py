"""Which rows of a table are its header, and what each column is for."""

from dataclasses import dataclass

import numpy as np

from reinflect.corpus.tables.columns import Columns
from reinflect.corpus.tables.grid import Grid, column_letters
from reinflect.corpus.tables.lexemes.layouts.titles import Use


@dataclass(frozen=True)
class Layout:
    """A wide table has several columns of forms. A long one has one, and names the cell in other columns."""

    grid: Grid
    header: list[int]  # its rows
    titles: list[tuple[str, ...]]  # of each column, from the top header row down
    uses: dict[int, Use]
    long: bool
    columns: Columns | None = None  # of a table of lemma, form and tags

    def positions(self, use: Use) -> list[int]:
        return sorted(at for at, own in self.uses.items() if own == use)

    def title(self, position: int) -> str:
        return " ".join(self.title_parts(position))

    def title_parts(self, position: int) -> tuple[str, ...]:
        return self.titles[position] if position < len(self.titles) else ()

    def address(self, position: int) -> str:
        """The cell of a column's title."""
        return self.grid.address(max(1, int(self.grid.lines[(self.header or [0])[-1]])), position)

    def body(self) -> np.ndarray:
        rows = self.grid.filled()
        return rows[rows > self.header[-1]] if self.header else rows

    def describe(self, use: Use) -> str:
        """The columns of one use by their titles, for messages."""
        names = [
            f'"{self.title(at)[:40]}"' if self.title(at) else f"column {column_letters(at)}"
            for at in self.positions(use)
        ]
        return ", ".join(names) if len(names) < 6 else f"{', '.join(names[:3])} ... {names[-1]}"

    @property
    def is_list(self) -> bool:
        return not self.long and not self.positions("form")
