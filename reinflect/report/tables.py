"""One kind of table, and how the terminal shows it. Text in a cell stays text here and in every format."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from numbers import Integral, Real

lazy from rich import box
lazy from rich.cells import cell_len
lazy from rich.console import Console
lazy from rich.table import Table as RichTable
lazy from rich.text import Text

from reinflect.progress import printable

NOT_AVAILABLE = "n/a"


@dataclass(frozen=True)
class Figure:
    """A number that is already formatted, such as `98.2 ±0.3`. It is aligned as a number."""

    text: str
    bold: bool = False
    # Only a page shows these.
    shade: float | None = None  # from 0 to 1, in a heat map
    link: str = ""
    hint: str = ""


@dataclass(frozen=True)
class Label:
    """A name, with details by title that only a page has room for."""

    text: str
    details: Mapping[str, str] = field(default_factory=dict)


Cell = str | int | float | Figure | Label | None


@dataclass(frozen=True)
class Table:
    """Floats show `decimals` places, integers have thousands separators, and None or NaN is n/a."""

    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    note: str = ""
    decimals: int = 2
    totals: int = 0  # how many of the last rows sum up the others, and stay last in any order

    @cached_property
    def texts(self) -> list[list[Figure]]:
        """The column titles and then the rows, each cell as one line of text."""
        return [[self._formatted(cell) for cell in row] for row in (self.columns, *self.rows)]

    def _formatted(self, cell: Cell) -> Figure:
        return cell if isinstance(cell, Figure) else Figure(one_line(cell_text(cell, self.decimals)))

    @cached_property
    def numeric(self) -> list[bool]:
        """Which columns are aligned to the right."""
        return [
            not any(isinstance(row[column], str | Label) and row[column] for row in self.rows)
            for column in range(len(self.columns))
        ]

    def cut_to_fit(self, widths: Sequence[float], room: float) -> Iterator[Table]:
        """Tables of the columns that fit side by side, each starting with the first column."""
        blocks = [[0]]
        for column in range(1, len(widths)):
            if len(blocks[-1]) > 1 and sum(widths[shown] for shown in blocks[-1]) + widths[column] > room:
                blocks.append([0])
            blocks[-1].append(column)
        for block in blocks:
            rows = [[row[column] for column in block] for row in self.rows]
            titles = [self.columns[column] for column in block]
            yield self if len(blocks) == 1 else replace(self, columns=titles, rows=rows)


def cell_text(cell: Cell, decimals: int = 2) -> str:
    if isinstance(cell, str):
        return cell
    if isinstance(cell, Figure | Label):
        return cell.text
    if isinstance(cell, Integral):
        return f"{cell:,}"
    if cell is None or isinstance(cell, Real):
        return NOT_AVAILABLE if cell is None or math.isnan(cell) else f"{cell:z.{decimals}f}"
    return str(cell)


def one_line(text: str) -> str:
    return text if text.isprintable() else printable(text).replace("\n", " ").replace("\t", " ")


def plain_console() -> Console:
    """Standard output, on which no text is taken for markup."""
    return Console(markup=False, highlight=False, emoji=False)


def print_table(table: Table, console: Console | None = None) -> None:
    """Print to standard output. Columns that do not fit the terminal continue in a further block."""
    console = console or plain_console()
    columns = [[cell.text for cell in column] for column in zip(*table.texts, strict=True)]
    sizes = [max(map(cell_len, column)) for column in columns]
    gap = 2 if sum(sizes) + 2 * (len(sizes) - 1) <= console.width else 1
    # A column wider than half the terminal wraps, but only between words.
    words = [max(map(cell_len, " ".join(column).split(" "))) for column in columns]
    widths = [gap + min(size, max(word, console.width // 2)) for size, word in zip(sizes, words, strict=True)]
    if table.title:
        print_text(table.title, console, "bold")
    for number, block in enumerate(table.cut_to_fit(widths, console.width + gap)):
        if number:
            console.line()
        _print_block(block, gap, console)
    if table.note:
        print_text(table.note, console, "dim")


def _print_block(table: Table, gap: int, console: Console) -> None:
    rule_under_titles = box.Box("    \n    \n----\n    \n    \n    \n    \n    \n", ascii=True)
    grid = RichTable(
        box=rule_under_titles, border_style="dim", show_edge=False, pad_edge=False, padding=(0, gap - 1, 0, 0)
    )
    titles, *rows = table.texts
    for title, right in zip(titles, table.numeric, strict=True):
        grid.add_column(
            Text(title.text), justify="right" if right else "left", overflow="fold", no_wrap=right
        )
    for row in rows:
        grid.add_row(*(Text(cell.text, "bold" if cell.bold else "") for cell in row))
    console.print(grid)


def print_text(text: str, console: Console, style: str = "") -> None:
    for line in Text(one_line(text), style).wrap(console, console.width):
        line.rstrip()
        console.print(line)
