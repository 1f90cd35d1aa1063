"""Where each language's files lie, in a shared task's folder, a UniMorph repository or a plain folder."""

import filecmp
import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath
from typing import Any

from reinflect.corpus.left_out import LeftOut, announce
from reinflect.corpus.tables.grid import NotInflections
from reinflect.corpus.tables.reader import Reading, peek
from reinflect.corpus.tasks.file_names import parse_name, without_sizes
from reinflect.corpus.tasks.records import TASKS
from reinflect.errors import ReinflectError
from reinflect.files import COMPRESSIONS, PathLike, name_as_text

# What describes the data beside it, and what we put there ourselves.
_COMPANIONS = re.compile(
    r"(readme|licen[sc]e|copying|citation)\b.*|~\$.*|(manifest|source)\.json|.*\.unfilled", re.IGNORECASE
)
NOT_TABLES = re.compile(
    r"(makefile|requirements)\b.*"
    r"|.*\.(md|rst|json|ya?ml|toml|py|sh|ipynb|pdf|png|html|tex|bib|res|log|lock|zip|tar|safetensors)",
    re.IGNORECASE,
)
# Folders of the tasks' repositories that have files of the same names as the data.
_OUTPUT_FOLDERS = re.compile("submissions|predictions|baselines?|evaluation")
_LATER_PART = re.compile("(task|part)[2-9]")
_PAIR = re.compile("(.+)--(.+)")
_PHASE_FOLDER = re.compile("(development|surprise)[-_]languages")
_BUNDLE = re.compile(rb".*[A-Z];[A-Z0-9].*")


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
    covered_dev: Path | None = None
    completion: bool = False  # the covered files give some cells, and only the empty ones are asked for
    transfer: Path | None = None  # the training file of a language to learn from
    transfer_language: str | None = None
    original: Dataset | None = None  # the user's files, where these are a run's copies

    @property
    def pair(self) -> str:
        """SOURCE--CODE if it learns from another language, and else its language."""
        return f"{self.transfer_language}--{self.language}" if self.transfer_language else self.language

    @property
    def files(self) -> tuple[Path, ...]:
        return (*filter(None, (self.train, self.dev, self.gold, self.covered)), *self.raw)


@dataclass(frozen=True)
class Survey:
    datasets: list[Dataset]  # sorted by name
    left_out: list[LeftOut]


_Unused = dict[Path, str]  # files and folders, each with the reason


def language_of(path: PathLike) -> str:
    """The language that a file is named after: tur for `tur_small.train`, welsh for `welsh-train-low`."""
    return "stdin" if str(path) == "-" else parse_name(Path(path)).language


def name_of(path: PathLike) -> str:
    """The data set that a file is named after: tur_small for `tur_small.test`."""
    return "stdin" if str(path) == "-" else parse_name(Path(path)).dataset


def survey(path: PathLike, languages: Iterable[str] | None = None, reading: Reading = Reading()) -> Survey:
    """The data sets of a file or a folder. `languages` holds codes or data sets' names."""
    unused: _Unused = {}
    return _selected(_datasets(Path(path), reading, unused), unused, languages, path)


def survey_all(paths: Iterable[PathLike], languages: Iterable[str] | None, reading: Reading) -> Survey:
    """The data sets of several files and folders. `x.train` and `x.dev` come together as one."""
    datasets, splits = [], []
    unused: _Unused = {}
    for path in dict.fromkeys(map(Path, paths)):
        if path.is_file() and parse_name(path).is_split:
            splits.append(path)
        else:
            datasets += _datasets(path, reading, unused)
    try:
        datasets += _grouped(splits, reading, unused)
    except ReinflectError:  # two files claim one role, so they are not one data set
        datasets += [_of_file(path, reading) for path in splits]
    return _selected(datasets, unused, languages, None)


def _selected(
    datasets: list[Dataset], unused: _Unused, languages: Iterable[str] | None, where: PathLike | None
) -> Survey:
    chosen = select(datasets, languages, where)
    passed_over = {each.language for each in datasets} - {each.language for each in chosen}
    return Survey(
        chosen, _left_out({p: why for p, why in unused.items() if language_of(p) not in passed_over})
    )


def _left_out(unused: _Unused) -> list[LeftOut]:
    return [LeftOut(name_as_text(str(path)), why) for path, why in unused.items()]


