"""Tables for a page. Words are isolated, so that a right-to-left script cannot reorder what is around it."""

from collections.abc import Sequence
from html import escape

from reinflect.report.palette import heat
from reinflect.report.tables import Cell, Figure, Label, Table

_LONG = 26


def table(table: Table) -> str:
    """The details of the first column's labels get columns of their own, which a narrow page folds in."""
    labels = [row[0] for row in table.rows if isinstance(row[0], Label)]
    details = list(dict.fromkeys(title for label in labels for title in label.details))
    numeric = table.numeric
    titles, *texts = table.texts
    head = [_cell("th", title, right) for title, right in zip(titles, numeric, strict=True)]
    head[1:1] = [f'<th class="detail">{escape(title)}</th>' for title in details]
    rows = [
        _first_cells(row[0], text[0], numeric[0], details)
        + "".join(_cell("td", cell, right) for cell, right in zip(text[1:], numeric[1:], strict=True))
        for row, text in zip(table.rows, texts, strict=True)
    ]
    end = len(rows) - table.totals
    parts = {"thead": ["".join(head)], "tbody": rows[:end], "tfoot": rows[end:]}
    groups = (
        f"<{tag}>{''.join(f'<tr>{row}</tr>' for row in part)}</{tag}>" for tag, part in parts.items() if part
    )
    return f"<table>{''.join(groups)}</table>"


def _first_cells(cell: Cell, text: Figure, numeric: bool, titles: Sequence[str]) -> str:
    details = cell.details if isinstance(cell, Label) else {}
    folded = f'<small class="folded">{escape(", ".join(details.values()))}</small>' if details else ""
    columns = (f'<td class="detail">{escape(details.get(title, ""))}</td>' for title in titles)
    return _cell("td", text, numeric, folded) + "".join(columns)


def _cell(tag: str, cell: Figure, numeric: bool, after: str = "") -> str:
    shown = escape(cell.text)
    if tag == "th" or not numeric:
        shown = f'<bdi class="long">{shown}</bdi>' if len(cell.text) > _LONG else f"<bdi>{shown}</bdi>"
    attributes = ' class="number"' if numeric else ""
    if cell.bold:
        shown = f"<b>{shown}</b>"
    if cell.link:
        shown = f'<a href="{escape(cell.link)}">{shown}</a>'
    if cell.hint:
        attributes += f' title="{escape(cell.hint)}"'
    if cell.shade is not None:
        attributes += ' style="background:{};color:{}"'.format(*heat(cell.shade))
    return f"<{tag}{attributes}>{shown}{after}</{tag}>"
