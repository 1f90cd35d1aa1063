"""The baseline: each word gets the tag that it has most often in training. It needs no torch."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from reinflect.adpositions.supersenses.targets import Sentence, Target, checked_sentences, clean

Tag = tuple[str, str, str]  # B or I, scene role, function


@dataclass(frozen=True)
class BaselineTagger:
    tags: Mapping[str, Tag]  # words that are mostly O are left out

    def tag(self, sentences: Sequence[Sequence[str]]) -> list[Sentence]:
        """Each sentence, given as its words, with the targets found in it."""
        sentences = checked_sentences(sentences)
        return [Sentence(tuple(words), self._targets(words)) for words in sentences]

    def _targets(self, words: Sequence[str]) -> tuple[Target, ...]:
        found: list[tuple[list[int], str, str]] = []
        for index, word in enumerate(words):
            if (tag := self.tags.get(_key(word))) is None:
                continue
            # The function belongs to the adposition as a whole, so its words must agree on that.
            if tag[0] == "I" and found and found[-1][0][-1] == index - 1 and found[-1][2] == tag[2]:
                found[-1][0].append(index)
            else:
                found.append(([index], *tag[1:]))
        return tuple(Target(tuple(members), scene, function) for members, scene, function in found)

    def write(self, folder: Path) -> dict[str, Any]:
        return {"system": "baseline", "tags": self.tags}


def fit_baseline(train: Sequence[Sentence]) -> BaselineTagger:
    """A tie goes to the tag that came first."""
    seen: dict[str, Counter[Tag | None]] = defaultdict(Counter)
    for sentence in train:
        tags = {
            word: ("B" if word == target.words[0] else "I", *target.construal)
            for target in sentence.targets
            for word in target.words
        }
        for index, word in enumerate(sentence.words):
            seen[_key(word)][tags.get(index)] += 1
    return BaselineTagger({word: tag for word, tags in seen.items() if (tag := tags.most_common(1)[0][0])})


def _key(word: str) -> str:
    return clean(word).lower()
