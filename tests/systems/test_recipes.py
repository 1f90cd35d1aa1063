import pytest

import reinflect
from reinflect.cli.settings import given_settings
from reinflect.cli.train import SYSTEMS
from reinflect.errors import ReinflectError
from reinflect.systems.neural.networks.network import build_network
from reinflect.systems.neural.training.optimizer import learning_rate
from reinflect.systems.neural.vocabulary import Vocabulary
from reinflect.systems.recipes import at_size, recipe, system_names
from reinflect.systems.settings import make_settings


@pytest.mark.parametrize("preset", [None, "small"])
@pytest.mark.parametrize("system", system_names())
def test_every_system_has_valid_settings_and_is_in_the_help(system, preset):
    for stage in recipe(system).stages(preset):
        assert make_settings(at_size(stage.values, 1000)).network == recipe(system).network
    assert system in SYSTEMS.replace(",", "").split()


def test_the_papers_transformer_has_its_size_and_schedule():
    settings = make_settings(recipe("chr-trm").alone())
    network = build_network(settings, Vocabulary(list("abcdefghij"), ["N"], [""], []), 1)
    assert sum(weight.numel() for weight in network.parameters()) == pytest.approx(7.4e6, rel=0.01)
    rates = [learning_rate(settings, step - 1) for step in (2000, 4000, 16000)]
    assert rates == pytest.approx([0.0005, 0.001, 0.0005])


def test_flags_beat_the_file_and_the_file_beats_the_preset(cli, write, toy, tmp_path):
    config = write("s.toml", "dropout = 0.1", "batch-size = 8", "steps = 5")
    own = "--config", config, "--set", "dropout=0.25", "--steps", 2
    cli(
        "train",
        "--train",
        toy / "aaa.dev",
        "--system",
        "trm",
        "--preset",
        "small",
        *own,
        "-o",
        tmp_path / "m",
    )
    settings = reinflect.load(tmp_path / "m").settings
    assert (settings.dropout, settings.batch_size, settings.steps, settings.width) == (0.25, 8, 2, 128)


@pytest.mark.parametrize(
    ("system", "name"),
    [
        ("bme", "encoder_layers"),
        ("bme", "ensemble"),
        ("guclasp", "units"),
        ("trm", "known_forms"),
        ("trm", "teacher_forcing"),
        ("exemplar", "tag_positions"),
        ("rules", "steps"),
    ],
)
def test_a_setting_that_the_system_does_not_use_is_refused(system, name):
    with pytest.raises(ReinflectError, match=f"{system} has no setting '{name}'"):
        recipe(system).stages(own={name: 1})


def test_a_baseline_says_how_it_differs_from_the_published_one():
    assert recipe("chr-trm").size_note(None, {"width": 256, "precision": "float32"}) == ""
    assert recipe("chr-trm").size_note("small", {"steps": 9}).endswith("preset small, steps = 9")
    assert recipe("exemplar").size_note("small") == recipe("rules").size_note("small") == ""


def test_two_values_for_one_setting_are_refused():
    with pytest.raises(ReinflectError, match="twice"):
        given_settings(["steps=5"], steps=3)


def test_a_table_by_training_size_is_interpolated():
    table = {"steps": {"100": 1000, "300": 2000}}
    assert [at_size(table, rows)["steps"] for rows in (1, 150, 10**6)] == [1000, 1250, 2000]


@pytest.mark.parametrize(
    ("assignment", "message"),
    [
        ("dropuot=0.1", "Did you mean dropout"),
        ("steps=0", "from 1"),
        ("steps=1.5", "whole"),
        ("dropout=nan", "number"),
        ("units=word", "subword"),
        ("steps", "NAME=VALUE"),
        ("tag_positions=1", "true or false"),
    ],
)
def test_a_wrong_setting_is_explained(assignment, message):
    with pytest.raises(ReinflectError, match=message):
        recipe("trm").alone(own=given_settings([assignment]))
