"""Where a table has its lemmas, its forms and the names of their cells."""

import itertools
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from reinflect.corpus import labels, tags
from reinflect.corpus.tables.columns import TITLES, Columns, is_bundle, tag_likeness
from reinflect.corpus.tables.grid import Grid, column_letters
from reinflect.corpus.tables.headers import Header, name_columns, possible_headers
from reinflect.corpus.tables.lexemes import titles
from reinflect.corpus.tables.lexemes.titles import Use
from reinflect.corpus.tables.workbooks import OWN_SHEET
from reinflect.errors import ReinflectError

_SAMPLED_CELLS = 100_000
_COMPARED = 40  # values of a column, to tell whether they are forms
_FORM_TITLES = ("form", "gold", "target", "prediction", "output", "transcription")
_USES: dict[str, Use] = {
    "lemma": "lemma",
    "word": "lemma",
    "stem": "lemma",
    "form": "form",
    "tags": "tags",
    "gloss": "gloss",
    "pos": "pos",
    "id": "id",
}
_LEMMA_TITLES = {
    "lemma": "lexema lexem lemme lexème лемма лексема",
    "stem": "verbs nouns words adjective verbo",
}


@dataclass(frozen=True)
class Layout:
    """A wide table has several columns of forms. A long one has one, and names the cell in other columns."""

    grid: Grid
    header: list[int]  # its rows
    titles: list[tuple[str, ...]]  # of each column, from the top header row down
    uses: dict[int, Use]
    long: bool
    columns: Columns | None = None  # of a table of lemma, form and tags

    def positions(self, use: Use) -> list[int]:
        return sorted(at for at, own in self.uses.items() if own == use)

    def title(self, position: int) -> str:
        return " ".join(self.titles[position]) if position < len(self.titles) else ""

    def address(self, position: int) -> str:
        """The cell of a column's title."""
        return self.grid.address(max(1, int(self.grid.lines[(self.header or [0])[-1]])), position)

    def body(self) -> np.ndarray:
        rows = self.grid.filled()
        return rows[rows > self.header[-1]] if self.header else rows


def named_uses(named: str | None) -> dict[int, Use] | None:
    """What `columns` says, unless it is the usual one lemma, form and tags."""
    if named is None:
        return None
    names = [name.strip().lower() for name in named.split(",")]
    found = name_columns(names, TITLES | {"gloss": "", "pos": "", "id": ""})
    uses = {at: _USES[name] for name, own in found.items() if name in _USES for at in own}
    uses |= {at: "note" for at, name in enumerate(names) if name in ("-", "_", "")}
    listed = list(uses.values())
    usual = listed.count("tags") == 1 and listed.count("form") < 2 and not {"gloss", "pos", "id"} & {*listed}
    return uses if len(uses) == len(names) and listed.count("lemma") == 1 and not usual else None


def long_layout(grid: Grid, columns: Columns) -> Layout:
    """A table of lemma, form and tags, with what its other columns are titled as."""
    cells = columns.header.cells if columns.header else []
    layout = Layout(
        grid, [columns.header.row] if columns.header else [], [(c,) for c in cells], {}, True, columns
    )
    uses: dict[int, Use] = {columns.lemma: "lemma", columns.tags: "tags"}
    if columns.form is not None:
        uses[columns.form] = "form"
    for at in columns.others:
        if title := layout.title(at):
            uses[at] = titles.remark_use(title, []) or "note"
    return replace(layout, uses=uses)


