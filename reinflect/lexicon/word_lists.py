"""Reading the words to analyse."""

import os
import re

from reinflect.errors import ReinflectError
from reinflect.files import numbered_lines, read_text


def names_a_file(argument: str) -> bool:
    """Whether an argument is, or was meant as, a file's name and not a word."""
    return argument == "-" or os.path.lexists(argument) or bool(re.search(r"/|\.[a-z]{3,4}$", argument))


def read_words(path: str, encoding: str) -> list[str]:
    """One on each line. A form may have spaces in it."""
    lines = [(number, line) for number, line in numbered_lines(read_text(path, encoding)) if line.strip()]
    for number, line in lines:
        if "\t" in line.strip():
            raise ReinflectError("has several columns. Give one word on each line", path, number)
    if not lines:
        raise ReinflectError("has no words", path)
    return [line.strip() for _, line in lines]
