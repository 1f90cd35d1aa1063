"""Wrong forms on which unlike systems agree: a sign that gold, not the systems, is at fault."""

import numpy as np

from reinflect.arrays import Flags, Integers

_FEWEST_UNLIKE_SYSTEMS = 3


def count_agreeing(
    systems: Integers, items: Integers, mistakes: Integers, correct: Flags, names: list[str]
) -> Integers:
    """For each distinct mistake, the number of unlike systems behind it if they are a consensus, else 0.

    The first three arguments have one entry for each wrong prediction. A consensus is an item that no
    system got right, and on which at least three, and over two thirds, of the unlike systems agree.
    """
    agreeing = np.zeros(mistakes.max(initial=-1) + 1, dtype=np.int64)
    if len(names) < _FEWEST_UNLIKE_SYSTEMS:
        return agreeing
    groups = _groups_of_alike(systems, mistakes, names)
    size = groups.max() + 1
    all_failed = (correct.sum(axis=0) == 0)[items]
    votes = np.unique(mistakes[all_failed] * size + groups[systems[all_failed]])
    agreeing += np.bincount(votes // size, minlength=len(agreeing))
    return np.where((agreeing >= _FEWEST_UNLIKE_SYSTEMS) & (3 * agreeing > 2 * size), agreeing, 0)


def _groups_of_alike(systems: Integers, mistakes: Integers, names: list[str]) -> Integers:
    """Seeds of one system are alike, and so are two systems that share most of their mistakes."""
    made = np.bincount(systems, minlength=len(names))
    own = np.split(mistakes[np.argsort(systems, kind="stable")], np.cumsum(made)[:-1])
    groups = np.arange(len(names))
    for system, name in enumerate(names):
        also_made = np.zeros(mistakes.max(initial=-1) + 1, dtype=bool)
        also_made[own[system]] = True
        shared = np.bincount(systems[also_made[mistakes]], minlength=len(names))
        alike = (2 * shared > made + made[system] - shared) | np.array([other == name for other in names])
        groups[np.isin(groups, groups[alike])] = groups[system]
    return np.unique(groups, return_inverse=True)[1]
