"""Downloads, from a loopback server and from local folders. No test reaches any other host."""

import hashlib
import json
import lzma
import shutil
import socket
import threading
from collections import Counter
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from reinflect.corpus.tasks import copying, sources
from reinflect.corpus.tasks.downloads import fetch
from reinflect.corpus.tasks.layouts import survey
from reinflect.corpus.tasks.published import published_predictions, task_of
from reinflect.corpus.tasks.records import TASKS
from reinflect.errors import ReinflectError

TASK = TASKS["2021"]
UPSTREAM = f"/{TASK.repository}/{TASK.commit}/"
PARTS = [part for part in sources.parts_of(TASK) if part.name in ("kod", "vro")]
FILES = {path: f"{path}\tform\tN;PL\n".encode() for part in PARTS for path in part.paths}
ROW = b"a\tb\tN;PL\n"
TRAIN = "part1/surprise_languages/vro.train"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server = self.server
        server.requests[self.path] += 1
        fault = server.faults[self.path].pop(0) if server.faults.get(self.path) else None
        body = server.files.get(self.path)
        self.send_response(503 if fault == "busy" else 404 if body is None else 200)
        self.send_header("Content-Length", str(len(body or b"")))
        self.end_headers()
        self.wfile.write((body or b"")[: 5 if fault == "cut" else None])

    def log_message(self, *_):
        pass


@pytest.fixture(autouse=True)
def server(tmp_path, monkeypatch):
    """A stand-in for GitHub, as the default source."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.files = {UPSTREAM + path: content for path, content in FILES.items()}
        server.requests, server.faults = Counter(), {}
        server.url = f"http://127.0.0.1:{server.server_port}"
        for host in ("GITHUB", "GITHUB_LFS", "GITHUB_API"):
            monkeypatch.setattr(copying, host, server.url)
        monkeypatch.setattr("reinflect.corpus.tasks.copying.WAITS", (0, 0))
        monkeypatch.setenv("REINFLECT_CACHE", str(tmp_path / "cache"))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.delenv("REINFLECT_SOURCE", raising=False)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def small_task(monkeypatch):
    """Pin 2021 to the server's two made-up languages."""

    def made_up(part):
        blobs = {
            path: hashlib.sha1(b"blob %d\0%s" % (len(FILES[path]), FILES[path])).hexdigest()
            for path in part.paths
        }
        listing = "".join(f"{path} {blobs[path]}\n" for path in sorted(part.paths))
        return replace(part, digest=hashlib.sha256(listing.encode()).hexdigest())

    monkeypatch.setattr(sources, "parts_of", lambda _: tuple(map(made_up, PARTS)))
    yield
    sources.languages_of.cache_clear()


def contents(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes()
        for path in folder.rglob("[!.]*")
        if path.is_file()
    }


def test_a_task_comes_whole_with_its_credit_and_then_from_the_cache(cli, server, small_task, tmp_path):
    result = cli("fetch", "2021")
    folder = tmp_path / "cache" / "sigmorphon2021"
    assert (result.out, contents(folder)) == (f"{folder}\n", FILES)
    assert "Pimentel" in result.err and "CC BY-SA" in result.err
    server.requests.clear()
    assert contents(fetch("2021", out=tmp_path / "mine").folder) == FILES
    assert not server.requests
    shutil.rmtree(tmp_path / "mine/part1/submissions/guclasp")
    found = published_predictions(TASK, survey(tmp_path / "mine/part1/ground-truth", "kod").datasets)
    assert found["GUClasp"] == {"kod": folder / "part1/submissions/guclasp/kod.test"}
    assert found["BME"] == {"kod": tmp_path / "mine/part1/submissions/BME/fixed/kod.test"}


def test_predictions_that_the_source_lacks_are_named_and_the_data_still_comes(server, small_task):
    del server.files[UPSTREAM + "part1/submissions/guclasp/vro.test"]
    for _ in range(2):
        fetched = fetch("2021")
        assert [entry.what for entry in fetched.left_out] == ["GUClasp's predictions for vro"]
        assert len(contents(fetched.folder)) == len(FILES) - 1


