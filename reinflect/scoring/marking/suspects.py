"""Gold forms that `reinflect audit` suspects. A system that gives the suggested form may well be right."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from reinflect.corpus import words
from reinflect.corpus.left_out import LeftOut
from reinflect.errors import ReinflectError
from reinflect.files import PathLike, read_text
from reinflect.scoring.marking.matching import AnswerKey


@dataclass(frozen=True)
class Suspect:
    path: str
    lemma: str
    tags: str
    form: str
    suggestion: str
    score: float  # the log-odds that the form is wrong


class Suspects:
    def __init__(self, paths: Sequence[PathLike]):
        self._all = [suspect for path in paths for suspect in _read(path)]
        self._matched: set[Suspect] = set()

    def evidence(self, answers: AnswerKey) -> dict[tuple[int, str], str]:
        """By item and suggested form, for the items whose gold is likelier wrong than right."""
        if not self._all:
            return {}
        table = pd.DataFrame(self._all)
        forms, suggestions = (
            answers.rule.normal(words.column(table, name)).to_pylist() for name in ("form", "suggestion")
        )
        golds = answers.rule.normal(answers.forms).to_pylist()
        keys = answers.keys.codes[answers.kept].tolist()
        items = {row: item for item, row in enumerate(zip(keys, golds, strict=True))}
        found = {}
        for at, (suspect, key) in enumerate(zip(self._all, answers.keys.of(table).tolist(), strict=True)):
            if (item := items.get((key, forms[at]))) is not None:
                self._matched.add(suspect)
                if suspect.score > 0:
                    found[item, suggestions[at]] = f"audit suggests it too, with score {suspect.score:.1f}"
        return found

    def left_out(self) -> list[LeftOut]:
        """Once all data sets are judged."""
        unused = []
        for each in self._all:
            what = f"{each.path}, {each.lemma} {each.form} ({each.tags})"
            if each not in self._matched:
                unused.append(LeftOut(what, "this suspect is no gold item"))
            elif each.score <= 0:
                unused.append(LeftOut(what, "by its score, this suspect is likelier right than wrong"))
        return unused


def _read(path: PathLike) -> list[Suspect]:
    try:
        return [
            Suspect(
                str(path),
                score=float(row["score"]),
                **{key: str(row[key] or "") for key in ("lemma", "tags", "form", "suggestion")},
            )
            for row in json.loads(read_text(path))["suspects"]
        ]
    except ValueError, KeyError, TypeError, RecursionError:
        raise ReinflectError("is not what `reinflect audit GOLD --json` prints", path) from None
