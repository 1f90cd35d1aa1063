"""Exponential-family PCA (Collins, Dasgupta and Schapire 2001) for yes-or-no data with gaps."""

import numpy as np
from scipy.optimize import minimize
from scipy.sparse.linalg import svds
from scipy.special import expit, logit

from reinflect.arrays import Flags, Floats

# Without a penalty, rows that a line separates would run off to infinity.
_PENALTY = 2.0
_MAX_STEPS = 200


def bernoulli_pca(present: Flags, known: Flags, components: int = 2) -> Floats:
    """Each row's coordinates, such that a cell's log-odds is linear in them. The widest axis is first."""
    rows, columns = present.shape
    share = ((present & known).sum(axis=0) + 0.5) / (known.sum(axis=0) + 1)
    centred = np.where(known, present - share, 0)
    # The padding lets a table with very few rows or columns through the truncated decomposition.
    left, sizes, right = svds(np.pad(centred, (0, components)) + 1e-9, components, random_state=0)
    start = [left[:rows] * np.sqrt(sizes), right[:, :columns].T * np.sqrt(sizes), logit(share)]

    def unpack(flat: Floats) -> tuple[Floats, Floats, Floats]:
        points, loadings, bias = np.split(flat, [rows * components, (rows + columns) * components])
        return points.reshape(rows, -1), loadings.reshape(columns, -1), bias

    def loss_and_gradient(flat: Floats) -> tuple[float, Floats]:
        points, loadings, bias = unpack(flat)
        odds = points @ loadings.T + bias
        loss = np.logaddexp(0, np.where(present, -odds, odds)).sum(where=known)
        error = np.where(known, expit(odds) - present, 0)
        parts = [
            error @ loadings + _PENALTY * points,
            error.T @ points + _PENALTY * loadings,
            error.sum(axis=0),
        ]
        penalty = _PENALTY / 2 * (np.square(points).sum() + np.square(loadings).sum())
        return loss + penalty, np.concatenate([part.ravel() for part in parts])

    flat = np.concatenate([part.ravel() for part in start])
    fit = minimize(
        loss_and_gradient, flat, jac=True, method="L-BFGS-B", options={"maxiter": _MAX_STEPS, "ftol": 1e-6}
    )
    points, loadings, _ = unpack(fit.x)
    # Any rotation fits as well, so turn to the principal axes of the fitted log-odds.
    points = (points - points.mean(axis=0)) @ np.linalg.qr(loadings).R.T
    points = points @ np.linalg.svd(points, full_matrices=False)[2].T
    points = np.pad(points, ((0, 0), (0, components - points.shape[1])))
    return points * np.sign(points[np.abs(points).argmax(axis=0), np.arange(components)]) / np.sqrt(columns)
