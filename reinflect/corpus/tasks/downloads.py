"""Fetching public data into a cache. Files appear there only once all that was asked for is verified."""

import filecmp
import os
import re
import shutil
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass, replace
from pathlib import Path

from reinflect.corpus.left_out import LeftOut, announce
from reinflect.corpus.tasks import copying, sources, unimorph
from reinflect.corpus.tasks.copying import copy, is_url
from reinflect.corpus.tasks.records import TASKS, UNIMORPH_CREDIT, Task
from reinflect.corpus.tasks.sources import Part, is_intact
from reinflect.errors import ReinflectError
from reinflect.files import PathLike
from reinflect.outputs import OutputFolder
from reinflect.progress import log, progress
from reinflect.validation import check_arguments

_THREADS = 6


@dataclass(frozen=True)
class Fetched:
    folder: Path
    languages: tuple[str, ...]
    downloaded: tuple[str, ...]  # the languages that the cache lacked
    credit: str
    files: tuple[str, ...]  # within the folder
    left_out: list[LeftOut]


def cache_folder() -> Path:
    from platformdirs import user_cache_path

    return Path(os.environ.get("REINFLECT_CACHE") or user_cache_path("reinflect")).expanduser()


@check_arguments
def fetch(
    name: str | int,
    languages: Sequence[str] | None = None,
    *,
    source: PathLike | None = None,
    out: PathLike | None = None,
    revision: str | None = None,
    all_files: bool = False,
    force: bool = False,
) -> Fetched:
    """Bring a shared task or "unimorph" into the cache, and from there to `out` if it is given.

    `source` is a mirror's URL or a local copy. `revision` is a commit of a UniMorph repository, and
    `all_files` brings its second sources too.
    """
    from filelock import FileLock

    name = re.sub("^(sigmorphon|conll)", "", str(name).lower())
    codes = sorted(set(languages or ()))
    origin = str(source or os.environ.get("REINFLECT_SOURCE") or copying.GITHUB).removeprefix("file://")
    if name not in (*TASKS, "unimorph"):
        raise ReinflectError(f"there is no data called {name}. Choose from {', '.join(TASKS)} and unimorph")
    if revision is not None and (name != "unimorph" or not re.fullmatch(r"\w[\w.-]*", revision)):
        raise ReinflectError("`revision` names a commit or a tag, for unimorph only; the tasks are pinned")
    if all_files and name != "unimorph":
        raise ReinflectError("`all_files` is for unimorph only; a task always comes whole")
    if not is_url(origin) and not Path(origin).is_dir():
        raise ReinflectError(
            "`source` must be a folder, or a URL that starts with http:// or https://", origin
        )
    origin = origin.rstrip("/") or "/"
    if out is not None:
        OutputFolder(out).check()
    folder = cache_folder() / (TASKS[name].folder if name in TASKS else name)
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.with_name(f".{folder.name}.lock")):
        if name in TASKS:
            fetched = _task(TASKS[name], codes, origin, folder)
        else:
            requests = [unimorph.Request(code, revision or "HEAD", all_files) for code in codes]
            fetched = _unimorph(requests, origin, folder, force)
        if out is not None:
            fetched = _copy_out(fetched, Path(out), force)
    announce(fetched.left_out)
    return fetched


def _staging(folder: Path) -> Path:
    return folder.with_name(f".incomplete-{folder.name}")


def _task(task: Task, codes: list[str], origin: str, folder: Path) -> Fetched:
    known, staging = sources.parts_of(task), _staging(folder)
    if absent := set(codes).difference(*({part.name, part.language} for part in known)):
        present = ", ".join(sorted({part.language for part in known}))
        raise ReinflectError(
            f"the {task.name} task has no {', '.join(sorted(absent))}. Its languages: {present}"
        )
    wanted = [part for part in known if not codes or part.name in codes or part.language in codes]
    lacking = [part for part in wanted if not is_intact(part, folder)]
    missing: list[Part] = []
    why = "the source lacks them"
    if pending := [part for part in lacking if not is_intact(part, staging)]:
        try:
            root = _root(task, origin, pending[0], staging)
            missing = _bring_all(pending, root, staging, f"fetching {task.name}")
        except ReinflectError as error:
            if not all(part.entrant for part in pending):
                raise
            missing, why = pending, str(error)  # the data is in the cache, and serves without them
    came = [part for part in lacking if part not in missing]
    _publish(staging, [path for part in came for path in part.paths], folder)
    return Fetched(
        folder,
        languages=tuple(part.name for part in wanted if not part.entrant),
        downloaded=tuple(dict.fromkeys(part.name for part in came)),
        credit=task.credit,
        files=tuple(path for part in wanted if part not in missing for path in part.paths),
        left_out=[LeftOut(f"{part.entrant}'s predictions for {part.name}", why) for part in missing],
    )


