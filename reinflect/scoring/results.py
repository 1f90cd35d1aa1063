"""The result of `evaluate`: judged items, and the tables counted from them when first asked for."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from reinflect.corpus.tasks.phases import Placement
from reinflect.scoring.averages import memberships, over_languages, over_seeds, phase_gaps, with_accuracy
from reinflect.scoring.comparisons import macro_tests, mcnemar_tests, rank_systems
from reinflect.scoring.error_kinds import CLASSES, KINDS
from reinflect.scoring.inputs import seed_group
from reinflect.scoring.judging import Judged, digest
from reinflect.scoring.slices import count_slices
from reinflect.version import __version__


@dataclass(frozen=True, eq=False, repr=False)
class Evaluation:
    """Accuracies are percentages, `low` and `high` are 95% intervals, and NaN is n/a.

    `scores`, `slices`, `items`, `errors` and `comparisons` keep the seeds NAME@1, NAME@2 apart.
    The other tables have one row for NAME, with the mean over its seeds.
    """

    judged: tuple[Judged, ...]
    systems: tuple[str, ...]
    exact: bool
    placements: Mapping[str, Placement]
    references: tuple[str, ...] = ()
    unscored_languages: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    seed: int = 0

    def __repr__(self) -> str:
        board = self.leaderboard[["system", "languages", "macro", "low", "high", "micro"]]
        return f"{board.to_string(index=False, float_format='{:.2f}'.format)}\n{self.signature}"

    @property
    def languages(self) -> list[str]:
        return [judged.name for judged in self.judged]

    @cached_property
    def group_of(self) -> dict[str, str]:
        """The name under which each system is reported: NAME for the seeds NAME@1 and NAME@2."""
        sizes = Counter(map(seed_group, self.systems))
        return {name: seed_group(name) if sizes[seed_group(name)] > 1 else name for name in self.systems}

    @cached_property
    def signature(self) -> str:
        """What two scores must share to be comparable."""
        trained = [judged.train_digest for judged in self.judged if judged.train_digest]
        fields = {
            "reinflect": __version__,
            "rule": "exact" if self.exact else "nfc",
            "gold": digest(judged.gold_digest for judged in self.judged).hex()[:8],
            "train": digest(trained).hex()[:8] if trained else "none",
            "langs": len(self.judged),
            "seed": self.seed,
        }
        return "|".join(f"{key}:{value}" for key, value in fields.items())

    @cached_property
    def items(self) -> pd.DataFrame:
        """system, language, lemma, tags, gold, prediction, correct, error_class, error_kind."""
        parts = [judged.item_rows(system) for judged in self.judged for system in range(len(judged.systems))]
        return pd.concat(parts, ignore_index=True)

    @cached_property
    def errors(self) -> pd.DataFrame:
        """The wrong items, with their evidence, edit distance and slices."""
        return pd.concat([judged.error_rows() for judged in self.judged], ignore_index=True)

    @cached_property
    def scores(self) -> pd.DataFrame:
        """A row for each system and language, with its counts of errors by class and by kind."""
        return with_accuracy(pd.DataFrame([row for judged in self.judged for row in _score_rows(judged)]))

    @cached_property
    def slices(self) -> pd.DataFrame:
        """system, language, slice, value, n, correct, accuracy, low, high."""
        parts = []
        for judged in self.judged:
            names, values, sizes, right = zip(*count_slices(judged.items, judged.correct), strict=True)
            n, systems = np.concatenate(sizes), len(judged.systems)
            labels = {
                "system": np.repeat(np.array(judged.systems, dtype=object), len(n)),
                "language": np.full(systems * len(n), judged.name, dtype=object),
                "slice": np.tile(np.repeat(np.array(names, dtype=object), list(map(len, values))), systems),
                "value": np.tile(
                    np.array([value for part in values for value in part], dtype=object), systems
                ),
            }
            parts.append(labels | {"n": np.tile(n, systems), "correct": np.hstack(right).ravel()})
        return with_accuracy(
            pd.DataFrame({key: np.concatenate([part[key] for part in parts]) for key in parts[0]})
        )

    @cached_property
    def mean_scores(self) -> pd.DataFrame:
        """`scores`, with seeds averaged; `sd` is the standard deviation of their accuracies."""
        return over_seeds(self.scores, self.group_of)

    @cached_property
    def mean_slices(self) -> pd.DataFrame:
        return over_seeds(self.slices, self.group_of, ["slice", "value"])

    @cached_property
    def macro_slices(self) -> pd.DataFrame:
        """Each slice averaged over the languages that have it. Features and bundles are per language only."""
        shared = self.mean_slices[~self.mean_slices["slice"].isin(["feature", "bundle"])]
        return over_languages(shared, ["slice", "value"])

    @cached_property
    def averages(self) -> pd.DataFrame:
        """Macro and micro accuracy, seed by seed."""
        return over_languages(self.scores)

    @cached_property
    def leaderboard(self) -> pd.DataFrame:
        """Best macro accuracy first. `place` is 2020's order: by first ranks, then seconds, and so on."""
        board = over_languages(self.mean_scores).set_index("system")
        distance = self.mean_scores.groupby("system")["levenshtein"].mean()
        by_seed = self.averages.groupby(self.averages["system"].map(self.group_of))["macro"]
        ranks = Counter(zip(self.ranks["system"], self.ranks["rank"], strict=True))
        tallies = {name: [ranks[name, rank] for rank in range(1, len(board) + 2)] for name in board.index}
        rivals = [tallies[name] for name in board.index[board["complete"]]]
        board = board.assign(
            levenshtein=distance.where(board["complete"]),
            seeds=by_seed.size(),
            sd=by_seed.std(),
            firsts=[tally[0] for tally in tallies.values()],
            seconds=[tally[1] for tally in tallies.values()],
            place=[1 + sum(rival > tally for rival in rivals) for tally in tallies.values()],
        )
        board["place"] = board["place"].where(board["complete"])
        return board.reset_index().sort_values("macro", ascending=False, kind="stable", ignore_index=True)

    @cached_property
    def groups(self) -> pd.DataFrame:
        """Averages by `grouping` (phase, family or training condition) and `group`."""
        members = self.mean_scores.merge(memberships(self.judged, self.placements), on="language")
        return over_languages(members, ["grouping", "group"])

    @cached_property
    def gaps(self) -> pd.DataFrame:
        return phase_gaps(self.groups)

    @cached_property
    def comparisons(self) -> pd.DataFrame:
        """Exact McNemar tests: language, a, b, only_a, only_b, p, p_holm."""
        return mcnemar_tests(self.judged, self.group_of)

    @cached_property
    def macro_comparisons(self) -> pd.DataFrame:
        """Bootstrap tests of macro accuracy, a minus b, between the systems that have every language."""
        complete = set(self.leaderboard["system"][self.leaderboard["complete"]])
        given_order = [name for name in dict.fromkeys(self.group_of.values()) if name in complete]
        return macro_tests(self.judged, self.group_of, given_order, self.seed)

    @cached_property
    def ranks(self) -> pd.DataFrame:
        return rank_systems(self.judged, self.group_of, self.seed)

    @cached_property
    def on_shared_languages(self) -> "Evaluation | None":
        """If some system lacks languages, the evaluation on those that all systems have; else None."""
        everyone = set(self.group_of.values())
        shared = [judged for judged in self.judged if everyone == set(map(self.group_of.get, judged.systems))]
        return replace(self, judged=tuple(shared)) if 0 < len(shared) < len(self.judged) else None


