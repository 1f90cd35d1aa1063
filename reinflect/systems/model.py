"""A trained system, as its users see it."""

from collections.abc import Iterable, Mapping, Set
from pathlib import Path
from typing import Annotated, Any, overload

import pandas as pd

from reinflect.corpus.left_out import announce
from reinflect.corpus.tables.reader import Reading, Source, Table, read_table
from reinflect.errors import ReinflectError
from reinflect.files import PathLike
from reinflect.progress import log
from reinflect.systems.asking import Asker
from reinflect.systems.builtin import Context, StoredModel
from reinflect.systems.fitting import fitted
from reinflect.systems.novelty import warn_of_new_tags
from reinflect.systems.paradigms import filled, paradigm_cells, word_classes
from reinflect.systems.recipes import at_size
from reinflect.systems.rows import lacks_form
from reinflect.systems.settings import Settings, make_settings, values_of
from reinflect.systems.store import KNOWN_FORMS, model_folder, read_model, write_model
from reinflect.validation import Range, check_arguments

Beam = Annotated[int, Range(1, 100)]

_TRIPLE = ["lemma", "form", "tags"]


class Model:
    """Methods take a path or a DataFrame, and keep its rows' order and its lemmas' and tags' spelling.

    A model of several languages must be told the `language` of each call, or find a column of that name.
    """

    def __init__(self, stored: StoredModel, context: Context, reading: Reading = Reading()):
        self.stored, self._context, self._reading = stored, context, reading
        self._values = values_of(stored.settings)
        self._askers: dict[str, Asker] = {}

    @classmethod
    def untrained(cls, system: str, values: Mapping[str, Any], context: Context) -> Model:
        """A `System` with the settings `values`, which come from its recipe."""
        if parent := context.parent:
            if values["network"] != parent.settings.network:
                raise ReinflectError(f"a {parent.system} model can only be fine-tuned as {parent.system}")
            values = {**values, **parent.settings.shape()}
        model = cls(StoredModel(system, make_settings(at_size(values, 1))), context)
        model._values = dict(values)
        return model

    def fit(self, train: pd.DataFrame, dev: pd.DataFrame, seed: int) -> None:
        blank = StoredModel(self.stored.system, self.stored.settings)
        self.stored = fitted(blank, self._values, self._context, train, dev, seed)
        self._askers.clear()

    def __repr__(self) -> str:
        return f"<Model {self.stored.system}>"

    @property
    def settings(self) -> Settings:
        return self.stored.settings

    @property
    def training(self) -> dict[str, Any]:
        """The seed, device, seconds and dev accuracies of its training."""
        return self.stored.training

    @property
    def languages(self) -> dict[str, str]:
        """Each language with its family. A model that has only ever seen one language calls it ""."""
        return self.stored.languages

    @check_arguments
    def save(self, folder: PathLike, force: bool = False) -> None:
        write_model(self.stored, model_folder(folder, force))
        if self.stored.known_forms is not None:
            log.info(
                "%s holds your training data. The model draws on it, and still works if you delete it",
                Path(folder, KNOWN_FORMS),
            )

    @overload
    def inflect(self, lemma: str, tags: str, *, language: str | None = None) -> str: ...

    @overload
    def inflect(
        self, lemma: Iterable[Any], tags: str | Iterable[str] | None = None, *, language: str | None = None
    ) -> list[str]: ...

    @check_arguments
    def inflect(self, lemma: Any, tags: Any = None, *, language: str | None = None) -> str | list[str]:
        """The form of a lemma. Either argument may be a list, or the first a list of (lemma, tags) pairs."""
        single = isinstance(lemma, str) and isinstance(tags, str)
        table = _pairs([(lemma, tags)], None) if single else _pairs(lemma, tags)
        forms = self.predict(table, language=language)["form"].tolist() if len(table) else []
        return forms[0] if single else forms

    @check_arguments
    def predict(
        self, source: Source, *, beam: Beam | None = None, language: str | None = None
    ) -> pd.DataFrame:
        """Columns lemma, form and tags. Forms in the source are never looked at."""
        given, asker = self._read(source, language)
        return asker.best(given.rows, beam)[_TRIPLE].reset_index(drop=True)

    @check_arguments
    def nbest(
        self, source: Source, count: Beam, *, beam: Beam | None = None, language: str | None = None
    ) -> pd.DataFrame:
        """Up to `count` forms for each row, best first: lemma, form, tags, probability and rank."""
        given, asker = self._read(source, language)
        return asker.ranked(given.rows, count, beam)[[*_TRIPLE, "probability", "rank"]].reset_index(drop=True)

    @check_arguments
    def score(self, source: Source, *, language: str | None = None) -> pd.DataFrame:
        """The source's own forms and other columns, as in a wug test, and their natural `log_probability`.

        `attrs["has_header"]` says whether the source named its columns.
        """
        given, asker = self._read(source, language, scoring=True)
        scores = asker.scored(given.rows)["log_probability"].to_numpy()
        table = pd.concat([given.rows[_TRIPLE], given.others], axis=1).assign(log_probability=scores)
        table.attrs["has_header"] = given.has_header
        return table

    @check_arguments
    def complete(
        self, source: Source, *, paradigms: bool = False, language: str | None = None
    ) -> pd.DataFrame:
        """Fill in the empty forms of a table and, with `paradigms`, add every cell that its lemmas lack.

        The column `source` says whether a form was given, attested among the known forms or predicted.
        Predicted forms have a `probability`, if the system is neural. The model is shown the given forms,
        but does not train on them, as `reinflect.complete` does.
        """
        read, asker = self._read(source, language)
        table = read.rows[_TRIPLE].assign(form=read.rows["form"].mask(lacks_form(read.rows), ""))
        if paradigms:
            table = paradigm_cells(table, asker.respelled(table), asker.bundles)
        return filled(table.reset_index(drop=True), asker)

    @check_arguments
    def paradigm(
        self, lemma: str, part_of_speech: str | None = None, *, language: str | None = None
    ) -> pd.DataFrame:
        """Every cell that training has for the lemma's part of speech, as `complete` gives them.

        For a lemma without known forms, that is every cell unless `part_of_speech` is given.
        """
        asker = self.asker(language)
        cells = pd.DataFrame({"lemma": lemma, "form": "", "tags": asker.bundles})
        classes, known = word_classes(cells["tags"]), asker.known_forms()
        own = known.loc[known["lemma"] == asker.respelled(cells[:1])["lemma"][0], "tags"]
        if part_of_speech is not None:
            cells = cells[classes == part_of_speech.upper()]
            if cells.empty:
                raise ReinflectError(f"the training data has no part of speech {part_of_speech}")
        elif len(own):
            cells = cells[classes.isin(word_classes(own))]
        return self.complete(cells, language=language)

    def asker(self, language: str | None = None) -> Asker:
        if list(self.languages) == [""] or (language is None and len(self.languages) == 1):
            language = next(iter(self.languages))
        if language is None or language not in self.languages:
            raise ReinflectError(
                f"this model knows {', '.join(self.languages)}. Name one of them with `language`"
            )
        return self._askers.setdefault(language, Asker(self.stored, self._context, language))

    def _read(self, source: Source, language: str | None, scoring: bool = False) -> tuple[Table, Asker]:
        if isinstance(source, pd.DataFrame) and "language" in source:
            named = {*source["language"].unique(), *filter(None, [language])}
            if len(named) > 1:
                raise ReinflectError(f"give one language at a time, not {', '.join(sorted(map(str, named)))}")
            language = next(iter(named), None)
            source = source.drop(columns=["language", "family"], errors="ignore")
        asker = self.asker(language)
        given = read_table(source, self._reading, need_forms=scoring, keep_others=scoring)
        announce(given.left_out)
        if asker.system.reads_tags:
            warn_of_new_tags(given.rows["tags"], self.stored.bundles, asker.language)
        return given, asker


