"""What a file's name says about it: its data set, and its role there."""

import re
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from reinflect.files import COMPRESSIONS, name_as_text

_TABLE_SUFFIXES = (".tsv", ".csv", ".xlsx", ".txt", ".tab")
_ROLES = {
    "covered.dev": "covered_dev",
    "covered-dev": "covered_dev",
    "uncovered-dev": "dev",
    "covered.tst": "covered",
    "covered.test": "covered",
    "covered-test": "covered",
    "test.covered": "covered",
    "test-covered": "covered",
    "uncovered-test": "gold",
    "test.gold": "gold",
    "gold": "gold",
    "test": "test",  # covered or gold: the content tells
    "tst": "test",
    "train": "train",
    "trn": "train",
    "dev": "dev",
    "valid": "dev",
}
_SPLIT_FILE = re.compile(
    rf"(?:(?P<name>[^.]+?)[._-])??(?P<role>{'|'.join(map(re.escape, _ROLES))})(?P<size>-low|-medium|-high)?",
    re.IGNORECASE,
)
_NAMED_SIZE = re.compile("(?<=.)(_small|_large|-low|-medium|-high)$")
_ANY_SIZE = re.compile("(?<=.)(_small|_large|-low|-medium|-high|_[0-9]+)$")
_CONTROL = re.compile("[\x00-\x1f\x7f]")


@dataclass(frozen=True)
class FileName:
    dataset: str  # such as tur_small
    role: str  # a value of _ROLES, "raw", or "other" for an unknown suffix

    @property
    def is_split(self) -> bool:
        return self.role not in ("raw", "other")

    @property
    def language(self) -> str:
        """Without its size. A number is a size only in the name of a split."""
        return (_ANY_SIZE if self.is_split else _NAMED_SIZE).sub("", self.dataset)


def parse_name(path: Path) -> FileName:
    stem = path.stem if path.suffix in COMPRESSIONS else path.name
    if Path(stem).suffix.lower() in _TABLE_SUFFIXES:
        stem = Path(stem).stem
    if split := _SPLIT_FILE.fullmatch(stem):
        name = (split["name"] or path.resolve().parent.name or "data") + (split["size"] or "")
        role = _ROLES[split["role"].lower()]
    else:
        name, _, suffix = stem.lstrip(".").partition(".")
        role = "raw" if not suffix or suffix.isdecimal() else "other"
    # The name goes into tables of our own, where a tab would start a cell.
    return FileName(_CONTROL.sub(lambda found: quote(found[0]), name_as_text(name)) or "data", role)


def without_sizes(dataset: str) -> list[str]:
    """The name with ever fewer sizes: xx_0_small gives xx_0, then xx."""
    shorter = _ANY_SIZE.sub("", dataset)
    return [] if shorter == dataset else [shorter, *without_sizes(shorter)]
