"""Languages compared token by token: the table, a map of its main axes, and rates of zero marking."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from scipy.stats import ttest_ind

from reinflect.adpositions.folders import first_release_files
from reinflect.adpositions.markers import FORMAT_VERSION
from reinflect.adpositions.markers.pca import bernoulli_pca
from reinflect.adpositions.markers.tokens import FEATURES, NO_GROUND, NO_VERSE, ZERO, read_tokens, with_keys
from reinflect.corpus.left_out import LeftOut, announce, as_json
from reinflect.corpus.tables.grid import Source
from reinflect.corpus.tables.writer import write_table
from reinflect.errors import ReinflectError
from reinflect.files import PathLike, write_json
from reinflect.outputs import OutputFolder
from reinflect.progress import printable
from reinflect.report.figures import paper_style, save_figure
from reinflect.report.palette import COLOURS, GREY
from reinflect.scoring.statistics import holm
from reinflect.validation import unknown_name

MAP_FILES = ("zeros.json", "tokens.tsv", "tokens.xlsx", "map.png")

_SEED_COLUMNS = ["ref", "position", "preposition", "ground", *FEATURES]
# As in the paper, seeds and then languages are dropped if over two thirds of their ground nouns are lost.
_MAX_UNKNOWN = 2 / 3
_MARKERS_A_LANGUAGE = 20
_LABELS_A_PANEL = 6
_PANELS_A_ROW = 3


@dataclass(frozen=True)
class MarkerMap:
    seeds: pd.DataFrame  # a row a seed, with its features, zero_percent and the coordinates pc1 and pc2
    cells: pd.DataFrame  # the same rows, and a column of markers for each language
    zeros: pd.DataFrame  # a row a dynamicity: n, and the mean, median, q1 and q3 of zero_percent
    comparisons: pd.DataFrame  # a, b, and the Holm-adjusted p of a t-test between two dynamicities
    left_out: list[LeftOut]

    def summary(self) -> dict[str, Any]:
        return {
            "format_version": FORMAT_VERSION,
            "seeds": len(self.seeds),
            "languages": list(self.cells.columns),
            "zeros": self.zeros.to_dict("records"),
            "comparisons": self.comparisons.to_dict("records"),
            "left_out": as_json(self.left_out),
        }


def map_markers(tables: Sequence[Source], encoding: str = "utf-8") -> MarkerMap:
    """Compare the languages of some token tables that were extracted with the same seeds."""
    read = [read_tokens(table, encoding) for table in tables]
    (tokens,) = with_keys([pd.concat([table for table, _ in read], ignore_index=True)])
    left_out = [entry for _, entries in read for entry in entries]
    seeds = tokens.drop_duplicates("key").set_index("key")[_SEED_COLUMNS]
    cells = (
        tokens.pivot(index="key", columns="language", values="markers").reindex(seeds.index).fillna(NO_VERSE)
    )
    unknown = cells.isin([NO_GROUND, NO_VERSE])
    unknown = unknown[unknown.mean(axis=1) <= _MAX_UNKNOWN]
    unknown = unknown.loc[:, unknown.mean() <= _MAX_UNKNOWN]
    unknown = unknown[~unknown.all(axis=1)]
    lost = [language for language in cells if language not in unknown]
    if len(unknown) < len(cells):
        lost.append(f"{len(cells) - len(unknown):,} seeds")
    left_out += [LeftOut(what, "most of the ground nouns were not found") for what in lost]
    announce(left_out)
    cells = cells.loc[unknown.index, unknown.columns]
    features = [_indicators(cells[language]) for language in cells]
    if len(cells) < 3 or not any(table.size for table in features):
        raise ReinflectError("too few seeds have markers to map. Give token tables that an extraction wrote")
    known = np.repeat(~unknown.to_numpy(bool), [table.shape[1] for table in features], axis=1)
    points = bernoulli_pca(np.hstack(features), known)
    seeds = seeds.loc[cells.index].assign(
        zero_percent=100 * (cells == ZERO).sum(axis=1) / (~unknown).sum(axis=1),
        pc1=points[:, 0],
        pc2=points[:, 1],
    )
    return MarkerMap(
        seeds.reset_index(drop=True), cells.reset_index(drop=True), *_zero_rates(seeds), left_out
    )


def _indicators(cells: pd.Series) -> np.ndarray:
    """Seeds x the commonest markers of a language, of which zero is one."""
    markers = cells.reset_index(drop=True).str.split().explode()
    common = markers[~markers.isin([NO_GROUND, NO_VERSE])].value_counts().index[:_MARKERS_A_LANGUAGE]
    column = common.get_indexer(markers)
    present = np.zeros((len(cells), len(common)), bool)
    present[markers.index[column >= 0], column[column >= 0]] = True
    return present


def _zero_rates(seeds: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    rates = {name: rows["zero_percent"] for name, rows in seeds.groupby("dynamicity") if name}
    zeros = [
        (name, len(some), some.mean(), *some.quantile([0.5, 0.25, 0.75])) for name, some in rates.items()
    ]
    varied = [name for name, some in rates.items() if some.nunique() > 1]
    pairs = pd.DataFrame(combinations(varied, 2), columns=["a", "b"])
    p_values = [ttest_ind(rates[a], rates[b]).pvalue for a, b in pairs.itertuples(index=False)]
    return (
        pd.DataFrame(zeros, columns=["dynamicity", "n", "mean", "median", "q1", "q3"]),
        pairs.assign(p=holm(p_values)),
    )


def map_folder(path: PathLike, force: bool, inputs: Sequence[PathLike]) -> OutputFolder:
    unrecorded = first_release_files(path, "zeros.json", "comparisons", MAP_FILES)
    return OutputFolder(path, force=force, unrecorded=unrecorded, inputs=inputs)


def write_map(result: MarkerMap, folder: OutputFolder, languages: Sequence[str] | None = None) -> None:
    """Write tokens.tsv, tokens.xlsx, zeros.json and map.png, which has a panel for each of `languages`."""
    known = list(result.cells.columns)
    for language in languages or ():
        if language not in known:
            raise unknown_name("mapped language", language, known)
    panels = [(feature.replace("_", " "), result.seeds[feature]) for feature in FEATURES]
    panels += [(language, result.cells[language]) for language in languages or known[:_PANELS_A_ROW]]
    table = pd.concat([result.seeds.round(3), result.cells], axis=1)
    with folder.writing() as scratch:
        write_table(table, scratch / "tokens.tsv")
        write_table(table, scratch / "tokens.xlsx")
        write_json(scratch / "zeros.json", result.summary())
        _draw(result.seeds, [panel for panel in panels if (panel[1] != "").any()], scratch / "map.png")


def _draw(seeds: pd.DataFrame, panels: list[tuple[str, pd.Series]], path: Path) -> None:
    rows = math.ceil(len(panels) / _PANELS_A_ROW)
    with paper_style():
        figure = Figure(figsize=(3.2 * _PANELS_A_ROW, 3.2 * rows), layout="constrained")
        for number, (title, labels) in enumerate(panels, 1):
            axes = figure.add_subplot(rows, _PANELS_A_ROW, number, xticks=[], yticks=[])
            axes.set_title(printable(title))
            _scatter(axes, seeds, labels)
        save_figure(figure, path, dpi=100)


def _scatter(axes: Axes, seeds: pd.DataFrame, labels: pd.Series) -> None:
    common = labels[~labels.isin(["", NO_GROUND, NO_VERSE])].value_counts().index[:_LABELS_A_PANEL]
    layers = [("other", ~labels.isin(common), GREY)]
    layers += [(label, labels == label, colour) for label, colour in zip(common, COLOURS, strict=False)]
    dots = {
        printable(label): axes.scatter(seeds["pc1"][some], seeds["pc2"][some], 5, colour, linewidths=0)
        for label, some, colour in layers
        if some.any()
    }
    below: dict[str, Any] = {"loc": "upper center", "bbox_to_anchor": (0.5, 0), "ncols": 4}
    axes.legend(dots.values(), dots, **below, markerscale=3, columnspacing=0.6, handletextpad=0)
