"""Moved to writer.py and workbooks.py."""

from reinflect.corpus.tables.workbooks import workbook
from reinflect.corpus.tables.writer import check_table_name, format_table, write_table

__all__ = ["check_table_name", "format_table", "workbook", "write_table"]
