"""Fine-tuning an encoder, and keeping the epoch that does best on dev."""

import random
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import fmean

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from reinflect.adpositions.supersenses.classifier import BEGIN, INSIDE, OUTSIDE, WordClassifier
from reinflect.adpositions.supersenses.encoders import open_encoder
from reinflect.adpositions.supersenses.hyperparameters import (
    Hyperparameters,
    default_learning_rate,
    rate_factor,
)
from reinflect.adpositions.supersenses.pieces import Window, length_buckets
from reinflect.adpositions.supersenses.span_scores import dev_f1
from reinflect.adpositions.supersenses.tagger import PIECES_PER_BATCH, EncoderTagger
from reinflect.adpositions.supersenses.targets import Construal, Sentence
from reinflect.errors import ReinflectError
from reinflect.progress import log, progress
from reinflect.systems.neural.device import choose_device

MAX_KEPT_STATE_BYTES = 4_000_000_000
HEAD_RATE = 10  # the head starts from nothing, so it learns faster than the encoder
IGNORED = -100


class Diverged(ReinflectError):
    """The loss stopped being a number."""


@dataclass(frozen=True)
class Epoch:
    number: int
    loss: float
    dev: dict[str, dict[str, float]]  # corpus, role: F1
    cpu_seconds: float  # since training began

    @property
    def score(self) -> float:
        """Mean of scene and function F1. Every dev corpus counts the same."""
        return fmean(f1 for roles in self.dev.values() for f1 in roles.values())


@dataclass(frozen=True)
class History:
    settings: Hyperparameters  # with the learning rate and the warm-up filled in
    epochs: list[Epoch]

    @property
    def best(self) -> Epoch:
        # A tie goes to the later epoch: F1 stays at 0 while a small model is still learning.
        return max(reversed(self.epochs), key=lambda epoch: epoch.score)


@dataclass(frozen=True)
class _Encoded:
    sentences: Sequence[Sentence]
    windows: list[Window]
    lower: list[Tensor] | None


def fine_tune(
    train: Sequence[Sentence],
    dev: Mapping[str, Sequence[Sentence]],
    settings: Hyperparameters,
    device: str = "auto",
    go_on: Callable[[Epoch], bool] = lambda _: True,
) -> tuple[EncoderTagger, History]:
    """Train until the last epoch, or until `go_on` says no."""
    started = time.process_time()
    torch.manual_seed(settings.seed)
    tagger = _new_tagger(train, settings, choose_device(device))
    classifier = tagger.classifier
    data = _encode(tagger, train)
    held_out = {name: _encode(tagger, sentences) for name, sentences in dev.items()}
    answers = _answers(data, tagger.construals)

    rng = random.Random(settings.seed)
    budget = round(settings.batch_size * fmean(len(window.pieces) for window in data.windows))
    steps_per_epoch = len(length_buckets(data.windows, budget))
    total = settings.epochs * steps_per_epoch
    settings = _filled_in(settings, classifier, total)
    optimizer, schedule = _optimizer(classifier, settings, total)
    learning = [parameter for parameter in classifier.parameters() if parameter.requires_grad]
    # One divisor for all batches, so that a word weighs the same in whichever it falls.
    words_per_batch = sum(len(sentence.words) for sentence in train) / steps_per_epoch

    history, kept = History(settings, []), []
    with progress("Training", total) as update:
        for number in range(1, settings.epochs + 1):
            classifier.train()
            losses = []
            for batch in length_buckets(data.windows, budget, rng):
                loss = _loss(classifier, data, answers, batch) / words_per_batch
                if not loss.isfinite():
                    raise Diverged(f"training diverged in epoch {number}; lower `learning_rate`")
                loss.backward()
                torch.nn.utils.clip_grad_norm_(learning, 1.0, foreach=True)
                optimizer.step()
                schedule.step()
                optimizer.zero_grad()
                losses.append(loss.item())
                update(schedule.last_epoch, f"epoch {number}")
            scores = {name: _dev_scores(tagger, encoded) for name, encoded in held_out.items()}
            epoch = Epoch(number, fmean(losses), scores, time.process_time() - started)
            history.epochs.append(epoch)
            log.info("Epoch %d: loss %.3f, dev F1 %.1f", number, epoch.loss, epoch.score)
            if history.best is epoch:
                kept = [parameter.detach().to("cpu", copy=True) for parameter in learning]
            if not go_on(epoch):
                break
    for parameter, value in zip(learning, kept, strict=True):
        parameter.data.copy_(value)
    return tagger, history