def _root(task: Task, origin: str, part: Part, staging: Path) -> str:
    """Where the source has the repository."""
    layouts = [f"{task.repository}/{task.commit}"]
    if origin != copying.GITHUB:
        layouts += ["", task.folder, task.repository.partition("/")[2]]
    probe = sources.languages_of(task)[part.name].paths[0]
    for root in (f"{origin}/{layout}".rstrip("/") for layout in layouts):
        if copy(root, probe, staging / probe):
            return root
    raise ReinflectError(
        f"has no {probe}. Point at a copy of {task.repository}, and pass `languages` if it is partial", origin
    )


def _bring_all(parts: Sequence[Part], root: str, staging: Path, title: str) -> list[Part]:
    """Gives the entrants' parts that the source lacks."""
    pool = ThreadPoolExecutor(_THREADS)
    try:
        jobs = {pool.submit(_bring, part, root, staging): part for part in parts}
        with progress(title, len(jobs)) as update:
            for done, job in enumerate(as_completed(jobs), 1):
                job.result()
                update(done, jobs[job].name)
    finally:
        pool.shutdown(cancel_futures=True)
    return [part for job, part in jobs.items() if not job.result()]


def _bring(part: Part, root: str, staging: Path) -> bool:
    for _ in range(2):  # a transfer can be cut short without any error
        for path in part.paths:
            if not copy(root, path, staging / path):
                if part.entrant:
                    return False
                raise ReinflectError(
                    f"has no {path}. Use a whole copy, or choose some with `languages`", root
                )
        if is_intact(part, staging):
            return True
    raise ReinflectError(
        f"its files of {part.name} do not match the pinned checksum, so none was kept. They are damaged, "
        "from another commit, or have converted line ends; use another `source`",
        root,
    )


def _unimorph(requests: list[unimorph.Request], origin: str, folder: Path, force: bool) -> Fetched:
    codes, staging = [request.code for request in requests], _staging(folder)
    if not codes or not all(re.fullmatch("[a-z]{2,4}([-_][a-z]+)?", code) for code in codes):
        raise ReinflectError('name UniMorph languages by their ISO 639-3 codes, as in `languages="deu"`')
    found = {
        each.code: have
        for each in requests
        if not force and (have := unimorph.cached(folder / each.code, each))
    }
    lacking = [request for request in requests if request.code not in found]
    shutil.rmtree(staging, ignore_errors=True)
    with progress("fetching UniMorph", len(lacking)) as update:
        for done, request in enumerate(lacking):
            update(done, request.code)
            found[request.code] = unimorph.bring(request, origin, staging / request.code)
    for request in lacking:
        unimorph.remove_recorded(folder / request.code)
    _publish(staging, [f"{each.code}/{name}" for each in lacking for name in found[each.code].files], folder)
    if lacking and lacking[0].revision == "HEAD":
        log.info(
            "UniMorph changes over time: %s has the SHA-256, and `revision` pins a commit", unimorph.RECORD
        )
    return Fetched(
        folder,
        languages=tuple(codes),
        downloaded=tuple(request.code for request in lacking),
        credit=UNIMORPH_CREDIT,
        files=tuple(f"{code}/{name}" for code in codes for name in found[code].files),
        left_out=[entry for code in codes for entry in found[code].left_out],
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


def _copy_out(fetched: Fetched, out: Path, force: bool) -> Fetched:
    def is_copied(name: str) -> bool:
        return (out / name).is_file() and filecmp.cmp(fetched.folder / name, out / name, shallow=False)

    def outdates(name: str) -> bool:  # a file that a language's repository no longer has
        return name.partition("/")[0] in fetched.languages and name not in fetched.files

    if differing := [name for name in fetched.files if not is_copied(name)]:
        folder = OutputFolder(out, force=force, outdates=outdates)
        folder.check(differing)
        with folder.writing() as scratch:
            for name in differing:
                copy(str(fetched.folder), name, scratch / name)
    return replace(fetched, folder=out)
