"""`train`: from files or tables to a model."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from reinflect.corpus.tables.reader import Reading, Source, read
from reinflect.corpus.tasks.layouts import language_of
from reinflect.errors import ReinflectError
from reinflect.files import PathLike
from reinflect.progress import log
from reinflect.systems.builtin import Context, StoredModel
from reinflect.systems.model import Model
from reinflect.systems.recipes import DEFAULT_SYSTEM, recipe
from reinflect.systems.rows import COLUMNS
from reinflect.systems.store import FILES, model_folder, read_model
from reinflect.validation import RandomSeed, check_arguments

Sources = Source | Mapping[str, Source]


@check_arguments
def train(
    train: Sources,
    dev: Sources | None = None,
    *,
    system: str | None = None,
    out: PathLike | None = None,
    preset: str | None = None,
    effort: str | None = None,
    settings: Mapping[str, Any] | None = None,
    device: str = "auto",
    seed: RandomSeed = 0,
    start_from: Model | PathLike | None = None,
    relatives: Mapping[str, Source] | None = None,
    families: Mapping[str, str] | None = None,
    reading: Reading = Reading(),
    force: bool = False,
) -> Model:
    """Train a system (`exemplar` by default), and save it to `out` if that is given.

    A mapping from language codes to sources trains one model for all. `start_from` is a model to
    fine-tune. `relatives` lend rows to a small language. Without `dev`, a neural system holds
    out a tenth of `train`. `effort` is exemplar's: quick, normal or thorough.
    """
    parent = None
    if start_from is not None:
        parent = start_from.stored if isinstance(start_from, Model) else read_model(start_from)
    chosen = recipe(system or (parent.system if parent else DEFAULT_SYSTEM))
    own = chosen.checked({**(settings or {}), **({"effort": effort} if effort else {})})
    values = chosen.alone(preset, own)
    if parent is not None:
        _refuse_another_shape(parent, own)
    trains = _by_language(train, "")
    devs = {} if dev is None else _by_language(dev, next(iter(trains)))
    relatives = relatives or {}
    if strays := devs.keys() - trains.keys():
        raise ReinflectError(f"there is dev data but no training data for {', '.join(sorted(strays))}")
    if twice := trains.keys() & relatives.keys():
        raise ReinflectError(f"{min(twice)} cannot be its own relative")
    if out is not None:
        given = (*trains.values(), *devs.values(), *relatives.values())
        paths = tuple(source for source in given if not isinstance(source, pd.DataFrame))
        model_folder(out, force, paths).check(FILES)

    def table(sources: Mapping[str, Source]) -> pd.DataFrame:
        tables = [
            read(source, reading).assign(language=code, family=(families or {}).get(code, ""))
            for code, source in sources.items()
        ]
        return pd.concat(tables, ignore_index=True) if tables else pd.DataFrame(columns=COLUMNS, dtype="str")

    context = Context(device, parent=parent, relatives=table(relatives) if relatives else None)
    model = Model.untrained(chosen.name, values, context)
    tables = table(trains), table(devs)
    if parent is not None and parent.training.get("prior"):
        _refuse_a_language_of_the_prior(tables[0])
    if warning := chosen.cpu_warning(preset, own):
        from reinflect.systems.neural.device import choose_device

        if choose_device(device).type == "cpu":
            log.warning("%s", warning)
    model.fit(*tables, seed)
    if out is not None:
        model.save(out, force)
    return model


def _refuse_another_shape(parent: StoredModel, own: Mapping[str, Any]) -> None:
    for name, value in parent.settings.shape().items():
        if own.get(name, value) != value:
            raise ReinflectError(f"a fine-tuned model keeps its parent's {name}, which is {value}")


def _refuse_a_language_of_the_prior(rows: pd.DataFrame) -> None:
    from reinflect.systems.neural.prior.choice import seen_language

    if language := seen_language(rows):
        raise ReinflectError(
            f"the model to fine-tune started from the prior, which has seen words of this language (as "
            f"{language}), perhaps its test items too. Fine-tune a model of exemplar-scratch instead"
        )


def _by_language(sources: Sources, language: str) -> dict[str, Source]:
    if isinstance(sources, Mapping):
        if not sources:
            raise ReinflectError("no data was given")
        return dict(sources)
    return {
        language or ("data" if isinstance(sources, pd.DataFrame) else language_of(Path(sources))): sources
    }