def test_a_users_file_in_the_way_is_never_replaced(small_task, write, tmp_path):
    mine = write(f"mine/{TRAIN}", "my own")
    with pytest.raises(ReinflectError, match="did not write it"):
        fetch("2021", out=tmp_path / "mine", force=True)
    assert contents(tmp_path / "mine") == {TRAIN: mine.read_bytes()}


def test_one_language_and_then_the_rest(small_task):
    assert all("kod" in path for path in contents(fetch(2021, ["kod"]).folder))
    assert fetch(2021).downloaded == ("vro",)


def test_passing_failures_are_retried(server, small_task):
    server.faults[UPSTREAM + TRAIN] = ["busy", "cut"]
    assert contents(fetch("2021").folder) == FILES


def test_a_broken_download_never_looks_whole_and_resumes(server, small_task, tmp_path):
    server.faults[UPSTREAM + TRAIN] = ["cut"] * 3
    with pytest.raises(ReinflectError, match="broke off"):
        fetch("2021")
    assert not (tmp_path / "cache" / "sigmorphon2021").exists()
    server.requests.clear()
    assert contents(fetch("2021").folder) == FILES
    assert not any("kod" in path for path in server.requests)


def test_files_that_are_not_the_pinned_ones_are_refused(tmp_path):
    with pytest.raises(ReinflectError, match="do not match the pinned checksum"):
        fetch("2021", ["kod"], out=tmp_path / "mine")
    assert not (tmp_path / "mine").exists()
    assert not (tmp_path / "cache" / "sigmorphon2021").exists()


def test_a_damaged_cache_is_mended_and_a_changed_copy_is_kept(small_task, tmp_path):
    fetch("2021", out=tmp_path / "mine")
    for folder in ("cache/sigmorphon2021", "mine"):
        (tmp_path / folder / TRAIN).write_text("edited")
    assert contents(fetch("2021").folder) == FILES
    with pytest.raises(ReinflectError, match="`force=True`"):
        fetch("2021", out=tmp_path / "mine")
    assert contents(fetch("2021", out=tmp_path / "mine", force=True).folder) == FILES


def test_a_mirror_or_a_folder_stands_in(server, small_task, tmp_path, monkeypatch):
    server.files = {f"/copy/{path}": content for path, content in FILES.items()}
    first = fetch("2021", source=f"{server.url}/copy/").folder
    monkeypatch.setenv("REINFLECT_CACHE", str(tmp_path / "other"))
    assert contents(fetch("2021", source=first).folder) == FILES


def test_offline_it_says_so_and_how_to_use_a_copy(cli):
    with socket.socket() as unanswering:
        unanswering.bind(("127.0.0.1", 0))
        result = cli("fetch", "2023", "--source", f"http://127.0.0.1:{unanswering.getsockname()[1]}")
    assert (result.status, "offline" in result.err, "--source FOLDER" in result.err) == (1, True, True)


def test_unimorph_in_parts_at_a_revision(server):
    server.files = {f"/unimorph/fin/abc123/fin.{part}": b"a\tb\tN;PL\n" for part in (1, 2)}
    files = contents(fetch("unimorph", ["fin"], revision="abc123").folder)
    record = json.loads(files.pop("fin/source.json"))
    assert record["files"] == dict.fromkeys(["fin.1", "fin.2"], hashlib.sha256(b"a\tb\tN;PL\n").hexdigest())
    assert sorted(files) == ["fin/fin.1", "fin/fin.2"]
    assert fetch("unimorph", ["fin"], revision="abc123").downloaded == ()


REPOSITORY = {
    "README.md": b"CC BY-NC 4.0",
    "xyz": ROW,
    "xyz_verbs": ROW,
    "latn/xyz-latn.tsv": ROW,
    "xyz.xz": lzma.compress(ROW),
    "xyz.derivations": b"a\tb\tN:V\t-b\n",
    "notes": b"Some remarks\n",
    ".gitignore": b"*.pyc\n",
}


