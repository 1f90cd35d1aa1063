"""What a report says in words: who leads, and what a reader of its figures should know."""

from collections.abc import Iterator, Sequence

from reinflect.corpus.left_out import briefly
from reinflect.phrases import counted, listed
from reinflect.report.content.cells import p_value, unit
from reinflect.report.content.leaderboards import conditions_ranked, measure, scopes
from reinflect.report.records import Row, records
from reinflect.scoring.comparisons import SIGNIFICANT
from reinflect.scoring.results import Evaluation

_MOST_CHANGES = 12


def verdict(evaluation: Evaluation) -> list[str]:
    """Paragraphs on who leads, by how much, and which systems cannot be told from the leader."""
    paragraphs = [
        " ".join(_among_entrants(condition, board))
        for condition, board in conditions_ranked(evaluation).items()
    ]
    if paragraphs and len(evaluation.leaderboard) == 1:
        return list(filter(None, paragraphs))
    if len(paragraphs) > 1:
        return [*filter(None, paragraphs), "To test the differences within a condition, score it alone."]
    for scope, where in scopes(evaluation):
        if sentences := " ".join(_lead(scope)):
            if scope is not evaluation:
                sentences = f"On {where}, {sentences}"
            elif paragraphs:
                sentences = f"Among the systems with predictions, {sentences}"
            paragraphs.append(sentences)
    return list(filter(None, paragraphs)) or [
        f"No system has every {unit(evaluation)}, so none has an average."
    ]


def _ahead(points: float, rival: str) -> str:
    return f"{points:.2f} points ahead of {rival}" if round(points, 2) else f"level with {rival}"


def _lead(evaluation: Evaluation) -> Iterator[str]:
    first, tests = records(evaluation.leaderboard)[0], records(evaluation.lead)
    if not first["complete"]:
        return
    leader, score = first["system"], f"{first['score']:.2f}% {measure(evaluation)}"
    if (sizes := evaluation.datasets["condition"].nunique()) > 1:
        score += f" over {sizes} training sizes"
    rivals = [test for test in tests if test["test"]]
    tied = [test["system"] for test in rivals if test["difference"] < 1e-9]
    if not rivals:
        yield f"{leader} has {score} (95% interval: {first['score_low']:.2f} to {first['score_high']:.2f})."
    elif tied:
        yield f"{listed([leader, *tied])} tie at {score}."
    else:
        yield f"{leader} leads with {score}, {_ahead(rivals[0]['difference'], rivals[0]['system'])}."
    if close := [test for test in rivals[len(tied) :] if not test["significant"]]:
        p = f"p {'=' if len(close) == 1 else '≥'} {p_value(min(test['p'] for test in close)).text}"
        yield f"{listed([test['system'] for test in close], 20)} cannot be told from {leader} ({p})."
    if behind := [test["system"] for test in rivals if test["significant"]]:
        who = listed(behind) if len(behind) < 4 else f"The other {len(behind)} systems"
        yield f"{who} {'is' if len(behind) == 1 else 'are'} significantly behind (p < {SIGNIFICANT})."
    if lacking := [test["system"] for test in tests if not test["test"]]:
        yield f"{listed(lacking)} cannot be ranked, for want of some {unit(evaluation)}s."


def _among_entrants(condition: str, board: Sequence[Row]) -> Iterator[str]:
    ranked = [row for row in board if row["place"] is not None]
    if not ranked:
        return
    where = f"In the {condition} condition" if condition else "Among the entrants"
    first, *others = ranked
    ahead = f", {_ahead(first['score'] - others[0]['score'], others[0]['system'])}" if others else ""
    yield f"{where}, {first['system']} leads with {first['score']:.2f}%{ahead}."
    for row in others:
        if row["own"]:
            yield f"{row['system']} is number {row['place']:.0f} of {len(ranked)}, with {row['score']:.2f}%."
    if untested := sum(not row["tested"] for row in ranked):
        yield f"For {counted(untested, 'entrant')} only scores are public, which allow no item-level tests."


def remarks(evaluation: Evaluation, notes: Sequence[str] = ()) -> list[str]:
    """The gravest first."""
    left_out = briefly(each for each in evaluation.left_out if each not in evaluation.refused)
    return [*notes, *refusals(evaluation), *left_out, *evaluation.warnings, *rule_difference(evaluation)]


def refusals(evaluation: Evaluation) -> list[str]:
    return [f"Refused {each.what}: {each.why}" for each in evaluation.refused]


def rule_difference(evaluation: Evaluation) -> Iterator[str]:
    """By how many items the other comparison rule would change the scores, if by any."""
    changes = [
        f"{row['system']} {row['language']} {row['correct_by_other_rule'] - row['correct']:+,}"
        for row in records(evaluation.scores[["system", "language", "correct", "correct_by_other_rule"]])
        if row["correct_by_other_rule"] != row["correct"]
    ]
    rule = "The default rule" if evaluation.exact else "Comparing byte for byte"
    if changes:
        yield f"{rule} would change the count of correct items: {listed(changes, _MOST_CHANGES)}."
