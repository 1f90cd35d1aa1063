"""Time `reinflect eval` as a whole process, with its peak memory.

    python eval/scoring_speed.py [DATA] [--stress] [--only WORD] [--repeats N]

DATA, or REINFLECT_DATA, is a folder that holds sigmorphon2021. --stress adds generated inputs that nothing
was tuned on. No result is cached.
"""

import argparse
import os
import random
import tempfile
from collections.abc import Iterator
from pathlib import Path

from measuring import REINFLECT, measure

from reinflect.report.tables import Table, print_table

Case = tuple[str, list[object]]  # title, arguments


def real_cases(task: Path, out: Path) -> Iterator[Case]:
    part = task / "part1"
    kodi = [part / "ground-truth/kod.test", part / "submissions/BME/fixed/kod.test"]
    kodi += ["--train", part / "development_languages/kod.train"]
    yield "--help", ["--help"]
    yield "one small language", ["eval", *kodi]
    yield "one small language, full report", ["eval", *kodi, "--out", out, "--force"]
    baselines = sorted((part / "submissions/baseline").glob("*/"))
    six = [part / "submissions/BME/fixed", part / "submissions/guclasp", *baselines]
    yield "six systems, 38 languages, no train", ["eval", part / "ground-truth", *six, "--json"]
    yield "the same with train", ["eval", task, "--published", "--json"]
    yield "the same with train, full report", ["eval", task, "--published", "--out", out, "--force"]


def generated_task(
    folder: Path,
    rows: int,
    systems: int = 2,
    length: int = 8,
    bundles: int = 50,
    letters: int = 30,
    wrong: float = 0.2,
) -> list[object]:
    """A suffixing language, and systems that spoil a share of its forms. Returns arguments of `eval`."""
    chance = random.Random(0)
    alphabet = [chr(0x4E00 + at) for at in range(letters)]
    cells = [
        (f"N;LGSPEC{at % 97};LGSPEC{100 + at // 97}", "".join(chance.choices(alphabet, k=3)))
        for at in range(bundles)
    ]
    table = []
    while len(table) < 3 * rows:
        lemma = "".join(chance.choices(alphabet, k=length))
        table += [(lemma, lemma + suffix, tags) for tags, suffix in chance.sample(cells, 6)]

    def spoiled(form: str) -> str:
        return "".join(chance.choice(alphabet) if chance.random() < 0.15 else letter for letter in form[:-1])

    def save(path: Path, triples: list[tuple[str, str, str]]) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("".join("\t".join(triple) + "\n" for triple in triples), "utf-8")

    chance.shuffle(table)
    save(folder / "task/xxx.train", table[rows:])
    save(folder / "task/xxx.test", table[:rows])
    for system in range(systems):
        guesses = [
            (lemma, spoiled(form) if chance.random() < wrong else form, tags)
            for lemma, form, tags in table[:rows]
        ]
        save(folder / f"systems/s{system}/xxx.tsv", guesses)
    return ["eval", folder / "task", folder / "systems", "--out", folder / "report", "--force"]


STRESS = {
    "100 systems, 10,000 items, 10% wrong": {"rows": 10_000, "systems": 100, "wrong": 0.1},
    "2,000 words of 900 letters": {"rows": 2_000, "length": 900},
    "9,000 bundles, 5,000 letters": {"rows": 30_000, "bundles": 9_000, "letters": 5_000},
    "100,000 items, all wrong": {"rows": 100_000, "systems": 1, "wrong": 1.0},
}


def figures(arguments: list[object]) -> tuple[float, float, int]:
    cost = measure([*REINFLECT, *arguments])
    return cost.seconds, cost.cpu_seconds, round(1000 * cost.gigabytes)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path, nargs="?", default=os.environ.get("REINFLECT_DATA"))
    parser.add_argument("--stress", action="store_true")
    parser.add_argument("--only", default="", help="only the cases whose title has this")
    parser.add_argument("--repeats", type=int, default=1, help="report the fastest of this many")
    arguments = parser.parse_args()
    if arguments.data is None and not arguments.stress:
        parser.error("name DATA, or pass --stress")
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        figures(generated_task(scratch / "warm-up", rows=20))
        cases = (
            list(real_cases(arguments.data / "sigmorphon2021", scratch / "report")) if arguments.data else []
        )
        for number, (title, shape) in enumerate(STRESS.items()):
            if arguments.stress and arguments.only in title:
                cases.append((title, generated_task(scratch / str(number), **shape)))
        rows = [
            [title, *min(figures(command) for _ in range(arguments.repeats))]
            for title, command in cases
            if arguments.only in title
        ]
    print_table(Table("reinflect eval, whole process", ["Case", "Wall s", "CPU s", "Peak MB"], rows))


if __name__ == "__main__":
    main()
