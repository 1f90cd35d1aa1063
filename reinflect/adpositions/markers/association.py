"""Fisher's exact test on many 2x2 tables at once, in log space."""

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse
from scipy.special import gammaln

from reinflect.arrays import Floats

# The paper's threshold: p < 1e-6.
SIGNIFICANT = float(-np.log(1e-6))
_TERMS_AT_ONCE = np.arange(12.0)


def association(both: ArrayLike, first: ArrayLike, second: ArrayLike, total: ArrayLike) -> Floats:
    """-log p that sets of sizes `first` and `second`, out of `total`, share `both` members or more.

    An overlap no larger than chance scores 0. Real p-values here go far below the smallest float.
    """
    a, rows, columns, n = np.broadcast_arrays(*(np.asarray(x, float) for x in (both, first, second, total)))
    scores = np.zeros(a.shape)
    above = a * n > rows * columns
    a, rows, columns, n = a[above], rows[above], columns[above], n[above]
    b, c = rows - a, columns - a
    d = n - rows - c
    margins = gammaln(np.array([rows, n - rows, columns, n - columns]) + 1).sum(axis=0)
    log_table = margins - gammaln(np.array([a, b, c, d, n]) + 1).sum(axis=0)
    # Each more extreme table's probability is a simple multiple of the one before it.
    tail, term = np.ones(len(a)), np.ones(len(a))
    live, step = np.arange(len(a)), _TERMS_AT_ONCE[:, None]
    while len(live):
        ratios = (b[live] - step) * (c[live] - step) / ((a[live] + step + 1) * (d[live] + step + 1))
        terms = term[live] * np.cumprod(ratios, axis=0)
        tail[live] += terms.sum(axis=0)
        term[live] = terms[-1]
        live, step = live[terms[-1] > 1e-10], step + len(step)
    scores[above] = -log_table - np.log(tail)
    return scores


def incidence(rows: ArrayLike, columns: ArrayLike, shape: tuple[int, int]) -> sparse.csr_array:
    """A matrix with a 1 wherever a (row, column) pair occurs at least once."""
    cells = np.asarray(rows, np.int32), np.asarray(columns, np.int32)
    return sparse.csr_array((np.ones(len(cells[0]), bool), cells), shape=shape).astype(np.int32)


def row_of(matrix: sparse.csr_array, row: int) -> NDArray[np.int32]:
    """The columns that are set in one row."""
    return matrix.indices[matrix.indptr[row] : matrix.indptr[row + 1]]
