"""Fetching public data into a cache. Files appear there only once all that was asked for is verified."""

import filecmp
import itertools
import os
import re
import shutil
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass
from pathlib import Path

from reinflect.corpus.tables.grid import LFS_POINTER
from reinflect.corpus.tables.reader import peek
from reinflect.corpus.tasks import sources
from reinflect.corpus.tasks.sources import PUBLISHED_2021, TASKS, Language, is_intact
from reinflect.corpus.tasks.transfer import copy, is_url
from reinflect.errors import ReinflectError
from reinflect.files import PathLike, read_versioned_json, refuse_overwrite, sha256, write_json
from reinflect.progress import log, progress

GITHUB = "https://raw.githubusercontent.com"
GITHUB_LFS = "https://media.githubusercontent.com"
RECORD = "source.json"
FORMAT_VERSION = 1
_THREADS = 6
_MOST_PARTS = 50


@dataclass(frozen=True)
class Fetched:
    folder: Path
    languages: tuple[str, ...]
    downloaded: tuple[str, ...]  # the languages that the cache lacked
    credit: str


def cache_folder() -> Path:
    from platformdirs import user_cache_path

    return Path(os.environ.get("REINFLECT_CACHE") or user_cache_path("reinflect")).expanduser()


def published_predictions(task_folder: Path | None) -> dict[str, Path]:
    """The folders of the six systems of 2021: in or above `task_folder`, or else in the cache."""
    near = [] if task_folder is None else [task_folder, *task_folder.resolve().parents[:2]]
    for place in (*near, cache_folder() / "sigmorphon2021"):
        for root in (place, place / "part1"):
            folders = {system: root / folder for system, folder in PUBLISHED_2021.items()}
            if all(folder.is_dir() for folder in folders.values()):
                return folders
    raise ReinflectError(
        "the published predictions of 2021 are neither in the task's folder nor in the cache. "
        "Run `reinflect fetch 2021` first"
    )


def fetch(
    name: str | int,
    languages: Iterable[str] | None = None,
    *,
    source: PathLike | None = None,
    out: PathLike | None = None,
    revision: str | None = None,
    force: bool = False,
) -> Fetched:
    """Bring a task ("2020" to "2023") or "unimorph" into the cache, and from there to `out` if it is given.

    `source` is a mirror's URL or a local copy. `revision` is a commit of a UniMorph repository.
    """
    from filelock import FileLock

    name = str(name).lower().removeprefix("sigmorphon")
    codes = sorted({languages} if isinstance(languages, str) else set(languages or ()))
    origin = str(source or os.environ.get("REINFLECT_SOURCE") or GITHUB).removeprefix("file://")
    if name not in (*TASKS, "unimorph"):
        raise ReinflectError(f"there is no data called {name}. Choose from {', '.join(TASKS)} and unimorph")
    if revision is not None and (name != "unimorph" or not re.fullmatch(r"\w[\w.-]*", revision)):
        raise ReinflectError("--revision names a commit or a tag, for unimorph only; the tasks are pinned")
    if not is_url(origin) and not Path(origin).is_dir():
        raise ReinflectError(
            "--source must be a folder, or a URL that starts with http:// or https://", origin
        )
    origin = origin.rstrip("/") or "/"
    folder = cache_folder() / (name if name == "unimorph" else f"sigmorphon{name}")
    staging = folder.with_name(f".incomplete-{folder.name}")
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.with_name(f".{folder.name}.lock")):
        if name == "unimorph":
            downloaded, paths = _unimorph(codes, origin, revision or "HEAD", folder, staging, force)
        else:
            codes = codes or list(sources.languages_of(name))
            downloaded, paths = _task(name, codes, origin, folder, staging)
        if out is not None:
            _copy_out(folder, paths, Path(out), force)
    credit = sources.UNIMORPH_CREDIT if name == "unimorph" else TASKS[name].credit
    return Fetched(folder if out is None else Path(out), tuple(codes), tuple(downloaded), credit)


def _task(
    year: str, codes: list[str], origin: str, folder: Path, staging: Path
) -> tuple[list[str], list[str]]:
    known, task = sources.languages_of(year), TASKS[year]
    if absent := [code for code in codes if code not in known]:
        raise ReinflectError(f"the {year} task has no {', '.join(absent)}. Its languages: {', '.join(known)}")
    lacking = [known[code] for code in codes if not is_intact(known[code], folder)]
    if pending := [language for language in lacking if not is_intact(language, staging)]:
        layouts = [f"{task.repository}/{task.commit}", "", folder.name, task.repository.partition("/")[2]]
        probe = pending[0].paths[0]
        roots = (f"{origin}/{layout}".rstrip("/") for layout in layouts[: 1 if origin == GITHUB else None])
        root = next((root for root in roots if copy(root, probe, staging / probe)), None)
        if root is None:
            raise ReinflectError(
                f"has no {probe}. Point at a copy of {task.repository}, and pass --lang if it is partial",
                origin,
            )
        _bring_all(pending, root, staging, f"fetching {year}")
    _publish(staging, [path for language in lacking for path in language.paths], folder)
    return [language.code for language in lacking], [path for code in codes for path in known[code].paths]


def _bring_all(languages: Sequence[Language], root: str, staging: Path, title: str) -> None:
    pool = ThreadPoolExecutor(_THREADS)
    try:
        jobs = [pool.submit(_bring, language, root, staging) for language in languages]
        with progress(title, len(jobs)) as update:
            for done, job in enumerate(as_completed(jobs), 1):
                update(done, job.result())
    finally:
        pool.shutdown(cancel_futures=True)


