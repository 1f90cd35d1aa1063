"""docs/own-system.md, followed from an empty folder."""

import json
import re
import shlex
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

PAGE = (Path(__file__).parents[2] / "docs/own-system.md").read_text("utf-8")


class Copying(BaseHTTPRequestHandler):
    """A language model that answers with the lemma."""

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        lemma = request["messages"][0]["content"].splitlines()[-1].rsplit(" ", 2)[0]
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps({"choices": [{"message": {"content": f"{lemma}\n"}}]}).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def port(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Copying) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server.server_port
        server.shutdown()


def test_the_page_works_as_written(cli, port, report, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, content in re.findall(r"as `(\S+)`:\n\n```\w+\n(.*?)```", PAGE, re.DOTALL):
        Path(name).write_text(content.replace("127.0.0.1:8000", f"127.0.0.1:{port}"), "utf-8")
    commands = re.findall(r"```sh\n(.*?)\n```(?:\n\n```text\n(.*?)```)?", PAGE, re.DOTALL)
    assert len(commands) == 5
    for command, shown in commands:
        outcome = cli(*shlex.split(command)[1:])
        assert outcome.status == 0, outcome.err
        assert set(re.findall(r"\d+\.\d\d\b", shown)) <= set(re.findall(r"\d+\.\d\d\b", outcome.out))
    assert {row["condition"] for row in report(Path("curve"))["curves"]} == {"100", "300", "full"}
    predicted = Path("prompted/predictions/test/Prompted/tur.tsv").read_text("utf-8").splitlines()
    assert all(lemma == form for lemma, form, _ in (line.split("\t") for line in predicted))
