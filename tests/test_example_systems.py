"""The own systems of baselines/, through their run files."""

import json
import shutil
from pathlib import Path

import pytest

BASELINES = Path(__file__).parent.parent / "baselines"
ROWS = ["ev|evde|N;LOC", "ev|evi|N;ACC", "göz|gözde|N;LOC", "göz|göz ü|N;ACC"]
STAND_IN = r"""
import shutil, sys
given = dict(zip(sys.argv[2::2], sys.argv[3::2]))
tags = int(given["--data.features_col"]) - 1
rows = lambda key: [line.rstrip("\n").split("\t") for line in open(given[key], encoding="utf-8")]
if sys.argv[1] == "fit":
    assert tags == 2 and "filename: best" in open(given["--config"]).read()
    shutil.copy(given["--data.train"], given["--checkpoint.dirpath"] + "/best.ckpt")
else:
    known = {(lemma, bundle): form for lemma, form, bundle in rows("--ckpt_path")}
    with open(given["--prediction.path"], "w", encoding="utf-8") as out:
        out.writelines(known[row[0], row[tags]] + "\n" for row in rows("--data.predict"))
"""


@pytest.fixture
def run_example(cli, write, tmp_path):
    """Run a copy of a run file with some of its text replaced, on four rows that are all three splits."""

    def run(name, changes):
        folder = shutil.copytree(BASELINES, tmp_path / "baselines")
        text = (folder / name).read_text("utf-8").replace("published = true", "")
        for old, new in changes.items():
            assert old in text
            text = text.replace(old, new)
        (folder / name).write_text(text, "utf-8")
        for split in ("train", "dev", "test"):
            write(f"task/tur.{split}", *ROWS)
        outcome = cli("run", tmp_path / "task", "--config", folder / name, "--out", tmp_path / "out")
        assert outcome.status == 0, outcome.err
        (system,) = json.loads((tmp_path / "out/report.json").read_text("utf-8"))["systems"].values()
        return system["languages"]["tur"]["correct"]

    return run


def test_a_tiny_byt5_learns_its_rows_by_heart(run_example, tmp_path):
    transformers = pytest.importorskip("transformers")
    transformers.set_seed(0)
    sizes = {"d_model": 64, "d_kv": 16, "d_ff": 64, "num_layers": 1, "num_heads": 4}
    config = transformers.T5Config(vocab_size=384, dropout_rate=0.0, decoder_start_token_id=0, **sizes)
    transformers.T5ForConditionalGeneration(config).save_pretrained(tmp_path / "tiny")
    transformers.ByT5Tokenizer().save_pretrained(tmp_path / "tiny")
    changes = {'"google/byt5-base"': f"'{tmp_path / 'tiny'}'", "3000": "100", "= 32": "= 8", "3e-4": "1e-2"}
    assert run_example("byt5.toml", changes) == len(ROWS)


def test_yoyodyne_is_told_the_columns_that_a_run_gives_it(run_example, write):
    """Its stand-in looks the rows up, by the same options."""
    stand_in = write("stand_in.py", STAND_IN)
    changes = {'"../out/yoyodyne-env/bin/yoyodyne"': f"'{stand_in}'", '"""{program}': '"""{python} {program}'}
    assert run_example("yoyodyne.toml", changes) == len(ROWS)
