"""The tasks' files upstream: which each language has, and their digests."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from reinflect.corpus.tasks.records import Task
from reinflect.files import read_text

FACTS = Path(__file__).with_name("facts")


@dataclass(frozen=True)
class Part:
    """The unit of download and of verification: one language's data, or one entrant's predictions for it."""

    name: str  # a language's code, or SOURCE--CODE
    entrant: str  # empty for the data
    folder: str
    paths: tuple[str, ...]
    gold: str  # how the Git blob id of its gold file starts
    digest: str

    @property
    def language(self) -> str:
        return self.name.rpartition("--")[2]


def read_facts(name: str) -> list[dict[str, str]]:
    """The rows of a table that ships with the package. One that does not has none."""
    path = FACTS / f"{name}.tsv"
    titles, *rows = (line.split("\t") for line in read_text(path).splitlines()) if path.exists() else [[]]
    return [dict(zip(titles, row, strict=True)) for row in rows]


def fill(template: str, name: str, folder: str) -> str:
    source, _, code = name.rpartition("--")
    return template.format(code=code, source=source, folder=folder)


@cache
def parts_of(task: Task) -> tuple[Part, ...]:
    parts = []
    for row in read_facts(f"{task.name}-digests"):
        paths = (fill(template, row["name"], row["folder"]) for template in task.templates(row["entrant"]))
        present = tuple(path for path in paths if path.rpartition("/")[2] not in row["absent"].split())
        parts.append(Part(row["name"], row["entrant"], row["folder"], present, row["gold"], row["digest"]))
    return tuple(parts)


@cache
def languages_of(task: Task) -> dict[str, Part]:
    """The data of each language, or of each pair, by its name."""
    return {part.name: part for part in parts_of(task) if not part.entrant}


def digest_of(blobs: Iterable[tuple[str, str]]) -> str:
    """SHA-256 over the sorted lines `path git-blob-id`, which `git ls-tree` can confirm without the files."""
    return hashlib.sha256("".join(f"{path} {blob}\n" for path, blob in sorted(blobs)).encode()).hexdigest()


def is_intact(part: Part, folder: Path) -> bool:
    if not all((folder / path).is_file() for path in part.paths):
        return False
    return digest_of((path, blob_id((folder / path).read_bytes())) for path in part.paths) == part.digest


def blob_id(content: bytes) -> str:
    return hashlib.sha1(b"blob %d\0%s" % (len(content), content)).hexdigest()
