"""The notations in which a report is printed and saved, and in which its page offers each table."""

from collections.abc import Mapping, Sequence
from typing import Protocol

from reinflect.report.formats import latex, markdown
from reinflect.report.tables import Table


class Format(Protocol):
    """What a module of this folder defines."""

    TITLE: str
    SUFFIX: str

    def table(self, table: Table) -> str: ...

    def report(self, named: Mapping[str, Sequence[Table]], remarks: Sequence[str], signature: str) -> str: ...


FORMATS: dict[str, Format] = {"markdown": markdown, "latex": latex}