def _pairs(lemmas: Any, tags: Any) -> pd.DataFrame:
    if isinstance(lemmas, Mapping | Set) or isinstance(tags, Mapping | Set):
        raise ReinflectError("give lemmas and tags as lists, so that the forms can come back in their order")
    try:
        if tags is None:
            table = pd.DataFrame(list(lemmas), columns=["lemma", "tags"], dtype=object)
        else:
            both = {"lemma": lemmas, "tags": tags}
            table = pd.DataFrame(
                {k: v if isinstance(v, str) else list(v) for k, v in both.items()}, dtype=object
            )
    except ValueError, TypeError:
        raise ReinflectError("give a lemma and tags, lists of equal length, or a list of pairs") from None
    for name, values in table.items():
        for number, value in enumerate(values.tolist()):
            if not (isinstance(value, str) and value.strip()):
                raise ReinflectError(f"item {number} has no text as its {name}, but {value!r:.40}")
    return table


@check_arguments
def load(folder: PathLike, device: str = "auto", *, reading: Reading = Reading()) -> Model:
    """Open a saved model. `reading` says how to read the files that it is given."""
    return Model(read_model(folder), Context(device), reading)


def as_model(model: Model | PathLike, device: str) -> Model:
    return model if isinstance(model, Model) else load(model, device)
