"""Make the example of docs/workbook.md from the embedded German sample, and its picture.

python eval/workbook_picture.py FOLDER

The picture, FOLDER/workbook.png, needs LibreOffice and pdftoppm.
"""

import os
import random
import subprocess
import sys
from pathlib import Path

import openpyxl
from measuring import REINFLECT
from openpyxl.styles import Font
from openpyxl.worksheet.properties import PageSetupProperties
from PIL import Image, ImageOps

import reinflect
from reinflect.runs.spec import SAMPLE

CELLS = {
    "1SG.PRS": "V;IND;SG;1;PRS",
    "2SG.PRS": "V;IND;SG;2;PRS",
    "3SG.PRS": "V;IND;SG;3;PRS",
    "3SG.PST": "V;IND;SG;3;PST",
    "2PL.PST": "V;IND;PL;2;PST",
    "3PL.PST": "V;IND;PL;3;PST",
    "PST.PTCP": "V.PTCP;PST",
}
SHOWN_ROWS = 14

folder = Path(sys.argv[1])
folder.mkdir(exist_ok=True)
rows = reinflect.read(SAMPLE / "deu")
forms = (
    rows.pivot_table("form", "lemma", "tags", "first")[list(CELLS.values())]
    .dropna()
    .sample(frac=1, random_state=0)
)
os.chdir(folder)
book, draw = openpyxl.Workbook(), random.Random(0)
sheet = book.active
sheet.title = "Verbs"
sheet.append(["lemma", *CELLS])
for number, (lemma, *paradigm) in enumerate(forms.itertuples()):
    empty = 1 if number % 12 == 5 else 0.75 if number % 6 == 2 else 0.15
    sheet.append([lemma, *(None if draw.random() < empty else form for form in paradigm)])
typo = next(cell for cell in sheet["E"][20:] if cell.value)
typo.value = typo.value[0] + typo.value[2] + typo.value[1] + typo.value[3:]
for title in sheet[1]:
    title.font = Font(name="Calibri", bold=True)
    sheet.column_dimensions[title.column_letter].width = 13
book.save("verbs.xlsx")
for command in ("complete verbs.xlsx -o filled.xlsx", "audit verbs.xlsx -o checked.xlsx"):
    subprocess.run([*REINFLECT[:-1], *command.split(), "--force"], check=True)

filled = openpyxl.load_workbook("filled.xlsx")
sheet = filled.active
sheet.print_area, sheet.print_options.gridLines = f"A1:H{SHOWN_ROWS}", True
sheet.page_setup.orientation = "landscape"
sheet.sheet_properties.pageSetUpPr = PageSetupProperties(fitToPage=True)
filled.save("picture.xlsx")
subprocess.run(["soffice", "--headless", "--convert-to", "pdf", "picture.xlsx"], check=True)
subprocess.run(["pdftoppm", "-png", "-singlefile", "-r", "110", "picture.pdf", "page"], check=True)
with Image.open("page.png") as page:
    page.crop(ImageOps.invert(page).getbbox()).save("workbook.png")
