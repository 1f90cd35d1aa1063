"""What each column of a linguist's table is for, by what stands below its title."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from reinflect.corpus import labels
from reinflect.corpus.tables.columns import TITLES
from reinflect.corpus.tables.grid import NotInflections
from reinflect.corpus.tables.headers import Header, name_columns
from reinflect.corpus.tables.lexemes.layouts import titles
from reinflect.corpus.tables.lexemes.layouts.layout import Layout
from reinflect.corpus.tables.lexemes.layouts.titles import Use
from reinflect.errors import ReinflectError

Sample = dict[int, list[str]]  # each titled column's text, in the first rows and in some later ones

FORM_TITLES = ("form", "gold", "target", "prediction", "output", "transcription")
_SAMPLED_CELLS = 100_000
_COMPARED = 40  # values of a column, to tell whether they are forms
_FORMS, _NO_FORMS = 0.6, 0.3  # shares of a column that resemble their lexeme. Between them, we ask


def sampled(layout: Layout) -> Sample:
    titled = [at for at, title in enumerate(layout.titles) if title or at == 0 or at in layout.uses]
    rows, half = layout.body(), max(10, min(500, _SAMPLED_CELLS // max(1, len(titled)) // 2))
    rows = np.concatenate([rows[:half], rows[half :: max(1, len(rows) // half)]])
    return {at: pc.utf8_trim_whitespace(layout.grid.column(at, rows)).to_pylist() for at in titled}


def labelled_columns(sample: Sample) -> list[int]:
    return [at for at, values in sample.items() if titles.holds_labels(list(filter(None, values))[:50])]


def names_cell(layout: Layout, position: int) -> bool:
    """FORM is a feature of politeness too."""
    title = layout.title(position)
    return titles.names_cell(title) and not name_columns([title], TITLES).keys() & FORM_TITLES


def untitled_lemma(layout: Layout, sample: Sample, titled: list[int]) -> int:
    """The first column of words like the forms, if its title is in another language or missing."""
    free = [at for at in sample if at not in titled and titles.remark_use(layout.title(at), []) is None]
    free = [at for at in free if not name_columns([layout.title(at)], TITLES).keys() & FORM_TITLES]
    free = [at for at in free if not titles.names_dimension(layout.title(at))]
    forms = titled or [at for at in sample if at in free or layout.title(at).lower() == "form"]
    for at in free:
        if (_share_of_forms(sample, at, [other for other in forms if other != at]) or 0) >= _FORMS:
            return at
    if 0 in free and any(sample[0]) and (not layout.title(0) or not any(any(sample[at]) for at in forms)):
        return 0
    advice = "Add one, or name the columns with `columns`"
    if titled:
        advice = (
            f'Add one. Or, if "{layout.title(titled[0])}" ({layout.address(titled[0])}) is the citation '
            f'form, pass `columns="{"-," * titled[0]}lemma"`'
        )
    raise NotInflections(f"has no column titled lemma or lexeme. {advice}", layout.grid.name)


def _share_of_forms(sample: Sample, position: int, others: list[int]) -> float | None:
    """None if the column has no words to judge by."""
    rows = zip(sample[position], *(sample[at] for at in others[:6]), strict=True)
    worded = [row for row in rows if any(map(str.isalpha, row[0])) and row[0][0] != "#" and any(row[1:])]
    worded = worded[:: len(worded) // _COMPARED + 1]
    return titles.share_of_forms([row[0] for row in worded], [row[1:] for row in worded]) if worded else None


def with_uses(layout: Layout, header: Header, sample: Sample) -> Layout:
    """The layout with a use for every titled column. That of the lemmas is known."""
    uses, labelled = dict(layout.uses), labelled_columns(sample)
    lemma = layout.positions("lemma")[0]
    free = [at for at in sample if at not in uses and layout.title(at)]
    cells = [at for at in free if names_cell(layout, at)]
    forms = [at for name in ("form", "gold", "target") for at in header.positions.get(name, [])]
    forms = layout.positions("form") or forms or header.positions.get("transcription", [])
    for at in free:
        title, values = layout.title(at), list(filter(None, sample[at]))
        remark = titles.remark_use(title, values)
        if at in forms or (at in cells and not titles.names_dimension(title)):
            uses[at] = "form"
        elif _is_feature(title, sample[at], sample[lemma], at in labelled and not remark, bool(cells)):
            uses[at] = "tags"
        elif remark and labels.is_label(title) and labels.count_features(title)[1] == 1:  # DEF, POS
            is_cell = (_share_of_forms(sample, at, [lemma, *cells]) or 0) >= _FORMS
            uses[at] = "form" if is_cell else remark
        elif remark or titles.is_inherent(title) or titles.names_dimension(title):
            uses[at] = remark or "note"
    long = "tags" in uses.values() and not [at for at in cells if uses[at] == "form"]
    # Empty columns come last: they are cells if they stand between cells.
    for at in sorted((at for at in free if at not in uses), key=lambda at: not any(sample[at])):
        uses[at] = "note" if long and forms else _free_use(replace(layout, uses=uses), sample, at)
    return replace(layout, uses=uses, long=long and list(uses.values()).count("form") < 2)


def _is_feature(title: str, values: list[str], lemmas: list[str], labelled: bool, wide: bool) -> bool:
    """A property of the lexeme, such as a noun's gender, has one value for each lemma."""
    filled = pd.Series(lemmas, dtype="str").replace("", None).ffill().fillna("").tolist()
    pairs = {(lemma, value) for lemma, value in zip(filled, values, strict=True) if value}
    varies = len(pairs) > 1.3 * len({lemma for lemma, _ in pairs})
    if titles.is_inherent(title):
        return varies
    if wide:
        return varies and (labelled or titles.names_dimension(title))
    return labelled or (bool(pairs) and titles.names_dimension(title))


def _free_use(layout: Layout, sample: Sample, at: int) -> Use:
    """Of a column whose title tells nothing."""
    cells = layout.positions("form")
    share = _share_of_forms(sample, at, layout.positions("lemma") + cells)
    if share is None:
        is_empty = not any(value.strip("?-–— ") for value in sample[at])
        is_wanted = any(sample[at]) or (cells and cells[0] < at < cells[-1])
        return "form" if is_empty and is_wanted else "note"
    if share <= _NO_FORMS:
        return "note"
    undecided = [other for other in sample if other != at and other not in layout.uses]
    if share >= _FORMS or (_share_of_forms(sample, at, undecided) or 0) >= _FORMS:
        return "form"
    before = ",".join(layout.uses.get(earlier, "note") for earlier in range(at)).replace("note", "-")
    raise ReinflectError(
        f'cannot tell whether "{layout.title(at)}" ({layout.address(at)}) holds forms. If it does, pass '
        f'`columns="{before},form"`; if not, `columns="{before},-"`, or add "note" to its title',
        layout.grid.name,
    )
