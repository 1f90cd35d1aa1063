"""Which files of a folder or a zip hold predictions, and for which data set. Nothing is ranked."""

import os
import re
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePath

from reinflect.corpus.left_out import LeftOut
from reinflect.corpus.tasks.layouts import Dataset, language_of, name_of
from reinflect.errors import ReinflectError
from reinflect.files import MAX_FILE_BYTES, name_as_text, read_bytes

_NOT_TABLES = re.compile(
    r"(?i)(readme|licen[sc]e|makefile|~\$).*"
    r"|.*\.(md|rst|ya?ml|toml|py|sh|ipynb|pdf|png|html|tex|bib|res|log|err|lock|zip|tar|safetensors|pt|ckpt)"
)
_OTHER_ROLE = re.compile(r"(?i)[._-](train|trn|covered|uncovered|gold|ref|src|tgt|hall)(?![^\W_])")
_GOLD_FOLDER = re.compile("(?i)gold|gold-test|ground-truth|answers|references?")
_SPLIT_WORDS = {"dev": {"dev", "valid"}, "test": {"test", "tst"}}
# What a file's name may say after the data set's: `welsh-low-out`, `kod_predictions.tsv`.
_OUTPUT_WORDS = re.compile(r"([-_](out|output|pred|preds|predictions?|hyp|guess(es)?|test|dev))+$")
_SIZE_WORDS = {"small", "large", "low", "medium", "high"}
_LONGEST_CODE = 4


@dataclass(frozen=True)
class Member:
    """A file inside a zip."""

    archive: Path
    name: str

    def __str__(self) -> str:
        return f"{self.archive}/{self.name}"


File = Path | Member


def is_zip(path: Path) -> bool:
    return path.suffix.lower() == ".zip" and path.is_file()


def content_of(file: File | os.PathLike[str] | str) -> bytes:
    if not isinstance(file, Member):
        return read_bytes(file)
    try:
        with zipfile.ZipFile(file.archive) as archive, archive.open(file.name) as stream:
            return stream.read(archive.getinfo(file.name).file_size)  # no more than `_members` allowed
    except (OSError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error) as error:
        raise ReinflectError(f"cannot be unzipped: {error}", str(file)) from None


def _members(archive: Path) -> list[tuple[PurePath, File]]:
    try:
        with zipfile.ZipFile(archive) as opened:
            entries = [entry for entry in opened.infolist() if not entry.is_dir()]
    except OSError, ValueError, NotImplementedError, zipfile.BadZipFile:
        raise ReinflectError("is not a readable zip file", archive) from None
    if sum(entry.file_size for entry in entries) > MAX_FILE_BYTES:
        raise ReinflectError(f"unzips to more than the limit of {MAX_FILE_BYTES:,} bytes", archive)
    names = sorted(entry.filename for entry in entries)
    if len(set(names)) < len(names):
        raise ReinflectError("holds two files of one name. Zip the folder anew", archive)
    inside = ((PurePath(name.replace("\\", "/").lstrip("/")), Member(archive, name)) for name in names)
    return [(path, member) for path, member in inside if path.name and not any(map(_is_hidden, path.parts))]


def _is_hidden(name: str) -> bool:
    return name.startswith(".") or name == "__MACOSX"


@dataclass(frozen=True)
class Candidate:
    file: File
    folders: tuple[str, ...]  # those between the listed folder and the file; a zip counts as one
    datasets: tuple[Dataset, ...]  # several if its name leaves the training size open; none if it names none


@dataclass
class Listing:
    """Every file under a folder is a candidate, is left out, or is a zip that cannot be opened."""

    candidates: list[Candidate] = field(default_factory=list)
    left_out: list[LeftOut] = field(default_factory=list)
    unreadable: list[LeftOut] = field(default_factory=list)


def list_predictions(folder: Path, datasets: Sequence[Dataset], split: str) -> Listing:
    """The files under a folder, or in a zip, that may hold predictions on `split`."""
    listing = Listing()
    task_files = {path.resolve() for dataset in datasets for path in dataset.files}
    for inner, file in _members(folder) if is_zip(folder) else _walk(folder, listing):
        is_the_tasks = isinstance(file, Path) and file.resolve() in task_files
        if why := "it belongs to the task, not to a system" if is_the_tasks else _other_role(inner, split):
            listing.left_out.append(LeftOut(name_as_text(str(file)), why))
        else:
            named = tuple(datasets_named_by(inner, datasets))
            listing.candidates.append(Candidate(file, inner.parts[:-1], named))
    if is_zip(folder) and len(listing.candidates) == len(datasets) == 1:  # as if that file were given itself
        listing.candidates = [replace(listing.candidates[0], datasets=tuple(datasets))]
    return listing


