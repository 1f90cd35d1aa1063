"""Wug tests: how well a system's scores for invented forms follow people's ratings of them."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from reinflect.arrays import Floats, Integers
from reinflect.corpus import words
from reinflect.corpus.left_out import LeftOut, announce
from reinflect.corpus.predictions.ranked import SCORE_TITLE, UNTITLED, numeric_columns
from reinflect.corpus.tables.columns import Role
from reinflect.corpus.tables.reader import Reading, Source, read_table, source_name
from reinflect.corpus.tables.writer import encode_rows
from reinflect.errors import ReinflectError
from reinflect.scoring.judging import digest
from reinflect.scoring.marking.rules import Keys, Rule
from reinflect.scoring.statistics import percentile_interval
from reinflect.validation import RandomSeed, check_arguments
from reinflect.version import __version__

LEMMA_SAMPLES = 2_000
_FEWEST_FORMS = 3
_RATING_TITLE = "(?i)rat(ing|ed)|judg|accept|formed|likert|human"


@dataclass(frozen=True, eq=False)
class Correlations:
    """`table` has system, n, lemmas, spearman, low and high (a 95% interval), the best system first."""

    table: pd.DataFrame
    signature: str
    left_out: tuple[LeftOut, ...]


@check_arguments
def correlate(
    ratings: Source,
    scores: Mapping[str, Source] | Source | None = None,
    *,
    ignore_case: bool = False,
    reading: Reading = Reading(),
    seed: RandomSeed = 0,
) -> Correlations:
    """Spearman's correlation of each system's scores with the ratings. Higher is better in both.

    All tables have lemma, form, tags and a number. Without `scores`, the rated table holds them too.
    The interval resamples lemmas, because the rival forms of one lemma are not independent.
    """
    rule, left_out = Rule(ignore_case=ignore_case), list[LeftOut]()
    own_numbers = _read(ratings, reading, "data", left_out)
    rows, numbers = own_numbers
    title = _rating_title(numbers, source_name(ratings))
    keys = Keys(rows, rule)
    rated = _by_form(rows, numbers[title], keys)
    if not isinstance(scores, Mapping):
        source = ratings if scores is None else scores
        scores = {"system" if isinstance(source, pd.DataFrame) else Path(source).stem: source}
    found, used = [], {f"{source_name(ratings)}, {title}"}
    for system, source in scores.items():
        place = source_name(source)
        scored_rows, theirs = (
            own_numbers if source is ratings else _read(source, reading, "predictions", left_out)
        )
        column = _score_title(scored_rows, theirs, rated, keys, place)
        used.add(f"{place}, {column}")
        left_out += [
            LeftOut(f"{place}, {other}", "not the scores") for other in theirs if other not in (column, title)
        ]
        scored = _by_form(scored_rows, theirs[column], keys)
        both = pd.concat({"rating": rated, "score": scored}, axis=1, join="inner").dropna()
        if len(both) < max(_FEWEST_FORMS, len(rated) / 2):
            wrong = (
                f"scores only {len(both):,} of the {len(rated):,} rated forms. Score the rated file itself"
            )
            raise ReinflectError(wrong, place)
        if lacking := len(rated) - len(both):
            left_out.append(LeftOut(f"{lacking:,} of the forms for {place}", "they lack a rating or a score"))
        if unrated := len(scored.index.difference(rated.index)):
            left_out.append(LeftOut(f"{unrated:,} of the forms for {place}", "they are not rated"))
        lemmas = pd.factorize(both.index.get_level_values("key") // len(keys.bundles))[0]
        figures = _spearman(both["rating"].to_numpy(), both["score"].to_numpy(), lemmas, seed)
        found.append((system, len(both), lemmas.max() + 1, *figures))
    left_out += [LeftOut(f"{source_name(ratings)}, {other}", "not the ratings") for other in numbers]
    left_out = [entry for entry in dict.fromkeys(left_out) if entry.what not in used]
    announce(left_out)
    table = pd.DataFrame(found, columns=["system", "n", "lemmas", "spearman", "low", "high"])
    gold = digest([*encode_rows(rows), numbers[title].to_numpy().tobytes()]).hex()[:8]
    return Correlations(
        table.sort_values("spearman", ascending=False, kind="stable", ignore_index=True),
        f"reinflect:{__version__}|{rule.signature}|ratings:{gold}|seed:{seed}",
        tuple(left_out),
    )


def _read(
    source: Source, reading: Reading, role: Role, left_out: list[LeftOut]
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The rows, and their columns of numbers."""
    table = read_table(
        source, reading if role == "data" else Reading(encoding=reading.encoding), keep_others=True
    )
    numbers = numeric_columns(table.others)
    left_out += table.left_out
    left_out += [
        LeftOut(f"{source_name(source)}, {title}", "not numbers")
        for title in table.others
        if title not in numbers
    ]
    return table.rows, numbers


