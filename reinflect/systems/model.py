"""A trained system, as its users see it."""

import unicodedata
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, overload

import numpy as np
import pandas as pd

from reinflect.corpus.tables.reader import Reading, Source, read
from reinflect.errors import ReinflectError
from reinflect.files import PathLike, refuse_overwrite
from reinflect.progress import progress
from reinflect.systems.paradigms import paradigm_cells, word_classes
from reinflect.systems.rows import lacks_form, system_rows
from reinflect.systems.rules import Rules
from reinflect.systems.settings import Settings, checked
from reinflect.systems.store import Learnt, read_model, write_model

if TYPE_CHECKING:
    from reinflect.systems.neural.inflector import Inflector

_ROWS_AT_ONCE = 20_000
_TRIPLE = ["lemma", "form", "tags"]


class Model:
    """Methods take a path or a DataFrame, and keep its rows' order and its lemmas' and tags' spelling.

    A model of several languages must be told the `language` of each call.
    """

    def __init__(self, learnt: Learnt, device: str = "auto", reading: Reading = Reading()):
        self.learnt, self._device, self._reading = learnt, device, reading

    def __repr__(self) -> str:
        return f"<Model {self.learnt.system}, trained on {len(self.learnt.rows):,} rows>"

    @property
    def settings(self) -> Settings:
        return self.learnt.settings

    @property
    def training(self) -> dict[str, Any]:
        """The seed, device, seconds and dev accuracies of its training."""
        return self.learnt.training

    @cached_property
    def languages(self) -> dict[str, str]:
        """Each language with its family. A model that has only ever seen one language calls it ""."""
        return dict(self.learnt.rows[["language", "family"]].drop_duplicates().to_numpy().tolist())

    def save(self, folder: PathLike, force: bool = False) -> None:
        refuse_overwrite(folder, force)
        write_model(self.learnt, folder)

    @overload
    def inflect(self, lemma: str, tags: str, *, language: str | None = None) -> str: ...

    @overload
    def inflect(
        self, lemma: Iterable[Any], tags: str | Iterable[str] | None = None, *, language: str | None = None
    ) -> list[str]: ...

    def inflect(self, lemma: Any, tags: Any = None, *, language: str | None = None) -> str | list[str]:
        """The form of a lemma. Either argument may be a list, or the first a list of (lemma, tags) pairs."""
        single = isinstance(lemma, str) and isinstance(tags, str)
        try:
            if tags is None or single:
                table = pd.DataFrame([(lemma, tags)] if single else list(lemma), columns=["lemma", "tags"])
            else:
                both = {"lemma": lemma, "tags": tags}
                table = pd.DataFrame({k: v if isinstance(v, str) else list(v) for k, v in both.items()})
        except (ValueError, TypeError):
            raise ReinflectError("give a lemma and tags, lists of equal length, or a list of pairs") from None
        forms = self.predict(table, language=language)["form"].tolist() if len(table) else []
        return forms[0] if single else forms

    def predict(
        self, source: Source, *, beam: int | None = None, language: str | None = None
    ) -> pd.DataFrame:
        """Columns lemma, form and tags. Forms in the source are never looked at."""
        given = read(source, self._reading, need_forms=False)
        width = self._beam(beam)
        if self.settings.network == "copy":
            return given.assign(form=given["lemma"])[_TRIPLE]

        def best(rows: pd.DataFrame) -> pd.DataFrame:
            neural = self.settings.neural
            return pd.DataFrame(
                {"form": self._inflector.best(rows, width) if neural else self._rules.inflect(rows)}
            )

        return self._answers(given.assign(form=""), language, best)[_TRIPLE]

    def nbest(
        self, source: Source, count: int, *, beam: int | None = None, language: str | None = None
    ) -> pd.DataFrame:
        """Up to `count` forms for each row, best first: lemma, form, tags, probability and rank."""
        width = max(self._beam(count), self._beam(beam))

        def ranked(rows: pd.DataFrame) -> pd.DataFrame:
            found = self._inflector.ranked(rows, width).set_index("row")
            found = found.assign(
                probability=np.exp(found["log_probability"]), rank=found.groupby("row").cumcount() + 1
            )
            return found[found["rank"] <= count]

        given = read(source, self._reading, need_forms=False).assign(form="")
        return self._answers(given, language, ranked)[[*_TRIPLE, "probability", "rank"]]

    def score(self, source: Source, *, language: str | None = None) -> pd.DataFrame:
        """The source's own forms, as in a wug test, with their natural `log_probability`."""

        def scored(rows: pd.DataFrame) -> pd.DataFrame:
            return pd.DataFrame({"log_probability": self._inflector.score(rows)})

        return self._answers(read(source, self._reading), language, scored)[[*_TRIPLE, "log_probability"]]

    def complete(
        self, source: Source, *, paradigms: bool = False, language: str | None = None
    ) -> pd.DataFrame:
        """Fill in the empty forms of a table and, with `paradigms`, add every cell that its lemmas lack.

        The column `source` says whether a form was given, attested in training or predicted.
        Predicted forms have a `probability`, if the system is neural.
        """
        table = read(source, self._reading, need_forms=False)[_TRIPLE]
        table = table.assign(form=table["form"].mask(lacks_form(table), ""))
        if paradigms:
            table = paradigm_cells(table, self._rows(table, language), self._rows_of(language))
        keys = self._rows(table, language)[["lemma", "tags"]]
        attested = self._rows_of(language).drop_duplicates(["lemma", "tags"])
        known = keys.merge(attested, how="left")["form"].fillna("").to_numpy()
        given = table["form"].to_numpy()
        table = table.assign(
            form=np.where(given != "", given, known),
            probability=np.nan,
            source=np.select([given != "", known != ""], ["given", "attested"], "predicted"),
        )
        wanted = table["source"] == "predicted"
        if wanted.any():
            found = self.predict(table.loc[wanted, _TRIPLE], language=language)
            table.loc[wanted, "form"] = found["form"].to_numpy()
            if self.settings.neural:
                scores = self.score(found, language=language)["log_probability"]
                table.loc[wanted, "probability"] = np.exp(scores.to_numpy())
        return table

    def paradigm(
        self, lemma: str, part_of_speech: str | None = None, *, language: str | None = None
    ) -> pd.DataFrame:
        """Every cell that training has for the lemma's part of speech, as `complete` gives them.

        For a lemma that training lacks, that is every cell unless `part_of_speech` is given.
        """
        rows = self._rows_of(language)
        bundles = rows.loc[rows["lemma"] == self._spelling(lemma), "tags"]
        if part_of_speech is not None or bundles.empty:
            bundles = rows["tags"]
        cells = pd.DataFrame({"lemma": lemma, "form": "", "tags": sorted(set(bundles))})
        if part_of_speech is not None:
            cells = cells[word_classes(cells["tags"]) == part_of_speech.upper()]
            if cells.empty:
                raise ReinflectError(f"the training data has no part of speech {part_of_speech}")
        table = self.complete(cells, paradigms=True, language=language)
        return table.sort_values("tags", ignore_index=True)

    def _answers(
        self, given: pd.DataFrame, language: str | None, answer: Callable[[pd.DataFrame], pd.DataFrame]
    ) -> pd.DataFrame:
        """Answer each distinct row once, a block at a time. `answer` indexes its results by row position."""
        rows = self._rows(given, language)
        number = rows.groupby(_TRIPLE, sort=False).ngroup().to_numpy()
        distinct = rows.drop_duplicates(_TRIPLE)
        blocks = []
        with progress("predicting", len(distinct)) as update:
            for start in range(0, len(distinct), _ROWS_AT_ONCE):
                block = answer(distinct.iloc[start : start + _ROWS_AT_ONCE])
                blocks.append(block.set_axis(block.index + start))
                update(start + _ROWS_AT_ONCE)
        answers = pd.concat(blocks)
        kept = given.drop(columns=answers.columns, errors="ignore").assign(number=number)
        return kept.merge(answers, how="left", left_on="number", right_index=True).reset_index(drop=True)

    def _beam(self, beam: int | None) -> int:
        return self.settings.beam if beam is None else checked({"beam": beam})["beam"]

    def _language(self, language: str | None) -> str:
        if list(self.languages) == [""] or (language is None and len(self.languages) == 1):
            return next(iter(self.languages))
        if language is None or language not in self.languages:
            raise ReinflectError(
                f"this model knows {', '.join(self.languages)}. Name one of them with --lang"
            )
        return language

    def _rows_of(self, language: str | None) -> pd.DataFrame:
        return self.learnt.rows[self.learnt.rows["language"] == self._language(language)]

    def _rows(self, given: pd.DataFrame, language: str | None) -> pd.DataFrame:
        code = self._language(language)
        rows = system_rows(given, code, self.languages[code])
        return rows.assign(
            **{name: [*map(self._spelling, rows[name].tolist())] for name in ("lemma", "form")}
        )

    @cached_property
    def _spelling(self) -> Callable[[str], str]:
        return _spelling_like(self.learnt.rows["lemma"].unique().tolist())

    @cached_property
    def _rules(self) -> Rules:
        return Rules(self.learnt.rows)

    @cached_property
    def _inflector(self) -> "Inflector":
        if not self.settings.neural:
            raise ReinflectError(
                f"{self.learnt.system} gives one form and no probability. Use a neural system"
            )
        from reinflect.systems.neural.lifecycle import open_inflector

        return open_inflector(self.learnt, self._device)


def _spelling_like(lemmas: Sequence[str]) -> Callable[[str], str]:
    """Respell words in the Unicode normalisation of the training lemmas, if they keep to one."""
    text = "\n".join(lemmas)
    if unicodedata.is_normalized("NFC", text):
        return lambda word: unicodedata.normalize("NFC", word)
    if unicodedata.is_normalized("NFD", text):
        return lambda word: unicodedata.normalize("NFD", word)
    own = {unicodedata.normalize("NFC", lemma): lemma for lemma in lemmas} | {
        lemma: lemma for lemma in lemmas
    }
    return lambda word: own.get(word) or own.get(unicodedata.normalize("NFC", word), word)


def load(folder: PathLike, device: str = "auto", *, reading: Reading = Reading()) -> Model:
    """Open a saved model. `reading` says how to read the files that it is given."""
    return Model(read_model(folder), device, reading)
