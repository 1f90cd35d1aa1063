"""Reading whole files, and writing so that no file or folder is ever seen half written."""

import bz2
import gzip
import hashlib
import io
import json
import lzma
import os
import re
import shutil
import sys
import tempfile
import uuid
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

from reinflect.errors import ReinflectError

PathLike = str | os.PathLike[str]

COMPRESSIONS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
MAX_FILE_BYTES = 2_000_000_000
_BLOCK_BYTES = 2**20


def read_bytes(path: PathLike) -> bytes:
    """The content of a file, decompressed if its name says so. `-` is standard input."""
    try:
        if str(path) == "-":
            return _read_within_limit(sys.stdin.buffer, path)
        with COMPRESSIONS.get(Path(path).suffix, open)(path, "rb") as stream:
            return _read_within_limit(stream, path, Path(path).stat().st_size)
    except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
        raise ReinflectError(f"cannot be read: {getattr(error, 'strerror', None) or error}", path) from None


def _read_within_limit(stream: IO[bytes], path: PathLike, size_on_disk: int = 0) -> bytes:
    content = io.BytesIO()
    while max(size_on_disk, content.tell()) <= MAX_FILE_BYTES:
        if not content.write(stream.read(_BLOCK_BYTES)):
            return content.getvalue()
    raise ReinflectError(f"is larger than the limit of {MAX_FILE_BYTES:,} bytes; split it", path)


def name_as_text(name: str) -> str:
    """A file's name, fit for a table or a page: bytes that are not UTF-8 are spelled out, as `caf%E9`."""
    return re.sub("[\udc80-\udcff]", lambda match: f"%{ord(match[0]) - 0xDC00:02X}", name)


def decode(content: bytes, path: PathLike, encoding: str = "utf-8") -> str:
    """Text without its byte-order mark. The encoding is never guessed."""
    try:
        return content.decode(encoding).removeprefix("\ufeff")
    except LookupError:
        raise ReinflectError(f'`encoding="{encoding}"` is not a known encoding') from None
    except UnicodeError as error:
        raise ReinflectError(
            f"is not {encoding} text. Save it as UTF-8, or name its encoding with `encoding`",
            path,
            content.count(b"\n", 0, getattr(error, "start", 0)) + 1,
        ) from None


def read_text(path: PathLike, encoding: str = "utf-8") -> str:
    return decode(read_bytes(path), path, encoding)


def numbered_lines(text: str) -> list[tuple[int, str]]:
    """Not `splitlines`: a word may hold U+2028 or a form feed."""
    return list(enumerate(re.split("\r\n|\r|\n", text), 1))


def read_versioned_json(path: Path, what: str, version: int) -> dict[str, Any]:
    """A stored JSON object whose `format_version` this release can open."""
    try:
        content = json.loads(read_text(path))
        found = int(content["format_version"])
    except ValueError, KeyError, TypeError:
        raise ReinflectError(f"is not {what} of reinflect, or is damaged", path) from None
    if found > version:
        raise ReinflectError(f"has format {found}, and this release reads {version}; upgrade reinflect", path)
    return content


def sha256(path: PathLike) -> str:
    with Path(path).open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def refuse_overwrite(target: PathLike, force: bool = False, inputs: Iterable[PathLike] = ()) -> None:
    """Fail if `target` cannot be written, or holds earlier results (unless forced) or an input (always)."""
    target = Path(target)
    refuse_replacing_input(target, inputs)
    occupied = any(target.iterdir()) if target.is_dir() else target.is_file() and target.stat().st_size > 0
    if occupied and not force:
        raise ReinflectError(
            "exists already. Choose another path, or pass `force=True` to replace it", target
        )
    if not _is_stream(target):
        require_writable(target if target.is_dir() else target.resolve().parent)


def refuse_replacing_input(target: Path, inputs: Iterable[PathLike]) -> None:
    for source in inputs:
        if Path(source).resolve().is_relative_to(target.resolve()):
            raise ReinflectError(
                f"writing here would replace the input {source}; choose another path", target
            )


def require_writable(folder: PathLike) -> None:
    """Fail unless files can be made in `folder`, which need not exist yet. Leaves nothing behind."""
    folder = Path(folder).absolute()
    nearest = next(each for each in (folder, *folder.parents) if os.path.lexists(each))
    try:
        tempfile.TemporaryFile(dir=nearest, prefix=".").close()
    except OSError as error:
        raise ReinflectError(f"cannot be written to: {error.strerror}", nearest) from None


def replace_keeping_mode(source: Path, target: Path) -> None:
    with suppress(FileNotFoundError):
        if not (source.is_symlink() or target.is_symlink()):
            shutil.copymode(target, source)
    source.replace(target)


def _is_stream(path: Path) -> bool:
    """Such as /dev/stdout."""
    return path.is_char_device() or path.is_fifo()


def _scratch_beside(target: Path) -> Path:
    target.parent.mkdir(parents=True, exist_ok=True)
    return target.with_name(f".partial-{uuid.uuid4().hex[:8]}-{target.name}")


def remove_partials(folder: Path) -> None:
    """Delete what a killed process left of its unfinished writes in `folder`."""
    for leftover in folder.glob(".partial-*"):
        if leftover.is_dir():
            shutil.rmtree(leftover)
        else:
            leftover.unlink()


@contextmanager
def atomic_file(target: PathLike) -> Iterator[Path]:
    """Yield a scratch path with the same suffix, which becomes `target` if the block succeeds."""
    if _is_stream(Path(target)):
        yield Path(target)
        return
    target = Path(target).resolve()
    scratch = _scratch_beside(target)
    try:
        if target.exists():
            scratch.touch(0o600)  # the file that it replaces may be private
        yield scratch
        replace_keeping_mode(scratch, target)
    finally:
        scratch.unlink(missing_ok=True)


def write_text(target: PathLike, text: str) -> None:
    """Write UTF-8 atomically, compressed if the name says so."""
    opener = COMPRESSIONS.get(Path(target).suffix, open)
    with atomic_file(target) as scratch, opener(scratch, "wb") as stream:
        stream.write(text.encode(errors="backslashreplace"))  # a file's name need not be UTF-8


def write_json(target: PathLike, content: object) -> None:
    write_text(target, json.dumps(content, ensure_ascii=False, indent=1, allow_nan=False) + "\n")
