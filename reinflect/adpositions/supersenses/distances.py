"""How differently corpora use the labels: Jensen-Shannon distances."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from reinflect.adpositions.folders import Paths
from reinflect.adpositions.supersenses.corpora import find_files, read_corpora, unread_files
from reinflect.adpositions.supersenses.targets import NO_LABEL, Role, Sentence
from reinflect.corpus.left_out import LeftOut, announce, as_json
from reinflect.errors import ReinflectError
from reinflect.validation import check_arguments


@dataclass(frozen=True)
class Distances:
    role: Role
    counts: pd.DataFrame  # labels, commonest first, by corpora
    distances: pd.DataFrame  # corpora by corpora
    left_out: list[LeftOut]

    @property
    def shares(self) -> pd.DataFrame:
        """Each corpus's distribution, in percent."""
        return 100 * self.counts / self.counts.sum()

    def to_json(self) -> dict[str, object]:
        counts = {name: column[column > 0].to_dict() for name, column in self.counts.items()}
        return {
            "role": self.role,
            "distances": self.distances.to_dict(),
            "counts": counts,
            "left_out": as_json(self.left_out),
        }


@check_arguments
def distance(
    corpora: Paths, role: Role = "function", *, supersenses_only: bool = False, encoding: str = "utf-8"
) -> Distances:
    """Distances run from 0 to 0.83, the root of ln 2. A target without a label in `role` is left out."""
    from scipy.spatial.distance import pdist, squareform  # slow to import, and only needed here

    sentences = read_corpora(corpora, encoding, at_least=2)
    if len(sentences) < 2:
        raise ReinflectError("a distance needs two corpora; name another file")
    labels = {name: _count_labels(corpus, role, supersenses_only) for name, corpus in sentences.items()}
    unlabelled = []
    for name, found in labels.items():
        if count := sum(len(sentence.targets) for sentence in sentences[name]) - found.total():
            unlabelled.append(
                LeftOut(f"{count:,} targets of {name}", f"they have no {role} label to compare")
            )
        if not found:
            raise ReinflectError(f"has no {role} labels to compare", name)
    counts = pd.DataFrame(labels).fillna(0).astype(int).sort_index()
    order = (counts / counts.sum()).sum(axis=1).sort_values(ascending=False, kind="stable").index
    # Rounding can take the divergence of equal distributions just below 0, and its root to NaN.
    matrix = np.nan_to_num(squareform(pdist(counts.T.to_numpy(float), "jensenshannon")))
    announce(unlabelled)
    left_out = unread_files(corpora, find_files(corpora)) + unlabelled
    return Distances(role, counts.loc[order], pd.DataFrame(matrix, counts.columns, counts.columns), left_out)


def _count_labels(sentences: Sequence[Sentence], role: Role, supersenses_only: bool) -> Counter[str]:
    counts = Counter(target.label(role) for sentence in sentences for target in sentence.targets)
    for label in list(counts):
        parts = label.split("|")
        if NO_LABEL in parts or (supersenses_only and not all(part[2:3].isalpha() for part in parts)):
            del counts[label]
    return counts
