"""One training step: assemble a batch on the device, take its loss, update. It never waits on the device."""

import numpy as np
import pandas as pd
import torch
from torch import Tensor

from reinflect.progress import log
from reinflect.systems.neural.examples import make_examples
from reinflect.systems.neural.known_forms import NONE, index_known_forms
from reinflect.systems.neural.lanes import drawing_from, side_by_side
from reinflect.systems.neural.levels import COMPILATION, GRAPHS, Level, dtype_of
from reinflect.systems.neural.networks.network import Start, build_network
from reinflect.systems.neural.settings import NeuralSettings
from reinflect.systems.neural.training.graphs import Graphs
from reinflect.systems.neural.training.hallucinating import make_hallucinator
from reinflect.systems.neural.training.made_up import made_up_rows, with_spliced_rows
from reinflect.systems.neural.training.optimizer import Optimizer, learning_rate
from reinflect.systems.neural.training.sampling import (
    ROUND_STEPS,
    Part,
    Sampler,
    Shape,
    in_parts,
    initial_difficulty,
)
from reinflect.systems.neural.vocabulary import END, PAD, Vocabulary, build_vocabulary


class Trainer:
    def __init__(
        self,
        real_rows: pd.DataFrame,
        settings: NeuralSettings,
        device: torch.device,
        level: Level,
        seed: int,
        start: Start | None = None,
    ):
        self.settings, self.device, self.seed = settings, device, seed
        paradigms = with_spliced_rows(real_rows, settings, seed)
        rows = pd.concat([paradigms, made_up_rows(real_rows, settings, seed)], ignore_index=True)
        self.vocabulary = vocabulary = build_vocabulary(rows, settings, start.symbols if start else None)
        network = build_network(settings, vocabulary, settings.members, seed)
        if start is not None:
            start.initialise(network, vocabulary)
        # A GPU takes all members in one product. On a CPU each has a lane, whether or not it has a core.
        apart = not next(network.to(device).parameters()).is_cuda and settings.members > 1
        self.optimizer = Optimizer(network.train(), dtype_of(level), apart)
        self.lane_count = len(self.optimizer.networks)
        self._generators = [torch.Generator() if apart else None for _ in range(self.lane_count)]
        if COMPILATION in level:
            torch.compiler.reset()  # or earlier jobs of this process would use up the allowed recompilations
            for each in self.optimizer.networks:
                each.compile_layers()

        aligned = bool(settings.hallucination_share) or settings.reads_alignment
        self.examples = make_examples(rows, vocabulary, settings, device, aligned)
        self.hallucinator = None
        if settings.hallucination_share:
            self.hallucinator = make_hallucinator(rows, self.examples, vocabulary, settings)
        self.sampler = Sampler(
            self.examples,
            _known_forms(rows, paradigms, settings),
            vocabulary.encode_languages(rows),
            settings,
            seed,
            distinct_rows=len(real_rows) // 2 if settings.splicing_share else len(rows),
            length_multiple=4 if device.type == "cuda" else 2,
        )
        self.difficulty = None
        if settings.curriculum_steps:
            self.difficulty = torch.tensor(initial_difficulty(rows), dtype=torch.float32, device=device)
        self._smoothing = _smoothing_targets(rows, vocabulary, settings).to(device)

        batch = self.sampler.batch_size
        # Batches differ in length, so dividing by their own size would favour short words.
        self._units_in_batch = batch * float(self.examples.lengths[2].mean())
        self._steps_in_epoch = len(rows) / batch
        self._backwards = torch.arange(settings.members, device=device) >= settings.ensemble
        self._picks = torch.zeros(
            settings.members, batch, 1 + settings.known_forms, dtype=torch.long, device=device
        )
        self._forcing = torch.ones((), device=device)
        self._loss = torch.zeros(self.lane_count, device=device)
        self._steps_in_loss = 0
        self._graphs = Graphs(device) if GRAPHS in level else None
        self._rows_at_once = batch

    def state(self) -> dict[str, Tensor]:
        """All that changes in training. Randomness needs no state: each round seeds it afresh."""
        return self.optimizer.state() | ({} if self.difficulty is None else {"difficulty": self.difficulty})

    def step(self, number: int) -> None:
        """Take step `number`, counted from 0. Steps come in order, from the start of a round."""
        round_, index = divmod(number, ROUND_STEPS)
        if index == 0:
            plan = self.sampler.plan(
                round_, None if self.difficulty is None else self.difficulty.cpu().numpy()
            )
            self._planned, self._shapes = torch.from_numpy(plan.picks), plan.shapes
            if self.device.type == "cuda":
                self._planned = self._planned.pin_memory().to(self.device, non_blocking=True)
            seeds = np.random.SeedSequence([self.seed, round_]).generate_state(self.lane_count).tolist()
            for source, seed in zip(self._generators, seeds, strict=True):
                (source or torch).manual_seed(seed)
        self._steps_in_loss += 1
        self._picks.copy_(self._planned[index])
        self.optimizer.rate.fill_(learning_rate(self.settings, number))
        self._forcing.fill_(self.settings.forcing(number, self._steps_in_epoch))
        while not self._fits(in_parts(self._shapes[index], self._rows_at_once)):
            self._rows_at_once = (self._rows_at_once + 1) // 2
            log.info("the GPU's memory is short, so a batch now passes %d rows at a time", self._rows_at_once)
            if self._graphs:
                self._graphs = Graphs(self.device)
            torch.cuda.empty_cache()

    def take_loss(self) -> float:
        """The mean loss of a unit since the last call. This does wait on the device."""
        mean = float(self._loss.sum()) / max(self._steps_in_loss, 1)
        self._loss.zero_()
        self._steps_in_loss = 0
        return mean

    def _fits(self, shape: Shape) -> bool:
        """Take the step, unless the memory is too short for it."""
        try:
            if self._graphs:
                self._graphs.run(self._step, shape)
            else:
                self._step(shape)
        except torch.OutOfMemoryError:
            if self._rows_at_once == 1:
                raise
            return False
        return True

    def _step(self, shape: Shape) -> None:
        def differentiate(lane: int) -> None:
            with drawing_from(self._generators[lane]):
                self.optimizer.differentiate(lane, (self._part_loss(part, lane) for part in shape))

        side_by_side(differentiate, range(self.lane_count))
        self.optimizer.update()

    def _part_loss(self, part: Part, lane: int) -> Tensor:
        picks = self._picks.chunk(self.lane_count)[lane][:, part.start : part.stop].flatten(0, 1)
        backwards = self._backwards.chunk(self.lane_count)[lane]
        backwards = backwards[:, None].expand(-1, part.stop - part.start).reshape(-1, 1)
        swaps = self.hallucinator.swaps(picks[:, :1], part.source) if self.hallucinator else None
        source = self.examples.source(picks, part.source, backwards, swaps)
        target = self.examples.target(picks, part.target, backwards, swaps)
        log_probabilities, own_loss = self.optimizer.networks[lane].teach(source, target, self._forcing)
        right = log_probabilities.gather(-1, target.units[..., None])[..., 0]
        spread = (log_probabilities * self._smoothing[source.language, None]).sum(-1)
        counts = target.units != PAD
        by_row = -(right.lerp(spread, self.settings.label_smoothing) * counts).sum(1)
        if self.difficulty is not None:
            rank = (by_row.detach() / counts.sum(1)).argsort().argsort() / len(by_row)
            self.difficulty.scatter_(0, picks[:, 0], self.difficulty[picks[:, 0]].lerp(rank, 0.5))
        loss = (by_row.sum() + own_loss) / self._units_in_batch
        self._loss[lane].add_(loss.detach() / self.settings.members)
        return loss


def _known_forms(rows: pd.DataFrame, paradigms: pd.DataFrame, settings: NeuralSettings) -> np.ndarray:
    """[rows, candidates] to show beside each row, from among `paradigms`, with which `rows` begin."""
    if not settings.known_forms:
        return np.empty((len(rows), 0), int)
    distinct = paradigms.drop_duplicates() if settings.splicing_share else paradigms
    chosen = index_known_forms(distinct, settings).choose(rows, settings.known_forms + 1)
    return np.where(chosen == NONE, NONE, distinct.index.to_numpy()[chosen])


def _smoothing_targets(rows: pd.DataFrame, vocabulary: Vocabulary, settings: NeuralSettings) -> Tensor:
    """[languages, units]: the even distribution that label smoothing mixes in."""
    allowed = torch.zeros(len(vocabulary.languages), vocabulary.unit_count)
    allowed[:, END] = 1
    if settings.smooth_by_language:
        for language, forms in rows.groupby("language")["form"]:
            units, _ = vocabulary.encode(forms.tolist())
            allowed[vocabulary.languages.index(language), torch.from_numpy(units)] = 1
    else:
        allowed[:, END:] = 1
    return allowed / allowed.sum(1, keepdim=True)