def _walk(folder: Path, listing: Listing) -> Iterator[tuple[PurePath, File]]:
    def note(error: OSError) -> None:
        listing.unreadable.append(LeftOut(str(error.filename), f"cannot be read: {error.strerror}"))

    for parent, folders, names in os.walk(folder, onerror=note, followlinks=True):
        here = Path(parent)
        above = {path.resolve() for path in (here, *here.parents)}  # a link to one of these is a loop
        folders[:] = sorted(
            name for name in folders if not _is_hidden(name) and (here / name).resolve() not in above
        )
        for path in (here / name for name in sorted(names) if not _is_hidden(name)):
            inner = path.relative_to(folder)
            if path.exists() and not path.is_file():
                listing.left_out.append(LeftOut(str(path), "it is not an ordinary file"))
            elif not is_zip(path):
                yield inner, path
            else:
                try:
                    yield from ((inner.with_suffix("") / name, member) for name, member in _members(path))
                except ReinflectError as error:
                    listing.unreadable.append(refusal(str(path), error))


def refusal(place: str, error: ReinflectError) -> LeftOut:
    """An error about a file, as an entry of the account."""
    why = str(error).removeprefix(f"{place}:").strip()
    return LeftOut(name_as_text(place), name_as_text(re.sub("^([0-9]+):", r"line \1:", why)))


def _other_role(path: PurePath, split: str) -> str | None:
    if _NOT_TABLES.fullmatch(path.name):
        return "not a table of predictions"
    if _OTHER_ROLE.search(path.name) or any(map(_GOLD_FOLDER.fullmatch, path.parts[:-1])):
        return "named as gold, training data or input, not as predictions"
    other = "dev" if split == "test" else "test"
    return f"named for {other}, and {split} is scored" if split_named_by(path) == other else None


def split_named_by(path: PurePath) -> str | None:
    """dev or test, if the file's name says which, or else its folders' do."""
    for words in (set(_words(path.name)), {part.lower() for part in path.parts[:-1]}):
        if len(named := [split for split, own in _SPLIT_WORDS.items() if own & words]) == 1:
            return named[0]
    return None


def _words(text: str) -> list[str]:
    return re.split(r"[\W_]+", text.lower())


def plainly_named_by(path: PurePath, datasets: Sequence[Dataset]) -> list[Dataset]:
    """The data set of a file whose name says nothing else, as `kod.tsv` and `welsh-low-out` do."""
    stem = path.name.partition(".")[0]
    for name in (stem, name_of(path), _OUTPUT_WORDS.sub("", stem)):
        if named := [dataset for dataset in datasets if dataset.name == name]:
            return named
    return []


def datasets_named_by(path: PurePath, datasets: Sequence[Dataset]) -> list[Dataset]:
    """The data sets that a file is named after, as `kod.tsv`, `team_kod.tsv` and `kod/out.tsv` are.

    There are several for a language with several training sizes, unless the path names one.
    """
    if named := plainly_named_by(path, datasets):
        return named
    by_language: dict[str, list[Dataset]] = {}
    for dataset in datasets:
        by_language.setdefault(dataset.language, []).append(dataset)
    for text in (path.stem, *reversed(path.parts[:-1])):
        if named := _mentioned(text, {dataset.name: [dataset] for dataset in datasets}):
            return named
        if named := _mentioned(text, by_language):
            words = set(_words(str(path)))
            sized = [d for d in named if words.issuperset(_words(d.name.removeprefix(d.language))[1:])]
            other_size = words & _SIZE_WORDS or name_of(path) != language_of(path)
            return sized or ([] if other_size else named)
    return []


def _mentioned(text: str, by_name: dict[str, list[Dataset]]) -> list[Dataset]:
    """Those whose name stands in the text as a word, and not just within a longer name."""
    found = []
    for name in by_name:
        if name.lower() in text.lower():
            # A language's name may have several words, so `old-irish` is not some team's `irish`.
            before = r"(?<![^\W_])" + ("(?<!-)" if len(_words(name)[0]) > _LONGEST_CODE else "")
            if re.search(rf"(?i){before}{re.escape(name)}(?![^\W_])", text):
                found.append(name)
    longest = [name for name in found if not any(name in other and name != other for other in found)]
    return [dataset for name in longest for dataset in by_name[name]]