def is_plain(layout: Layout) -> bool:
    """Whether a long table is a data set such as UniMorph's, in which a dash or a slash is part of a form.

    A linguist's own is a workbook, or has glosses, or has labels where the data set has bundles.
    """
    grid, rows = layout.grid, layout.body()
    if grid.from_frame and {"lemma", "form", "tags"} <= {*grid.row(0)} and not layout.positions("gloss"):
        return True
    if grid.sheet == OWN_SHEET and [layout.title(at) for at in range(4)] == ["lemma", "form", "tags", ""]:
        return True
    if grid.sheet is not None or layout.positions("gloss"):
        return False
    names = grid.column(layout.positions("tags")[0], rows[:: max(1, len(rows) // 200)]).to_pylist()
    if any(";" in name or "=" in name for name in names):
        return True
    return not layout.header and not any(len(tags.expanded(name[:100])) > 1 for name in names)


def find_layout(grid: Grid, named: dict[int, Use] | None) -> Layout | None:
    """A wide table, one with a column for each feature, or a titled list of lemmas. None for any other."""
    header = _header(grid, named)
    if header is None:
        if named is None:
            return None
        if "form" in named.values() and "tags" not in named.values():
            raise ReinflectError("has no header row that names the cells of its forms. Add one", grid.name)
        return Layout(grid, [], [], named, long="tags" in named.values())
    lemmas = [at for at, use in named.items() if use == "lemma"] if named else _lemma_columns(header)
    rows = _header_rows(header, lemmas[0] if lemmas else 0)
    layout = Layout(grid, rows, _titles(grid, rows), dict(named or {}), long=False)
    sample = _sample(layout)
    labelled = [at for at, values in sample.items() if titles.holds_labels(list(filter(None, values))[:50])]
    titled = [at for at in sample if at not in lemmas and _names_cell(layout, at)]
    if not named and _is_for_triples(header, layout, labelled, titled):
        return None
    if len(layout.body()) == 0 or (not named and not titled and _is_long(header, layout, sample, lemmas)):
        return None
    lemma = header.only(lemmas, "the lemma") if lemmas else _untitled_lemma(layout, sample, titled)
    layout = _with_uses(replace(layout, uses=layout.uses | {lemma: "lemma"}), header, sample, labelled)
    forms = [at for name in _FORM_TITLES for at in header.positions.get(name, [])]
    if forms and not (named or layout.long or titled):
        if glosses := [at for at in layout.positions("gloss") if at in labelled]:  # as in `walk-1SG.PRS`
            uses = {at: use for at, use in layout.uses.items() if use != "form" or at in forms}
            return replace(layout, uses=uses | {glosses[0]: "tags"}, long=True)
        if labelled:
            return None
        raise ReinflectError(
            f'has forms in "{layout.title(forms[0])}" ({layout.address(forms[0])}), but no column names '
            "their cells. Title that column tags, or name the columns with `columns`",
            grid.name,
        )
    return layout if named or not layout.long or _has_feature_columns(layout) else None


def _header(grid: Grid, named: dict[int, Use] | None) -> Header | None:
    """The first row that titles the lemmas or several cells. A title above the table does neither."""
    titled = {name: f"{others} {_LEMMA_TITLES.get(name, '')}" for name, others in TITLES.items()}
    headers = possible_headers(grid, titled)
    first = alone = None
    for header in headers:
        filled = list(filter(None, header.cells))
        has_lemma = header.positions.keys() & {"lemma", "word", "stem"}
        if len(filled) == 1:
            alone = alone or (header if has_lemma else None)
        elif has_lemma or (
            sum(map(titles.names_cell, filled)) > 1 and not (named and "tags" in named.values())
        ):
            return _with_lemma_title(header, next(headers, None))
        elif any(map(is_bundle, filled)):
            return header if named and "tags" not in named.values() else None
        elif first is None or len(filled) > sum(map(bool, first.cells)):
            first = header
    if first and named and ("form" in named.values() or any(titles.remark_use(c, []) for c in first.cells)):
        return first if "tags" not in named.values() or not titles.holds_labels(first.cells[-1:]) else None
    return alone if alone and not first else None


def _with_lemma_title(header: Header, below: Header | None) -> Header:
    """Of two header rows, the lower may be the one that titles the lemmas."""
    if (
        below
        and not _lemma_columns(header)
        and any(not "".join(header.cells[at : at + 1]) for at in _lemma_columns(below))
    ):
        return below
    return header


def _lemma_columns(header: Header) -> list[int]:
    """Beside `lexeme`, `infinitive` is a cell. `word` or `verb` comes before `stem` and `root`."""
    others = sorted(at for name in ("word", "stem") for at in header.positions.get(name, []))
    return header.positions.get("lemma") or others[:1]


def _header_rows(header: Header, lemma: int) -> list[int]:
    grid, first, last = header.grid, header.row, header.row
    if grid.from_frame:
        return [0]

    def beside_the_lemmas(row: int, neighbour: int) -> list[str]:
        if not 0 <= row < len(grid) or abs(grid.lines[row] - grid.lines[neighbour]) > 2:
            return []
        cells = [cell.strip() for cell in grid.row(row)]
        return [] if any(cells[: lemma + 1][lemma:]) else list(filter(None, cells[lemma:]))

    def is_ambiguous() -> bool:
        joined = [title for title in _titles(grid, list(range(first, last + 1))) if title]
        return len(set(joined)) < len(joined) or len(joined) < len(grid.row(first)) - lemma

    while (cells := beside_the_lemmas(last + 1, last)) and last - first < 3:
        if not (
            titles.holds_labels(cells) or len(set(cells)) < len(cells) or _has_spans(grid, last, last + 1)
        ):
            break
        last += 1
    while (cells := beside_the_lemmas(first - 1, first)) and last - first < 3:
        if not (all(map(titles.names_cell, cells)) or is_ambiguous()):
            break
        first -= 1
    return list(range(first, last + 1))


def _has_spans(grid: Grid, upper: int, lower: int) -> bool:
    """Whether the lower row has text where the upper one has none, as below a merged title."""
    return any(low and not up for up, low in itertools.zip_longest(grid.row(upper), grid.row(lower)))


def _titles(grid: Grid, rows: list[int]) -> list[tuple[str, ...]]:
    """A title above the last header row spans its merged cells, or else the empty ones to its right."""
    texts = [[" ".join(cell.split()) for cell in grid.row(row)] for row in rows]
    width = max(map(len, texts))
    texts = [cells + [""] * (width - len(cells)) for cells in texts]
    starts = {at for at, cell in enumerate(texts[0]) if cell}
    for depth, (cells, line) in enumerate(zip(texts[:-1], grid.lines[rows].tolist(), strict=False)):
        starts |= {at for at, cell in enumerate(cells) if cell}
        spans = [(left, right) for top, _, left, right in grid.merged if top == line and left < right]
        for at in range(1, width):
            below = [lower[at - 1 : at + 1] for lower in texts[depth + 1 :]]
            if spans:
                spanned = any(left < at <= right for left, right in spans)
            else:
                spanned = all(map(any, zip(*below, strict=True)))
            if spanned and at not in starts:
                cells[at] = cells[at - 1]
    return [tuple(filter(None, parts)) for parts in zip(*texts, strict=True)]


def _sample(layout: Layout) -> dict[int, list[str]]:
    """For each titled column, its text in the first rows and in some later ones."""
    titled = [at for at, title in enumerate(layout.titles) if title or at == 0 or at in layout.uses]
    rows, half = layout.body(), max(10, min(500, _SAMPLED_CELLS // len(titled) // 2))
    rows = np.concatenate([rows[:half], rows[half :: max(1, len(rows) // half)]])
    return {at: pc.utf8_trim_whitespace(layout.grid.column(at, rows)).to_pylist() for at in titled}


def _is_for_triples(header: Header, layout: Layout, labelled: list[int], titled: list[int]) -> bool:
    """A column of tags has a title that says so; or else the header is a row such as `word words N;PL`."""
    several = sum(labels.count_features(layout.title(at))[0] > 1 for at in titled) > 1
    if header.positions.keys() & {"tags", "analysis"} and not several:
        return True
    return any(at in labelled for at in titled)


def _names_cell(layout: Layout, position: int) -> bool:
    """FORM is a feature of politeness too."""
    title = layout.title(position)
    return titles.names_cell(title) and not name_columns([title], TITLES).keys() & _FORM_TITLES


def _is_long(header: Header, layout: Layout, sample: dict[int, list[str]], lemmas: list[int]) -> bool:
    """Whether a header of words that are not ours stands above lemma, form and tags of the user's own."""
    unknown = [at for at in sample if at not in lemmas and not titles.remark_use(layout.title(at), [])]
    if any(titles.names_dimension(layout.title(at)) for at in unknown) or not lemmas:
        return False
    names = list(filter(None, sample[lemmas[0]]))
    tagged = [at for at in unknown if 2 * sum(tag_likeness(cell) >= 0.3 for cell in sample[at]) > len(names)]
    return len(tagged) == 1 or (len(unknown) == 2 and len(names) > 1.5 * len(set(names)))


def _untitled_lemma(layout: Layout, sample: dict[int, list[str]], titled: list[int]) -> int:
    """The first column of words like the forms, if its title is in another language or missing."""
    for at in sample:
        is_free = at not in titled and titles.remark_use(layout.title(at), []) is None
        if is_free and (_share_of_forms(sample, at, titled) or 0) >= 0.6:
            return at
    if 0 not in titled and not layout.title(0) and any(sample[0]):
        return 0
    if titled and not any(any(sample[at]) for at in titled) and 0 not in titled:
        return 0
    at = titled[0] if titled else 0
    raise ReinflectError(
        f'has no column titled lemma or lexeme. Add one. Or, if "{layout.title(at)}" ({layout.address(at)}) '
        f'is the citation form, pass `columns="{"-," * at}lemma"`',
        layout.grid.name,
    )


def _share_of_forms(sample: dict[int, list[str]], position: int, others: list[int]) -> float | None:
    """None if the column has no words to judge by."""
    rows = zip(sample[position], *(sample[at] for at in others[:6]), strict=True)
    worded = [row for row in rows if any(map(str.isalpha, row[0])) and row[0][0] != "#" and any(row[1:])]
    worded = worded[:_COMPARED]
    return titles.share_of_forms([row[0] for row in worded], [row[1:] for row in worded]) if worded else None


def _with_uses(layout: Layout, header: Header, sample: dict[int, list[str]], labelled: list[int]) -> Layout:
    uses = dict(layout.uses)
    lemma = layout.positions("lemma")[0]
    free = [at for at in sample if at not in uses and layout.title(at)]
    cells = [at for at in free if _names_cell(layout, at)]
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
            is_cell = (_share_of_forms(sample, at, [lemma, *cells]) or 0) >= 0.6
            uses[at] = "form" if is_cell else remark
        elif remark or titles.is_inherent(title) or titles.names_dimension(title):
            uses[at] = remark or "note"
    long = "tags" in uses.values() and not [at for at in cells if uses[at] == "form"]
    # Empty columns come last: they are cells if they stand between cells.
    for at in sorted((at for at in free if at not in uses), key=lambda at: not any(sample[at])):
        cells = sorted(own for own, use in uses.items() if use == "form")
        uses[at] = (
            "note"
            if long and forms
            else _free_use(replace(layout, uses=uses), sample, at, [lemma, *cells], cells)
        )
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


def _free_use(layout: Layout, sample: dict[int, list[str]], at: int, kin: list[int], cells: list[int]) -> Use:
    share = _share_of_forms(sample, at, kin)
    if share is None:
        is_empty = not any(value.strip("?-–— ") for value in sample[at])
        is_wanted = any(sample[at]) or (cells and cells[0] < at < cells[-1])
        return "form" if is_empty and is_wanted else "note"
    if 0.3 < share < 0.6:
        before = ",".join(layout.uses.get(earlier, "note") for earlier in range(at)).replace("note", "-")
        raise ReinflectError(
            f'cannot tell whether "{layout.title(at)}" ({layout.address(at)}) holds forms. If it does, pass '
            f'`columns="{before},form"`; if not, `columns="{before},-"`, or add "note" to its title',
            layout.grid.name,
        )
    return "form" if share >= 0.6 else "note"


def _has_feature_columns(layout: Layout) -> bool:
    features = layout.positions("tags")
    return len(features) > 1 or titles.names_dimension(layout.title(features[0]))


def lemma_list(grid: Grid) -> Layout | None:
    """One column of words, without a title."""
    rows = grid.filled()
    positions = grid.filled_columns(rows)
    if len(positions) != 1 or pc.any(pc.match_substring(grid.column(positions[0], rows), ";")).as_py():
        return None
    return Layout(grid, [0] if grid.from_frame else [], [], {positions[0]: "lemma"}, long=False)


def describe(layout: Layout, positions: list[int]) -> str:
    """Columns by their titles, for messages."""
    names = [
        f'"{layout.title(at)[:40]}"' if layout.title(at) else f"column {column_letters(at)}"
        for at in positions
    ]
    return ", ".join(names) if len(names) < 6 else f"{', '.join(names[:3])} ... {names[-1]}"
