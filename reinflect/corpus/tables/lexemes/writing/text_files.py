"""A text table written again with changes. What is not changed keeps its quotes, line ends and encoding."""

import re
from collections import defaultdict

from reinflect.corpus.tables import marks
from reinflect.corpus.tables.grid import FORMULA_START
from reinflect.corpus.tables.lexemes.writing.changes import Changes, put
from reinflect.errors import ReinflectError

_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
_BYTE_ORDER_MARK = "\ufeff"


def edited_text(changes: Changes, content: bytes, encoding: str) -> bytes:
    """The file that the grid was read from, with the changes."""
    grid, text = changes.grid, content.decode(encoding)
    separator = grid.separator or "\t"
    lines = _LINE.findall(text.removeprefix(_BYTE_ORDER_MARK))
    starts = [start - 1 for start in grid.lines.tolist()]
    rows = {}
    for start, end in zip(starts, [*starts[1:], len(lines)], strict=True):
        record = "".join(lines[start:end]).rstrip("\r\n")
        rows[start + 1] = _raw_cells(record, separator) if grid.quoted else record.split(separator)
    always = grid.quoted and all(line.startswith('"') for line in lines[:3] if line.strip())
    for (line, column), new in changes.texts.items():
        put(rows.setdefault(line, []), column, _spelled(new, separator, grid.quoted, always))
    _add_marks(rows, changes, separator, grid.quoted, always)
    line_end = lines[0][len(lines[0].rstrip("\r\n")) :] or "\n"
    start_mark = _BYTE_ORDER_MARK if text.startswith(_BYTE_ORDER_MARK) else ""
    try:
        return (start_mark + _joined(rows, separator, line_end)).encode(encoding)
    except UnicodeEncodeError as error:
        raise ReinflectError(
            f"a guess has the letter {error.object[error.start]}, which {encoding} lacks. Save the table as "
            "UTF-8, or write an .xlsx file",
            grid.name,
        ) from None


def new_text(changes: Changes, separator: str) -> bytes:
    """The grid as tab-separated text or as CSV, in UTF-8."""
    quoted = separator != "\t"
    rows = {
        line: [_spelled(cell, separator, quoted, always=False) for cell in cells]
        for line, cells in changes.rows().items()
    }
    _add_marks(rows, changes, separator, quoted, always=False)
    if quoted:  # without the mark, Excel does not read UTF-8
        return (_BYTE_ORDER_MARK + _joined(rows, separator, "\r\n")).encode()
    return _joined(rows, separator, "\n").encode()


def _raw_cells(record: str, separator: str) -> list[str]:
    mark = re.escape(separator)
    return re.findall(f'( *"(?:[^"]|"")*+"|[^{mark}]*){mark}', record + separator)


def _spelled(text: str, separator: str, quoted: bool, always: bool) -> str:
    if not quoted:
        return re.sub("[\t\r\n]+", " / " if "\n" in text else " ", text)
    text = re.sub(f"^(?={FORMULA_START})", "'", text)
    needs_quotes = text and (always or separator in text or re.search('["\r\n;]', text))
    return '"' + text.replace('"', '""') + '"' if needs_quotes else text


def _add_marks(
    rows: dict[int, list[str]], changes: Changes, separator: str, quoted: bool, always: bool
) -> None:
    """In a column after all others. Every row gets it, for programs that want rows of one width."""
    by_line = defaultdict(list)
    for (line, _), mark in changes.marks.items():
        by_line[line].append((mark.label, mark.form, mark.verdict))
    if not by_line:
        return
    first = changes.header_line or 0
    table = {line: cells for line, cells in rows.items() if line >= first and "".join(cells).strip()}
    column = max(at for cells in table.values() for at, cell in enumerate(cells) if cell.strip('" ')) + 1
    for line, cells in table.items():
        text = marks.row_mark(by_line[line]) if line in by_line else ""
        put(
            cells,
            column,
            _spelled(marks.GUESSED if line == changes.header_line else text, separator, quoted, always),
        )


def _joined(rows: dict[int, list[str]], separator: str, line_end: str) -> str:
    return "".join(separator.join(cells) + line_end for _, cells in sorted(rows.items()))
