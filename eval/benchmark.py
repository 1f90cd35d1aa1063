"""Time every inflection command and its Python call, with peak memory, and print a Markdown table.

    python eval/benchmark.py DATA [--tables] [--input NAME]... [--case NAME]... [--no-python]

DATA holds the 2021 task. The inputs are a small language, the largest, ten times that, and generated
shapes that nothing was tuned on. A cell reads: command seconds / Python call seconds / peak GB.
Training stops after 20 steps, so its cell shows the cost around the steps. `predict` gives that
barely trained model, its slowest case, 100 rows, or 10 of the long words.

With --tables, a linguist's commands run in full on workbooks of Czech adjectives from that task,
with 20 cells each, of which 30% are gaps. `analyse` is given the forms of up to 500 gaps.
"""

import argparse
import os
import shutil
import sys
import tempfile
from pathlib import Path

from measuring import REINFLECT, generate, measure

REAL = {"Kodi": "kod", "German": "deu"}
GENERATED = {
    "German x 10": (1_430_000, "usual"),
    "long words": (1000, "long-words"),
    "10,000 bundles": (30_000, "many-bundles"),
    "5,000 letters": (30_000, "many-characters"),
}
FIT = "--train task/x00.train --dev dev"
CASES = {
    "canonicalize": ("canonicalize task/x00.train", "canonicalize('task/x00.train')"),
    "prepare": ("prepare task/x00.train --out splits --force", "prepare('task/x00.train')"),
    "check": ("check task/x00.train", "check('task/x00.train')"),
    "export": ("export task --format fairseq --out fairseq --force", "export('task', 'fairseq', force=True)"),
    "augment": ("augment task/x00.train", "augment('task/x00.train')"),
    "eval": (
        "eval task systems/system1 --out report --force",
        "write_report(reinflect.evaluate('task', 'systems/system1'), 'report')",
    ),
    "run, rules": ("run task --system rules --out run1", "run('task', systems=['rules'], out='run2')"),
    "train": (
        f"train {FIT} --steps 20 --out model --force",
        "train('task/x00.train', 'dev', settings={'steps': 20})",
    ),
    "predict": ("predict model asked", "load('model').predict('asked')"),
}
TABLES = {"10 lexemes": 10, "100 lexemes": 100, "1,000 lexemes": 1000}
TABLE_CASES = {
    "complete": ("complete t.xlsx -o filled.xlsx --force", "complete('t.xlsx', out='filled2.xlsx')"),
    "audit": ("audit t.xlsx", "audit('t.xlsx')"),
    "elicit": ("elicit t.xlsx", "elicit('t.xlsx')"),
    "train, quick": ("train --train t.xlsx --effort quick --out model", "train('t.xlsx', effort='quick')"),
    "analyse": ("analyse model words.txt", "analyse('model', open('words.txt').read().splitlines())"),
    "export, Hunspell": (
        "export model --format hunspell -o speller",
        "export_forms('model', 'speller2', format='hunspell')",
    ),
}
TIMED_CALL = """
import sys, time, reinflect
reinflect.{name}
started = time.perf_counter()
reinflect.{call}
print(time.perf_counter() - started, file=sys.stderr)
"""


def lay_out(name, data, folder):
    if name in GENERATED:
        rows, shape = GENERATED[name]
        generate(folder, "--rows", rows, "--shape", shape, "--systems", 1)
    else:
        code = REAL[name]
        for source, target in {
            f"*_languages/{code}.train": "task/x00.train",
            f"*_languages/{code}.dev": "task/x00.dev",
            f"ground-truth/{code}.test": "task/x00.test",
            f"guclasp/{code}.test": "systems/system1/x00.tsv",
        }.items():
            (folder / target).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(next(data.rglob(source)), folder / target)
    with (folder / "task/x00.dev").open(encoding="utf-8") as lines:
        rows = [
            line.split("\t")
            for line, _ in zip(lines, range(10 if name == "long words" else 100), strict=False)
        ]
    (folder / "dev").write_text("".join(map("\t".join, rows[:3])), "utf-8")
    (folder / "asked").write_text("".join(f"{lemma}\t{tags}" for lemma, _, tags in rows), "utf-8")


def lay_out_table(name, data, folder):
    """In a process of its own, for the reason that `generate` gives."""
    folder.mkdir()
    measure([sys.executable, Path(__file__).with_name("czech_workbook.py"), data, TABLES[name], folder])


def cell(command, call, folder, python):
    cost = measure([*REINFLECT, *command.split()], folder)
    inside = "-"
    if python:
        script = TIMED_CALL.format(name=call.partition("(")[0], call=call)
        inside = f"{float(measure([sys.executable, '-c', script], folder).last_message):.1f}"
    return f"{cost.seconds:.1f} / {inside} / {cost.gigabytes:.1f}"


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path, nargs="?", default=os.environ.get("REINFLECT_DATA", "."))
    parser.add_argument("--tables", action="store_true", help="time a linguist's commands")
    parser.add_argument("--input", action="append", choices=[*REAL, *GENERATED, *TABLES])
    parser.add_argument("--case", action="append", choices=CASES | TABLE_CASES)
    parser.add_argument("--no-python", action="store_true", help="time the command line alone")
    given = parser.parse_args()
    inputs, known = (TABLES, TABLE_CASES) if given.tables else (REAL | GENERATED, CASES)
    cases, columns = given.case or list(known), {}
    for name in given.input or inputs:
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch, "input")
            (lay_out_table if given.tables else lay_out)(name, given.data, folder)
            columns[name] = [cell(*known[case], folder, not given.no_python) for case in cases]
        print(name, columns[name], file=sys.stderr)
    print(f"| | {' | '.join(columns)} |\n|---|{'--:|' * len(columns)}")
    for case, *cells in zip(cases, *columns.values(), strict=True):
        print(f"| {case} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
