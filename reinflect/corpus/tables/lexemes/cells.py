"""A sheet's entries as forms with their states, and as the triples that every command reads."""

import re

import numpy as np
import pandas as pd
import pyarrow as pa

from reinflect.corpus import tags, words
from reinflect.corpus.left_out import LeftOut
from reinflect.corpus.tables.grid import column_letters
from reinflect.corpus.tables.headers import column_place
from reinflect.corpus.tables.lexemes.guesses import standing_guesses
from reinflect.corpus.tables.lexemes.notation import DEFECTIVE, DOUBTFUL, GAP, GIVEN, STARRED, interpreted
from reinflect.corpus.tables.lexemes.sheets import Sheet
from reinflect.corpus.tables.triples import Table, check_words
from reinflect.errors import ReinflectError
from reinflect.phrases import and_more, counted

_HOMONYM_NUMBER = re.compile(r"(?<=[^\W\d_]|[\u0300-\u036f])[ _.#-]?(?:[1-9]|\([1-9]\)|[₁-₉¹²³⁴-⁹])$")
_DIGIT = "[0-9₁-₉¹²³⁴-⁹]"
_KEPT = ["lexeme", "name", "word_class", "gloss", "label", "tags", "line", "column", "text", "in_row"]
_NO_FORMS = {
    GAP: "the form is empty",
    DEFECTIVE: "the cell is marked as having no form",
    STARRED: "the form is starred",
    DOUBTFUL: "the form is marked as doubtful",
    "guessed": "the form is an earlier guess of reinflect",
}


def cells_of(sheet: Sheet, keep_guesses: bool = False) -> pd.DataFrame:
    """A row for each form or formless cell: the entry's columns, and lemma, form, state and guessed."""
    entries = sheet.entries[_KEPT].assign(guessed=standing_guesses(sheet)).reset_index(drop=True)
    entries = entries.astype(dict.fromkeys(("name", "word_class", "gloss", "label", "tags", "text"), "str"))
    entries["lemma"] = entries["name"] if sheet.literal else _lemmas(entries)
    texts = entries["text"].mask(entries["guessed"], "")
    cells = entries.join(interpreted(texts, entries["name"], sheet.literal)).reset_index(drop=True)
    if keep_guesses:
        cells["form"] = cells["form"].mask(cells["guessed"], cells["text"])
        cells["state"] = cells["state"].mask(cells["guessed"], GIVEN)
    checked = {name: words.column(cells, name) for name in ("lemma", "form")}
    check_words(pa.table({**checked, "line": cells["line"].to_numpy()}), sheet.grid, one_line=["lemma"])
    return cells


def _lemmas(entries: pd.DataFrame) -> pd.Series:
    """Without the numbers of homonyms, as in `lie 2`. Where forms have digits too, they are tones."""
    has_digit = entries["text"].str.contains(_DIGIT)
    if 10 * has_digit.sum() >= (entries["text"] != "").sum():
        return entries["name"]
    codes, names = pd.factorize(entries["name"])
    bare = pd.array([_HOMONYM_NUMBER.sub("", name) for name in names.tolist()], "str").take(codes)
    return entries["name"].where(has_digit.groupby(codes).transform("any"), bare)


def places(sheet: Sheet, cells: pd.DataFrame) -> pd.Series:
    """`Verbs!D14`, or the line of a text file."""
    lines = cells["line"].astype("str")
    if sheet.grid.sheet is None:
        return "line " + lines
    lemma = sheet.layout.positions("lemma")[0] if sheet.layout else 0
    letters = {at: column_letters(lemma if at < 0 else at) for at in cells["column"].unique().tolist()}
    return f"{sheet.grid.sheet}!" + cells["column"].map(letters).astype("str") + lines


