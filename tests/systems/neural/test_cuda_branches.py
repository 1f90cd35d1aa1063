"""What a GPU would run, checked without one. The kernels themselves are left to the probe."""

import gc

import pandas as pd
import pytest
import torch

import reinflect
from reinflect.systems.neural.decoding import batches, candidates
from reinflect.systems.neural.devices.hardware import CPU
from reinflect.systems.neural.devices.probe import disagreement
from reinflect.systems.neural.levels import BFLOAT16, GRAPHS, PLAIN
from reinflect.systems.neural.system import sized_settings
from reinflect.systems.neural.training import optimizer
from reinflect.systems.neural.training.trainer import Trainer
from reinflect.systems.recipes import recipe
from reinflect.systems.rows import system_rows

NETWORKS = ["transformer", "exemplar", "lstm", "lstm-edits"]
META, GPU = torch.device("meta"), torch.device("cuda", 0)


@pytest.fixture
def trainer_of(toy, tiny_for):
    rows = system_rows(reinflect.read(toy / "aaa.train"))

    def make(system, device=CPU, level=PLAIN, preset=None, **own):
        own = tiny_for(recipe(system).network, steps=100, hallucinated_rows=50, **own)
        return Trainer(
            rows, sized_settings(recipe(system).alone(preset, own), rows, rows, GPU), device, level, 0
        )

    return make


@pytest.mark.parametrize("level", [PLAIN, (BFLOAT16,)])
@pytest.mark.parametrize(
    ("system", "preset"),
    [("trm", None), ("chr-trm-aug", "small"), ("exemplar", None), ("bme", "small"), ("guclasp", None)],
)
def test_a_step_and_decoding_stay_on_the_device_and_never_wait_for_it(
    card, trainer_of, system, preset, level
):
    shape = trainer_of(system, preset=preset).sampler.plan(0, None).shapes[0]
    trainer = trainer_of(system, META, level, preset)
    picks = trainer._picks.flatten(0, 1)
    with card.Capturable("meta") as watch:
        trainer._step(shape)
        network = trainer.optimizer.networks[0].eval()
        state = network.encode(trainer.examples.source(picks, 16, trainer._backwards[:1, None]))
        for _ in range(2):
            network.decode(state, picks[:, :1])
    assert "_fused_adamw_" in watch.names


@pytest.mark.parametrize("network", NETWORKS)
def test_replayed_graphs_give_the_plain_steps_results(card, network):
    assert disagreement("cpu", network, (GRAPHS,)) == ""
    assert card.could_collect


@pytest.mark.parametrize("network", NETWORKS)
def test_bfloat16_passes_the_probe(network):
    assert disagreement("cpu", network, (BFLOAT16,)) == ""


def test_the_probe_finds_a_batch_that_a_graph_would_not_see(card, monkeypatch):
    step = Trainer.step

    def with_new_memory(self, number):
        self._picks = self._picks.clone()
        step(self, number)

    monkeypatch.setattr(Trainer, "step", with_new_memory)
    assert "differs" in disagreement("cpu", "transformer", (GRAPHS,))


def test_the_probe_finds_a_learning_rate_frozen_in_a_graph(card, monkeypatch):
    step = Trainer.step

    def with_new_memory(self, number):
        self.optimizer.rate = self.optimizer.rate.clone()
        step(self, number)

    monkeypatch.setattr(Trainer, "step", with_new_memory)
    assert "differs" in disagreement("cpu", "exemplar", (GRAPHS,))


def test_the_probe_finds_a_wait_for_the_device(card, monkeypatch):
    monkeypatch.setattr(optimizer, "_orthogonalised", lambda matrices, *_: matrices / float(matrices.norm()))
    with pytest.raises(RuntimeError, match="capturing"):
        disagreement("cpu", "transformer", (GRAPHS,))


def test_the_cuda_branches_give_the_cpu_branches_probabilities(toy_model, toy, request):
    rows = reinflect.read(toy / "aaa.test")
    expected = reinflect.load(toy_model, "cpu").score(rows)
    request.getfixturevalue("card")
    pd.testing.assert_frame_equal(reinflect.load(toy_model, "cpu").score(rows), expected, atol=1e-3)


def test_graphs_die_with_their_trainer_and_nothing_is_collected_during_a_capture(card, trainer_of):
    trainer = trainer_of("trm", level=(GRAPHS,))
    trainer.step(0)
    assert (len(card.graphs), card.could_collect, gc.isenabled()) == (1, [False], True)
    gc.disable()
    try:
        del trainer
        assert not card.graphs
    finally:
        gc.enable()


@pytest.mark.parametrize("level", [PLAIN, (GRAPHS,)])
def test_a_training_batch_that_does_not_fit_goes_in_parts_with_the_same_gradient(
    card, trainer_of, monkeypatch, level
):
    whole, short = (trainer_of("trm", level=level, dropout=0) for _ in range(2))
    whole.step(0)
    part_loss = Trainer._part_loss

    def with_little_memory(self, part, lane):
        if part.stop - part.start > 5:
            raise torch.OutOfMemoryError
        return part_loss(self, part, lane)

    monkeypatch.setattr(Trainer, "_part_loss", with_little_memory)
    short.step(0)
    torch.testing.assert_close(short.optimizer.gradients, whole.optimizer.gradients, atol=1e-4, rtol=0)


def test_a_prediction_batch_that_does_not_fit_is_halved(toy_model, toy, monkeypatch):
    expected = reinflect.load(toy_model).nbest(toy / "aaa.test", 2)
    real, most = candidates.encode, 3

    def with_little_memory(network, source):
        if len(source.units) > most:
            raise torch.OutOfMemoryError
        return real(network, source)

    monkeypatch.setattr(candidates, "encode", with_little_memory)
    found = reinflect.load(toy_model).nbest(toy / "aaa.test", 2)
    assert found["probability"].tolist() == pytest.approx(expected["probability"].tolist(), abs=1e-3)
    most = 0
    with pytest.raises(reinflect.ReinflectError, match="too little free memory"):
        reinflect.load(toy_model).nbest(toy / "aaa.test", 2)


def test_prediction_batches_are_sized_by_the_free_memory(monkeypatch):
    sizes = []
    for gibibytes in (2, 8, 80):
        monkeypatch.setattr(batches, "free_bytes", lambda _, free=gibibytes: free * 2**30)
        sizes.append(batches.Batcher(GPU, width=256, unit_count=50).symbols)
    assert sizes[1] == 4 * sizes[0]
    assert sizes[1] / 400_000 * 12 < 8 / 3  # 400,000 symbols take 12 GiB, and three jobs share the card
    assert sizes[2] == 400_000
