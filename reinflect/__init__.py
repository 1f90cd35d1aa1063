"""Morphological inflection, from raw UniMorph data to trained baselines and a scored report."""

from reinflect.errors import ReinflectError
from reinflect.version import __version__
lazy from reinflect.corpus.checks.checking import check
lazy from reinflect.corpus.preparation.export import export
lazy from reinflect.corpus.preparation.prepare import prepare
lazy from reinflect.corpus.retagging import canonicalize
lazy from reinflect.corpus.tables.reader import Reading, read
lazy from reinflect.corpus.tasks.downloads import fetch
lazy from reinflect.lexicon.analysis import analyse
lazy from reinflect.lexicon.auditing import audit
lazy from reinflect.lexicon.completion import complete
lazy from reinflect.lexicon.dictionaries import export_forms
lazy from reinflect.lexicon.elicitation import elicit
lazy from reinflect.report.writing import write_report
lazy from reinflect.runs.running import run
lazy from reinflect.scoring.evaluation import evaluate
lazy from reinflect.scoring.ratings import correlate
lazy from reinflect.systems.augmentation import augment
lazy from reinflect.systems.model import Model, load
lazy from reinflect.systems.training import train

__all__ = [
    "Model",
    "Reading",
    "ReinflectError",
    "__version__",
    "analyse",
    "audit",
    "augment",
    "canonicalize",
    "check",
    "complete",
    "correlate",
    "elicit",
    "evaluate",
    "export",
    "export_forms",
    "fetch",
    "load",
    "prepare",
    "read",
    "run",
    "train",
    "write_report",
]
