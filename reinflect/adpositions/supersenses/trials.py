"""A Bayesian search on dev, over the space of the paper's Appendix A."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import optuna
from optuna.distributions import BaseDistribution, CategoricalDistribution, FloatDistribution, IntDistribution
from optuna.trial import TrialState

from reinflect.adpositions.supersenses.fine_tuning import Diverged, Epoch, History, fine_tune
from reinflect.adpositions.supersenses.hyperparameters import SCHEDULES, Hyperparameters
from reinflect.adpositions.supersenses.tagger import EncoderTagger
from reinflect.adpositions.supersenses.targets import Sentence
from reinflect.progress import log

SPACE: dict[str, BaseDistribution] = {
    "learning_rate": FloatDistribution(1e-7, 1e-3, log=True),
    "batch_size": CategoricalDistribution((4, 8, 16, 24)),
    "schedule": CategoricalDistribution(SCHEDULES),
    "warmup_steps": IntDistribution(0, 500),
    "weight_decay": CategoricalDistribution((0.0, 0.01, 0.1)),
}


@dataclass(frozen=True)
class Trial:
    number: int
    settings: dict[str, Any]  # those of the space
    dev_f1: float | None
    outcome: str  # complete, pruned or diverged


def search(
    train: Sequence[Sentence],
    dev: Mapping[str, Sequence[Sentence]],
    settings: Hyperparameters,
    trials: int,
    device: str,
    keep: Callable[[EncoderTagger, History], None],
) -> Iterator[Trial]:
    """Run the trials, and hand each model that beats all before it to `keep`.

    The first trial is `settings` itself, so that a search never ends below a plain run on dev.
    """
    level = optuna.logging.get_verbosity()
    optuna.logging.set_verbosity(optuna.logging.WARNING)
    study = optuna.create_study(
        direction="maximize",
        sampler=optuna.samplers.TPESampler(seed=settings.seed),
        # A long warm-up starts slowly, so no trial is judged before half of its epochs.
        pruner=optuna.pruners.MedianPruner(n_warmup_steps=settings.epochs // 2),
    )
    optuna.logging.set_verbosity(level)
    best = -1.0

    def run(chosen: Hyperparameters, go_on: Callable[[Epoch], bool]) -> History:
        nonlocal best
        tagger, history = fine_tune(train, dev, chosen, device, go_on)
        if history.best.score > best:
            best = history.best.score
            keep(tagger, history)
        return history

    log.info("Trial 1 of %d: the settings given", trials)
    first = run(settings, lambda _: True)
    given = {name: getattr(first.settings, name) for name in SPACE}
    _remember(study, given, first)
    yield Trial(1, given, first.best.score, "complete")

    for number in range(2, trials + 1):
        trial = study.ask(SPACE)
        log.info("Trial %d of %d: %s", number, trials, _described(trial.params))
        try:
            history = run(replace(settings, **trial.params), _pruning(trial))
        except Diverged:
            study.tell(trial, 0.0)  # a failed trial would teach the sampler nothing
            yield Trial(number, trial.params, None, "diverged")
            continue
        if len(history.epochs) < settings.epochs:
            study.tell(trial, state=TrialState.PRUNED)
            yield Trial(number, trial.params, history.best.score, "pruned")
        else:
            study.tell(trial, history.best.score)
            yield Trial(number, trial.params, history.best.score, "complete")


def _remember(study: optuna.Study, given: dict[str, Any], history: History) -> None:
    """Tell the sampler of a run that it did not choose."""
    try:
        trial = optuna.trial.create_trial(
            params=given,
            distributions=SPACE,
            value=history.best.score,
            intermediate_values={epoch.number: epoch.score for epoch in history.epochs},
        )
    except ValueError:  # the run lies outside the space
        return
    study.add_trial(trial)


def _pruning(trial: optuna.Trial) -> Callable[[Epoch], bool]:
    def go_on(epoch: Epoch) -> bool:
        trial.report(epoch.score, epoch.number)
        return not trial.should_prune()

    return go_on


def _described(params: Mapping[str, Any]) -> str:
    shown = {name: f"{value:.2g}" if isinstance(value, float) else value for name, value in params.items()}
    return ", ".join(f"{name.replace('_', ' ')} {value}" for name, value in shown.items())
