"""The result of `evaluate`: judged items, and the tables counted from them when first asked for."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import pandas as pd

from reinflect.corpus.left_out import LeftOut
from reinflect.corpus.tasks.phases import Placement
from reinflect.corpus.tasks.records import TASKS
from reinflect.scoring.averages import memberships, over_languages, over_seeds, phase_gaps, with_accuracy
from reinflect.scoring.comparisons import average_tests, leader_tests, mcnemar_tests, rank_systems
from reinflect.scoring.facts import SystemFacts, seed_group
from reinflect.scoring.judging import Judged, digest
from reinflect.scoring.marking.rules import Rule
from reinflect.scoring.slices import SLICES
from reinflect.scoring.summaries import counts, error_shares, experiments, gaps, standings
from reinflect.scoring.summaries.pools import Extent, Pool, describe_datasets, find_pools
from reinflect.version import __version__

_ENDS = {"macro": ["macro", "low", "high"], "micro": ["micro", "micro_low", "micro_high"]}


@dataclass(frozen=True, eq=False, repr=False)
class Evaluation:
    """Accuracies are percentages, `low` and `high` are 95% intervals, and NaN is n/a.

    The column `language` names a data set: one language with one training size and one split.
    `scores`, `slices`, `items`, `errors` and `comparisons` keep the seeds NAME@1, NAME@2 apart.
    The other tables have one row for NAME, with the mean over its seeds.
    """

    judged: tuple[Judged, ...]
    systems: tuple[str, ...]
    rule: Rule
    placements: Mapping[str, Placement]
    average: str = "macro"  # or micro: the one that ranks and is tested
    task: str | None = None  # the shared task that gold belongs to
    entrants: tuple[str, ...] = ()  # those of `systems` that entered it
    published_scores: pd.DataFrame | None = None  # system, language, accuracy; None unless asked for
    split: str = "test"
    references: tuple[str, ...] = ()
    facts: Mapping[str, SystemFacts] = field(default_factory=dict)
    unscored_languages: tuple[str, ...] = ()
    left_out: tuple[LeftOut, ...] = ()
    refused: tuple[LeftOut, ...] = ()  # those of `left_out` that are predictions which cannot be scored
    warnings: tuple[str, ...] = ()
    seed: int = 0

    def __repr__(self) -> str:
        board = self.leaderboard[["system", "languages", "macro", "low", "high", "micro"]]
        return f"{board.to_string(index=False, float_format='{:.2f}'.format)}\n{self.signature}"

    @property
    def exact(self) -> bool:
        return self.rule.exact

    @property
    def languages(self) -> list[str]:
        return [judged.name for judged in self.judged]

    @cached_property
    def pools(self) -> list[Pool]:
        return find_pools(self.judged)

    @cached_property
    def datasets(self) -> pd.DataFrame:
        """By each data set's name: code (its language), pair, condition, split, train_size and n."""
        return describe_datasets(self.judged, self.pools)

    @cached_property
    def extent(self) -> Extent:
        items = sum(pool.size for pool in self.pools)
        return Extent(len({judged.language for judged in self.judged}), len(self.judged), items)

    @cached_property
    def group_of(self) -> dict[str, str]:
        """The name under which each system is reported: NAME for the seeds NAME@1 and NAME@2."""
        sizes = Counter(map(seed_group, self.systems))
        return {name: seed_group(name) if sizes[seed_group(name)] > 1 else name for name in self.systems}

    @cached_property
    def whole_seeds(self) -> dict[str, list[str]]:
        """The seeds that are averaged for each system: those that have the same data sets as its fullest."""
        covered = {name: [one.name for one in self.judged if name in one.systems] for name in self.systems}
        seeds: dict[str, list[str]] = {}
        for name, group in self.group_of.items():
            seeds.setdefault(group, []).append(name)
        fullest = {group: max((covered[name] for name in own), key=len) for group, own in seeds.items()}
        return {
            group: [name for name in own if covered[name] == fullest[group]] for group, own in seeds.items()
        }

    @cached_property
    def averaged_in(self) -> dict[str, str]:
        """`group_of`, for the whole seeds only."""
        return {seed: name for name, seeds in self.whole_seeds.items() for seed in seeds}

    @cached_property
    def signature(self) -> str:
        """What two scores must share to be comparable."""
        trained = [judged.train_digest for judged in self.judged if judged.train_digest]
        gold = digest(judged.gold_digest for judged in self.judged).hex()[:8]
        train = digest(trained).hex()[:8] if trained else "none"
        return (
            f"reinflect:{__version__}|{self.rule.signature}|gold:{gold}|train:{train}"
            f"|langs:{self.extent.languages}|seed:{self.seed}"
        )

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
        return with_accuracy(pd.DataFrame([row for one in self.judged for row in counts.score_rows(one)]))

    @cached_property
    def slices(self) -> pd.DataFrame:
        """system, language, slice, value, n, correct, accuracy, low, high."""
        return with_accuracy(counts.slice_rows(self.judged))

    @cached_property
    def mean_scores(self) -> pd.DataFrame:
        """`scores`, with seeds averaged; `sd` is the standard deviation of their accuracies."""
        return over_seeds(self.scores, self.averaged_in)

    @cached_property
    def mean_slices(self) -> pd.DataFrame:
        return over_seeds(self.slices, self.averaged_in, ["slice", "value"])

    @cached_property
    def macro_slices(self) -> pd.DataFrame:
        """Each slice averaged over the languages that have it. To compare two values, see `slice_gaps`."""
        names = [name for name, record in SLICES.items() if not record.per_language]
        shared = self.mean_slices[self.mean_slices["slice"].isin(names)]
        return over_languages(shared, self.datasets, ["slice", "value"])

    @cached_property
    def slice_gaps(self) -> pd.DataFrame:
        """Accuracy on `a` minus that on `b`, on the languages that have both: their mean, and `pooled`."""
        parts = (
            gaps.gaps_between_values(self.mean_slices, self.datasets),
            gaps.gaps_between_conditions(self.mean_scores, self.datasets, self.pools, self.whole_seeds),
        )
        return pd.concat([part for part in parts if len(part)] or parts, ignore_index=True)

    @cached_property
    def averages(self) -> pd.DataFrame:
        """Macro and micro accuracy, seed by seed."""
        return over_languages(self.scores, self.datasets)

    @cached_property
    def leaderboard(self) -> pd.DataFrame:
        """Best `score` first, by `average`. `place` is 2020's order: by first ranks, then seconds."""
        board = over_languages(self.mean_scores, self.datasets).set_index("system")
        board[["score", "score_low", "score_high"]] = board[_ENDS[self.average]]
        distance = self.mean_scores.groupby("system")["levenshtein"].mean()
        by_seed = self.averages.groupby(self.averages["system"].map(self.averaged_in))[self.average]
        ranks = Counter(zip(self.ranks["system"], self.ranks["rank"], strict=True))
        tallies = {name: [ranks[name, rank] for rank in range(1, len(board) + 2)] for name in board.index}
        rivals = [tallies[name] for name in board.index[board["complete"]]]
        board = board.assign(
            levenshtein=distance.where(board["complete"]),
            seeds=by_seed.size(),
            seeds_given=pd.Series(Counter(self.group_of.values())),
            sd=by_seed.std(),
            firsts=[tally[0] for tally in tallies.values()],
            seconds=[tally[1] for tally in tallies.values()],
            place=[1 + sum(rival > tally for rival in rivals) for tally in tallies.values()],
        )
        board["place"] = board["place"].where(board["complete"])
        return board.reset_index().sort_values("score", ascending=False, kind="stable", ignore_index=True)

    @cached_property
    def groups(self) -> pd.DataFrame:
        """Averages by `grouping` (phase, family or training condition) and `group`."""
        members = self.mean_scores.merge(memberships(self.judged, self.placements), on="language")
        return over_languages(members, self.datasets, ["grouping", "group"])

    @cached_property
    def gaps(self) -> pd.DataFrame:
        return phase_gaps(self.groups)

    @cached_property
    def splits(self) -> pd.DataFrame:
        """Mean, sd, min and max over several splits, by true language; "" is their average."""
        return experiments.over_splits(self.mean_scores, self.datasets)

    @cached_property
    def curves(self) -> pd.DataFrame:
        """Accuracy by true language and training size, the smallest first; "" is their average."""
        return experiments.learning_curves(self.mean_scores, self.datasets)

    @cached_property
    def automatic_shares(self) -> pd.DataFrame:
        """Shares of each system's errors: silly, spelling, undecided and, within that, target_at_least."""
        return error_shares.automatic_shares(self.mean_scores)

    @cached_property
    def error_shares(self) -> pd.DataFrame:
        """The four classes' shares, seed by seed, estimated from labelled errors. Empty without labels."""
        return error_shares.estimated_shares(self.judged, self.systems)

    @cached_property
    def nbest(self) -> pd.DataFrame:
        """Accuracy and mean reciprocal rank (0 to 1) of n-best lists cut at k; "" averages the languages."""
        return counts.nbest_rows(self.judged, self.averaged_in)

    @cached_property
    def standings(self) -> pd.DataFrame:
        """For each condition, the systems among the task's entrants. Only those `tested` have predictions."""
        if self.task is None or self.published_scores is None:
            return pd.DataFrame(columns=standings.COLUMNS)
        average = TASKS[self.task].average
        return standings.rank_with_entrants(
            self.mean_scores, self.published_scores, self.datasets, average, self.entrants
        )

    @cached_property
    def comparisons(self) -> pd.DataFrame:
        """Exact McNemar tests: language, a, b, only_a, only_b, p, p_holm."""
        return mcnemar_tests(self.judged, self.group_of)

    @cached_property
    def macro_comparisons(self) -> pd.DataFrame:
        """Bootstrap tests of the `average`, a minus b, between the systems that have every language."""
        complete = set(self.leaderboard["system"][self.leaderboard["complete"]])
        seeds = {name: own for name, own in self.whole_seeds.items() if name in complete}
        sizes = self.datasets["n"] if self.average == "micro" else pd.Series(1, self.datasets.index)
        return average_tests(self.pools, seeds, (sizes / sizes.sum()).to_dict(), self.seed)

    @property
    def needs_no_average(self) -> bool:
        """With one data set and one seed of each system, McNemar's test settles a comparison."""
        return len(self.judged) == 1 and len(self.systems) == len(self.whole_seeds)

    @cached_property
    def lead(self) -> pd.DataFrame:
        """The leader against each other system. `p`, `low` and `high` are corrected for all pairs."""
        if self.needs_no_average:
            return leader_tests(self.leaderboard, self.comparisons, "mcnemar")
        return leader_tests(self.leaderboard, self.macro_comparisons, "bootstrap")

    @cached_property
    def ranks(self) -> pd.DataFrame:
        return rank_systems(self.judged, self.whole_seeds, self.seed)

    @cached_property
    def on_shared_languages(self) -> Evaluation | None:
        """If some system lacks languages, the evaluation on those that all systems have; else None."""
        seeds = {own[0] for own in self.whole_seeds.values()}
        shared = [judged for judged in self.judged if seeds.issubset(judged.systems)]
        return replace(self, judged=tuple(shared)) if 0 < len(shared) < len(self.judged) else None
