"""What letters of all scripts have in common, so that the prior can read an alphabet that it never saw."""

import unicodedata
from collections.abc import Sequence

import torch
from anyascii import anyascii
from torch import Tensor

from reinflect.systems.neural.vocabulary import FIRST_UNIT


def parts_of(letter: str) -> list[str]:
    """Its romanisation, its marks and its case: Ά has `first a`, an acute accent and `capital`."""
    decomposed = unicodedata.normalize("NFD", letter.lower())
    roman = anyascii(decomposed[:1]).lower()
    parts = [f"mark {mark}" for mark in decomposed[1:]]
    if roman:
        parts.append(f"first {roman[0]}")
    if roman[1:]:
        parts.append(f"last {roman[-1]}")
    if letter.isupper():
        parts.append("capital")
    return parts


def part_matrix(letters: Sequence[str], parts: Sequence[str]) -> Tensor:
    """[units, parts]: one where a unit has a part."""
    numbers = {part: number for number, part in enumerate(parts)}
    matrix = torch.zeros(FIRST_UNIT + len(letters), len(parts))
    for unit, letter in enumerate(letters, FIRST_UNIT):
        matrix[unit, [numbers[part] for part in parts_of(letter) if part in numbers]] = 1
    return matrix
