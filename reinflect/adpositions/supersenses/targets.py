"""Targets, and the BIO tags that spell them."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from reinflect.errors import ReinflectError
from reinflect.validation import checked_value

Role = Literal["scene", "function", "construal"]
Construal = tuple[str, str]  # scene role, function

ROLES: tuple[Role, ...] = ("scene", "function", "construal")
PREFIX = "p."
NO_LABEL = "_"


@dataclass(frozen=True, order=True)
class Target:
    """An adposition or a case-marked word. `words` counts from 0, ascends, and may have gaps."""

    words: tuple[int, ...]
    scene: str
    function: str

    @property
    def construal(self) -> Construal:
        return self.scene, self.function

    def label(self, role: Role) -> str:
        return f"{self.scene}|{self.function}" if role == "construal" else getattr(self, role)


@dataclass(frozen=True)
class Sentence:
    words: tuple[str, ...]
    targets: tuple[Target, ...] = ()


def clean(word: str) -> str:
    """A word without the differences that nobody sees."""
    return unicodedata.normalize("NFC", word).replace("\ufeff", "").strip()


def checked_sentences(sentences: Any) -> Sequence[Sequence[str]]:
    """A string is a sequence too, and would be taken for a sentence of one word."""
    checked = checked_value("`sentences`", sentences, Sequence[str | Sequence[str]])
    if any(isinstance(words, str) for words in checked):
        raise ReinflectError("give each sentence as a list of words, not as one string")
    return checked


def bio_tags(sentence: Sentence, role: Role = "construal") -> list[str]:
    """B on a target's first word and I on its others, also beyond a gap."""
    tags = ["O"] * len(sentence.words)
    for target in sentence.targets:
        for word in target.words:
            tags[word] = f"{'B' if word == target.words[0] else 'I'}-{target.label(role)}"
    return tags


def spans(tags: Sequence[str]) -> list[tuple[int, int, str]]:
    """(start, end, label) as seqeval's default mode reads tags: an I that continues nothing opens a span."""
    found: list[tuple[int, int, str]] = []
    for index, tag in enumerate(tags):
        if tag == "O":
            continue
        label = tag[2:]
        if tag[0] == "I" and found and found[-1][1:] == (index, label):
            found[-1] = (found[-1][0], index + 1, label)
        else:
            found.append((index, index + 1, label))
    return found
