"""Tables in GitHub's Markdown."""

import html
import re
from collections.abc import Mapping, Sequence

from reinflect.report.tables import Table, one_line

TITLE, SUFFIX = "Markdown", ".md"
_SPECIAL = re.compile(r"[\\`*_\[\]|~$#]")


def _escape(text: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", html.escape(one_line(text), quote=False))


def table(table: Table) -> str:
    titles, *rows = (
        [f"**{_escape(cell.text)}**" if cell.bold else _escape(cell.text) for cell in row]
        for row in table.texts
    )
    rule = ["--:" if right else ":--" for right in table.numeric]
    parts = [
        f"## {_escape(table.title)}" if table.title else "",
        "\n".join(f"| {' | '.join(row)} |" for row in (titles, rule, *rows)),
        _escape(table.note),
    ]
    return "\n\n".join(filter(None, parts)) + "\n"


def report(named: Mapping[str, Sequence[Table]], remarks: Sequence[str], signature: str) -> str:
    parts = [table(each) for group in named.values() for each in group]
    parts.append("".join(f"- {_escape(remark)}\n" for remark in remarks))
    return "\n".join([*filter(None, parts), f"Signature: `{signature}`\n"])
