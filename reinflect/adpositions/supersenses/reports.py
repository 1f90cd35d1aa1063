"""Results as files: a folder of reports, and the heat map."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from reinflect.adpositions.folders import first_release_files
from reinflect.adpositions.supersenses.distances import Distances
from reinflect.adpositions.supersenses.result_tables import distance_tables, evaluation_tables
from reinflect.adpositions.supersenses.scoring_files import SupersenseScores
from reinflect.errors import ReinflectError
from reinflect.files import PathLike, atomic_file, write_json, write_text
from reinflect.outputs import OutputFolder
from reinflect.progress import printable
from reinflect.report.formats.choices import FORMATS
from reinflect.report.palette import heat
from reinflect.report.shell import tables_page
from reinflect.report.tables import Table

FORMAT_VERSION = 1
REPORTS, HEAT_MAP = ("report.json", "report.html", "report.md", "report.tex"), "heatmap.svg"
IMAGE_FORMATS = (".png", ".svg", ".pdf")
MAX_HEAT_MAP_CORPORA = 60


def reports_folder(path: PathLike, force: bool, inputs: Sequence[PathLike]) -> OutputFolder:
    return OutputFolder(
        path,
        force=force,
        outdates=lambda name: name in (*REPORTS, HEAT_MAP),
        unrecorded=first_release_files(path, REPORTS[0], "construal", REPORTS)
        | first_release_files(path, REPORTS[0], "distances", (*REPORTS, HEAT_MAP)),
        inputs=inputs,
    )


def write_scores(scores: SupersenseScores, folder: OutputFolder) -> None:
    with folder.writing() as scratch:
        _write_reports(scratch, scores.to_json(), evaluation_tables(scores, per_label=True))


def write_distances(result: Distances, folder: OutputFolder) -> None:
    with folder.writing() as scratch:
        write_heat_map(result, scratch / HEAT_MAP)
        images = {HEAT_MAP: "Heat map of the distances in the last table"}
        _write_reports(scratch, result.to_json(), distance_tables(result, every_label=True), images)


def _write_reports(
    folder: Path, content: dict[str, object], tables: Sequence[Table], images: Mapping[str, str] | None = None
) -> None:
    write_json(folder / "report.json", {"format_version": FORMAT_VERSION, **content})
    write_text(folder / "report.html", tables_page("Supersenses", tables, images))
    for notation in FORMATS.values():
        write_text(folder / f"report{notation.SUFFIX}", "\n".join(map(notation.table, tables)))


def check_image_name(path: PathLike) -> None:
    if Path(path).suffix.lower() not in IMAGE_FORMATS:
        raise ReinflectError(f"a heat map's name must end in one of {', '.join(IMAGE_FORMATS)}", path)


def write_heat_map(result: Distances, path: PathLike) -> None:
    from matplotlib.colors import to_rgb
    from matplotlib.figure import Figure

    from reinflect.report.figures import paper_style, save_figure

    check_image_name(path)
    names, matrix = [printable(name) for name in result.distances], result.distances.to_numpy()
    if len(names) > MAX_HEAT_MAP_CORPORA:
        raise ReinflectError(f"a heat map holds up to {MAX_HEAT_MAP_CORPORA} corpora; name fewer", path)
    colours = [[heat(depth) for depth in row] for row in matrix / max(matrix.max(), 0.01)]
    side = 1.5 + 0.45 * len(names)
    with paper_style(), atomic_file(path) as scratch:
        figure = Figure(figsize=(side, side))
        axes = figure.add_subplot(title=f"Jensen-Shannon distance, {result.role} labels")
        axes.imshow([[to_rgb(background) for background, _ in row] for row in colours], interpolation="none")
        axes.set_xticks(range(len(names)), names, rotation=45, ha="right")
        axes.set_yticks(range(len(names)), names)
        for (row, column), value in np.ndenumerate(matrix):
            axes.text(column, row, f"{value:.2f}", ha="center", va="center", color=colours[row][column][1])
        save_figure(figure, scratch)
