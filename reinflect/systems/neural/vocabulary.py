"""The symbols of a neural model. Units of words and features of tags are numbered apart."""

import base64
import io
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, chain, pairwise
from typing import Any

import numpy as np
import pandas as pd

from reinflect.morphology.alignment import align
from reinflect.morphology.patterns import code_points
from reinflect.systems.neural.cells import cells_of
from reinflect.systems.neural.settings import NeuralSettings
from reinflect.systems.rows import spread_sample

PAD, START, END = 0, 1, 2
FIRST_UNIT = 3
FIRST_FEATURE = 2  # after PAD and START

_STAND_INS = 64
_ROWS_FOR_STAND_INS = 3000
_WORDS_FOR_SUBWORDS = 50_000

Swaps = list[tuple[str, str]]


@dataclass(frozen=True)
class Vocabulary:
    units: list[str]
    features: list[str]
    languages: list[str]
    stand_ins: list[str]  # the characters that inflection leaves alone most reliably, best first
    subword_model: str = ""  # SentencePiece's, in base 64

    @property
    def unit_count(self) -> int:
        return FIRST_UNIT + len(self.units)

    @property
    def feature_count(self) -> int:
        return FIRST_FEATURE + len(self.features)

    @cached_property
    def _unit_ids(self) -> dict[str, int]:
        return {unit: number for number, unit in enumerate(self.units, FIRST_UNIT)}

    @cached_property
    def _feature_ids(self) -> dict[str, int]:
        return {feature: number for number, feature in enumerate(self.features, FIRST_FEATURE)}

    @cached_property
    def _characters(self) -> frozenset[str]:
        return frozenset(unit for unit in self.units if len(unit) == 1)

    @cached_property
    def _segmenter(self) -> Any:
        import sentencepiece

        return sentencepiece.SentencePieceProcessor(model_proto=base64.b64decode(self.subword_model))

    def pieces(self, words: Sequence[str]) -> list[list[str]]:
        """Subwords that join to exactly each word.

        Only SentencePiece's cuts are used, as its pieces cannot tell a space from its own `▁`.
        """
        cut = []
        for word, pieces in zip(words, self._segmenter.encode(list(words), out_type=str), strict=True):
            bounds = [0, *accumulate(map(len, pieces[:-1])), len(word)]
            cut.append([word[start:end] for start, end in pairwise(bounds)])
        return cut

    def encode(self, words: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
        """The unit numbers of all words end to end, and each word's length. Unknown units are PAD."""
        ids = self._unit_ids
        if not self.subword_model:
            which, points = pd.factorize(code_points("".join(words)))
            numbers = np.array([ids.get(chr(point), PAD) for point in points], np.int64)
            return numbers[which], np.fromiter(map(len, words), np.int64, len(words))
        spelled = [
            [unit for piece in pieces for unit in ([piece] if piece in ids else piece)]
            for pieces in self.pieces(words)
        ]
        flat = np.array([ids.get(unit, PAD) for unit in chain.from_iterable(spelled)], np.int64)
        return flat, np.fromiter(map(len, spelled), np.int64, len(spelled))

    def decode(self, rows: Iterable[Sequence[int]]) -> list[str]:
        spelling = [""] * FIRST_UNIT + self.units
        return ["".join([spelling[number] for number in row]) for row in rows]

    def encode_features(self, features: Iterable[str]) -> list[int]:
        """Features that training never saw say nothing to the model, and are left out."""
        return [self._feature_ids[feature] for feature in features if feature in self._feature_ids]

    def encode_languages(self, rows: pd.DataFrame) -> np.ndarray:
        return pd.Index(self.languages).get_indexer(rows["language"])

    def disguise(self, lemma: str) -> tuple[str, Swaps]:
        """Replace each character that training never saw by a stand-in that the model will copy."""
        if self._characters.issuperset(lemma):
            return lemma, []
        free = [character for character in self.stand_ins if character not in lemma] or self.stand_ins
        unseen = dict.fromkeys(character for character in lemma if character not in self._characters)
        stand_in = {character: free[index % len(free)] for index, character in enumerate(unseen)}
        used = set(stand_in.values())
        disguised = "".join(stand_in.get(character, character) for character in lemma)
        return disguised, [pair for pair in zip(disguised, lemma, strict=True) if pair[0] in used]


def reveal(form: str, swaps: Swaps) -> str:
    """Undo `disguise` in a predicted form: the nth copy of a stand-in is the nth character it hid."""
    if not swaps:
        return form
    hidden: dict[str, list[str]] = {}
    for stand_in, character in reversed(swaps):
        hidden.setdefault(stand_in, []).append(character)
    revealed = []
    for character in form:
        waiting = hidden.get(character, [character])
        revealed.append(waiting.pop() if len(waiting) > 1 else waiting[0])  # the last serves any repeats
    return "".join(revealed)


def build_vocabulary(rows: pd.DataFrame, settings: NeuralSettings, parent: Vocabulary | None) -> Vocabulary:
    """The vocabulary of training rows. A parent's symbols keep their numbers, for fine-tuning."""
    words = sorted({*rows["lemma"].tolist(), *rows["form"].tolist()})
    units = set("".join(words))
    old = parent or Vocabulary([], [], [], [])
    subword_model = old.subword_model
    if settings.units == "subword":
        subword_model = subword_model or _train_subwords(words, len(units) + settings.subwords)
        units.update(*Vocabulary([], [], [], [], subword_model).pieces(words))
    return Vocabulary(
        _extended(old.units, units),
        _extended(old.features, set().union(*cells_of(rows, settings)[1])),
        _extended(old.languages, set(rows["language"].unique())),
        _stand_ins(spread_sample(rows, _ROWS_FOR_STAND_INS)),
        subword_model,
    )


def _extended(old: list[str], new: set[str]) -> list[str]:
    return old + sorted(new.difference(old))


def _stand_ins(rows: pd.DataFrame) -> list[str]:
    kept: Counter[str] = Counter()
    lemmas, forms = rows["lemma"].tolist(), rows["form"].tolist()
    for lemma, form in zip(lemmas, forms, strict=True):
        for start, _, length in align(lemma, form):
            kept.update(lemma[start : start + length])
    seen = Counter("".join(lemmas + forms))
    # The added count keeps a character met once or twice, and so barely learnt, from coming first.
    ranked = sorted(seen, key=lambda each: (not each.isalpha(), -kept[each] / (seen[each] + 10), each))
    return ranked[:_STAND_INS]


def _train_subwords(words: list[str], size: int) -> str:
    import sentencepiece

    model = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(words[:: 1 + len(words) // _WORDS_FOR_SUBWORDS]),
        model_writer=model,
        vocab_size=size + 4,  # its own three special pieces, and its space
        hard_vocab_limit=False,
        character_coverage=1.0,
        normalization_rule_name="identity",
        add_dummy_prefix=False,
        remove_extra_whitespaces=False,
        num_threads=1,
        minloglevel=2,
    )
    return base64.b64encode(model.getvalue()).decode()