@pytest.mark.parametrize("listed_by", ["tree", "index page", "folder"])
def test_unimorph_brings_every_inflection_file_and_the_readme_or_names_it(server, tmp_path, listed_by):
    server.files = {f"/unimorph/xyz/HEAD/{name}": content for name, content in REPOSITORY.items()}
    source = None
    if listed_by == "tree":
        tree = [{"path": name, "type": "blob"} for name in (*REPOSITORY, "../outside")]
        server.files["/repos/unimorph/xyz/git/trees/HEAD?recursive=1"] = json.dumps({"tree": tree}).encode()
    elif listed_by == "index page":
        source = server.url + "/mirror"
        for folder, names in {"": ["../", "latn/", *REPOSITORY], "latn/": ["xyz-latn.tsv"]}.items():
            links = "".join(f'<a href="{name}">' for name in names)
            server.files[f"/unimorph/xyz/HEAD/{folder}"] = f"<html>{links}".encode()
        server.files = {"/mirror" + path: content for path, content in server.files.items()}
    else:
        source = tmp_path / "clones"
        for name, content in REPOSITORY.items():
            (source / "xyz" / name).parent.mkdir(parents=True, exist_ok=True)
            (source / "xyz" / name).write_bytes(content)
    for _ in range(2):  # the cache remembers what was left
        fetched = fetch("unimorph", "xyz", source=source, out=tmp_path / "raw")
        assert sorted(contents(tmp_path / "raw/xyz")) == [
            "README.md",
            "latn/xyz-latn.tsv",
            "source.json",
            "xyz",
            "xyz_verbs",
        ]
        assert [entry.what for entry in fetched.left_out] == [
            "xyz/notes",
            "xyz/xyz.derivations",
            "xyz/xyz.xz",
        ]
    assert [dataset.name for dataset in survey(tmp_path / "raw", "xyz").datasets] == ["xyz", "xyz_verbs"]
    assert "xyz/xyz.xz" in fetch("unimorph", "xyz", source=source, all_files=True).files


def test_without_a_listing_known_names_are_tried_and_the_doubt_is_said(cli, server):
    server.files = {f"/unimorph/vep/HEAD/{name}": ROW for name in ("vep-northern-veps", "README.md")}
    result = cli("fetch", "unimorph", "--lang", "vep")
    assert sorted(contents(Path(result.out.strip()) / "vep")) == [
        "README.md",
        "source.json",
        "vep-northern-veps",
    ]
    assert "does not list its files" in result.err


def test_the_cache_of_the_first_release_serves_and_says_what_it_may_lack(server, write):
    digests = {"kod": hashlib.sha256(write("cache/unimorph/kod/kod", "a|b|N;PL").read_bytes()).hexdigest()}
    write(
        "cache/unimorph/kod/source.json",
        json.dumps({"format_version": 1, "revision": "HEAD", "files": digests}),
    )
    assert "earlier release" in fetch("unimorph", "kod").left_out[0].why
    assert not server.requests


def test_an_lfs_pointer_is_followed_and_verified(server):
    data = b"a\tb\tN;PL\n"
    pointer = f"version https://git-lfs.github.com/spec/v1\noid sha256:{hashlib.sha256(data).hexdigest()}\n"
    server.files = {"/unimorph/ces/HEAD/ces": pointer.encode(), "/media/unimorph/ces/HEAD/ces": data + data}
    with pytest.raises(ReinflectError, match="LFS checksum"):
        fetch("unimorph", ["ces"])
    server.files["/media/unimorph/ces/HEAD/ces"] = data
    assert (fetch("unimorph", ["ces"]).folder / "ces" / "ces").read_bytes() == data


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["1999"], "Choose from"),
        (["2021", "--lang", "xyz"], "has no xyz"),
        (["unimorph"], "--lang"),
        (["unimorph", "--lang", "../x"], "ISO 639-3"),
        (["unimorph", "--lang", "xyz"], "no UniMorph data for xyz"),
    ],
)
def test_wrong_names(cli, arguments, message):
    assert message in cli("fetch", *arguments).err


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("2017", "welsh"),
        ("2018", "zulu"),
        ("2019", "adyghe--kabardian"),
        ("2020", "gsw"),
        ("2021", "kod"),
        ("2022", "tur"),
        ("2023", "jap"),
    ],
)
def test_the_pinned_digests_are_those_of_the_real_files(real_data, name, code):
    fetched = fetch(name, [code], source=real_data / TASKS[name].folder)
    assert fetched.downloaded == (code,)
    assert task_of(survey(fetched.folder).datasets) is TASKS[name]
