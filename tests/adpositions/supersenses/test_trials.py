import pytest

pytest.importorskip("optuna")
pytest.importorskip("transformers")

from reinflect.adpositions.supersenses import Settings, trials
from reinflect.adpositions.supersenses.fine_tuning import Diverged, Epoch, History


def test_a_search_outlives_divergence_and_stops_weak_trials(monkeypatch):
    scores = iter([60, None, 70, 65, 62, 61, 64, 10])

    def fine_tune(train, dev, settings, device, go_on):
        if (f1 := next(scores)) is None:
            raise Diverged("diverged")
        training = History(settings, [])
        for number in range(1, settings.epochs + 1):
            training.epochs.append(Epoch(number, 0, {"dev": {"scene": f1}}, 0))
            if not go_on(training.epochs[-1]):
                break
        return f1, training

    monkeypatch.setattr(trials, "fine_tune", fine_tune)
    outside_the_space = Settings(epochs=4, batch_size=32, learning_rate=1e-4, warmup_steps=0)
    kept = []
    tried = list(trials.search([], {}, outside_the_space, 8, "cpu", lambda model, _: kept.append(model)))
    assert [tried[index].outcome for index in (0, 1, -1)] == ["complete", "diverged", "pruned"]
    assert kept == [60, 70]
