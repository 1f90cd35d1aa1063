"""A report as a folder of files."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from reinflect.corpus.tables.writer import encode_rows
from reinflect.errors import ReinflectError
from reinflect.files import PathLike
from reinflect.report.catalogue import latex_tables, markdown_report, tables
from reinflect.report.charts import charts
from reinflect.report.document import to_json
from reinflect.report.folder import CHARTS_FOLDER, REPORT_FILES, TABLES_FOLDER, report_folder
from reinflect.report.page import to_page
from reinflect.scoring.results import Evaluation

__all__ = ["REPORT_FILES", "write_report"]

CHART_FORMATS = ("pdf", "svg")


def write_report(
    evaluation: Evaluation,
    folder: PathLike,
    notes: Sequence[str] = (),
    chart_formats: Sequence[str] = (),
    force: bool = False,
) -> None:
    """Write REPORT_FILES into `folder`, replacing earlier ones. If any fails, none appears."""
    if unknown := set(chart_formats) - set(CHART_FORMATS):
        raise ReinflectError(f"charts are saved as {' or '.join(CHART_FORMATS)}, not as {min(unknown)}")
    named, drawn = tables(evaluation), charts(evaluation)
    texts = {
        "report.html": to_page(evaluation, named, drawn, notes),
        "report.json": to_json(evaluation, notes),
        "report.md": markdown_report(evaluation, named, notes),
        "report.tex": latex_tables(evaluation, named),
        **{
            f"{TABLES_FOLDER}/{name}.tex": latex_tables(evaluation, {name: group})
            for name, group in named.items()
            if group
        },
    }
    with report_folder(folder, force).writing() as scratch:
        (scratch / TABLES_FOLDER).mkdir()
        for name, text in texts.items():
            (scratch / name).write_bytes(text.encode())
        _write_rows(scratch / "items.tsv", _item_blocks(evaluation))
        _write_rows(scratch / "errors.tsv", (judged.error_rows() for judged in evaluation.judged))
        (scratch / CHARTS_FOLDER).mkdir()
        for suffix in chart_formats:
            from reinflect.report.chart_files import save_chart  # matplotlib is slow to import

            for name, chart in drawn.items():
                save_chart(chart, scratch / CHARTS_FOLDER / f"{name}.{suffix}")


def _item_blocks(evaluation: Evaluation) -> Iterable[pd.DataFrame]:
    digits = pd.array(["0", "1"], dtype="str")
    for judged in evaluation.judged:
        for system in range(len(judged.systems)):
            yield judged.item_rows(system).assign(correct=digits.take(judged.correct[system].astype(np.intp)))


def _write_rows(path: Path, blocks: Iterable[pd.DataFrame]) -> None:
    with path.open("wb") as stream:
        for number, block in enumerate(blocks):
            if number == 0:
                stream.write(("\t".join(block.columns) + "\n").encode())
            stream.writelines(encode_rows(block, list(block.columns)))
