"""What a reader of the scores should be warned of."""

from collections.abc import Iterator, Mapping

from reinflect.corpus.tasks.records import TASKS
from reinflect.corpus.words import column, look_segmented, spelled_out
from reinflect.phrases import listed
from reinflect.scoring.judging import Judged
from reinflect.scoring.results import Evaluation

_ROUNDING = 0.005


def _with_counts(counts: Mapping[str, int]) -> str:
    return listed([f"{name} {count:,}" for name, count in counts.items() if count])


def warnings(evaluation: Evaluation, labels: Mapping[str, str], from_run: bool) -> Iterator[str]:
    judged = evaluation.judged
    untrained = [one.name for one in judged if one.train_size is None]
    if 0 < len(untrained) < len(judged):
        yield f"no training file for {listed(untrained)}, so the slices that need one are n/a there"
    if any((leaks := {one.name: one.keys_in_train for one in judged}).values()):
        yield f"test keys that are also in train: {sum(leaks.values()):,} ({_with_counts(leaks)})"
    if any((repeats := {one.name: one.repeated_rows for one in judged}).values()):
        yield f"gold rows that repeat an earlier key, and count once: {_with_counts(repeats)}"
    if not evaluation.rule.segments and (spaced := [one.name for one in judged if _is_in_segments(one)]):
        yield f"the words of {listed(spaced)} seem written as segments. To count those, pass `segments=True`"
    if evaluation.rule.ignore_case and not evaluation.standings["tested"].all():
        yield "the published scores did not ignore case, so yours have an advantage"
    yield from _unlike_the_published(evaluation)
    if labels and (unused := len(labels) - sum(map(_labels_used, judged))) > 0:
        yield f"{unused:,} of the {len(labels):,} labels match no error of these systems"
    for system in evaluation.systems:
        yield from _about_system(evaluation, system)
        rows = (one.correct[one.systems.index(system)] for one in judged if system in one.systems)
        if not from_run and system not in evaluation.entrants and all(row.all() for row in rows):
            yield f"{system} has every form right; check that its file is not gold, or a copy of it"


def _unlike_the_published(evaluation: Evaluation) -> Iterator[str]:
    if evaluation.task and TASKS[evaluation.task].exact and not evaluation.exact:
        scores = evaluation.scores
        if (scores["correct"] != scores["correct_by_other_rule"]).any():
            yield f"{evaluation.task} was scored byte for byte. For its official figures, pass `exact=True`"
    if evaluation.published_scores is not None:
        both = evaluation.scores.merge(evaluation.published_scores, on=["system", "language"])
        differing = both[(both["accuracy_x"] - both["accuracy_y"]).abs() > _ROUNDING]
        if shown := [f"{row.system} {row.language} ({row.accuracy_y:.2f})" for row in differing.itertuples()]:
            yield f"by this rule, some entrants' predictions do not score as published: {listed(shown)}"


def _is_in_segments(judged: Judged) -> bool:
    return look_segmented(column(judged.items, "gold"))


def _labels_used(judged: Judged) -> int:
    return len(judged.differing.query("labelled").drop_duplicates(["item", "prediction"]))


def _about_system(evaluation: Evaluation, system: str) -> Iterator[str]:
    own = {one: one.systems.index(system) for one in evaluation.judged if system in one.systems}
    coverage = {one.name: one.coverage[position] for one, position in own.items()}
    if lacking := [one.name for one in evaluation.judged if one not in own]:
        group = evaluation.group_of[system]
        if system in evaluation.whole_seeds[group]:
            yield f"{system} lacks {listed(lacking)}, so it has no average over all languages"
        else:
            yield f"{system} lacks {listed(lacking)}, so it is left out of the mean of {group}'s seeds"
    if examples := [(name, found.missing_examples[0]) for name, found in coverage.items() if found.missing]:
        counts = _with_counts({name: found.missing for name, found in coverage.items()})
        yield f"{system}: missing predictions count as wrong ({counts}), as {' gold '.join(examples[0])}"
    if counts := _with_counts({name: found.edge_spaces for name, found in coverage.items()}):
        effect = "are wrong under the exact rule" if evaluation.exact else "are scored without it"
        yield f"{system}: forms that begin or end with a space {effect} ({counts})"
    if failed := [one for one, position in own.items() if _looks_misplaced(one, position)]:
        errors = failed[0].error_rows(failed[0].wrong[failed[0].wrong["system"] == own[failed[0]]])
        first = errors.iloc[0]
        example = f"{spelled_out(first['prediction'])} for {spelled_out(first['gold'])}"
        names = listed([one.name for one in failed])
        yield f"{system} has no form right in {names}, as {example}; check its format and row order"


def _looks_misplaced(judged: Judged, system: int) -> bool:
    """No form is right, and not because the system returns each row's own lemma."""
    if judged.correct[system].any():
        return False
    own = judged.differing["system"].to_numpy() == system
    return judged.differing["prediction"].array[own].tolist() != judged.items["lemma"].tolist()
