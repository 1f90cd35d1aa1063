"""SNACS supersenses of adpositions and case markers (Scivetti, Levine and Schneider 2025).

Importing this needs the extra `adpositions`. torch is imported only once an encoder is used.
"""

from reinflect.errors import require_extra

require_extra("adpositions", "conllu", "scipy")

from reinflect.adpositions.supersenses.conllulex import read  # noqa: E402
from reinflect.adpositions.supersenses.corpora import read_corpora, statistics  # noqa: E402
from reinflect.adpositions.supersenses.distances import distance  # noqa: E402
from reinflect.adpositions.supersenses.hyperparameters import Hyperparameters  # noqa: E402
from reinflect.adpositions.supersenses.models import predict, train  # noqa: E402
from reinflect.adpositions.supersenses.scoring_files import evaluate  # noqa: E402
from reinflect.adpositions.supersenses.tagger_store import load  # noqa: E402
from reinflect.adpositions.supersenses.targets import Sentence, Target  # noqa: E402

Settings = Hyperparameters  # the name that the manual gives it here

__all__ = [
    "Sentence",
    "Settings",
    "Target",
    "distance",
    "evaluate",
    "load",
    "predict",
    "read",
    "read_corpora",
    "statistics",
    "train",
]
