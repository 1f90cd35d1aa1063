import itertools

import numpy as np
import pandas as pd
import pytest
import torch

import reinflect
from reinflect.systems.neural.decoding.search import along, encode, search
from reinflect.systems.neural.examples import make_examples
from reinflect.systems.neural.levels import PLAIN
from reinflect.systems.neural.networks.layers import attend, dropout
from reinflect.systems.neural.networks.network import build_network, shifted
from reinflect.systems.neural.networks.recurrent import COPY, GAP, SUBSTITUTE, edit_operations
from reinflect.systems.neural.training import sampling
from reinflect.systems.neural.training.made_up import made_up_rows
from reinflect.systems.neural.training.trainer import Trainer
from reinflect.systems.neural.vocabulary import END, build_vocabulary
from reinflect.systems.rows import system_rows
from reinflect.systems.settings import make_settings, usable

CPU = torch.device("cpu")
FORWARDS = torch.tensor([[False]])
NETWORKS = ["transformer", "exemplar", "lstm", "lstm-edits"]
ROWS = [("ab", "abba", "N;PL"), ("babab", "ba", "V;PST;SG")]


def build(tiny, triples=ROWS, network="transformer", **values):
    """A network with random weights everywhere, and a batch of all rows."""
    settings = make_settings(usable(network, tiny | {"embedding_width": 16} | values))
    rows = system_rows(pd.DataFrame(triples, columns=["lemma", "form", "tags"]))
    vocabulary = build_vocabulary(rows, settings, None)
    network = build_network(settings, vocabulary, settings.members).eval().requires_grad_(False)
    noise = torch.Generator().manual_seed(0)
    for weight in network.parameters():
        weight += 0.1 * torch.randn(weight.shape, generator=noise)
    return (
        network,
        make_examples(rows, vocabulary, settings, CPU, aligned=True),
        torch.arange(len(rows))[:, None],
    )


@pytest.mark.parametrize("name", NETWORKS)
def test_the_cache_and_padding_change_nothing(tiny, name):
    network, examples, picks = build(tiny, network=name)
    previous = shifted(examples.target(picks, 5, FORWARDS).units)
    whole = network.decode(network.encode(examples.source(picks, 10, FORWARDS)), previous)
    state = network.encode(examples.source(picks, 17, FORWARDS))
    stepwise = torch.cat([network.decode(state, previous[:, [step]]) for step in range(5)], 1)
    torch.testing.assert_close(stepwise, whole, atol=1e-4, rtol=0)


@pytest.mark.parametrize(
    ("name", "ensemble"), [*((name, 1) for name in NETWORKS), ("exemplar", 3), ("transformer", 2)]
)
def test_a_wide_beam_finds_every_short_word_with_its_probability(tiny, name, ensemble):
    network, examples, picks = build(tiny, network=name, ensemble=ensemble)
    units, scores = search(
        network, encode(network, examples.source(picks, 10, FORWARDS)), torch.tensor([2, 3]), 20, 0.8
    )
    for row, limit in enumerate((2, 3)):
        expected = {}
        for word in (w for size in range(1, limit + 1) for w in itertools.product((3, 4), repeat=size)):
            target = torch.tensor([[*word, END]])
            steps = along(network, encode(network, examples.source(picks[[row]], 10, FORWARDS)), target, 0.8)
            expected[word] = float(steps.gather(-1, target[..., None]).sum())
        found = {
            tuple(unit for unit in word if unit > END): score
            for word, score in zip(units[row].tolist(), scores[row].tolist(), strict=True)
            if score > -np.inf
        }
        assert found == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize(("tag_positions", "matters"), [(True, True), (False, False)])
def test_tag_order_matters_to_trm_and_not_to_chr_trm(tiny, tag_positions, matters):
    network, examples, picks = build(tiny, tag_positions=tag_positions)
    source = examples.source(picks[:1], 8, FORWARDS)
    swapped = source._replace(features=source.features[:, [0, 2, 1, 3, 4, 5, 6, 7]])
    one, other = (
        along(network, encode(network, each), torch.tensor([[3, END]]), 1).exp() for each in (source, swapped)
    )
    assert torch.allclose(one, other, atol=1e-5) != matters


def test_attention_on_the_cpu_equals_torchs_own():
    query, key, value, bias = torch.randn(4, 3, 2, 8, 8, generator=torch.Generator().manual_seed(0))
    expected = torch.nn.functional.scaled_dot_product_attention(query, key, value, bias)
    torch.testing.assert_close(attend(query, key, value, bias, 0), expected.transpose(1, 2).flatten(2))


