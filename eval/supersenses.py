"""Test F1 and speed of the supersense taggers, beside the published figures.

    python eval/supersenses.py OUT [--data DATA] [--only SYSTEM...]

DATA (default: $REINFLECT_DATA) has a folder snacs with NAME.{train,dev,test}.conllulex files. A system is
trained into OUT/SYSTEM unless it is there already; its predictions go to OUT/SYSTEM-test.
"""

import argparse
import logging
import os
import time
from pathlib import Path

from reinflect.adpositions import supersenses
from reinflect.adpositions.folders import corpus_name
from reinflect.adpositions.supersenses.corpora import find_files
from reinflect.adpositions.supersenses.result_tables import evaluation_tables
from reinflect.progress import log
from reinflect.report.tables import Figure, Table, print_table

BASE = "FacebookAI/xlm-roberta-base"
# The corpora's name prefix, and the settings; None is the baseline, which is fitted to each corpus alone.
SYSTEMS = {
    "baseline": ("", None),
    "all": ("", supersenses.Settings(BASE, epochs=8, batch_size=32, freeze=3)),
    "ja": ("ja", supersenses.Settings(BASE, freeze=3)),
}
PUBLISHED = {
    "before the paper": {"en-streusle": (71.9, 81.0), "hi-lp": (71.4, 81.8), "gu-lp": (66.2, 73.2)},
    "the paper, XLM-R large": {
        "en-streusle": (82.7, 90.4),
        "hi-lp": (79.2, 85.3),
        "gu-lp": (78.3, 84.6),
        "zh-lp": (90.1, 92.3),
        "ja-lp": (67.1, 84.3),
    },
}


def run(system: str, data: Path, out: Path) -> list[str | int | float]:
    """Train and predict. Returns a row of the speed table."""
    prefix, settings = SYSTEMS[system]
    train, dev, test = (
        [file for file in find_files(data, split) if file.name.startswith(prefix)]
        for split in ("train", "dev", "test")
    )
    if settings is None:
        for file in train:
            supersenses.train(file, [], out / system / corpus_name(file), baseline=True, force=True)
    elif not (out / system).exists():
        supersenses.train(train, dev, out / system, settings)
    shared = supersenses.load(out / system) if settings else None
    words = sum(len(sentence.words) for file in test for sentence in supersenses.read(file))
    started, cpu_started = time.perf_counter(), time.process_time()
    for file in test:
        name = corpus_name(file)
        target = out / f"{system}-test" / f"{name}.conllulex"
        supersenses.predict(shared or out / system / name, file, target, force=True)
    seconds, cpu_seconds = time.perf_counter() - started, time.process_time() - cpu_started
    return [system, words, round(words / seconds), round(words / cpu_seconds)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("out", type=Path)
    folder = os.environ.get("REINFLECT_DATA")
    parser.add_argument("--data", type=Path, default=folder, required=folder is None)
    parser.add_argument("--only", nargs="+", choices=SYSTEMS, default=list(SYSTEMS))
    arguments = parser.parse_args()
    data, out = arguments.data / "snacs", arguments.out
    log.addHandler(logging.StreamHandler())
    log.setLevel(logging.INFO)

    speeds = [run(system, data, out) for system in arguments.only]
    scores = dict(PUBLISHED)
    for system in arguments.only:
        against = out / "all-test" if system == "ja" and "all" in arguments.only else None
        evaluation = supersenses.evaluate(data, out / f"{system}-test")
        scores[system] = {
            name: (roles["scene"].overall.f1, roles["function"].overall.f1)
            for name, roles in evaluation.corpora.items()
        }
        print(f"\n== {system}")
        print_table(evaluation_tables(evaluation, per_label=False)[0])
        if against:
            print("\n== all against ja")
            sharing = supersenses.evaluate(
                data, against / "ja-lp.conllulex", against=out / "ja-test", train=data
            )
            for table in evaluation_tables(sharing, per_label=False)[1:]:
                print_table(table)
    names = list(dict.fromkeys(name for row in scores.values() for name in row))
    rows = [
        [system, *(Figure("{:.1f}/{:.1f}".format(*row[name])) if name in row else None for name in names)]
        for system, row in scores.items()
    ]
    print()
    print_table(Table("Test F1, scene/function", ["system", *names], rows))
    print()
    print_table(Table("Tagging, once loaded", ["system", "words", "a second", "a CPU second"], speeds))


if __name__ == "__main__":
    main()
