"""Morphological inflection, from raw UniMorph data to trained baselines and a scored report."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from reinflect.errors import ReinflectError
from reinflect.version import __version__

if TYPE_CHECKING:
    from reinflect.corpus.checks.checking import check
    from reinflect.corpus.preparation.export import export
    from reinflect.corpus.preparation.prepare import prepare
    from reinflect.corpus.retagging import canonicalize
    from reinflect.corpus.tables.reader import Reading, read
    from reinflect.corpus.tasks.downloads import fetch
    from reinflect.lexicon.analysis import analyse
    from reinflect.lexicon.auditing import audit
    from reinflect.lexicon.completion import complete
    from reinflect.lexicon.dictionaries import export_forms
    from reinflect.lexicon.elicitation import elicit
    from reinflect.report.writing import write_report
    from reinflect.runs.running import run
    from reinflect.scoring.evaluation import evaluate
    from reinflect.scoring.ratings import correlate
    from reinflect.systems.augmentation import augment
    from reinflect.systems.model import Model, load
    from reinflect.systems.training import train

# Imported on first use: pandas alone would triple the time of `reinflect --help`.
_HOMES = {
    "analyse": "lexicon.analysis",
    "audit": "lexicon.auditing",
    "complete": "lexicon.completion",
    "elicit": "lexicon.elicitation",
    "export_forms": "lexicon.dictionaries",
    "export": "corpus.preparation.export",
    "canonicalize": "corpus.retagging",
    "fetch": "corpus.tasks.downloads",
    "check": "corpus.checks.checking",
    "Model": "systems.model",
    "Reading": "corpus.tables.reader",
    "augment": "systems.augmentation",
    "evaluate": "scoring.evaluation",
    "correlate": "scoring.ratings",
    "load": "systems.model",
    "prepare": "corpus.preparation.prepare",
    "read": "corpus.tables.reader",
    "run": "runs.running",
    "train": "systems.training",
    "write_report": "report.writing",
}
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


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'reinflect' has no attribute {name!r}")
    return getattr(import_module(f"reinflect.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
