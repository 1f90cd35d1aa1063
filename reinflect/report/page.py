"""report.html: one file that needs no network."""

import re
from collections.abc import Mapping, Sequence

from reinflect.phrases import counted
from reinflect.report.content.cells import language_labels, ranked_systems
from reinflect.report.content.charts import Chart
from reinflect.report.content.sentences import remarks, verdict
from reinflect.report.drawing import svg
from reinflect.report.page_items import packed_items
from reinflect.report.shell import render
from reinflect.report.tables import Table
from reinflect.scoring.error_kinds import KINDS, MEANINGS
from reinflect.scoring.results import Evaluation
from reinflect.scoring.slices import SLICES

# A browser would break a line at the hyphen of a name, or inside (p < 0.05).
_UNBROKEN = re.compile(r"\(p . \S+|\S+")


def to_page(
    evaluation: Evaluation,
    tables: Mapping[str, list[Table]],
    charts: Mapping[str, Chart],
    notes: Sequence[str] = (),
) -> str:
    ranked, labels = ranked_systems(evaluation), language_labels(evaluation)
    seeds = {group: [name for name, own in evaluation.group_of.items() if own == group] for group in ranked}
    return render(
        "report.html",
        title=f"{counted(len(ranked), 'system')} on {evaluation.extent}",
        verdict=[_UNBROKEN.findall(paragraph) for paragraph in verdict(evaluation)],
        remarks=remarks(evaluation, notes),
        has_grave_remarks=bool(notes or evaluation.refused),
        signature=evaluation.signature,
        tables=tables,
        charts=charts,
        svg=svg,
        seeds=seeds,
        languages={name: labels[name] for name in evaluation.languages},
        slices=SLICES,
        kinds=KINDS,
        classes=MEANINGS,
        packed=packed_items(evaluation),
    )
