"""The harness's own cost: 500 jobs of a class that does nothing, and the same run again.

python eval/run_speed.py [LANGUAGES SIZES SEEDS]
"""

import sys
import tempfile
from pathlib import Path

from measuring import REINFLECT, measure

IDLE = """
class Idle:
    def fit(self, train, dev, seed):
        pass

    def predict(self, rows):
        return rows["lemma"]
"""
ROWS = {"train": range(500), "dev": range(500, 550), "test": range(550, 650)}

languages, sizes, seeds = map(int, sys.argv[1:] or (20, 5, 5))
with tempfile.TemporaryDirectory() as folder:
    Path(folder, "idle.py").write_text(IDLE)
    Path(folder, "task").mkdir()
    for language in range(languages):
        for split, numbers in ROWS.items():
            lemmas = (
                f"{language:03}{number:03}".translate(str.maketrans("0123456789", "aptekilomu"))
                for number in numbers
            )
            Path(folder, "task", f"l{language}.{split}").write_text(
                "".join(f"{each}\t{each}s\tN;PL\n" for each in lemmas)
            )
    command = [*REINFLECT, "run", "task", "--system", "idle.py:Idle", "--seeds", seeds, "--out", "run"]
    for number in range(1, sizes):
        command += ["--train-size", 500 * number // sizes]
    for title, target in (("first run", 60), ("repeated", 5)):
        cost = measure(command, folder)
        jobs = len(list(Path(folder).glob("run/jobs/*/*/job.json")))
        print(f"{title}, {jobs} jobs: {cost.seconds:.1f} s (CPU {cost.cpu_seconds:.1f} s, target {target} s)")
