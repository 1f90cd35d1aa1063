"""Scoring files of predictions against gold."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from reinflect.adpositions.folders import Paths, as_paths, corpus_name
from reinflect.adpositions.supersenses.conllulex import Block, read_labelled
from reinflect.adpositions.supersenses.corpora import (
    find_files,
    read_annotated,
    require_targets,
    splits_in,
    unread_files,
)
from reinflect.adpositions.supersenses.span_scores import Gain, SpanScore, gain, score, tally
from reinflect.adpositions.supersenses.targets import ROLES, Role, Sentence, clean
from reinflect.corpus.left_out import LeftOut, announce, as_json
from reinflect.errors import ReinflectError
from reinflect.files import PathLike
from reinflect.progress import log
from reinflect.scoring.statistics import SAMPLES
from reinflect.validation import RandomSeed, check_arguments
from reinflect.version import __version__


@dataclass(frozen=True)
class RoleScores:
    overall: SpanScore
    labels: dict[str, SpanScore]  # commonest in gold first
    against: Gain | None

    def label_table(self) -> pd.DataFrame:
        return pd.DataFrame.from_dict({label: asdict(each) for label, each in self.labels.items()}, "index")

    def to_json(self) -> dict[str, Any]:
        labels = {label: asdict(each) for label, each in self.labels.items()}
        against = {"against": asdict(self.against)} if self.against else {}
        return {**asdict(self.overall), **against, "labels": labels}


ByRole = dict[Role, RoleScores]


@dataclass(frozen=True)
class SupersenseScores:
    signature: str
    roles: ByRole  # of all sentences together
    corpora: dict[str, ByRole]
    left_out: list[LeftOut]

    def to_json(self) -> dict[str, Any]:
        corpora = {name: _roles_json(roles) for name, roles in self.corpora.items()}
        several = {"corpora": corpora} if len(corpora) > 1 else {}
        return {
            "signature": self.signature,
            **_roles_json(self.roles),
            **several,
            "left_out": as_json(self.left_out),
        }


def _roles_json(roles: ByRole) -> dict[str, Any]:
    return {role: scores.to_json() for role, scores in roles.items()}


@dataclass(frozen=True)
class _Corpus:
    gold: list[Sentence]
    predicted: list[Sentence]
    other: list[Sentence]
    train: list[Sentence]


@check_arguments
def evaluate(
    gold: PathLike,
    predictions: PathLike,
    *,
    against: PathLike | None = None,
    train: Paths = (),
    seed: RandomSeed = 0,
    encoding: str = "utf-8",
) -> SupersenseScores:
    """Score a file or a folder of predictions, and compare it with the system `against`.

    The comparison ranks labels by their frequency in `train`, or without it in gold.
    """
    if train and against is None:
        raise ReinflectError("`train` only ranks the labels of a comparison; add `against`, or drop it")
    given = [*as_paths([gold, predictions, against or gold]), *as_paths(train)]
    if Path(predictions).is_dir() and not Path(gold).is_dir():
        predictions = _partner(Path(gold), predictions)
    files = find_files(predictions)
    corpora, used = {}, []
    for file in files:
        gold_file = _partner(file, gold)
        if (name := corpus_name(gold_file)) in corpora:
            raise ReinflectError(f"holds two files for the corpus {name}; keep one split in it", predictions)
        if len(files) > 1 and not all(Path(path).is_dir() for path in (gold, against or gold)):
            raise ReinflectError("holds several corpora, so `against` must be a folder too", predictions)
        blocks = read_labelled(gold_file, encoding)
        sentences = [block.sentence for block in blocks]
        require_targets(sentences, gold_file)
        train_files = find_files(train, "train")
        own_train = [path for path in train_files if corpus_name(path) == name] or train_files
        other = [] if against is None else [_partner(gold_file, against)]
        used += [file, gold_file, *other, *own_train]
        corpora[name] = _Corpus(
            sentences,
            _read_matching(file, blocks, gold_file, encoding),
            _read_matching(other[0], blocks, gold_file, encoding) if other else [],
            [sentence for path in own_train for sentence in read_annotated(path, encoding)],
        )
    left_out = unread_files(given, used)
    announce(left_out)
    each = {name: _scores([corpus], seed) for name, corpus in corpora.items()}
    together = _scores(list(corpora.values()), seed) if len(each) > 1 else next(iter(each.values()))
    signature = f"reinflect:{__version__}|spans:bio|bootstrap:{SAMPLES}|seed:{seed}"
    return SupersenseScores(signature, together, each, left_out)


def _scores(corpora: Sequence[_Corpus], seed: int) -> ByRole:
    gold, predicted, other, train = (
        [sentence for corpus in corpora for sentence in getattr(corpus, part)]
        for part in ("gold", "predicted", "other", "train")
    )
    roles = {}
    for role in ROLES:
        spans = tally(gold, predicted, role)
        in_gold = spans.gold_frequencies()
        in_train = Counter(target.label(role) for sentence in train for target in sentence.targets)
        labels = sorted(spans.rows, key=lambda label: (-in_gold.get(label, 0), label))
        roles[role] = RoleScores(
            score(spans, seed=seed),
            {label: score(spans, label, seed) for label in labels},
            gain(spans, tally(gold, other, role), in_train or None, seed) if other else None,
        )
    return roles


def _partner(file: Path, where: PathLike) -> Path:
    """`where` itself, or its file of the same corpus and split as `file`. No split means test."""
    if not Path(where).is_dir():
        return Path(where)
    if not file.exists():
        raise ReinflectError("does not exist", file)
    name, split = corpus_name(file), splits_in(file) or {"test"}
    same = [path for path in find_files(where) if corpus_name(path) == name]
    fitting = [path for path in same if (splits_in(path) or {"test"}) == split]
    fitting = fitting or [path for path in same if not splits_in(path)]
    if len(fitting) != 1:
        found = " and ".join(path.name for path in fitting) or "no file"
        raise ReinflectError(f"has {found} for the corpus and split of {file.name}; name one file", where)
    return fitting[0]


def _read_matching(path: Path, gold: Sequence[Block], gold_path: Path, encoding: str) -> list[Sentence]:
    blocks = read_labelled(path, encoding)
    for found, wanted in zip(blocks, gold, strict=False):
        ours, theirs = found.sentence.words, wanted.sentence.words
        if ours != theirs and (difference := _difference(ours, theirs)):
            raise ReinflectError(
                f"this sentence is not the one at {gold_path}:{wanted.line}: {difference}. "
                "Predict on gold's own words, in its order",
                path,
                found.line,
            )
    if len(blocks) != len(gold):
        raise ReinflectError(f"has {len(blocks):,} sentences, and {gold_path} has {len(gold):,}", path)
    if not any(block.sentence.targets for block in blocks):
        log.warning("%s has no targets in column 14, so its F1 is 0", path)
    return [block.sentence for block in blocks]


def _difference(ours: Sequence[str], theirs: Sequence[str]) -> str:
    for number, (our, their) in enumerate(zip(ours, theirs, strict=False), 1):
        if clean(our) != clean(their):
            return f"word {number} is {our[:40]!r}, not {their[:40]!r}"
    return "" if len(ours) == len(theirs) else f"it has {len(ours)} words, not {len(theirs)}"
