"""How often the automatic error classes agree with linguists' labels.

    python eval/error_agreement.py DATA [--half development]

DATA holds error-labels/fra.tsv (Kezerian, Wyner, Ansari and Yu 2024) and sigmorphon2023. The lemmas are
split in two by a hash: the rules were written with the development half in view, never the held-out half.
With sigmorphon2021 in DATA, it also puts the Amharic shares beside those of the 2021 paper's section 9.3.
"""

import argparse
import hashlib
import logging
import os
from pathlib import Path

import pandas as pd

from reinflect.corpus.tables.reader import read
from reinflect.report.tables import Table, print_table
from reinflect.scoring.error_kinds import CLASSES
from reinflect.scoring.evaluation import evaluate

# `old_rule` fits no class, and no label means spelling.
CLASS_OF_LABEL = {
    "overregularization": "allomorphy",
    "overirregularization": "allomorphy",
    "old_lemma": "target",
    "free_variation": "target",
    "silly": "silly",
}
AMHARIC_IN_THE_PAPER = {
    "BME": {"target": 32.35, "allomorphy": 51.76},
    "GUClasp": {"target": 24.08, "allomorphy": 62.65},
}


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
        gold, predicted = (rows.assign(form=rows[column]) for column in ("gold", "prediction"))
        errors = evaluate(gold, predicted, train=train).errors
        parts.append(run.merge(errors, on=["lemma", "tags", "gold", "prediction"], how="left"))
    errors = pd.concat(parts, ignore_index=True)
    return errors.assign(half=errors["lemma"].map(half_of), agrees=errors["label"] == errors["error_class"])


def confusion(errors: pd.DataFrame, half: str) -> Table:
    errors = errors[errors["half"] == half]
    counts = pd.crosstab(errors["label"], errors["error_class"]).reindex(columns=CLASSES, fill_value=0)
    agreement = errors["agrees"].mean()
    chance = (errors["label"].value_counts() * errors["error_class"].value_counts()).sum() / len(errors) ** 2
    return Table(
        f"The {half} half: {len(errors)} errors on {errors['lemma'].nunique()} lemmas",
        ["Linguists' class", *CLASSES],
        [[label, *row] for label, row in zip(counts.index, counts.to_numpy().tolist(), strict=True)],
        f"Agreement {100 * agreement:.1f}%, kappa {(agreement - chance) / (1 - chance):.2f}, mean by lemma "
        f"{100 * errors.groupby('lemma')['agrees'].mean().mean():.1f}%. Always giving the commonest class "
        f"would agree on {100 * errors['label'].value_counts().max() / len(errors):.1f}%.",
    )


def amharic(task: Path) -> Table:
    scores = evaluate(task, published=True, exact=True, languages=["amh"]).scores.set_index("system")
    rows = []
    for system, paper in AMHARIC_IN_THE_PAPER.items():
        counts = scores.loc[system, list(CLASSES)]
        rows.append([f"{system}, ours", *(100 * counts / counts.sum()).tolist()])
        rows.append([f"{system}, paper", *map(paper.get, CLASSES)])
    return Table("Amharic errors by class (%)", ["System", *CLASSES], rows, decimals=1)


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
        if (arguments.data / "sigmorphon2021").is_dir():
            print_table(amharic(arguments.data / "sigmorphon2021"))


if __name__ == "__main__":
    main()
