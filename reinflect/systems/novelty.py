"""Telling a user that rows ask for something that a model was never trained on."""

from collections.abc import Mapping

import pandas as pd

from reinflect.corpus.tags import canonical, features, matching_bundles
from reinflect.progress import log

_EXAMPLES = 5


def warn_of_new_tags(tags: pd.Series, bundles: Mapping[str, list[str]], language: str) -> None:
    """`bundles` are those of training, by language."""
    trained = matching_bundles(tags.unique(), bundles[language])
    new = {each: count for each, count in tags.value_counts().items() if each not in trained}
    if not new:
        return
    seen = {name for own in bundles.values() for bundle in own for name in features(canonical(bundle))}
    strange = {each: [name for name in features(canonical(each)) if name not in seen] for each in new}
    if rows := sum(count for each, count in new.items() if strange[each]):
        names = list(dict.fromkeys(name for each in strange.values() for name in each))
        log.warning("%d of %d rows have a feature that training lacked: %s", rows, len(tags), _listed(names))
    if recombined := [each for each in new if not strange[each]]:
        rows = sum(new[each] for each in recombined)
        log.warning(
            "%d of %d rows have a bundle that training lacked: %s", rows, len(tags), _listed(recombined)
        )


def _listed(names: list[str]) -> str:
    return ", ".join(names[:_EXAMPLES]) + (", ..." if len(names) > _EXAMPLES else "")
