"""The report of a wug test: one table, as text, JSON or a folder."""

from reinflect.corpus.left_out import as_json, briefly
from reinflect.files import PathLike, write_text
from reinflect.report.document import FORMAT_VERSION
from reinflect.report.folder import report_folder
from reinflect.report.formats.choices import FORMATS
from reinflect.report.json_text import json_text
from reinflect.report.records import records
from reinflect.report.shell import tables_page
from reinflect.report.tables import Cell, Figure, Table
from reinflect.scoring.ratings import LEMMA_SAMPLES, Correlations


def rating_table(result: Correlations) -> Table:
    rows: list[list[Cell]] = [
        [
            *(row[name] for name in ("system", "n", "lemmas", "spearman")),
            None if row["low"] is None else Figure(f"[{row['low']:z.3f}, {row['high']:z.3f}]"),
        ]
        for row in records(result.table)
    ]
    return Table(
        "Correlation of scores with people's ratings",
        ["System", "Forms", "Lemmas", "Spearman", "95% interval"],
        rows,
        f"The interval is a bootstrap of lemmas, with {LEMMA_SAMPLES:,} samples.",
        decimals=3,
    )


def ratings_json(result: Correlations) -> str:
    about = {"format_version": FORMAT_VERSION, "signature": result.signature}
    return json_text(about | {"left_out": as_json(result.left_out), "correlations": records(result.table)})


def write_ratings(result: Correlations, folder: PathLike, force: bool = False) -> None:
    table, remarks = rating_table(result), briefly(result.left_out)
    with report_folder(folder, force).writing() as scratch:
        write_text(scratch / "report.json", ratings_json(result))
        write_text(
            scratch / "report.html", tables_page("Wug test", [table], remarks=[*remarks, result.signature])
        )
        for each in FORMATS.values():
            write_text(
                scratch / f"report{each.SUFFIX}", each.report({"ratings": [table]}, remarks, result.signature)
            )
