"""The report of a wug test: one table, as text, JSON or a folder."""

from reinflect.corpus.left_out import as_json, briefly
from reinflect.files import PathLike
from reinflect.report.document import FORMAT_VERSION, json_text, records
from reinflect.report.folder import report_folder
from reinflect.report.formats.choices import FORMATS
from reinflect.report.shell import tables_page
from reinflect.report.tables import Cell, Figure, Table
from reinflect.scoring.ratings import SAMPLES, Correlations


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
        f"The interval is a bootstrap of lemmas, with {SAMPLES:,} samples.",
        decimals=3,
    )


def ratings_json(result: Correlations) -> str:
    return json_text(
        {
            "format_version": FORMAT_VERSION,
            "signature": result.signature,
            "left_out": as_json(result.left_out),
            "correlations": records(result.table),
        }
    )


def write_ratings(result: Correlations, folder: PathLike, force: bool = False) -> None:
    table = rating_table(result)
    page = tables_page("Wug test", [table], remarks=[*briefly(result.left_out), result.signature])
    texts = {"report.json": ratings_json(result), "report.html": page}
    for each in FORMATS.values():
        texts[f"report{each.SUFFIX}"] = each.report(
            {"ratings": [table]}, briefly(result.left_out), result.signature
        )
    with report_folder(folder, force).writing() as scratch:
        for name, text in texts.items():
            (scratch / name).write_bytes(text.encode())
