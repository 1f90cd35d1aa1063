"""Results as tables."""

from collections.abc import Mapping
from dataclasses import astuple

from reinflect.adpositions.supersenses.corpora import Statistics
from reinflect.adpositions.supersenses.distances import Distances
from reinflect.adpositions.supersenses.scoring_files import SupersenseScores
from reinflect.adpositions.supersenses.span_scores import QUARTILES, SpanScore
from reinflect.report.tables import Cell, Figure, Table

COMMON_SHARE = 6.0  # percent; the paper's Figure 2 groups rarer labels too

_SCORE_COLUMNS = ["F1", "95% interval", "precision", "recall", "gold", "predicted"]


def statistics_table(corpora: Mapping[str, Statistics]) -> Table:
    columns = ["corpus", "sentences", "tokens", "targets", "types", "scenes", "functions", "construals"]
    return Table("Corpora", columns, [[name, *astuple(each)] for name, each in corpora.items()])


def dev_table(dev: Mapping[str, Mapping[str, float]]) -> Table:
    rows: list[list[Cell]] = [[name, f1["scene"], f1["function"]] for name, f1 in dev.items()]
    return Table("Dev F1", ["corpus", "scene", "function"], rows, decimals=1)


def distance_tables(result: Distances, every_label: bool) -> list[Table]:
    shares = result.shares
    common = shares if every_label else shares[shares.max(axis=1) >= COMMON_SHARE]
    rows = [list(row) for row in common.itertuples()]
    if len(common) < len(shares):
        rows.append([f"{len(shares) - len(common)} others", *shares.drop(common.index).sum()])
    names = list(shares.columns)
    matrix = [list(row) for row in result.distances.itertuples()]
    return [
        Table(f"Shares of {result.role} labels, %", ["label", *names], rows, decimals=1),
        Table("Jensen-Shannon distance", ["corpus", *names], matrix, "Natural logarithm.", decimals=3),
    ]


def evaluation_tables(evaluation: SupersenseScores, per_label: bool) -> list[Table]:
    several = len(evaluation.corpora) > 1
    corpora = [*evaluation.corpora.items(), *([("(all)", evaluation.roles)] if several else [])]
    parts = [(name, role, scores) for name, roles in corpora for role, scores in roles.items()]
    rows = [[name, role, *_score_cells(scores.overall)] for name, role, scores in parts]
    tables = [Table("Span F1", ["corpus", "role", *_SCORE_COLUMNS], rows, evaluation.signature, decimals=1)]
    if gains := [(name, role, scores.against) for name, role, scores in parts if scores.against]:
        rows = [
            [name, role, each.other_f1, _signed(each.gain), _range(each.interval), Figure(f"{each.p:.4f}")]
            for name, role, each in gains
        ]
        columns = ["corpus", "role", "other F1", "gain", "95% interval", "p"]
        tables.append(Table("Gain over the other system", columns, rows, "Paired bootstrap.", decimals=1))
        rows = [[name, role, *(_signed(part.gain) for part in each.quartiles)] for name, role, each in gains]
        tables.append(Table("Mean gain of labels, by their frequency", ["corpus", "role", *QUARTILES], rows))
    for name, role, scores in parts if per_label else ():
        rows = [[label, *_score_cells(each)] for label, each in scores.labels.items()]
        tables.append(Table(f"{name}: F1 by {role}", ["label", *_SCORE_COLUMNS], rows, decimals=1))
    return tables


def _score_cells(score: SpanScore) -> list[Cell]:
    return [score.f1, _range(score.interval), score.precision, score.recall, score.gold, score.predicted]


def _range(interval: tuple[float, float]) -> Figure:
    return Figure("{:z.1f} to {:z.1f}".format(*interval))


def _signed(gain: float | None) -> Figure | None:
    return None if gain is None else Figure(f"{gain:+z.1f}")
