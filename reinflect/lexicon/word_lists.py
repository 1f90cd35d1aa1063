"""Reading the words to analyse."""

import os
import re

from reinflect.corpus.tables.grid import read_grids
from reinflect.errors import ReinflectError
from reinflect.progress import log

_TITLES = ("word", "words", "form", "forms", "token", "tokens")


def names_a_file(argument: str) -> bool:
    """Whether an argument is, or was meant as, a file's name and not a word."""
    return argument == "-" or os.path.lexists(argument) or bool(re.search(r"/|\.[a-z]{3,4}$", argument))


def read_words(path: str, encoding: str) -> list[str]:
    """One on each line, or in each row of a workbook. A form may have spaces in it."""
    words = []
    for grid in read_grids(path, encoding):
        if grid.hidden:
            log.warning("left out %s: it is hidden", grid.place)
        rows = list(grid.rows())
        for line, cells in rows:
            if sum(map(bool, cells)) > 1:
                raise ReinflectError("has several columns. Give one word on each line", grid.place, line)
        found = ["".join(cells) for _, cells in rows]
        if found and found[0].lower() in _TITLES:
            log.warning('left out %s, "%s": it looks like a title', grid.place, found.pop(0))
        words += found
    if not words:
        raise ReinflectError("has no words", path)
    return words
