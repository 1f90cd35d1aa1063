"""Tables as LaTeX floats that need only booktabs, sized for an A4 page of two columns."""

import re
from collections.abc import Iterator, Mapping, Sequence

from reinflect.report.tables import Figure, Table, one_line

TITLE, SUFFIX = "LaTeX", ".tex"
_ESCAPES = str.maketrans(
    {
        **{special: "\\" + special for special in "&%$#_{}"},
        # After the `\\` that ends a row, a bracket or a star would be read as its argument.
        **{special: "{" + special + "}" for special in "[]*"},
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "±": r"$\pm$",
        "≥": r"$\geq$",
        "–": "--",
        "†": r"$^\dagger$",
        "‡": r"$^\ddagger$",
    }
)
_MINUS = re.compile(r"(?<![^\s\[}])-(?=[0-9\s])")
_WIDE = re.compile("[A-Zmw%&#@<>=+±≥]")
_COLUMN_POINTS, _PAGE_POINTS = 215, 450
_ROWS_A_FLOAT = 44
_FLOATS_HELD_BACK = 15  # LaTeX fails at 18 or 52, by its age


def _escape(text: str) -> str:
    escaped = one_line(text).translate(_ESCAPES)
    if "-" not in text:
        return escaped
    # Two hyphens would be set as one dash.
    return _MINUS.sub("$-$", re.sub("-(?=-)", "-{}", escaped) if "--" in text else escaped)


def _points(column: Sequence[Figure]) -> float:
    """About how wide a column is in `\\small` type."""
    return max(
        (5 * len(cell.text) + 3 * len(_WIDE.findall(cell.text))) * (1.15 if cell.bold else 1)
        for cell in column
    )


def _fit(widths: Sequence[float]) -> tuple[str, str]:
    """The environment, and the largest type in which these columns should fit."""
    if sum(widths) + 12 * len(widths) <= _COLUMN_POINTS:
        return "table", r"\small"
    if sum(widths) + 12 * len(widths) <= _PAGE_POINTS:
        return "table*", r"\small"
    size = r"\footnotesize" if 0.93 * sum(widths) + 6 * len(widths) <= _PAGE_POINTS else r"\scriptsize"
    return "table*", size + r"\setlength{\tabcolsep}{3pt}"


def _row(row: Sequence[Figure]) -> str:
    cells = (rf"\textbf{{{_escape(cell.text)}}}" if cell.bold else _escape(cell.text) for cell in row)
    return " & ".join(cells) + r" \\"


def _floats(table: Table, label: str) -> Iterator[str]:
    """A wide table spans both columns of the page. What still does not fit continues in another float."""
    widths = [_points(column) for column in zip(*table.texts, strict=True)]
    environment, size = _fit(widths)
    caption = _escape(" ".join(filter(None, [table.title and f"{table.title}.", table.note])))
    ending = [rf"\{command}{{{text}}}" for command, text in (("caption", caption), ("label", label)) if text]
    for block in table.cut_to_fit([0.85 * width + 6 for width in widths], _PAGE_POINTS):
        head, *body = map(_row, block.texts)
        if block.totals:
            body[-block.totals] = "\\midrule\n" + body[-block.totals]
        for start in range(0, len(body) or 1, _ROWS_A_FLOAT):
            lines = [
                rf"\begin{{{environment}}}",
                rf"\centering{size}",
                rf"\begin{{tabular}}{{{''.join('r' if right else 'l' for right in block.numeric)}}}",
                *(r"\toprule", head, r"\midrule", *body[start : start + _ROWS_A_FLOAT], r"\bottomrule"),
                r"\end{tabular}",
                *ending,
                rf"\end{{{environment}}}",
            ]
            yield "\n".join(lines) + "\n"
            ending = [r"\caption{Continued.}"]


def _in_pages(floats: Sequence[str]) -> str:
    starts = range(0, len(floats), _FLOATS_HELD_BACK)
    return "\\clearpage\n".join("\n".join(floats[start : start + _FLOATS_HELD_BACK]) for start in starts)


def table(table: Table) -> str:
    return _in_pages(list(_floats(table, "")))


def report(named: Mapping[str, Sequence[Table]], remarks: Sequence[str], signature: str) -> str:
    """To `\\input` or to paste from. The labels are tab:NAME, then tab:NAME-2 and so on."""
    floats = [
        part
        for name, group in named.items()
        for number, each in enumerate(group, 1)
        for part in _floats(each, f"tab:{name}" + (f"-{number}" if number > 1 else ""))
    ]
    comments = [signature, r"Needs \usepackage{booktabs}", *remarks]
    return "".join(f"% {one_line(comment)}\n" for comment in comments) + _in_pages(floats)
