"""What systems write: finding their files, and reading them in the role of predictions."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from reinflect.corpus.predictions.files import datasets_named_by, list_predictions
from reinflect.corpus.predictions.reader import read_output
from reinflect.corpus.tables.reader import Reading, Source
from reinflect.corpus.tasks.layouts import Dataset

__all__ = ["datasets_named_by", "prediction_files", "read_predictions"]


def read_predictions(source: Source, gold: pd.DataFrame, place: str, reading: Reading) -> pd.DataFrame:
    return read_output(source, gold, place, reading).best


def prediction_files(folder: Path, datasets: Sequence[Dataset], split: str) -> dict[str, list[Any]]:
    found = list_predictions(folder, datasets, split).candidates
    return {dataset.name: [one.file for one in found if dataset in one.datasets] for dataset in datasets}
