"""A training step and greedy decoding on this CPU, beside yoyodyne: the paper's size and batch, on German.

    python eval/cpu_speed.py DATA --peer PYTHON

PYTHON is the interpreter of an environment with yoyodyne. The networks are barely trained, so both are
made to write twelve characters for every row: German's mean, with the end mark, is eleven.
"""

import argparse
import json
import os
import subprocess
from pathlib import Path

import numpy as np
import torch
from paper_model import german, rows_of, seconds, start, step_seconds

from reinflect.report.tables import Table, print_table
from reinflect.systems.neural.decoding.batches import Batcher
from reinflect.systems.neural.decoding.queries import make_queries
from reinflect.systems.neural.decoding.search import encode, search
from reinflect.systems.neural.networks.network import build_network
from reinflect.systems.neural.vocabulary import END

LENGTH, DECODED_ROWS = 12, 2000


def decode(trainer, network, rows):
    def write(batch):
        units, _ = search(
            network, encode(network, batch.source), torch.full((len(batch.rows),), LENGTH - 1), 1, 1.0
        )
        assert units.shape[-1] == LENGTH
        return vocabulary.decode(units[:, 0].tolist())

    vocabulary, settings, device = trainer.vocabulary, trainer.settings, trainer.device
    queries = make_queries(rows.assign(form=""), None, vocabulary, settings, device)
    batcher = Batcher(device, settings.width, vocabulary.unit_count)
    return list(batcher.map(write, queries, np.arange(len(rows)), backwards=False, copies=1))


def ours(train, dev, precision, steps):
    trainer = start("chr-trm", train, "cpu", precision=precision)
    step = step_seconds(trainer, 2, steps)
    network = build_network(trainer.settings, trainer.vocabulary, 1).to(getattr(torch, precision)).eval()
    network.output.bias.data[..., END] = -1e4
    return {
        "step": step,
        "forms": len(dev) / min(seconds(lambda: decode(trainer, network, dev)) for _ in range(2)),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", nargs="?", default=os.environ.get("REINFLECT_DATA", "."))
    parser.add_argument("--peer", required=True)
    parser.add_argument(
        "--steps", type=int, default=3, help="the peer's timed steps; ours are four times as many"
    )
    given = parser.parse_args()
    train, dev, _ = german(given.data)
    script = Path(__file__).with_name("yoyodyne_timing.py")
    command = [given.peer, script, train, dev, str(given.steps), "2", str(LENGTH)]
    peer = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout.splitlines()[-1])
    rows = []
    for precision, theirs in peer.items():
        own = ours(rows_of(train), rows_of(dev)[:DECODED_ROWS], precision, 4 * given.steps)
        rows.append([f"step, {precision} (s)", theirs["step"], own["step"], theirs["step"] / own["step"]])
        rows.append([f"forms/s, {precision}", theirs["forms"], own["forms"], own["forms"] / theirs["forms"]])
    title = f"On {torch.get_num_threads()} threads"
    print_table(Table(title, ["", "yoyodyne", "reinflect", "Times as fast"], rows))


if __name__ == "__main__":
    main()