def _new_tagger(train: Sequence[Sentence], settings: Hyperparameters, device: torch.device) -> EncoderTagger:
    construals = sorted({target.construal for sentence in train for target in sentence.targets})
    encoder, tokenizer = open_encoder(settings.encoder, device)
    classifier = WordClassifier(encoder, construals).to(device)
    if not settings.tune_embeddings:
        classifier.freeze(settings.freeze)
    return EncoderTagger(classifier, tokenizer, construals)


def _encode(tagger: EncoderTagger, sentences: Sequence[Sentence]) -> _Encoded:
    classifier = tagger.classifier
    windows = tagger.windows([sentence.words for sentence in sentences])
    size = 4 * classifier.encoder.config.hidden_size * sum(len(window.pieces) for window in windows)
    if not classifier.can_skip_lower or size > MAX_KEPT_STATE_BYTES:
        return _Encoded(sentences, windows, None)
    lower: dict[int, Tensor] = {}
    with progress("Running the frozen layers", len(windows)) as update:
        for batch in length_buckets(windows, PIECES_PER_BATCH):
            lower.update(
                zip(batch, classifier.lower_states([windows[index] for index in batch]), strict=True)
            )
            update(len(lower))
    return _Encoded(sentences, windows, [lower[index] for index in range(len(windows))])


def _answers(data: _Encoded, construals: Sequence[Construal]) -> list[Tensor]:
    """For each window, the letter and the construal of its words, [words, 2]."""
    number_of = {construal: number for number, construal in enumerate(construals)}
    tags = []
    for sentence in data.sentences:
        rows = [(OUTSIDE, IGNORED)] * len(sentence.words)
        for target in sentence.targets:
            for word in target.words:
                rows[word] = BEGIN if word == target.words[0] else INSIDE, number_of[target.construal]
        tags.append(rows)
    return [
        torch.tensor(tags[window.sentence][window.words.start : window.words.stop]) for window in data.windows
    ]


def _filled_in(settings: Hyperparameters, classifier: WordClassifier, steps: int) -> Hyperparameters:
    config = classifier.encoder.config
    rate = settings.learning_rate or default_learning_rate(config.num_hidden_layers, config.hidden_size)
    warmup = steps // 10 if settings.warmup_steps is None else settings.warmup_steps
    return replace(settings, learning_rate=rate, warmup_steps=warmup)


def _optimizer(
    classifier: WordClassifier, settings: Hyperparameters, steps: int
) -> tuple[torch.optim.Optimizer, torch.optim.lr_scheduler.LambdaLR]:
    groups = [
        {
            "params": [
                each for each in part.parameters() if each.requires_grad and (each.ndim > 1) == matrices
            ],
            "lr": factor * (settings.learning_rate or 0),
            "weight_decay": settings.weight_decay if matrices else 0.0,
        }
        for part, factor in ((classifier.encoder, 1), (classifier.head, HEAD_RATE))
        for matrices in (True, False)
    ]
    optimizer = torch.optim.AdamW(groups, fused=True)
    return optimizer, torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: rate_factor(settings.schedule, step, settings.warmup_steps or 0, steps)
    )


def _loss(classifier: WordClassifier, data: _Encoded, answers: list[Tensor], batch: list[int]) -> Tensor:
    """The negative log probability of the batch's joint BIO tags."""
    windows = [data.windows[index] for index in batch]
    logits = classifier(windows, data.lower and [data.lower[index] for index in batch])
    letters, construals = torch.cat([answers[index] for index in batch]).to(classifier.device).unbind(1)
    return cross_entropy(logits[0], letters, reduction="sum") + cross_entropy(
        logits[1], construals, reduction="sum", ignore_index=IGNORED
    )


def _dev_scores(tagger: EncoderTagger, dev: _Encoded) -> dict[str, float]:
    predicted = tagger.tag_windows([sentence.words for sentence in dev.sentences], dev.windows, dev.lower)
    return dev_f1(dev.sentences, predicted)