def select(datasets: list[Dataset], languages: Iterable[str] | None, where: PathLike | None) -> list[Dataset]:
    """Those data sets that `languages` names. Naming an absent one is an error."""
    wanted = {languages} if isinstance(languages, str) else set(languages or ())
    if absent := wanted.difference(*map(_names, datasets)):
        present = ", ".join(sorted({dataset.language for dataset in datasets}))
        raise ReinflectError(f"no data for {', '.join(sorted(absent))}. The languages are: {present}", where)
    return [dataset for dataset in datasets if not wanted or wanted & _names(dataset)]


def _names(dataset: Dataset) -> set[str]:
    """In the UniMorph repository uzb, the file uzb_verbs answers to uzb too."""
    folders = {path.parent.name for path in dataset.raw}
    repositories = {name for name in folders if dataset.name.startswith((f"{name}_", f"{name}-"))}
    return {dataset.name, dataset.language, *repositories}


def _datasets(path: Path, reading: Reading, unused: _Unused) -> list[Dataset]:
    if str(path) != "-" and not path.exists():
        raise ReinflectError("there is no such file or folder", path)
    if not path.is_dir():
        return [_of_file(path, reading)]
    datasets = [_with_gold(dataset) for dataset in _grouped(_table_files(path, unused), reading, unused)]
    if not datasets:
        announce(_left_out(unused))
        raise ReinflectError(
            "holds no inflection data. Expected files such as CODE.train, CODE.dev and CODE.test, or raw "
            "tables such as CODE or CODE.tsv",
            path,
        )
    return datasets


def _of_file(path: Path, reading: Reading) -> Dataset:
    role = _role(path, reading) if path.is_file() else "raw"  # a pipe can be read only once
    if role in ("train", "dev", "gold", "covered"):
        return _dataset(name_of(path), language_of(path), {role: path})
    return _dataset(name_of(path), language_of(path), {}, (path,))


def _role(path: Path, reading: Reading) -> str:
    role = parse_name(path).role
    if role != "test":
        return role
    try:
        return "gold" if (peek(path, reading)["form"] != "").any() else "covered"
    except ReinflectError:
        return "gold"  # whoever reads it will say what is wrong


def _table_files(folder: Path, unused: _Unused) -> Iterator[Path]:
    """The files under a folder that may be data, in a fixed order. The rest is noted in `unused`."""
    visited = set()
    for parent, folders, names in os.walk(folder, followlinks=True):
        visited.add(Path(parent).resolve())
        listed = sorted(name for name in folders if not name.startswith((".", "__MACOSX", "__pycache__")))
        folders.clear()
        for name in listed:
            if _OUTPUT_FOLDERS.fullmatch(name):
                unused[Path(parent, name)] = "such a folder is not searched for data"
            elif (part := _LATER_PART.fullmatch(name)) and f"{part[1]}1" in listed:
                unused[Path(parent, name)] = "another part of the task; name that folder to use it"
            elif Path(parent, name).resolve() not in visited:
                folders.append(name)
        for path in (Path(parent, name) for name in sorted(names)):
            if path.name.startswith(".") or _COMPANIONS.fullmatch(path.name):
                continue
            if NOT_TABLES.fullmatch(path.name):
                unused[path] = "not a table, by its name"
            elif not path.is_file():
                unused[path] = "a broken link, or no ordinary file"
            else:
                yield path


def _grouped(files: Iterable[Path], reading: Reading, unused: _Unused) -> list[Dataset]:
    splits: dict[str, dict[str, Path]] = defaultdict(dict)  # by data set and role
    pairs: dict[str, dict[str, Path]] = defaultdict(dict)
    unsplit: dict[str, list[Path]] = defaultdict(list)
    for path in files:
        name, role = parse_name(path), _role(path, reading)
        pair = _PAIR.fullmatch(name_as_text(path.absolute().parent.name))
        if not name.is_split:
            unsplit[name.dataset].append(path)
        elif pair and name.language == pair[2]:
            _assign(pairs[pair[0]], role, path, unused)
        elif pair and name.language == pair[1] and role == "train":
            _assign(pairs[pair[0]], "transfer", path, unused)
        else:
            _assign(splits[name.dataset], role, path, unused)
    datasets = list(_sized(splits))
    for title, own in pairs.items():
        source, _, language = title.rpartition("--")
        datasets.append(replace(_dataset(title, language, own), condition="", transfer_language=source))
    taken = {title for dataset in datasets for title in (dataset.name, dataset.language)}
    for title, paths in unsplit.items():
        if title in taken:
            unused |= dict.fromkeys(paths, "not read, as it lies beside splits and is named as none of them")
        elif raw := _raw_files(paths, reading, unused):
            datasets.append(_dataset(title, language_of(raw[0]), {}, raw))
    return sorted(datasets, key=lambda dataset: dataset.name)


