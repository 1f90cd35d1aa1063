"""N-best lists: several forms for one key, put in order by a column of ranks or scores."""

import re

import pandas as pd

from reinflect.errors import ReinflectError

_RANK = re.compile(r"(?i)rank|[nk].?best|^(beam|k|n)$")
_HIGHER_IS_BETTER = re.compile(r"(?i)prob|likelihood|confidence|^(log.?)?p$")
SCORE_TITLE = re.compile(rf"{_HIGHER_IS_BETTER.pattern}|score|nll|loss|cost")
UNTITLED = re.compile("column [0-9]+")
_KEY = ["lemma", "tags"]


def numeric_columns(cells: pd.DataFrame) -> pd.DataFrame:
    """Those columns whose filled cells are all numbers, as floats."""
    found = {}
    for title, column in cells.items():
        texts = column.str.strip().str.replace(",", ".").str.replace("−", "-")
        numbers = pd.to_numeric(texts.astype(object), errors="coerce").astype(float)
        is_empty = texts.str.lower().isin(["", "nan", "n/a", "na"])
        if numbers.notna().any() and (numbers.notna() | is_empty).all():
            found[str(title)] = numbers
    return pd.DataFrame(found, index=cells.index)


def ranked(
    rows: pd.DataFrame, others: pd.DataFrame, gold: pd.DataFrame, place: str
) -> tuple[pd.DataFrame, list[str]]:
    """If the rows are n-best lists, they with a column `rank`, and the titles of the columns that told it."""
    numbers = numeric_columns(others)
    ranks, scores, untitled = (list(filter(kind.search, numbers)) for kind in (_RANK, SCORE_TITLE, UNTITLED))
    titles = ranks or scores or untitled
    if not titles or not _has_lists(rows, gold):
        return rows, []
    # Where gold repeats a key, its list comes twice.
    rows = rows.drop_duplicates([*_KEY, "form"])
    keys = rows.groupby(_KEY, sort=False).ngroup()
    first, *rest = (_ranks(numbers.loc[rows.index, title], keys) for title in titles)
    if not all(map(first.equals, rest)):
        wrong = (
            f"{' and '.join(titles)} put its n-best lists in different orders. Keep one, or title one rank"
        )
        raise ReinflectError(wrong, place)
    return rows.assign(rank=first).reset_index(drop=True), titles


def _has_lists(rows: pd.DataFrame, gold: pd.DataFrame) -> bool:
    """Whether some key has more forms than gold has rows for it."""
    offered = rows.drop_duplicates([*_KEY, "form"]).groupby(_KEY).size()
    offered = offered[offered > 1]
    return bool(len(offered) and (offered > gold.groupby(_KEY).size().reindex(offered.index).fillna(1)).any())


def _ranks(numbers: pd.Series, keys: pd.Series) -> pd.Series:
    """Ranks and costs rise along a list, and probabilities fall. Ties keep the order of the file."""
    title = str(numbers.name)
    if _RANK.search(title) or re.search("(?i)nll|loss|cost|neg", title):
        rising = True
    elif _HIGHER_IS_BETTER.search(title):
        rising = False
    else:
        counted = (numbers % 1 == 0).all() and numbers.groupby(keys).min().isin([0, 1]).all()
        in_order = (numbers.groupby(keys).diff().dropna() >= 0).all() and (numbers >= 0).all()
        rising = (counted and bool(UNTITLED.search(title))) or in_order
    return numbers.groupby(keys).rank(method="first", ascending=rising, na_option="bottom").astype("int64")


def from_lists(rows: pd.DataFrame, lists: list[list[str]]) -> pd.DataFrame:
    """A row for each form of each row's list, the best first, with its `rank` if any list has several."""
    firsts = rows.assign(form=pd.array([forms[0] if forms else "" for forms in lists], dtype="str"))
    later = [(at, rank, form) for at, forms in enumerate(lists) for rank, form in enumerate(forms[1:], 2)]
    if not later:
        return firsts
    positions, ranks, forms = map(list, zip(*later, strict=True))
    others = rows.iloc[positions].assign(form=pd.array(forms, dtype="str"), rank=ranks)
    return pd.concat([firsts.assign(rank=1), others], ignore_index=True)
