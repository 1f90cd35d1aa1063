"""Export one language, train a tiny model in fairseq or yoyodyne, and score its output with `reinflect eval`.

    micromamba create -p FAIRSEQ -c conda-forge python=3.10 fairseq 'pytorch=*=cpu*'
    python -m venv YOYODYNE && YOYODYNE/bin/pip install yoyodyne
    YOYODYNE/bin/pip uninstall torchvision torchaudio    (unused, and they fail beside a CPU-only torch)

    python eval/round_trips.py fairseq FAIRSEQ DATA/sigmorphon2021 --lang kod
    python eval/round_trips.py yoyodyne YOYODYNE DATA/sigmorphon2021 --lang kod

It passes if reinflect counts as many right forms as a plain comparison of the toolkit's own files does, and
at least one. The models train for seconds, so their accuracy says nothing about the toolkits.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from reinflect.corpus.tasks.layouts import survey

ENVIRONMENT = {
    "OMP_NUM_THREADS": "1",
    "WANDB_MODE": "disabled",
    "TORCH_FORCE_NO_WEIGHTS_ONLY_LOAD": "1",  # fairseq's checkpoints are pickles; this one is our own
}


def run(folder: Path, *command: str | Path) -> str:
    done = subprocess.run(
        command, cwd=folder, env=os.environ | ENVIRONMENT, capture_output=True, encoding="utf-8"
    )
    if done.returncode:
        sys.exit(f"{' '.join(map(str, command))} failed:\n{done.stderr[-3000:]}")
    return done.stdout


def lines(path: Path) -> list[str]:
    return path.read_text("utf-8").splitlines()


def fairseq(tools: Path, folder: Path, name: str, epochs: int) -> dict[str, int]:
    """Give each output file, and how many of its forms are right."""
    prefixes = [f"--trainpref={name}.train", f"--validpref={name}.dev", f"--testpref={name}.test"]
    run(folder, tools / "fairseq-preprocess", "-s", "src", "-t", "tgt", *prefixes, "--destdir=bin")
    training = (
        "bin --cpu --arch lstm --encoder-bidirectional --encoder-embed-dim 32 --encoder-hidden-size 48 "
        "--decoder-embed-dim 32 --decoder-hidden-size 96 --decoder-out-embed-dim 96 --optimizer adam "
        "--lr 0.01 --clip-norm 1 --batch-size 32 --num-workers 0 --disable-validation --no-epoch-checkpoints "
        "--save-dir model"
    )
    run(folder, tools / "fairseq-train", *training.split(), f"--max-epoch={epochs}")
    decoding = "bin --cpu --path model/checkpoint_last.pt --beam 3 --nbest 2 --max-len-b 60 --num-workers 0"
    output = run(folder, tools / "fairseq-generate", *decoding.split())
    (folder / "generate.out").write_text(output, "utf-8")
    hypotheses = [line.split("\t") for line in output.splitlines() if line.startswith("H-")]
    best = {int(number[2:]): form for number, _, form in reversed(hypotheses)}
    return {
        "generate.out": sum(best[row] == gold for row, gold in enumerate(lines(folder / f"{name}.test.tgt")))
    }


def yoyodyne(tools: Path, folder: Path, name: str, epochs: int) -> dict[str, int]:
    config = {
        "model": {
            "class_path": "yoyodyne.models.SoftAttentionLSTMModel",
            "init_args": {
                "embedding_size": 32,
                "decoder_hidden_size": 96,
                "source_encoder": {
                    "class_path": "yoyodyne.models.modules.LSTMEncoder",
                    "init_args": {"embedding_size": 32, "hidden_size": 48},
                },
                "features_encoder": True,
                "optimizer": {"class_path": "torch.optim.Adam", "init_args": {"lr": 0.01}},
            },
        },
        "data": {"model_dir": "model", "features_col": 3, "batch_size": 32},
        "trainer": {"accelerator": "cpu", "max_epochs": epochs, "check_val_every_n_epoch": epochs},
    }
    (folder / "config.yaml").write_text(json.dumps(config))
    program = tools / "yoyodyne"
    splits = (f"--data.train={name}.train.tsv", f"--data.val={name}.dev.tsv")
    run(folder, program, "fit", "--config=config.yaml", "--seed_everything=1", *splits)
    checkpoint = next(folder.rglob("*.ckpt"))
    gold = [line.split("\t")[1] for line in lines(folder / f"{name}.test.tsv")]
    right = {}
    for output, options in {
        "greedy.txt": (),
        "beam.txt": ("--model.beam_width=2", "--data.batch_size=1"),
    }.items():
        predicting = (
            f"--ckpt_path={checkpoint}",
            f"--data.predict={name}.test.tsv",
            f"--prediction.path={output}",
        )
        run(folder, program, "predict", "--config=config.yaml", *predicting, *options)
        forms = [line.split("\t")[0] for line in lines(folder / output)]
        right[output] = sum(form == answer for form, answer in zip(forms, gold, strict=True))
    return right


def main() -> None:
    toolkits = {"fairseq": fairseq, "yoyodyne": yoyodyne}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("toolkit", choices=toolkits)
    parser.add_argument("environment", type=Path, help="the folder where the toolkit is installed")
    parser.add_argument("data", type=Path, help="a folder with train, dev and gold")
    parser.add_argument("--lang", default="kod")
    parser.add_argument("--epochs", type=int, default=25)
    given = parser.parse_args()
    dataset = survey(given.data.resolve(), [given.lang]).datasets[0]
    reinflect = (sys.executable, "-m", "reinflect")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        exporting = ("--format", given.toolkit, "--lang", dataset.name, "--out", folder)
        run(folder, *reinflect, "export", given.data.resolve(), *exporting)
        outputs = toolkits[given.toolkit](
            given.environment.resolve() / "bin", folder, dataset.name, given.epochs
        )
        for output, expected in outputs.items():
            report = json.loads(
                run(folder, *reinflect, "eval", str(dataset.gold), f"peer={output}", "--exact", "--json")
            )
            (score,) = report["systems"]["peer"]["languages"].values()
            print(f"{output}: {score['correct']} right of {score['n']}; by its own files, {expected}")
            if score["correct"] != expected or score["missing"] or not expected:
                sys.exit("the round trip failed")


if __name__ == "__main__":
    main()
