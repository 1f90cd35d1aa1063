"""Fetching a language's UniMorph repository: its inflection files, and the README that has its licence."""

import json
import re
import shutil
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from urllib.parse import unquote

from reinflect.corpus.left_out import LeftOut, as_json
from reinflect.corpus.tables.grid import LFS_POINTER
from reinflect.corpus.tasks import copying
from reinflect.corpus.tasks.copying import copy, download, is_url
from reinflect.corpus.tasks.layouts import NOT_TABLES, why_not_data
from reinflect.corpus.tasks.records import UNIMORPH_CREDIT
from reinflect.corpus.tasks.sources import read_facts
from reinflect.errors import ReinflectError
from reinflect.files import COMPRESSIONS, read_versioned_json, sha256, write_json

RECORD = "source.json"
FORMAT_VERSION = 1

_MOST_PARTS = 50
_ABOUT = re.compile(r"(?i)(readme|licen[sc]e|copying)\b.*")
_OTHER_DATA = re.compile(r".*\.(derivations|segmentations|args)\b.*")
_LINK = re.compile(r'href="([^"/?#:]+/?)"')
_PAGE = (b"<!doctype", b"<html")


@dataclass(frozen=True)
class Request:
    code: str
    revision: str
    all_files: bool


@dataclass(frozen=True)
class Repository:
    """What the cache has of one language."""

    files: list[str]
    left_out: list[LeftOut]


def cached(folder: Path, request: Request) -> Repository | None:
    """What is there, if it is of this revision and unchanged since it came."""
    with suppress(ReinflectError, OSError, KeyError, TypeError, AttributeError):
        record = read_versioned_json(folder / RECORD, "a download record", FORMAT_VERSION)
        suffices = record["revision"] == request.revision and (
            record.get("all_files") or not request.all_files
        )
        if suffices and all(sha256(folder / name) == digest for name, digest in record["files"].items()):
            why = "an earlier release fetched only the main file; pass `force=True` to fetch anew"
            left_out = record.get("left_out", [{"what": f"any other files of {request.code}", "why": why}])
            return Repository([*record["files"], RECORD], [LeftOut(**entry) for entry in left_out])
    return None


def remove_recorded(folder: Path) -> None:
    """Delete what an earlier download brought, and nothing else."""
    with suppress(ReinflectError, KeyError, TypeError):
        for name in read_versioned_json(folder / RECORD, "a download record", FORMAT_VERSION)["files"]:
            if _is_plain(name):
                (folder / name).unlink(missing_ok=True)


def bring(request: Request, origin: str, folder: Path) -> Repository:
    """Download into an empty folder, and record there what came."""
    code, upstream = request.code, f"unimorph/{request.code}/{request.revision}"
    # A plain copy cannot show which revision it is.
    is_copy = origin != copying.GITHUB and request.revision == "HEAD"
    for layout in [upstream, f"unimorph/{code}", code, ""] if is_copy else [upstream]:
        root = f"{origin}/{layout}".rstrip("/")
        listed = _listing(root, origin, request)
        if listed is not None and not layout:  # a folder of many languages, perhaps
            listed = [name for name in listed if re.match(f"{code}([-_.]|$)", name) or _ABOUT.fullmatch(name)]
        names = _copy_usual(root, code, folder) if listed is None else listed
        reasons = {name: _why_not_wanted(name, names, request) for name in names}
        media = f"{copying.GITHUB_LFS if origin == copying.GITHUB else origin}/media/{upstream}"
        for name in names:
            reasons[name] = reasons[name] or _bring_file(name, root, media, folder)
            if reasons[name]:
                (folder / name).unlink(missing_ok=True)
        kept = [name for name in names if not reasons[name]]
        if not all(map(_ABOUT.fullmatch, kept)):
            break
        shutil.rmtree(folder, ignore_errors=True)
    else:
        wrong = f"has no UniMorph data for {code} at {request.revision}. Check the language's code"
        raise ReinflectError(wrong, origin)
    left_out = [LeftOut(f"{code}/{name}", why) for name, why in reasons.items() if why]
    if listed is None:
        left_out.append(
            LeftOut(f"any files of {code} with unknown names", "the source does not list its files")
        )
    if not any(map(_ABOUT.fullmatch, kept)):
        left_out.append(LeftOut(f"{code}/README.md", "the source lacks it, so look up the data's licence"))
    record = {
        "format_version": FORMAT_VERSION,
        "repository": f"unimorph/{code}",
        "revision": request.revision,
        "all_files": request.all_files,
        "credit": UNIMORPH_CREDIT,
        "files": {name: sha256(folder / name) for name in kept},
        "left_out": as_json(left_out),
    }
    write_json(folder / RECORD, record)
    return Repository([*kept, RECORD], left_out)


