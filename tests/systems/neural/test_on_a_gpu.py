"""What only a real card can show. test_cuda_branches.py takes the same branches on a stand-in."""

import logging

import pytest
import torch

import reinflect
from reinflect.systems.recipes import recipe

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="torch finds no GPU")


@pytest.fixture
def little_memory():
    """Lets this process take only some more megabytes of the card."""

    def limit(megabytes):
        torch.cuda.empty_cache()
        allowed = torch.cuda.memory_reserved() + megabytes * 2**20
        torch.cuda.set_per_process_memory_fraction(allowed / torch.cuda.mem_get_info()[1])

    yield limit
    torch.cuda.set_per_process_memory_fraction(1.0)


@pytest.mark.parametrize("system", ["trm", "chr-trm-aug", "exemplar", "bme", "guclasp"])
def test_a_model_trained_with_graphs_gives_the_same_answers_on_the_cpu(system, toy, tiny_for, tmp_path):
    settings = tiny_for(recipe(system).network, steps=300, hallucinated_rows=50, learning_rate=0.005)
    files = toy / "aaa.train", toy / "aaa.dev"
    on_gpu = reinflect.train(*files, system=system, settings=settings, device="cuda", out=tmp_path / "model")
    on_cpu, rows = reinflect.load(tmp_path / "model", "cpu"), reinflect.read(toy / "aaa.test")
    assert "graphs" in on_gpu.training["level"]
    for beam in (1, 3):
        assert on_gpu.predict(rows, beam=beam).equals(on_cpu.predict(rows, beam=beam))
    expected = on_cpu.score(rows)["log_probability"].tolist()
    assert on_gpu.score(rows)["log_probability"].tolist() == pytest.approx(expected, abs=0.01)


@pytest.mark.parametrize("graphs", ["on", "off"])
def test_training_goes_on_in_parts_when_the_card_is_nearly_full(graphs, toy, little_memory, caplog):
    settings = {"steps": 6, "batch_size": 4000, "evaluations": 1, "graphs": graphs}
    little_memory(1000)
    with caplog.at_level(logging.INFO, "reinflect"):
        model = reinflect.train(toy / "aaa.train", toy / "aaa.dev", system="trm-aug", settings=settings)
    assert "memory is short" in caplog.text
    assert model.training["history"][-1]["step"] == 6


def test_prediction_gives_the_same_forms_when_the_card_is_nearly_full(toy_model, toy, little_memory):
    rows = reinflect.read(toy / "aaa.train").sample(20_000, replace=True, random_state=0)
    rows["lemma"] += [f"{number:b}".translate({48: "a", 49: "l"}) for number in range(len(rows))]
    model = reinflect.load(toy_model, "cuda")
    expected = model.predict(rows, beam=1)
    little_memory(60)
    assert (model.predict(rows, beam=1)["form"] == expected["form"]).mean() > 0.999
