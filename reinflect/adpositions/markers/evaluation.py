"""The paper's two scores: markers under the best one-to-one mapping, and zeros."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from statistics import fmean
from typing import Any

import numpy as np
from scipy.optimize import linear_sum_assignment

from reinflect.adpositions.markers.tokens import NO_GROUND, NO_VERSE, ZERO, markers_in, read_tokens, with_keys
from reinflect.corpus.left_out import LeftOut, announce, as_json
from reinflect.corpus.tables.grid import Source
from reinflect.errors import ReinflectError
from reinflect.progress import log
from reinflect.report.tables import Cell, Figure, Table
from reinflect.scoring.statistics import bootstrap_sums, percentile_interval
from reinflect.validation import check_arguments

# A language has some dozens. The mapping takes time in the cube of this.
MAX_MARKERS = 3_000


@dataclass(frozen=True)
class FScore:
    """Percentages, each None where nothing is there to divide by."""

    precision: float | None
    recall: float | None
    f1: float | None
    f1_interval: tuple[float, float] | None  # 95%, over resampled seeds


@dataclass(frozen=True)
class LanguageScore:
    n: int
    missing: int
    markers: FScore
    zeros: FScore
    mapping: dict[str, str]  # annotated marker: extracted marker


@dataclass(frozen=True)
class MarkerEvaluation:
    languages: dict[str, LanguageScore]
    left_out: Sequence[LeftOut] = ()

    def mean(self, task: str, measure: str) -> float | None:
        """The mean over the languages for which the figure is defined."""
        figures = [getattr(getattr(score, task), measure) for score in self.languages.values()]
        defined = [figure for figure in figures if figure is not None]
        return fmean(defined) if defined else None

    def summary(self) -> dict[str, Any]:
        means = {
            task: {measure: self.mean(task, measure) for measure in ("precision", "recall", "f1")}
            for task in ("markers", "zeros")
        }
        languages = {name: asdict(score) for name, score in self.languages.items()}
        return {**means, "languages": languages, "left_out": as_json(self.left_out)}


def best_mapping(gold: Sequence[Sequence[str]], extracted: Sequence[Sequence[str]]) -> dict[str, str]:
    """The one-to-one mapping from annotated to extracted markers under which they share the most seeds."""
    shared = Counter(
        (a, e) for ours, theirs in zip(gold, extracted, strict=True) for a in ours for e in theirs
    )
    if not shared:
        return {}
    (annotated, row), (found, column) = (
        np.unique(side, return_inverse=True) for side in zip(*shared, strict=True)
    )
    if max(len(annotated), len(found)) > MAX_MARKERS:
        raise ReinflectError(f"a language has more than the limit of {MAX_MARKERS:,} different markers")
    overlap = np.zeros((len(annotated), len(found)))
    overlap[row, column] = list(shared.values())
    pairs = zip(*linear_sum_assignment(overlap, maximize=True), strict=True)
    return {str(annotated[a]): str(found[e]) for a, e in pairs if overlap[a, e]}


def _score(items: Sequence[tuple[int, int, int]]) -> FScore:
    """From each seed's numbers of right, extracted and annotated answers."""
    counts = np.array(items, float).reshape(-1, 3)
    right, extracted, annotated = counts.sum(axis=0).tolist()
    precision = 100 * right / extracted if extracted else None
    if not annotated:
        return FScore(precision, None, None, None)
    sums = bootstrap_sums(counts)
    totals = np.maximum(1, sums[:, 1:3].sum(1))
    low, high = percentile_interval(200 * sums[:, 0] / totals)
    return FScore(
        precision, 100 * right / annotated, 200 * right / (extracted + annotated), (float(low), float(high))
    )


def score_cells(gold: Sequence[str], extracted: Sequence[str | None]) -> LanguageScore:
    """Score the marker cells of one language. None is a seed that the extraction lacks."""
    annotated, found = [markers_in(cell) for cell in gold], [markers_in(cell or "") for cell in extracted]
    mapping = best_mapping(annotated, found)
    markers = [
        (sum(mapping.get(marker) in theirs for marker in ours), len(theirs), len(ours))
        for ours, theirs in zip(annotated, found, strict=True)
    ]
    zeros = [
        (ours == theirs == ZERO, theirs == ZERO, ours == ZERO)
        for ours, theirs in zip(gold, extracted, strict=True)
        if ours not in (NO_GROUND, NO_VERSE)
    ]
    return LanguageScore(len(gold), extracted.count(None), _score(markers), _score(zeros), mapping)


@check_arguments
def evaluate(gold: Source, predictions: Source, encoding: str = "utf-8") -> MarkerEvaluation:
    """Score a token table on the seeds of `gold`. With one language each, their names need not match."""
    (truth, of_gold), (guess, of_predictions) = (read_tokens(each, encoding) for each in (gold, predictions))
    truth, guess = with_keys([truth, guess])
    left_out = of_gold + of_predictions
    if truth["language"].nunique() == guess["language"].nunique() == 1:
        truth = truth.assign(language=guess["language"].iloc[0])
    guesses = {
        name: dict(zip(rows["key"], rows["markers"], strict=True)) for name, rows in guess.groupby("language")
    }
    source, scores = guess["file"].iloc[0], {}
    for language, rows in truth.groupby("language", sort=False):
        if language not in guesses:
            raise ReinflectError(
                f"has no language '{language}', only {', '.join(list(guesses)[:10])}", source
            )
        cells = [guesses[language].get(key) for key in rows["key"]]
        lacking = [key for key, cell in zip(rows["key"], cells, strict=True) if cell is None]
        if len(lacking) > 0.9 * len(cells):
            raise ReinflectError(
                f"lacks {len(lacking):,} of the {len(cells):,} gold seeds of {language}, such as "
                f"{lacking[0]}. Extract with the seeds that were annotated",
                source,
            )
        if lacking:
            log.warning(
                "%s lacks %d gold seeds of %s, such as %s; they count as missed",
                *(source, len(lacking), language, lacking[0]),
            )
        scores[language] = score_cells(rows["markers"].tolist(), cells)
        if unscored := len(guesses[language]) - len(cells) + len(lacking):
            left_out.append(LeftOut(f"{unscored:,} extracted seeds of {language}", "they are not annotated"))
    left_out += [LeftOut(name, "the gold lacks this language") for name in guesses if name not in scores]
    announce(left_out)
    return MarkerEvaluation(scores, left_out)


def score_table(
    title: str, heading: str, scores: Mapping[str, LanguageScore], means: MarkerEvaluation | None = None
) -> Table:
    rows: list[list[Cell]] = []
    for name, score in scores.items():
        markers = score.markers
        interval = Figure("{:.1f}–{:.1f}".format(*markers.f1_interval)) if markers.f1_interval else None
        rows.append([name, score.n, markers.precision, markers.recall, markers.f1, interval, score.zeros.f1])
    if means is not None and len(scores) > 1:
        figures = [means.mean("markers", measure) for measure in ("precision", "recall", "f1")]
        rows.append(["mean", None, *figures, None, means.mean("zeros", "f1")])
    return Table(
        title, (heading, "n", "precision", "recall", "F1", "95% interval", "zero F1"), rows, decimals=1
    )
