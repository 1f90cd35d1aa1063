"""A report as a folder of files."""

from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Annotated

from reinflect.files import PathLike, write_text
from reinflect.report.catalogue import tables
from reinflect.report.content.charts import Chart, charts
from reinflect.report.content.sentences import remarks
from reinflect.report.document import to_json
from reinflect.report.drawing import svg
from reinflect.report.folder import CHARTS_FOLDER, REPORT_FILES, TABLES_FOLDER, report_folder
from reinflect.report.formats import latex
from reinflect.report.formats.choices import FORMATS
from reinflect.report.item_files import write_errors, write_items
from reinflect.report.page import to_page
from reinflect.scoring.results import Evaluation
from reinflect.validation import OneOf, check_arguments


@check_arguments
def write_report(
    evaluation: Evaluation,
    folder: PathLike,
    notes: Sequence[str] = (),
    chart_formats: Sequence[Annotated[str, OneOf(("pdf", "svg"))]] = (),
    force: bool = False,
) -> None:
    """Write the report into `folder`, in place of an earlier one. If any file fails, none appears.

    A file that reinflect did not write is never replaced, and one that was edited since only with `force`.
    """
    out = report_folder(folder, force)
    out.check(REPORT_FILES)
    with out.writing() as scratch, ThreadPoolExecutor(1) as beside:
        items = beside.submit(write_items, evaluation, scratch / "items.tsv")  # needs little of Python
        named = tables(evaluation)
        drawn, said = charts(evaluation, named), remarks(evaluation, notes)
        write_text(scratch / "report.html", to_page(evaluation, named, drawn, notes))
        write_text(scratch / "report.json", to_json(evaluation, notes))
        write_errors(evaluation, scratch / "errors.tsv")
        for each in FORMATS.values():
            write_text(scratch / f"report{each.SUFFIX}", each.report(named, said, evaluation.signature))
        for name, group in named.items():
            if group:
                text = latex.report({name: group}, (), evaluation.signature)
                write_text(scratch / TABLES_FOLDER / f"{name}.tex", text)
        _write_charts(drawn, chart_formats, scratch / CHARTS_FOLDER)
        items.result()


def _write_charts(drawn: Mapping[str, Chart], suffixes: Sequence[str], folder: Path) -> None:
    folder.mkdir()
    for name, chart in drawn.items():
        if "svg" in suffixes:
            write_text(folder / f"{name}.svg", svg.for_file(chart.standalone))
        if "pdf" in suffixes:
            from reinflect.report.figures import save_drawing  # matplotlib is slow to import

            save_drawing(chart.standalone, folder / f"{name}.pdf")
