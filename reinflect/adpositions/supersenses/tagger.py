"""A fine-tuned encoder that finds targets and labels them."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file
from torch import Tensor

from reinflect.adpositions.supersenses.classifier import BEGIN, INSIDE, OUTSIDE, WordClassifier
from reinflect.adpositions.supersenses.encoders import open_encoder, quiet_transformers, window_limit
from reinflect.adpositions.supersenses.pieces import Window, length_buckets, make_windows
from reinflect.adpositions.supersenses.targets import Construal, Sentence, Target, checked_sentences
from reinflect.errors import ReinflectError
from reinflect.progress import progress
from reinflect.systems.neural.device import choose_device, fast_dtype

ENCODER_FOLDER, HEAD_FILE = "encoder", "head.safetensors"
PIECES_PER_BATCH = 1024
SENTENCES_AT_ONCE = 2000
MAX_GAP = 8  # words between two parts of a target


@dataclass(frozen=True)
class EncoderTagger:
    classifier: WordClassifier
    tokenizer: Any
    construals: Sequence[Construal]

    def windows(self, sentences: Sequence[Sequence[str]]) -> list[Window]:
        return make_windows(self.tokenizer, sentences, window_limit(self.classifier.encoder, self.tokenizer))

    def tag(self, sentences: Sequence[Sequence[str]]) -> list[Sentence]:
        """Each sentence, given as its words, with the targets found in it."""
        sentences = checked_sentences(sentences)
        tagged: list[Sentence] = []
        with progress("Tagging", len(sentences)) as update:
            for start in range(0, len(sentences), SENTENCES_AT_ONCE):
                part = sentences[start : start + SENTENCES_AT_ONCE]
                tagged += self.tag_windows(part, self.windows(part))
                update(len(tagged))
        return tagged

    @torch.inference_mode()
    def tag_windows(
        self,
        sentences: Sequence[Sequence[str]],
        windows: Sequence[Window],
        lower: Sequence[Tensor] | None = None,
    ) -> list[Sentence]:
        self.classifier.eval()
        marked: list[list[Mark]] = [[] for _ in sentences]
        for batch in length_buckets(windows, PIECES_PER_BATCH):
            chosen = [windows[index] for index in batch]
            letters, labels = self.classifier(chosen, lower and [lower[index] for index in batch])
            places = [(window.sentence, word) for window in chosen for word in window.words]
            letters = letters.softmax(1).cpu()
            rows = (letters[:, OUTSIDE] < 0.5).nonzero().flatten().tolist()
            for row, scores in zip(rows, labels[rows].log_softmax(1).cpu().numpy(), strict=True):
                sentence, word = places[row]
                marked[sentence].append(Mark(word, bool(letters[row, INSIDE] > letters[row, BEGIN]), scores))
        return [
            Sentence(tuple(words), join_marks(marks, self.construals))
            for words, marks in zip(sentences, marked, strict=True)
        ]

    def write(self, folder: Path) -> dict[str, Any]:
        with quiet_transformers():
            self.classifier.encoder.save_pretrained(folder / ENCODER_FOLDER)
            self.tokenizer.save_pretrained(folder / ENCODER_FOLDER)
        save_file(self.classifier.head.state_dict(), folder / HEAD_FILE)
        return {"system": "encoder", "construals": self.construals}


def read_tagger(folder: Path, construals: Sequence[Construal], device_name: str) -> EncoderTagger:
    if not (folder / ENCODER_FOLDER).is_dir():  # or the path would be looked up as a name on the hub
        raise ReinflectError(f"lacks its folder {ENCODER_FOLDER}; copy the whole model", folder)
    device = choose_device(device_name)
    encoder, tokenizer = open_encoder(folder / ENCODER_FOLDER, device)
    # Casting once spares autocast from doing it for every batch.
    for module in encoder.modules():
        if isinstance(module, torch.nn.Linear):
            module.to(fast_dtype(device))
    classifier = WordClassifier(encoder, construals)
    try:
        classifier.head.load_state_dict(load_file(folder / HEAD_FILE))
    except OSError, RuntimeError, SafetensorError:
        raise ReinflectError("is missing, damaged or from another model", folder / HEAD_FILE) from None
    return EncoderTagger(classifier.to(device), tokenizer, construals)


@dataclass(frozen=True)
class Mark:
    """A word that belongs to some target."""

    word: int
    continues: bool
    scores: NDArray[np.float32]  # log probability of each construal


def join_marks(marks: Sequence[Mark], construals: Sequence[Construal]) -> tuple[Target, ...]:
    """An I joins the nearby target that agrees with it best, and a target's words share one label."""
    words: list[list[int]] = []
    scores: list[NDArray[np.float32]] = []
    for mark in sorted(marks, key=lambda mark: mark.word):
        recent = range(len(words) - 1, max(len(words) - MAX_GAP, 0) - 1, -1) if mark.continues else ()
        near = [index for index in recent if mark.word - words[index][-1] <= MAX_GAP + 1]
        if near:
            best = max(near, key=lambda index: (scores[index] - scores[index].max() + mark.scores).max())
            words[best].append(mark.word)
            scores[best] = scores[best] + mark.scores
        else:
            words.append([mark.word])
            scores.append(mark.scores)
    return tuple(
        Target(tuple(members), *construals[int(total.argmax())])
        for members, total in zip(words, scores, strict=True)
    )
