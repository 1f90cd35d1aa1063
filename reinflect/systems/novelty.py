"""Telling a user that rows ask for something that a model was never trained on."""

from collections.abc import Iterable, Mapping

import pandas as pd

from reinflect.corpus.tags import canonical, matching_bundles, qualified_features
from reinflect.progress import log

_EXAMPLES = 5


def warn_of_new_tags(tags: pd.Series, bundles: Mapping[str, list[str]], language: str) -> None:
    """`bundles` are those of training, by language."""
    trained = matching_bundles(tags.unique(), bundles[language])
    new = {each: count for each, count in tags.value_counts().items() if each not in trained}
    if not new:
        return
    strange = unseen_features(new, [bundle for own in bundles.values() for bundle in own])
    if rows := sum(count for each, count in new.items() if strange[each]):
        names = list(dict.fromkeys(name for each in strange.values() for name in each))
        log.warning("%d of %d rows have a feature that training lacked: %s", rows, len(tags), _listed(names))
    if recombined := [each for each in new if not strange[each]]:
        rows = sum(new[each] for each in recombined)
        log.warning(
            "%d of %d rows have a bundle that training lacked: %s", rows, len(tags), _listed(recombined)
        )


def unseen_features(asked: Iterable[str], trained: Iterable[str]) -> dict[str, list[str]]:
    """For each asked bundle, its features that no trained one has."""
    seen = {name for bundle in trained for name in qualified_features(canonical(bundle))}
    return {
        each: [name for name in qualified_features(canonical(each)) if name not in seen] for each in asked
    }


def _listed(names: list[str]) -> str:
    return ", ".join(names[:_EXAMPLES]) + (", ..." if len(names) > _EXAMPLES else "")
