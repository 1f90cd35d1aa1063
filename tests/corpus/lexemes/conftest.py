import openpyxl
import pytest


@pytest.fixture
def book(tmp_path):
    """Save a workbook. A sheet is a list of lines with `|` between cells; a line `=A1:B1` merges cells."""

    def save(name="book.xlsx", **sheets):
        workbook = openpyxl.Workbook()
        workbook.remove(workbook.active)
        for title, lines in sheets.items():
            sheet = workbook.create_sheet(title)
            for line in lines:
                if line.startswith("="):
                    sheet.merge_cells(line[1:])
                else:
                    sheet.append([cell or None for cell in line.split("|")])
        workbook.save(tmp_path / name)
        return tmp_path / name

    return save
