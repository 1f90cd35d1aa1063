"""Reading the words to analyse."""

import os
import re

from reinflect.corpus.left_out import LeftOut, announce
from reinflect.corpus.tables.grid import read_grids
from reinflect.errors import ReinflectError

_TITLES = ("word", "words", "form", "forms", "token", "tokens")


def names_a_file(argument: str) -> bool:
    """Whether an argument is, or was meant as, a file's name and not a word."""
    return argument == "-" or os.path.lexists(argument) or bool(re.search(r"/|\.[a-z]{3,4}$", argument))


def read_words(path: str, encoding: str) -> list[str]:
    """One on each line, or in each row of a workbook. A form may have spaces in it."""
    words, left_out = [], []
    for grid in read_grids(path, encoding):
        if grid.hidden:
            left_out.append(LeftOut(grid.place, "it is hidden"))
        rows = list(grid.rows())
        for line, cells in rows:
            if sum(map(bool, cells)) > 1:
                raise ReinflectError("has several columns. Give one word on each line", grid.place, line)
        found = ["".join(cells) for _, cells in rows]
        if found and found[0].lower() in _TITLES:
            left_out.append(LeftOut(f'{grid.place}, "{found.pop(0)}"', "it looks like a title"))
        words += found
    announce(left_out)
    if not words:
        raise ReinflectError("has no words", path)
    return words
