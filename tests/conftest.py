import os
import random
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import settings
from hypothesis.internal.conjecture import providers

import reinflect
from reinflect.cli.main import main
from reinflect.systems.settings import usable

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=100)
settings.load_profile("seeded")
# Hypothesis also draws on constants of the modules imported so far, which depend on the order of the tests.
providers._get_local_constants = lambda: providers._local_constants


@pytest.fixture(scope="session", autouse=True)
def _own_cache(tmp_path_factory):
    """Downloads and the verdicts on devices stay out of the user's cache."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("REINFLECT_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@dataclass
class Outcome:
    status: int
    out: str
    err: str


@pytest.fixture
def cli(capfd):
    """Run the real command line in this process."""

    def run(*arguments):
        capfd.readouterr()
        with pytest.raises(SystemExit) as stopped:
            main([str(argument) for argument in arguments])
        return Outcome(stopped.value.code or 0, *capfd.readouterr())

    return run


@pytest.fixture
def write(tmp_path):
    """Write a file under tmp_path. In its lines, `|` stands for a tab."""

    def write_lines(name, *lines):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes("".join(line.replace("|", "\t") + "\n" for line in lines).encode())
        return path

    return write_lines


@pytest.fixture(scope="session")
def real_data():
    if "REINFLECT_DATA" not in os.environ:
        pytest.skip("REINFLECT_DATA does not name a folder of real data")
    return Path(os.environ["REINFLECT_DATA"])


TOY_CELLS = {"N;SG": "{}", "N;PL": "{}in", "N;DAT;SG": "ma{}"}


@pytest.fixture(scope="session")
def toy(tmp_path_factory):
    """A folder with the splits of two regular languages, `aaa` and `bbb`. Test lemmas are unseen."""
    folder = tmp_path_factory.mktemp("toy")
    for code, letters in {"aaa": "ptkslr", "bbb": "bdgzlr"}.items():
        draw = random.Random(code)
        syllables = [consonant + vowel for consonant in letters for vowel in "aeou"]
        lemmas = list(
            dict.fromkeys("".join(draw.choices(syllables, k=draw.randint(2, 3))) for _ in range(120))
        )
        for split, part in {"train": lemmas[20:], "dev": lemmas[:10], "test": lemmas[10:20]}.items():
            rows = [
                f"{lemma}\t{form.format(lemma)}\t{tags}\n"
                for lemma in part
                for tags, form in TOY_CELLS.items()
            ]
            (folder / f"{code}.{split}").write_text("".join(rows))
    return folder


@pytest.fixture(scope="session")
def tiny():
    """Settings that make a transformer or `exemplar` small enough for a test."""
    sizes = {"width": 32, "feed_forward": 64, "heads": 2, "encoder_layers": 1, "decoder_layers": 1}
    return sizes | {"batch_size": 16, "evaluations": 2, "warmup_steps": 10}


@pytest.fixture(scope="session")
def tiny_for(tiny):
    """The same for any network, with those of some further values that it takes."""
    return lambda network, **values: usable(network, tiny | {"embedding_width": 16} | values)


@pytest.fixture(scope="session")
def toy_model(toy, tiny, tmp_path_factory):
    """The folder of an `exemplar` model that has learnt `aaa`."""
    folder = tmp_path_factory.mktemp("models") / "aaa"
    reinflect.train(
        toy / "aaa.train", toy / "aaa.dev", out=folder, settings=tiny | {"steps": 300}, device="cpu"
    )
    return folder


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """Some tests log file names that are not UTF-8, which xdist cannot send between its processes."""
    report = yield
    report.sections = [(name, text.encode(errors="replace").decode()) for name, text in report.sections]
    return report
