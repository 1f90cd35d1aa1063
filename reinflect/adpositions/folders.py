"""Folders that the extras read and write."""

import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from reinflect.corpus.left_out import LeftOut
from reinflect.errors import ReinflectError
from reinflect.files import PathLike, name_as_text, read_versioned_json

Paths = PathLike | Sequence[PathLike]


def as_paths(paths: Paths) -> list[Path]:
    return [Path(paths)] if isinstance(paths, str | os.PathLike) else [Path(path) for path in paths]


def corpus_name(path: PathLike) -> str:
    """The file's name up to its first dot."""
    return name_as_text(Path(path).name.partition(".")[0] or Path(path).name)


def files_left_out(given: Paths, used: Iterable[Path], why: str) -> list[LeftOut]:
    """What the `given` folders hold beside the `used` files. Hidden files and READMEs do not count."""
    taken = {path.resolve() for path in used}
    return [
        LeftOut(str(path), why)
        for folder in dict.fromkeys(as_paths(given))
        if folder.is_dir()
        for path in sorted(folder.iterdir())
        if path.resolve() not in taken and not is_incidental(path)
    ]


def is_incidental(path: Path) -> bool:
    return path.name.lower().startswith((".", "readme", "licen"))


def first_release_files(
    folder: PathLike, json_name: str, key: str, others: Iterable[str] = ()
) -> dict[str, None]:
    """What release 0.1.0, which kept no record, wrote in `folder`: its JSON with `key`, and the `others`."""
    if Path(folder, json_name).is_file():
        with suppress(ReinflectError):
            if key in read_versioned_json(Path(folder, json_name), "a file", 1):
                return dict.fromkeys((json_name, *others))
    return {}