def _why_not_wanted(name: str, names: list[str], request: Request) -> str | None:
    path = PurePosixPath(name)
    if request.all_files and path.suffix == ".zip":
        return None
    if path.suffix == ".zip":
        return "a zip file, to unpack by hand; `all_files=True` brings it"
    if _ABOUT.fullmatch(name):
        return None
    if _OTHER_DATA.fullmatch(name) or NOT_TABLES.fullmatch(path.name):
        return "not a table of inflections"
    if path.suffix in COMPRESSIONS and str(path.with_suffix("")) in names and not request.all_files:
        return "a second source, whose licence may differ (see the README); `all_files=True` brings it"
    return None


def _bring_file(name: str, root: str, media: str, folder: Path) -> str | None:
    """Gives the reason if the file turns out to be of no use."""
    if not (folder / name).is_file() and not copy(root, name, folder / name):
        raise ReinflectError(f"lists {name}, but does not give it. Try again", root)
    _resolve_pointer(name, folder, media, root)
    return None if _ABOUT.fullmatch(name) or name.endswith(".zip") else why_not_data(folder / name)


def _listing(root: str, origin: str, request: Request) -> list[str] | None:
    """The files of a repository. None if the source cannot tell, as a mirror of single files cannot."""
    names: list[str] | None
    if not is_url(root):
        names = [path.relative_to(root).as_posix() for path in Path(root).rglob("*") if path.is_file()]
    elif origin == copying.GITHUB:
        names = _tree(request)
    else:
        names = _index(root)
    return None if names is None else sorted(name for name in names if _is_plain(name) and name != RECORD)


def _is_plain(name: str) -> bool:
    """Not hidden, and not reaching out of its folder."""
    return all(part and not part.startswith(".") for part in re.split(r"[/\\:]", name))


def _page(url: str) -> bytes:
    """Empty if it cannot be had: the download that follows will say why, if that fails too."""
    with TemporaryDirectory() as folder, suppress(ReinflectError):
        if download(url, Path(folder, "page"), retry=False):
            return Path(folder, "page").read_bytes()
    return b""


def _tree(request: Request) -> list[str] | None:
    page = _page(
        f"{copying.GITHUB_API}/repos/unimorph/{request.code}/git/trees/{request.revision}?recursive=1"
    )
    try:
        return [str(entry["path"]) for entry in json.loads(page)["tree"] if entry["type"] == "blob"]
    except ValueError, KeyError, TypeError:
        return None


def _index(url: str, depth: int = 1) -> list[str] | None:
    """The links of a web server's page for a folder, and of its subfolders' pages."""
    page = _page(url + "/")
    if not page.lstrip().lower().startswith(_PAGE):
        return None
    names = []
    for link in dict.fromkeys(_LINK.findall(page.decode(errors="replace"))):
        if not link.endswith("/"):
            names.append(unquote(link))
        elif depth and _is_plain(link[:-1]):
            names += [unquote(link) + name for name in _index(f"{url}/{link[:-1]}", depth - 1) or ()]
    return names or None


def _copy_usual(root: str, code: str, folder: Path) -> list[str]:
    """Without a listing, ask for the usual names, and for those that this repository is known to have had."""
    known = [
        name for row in read_facts("unimorph") if row["language"] == code for name in row["files"].split()
    ]
    usual = [code, f"{code}.xz", f"{code}.zip", *known, "README.md"]
    names = [name for name in usual if copy(root, name, folder / name)]
    for part in range(1, _MOST_PARTS):
        if not copy(root, f"{code}.{part}", folder / f"{code}.{part}"):
            break
        names.append(f"{code}.{part}")
    return sorted(names)


def _resolve_pointer(name: str, folder: Path, media: str, root: str) -> None:
    """Replace a Git LFS pointer with the file that it stands for, whose SHA-256 it gives."""
    path = folder / name
    with path.open("rb") as stream:
        head = stream.read(300)
    if head.startswith(LFS_POINTER):
        if not copy(media, name, path):
            raise ReinflectError(
                "is a Git LFS pointer, not the data. Run `git lfs pull` there", f"{root}/{name}"
            )
        if f"oid sha256:{sha256(path)}".encode() not in head:
            raise ReinflectError("does not match its Git LFS checksum. Try again", f"{media}/{name}")
