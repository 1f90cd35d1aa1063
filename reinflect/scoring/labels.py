"""People's own error classes: a sample of errors goes out as a workbook, and comes back labelled."""

import hashlib
import unicodedata
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from reinflect.arrays import Integers
from reinflect.corpus.left_out import LeftOut
from reinflect.corpus.tables.headers import read_titled
from reinflect.corpus.tables.own import read_own_table
from reinflect.corpus.tables.workbooks import workbook
from reinflect.corpus.tags import bundle_key
from reinflect.errors import ReinflectError
from reinflect.files import PathLike, atomic_file
from reinflect.scoring.error_kinds import CLASSES, MEANINGS
from reinflect.scoring.facts import seed_group
from reinflect.scoring.inputs.account import Account

IDENTITY = ["language", "lemma", "tags", "prediction"]
_SHOWN = ["language", "lemma", "tags", "gold", "prediction"]
_AUTOMATIC = ["error_class", "error_kind", "evidence"]
_TITLES = dict.fromkeys([*_SHOWN, "label", "comment", *_AUTOMATIC, "systems", "id"], "")
_FIRST_OF_EACH_KIND = 2
_GUIDE_SHEET = "guide"
_GUIDE = (
    ("Fill in the column label", "Label every row, also where the automatic class is right. Leave the id."),
    *MEANINGS.items(),
    ("Then", "Pass this file to `reinflect eval` with --labels."),
)


def error_id(language: str, lemma: str, tags: str, prediction: str) -> str:
    """Names a mistake, whichever system made it. Spreadsheets change words, but leave this alone."""
    text = unicodedata.normalize(
        "NFC", f"{language}\t{lemma.strip()}\t{bundle_key(tags)}\t{prediction.strip()}"
    )
    return "x" + hashlib.sha256(text.encode()).hexdigest()[:14]


def read_errors(path: PathLike) -> pd.DataFrame:
    """A report's errors.tsv."""
    errors, needed = read_own_table(path), ["system", *_SHOWN, *_AUTOMATIC]
    if not set(needed) <= set(errors.columns):
        raise ReinflectError("is not the errors.tsv of a report. Name a report's folder", path, 1)
    return errors[needed]


def sample_errors(
    errors: pd.DataFrame,
    n: int = 200,
    seed: int = 0,
    *,
    systems: Sequence[str] = (),
    languages: Sequence[str] = (),
) -> pd.DataFrame:
    """Up to n distinct mistakes, drawn kind by kind, each with the systems that made it."""
    for column, wanted in ("system", systems), ("language", languages):
        present = errors[column].unique().tolist()
        for name in wanted:
            if name not in {*present, *map(seed_group, present)}:
                raise ReinflectError(
                    f"the {column} {name} has no errors here. These do: {', '.join(present)}"
                )
        if wanted:
            chosen = [name for name in present if name in wanted or seed_group(name) in wanted]
            errors = errors[errors[column].isin(chosen)]
    if errors.empty:
        raise ReinflectError("there are no errors to label")
    distinct = errors.drop_duplicates(IDENTITY)
    drawn = distinct.iloc[draw_by_kind(pd.factorize(distinct["error_kind"])[0], n, seed)]
    makers = errors.merge(drawn[IDENTITY]).groupby(IDENTITY)["system"].agg(", ".join).rename("systems")
    return drawn.join(makers, on=IDENTITY).sort_values(IDENTITY, ignore_index=True)


def draw_by_kind(kinds: Integers, n: int, seed: int) -> Integers:
    """Positions, at random within each kind: two of every kind, and then in proportion to their sizes."""
    shuffled = np.random.default_rng(seed).permutation(len(kinds))
    turn = pd.Series(shuffled).groupby(kinds[shuffled]).cumcount().to_numpy()
    due = np.where(
        turn < _FIRST_OF_EACH_KIND, turn - _FIRST_OF_EACH_KIND, turn / np.bincount(kinds)[kinds[shuffled]]
    )
    return shuffled[np.argsort(due, kind="stable")[:n]]


def write_workbook(sample: pd.DataFrame, path: PathLike) -> None:
    from openpyxl.utils import get_column_letter  # slow to import, and seldom needed
    from openpyxl.worksheet.datavalidation import DataValidation

    if not str(path).lower().endswith(".xlsx"):
        raise ReinflectError("the sample is a workbook, so give it a name that ends in .xlsx", path)
    ids = [error_id(*row) for row in sample[IDENTITY].itertuples(index=False)]
    table = sample.assign(label="", comment="", id=ids)[list(_TITLES)]
    book = workbook(table)
    sheet = book.active
    sheet.title = "errors"
    choices = DataValidation(
        type="list", formula1=f'"{",".join(CLASSES)}"', allow_blank=True, showErrorMessage=True
    )
    letter = get_column_letter(len(_SHOWN) + 1)
    choices.add(f"{letter}2:{letter}{len(table) + 2}")
    sheet.add_data_validation(choices)
    sheet.auto_filter.ref = sheet.dimensions
    guide = book.create_sheet(_GUIDE_SHEET)
    guide.column_dimensions["A"].width, guide.column_dimensions["B"].width = 25, 80
    for line in _GUIDE:
        guide.append(line)
    with atomic_file(path) as scratch:
        book.save(scratch)


def read_labels(paths: Sequence[PathLike], encoding: str, account: Account) -> dict[str, str]:
    """The class of each labelled error, by its id. The files are workbooks, CSV or tab-separated."""
    labels: dict[str, str] = {}
    for path in paths:
        required = ["label", "id"], ["label", *IDENTITY]
        table = read_titled(path, _TITLES, *required, encoding=encoding, join_sheets=True)
        account.left_out += [
            entry for entry in table.left_out if not entry.what.endswith(f'"{_GUIDE_SHEET}"')
        ]
        rows = [(line, row) for line, row in table.rows if row["label"]]
        if not rows:
            raise ReinflectError("has no labels. Fill in the column label", path)
        if blank := len(table.rows) - len(rows):
            why = "they have no label. The shares hold only if you skipped them regardless of their class"
            account.left_out.append(LeftOut(f"{blank:,} rows of {path}", why))
        for line, row in rows:
            identity = row.get("id", "").lower() or error_id(*(row.get(name, "") for name in IDENTITY))
            if (label := row["label"].lower()) not in CLASSES:
                raise ReinflectError(
                    f"'{label}' is no error class. Write one of {', '.join(CLASSES)}", path, line
                )
            if labels.setdefault(identity, label) != label:
                wrong = f"labels as {label} an error that is already labelled {labels[identity]}. Keep one"
                raise ReinflectError(wrong, path, line)
    return labels


def apply_labels(
    differing: pd.DataFrame, items: pd.DataFrame, language: str, labels: Mapping[str, str]
) -> pd.DataFrame:
    """The differing forms with people's classes in place of the automatic ones. Kinds and evidence stay."""
    if not labels:
        return differing
    wrong = np.flatnonzero(~differing["correct"].to_numpy())
    keys = items.iloc[differing["item"].to_numpy()[wrong]]
    words = zip(
        keys["lemma"].tolist(), keys["tags"].tolist(), differing["prediction"].array[wrong], strict=True
    )
    given = pd.Series(None, index=differing.index, dtype=differing["error_class"].dtype)
    given.iloc[wrong] = [labels.get(error_id(language, *error)) for error in words]
    return differing.assign(error_class=given.fillna(differing["error_class"]), labelled=given.notna())
