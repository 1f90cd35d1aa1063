"""What `eval` and `run` print."""

import sys
from collections.abc import Mapping, Sequence

from reinflect.progress import log
from reinflect.report.catalogue import IN_REPORTS, tables
from reinflect.report.content.sentences import refusals, remarks, rule_difference, verdict
from reinflect.report.content.significance import significance
from reinflect.report.formats.choices import FORMATS
from reinflect.report.tables import Table, plain_console, print_table, print_text
from reinflect.scoring.results import Evaluation
from reinflect.scoring.slices import SLICES

_MOST_PAIRS = 6
_NEEDS = {
    **dict.fromkeys(("curves", "conditions", "condition-gaps"), "several training sizes"),
    **dict.fromkeys(("phases", "families"), "languages of two groups, as `phases` gives them"),
    **dict.fromkeys(("variants", "time"), "a run, whose own report has it"),
    "standings": "`published=True`, and entrants or conditions that the leaderboard does not show",
    "gaps": "`train`",
    "splits": "several splits",
    "nbest": "n-best lists",
    "error-kinds": "errors",
}


def print_summary(evaluation: Evaluation) -> None:
    """The details first and the verdict last, where the eye lands when the output stops."""
    experiment = "curves" if len(evaluation.curves) else "splits" if len(evaluation.splits) else ""
    names = ["slices", "lemma-gaps"]
    if len(evaluation.judged) > 1:
        names = [*names, "gaps"] if experiment else ["languages", *names, "gaps"]
    names += ["phases", "error-classes", "nbest", "variants", "time"]
    named = tables(evaluation, [*names, experiment or "conditions"])
    del named["nbest"][1:]
    named["significance"] = list(significance(evaluation, _MOST_PAIRS))
    named |= tables(evaluation, ["leaderboard", "standings"])
    closing = [*rule_difference(evaluation), *refusals(evaluation), *verdict(evaluation)]
    print_tables(named, "text", closing, evaluation.signature)


def print_report(evaluation: Evaluation, names: Sequence[str] = (), print_as: str = "text") -> None:
    """The named tables, as text or in one of FORMATS. Without names, the summary or the whole report."""
    if print_as == "text" and not names:
        print_summary(evaluation)
        return
    named = tables(evaluation, names or IN_REPORTS)
    for name in names:
        if not named[name]:
            log.warning("nothing to show for %s: it needs %s", name, _needs(name))
    # In a terminal, the other remarks have been printed as warnings.
    closing = list(rule_difference(evaluation)) if print_as == "text" else remarks(evaluation)
    print_tables(named, print_as, closing, evaluation.signature)


def _needs(table: str) -> str:
    if record := SLICES.get(table.removesuffix("-gaps")):
        return f"`{record.needs}`, and such items"
    return _NEEDS.get(table, "two systems")


def print_tables(
    named: Mapping[str, Sequence[Table]], print_as: str, remarks: Sequence[str], signature: str
) -> None:
    if print_as != "text":
        sys.stdout.write(FORMATS[print_as].report(named, remarks, signature))
        return
    console = plain_console()
    for group in named.values():
        for table in group:
            print_table(table, console)
            console.line()
    for remark in remarks:
        print_text(remark, console)
    console.print(signature, soft_wrap=True)
