"""`complete`: a table with its gaps filled."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from reinflect.corpus.tables.lexemes.cells import as_typed
from reinflect.corpus.tables.lexemes.filling import check_output, losses, write_filled
from reinflect.corpus.tables.lexemes.notation import DEFECTIVE, DOUBTFUL, GAP, GIVEN, STARRED
from reinflect.corpus.tables.lexemes.table import LexemeTable
from reinflect.corpus.tables.output import claim, emit
from reinflect.corpus.tables.reader import Reading, Source
from reinflect.errors import ReinflectError
from reinflect.files import PathLike
from reinflect.lexicon.comments import comments
from reinflect.lexicon.guessing import Guesser, learn
from reinflect.lexicon.learning import CELL, FORM, Learner, opened, with_homonyms
from reinflect.lexicon.reliability import FEWEST_TESTED, GROUPS
from reinflect.phrases import counted, listed
from reinflect.progress import log
from reinflect.systems.asking import Asker
from reinflect.systems.model import Model, as_model
from reinflect.systems.novelty import unseen_features
from reinflect.systems.settings import Effort
from reinflect.validation import RandomSeed, check_arguments

_NOTATION = {DEFECTIVE: "—", DOUBTFUL: "{}?", STARRED: "*{}"}


@dataclass(frozen=True)
class Completion:
    cells: pd.DataFrame  # lemma, form, tags, probability and source of every cell, in the table's order
    # By a lexeme's known forms (many, few, no): its gaps, the forms tested, and the accuracy to expect.
    expected: pd.DataFrame


@check_arguments
def complete(
    table: Source,
    model: Model | PathLike | None = None,
    *,
    out: PathLike | None = None,
    long: bool = False,
    paradigms: bool = False,
    effort: Effort = "normal",
    language: str | None = None,
    device: str = "auto",
    seed: RandomSeed = 0,
    reading: Reading = Reading(),
    force: bool = False,
) -> Completion:
    """Learn from a table's forms and guess its gaps.

    `out` gets the same table filled in or, with `long`, a row for each cell. A `model` is trained further
    on a copy. With `paradigms`, lexemes gain the cells that they do not list.
    """
    asker = None if model is None else as_model(model, device).asker(language)
    read = opened(table, reading, paradigms)
    if asker and (paradigms or (read.cells["label"] == "").any()):
        read = read.with_cells(asker.bundles)
    if out is not None:
        _check(read, out, long, force)
    cells = with_homonyms(read.cells)
    if asker:
        cells = cells.assign(**asker.respelled(cells).set_axis(cells.index)[FORM])
    forms = cells.loc[cells["state"] == GIVEN, FORM]
    gaps = cells[(cells["state"] == GAP) & (cells["label"] != "")]
    if forms.empty and asker is None:
        raise ReinflectError(
            "has no forms to learn from. Fill some in, or name a model", read.sheets[0].grid.name
        )
    if bare := cells.loc[cells["label"] == "", "lemma"].tolist():
        log.warning("left out, as no cells are known for them: %s", listed(bare))

    guesses = gaps.assign(probability=np.nan, flagged=False, comment="", source="predicted", group="")
    trial = pd.DataFrame(columns=["group", "right"])
    if gaps.empty:
        hint = "" if paradigms else ". To add the cells that the table does not list, pass `paradigms=True`"
        log.warning("no form is empty%s", hint)
    else:
        guesser = learn(forms, gaps, Learner(device, seed, {"effort": effort}), asker)
        guesses, trial = _guesses(guesser, gaps, asker), guesser.trial
        if out is not None and not long:
            guesses["comment"] = comments(guesser, guesses, cells)
    done = Completion(_as_rows(read, guesses), _expected(guesses, trial))
    if out is not None and long:
        emit(done.cells, out, header=True)
    elif out is not None:
        write_filled(read, guesses, out, force)
    return done


def _check(table: LexemeTable, out: PathLike, long: bool, force: bool) -> None:
    if long:
        claim(out, force, *filter(None, [table.path]))
        return
    check_output(table, out, force)
    for loss in losses(table, out):
        log.warning("%s", loss)


def _guesses(guesser: Guesser, gaps: pd.DataFrame, model: Asker | None) -> pd.DataFrame:
    """A gap that a given model has a training row for gets that row's form."""
    known = guesser.known.drop_duplicates(CELL).set_index(CELL)["form"]
    attested = gaps[CELL].join(known, on=CELL)["form"].dropna()
    guesses = guesser.guesses(gaps.drop(attested.index))
    taught = [*guesser.known["tags"].unique(), *(model.bundles if model else [])]
    unseen = guesses["tags"].map(unseen_features(guesses["tags"].unique(), taught))
    flagged = unseen.map(bool).astype(bool)
    if flagged.any():
        names = list(dict.fromkeys(name for each in unseen[flagged] for name in each))
        log.warning("%s flagged: no known form has %s", counted(int(flagged.sum()), "cell"), listed(names))
    guesses = guesses.assign(probability=guesses["probability"].mask(flagged), flagged=flagged, unseen=unseen)
    looked_up = gaps.loc[attested.index].assign(form=attested, flagged=False, source="attested")
    return pd.concat([guesses.assign(source="predicted"), looked_up]).sort_index()


def _as_rows(table: LexemeTable, guesses: pd.DataFrame) -> pd.DataFrame:
    cells = table.cells[table.cells["label"] != ""]
    forms = [_NOTATION.get(state, "{}").format(form) for state, form in cells[["state", "form"]].to_numpy()]
    rows = cells[["lemma"]].assign(
        form=forms, tags=as_typed(cells), probability=np.nan, source=cells["state"]
    )
    rows.update(guesses[["form", "probability", "source"]])
    return rows.iloc[cells["lexeme"].argsort(kind="stable")].reset_index(drop=True)


def _expected(guesses: pd.DataFrame, trial: pd.DataFrame) -> pd.DataFrame:
    """A group with gaps has the mean of their probabilities. One without has its accuracy in the trial."""
    of_gaps, of_trial = guesses.groupby("group")["probability"], trial.groupby("group")["right"]
    table = pd.DataFrame({"gaps": of_gaps.count(), "tested": of_trial.size()}).reindex(GROUPS)
    in_trial = of_trial.mean().astype(float).where(of_trial.size() >= FEWEST_TESTED)
    accuracy = of_gaps.mean().reindex(GROUPS).fillna(in_trial)
    return table.fillna(0).astype(int).assign(accuracy=100 * accuracy).rename_axis("known_forms")
