"""A table of any layout as lexemes and their cells."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd

from reinflect.corpus import tags
from reinflect.corpus.left_out import LeftOut
from reinflect.corpus.limits import MAX_PARADIGM_CELLS
from reinflect.corpus.tables.grid import Source, parse_grids, read_grids, source_name
from reinflect.corpus.tables.lexemes.cells import cells_of, places, understood
from reinflect.corpus.tables.lexemes.entries import sheet_of
from reinflect.corpus.tables.lexemes.layouts.finding import long_layout
from reinflect.corpus.tables.lexemes.notation import GAP
from reinflect.corpus.tables.lexemes.sheets import Sheet
from reinflect.corpus.tables.lexemes.writing.changes import ADDED
from reinflect.corpus.tables.reader import Reading, known_columns
from reinflect.corpus.tables.recognition import naming_sheet, recognise, refuse_rivals
from reinflect.errors import ReinflectError
from reinflect.files import read_bytes
from reinflect.validation import check_arguments

COLUMNS = ["lexeme", "lemma", "word_class", "gloss", "label", "tags", "form", "state", "place"]
_POSITIONS = ["sheet", "line", "column", "text", "in_row", "guessed"]


@dataclass(frozen=True)
class LexemeTable:
    """`cells` has a row for each form, and for each cell without one. Variants are several rows.

    Its columns are lexeme (a number; homonyms differ), lemma, word_class, gloss, label (the cell's name as
    typed), tags (canonical), form, state (given, doubtful, starred, defective or gap) and place.
    """

    cells: pd.DataFrame
    understood: list[str]
    left_out: list[LeftOut]
    # The rest is for writing it back.
    positions: pd.DataFrame  # of `cells`. An added cell has the column ADDED, and its lexeme's line
    sheets: list[Sheet]
    path: Path | None
    content: bytes  # of the file, as it was read
    encoding: str

    def with_cells(self, bundles: Iterable[str]) -> LexemeTable:
        """The table with a gap for each of these bundles that a lexeme of its word class lacks."""
        wanted = pd.DataFrame({"label": list(dict.fromkeys(bundles))}, dtype="str")
        wanted = wanted.assign(
            tags=wanted["label"].map(tags.canonical), word_class=wanted["label"].map(tags.word_class)
        )
        cells, classes = self.cells, sorted(set(wanted["word_class"]))
        if classes == [""]:
            wanted = wanted.drop(columns="word_class").merge(
                cells[["word_class"]].drop_duplicates(), how="cross"
            )
        elif (unclassed := cells["word_class"] == "").any():
            cells = cells.assign(
                word_class=cells["word_class"].mask(unclassed, self._likely_class(wanted, unclassed))
            )
        return replace(self, cells=cells)._with_gaps(wanted)

    def _likely_class(self, wanted: pd.DataFrame, unclassed: pd.Series) -> str:
        """The one word class that has the cells of the lexemes without a class."""
        own = set(self.cells["tags"][unclassed]) - {""}
        shared = wanted["tags"].map(tags.without_word_class).isin(own).groupby(wanted["word_class"]).sum()
        best = shared.index[shared == shared.max()].tolist()
        if len(best) > 1:
            first = self.cells[unclassed].iloc[0]
            raise ReinflectError(
                f"does not say whether {first['lemma']} ({first['place']}) is "
                f"{' or '.join(filter(None, best))}. "
                'Title the column of lemmas "lemma", and add a column "pos" with the word class of each',
                self.sheets[0].grid.name,
            )
        return best[0] if best else ""

    def _with_gaps(self, wanted: pd.DataFrame) -> LexemeTable:
        """`wanted` has the label, tags and word_class of each cell, and may have the sheet that it is for."""
        both = pd.concat([self.cells, self.positions], axis="columns")
        growing = [number for number, sheet in enumerate(self.sheets) if sheet.can_grow]
        lexemes = both[both["sheet"].isin(growing)].drop_duplicates("lexeme").drop(columns=["label", "tags"])
        shared = [name for name in ("sheet", "word_class") if name in wanted]
        wanted = wanted.drop_duplicates([*shared, "tags"])
        check_paradigm_sizes(lexemes["word_class"], wanted["word_class"])
        bare = {
            bundle: tags.without_word_class(bundle) for bundle in {*both["tags"].unique(), *wanted["tags"]}
        }
        added = lexemes.merge(wanted, on=shared)
        present = pd.MultiIndex.from_arrays([both["lexeme"], both["tags"].map(bare)])[both["label"] != ""]
        added = added[~pd.MultiIndex.from_arrays([added["lexeme"], added["tags"].map(bare)]).isin(present)]
        added = added.assign(form="", state=GAP, place="", column=ADDED, text="", guessed=False)
        replaced = (both["label"] == "") & both["lexeme"].isin(added["lexeme"])
        both = pd.concat([both[~replaced], added], ignore_index=True)
        return replace(self, cells=both[COLUMNS], positions=both[_POSITIONS])


@check_arguments
def read_lexemes(source: Source, reading: Reading = Reading(), paradigms: bool = False) -> LexemeTable:
    """With `paradigms`, a lexeme gets a gap for every cell that another of its sheet and word class has."""
    if isinstance(source, pd.DataFrame):
        path, content, known, grids = None, b"", None, read_grids(source)
    else:
        path, known = Path(source), known_columns(Path(source))
        content = read_bytes(source)
        grids = parse_grids(content, source_name(source), reading.encoding)
    found, left_out = (
        ([(grids[0], known)], []) if known else recognise(grids, reading.columns, "data", lexemes=True)
    )
    sheets, parts, said, lexemes = [], [], [], 0
    for number, (grid, how) in enumerate(found):
        with naming_sheet(grid, len(found) > 1):
            sheet = how if isinstance(how, Sheet) else sheet_of(long_layout(grid, how), literal=True)
            cells = cells_of(sheet)
        numbers = pd.factorize(cells["lexeme"])[0] + lexemes
        lexemes = numbers.max() + 1
        parts.append(cells.assign(lexeme=numbers, sheet=number, place=places(sheet, cells)))
        sheets.append(sheet)
        said += understood(sheet, cells)
        left_out += sheet.left_out
    refuse_rivals(
        [part[part["label"] != ""] for part in parts], [sheet.grid for sheet in sheets], strict=False
    )
    both = pd.concat(parts, ignore_index=True)
    table = LexemeTable(
        both[COLUMNS], said, left_out, both[_POSITIONS], sheets, path, content, reading.encoding
    )
    if not paradigms:
        return table
    return table._with_gaps(both.loc[both["label"] != "", ["label", "tags", "word_class", "sheet"]])


def check_paradigm_sizes(lexemes: pd.Series, cells: pd.Series) -> None:
    """Given the word class of each lexeme and of each cell."""
    if cells.value_counts().reindex(lexemes).sum() > MAX_PARADIGM_CELLS:
        raise ReinflectError(
            f"these paradigms have more than {MAX_PARADIGM_CELLS:,} cells. Give fewer lemmas at a time"
        )