def understood(sheet: Sheet, cells: pd.DataFrame) -> list[str]:
    """How the table is laid out, and what it holds."""
    lexemes = cells.drop_duplicates("lexeme")
    named = cells[cells["label"] != ""]
    states = named["state"].value_counts()
    given = named[named["state"] == GIVEN]
    counts = {
        "lexeme": len(lexemes),
        "form": len(given),
        "gap": states.get(GAP, 0),
        "homonym": lexemes.duplicated(["lemma", "word_class"], keep=False).sum(),
        "further variant": given.duplicated(["lexeme", "tags"]).sum(),
        "defective cell": states.get(DEFECTIVE, 0),
        "doubtful form": states.get(DOUBTFUL, 0),
        "starred form": states.get(STARRED, 0),
    }
    said = ", ".join(counted(n, what) for what, n in counts.items() if n)
    if guessed := cells["guessed"].sum():
        said += f". {guessed:,} of the gaps hold earlier guesses, which are not learnt"
    if taken := len(sheet.grid.guesses) - min(guessed, len(sheet.grid.guesses)):
        said += f". {taken:,} were changed or confirmed, and are yours now"
    lines = [f"{sheet.grid.place}: {sheet.understood}", f"  {said}"]
    renamed = [
        f'"{label}" is {bundle}'
        for label, bundle in named.drop_duplicates("label")[["label", "tags"]].itertuples(index=False)
        if ";" not in label and label != bundle
    ]
    if renamed:
        lines.append(f"  {', '.join(dict.fromkeys([renamed[0], renamed[len(renamed) // 2], renamed[-1]]))}")
    if words.look_segmented(words.column(given, "form")):
        lines.append(
            "  the forms look like segments with spaces between them, for which `train` has `segments=True`"
        )
    return lines


def as_triples(sheet: Sheet, *, need_forms: bool, keep_others: bool, keep_guesses: bool) -> Table:
    """Only given forms count. Without `need_forms`, a cell that lacks one is kept unless it is defective."""
    grid, cells = sheet.grid, cells_of(sheet, keep_guesses)
    if (cells["label"] == "").all():
        raise ReinflectError(
            "is a list of lemmas, with neither forms nor tags. `reinflect complete` can give them paradigms",
            grid.name,
        )
    kept = is_given = cells["state"] == GIVEN
    if need_forms and not is_given.any():
        raise ReinflectError("has no forms, only lemmas and tags. Give the file with the answers", grid.name)
    if not need_forms:
        has_form = is_given.groupby([cells["line"], cells["column"]]).transform("any")
        kept = is_given | (~has_form & (cells["state"] != DEFECTIVE) & ~cells.duplicated(["line", "column"]))
    if not kept.any():
        raise ReinflectError("has no rows of lemma, form and tags: every cell is defective", grid.name)
    left_out = list(sheet.left_out) if not keep_others else []
    if sheet.layout and not keep_others:
        titles = [sheet.layout.title(at) for at in range(len(sheet.layout.titles))]
        unused = sheet.layout.positions("gloss") + sheet.layout.positions("id")
        left_out += [
            LeftOut(column_place(grid, titles, at), "not taken as lemma, form or tags") for at in unused
        ]
    reasons = cells["state"].mask(cells["guessed"] & ~is_given, "guessed")
    for reason, why in _NO_FORMS.items():
        if len(found := cells[reasons == reason]) and (need_forms or reason != GAP):
            first = f"{grid.name}, {places(sheet, found[:1]).iloc[0]}"
            left_out.append(LeftOut(and_more(first, len(found) - 1), why))
    rows = cells[kept].reset_index(drop=True)
    return Table(
        rows=pd.DataFrame(
            {
                "lemma": rows["name"],  # with its number, which keeps homonyms apart
                "form": rows["form"].where(rows["state"] == GIVEN, ""),
                "tags": as_typed(rows),
                "line": rows["line"].astype(np.int64),
            }
        ),
        others=sheet.others.reindex(rows["line"]).reset_index(drop=True),
        used=sheet.used or [f"{grid.place}: {sheet.understood}"],
        left_out=left_out,
        has_header=bool(sheet.layout and sheet.layout.header),
        understood=understood(sheet, cells),
        cells=None if grid.sheet is None else places(sheet, rows),
    )


def as_typed(cells: pd.DataFrame) -> pd.Series:
    """The user's own label wherever it says all that the tags do."""
    canonical = {label: tags.canonical(label) for label in cells["label"].unique()}
    return cells["label"].where(cells["label"].map(canonical) == cells["tags"], cells["tags"])


def as_labelled(cells: pd.DataFrame) -> pd.Series:
    """For people to read: the user's own label, unless it names two cells of one lemma."""
    meanings = cells.groupby(["lemma", "label"])["tags"].transform("nunique")
    return cells["label"].where(meanings == 1, cells["tags"])