def test_dropout_drops_its_share_keeps_the_mean_and_differs_each_time():
    torch.manual_seed(0)
    first, second = (dropout(torch.ones(100_000), 0.3) for _ in range(2))
    assert float((first == 0).float().mean()) == pytest.approx(0.3, abs=0.01)
    assert float(first.mean()) == pytest.approx(1, abs=0.01)
    assert float(((first == 0) & (second == 0)).float().mean()) == pytest.approx(0.09, abs=0.01)


def test_edit_operations_follow_the_alignment(tiny):
    _, examples, picks = build(tiny, [("singen", "gsang", "V")], network="lstm-edits")
    in_lemma, in_form = edit_operations(
        examples.source(picks, 8, FORWARDS), examples.target(picks, 6, FORWARDS)
    )
    assert in_lemma[0, :6].tolist() == [COPY, SUBSTITUTE, COPY, COPY, GAP, GAP]
    assert in_form[0, :5].tolist() == [GAP, COPY, SUBSTITUTE, COPY, COPY]


def trainer_of(toy, tiny, network="transformer", **values):
    rows = system_rows(reinflect.read(toy / "aaa.train"))
    return Trainer(rows, make_settings(usable(network, tiny | values)), CPU, PLAIN, seed=0)


def test_hallucination_changes_lemma_target_and_known_forms_alike(toy, tiny):
    trainer = trainer_of(toy, tiny, network="exemplar", known_forms=1, hallucination_share=1)
    plurals = torch.arange(1, 60, 3)
    picks = torch.stack([plurals, plurals + 1], 1)  # the known form is the dative
    swaps = trainer.hallucinator.swaps(picks[:, :1], 24)
    spell = trainer.vocabulary.decode
    source = trainer.examples.source(picks, 24, FORWARDS, swaps)
    lemmas, known = (spell((source.units * (source.segment == part)).tolist()) for part in (1, 2))
    assert known == ["ma" + lemma for lemma in lemmas]
    backwards = trainer.examples.target(picks, 12, ~FORWARDS, swaps)
    assert spell(backwards.units.tolist()) == [(lemma + "in")[::-1] for lemma in lemmas]
    assert len(set(lemmas) - set(reinflect.read(toy / "aaa.train")["lemma"])) > 10


def test_every_row_comes_once_an_epoch(toy, tiny):
    trainer = trainer_of(toy, tiny)
    rows = np.concatenate([trainer.sampler.plan(number, None).picks.ravel() for number in range(3)])
    assert np.ptp(np.bincount(rows)) <= 1


def test_a_batch_in_parts_has_the_gradient_of_the_whole(toy, tiny, monkeypatch):
    def gradient():
        trainer = trainer_of(toy, tiny, dropout=0)
        trainer.step(0)
        return len(trainer.sampler.plan(0, None).shapes[0]), trainer.optimizer.gradients["output.weight"]

    one, whole = gradient()
    monkeypatch.setattr(sampling, "_LONGEST_WHOLE_BATCH", 4)
    several, summed = gradient()
    assert one == 1 < several
    torch.testing.assert_close(summed, whole)


def test_adam_takes_the_steps_of_torchs_own(toy, tiny):
    trainer = trainer_of(toy, tiny, schedule="constant", warmup_steps=0)
    twin = trainer.optimizer.weights["output.weight"].clone()
    adam = torch.optim.Adam([twin], lr=0.001, betas=(0.9, 0.98))
    for step in range(3):
        trainer.step(step)
        twin.grad = trainer.optimizer.gradients["output.weight"].clone()
        adam.step()
    torch.testing.assert_close(trainer.optimizer.weights["output.weight"], twin)


def test_real_rows_get_their_share_beside_hallucinated_ones(toy, tiny):
    rows = system_rows(reinflect.read(toy / "aaa.train"))
    settings = make_settings({"network": "transformer", "hallucinated_rows": 5000, "real_share": 0.4})
    total = len(rows) + len(made_up_rows(rows, settings, seed=0))
    assert (total - 5000) / total == pytest.approx(0.4, abs=0.02)


@pytest.mark.parametrize("name", NETWORKS)
def test_muon_moves_hidden_matrices_evenly_in_all_directions(toy, tiny, name):
    trainer = trainer_of(toy, tiny, name, optimizer="muon", width=16, batch_size=64, warmup_steps=0)
    hidden = trainer.optimizer.networks[0].hidden_matrices()[0]
    for step in range(3):
        before = hidden.detach().clone()
        trainer.step(step)
    spectrum = torch.linalg.svdvals((hidden.detach() - before).squeeze(0))
    assert spectrum[0] / spectrum[7] < 2
