"""Where each language's files lie, in a shared task's folder, a UniMorph repository or a plain folder."""

import filecmp
import itertools
import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from reinflect.corpus.tables.grid import NotInflections
from reinflect.corpus.tables.reader import Reading, peek
from reinflect.errors import ReinflectError
from reinflect.files import COMPRESSIONS, PathLike
from reinflect.progress import log

_TABLE_SUFFIXES = (".tsv", ".csv", ".xlsx", ".txt", ".tab")
_NEVER_DATA = re.compile(
    r"(readme|licen[sc]e|makefile|copying|citation|requirements)\b.*|~\$.*"
    r"|.*\.(md|rst|json|ya?ml|toml|py|sh|ipynb|pdf|png|html|tex|bib|res|log|lock|zip|tar|safetensors)",
    re.IGNORECASE,
)
# Other parts of the tasks' repositories, which have files of the same names.
_OTHER_FOLDERS = re.compile("submissions|predictions|baselines?|evaluation|task2|part[23]|__MACOSX")
_GOLD_FOLDERS = ("ground-truth", "GOLD-TEST", "answers")
_ROLES = {
    "covered.dev": "unused",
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
_SIZE = re.compile("(?<=.)(_small|_large|-low|-medium|-high)$")
_BUNDLE = re.compile(rb".*[A-Z];[A-Z0-9].*")
_ROW_COUNT = re.compile("(?<=.)_[0-9]+$")


@dataclass(frozen=True)
class Dataset:
    """The files of one language, with one of its training sizes. Either splits, or `raw`."""

    name: str
    language: str
    train: Path | None = None
    dev: Path | None = None
    gold: Path | None = None
    covered: Path | None = None
    raw: tuple[Path, ...] = ()
    phase: str | None = None
    family: str | None = None
    condition: str = ""  # its training size, such as small, low or 100
    split: int | None = None  # which of several seeded splits

    @property
    def files(self) -> tuple[Path, ...]:
        return (*filter(None, (self.train, self.dev, self.gold, self.covered)), *self.raw)


@dataclass(frozen=True)
class _Name:
    language: str
    size: str  # such as "_small" or "-low"
    role: str  # a value of _ROLES, "raw", or "other" for an unknown suffix


def _parse(path: Path) -> _Name:
    stem = path.stem if path.suffix in COMPRESSIONS else path.name
    if Path(stem).suffix.lower() in _TABLE_SUFFIXES:
        stem = Path(stem).stem
    if split := _SPLIT_FILE.fullmatch(stem):
        name = (split["name"] or path.resolve().parent.name or "data") + (split["size"] or "")
        role = _ROLES[split["role"].lower()]
        size = _SIZE.search(name) or _ROW_COUNT.search(name)
    else:
        name, _, suffix = stem.lstrip(".").partition(".")
        role = "raw" if not suffix or suffix.isdecimal() else "other"
        size = _SIZE.search(name)
    return _Name(name[: size.start()], size[0], role) if size else _Name(name or "data", "", role)


def language_of(path: PathLike) -> str:
    """The language that a file is named after: tur for `tur_small.train`, welsh for `welsh-train-low`."""
    return "stdin" if str(path) == "-" else _parse(Path(path)).language


def name_of(path: PathLike) -> str:
    """The data set that a file is named after: tur_small for `tur_small.test`."""
    return language_of(path) + _parse(Path(path)).size


def find_datasets(
    path: PathLike,
    languages: Iterable[str] | None = None,
    reading: Reading = Reading(),
) -> list[Dataset]:
    """The data sets of a file or a folder, sorted by name. `languages` holds codes or data sets' names."""
    path = Path(path)
    if str(path) != "-" and not path.exists():
        raise ReinflectError("there is no such file or folder", path)
    datasets = _in_folder(path, reading) if path.is_dir() else [_of_file(path, reading)]
    if not datasets:
        raise ReinflectError(
            "holds no inflection data. Expected files such as CODE.train, CODE.dev and CODE.test, or raw "
            "tables such as CODE or CODE.tsv",
            path,
        )
    return select(datasets, languages, path)


def find_all(paths: Iterable[PathLike], languages: Iterable[str] | None, reading: Reading) -> list[Dataset]:
    """The data sets of several files and folders. `x.train` and `x.dev` come together as one."""
    datasets, splits = [], []
    for path in dict.fromkeys(map(Path, paths)):
        if path.is_file() and _parse(path).role not in ("raw", "other", "unused"):
            splits.append(path)
        else:
            datasets += find_datasets(path, None, reading)
    try:
        datasets += _grouped(splits, reading)
    except ReinflectError:  # two files claim one role, so they are not one data set
        datasets += [_of_file(path, reading) for path in splits]
    return select(datasets, languages, None)


def select(datasets: list[Dataset], languages: Iterable[str] | None, where: PathLike | None) -> list[Dataset]:
    """Those data sets that `languages` names. Naming an absent one is an error."""
    wanted = {languages} if isinstance(languages, str) else set(languages or ())
    if absent := wanted - {name for dataset in datasets for name in (dataset.name, dataset.language)}:
        present = ", ".join(sorted({dataset.language for dataset in datasets}))
        raise ReinflectError(f"no data for {', '.join(sorted(absent))}. The languages are: {present}", where)
    return [dataset for dataset in datasets if not wanted or wanted & {dataset.name, dataset.language}]


def _of_file(path: Path, reading: Reading) -> Dataset:
    role = _role(path, reading) if path.is_file() else "raw"  # a pipe can be read only once
    files = {role: path} if role in ("train", "dev", "gold", "covered") else {}
    return _dataset(name_of(path), language_of(path), files, () if files else (path,))


def _role(path: Path, reading: Reading) -> str:
    role = _parse(path).role
    if role != "test":
        return role
    try:
        return "gold" if (peek(path, reading)["form"] != "").any() else "covered"
    except ReinflectError:
        return "gold"  # whoever reads it will say what is wrong


def table_files(folder: Path) -> Iterator[Path]:
    """The files under a folder that may be data, in a fixed order."""
    visited = set()
    for parent, folders, names in os.walk(folder, followlinks=True):
        visited.add(Path(parent).resolve())
        folders[:] = sorted(
            name
            for name in folders
            if not name.startswith(".")
            and not _OTHER_FOLDERS.fullmatch(name)
            and Path(parent, name).resolve() not in visited
        )
        for name in sorted(names):
            if not name.startswith(".") and not _NEVER_DATA.fullmatch(name) and Path(parent, name).is_file():
                yield Path(parent, name)


def _grouped(files: Iterable[Path], reading: Reading) -> list[Dataset]:
    splits: dict[str, dict[str, dict[str, Path]]] = defaultdict(dict)  # language, size, role
    unsplit: dict[str, list[Path]] = defaultdict(list)
    for path in files:
        name, role = _parse(path), _role(path, reading)
        if role in ("raw", "other"):
            unsplit[name.language + name.size].append(path)
        elif role != "unused":
            _assign(splits[name.language].setdefault(name.size, {}), role, path)
    datasets = []
    for language, sizes in splits.items():
        common = sizes.get("", {})
        for size, own in sizes.items():
            if size or "train" in own or len(sizes) == 1:
                shared = {role: path for role, path in common.items() if role != "train"}
                datasets.append(_dataset(language + size, language, shared | own))
    for title, paths in unsplit.items():
        if title not in splits and (raw := _raw_files(paths, reading)):
            datasets.append(_dataset(title, language_of(raw[0]), {}, raw))
    return sorted(datasets, key=lambda dataset: dataset.name)


def _assign(files: dict[str, Path], role: str, path: Path) -> None:
    earlier = files.setdefault(role, path)
    if earlier == path or filecmp.cmp(earlier, path, shallow=False):
        return
    named_gold = [
        file for file in (earlier, path) if _parse(file).role == "gold" or file.parent.name in _GOLD_FOLDERS
    ]
    if role != "gold" or len(named_gold) != 1:
        raise ReinflectError(
            f"is a second {role} file beside {earlier}. Name a folder that holds only one", path
        )
    files[role] = named_gold[0]


def _in_folder(folder: Path, reading: Reading) -> list[Dataset]:
    return [_with_gold(dataset) for dataset in _grouped(table_files(folder), reading)]


def _with_gold(dataset: Dataset) -> Dataset:
    """Given one phase's folder of a task, the answers lie beside it."""
    if dataset.gold is not None or dataset.covered is None:
        return dataset
    covered = dataset.covered.resolve()
    name = covered.name.replace("-covered-", "-uncovered-")
    for above, place in itertools.product(
        covered.parents[1:3], ("ground-truth", "GOLD-TEST", "answers/task1")
    ):
        if (above / place / name).is_file():
            return replace(dataset, gold=above / place / name)
    return dataset


def _raw_files(paths: list[Path], reading: Reading) -> tuple[Path, ...]:
    """`x.1` and `x.2` are one language; `x.args` beside `x` is another annotation of the same forms."""
    main = next((path for path in paths if _parse(path).role == "raw"), None)
    kept = []
    for path in paths:
        try:
            peek(path, reading)
        except NotInflections as error:
            log.info("skipped %s", error)
            continue
        except ReinflectError:
            if not _seems_data(path):  # otherwise whoever reads it will say what is wrong
                log.info("skipped %s: it is not a table of lemma, form and tags", path)
                continue
        if main is not None and _parse(path).role == "other":
            log.info("skipped %s: it accompanies %s", path, main.name)
        else:
            kept.append(path)
    return tuple(kept)


def _seems_data(path: Path) -> bool:
    """Whether a file that cannot be read was meant as data: by its suffix, or by being full of bundles."""
    if path.suffix.lower() in (".tsv", ".csv", ".xlsx", *COMPRESSIONS):
        return True
    with path.open("rb") as stream:
        words = stream.read(4096).replace(b"\0", b"").split()
    return 10 * sum(bool(_BUNDLE.fullmatch(word)) for word in words) > len(words)


def _dataset(name: str, language: str, files: dict[str, Path], raw: tuple[Path, ...] = ()) -> Dataset:
    phase = family = None
    for path in files.values():
        for depth, folder in enumerate(path.resolve().parents[:2]):
            if found := re.fullmatch("(development|surprise)[-_]languages", folder.name.lower()):
                phase, family = found[1], path.resolve().parent.name if depth else None
    return Dataset(
        name,
        language,
        raw=raw,
        phase=phase,
        family=family,
        condition=name.removeprefix(language)[1:],
        **files,
    )
