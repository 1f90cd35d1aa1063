"""Output folders. Each records the files that we wrote in it, and no other file is replaced or deleted."""

import json
import os
import shutil
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from reinflect.errors import ReinflectError
from reinflect.files import (
    PathLike,
    read_versioned_json,
    refuse_replacing_input,
    replace_keeping_mode,
    require_writable,
    sha256,
)

FORMAT_VERSION = 1
RECORD = ".reinflect-files.json"
_LOCK, _SCRATCH = ".reinflect-lock", ".reinflect-partial"
_ANY_CONTENT = "*"

# A file's name, relative to the folder, and its digest. While it is being replaced, it has two.
_Record = dict[str, list[str]]


@dataclass(frozen=True)
class OutputFolder:
    """A folder that one command writes, and the terms on which it may replace what is there."""

    path: PathLike
    force: bool = False  # replace our own files, even those that the user has edited
    renew: bool = False  # replace our own files without `force`, unless the user has edited them
    # Which of our earlier files this write supersedes. Those that it does not write again are deleted.
    outdates: Callable[[str], bool] = lambda name: False
    # What release 0.1.0, which kept no record, wrote here: names, with digests where they are known.
    unrecorded: Mapping[str, str | None] = field(default_factory=dict)
    inputs: Iterable[PathLike] = ()  # never replaced

    def check(self, names: Iterable[str] = ()) -> None:
        """Before the work, fail if writing `names` would fail after it. Leaves nothing behind."""
        if os.path.lexists(self.path) and not Path(self.path).is_dir():
            raise ReinflectError("is a file, and the output is a folder. Choose another path", self.path)
        require_writable(self.path)
        self._refuse_conflicts(self._record(), names)

    def unedited(self) -> set[str]:
        """The names of our files that are as we wrote them."""
        return {name for name, digests in self._record().items() if _matches(Path(self.path, name), digests)}

    def files(self) -> list[str]:
        """The names of our files that are there, edited or not."""
        return [name for name in self._record() if Path(self.path, name).is_file()]

    @contextmanager
    def writing(self) -> Iterator[Path]:
        """Yield a scratch folder, whose files move into this one if the block succeeds.

        Other writers wait until the block ends, so it may read a file of the folder and write it anew.
        """
        self.check()
        with locked(Path(self.path), _LOCK, RECORD):
            scratch = Path(self.path, _SCRATCH)
            shutil.rmtree(scratch, ignore_errors=True)  # a killed writer's
            scratch.mkdir()
            try:
                yield scratch
                self._move_in(scratch)
            finally:
                shutil.rmtree(scratch, ignore_errors=True)

    def clear(self) -> None:
        """Delete the files that it `outdates`."""
        if any(map(self.outdates, self._record())):
            with self.writing():
                pass

    def _record(self) -> _Record:
        record: _Record = {}
        path = Path(self.path, RECORD)
        if path.exists():
            files = read_versioned_json(path, "a record of files", FORMAT_VERSION).get("files")
            if not isinstance(files, dict) or not all(isinstance(each, list) for each in files.values()):
                raise ReinflectError("is not a record of files of reinflect, or is damaged", path)
            record = files
        if record.keys().isdisjoint(self.unrecorded):
            record |= {name: [digest or _ANY_CONTENT] for name, digest in self.unrecorded.items()}
        return {name: digests for name, digests in record.items() if _stays_inside(name)}

    def _refuse_conflicts(self, record: _Record, names: Iterable[str]) -> None:
        for name in sorted({*names, *filter(self.outdates, record)}):
            path = Path(self.path, name)
            for parent in path.parents[: name.count("/")]:
                if os.path.lexists(parent) and not parent.is_dir():
                    raise _not_ours(parent)
            if not os.path.lexists(path):
                continue
            refuse_replacing_input(path, self.inputs)
            if name not in record or not _is_file(path):
                raise _not_ours(path)
            if self.force:
                continue
            if not _matches(path, record[name]):
                raise ReinflectError(
                    "was edited after reinflect wrote it. Move it away, or pass `force=True` to replace it",
                    path,
                )
            if not self.renew:
                raise ReinflectError(
                    "exists already. Choose another folder, or pass `force=True` to replace it", path
                )

    def _move_in(self, scratch: Path) -> None:
        folder, record = Path(self.path), self._record()
        made = sorted(filter(_is_file, scratch.rglob("*")))
        new = {path.relative_to(scratch).as_posix(): [_digest(path)] for path in made}
        self._refuse_conflicts(record, new)
        outdated = {name for name in record if self.outdates(name)} - new.keys()
        # Both versions are recorded first, so that wherever a kill stops the moves, our files are known.
        self._save(record | {name: record.get(name, []) + digests for name, digests in new.items()}, scratch)
        for name in outdated:
            (folder / name).unlink(missing_ok=True)
            for parent in (folder / name).parents[: name.count("/")]:
                with suppress(OSError):
                    parent.rmdir()
        for name in new:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            replace_keeping_mode(scratch / name, folder / name)
        self._save({name: each for name, each in record.items() if name not in outdated} | new, scratch)

    def _save(self, record: _Record, scratch: Path) -> None:
        content = {"format_version": FORMAT_VERSION, "files": dict(sorted(record.items()))}
        (scratch / RECORD).write_text(json.dumps(content) + "\n", "ascii")
        replace_keeping_mode(scratch / RECORD, Path(self.path, RECORD))


def _is_file(path: Path) -> bool:
    """A link counts as a file, and is never followed."""
    return path.is_symlink() or path.is_file()


def _digest(path: Path) -> str:
    return f"link to {path.readlink()}" if path.is_symlink() else sha256(path)


def _matches(path: Path, digests: list[str]) -> bool:
    return _is_file(path) and (_ANY_CONTENT in digests or _digest(path) in digests)


def _stays_inside(name: str) -> bool:
    """A record may come with somebody else's folder, and must not reach out of it."""
    return not name.startswith("/") and ".." not in name.split("/")


def _not_ours(path: Path) -> ReinflectError:
    return ReinflectError(
        "is in the way, and reinflect did not write it. Move it away, or choose another folder", path
    )


@contextmanager
def locked(folder: Path, lock: str, record: str, timeout: float = -1) -> Iterator[None]:
    """Make the folder, and keep other writers out. If it has no `record` in the end, what was made goes."""
    from filelock import FileLock

    made = [each for each in (folder, *folder.parents) if not each.exists()]
    while True:
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / lock, timeout):
            if not (folder / lock).exists():
                continue  # the writer before us failed, and took it away
            try:
                yield
            finally:
                if not (folder / record).exists():
                    with suppress(OSError):
                        (folder / lock).unlink()
                        for each in made:
                            each.rmdir()
            return