def _by_form(rows: pd.DataFrame, numbers: pd.Series, keys: Keys) -> pd.Series:
    """The mean for each key and form, which several people may have rated."""
    forms = pd.array(keys.rule.normal(words.column(rows, "form")), dtype="str")
    table = pd.DataFrame({"key": keys.of(rows), "form": forms, "number": numbers.to_numpy()})
    return table.groupby(["key", "form"])["number"].mean()


def _rating_title(numbers: pd.DataFrame, place: str) -> str:
    titles = numbers.filter(regex=_RATING_TITLE).columns.tolist() or numbers.columns.tolist()
    if len(titles) > 1:  # beside a system's own log-probabilities
        titles = [title for title in titles if not (numbers[title].dropna() <= 0).all()] or titles
    return _only(titles, "ratings", "rating", place)


def _score_title(rows: pd.DataFrame, numbers: pd.DataFrame, rated: pd.Series, keys: Keys, place: str) -> str:
    """The ratings may have been kept beside the scores, and must not be taken for them."""

    def is_rating(title: str) -> bool:
        pairs = pd.concat([_by_form(rows, numbers[title], keys), rated], axis=1).dropna().to_numpy()
        return bool(len(pairs) and np.allclose(pairs[:, 0], pairs[:, 1], atol=0.0051))

    others = [title for title in numbers if not is_rating(title)]
    titled = [title for title in others if SCORE_TITLE.search(title)]
    return _only(
        titled or [title for title in others if UNTITLED.search(title)] or others, "scores", "score", place
    )


def _only(titles: list[str], what: str, title: str, place: str) -> str:
    if len(titles) > 1:
        raise ReinflectError(
            f"{' and '.join(titles)} could each hold the {what}. Title only one {title}", place
        )
    if not titles:
        raise ReinflectError(
            f"has no column of {what}. Rated forms are not gold: a wug test sets their ratings against a "
            "system's scores for the same forms, as `score=True` gives them when predicting",
            place,
        )
    return titles[0]


def _spearman(ratings: Floats, scores: Floats, lemmas: Integers, seed: int) -> tuple[float, float, float]:
    """The correlation and its interval; NaN if either side is constant."""
    levels = [np.unique(side, return_inverse=True)[1] for side in (ratings, scores)]

    def correlation(weights: Floats) -> float:
        """With each row taken so many times. Tied values share their mean rank."""
        centred = []
        for level in levels:
            counts = np.bincount(level, weights)
            centred.append((np.cumsum(counts) - counts / 2 - weights.sum() / 2)[level])
        x, y = centred
        scale = np.sqrt((weights @ x**2) * (weights @ y**2))
        return float(weights @ (x * y) / scale) if scale else np.nan

    random, count = np.random.default_rng(seed), lemmas.max() + 1
    draws = (np.bincount(random.integers(count, size=count), minlength=count) for _ in range(LEMMA_SAMPLES))
    samples = np.array([correlation(times[lemmas].astype(float)) for times in draws])
    samples = samples[~np.isnan(samples)]
    low, high = percentile_interval(samples) if len(samples) and count > 1 else (np.nan, np.nan)
    return correlation(np.ones(len(ratings))), float(low), float(high)
