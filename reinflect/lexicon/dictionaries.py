"""A model's lexicon with every form: as a list, and as a dictionary for Hunspell."""

from collections import Counter
from pathlib import Path
from typing import Annotated

import pandas as pd

from reinflect.corpus.tables.output import claim, emit
from reinflect.errors import ReinflectError
from reinflect.files import PathLike, write_text
from reinflect.outputs import OutputFolder
from reinflect.phrases import counted
from reinflect.progress import log
from reinflect.systems.asking import Asker
from reinflect.systems.model import Model, as_model
from reinflect.systems.paradigms import filled, paradigm_cells
from reinflect.systems.store import KNOWN_FORMS
from reinflect.validation import OneOf, Range, check_arguments

FORMATS = ("hunspell", "wordlist")

_DOUBTFUL = 0.5
_NO_FORM = r"[-–—\s]*"  # as shared tasks write a defective cell


@check_arguments
def export_forms(
    model: Model | PathLike,
    out: PathLike,
    *,
    format: Annotated[str, OneOf(FORMATS)] = "wordlist",
    least_probability: Annotated[float, Range(0, 1)] = 0.0,
    language: str | None = None,
    device: str = "auto",
    force: bool = False,
) -> list[Path]:
    """Write every form of the lemmas that a model was trained on, attested or predicted. Returns the files.

    A wordlist is the table `out`. For Hunspell, `out` is a folder, whose .dic and .aff take its name.
    """
    asker = as_model(model, device).asker(language)
    known = lexicon_of(asker)
    names = [f"{Path(out).resolve().name}.{suffix}" for suffix in ("dic", "aff")]
    folder = OutputFolder(out, force, outdates=names.__contains__)
    if format == "hunspell":
        folder.check(names)
    else:
        claim(out, force, *(() if isinstance(model, Model) else Path(model).glob("*")))
    forms = full_forms(asker, known)
    if unlikely := int((forms["probability"] < least_probability).sum()):
        log.warning("left out: %s below that probability", counted(unlikely, "predicted form"))
    forms = forms[~(forms["probability"] < least_probability) & ~forms["form"].str.fullmatch(_NO_FORM)]
    if doubtful := int((forms["probability"] < _DOUBTFUL).sum()):
        log.warning(
            "%d of the %d forms are guesses under 50%%. `least_probability=0.5` leaves them out",
            doubtful,
            len(forms),
        )
    if format == "wordlist":
        emit(forms, out, header=True)
        return [Path(out)]
    with folder.writing() as scratch:
        write_text(scratch / names[0], _dictionary(forms))
        write_text(scratch / names[1], _affixes(forms))
    return [Path(out, name) for name in names]


def lexicon_of(asker: Asker) -> pd.DataFrame:
    known = asker.known_forms()[["lemma", "form", "tags"]].drop_duplicates(ignore_index=True)
    if known.empty:
        raise ReinflectError(
            f"this model has no lexicon. Only exemplar keeps its training data, as {KNOWN_FORMS}"
        )
    return known


def full_forms(asker: Asker, known: pd.DataFrame) -> pd.DataFrame:
    """The whole paradigms of `known`, with probability and source."""
    cells = paradigm_cells(known, known, asker.bundles)
    gaps = filled(cells[cells["form"] == ""].reset_index(drop=True), asker)
    both = pd.concat([known.assign(source="attested"), gaps], ignore_index=True)
    return both.sort_values(["lemma", "tags"], kind="stable", ignore_index=True)[gaps.columns]


def _dictionary(forms: pd.DataFrame) -> str:
    """Hunspell checks word by word, so each word of a longer form is an entry."""
    entries: set[str] = set()
    for lemma, form in forms[["lemma", "form"]].to_numpy():
        words = [word.replace("/", "\\/") for word in form.split()]
        stem = f"\tst:{'_'.join(lemma.split())}" if len(words) == 1 else ""
        entries.update(word + stem for word in words)
    return "".join(f"{line}\n" for line in (len(entries), *sorted(entries)))


def _affixes(forms: pd.DataFrame) -> str:
    """No affixes: only the letters to try in suggestions, and all that counts as part of a word."""
    letters = [letter for letter, _ in Counter("".join(forms["form"].unique())).most_common()]
    alphabet = "".join(letter for letter in letters if not letter.isspace())
    return f"SET UTF-8\nTRY {alphabet}\nWORDCHARS {alphabet}\n"
