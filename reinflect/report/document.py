"""The JSON of an evaluation. Its keys are a contract: they may be added to, but not changed."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import pandas as pd

from reinflect.corpus.left_out import as_json
from reinflect.report.json_text import json_text
from reinflect.report.records import records
from reinflect.scoring.averages import with_accuracy
from reinflect.scoring.error_kinds import CLASSES, KINDS
from reinflect.scoring.results import Evaluation
from reinflect.scoring.summaries.error_shares import automatic_shares

FORMAT_VERSION = 1
_ACCURACY = ["n", "correct", "accuracy", "low", "high"]


def to_document(evaluation: Evaluation, notes: Sequence[str] = ()) -> dict[str, Any]:
    shared = evaluation.on_shared_languages
    return {
        "format_version": FORMAT_VERSION,
        "signature": evaluation.signature,
        "exact": evaluation.exact,
        "ignore_case": evaluation.rule.ignore_case,
        "segments": evaluation.rule.segments,
        "extent": asdict(evaluation.extent),
        "notes": list(notes),
        "warnings": list(evaluation.warnings),
        "left_out": as_json(evaluation.left_out),
        "refused": as_json(evaluation.refused),
        "task": evaluation.task,
        "split": evaluation.split,
        "references": list(evaluation.references),
        "languages": _languages(evaluation),
        "unscored_languages": list(evaluation.unscored_languages),
        "systems": _systems(evaluation),
        "comparisons": records(evaluation.comparisons),
        **_averages(evaluation),
        "shared_languages": shared and {"languages": shared.languages, **_averages(shared)},
        "seeds": _seeds(evaluation),
        "ranks": records(evaluation.ranks),
        "groups": records(evaluation.groups),
        "gaps": records(evaluation.gaps),
        "slice_gaps": records(evaluation.slice_gaps),
        "nbest": records(evaluation.nbest),
        "standings": records(evaluation.standings),
        "splits": records(evaluation.splits),
        "curves": records(evaluation.curves),
        "facts": {name: asdict(facts) for name, facts in evaluation.facts.items()},
    }


def _averages(evaluation: Evaluation) -> dict[str, Any]:
    return {
        "average": evaluation.average,
        "leaderboard": records(evaluation.leaderboard),
        "lead": records(evaluation.lead),
        "macro_slices": records(evaluation.macro_slices),
        "macro_comparisons": records(evaluation.macro_comparisons),
    }


def _languages(evaluation: Evaluation) -> dict[str, Any]:
    return {
        judged.name: {
            "language": judged.language,
            "condition": judged.condition,
            "split": judged.split,
            "n": len(judged.items),
            "train_size": judged.train_size,
            "keys_in_train": None if judged.train_size is None else judged.keys_in_train,
            "repeated_rows": judged.repeated_rows,
            "phase": evaluation.placements[judged.name].phase,
            "family": evaluation.placements[judged.name].family,
            "related": evaluation.placements[judged.name].related,
        }
        for judged in evaluation.judged
    }


def _systems(evaluation: Evaluation) -> dict[str, Any]:
    averages = {row["system"]: row for row in records(evaluation.averages)}
    automatic = {row.pop("system"): row for row in records(automatic_shares(evaluation.scores))}
    estimated: dict[str, dict[str, Any]] = {}
    for row in records(evaluation.error_shares[["system", "error_class", "share", "low", "high"]]):
        estimated.setdefault(row.pop("system"), {})[row.pop("error_class")] = row
    systems: dict[str, Any] = {
        name: {
            **{f"{mean}_accuracy": averages[name][mean] for mean in ("macro", "micro")},
            **{f"macro_{end}": averages[name][end] for end in ("low", "high")},
            **{key: averages[name][key] for key in ("micro_low", "micro_high", "complete")},
            "missing_languages": [judged.name for judged in evaluation.judged if name not in judged.systems],
            "automatic_shares": automatic[name],
            "error_shares": estimated.get(name),
            "languages": {},
        }
        for name in evaluation.systems
    }
    scores = evaluation.scores
    paradigms = with_accuracy(
        pd.DataFrame({"n": scores["paradigms"], "correct": scores["paradigms_correct"]})
    )
    coverages = (coverage for judged in evaluation.judged for coverage in judged.coverage)
    for row, whole, coverage in zip(records(scores), records(paradigms), coverages, strict=True):
        systems[row["system"]]["languages"][row["language"]] = {
            **{key: row[key] for key in (*_ACCURACY, "levenshtein", "missing", "extra")},
            "missing_examples": coverage.missing_examples,
            "extra_examples": coverage.extra_examples,
            "default_correct" if evaluation.exact else "exact_correct": row["correct_by_other_rule"],
            "paradigms": whole,
            "errors": {name: row[name] for name in CLASSES},
            "error_kinds": {kind.name: row[f"kind_{kind.name}"] for kind in KINDS},
            "labelled_errors": row["labelled"],
            "slices": {},
        }
    places = (evaluation.slices[key].tolist() for key in ("system", "language", "slice", "value"))
    for system, language, name, value, row in zip(
        *places, records(evaluation.slices[_ACCURACY]), strict=True
    ):
        systems[system]["languages"][language]["slices"].setdefault(name, {})[value] = row
    return systems


def _seeds(evaluation: Evaluation) -> dict[str, Any]:
    seeds: dict[str, Any] = {
        row["system"]: {
            "systems": evaluation.whole_seeds[row["system"]],
            "macro_accuracy": row["macro"],
            "sd": row["sd"],
            "languages": {},
        }
        for row in records(evaluation.leaderboard)
        if row["seeds_given"] > 1
    }
    for row in records(evaluation.mean_scores[["system", "language", "seeds", "accuracy", "sd"]]):
        if (system := row.pop("system")) in seeds:
            seeds[system]["languages"][row.pop("language")] = row
    return seeds


def to_json(evaluation: Evaluation, notes: Sequence[str] = ()) -> str:
    return json_text(to_document(evaluation, notes))
