"""How far the automatic error classes agree with linguists, and how well a labelled sample estimates them.

    python eval/error_agreement.py DATA [--half development]

DATA holds error-labels/fra.tsv (Kezerian, Wyner, Ansari and Yu 2024) and sigmorphon2023. The lemmas are
split in two by a hash: the rules were written with the development half in view, never the held-out half.
The simulation draws samples as `sample-errors` does, reveals their labels, and counts how often the
intervals of `error_shares` hold the share that all the labels give.
"""

import argparse
import hashlib
import logging
import os
from pathlib import Path

import numpy as np
import pandas as pd

from reinflect.corpus.tables.reader import read
from reinflect.report.tables import Table, print_table
from reinflect.scoring.error_kinds import CLASSES
from reinflect.scoring.evaluation import evaluate
from reinflect.scoring.labels import draw_by_kind
from reinflect.scoring.summaries.error_shares import stratified_shares

# `old_rule` fits no class, and no label means spelling.
CLASS_OF_LABEL = {
    "overregularization": "allomorphy",
    "overirregularization": "allomorphy",
    "old_lemma": "target",
    "free_variation": "target",
    "silly": "silly",
}
SAMPLE_SIZES = (50, 100, 150, 200, 300)


def half_of(lemma: str) -> str:
    return "held-out" if hashlib.sha256(lemma.encode()).digest()[0] % 2 else "development"


def classified(data: Path) -> pd.DataFrame:
    """The labelled errors, each with the class that `evaluate` gives it when its run is scored alone."""
    labelled = pd.read_csv(data / "error-labels/fra.tsv", sep="\t", keep_default_na=False, quoting=3)
    labelled = labelled.assign(label=labelled["label"].map(CLASS_OF_LABEL)).dropna(subset="label")
    train = read(data / "sigmorphon2023/part1/data/fra.trn")
    parts = []
    for _, run in labelled.groupby("run"):
        rows = run.drop_duplicates(["lemma", "tags", "gold", "prediction"])
        gold, predicted = (rows[["lemma", "tags", column]] for column in ("gold", "prediction"))
        errors = evaluate(gold, predicted, train=train).errors
        parts.append(run.merge(errors, on=["lemma", "tags", "gold", "prediction"], how="left"))
    errors = pd.concat(parts, ignore_index=True)
    return errors.assign(
        half=errors["lemma"].map(half_of),
        agrees=errors["label"] == errors["error_class"],
        agrees_on_silly=(errors["label"] == "silly") == (errors["error_class"] == "silly"),
    )


def confusion(errors: pd.DataFrame, half: str) -> Table:
    errors = errors[errors["half"] == half]
    counts = pd.crosstab(errors["label"], errors["error_class"]).reindex(columns=CLASSES, fill_value=0)
    agreement = errors["agrees"].mean()
    chance = (errors["label"].value_counts() * errors["error_class"].value_counts()).sum() / len(errors) ** 2
    return Table(
        f"The {half} half: {len(errors)} errors on {errors['lemma'].nunique()} lemmas",
        ["Linguists' class", *CLASSES],
        [[label, *row] for label, row in zip(counts.index, counts.to_numpy().tolist(), strict=True)],
        f"Silly against not silly agrees on {100 * errors['agrees_on_silly'].mean():.1f}%. All four classes "
        f"agree on {100 * agreement:.1f}%, with kappa {(agreement - chance) / (1 - chance):.2f}.",
    )


def simulated(
    errors: pd.DataFrame, labels: int, samples: int, population: int = 1
) -> tuple[np.ndarray, np.ndarray]:
    """For each class, the percentage of intervals that hold the truth, and their mean width.

    With `population`, the errors are repeated so often: a sample is then a small part of them.
    """
    errors = pd.concat([errors] * population, ignore_index=True)
    kinds = pd.factorize(errors["error_kind"])[0]
    true, automatic = (errors[name].map(CLASSES.index).to_numpy() for name in ("label", "error_class"))
    truth = 100 * np.bincount(true, minlength=len(CLASSES)) / len(true)
    held, widths = [], []
    for seed in range(samples):
        labelled = np.zeros(len(errors), dtype=bool)
        labelled[draw_by_kind(kinds, labels, seed)] = True
        _, low, high = stratified_shares(kinds, np.where(labelled, true, automatic), labelled)
        held.append((low <= truth + 1e-9) & (truth <= high + 1e-9))
        widths.append(high - low)
    return 100 * np.mean(held, axis=0), np.mean(widths, axis=0)


def coverage(errors: pd.DataFrame, samples: int = 1000) -> Table:
    rows = []
    for population in (1, 10):
        for labels in SAMPLE_SIZES:
            held, widths = simulated(errors, labels, samples, population)
            rows.append([population * len(errors), labels, *held.tolist(), widths.max()])
    note = f"{samples:,} samples a row. Widest is the mean width, in points, of the class with the widest."
    return Table("Intervals that hold the truth (%)", ["Errors", "Labels", *CLASSES, "Widest"], rows, note, 1)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    data = os.environ.get("REINFLECT_DATA")
    parser.add_argument("data", type=Path, nargs="?" if data else None, default=data)
    parser.add_argument("--half", choices=["development"], help="show only this, while working on the rules")
    arguments = parser.parse_args()
    logging.getLogger("reinflect").setLevel(logging.ERROR)
    errors = classified(arguments.data)
    print_table(confusion(errors, "development"))
    if arguments.half is None:
        print_table(confusion(errors, "held-out"))
        print_table(coverage(errors))


if __name__ == "__main__":
    main()
