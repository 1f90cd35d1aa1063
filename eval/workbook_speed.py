"""Times reading a linguist's workbook and writing it back filled: `python eval/workbook_speed.py [LEXEMES]`.

The table has 50 cells for each lexeme, and a tenth of them are gaps. No model is trained.
"""

import random
import resource
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import openpyxl

from reinflect.corpus.tables.lexemes.filling import write_filled
from reinflect.corpus.tables.lexemes.table import read_lexemes

TENSES = ("PRS", "PST", "FUT", "COND", "SBJV")
PERSONS = ("1SG", "2SG", "3SG", "1DU", "2DU", "3DU", "1PL.INCL", "1PL.EXCL", "2PL", "3PL")


def make_workbook(path: Path, lexemes: int) -> None:
    draw = random.Random(0)

    def word(syllables: int) -> str:
        return "".join(draw.choice("ptkmnsl") + draw.choice("aeiou") for _ in range(syllables))

    endings = {f"{person}.{tense}": word(2) for tense in TENSES for person in PERSONS}
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet("Verbs")
    sheet.append(["lexeme", "gloss", *endings])
    for lemma in (word(4) for _ in range(lexemes)):
        sheet.append(
            [lemma, "go", *(lemma + end if draw.random() > 0.1 else None for end in endings.values())]
        )
    book.save(path)


@contextmanager
def timed(step: str) -> Iterator[None]:
    start = time.process_time()
    yield
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(f"{step:<24}{time.process_time() - start:6.1f} s of CPU, {megabytes:5.0f} MB so far")


def fill(source: Path, out: Path) -> None:
    with timed(f"read {source.name}"):
        table = read_lexemes(source)
    gaps = table.cells[table.cells["state"] == "gap"]
    guesses = gaps.assign(form=gaps["lemma"] + "n", probability=0.8, flagged=False, comment="or: a form")
    with timed(f"write {out.name}"):
        write_filled(table, guesses, out)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        make_workbook(folder / "table.xlsx", int(sys.argv[1]) if len(sys.argv) > 1 else 5000)
        fill(folder / "table.xlsx", folder / "filled.xlsx")
        fill(folder / "filled.xlsx", folder / "filled.csv")
        fill(folder / "filled.csv", folder / "again.csv")