def _sized(splits: dict[str, dict[str, Path]]) -> Iterator[Dataset]:
    """`x_small.train` takes the dev and test of x. A number in x's own name is then no size."""
    shared = {shorter for name in splits for shorter in without_sizes(name)}
    for name, own in splits.items():
        if name in shared and "train" not in own:
            continue
        present = [shorter for shorter in without_sizes(name) if shorter in splits]
        inherited = {role: path for shorter in reversed(present) for role, path in splits[shorter].items()}
        inherited.pop("train", None)
        if present:
            language = present[-1]
        else:
            language = name if name in shared else next(iter(without_sizes(name)), name)
        yield _dataset(name, language, inherited | own)


def _assign(files: dict[str, Path], role: str, path: Path, unused: _Unused) -> None:
    earlier = files.setdefault(role, path)
    if earlier == path:
        return
    if not filecmp.cmp(earlier, path, shallow=False):
        wrong = (
            f"is a second {role.replace('_', ' ')} file beside {earlier}. Name a folder that holds only one"
        )
        raise ReinflectError(wrong, path)
    unused[path] = "an exact copy of a file that is read"


def _with_gold(dataset: Dataset) -> Dataset:
    """Given one folder of a task, the answers lie where the task's layout has them."""
    if dataset.gold is not None or dataset.covered is None:
        return dataset
    covered = dataset.covered.resolve()
    for task in TASKS.values():
        folder = PurePosixPath(task.dev).parent
        if "{folder}" in task.gold or ("{" not in str(folder) and folder.name != covered.parent.name):
            continue
        gold = PurePosixPath(task.gold.format(code=dataset.language))
        for above in covered.parents[1:3]:
            for path in (above / gold, above.joinpath(*gold.parts[-2:])):
                if path.is_file() and path.parent != covered.parent:
                    return replace(dataset, gold=path)
    return dataset


def _raw_files(paths: list[Path], reading: Reading, unused: _Unused) -> tuple[Path, ...]:
    """`x.1` and `x.2` are one language; `x.args` beside `x` is another annotation of the same forms."""
    has_main = any(parse_name(path).role == "raw" for path in paths)
    for path in paths:
        if why := why_not_data(path, reading):
            unused[path] = why
        elif has_main and parse_name(path).role == "other":
            unused[path] = "it only accompanies the language's main file"
    kept = tuple(path for path in paths if path not in unused)
    if apart := [path for path in kept if path.parent != kept[0].parent]:
        wrong = (
            f"is data of the same name as {kept[0]}. Name one of their folders, or both files to pool them"
        )
        raise ReinflectError(wrong, apart[0])
    return kept


def why_not_data(path: Path, reading: Reading = Reading()) -> str | None:
    """None for inflections, even faulty ones: whoever reads them will say what is wrong."""
    try:
        peek(path, reading)
    except NotInflections as error:
        return "it " + str(error).removeprefix(f"{path}: ")
    except ReinflectError:
        return None if _seems_data(path) else "not a table of lemma, form and tags"
    return None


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
            if found := _PHASE_FOLDER.fullmatch(folder.name.lower()):
                phase, family = found[1], path.resolve().parent.name if depth else None
    own: dict[str, Any] = files  # by role
    return Dataset(
        name,
        language,
        **own,
        raw=raw,
        phase=phase,
        family=family,
        condition=name.removeprefix(language)[1:],
        completion=_is_completion(language, files),
    )


def _is_completion(language: str, files: dict[str, Path]) -> bool:
    """Whether a file is named, or placed, as only a task of paradigm completion has it."""
    for task in (task for task in TASKS.values() if task.completion):
        dev = PurePosixPath(task.dev.format(code=language))
        for path in files.values():
            if path.name == dev.name or path.absolute().parent.name == dev.parent.name:
                return "covered" in files or "covered_dev" in files
    return False
