"""`audit`: the forms of a table that are most likely to be wrong."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from rapidfuzz.distance import OSA, Levenshtein

from reinflect.corpus.tables.lexemes.cells import as_labelled, as_typed
from reinflect.corpus.tables.lexemes.filling import check_output, losses, write_marked
from reinflect.corpus.tables.lexemes.notation import DOUBTFUL, GIVEN
from reinflect.corpus.tables.reader import Reading, Source, read
from reinflect.corpus.tables.writer import file_kind
from reinflect.errors import ReinflectError
from reinflect.files import PathLike
from reinflect.lexicon.learning import CELL, FORM, LEXEME, Learner, among, opened, with_homonyms
from reinflect.lexicon.look_alikes import intruders, script
from reinflect.morphology.patterns import pattern
from reinflect.phrases import counted
from reinflect.progress import log
from reinflect.systems.asking import Asker
from reinflect.systems.rows import HOMONYM, spread_sample, system_rows
from reinflect.systems.settings import Effort
from reinflect.validation import RandomSeed, check_arguments

COLUMNS = ["lemma", "tags", "form", "suggestion", "score", "reason", "label", "place"]
FOLDS = 3
FEWEST_FORMS = 30

_CANDIDATES = 3
_UNSURPRISING = -1.0  # log-probability
_LEAST = -25.0  # a form with a letter that no other has is not infinitely suspect
_DEV_ROWS = 300
# A score is the log-odds that a form is wrong. It sums the lead of the suggestion and these:
_ANY_FORM, _BY_LEAD = -6.0, 1.0
_FURTHER_EDIT, _MOST_EDITS = -3.5, 6  # slips are small
_CHANGE_IS_ATTESTED = -4.0  # another lexeme changes in the same way
_FORM_RECURS = -3.0  # in another cell of its lexeme
_LOOK_ALIKE = 30.0
_LISTED_FROM = -6.0


@check_arguments
def audit(
    table: Source,
    *,
    out: PathLike | None = None,
    learn_from: Sequence[Source] = (),
    effort: Effort = "quick",
    device: str = "auto",
    seed: RandomSeed = 0,
    reading: Reading = Reading(),
    force: bool = False,
) -> pd.DataFrame:
    """Suspect forms, worst first: lemma, tags, form, suggestion, score, reason, label and place.

    The score is the log-odds that the form is wrong. `out` gets a workbook in which those above zero are
    marked. `learn_from` are further tables of the language, which are not audited. `effort` is that
    of each of the three models.
    """
    read_table = opened(table, reading)
    if out is not None:
        if file_kind(out) != ".xlsx":
            raise ReinflectError("only a workbook can show marks. Name it .xlsx", out)
        check_output(read_table, out, force)
        for loss in losses(read_table, out):
            log.warning("%s", loss)
    cells = with_homonyms(read_table.cells)
    forms = cells[cells["state"].isin([GIVEN, DOUBTFUL])]
    others = [system_rows(read(source, reading)).assign(**{HOMONYM: ""})[FORM] for source in learn_from]
    trusted = pd.concat([forms.loc[forms["state"] == GIVEN, FORM], *others]).drop_duplicates()
    found = [_look_alikes(cells, trusted)]
    if len(trusted) < FEWEST_FORMS:
        log.warning("only letters were checked: judging forms takes %d or more of them", FEWEST_FORMS)
    else:
        learner = Learner(device, seed, {"effort": effort})
        found.append(judged(rivals(forms[FORM], trusted, learner), trusted))
    verdicts = pd.concat(found).sort_values("score", ascending=False, kind="stable")
    verdicts = verdicts[~verdicts.index.duplicated()]
    shown = cells[["lemma", "form", "place"]].assign(tags=as_typed(cells), label=as_labelled(cells))
    suspects = verdicts.join(shown)[COLUMNS]
    if out is not None:
        likely = suspects[suspects["score"] > 0]
        comments = "Perhaps " + likely["suggestion"] + ": " + likely["reason"]
        write_marked(read_table, comments.to_frame("comment"), out, force)
    return suspects.reset_index(drop=True)


def rivals(forms: pd.DataFrame, trusted: pd.DataFrame, learner: Learner) -> pd.DataFrame:
    """For each form that surprises a model which did not train on its cell, that model's best forms.

    The columns are those of `forms`, and own (a log-probability), suggestion and log_probability.
    """
    cells = forms[CELL].drop_duplicates().sample(frac=1, random_state=learner.seed)
    cells = cells.sort_values(LEXEME, kind="stable")  # so that each lexeme keeps most of its forms
    folds = cells.assign(fold=np.arange(len(cells)) % FOLDS).set_index(CELL)["fold"]
    of_forms, of_trusted = (each[CELL].join(folds, on=CELL)["fold"] for each in (forms, trusted))
    found = []
    for fold in range(min(FOLDS, len(cells))):
        log.info("checking part %d of %d", fold + 1, FOLDS)
        own = forms[of_forms == fold]
        asker = learner.fit(trusted[(of_trusted != fold).to_numpy()], spread_sample(own, _DEV_ROWS))
        found.append(_rivals_by(asker.knowing(trusted), own))
    return pd.concat(found)


def _rivals_by(asker: Asker, forms: pd.DataFrame) -> pd.DataFrame:
    forms = forms.assign(own=asker.scored(forms)["log_probability"].clip(lower=_LEAST))
    surprising = forms[forms["own"] < _UNSURPRISING]
    ranked = asker.ranked(surprising[CELL], _CANDIDATES)
    return surprising.join(ranked[["form", "log_probability"]].rename(columns={"form": "suggestion"}))


def judged(candidates: pd.DataFrame, trusted: pd.DataFrame) -> pd.DataFrame:
    """The suggestion, score and reason of each form that is worth listing."""
    # The suggestion may be another variant of the cell, or a homonym's form.
    suggested = candidates.assign(form=candidates["suggestion"])
    is_attested = among(suggested, trusted, ["lemma", "form", "tags"]).to_numpy()
    candidates = candidates[~is_attested & (candidates["suggestion"] != candidates["form"])]
    lemmas, forms, suggestions = (candidates[name].tolist() for name in ("lemma", "form", "suggestion"))
    changes = trusted.assign(change=list(map(pattern, trusted["lemma"], trusted["form"], strict=True)))
    lexemes = changes.drop_duplicates(["lemma", "change"])["change"].value_counts().to_dict()
    in_cell = changes.value_counts(["tags", "change"], sort=False).to_dict()
    cells_with = trusted.value_counts([*LEXEME, "form"], sort=False).rename("cells")

    edits = np.array(list(map(OSA.distance, forms, suggestions, strict=True)), int)
    attested = np.array(
        [lexemes.get(change, 0) > 1 for change in map(pattern, lemmas, forms, strict=True)], bool
    )
    recurs = candidates.join(cells_with, on=[*LEXEME, "form"])["cells"].to_numpy() > 1
    lead = (candidates["log_probability"] - candidates["own"]).to_numpy()
    score = _ANY_FORM + _BY_LEAD * lead + _FURTHER_EDIT * (edits.clip(max=_MOST_EDITS) - 1)
    score = score + _CHANGE_IS_ATTESTED * attested + _FORM_RECURS * recurs
    reasons = [
        _reason(form, suggestion, in_cell.get((tags, pattern(lemma, suggestion)), 0))
        for lemma, form, suggestion, tags in zip(lemmas, forms, suggestions, candidates["tags"], strict=True)
    ]
    verdicts = candidates[["suggestion"]].assign(score=score.round(2), reason=pd.array(reasons, "str"))
    return verdicts[(score > _LISTED_FROM) & (lead > 0)]


def _reason(form: str, suggestion: str, analogies: int) -> str:
    """What would have to change, and how many forms of that cell bear the suggestion out."""
    differences = [
        (form[each.src_start : each.src_end], suggestion[each.dest_start : each.dest_end])
        for each in Levenshtein.opcodes(form, suggestion)
        if each.tag != "equal"
    ]
    reason = "it is unlike what the other forms lead one to expect"
    if len(differences) == 1:
        found, expected = differences[0]
        if found and expected:
            reason = f"'{found}' stands where '{expected}' is expected"
        else:
            reason = f"'{found}' is not expected" if found else f"'{expected}' is missing"
    elif OSA.distance(form, suggestion) == 1:
        reason = "two letters are swapped"
    return (
        f"{reason}; the suggestion follows {counted(analogies, 'form')} of this cell" if analogies else reason
    )


def _look_alikes(cells: pd.DataFrame, trusted: pd.DataFrame) -> pd.DataFrame:
    """A lemma's letter is reported once, at the lexeme's first form."""
    twins = intruders([*trusted["form"].unique(), *cells["lemma"].unique()])
    mended = str.maketrans(twins)
    forms = cells[cells["form"] != ""]
    found = {}
    for column, words in (("lemma", forms.drop_duplicates("lexeme")["lemma"]), ("form", forms["form"])):
        for at, word in words.items():
            if letter := next((letter for letter in word if letter in twins), ""):
                usual = f"{script(twins[letter])} {twins[letter]}"
                reason = f"the {column}'s {letter} is {script(letter)}, where the table has {usual}"
                found[at] = forms.loc[at, "form"].translate(mended), _LOOK_ALIKE, reason
    table = pd.DataFrame.from_dict(found, orient="index", columns=["suggestion", "score", "reason"])
    return table.astype({"suggestion": "str", "score": float, "reason": "str"})
