"""The shared tasks' data upstream: pinned commits, each language's files, and their digests."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from reinflect.files import read_text

PUBLISHED_2021 = {
    "BME": "submissions/BME/fixed",
    "GUClasp": "submissions/guclasp",
    "TRM": "submissions/baseline/vanila-transformer",
    "TRM+AUG": "submissions/baseline/vanila-transformer-augment",
    "CHR-TRM": "submissions/baseline/wuetal-transformer",
    "CHR-TRM+AUG": "submissions/baseline/wuetal-transformer-augment",
}
UNIMORPH_CREDIT = (
    "UniMorph (Batsuren et al. 2022) and each language's annotators. Licence: CC BY-SA 3.0, unless the "
    "language's repository under https://github.com/unimorph says otherwise."
)


@dataclass(frozen=True)
class Task:
    repository: str
    commit: str
    paper: str
    patterns: tuple[str, ...]  # the files of a language, besides its training files

    @property
    def credit(self) -> str:
        return f"{self.paper}, https://github.com/{self.repository}. The data comes from {UNIMORPH_CREDIT}"


TASKS = {
    "2020": Task(
        "sigmorphon2020/task0-data",
        "0d24b945ac96e08aa5a2f0080fa4de465f91b40a",
        "SIGMORPHON 2020 Shared Task 0 (Vylomova et al. 2020)",
        ("{folder}/{code}.dev", "{folder}/{code}.tst", "GOLD-TEST/{code}.tst"),
    ),
    "2021": Task(
        "sigmorphon/2021Task0",
        "a8b31713b838bdb32a9bd84a866ee7d330a0badb",
        "SIGMORPHON 2021 Shared Task on Morphological Reinflection (Pimentel, Ryskina et al. 2021)",
        (
            "{folder}/{code}.dev",
            "{folder}/{code}.test",
            *(f"part1/{folder}/{{code}}.test" for folder in ("ground-truth", *PUBLISHED_2021.values())),
        ),
    ),
    "2022": Task(
        "sigmorphon/2022InflectionST",
        "e96ceb622317930741913ecf3c31604a00aa44a6",
        "SIGMORPHON-UniMorph 2022 Shared Task 0 (Kodner et al. 2022)",
        ("{folder}/{code}.dev", "{folder}/{code}.test", "{folder}/{code}.gold"),
    ),
    "2023": Task(
        "sigmorphon/2023InflectionST",
        "e7f1b325b76b41e9ead998e449b17ec1cf536a9c",
        "SIGMORPHON-UniMorph 2023 Shared Task 0 (Goldman et al. 2023)",
        tuple(f"{{folder}}/{{code}}.{suffix}" for suffix in ("dev", "tst", "covered.dev", "covered.tst")),
    ),
}


@dataclass(frozen=True)
class Language:
    """The unit of download and of verification."""

    code: str
    paths: tuple[str, ...]
    digest: str


@cache
def languages_of(year: str) -> dict[str, Language]:
    listed = {}
    for line in read_text(Path(__file__).with_name("digests.tsv")).splitlines()[1:]:
        task, code, folder, training, digest = line.split("\t")
        if task == year:
            paths = [pattern.format(folder=folder, code=code) for pattern in TASKS[year].patterns]
            paths += [f"{folder}/{code}{ending}" for ending in training.split()]
            listed[code] = Language(code, tuple(paths), digest)
    return listed


def digest_of(blobs: Iterable[tuple[str, str]]) -> str:
    """SHA-256 over the sorted lines `path git-blob-id`, which `git ls-tree` can confirm without the files."""
    return hashlib.sha256("".join(f"{path} {blob}\n" for path, blob in sorted(blobs)).encode()).hexdigest()


def is_intact(language: Language, folder: Path) -> bool:
    if not all((folder / path).is_file() for path in language.paths):
        return False
    return digest_of((path, _blob_id(folder / path)) for path in language.paths) == language.digest


def _blob_id(path: Path) -> str:
    header = b"blob %d\0" % path.stat().st_size
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, lambda: hashlib.sha1(header)).hexdigest()