def _bring(language: Language, root: str, staging: Path) -> str:
    for _ in range(2):  # a transfer can be cut short without any error
        for path in language.paths:
            if not copy(root, path, staging / path):
                raise ReinflectError(
                    f"has no {path}. Use a whole copy, or choose languages with --lang", root
                )
        if is_intact(language, staging):
            return language.code
    raise ReinflectError(
        f"its files of {language.code} do not match the pinned checksum, so none was kept. They are damaged, "
        "from another commit, or have converted line ends; use another --source",
        root,
    )


def _publish(staging: Path, paths: list[str], folder: Path) -> None:
    """Move verified files into place. A folder that is new appears in one step."""
    ready = folder if folder.exists() else staging / ".ready"
    shutil.rmtree(staging / ".ready", ignore_errors=True)
    for path in paths:
        (ready / path).parent.mkdir(parents=True, exist_ok=True)
        (staging / path).replace(ready / path)
    if ready != folder:
        ready.replace(folder)
    shutil.rmtree(staging, ignore_errors=True)


def _copy_out(folder: Path, paths: list[str], out: Path, force: bool) -> None:
    differing = [
        path
        for path in paths
        if not ((out / path).is_file() and filecmp.cmp(folder / path, out / path, False))
    ]
    for path in differing:
        refuse_overwrite(out / path, force)
    if not differing:
        return
    staging = (out if out.exists() else out.resolve().parent) / f".partial-{out.resolve().name}"
    try:
        for path in differing:
            copy(str(folder), path, staging / path)
        _publish(staging, differing, out)
    finally:
        shutil.rmtree(staging, ignore_errors=True)


def _unimorph(
    codes: list[str], origin: str, revision: str, folder: Path, staging: Path, force: bool
) -> tuple[list[str], list[str]]:
    if not codes or not all(re.fullmatch("[a-z]{2,4}([-_][a-z]+)?", code) for code in codes):
        raise ReinflectError("name UniMorph languages by their ISO 639-3 codes, as in --lang deu")
    lacking = [code for code in codes if force or not _recorded(folder / code, revision)]
    shutil.rmtree(staging, ignore_errors=True)
    with progress("fetching UniMorph", len(lacking)) as update:
        for done, code in enumerate(lacking):
            update(done, code)
            _bring_repository(code, origin, revision, staging / code)
    for code in lacking:
        shutil.rmtree(folder / code, ignore_errors=True)
    _publish(staging, lacking, folder)
    if lacking and revision == "HEAD":
        log.info("UniMorph changes over time: %s records the SHA-256, and --revision pins a commit", RECORD)
    return lacking, [f"{code}/{path.name}" for code in codes for path in sorted((folder / code).iterdir())]


def _recorded(folder: Path, revision: str) -> bool:
    """Whether the cache has this revision, unchanged since it came."""
    try:
        record = read_versioned_json(folder / RECORD, "a download record", FORMAT_VERSION)
        return record["revision"] == revision and all(
            sha256(folder / n) == h for n, h in record["files"].items()
        )
    except (ReinflectError, OSError, KeyError):
        return False


def _bring_repository(code: str, origin: str, revision: str, folder: Path) -> None:
    upstream = f"unimorph/{code}/{revision}"
    # A plain copy cannot show which revision it is.
    copies = [f"unimorph/{code}", code, ""] if origin != GITHUB and revision == "HEAD" else []
    for layout, first in itertools.product([upstream, *copies], (code, f"{code}.xz", f"{code}.1")):
        root = f"{origin}/{layout}".rstrip("/")
        if copy(root, first, folder / first) and not _is_listing(folder / first):
            break
    else:
        raise ReinflectError(
            f"has no UniMorph data for {code} at {revision}. Check the language's code", origin
        )
    for part in range(2, _MOST_PARTS):
        if not first.endswith(".1") or not copy(root, f"{code}.{part}", folder / f"{code}.{part}"):
            break
    files = sorted(folder.iterdir())
    for path in files:
        _resolve_pointer(path, f"{GITHUB_LFS if origin == GITHUB else origin}/media/{upstream}", root)
        try:
            peek(path)
        except ReinflectError as error:
            raise ReinflectError(str(error).replace(str(folder), root)) from None
    digests = {path.name: sha256(path) for path in files}
    record = {"repository": f"unimorph/{code}", "revision": revision, "credit": sources.UNIMORPH_CREDIT}
    write_json(folder / RECORD, {"format_version": FORMAT_VERSION, **record, "files": digests})


def _is_listing(path: Path) -> bool:
    """A web server answers with a page where the name is a folder's. That page is removed."""
    with path.open("rb") as stream:
        page = stream.read(100).lstrip().lower().startswith((b"<!doctype", b"<html"))
    if page:
        path.unlink()
    return page


def _resolve_pointer(path: Path, media: str, root: str) -> None:
    """Replace a Git LFS pointer with the file that it stands for, whose SHA-256 it gives."""
    with path.open("rb") as stream:
        head = stream.read(300)
    if head.startswith(LFS_POINTER):
        if not copy(media, path.name, path):
            raise ReinflectError(
                "is a Git LFS pointer, not the data. Run `git lfs pull` there", f"{root}/{path.name}"
            )
        if f"oid sha256:{sha256(path)}".encode() not in head:
            raise ReinflectError("does not match its Git LFS checksum. Try again", f"{media}/{path.name}")
