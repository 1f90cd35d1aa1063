"""The tables of significance tests."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from reinflect.phrases import counted
from reinflect.report.content.cells import (
    first_system,
    interval,
    language_labels,
    p_value,
    ranked_systems,
    signed,
    unit,
)
from reinflect.report.content.leaderboards import measure, scopes
from reinflect.report.records import Row, records
from reinflect.report.tables import Cell, Figure, Table
from reinflect.scoring.comparisons import FEW_ITEMS, SIGNIFICANT
from reinflect.scoring.results import Evaluation
from reinflect.scoring.statistics import SAMPLES

_MOST_PAIRS = 45


def _verdicts(evaluation: Evaluation) -> dict[tuple[str, str, str], int]:
    """For (language, a, b): 1 if a is significantly better, -1 if worse, in every pair of their seeds."""
    tests = evaluation.comparisons
    signs = np.sign(tests["only_a"] - tests["only_b"]) * (tests["p_holm"] < SIGNIFICANT)
    verdicts: dict[tuple[str, str, str], int] = {}
    firsts, seconds = (tests[side].map(evaluation.group_of).tolist() for side in "ab")
    for language, a, b, sign in zip(tests["language"].tolist(), firsts, seconds, signs, strict=True):
        agreed = sign if verdicts.get((language, a, b), sign) == sign else 0
        verdicts[language, a, b], verdicts[language, b, a] = agreed, -agreed
    return verdicts


def _few_pairs(tests: list[Row], evaluation: Evaluation, most: int) -> tuple[list[Row], str]:
    """Of too many pairs, those of the leader and those of the system named first."""
    kept = {ranked_systems(evaluation)[0], first_system(evaluation)}
    seeds = kept | {name for name, group in evaluation.group_of.items() if group in kept}
    few = [test for test in tests if not seeds.isdisjoint((test["a"], test["b"]))]
    if len(tests) <= most or len(few) in (0, len(tests)):
        return tests, ""
    return few, f" The JSON has {counted(len(tests) - len(few), 'more pair')}."


def _better_first(evaluation: Evaluation) -> list[Row]:
    """The tests of averages in the leaderboard's order, each with the better system as `a`."""
    place = {system: at for at, system in enumerate(ranked_systems(evaluation))}
    tests = []
    for test in records(evaluation.macro_comparisons):
        turned = {"a": test["b"], "b": test["a"], "difference": -test["difference"]}
        turned |= {"low_holm": -test["high_holm"], "high_holm": -test["low_holm"]}
        tests.append(test if place[test["a"]] < place[test["b"]] else test | turned)
    return sorted(tests, key=lambda test: (place[test["a"]], place[test["b"]]))


def significance(evaluation: Evaluation, most_pairs: int = _MOST_PAIRS) -> Iterator[Table]:
    """The tests that settle a comparison: McNemar's for one language, the bootstrap for an average."""
    if evaluation.needs_no_average:
        yield from mcnemar(evaluation, most_pairs)
        return
    verdicts = _verdicts(evaluation)
    for scope, where in scopes(evaluation):
        tests, cut = _few_pairs(_better_first(scope), scope, most_pairs)
        rows: list[list[Cell]] = []
        for test in tests:
            signs = Counter(verdicts[language, test["a"], test["b"]] for language in scope.languages)
            difference = signed(test["difference"]), interval(test["low_holm"], test["high_holm"])
            rows.append([test["a"], test["b"], *difference, p_value(test["p_holm"]), signs[1], signs[-1]])
        if rows:
            yield Table(
                f"Differences in {measure(scope)} on {where}",
                ["A", "B", "A - B", "95% interval", "p", "Wins", "Losses"],
                rows,
                f"Paired bootstrap of test items, {SAMPLES:,} samples; a permutation test where at most "
                f"{FEW_ITEMS} items differ. Both p and the interval have Holm's correction. Wins and losses "
                f"count the {unit(scope)}s where A differs significantly "
                f"(exact McNemar, Holm, p < {SIGNIFICANT}).{cut}",
            )


def _correction(evaluation: Evaluation) -> str:
    return f"Holm's correction for {counted(len(evaluation.comparisons), 'test')}"


def mcnemar(evaluation: Evaluation, most_pairs: int = _MOST_PAIRS) -> Iterator[Table]:
    for language, all_tests in evaluation.comparisons.groupby("language", sort=False):
        tests, cut = _few_pairs(records(all_tests), evaluation, most_pairs)
        rows = []
        for test in tests:
            uncorrected = Figure(p_value(test["p"]).text)
            rows.append(
                [test["a"], test["b"], test["only_a"], test["only_b"], uncorrected, p_value(test["p_holm"])]
            )
        note = f"Only A counts the items that A alone got right. With {_correction(evaluation)}."
        columns = ["A", "B", "Only A", "Only B", "p", "Holm's p"]
        yield Table(f"Exact McNemar tests in {language}", columns, rows, note + cut)


def versus(evaluation: Evaluation) -> Iterator[Table]:
    """The system named first against each other one, language by language."""
    first, verdicts, labels = first_system(evaluation), _verdicts(evaluation), language_labels(evaluation)
    others = [name for name in ranked_systems(evaluation) if name != first]
    accuracy = evaluation.mean_scores.set_index(["language", "system"])["accuracy"].to_dict()

    def lead(language: str, other: str) -> Cell:
        if (language, other) not in accuracy:
            return None
        difference = accuracy[language, first] - accuracy[language, other]
        return signed(difference, marked=verdicts[language, first, other] != 0)

    if others:
        yield Table(
            f"Accuracy of {first}, and its lead over each other system",
            [unit(evaluation).capitalize(), first, *others],
            [
                [labels[language], accuracy[language, first], *(lead(language, other) for other in others)]
                for language in evaluation.languages
                if (language, first) in accuracy
            ],
            f"† p < {SIGNIFICANT} by exact McNemar test, with {_correction(evaluation)}.",
        )