def _score_rows(judged: Judged) -> list[dict[str, object]]:
    wrong, size = judged.wrong, len(judged.systems)
    systems = wrong["system"].to_numpy()
    distance = np.bincount(systems, wrong["distance"].to_numpy(), size)
    labelled = np.bincount(systems[wrong["labelled"].to_numpy()], minlength=size)
    counts: dict[str, np.ndarray] = {}
    for column, names in ("error_class", CLASSES), ("error_kind", [kind.name for kind in KINDS]):
        cells = np.bincount(systems * len(names) + wrong[column].array.codes, minlength=size * len(names))
        prefix = "" if column == "error_class" else "kind_"
        counts |= {prefix + name: cells[code :: len(names)] for code, name in enumerate(names)}
    paradigms = judged.items["paradigm"].to_numpy()
    return [
        {
            "system": name,
            "language": judged.name,
            "n": len(paradigms),
            "correct": int(right.sum()),
            "levenshtein": distance[system] / len(paradigms),
            "missing": coverage.missing,
            "extra": coverage.extra,
            "correct_by_other_rule": coverage.correct_by_other_rule,
            "paradigms": paradigms.max() + 1,
            "paradigms_correct": paradigms.max() + 1 - len(pd.unique(paradigms[~right])),
            "labelled": labelled[system],
            **{column: values[system] for column, values in counts.items()},
        }
        for system, (name, right, coverage) in enumerate(
            zip(judged.systems, judged.correct, judged.coverage, strict=True)
        )
    ]
