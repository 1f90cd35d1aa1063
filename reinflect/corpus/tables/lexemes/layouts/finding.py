"""Telling a table's layout: wide, with a column for each feature, a list of lemmas, or plain triples."""

from dataclasses import replace

import pyarrow.compute as pc

from reinflect.corpus import labels, tags
from reinflect.corpus.tables.columns import TITLES, Columns, tag_likeness
from reinflect.corpus.tables.grid import Grid, NotInflections
from reinflect.corpus.tables.headers import Header, name_columns
from reinflect.corpus.tables.lexemes.layouts import titles, uses
from reinflect.corpus.tables.lexemes.layouts.header_rows import (
    column_titles,
    header_rows,
    lemma_columns,
    main_header,
)
from reinflect.corpus.tables.lexemes.layouts.layout import Layout
from reinflect.corpus.tables.lexemes.layouts.titles import Use
from reinflect.corpus.tables.workbooks import OWN_SHEET
from reinflect.errors import ReinflectError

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


def named_uses(named: str | None) -> dict[int, Use] | None:
    """What `columns` says, unless it is the usual one lemma, form and tags."""
    if named is None:
        return None
    names = [name.strip().lower() for name in named.split(",")]
    found = name_columns(names, TITLES | {"gloss": "", "pos": "", "id": ""})
    given = {at: _USES[name] for name, own in found.items() if name in _USES for at in own}
    given |= {at: "note" for at, name in enumerate(names) if name in ("-", "_", "")}
    listed = list(given.values())
    usual = listed.count("tags") == 1 and listed.count("form") < 2 and not {"gloss", "pos", "id"} & {*listed}
    return given if len(given) == len(names) and listed.count("lemma") == 1 and not usual else None


def long_layout(grid: Grid, columns: Columns) -> Layout:
    """A table of lemma, form and tags, with what its other columns are titled as."""
    cells = columns.header.cells if columns.header else []
    layout = Layout(
        grid, [columns.header.row] if columns.header else [], [(cell,) for cell in cells], {}, True, columns
    )
    given: dict[int, Use] = {columns.lemma: "lemma", columns.tags: "tags"}
    if columns.form is not None:
        given[columns.form] = "form"
    for at in columns.others:
        if title := layout.title(at):
            given[at] = titles.remark_use(title, []) or "note"
    return replace(layout, uses=given)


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
    if named:
        return _named_layout(grid, named)
    if (header := main_header(grid, free=False)) is None:
        return None
    lemmas = lemma_columns(header)
    layout = _below(header, lemmas[0] if lemmas else 0, {})
    sample = uses.sampled(layout)
    titled = [at for at in sample if at not in lemmas and uses.names_cell(layout, at)]
    is_wide = len(header.cells) > 3 or len(titled) > 1
    if len(layout.body()) == 0 and lemmas and is_wide and grid.separator != ";":
        raise NotInflections("has no rows below its header", grid.name)
    if len(layout.body()) == 0 or _has_column_of_tags(header, layout, sample, titled):
        return None
    lemma = header.only(lemmas, "the lemma") if lemmas else uses.untitled_lemma(layout, sample, titled)
    layout = uses.with_uses(replace(layout, uses={lemma: "lemma"}), header, sample)
    if layout.long:
        features = layout.positions("tags")
        return layout if len(features) > 1 or titles.names_dimension(layout.title(features[0])) else None
    forms = [at for name in uses.FORM_TITLES for at in header.positions.get(name, [])]
    return _glossed(layout, sample, forms[0]) if forms and not titled else layout


def _below(header: Header, lemma: int, known: dict[int, Use]) -> Layout:
    rows = header_rows(header, lemma)
    return Layout(header.grid, rows, column_titles(header.grid, rows), known, long=False)


def _named_layout(grid: Grid, named: dict[int, Use]) -> Layout:
    """Columns past those that are named are recognised as usual."""
    is_long = "tags" in named.values() and list(named.values()).count("form") < 2
    header = main_header(grid, free="form" in named.values() and not is_long)
    features = [at for at, use in named.items() if use == "tags"]
    if header is None or titles.holds_labels(["".join(header.cells[at : at + 1]) for at in features]):
        if "form" in named.values() and not is_long:
            raise ReinflectError("has no header row that names the cells of its forms. Add one", grid.name)
        return Layout(grid, [], [], named, is_long)
    layout = _below(header, next(at for at, use in named.items() if use == "lemma"), named)
    return uses.with_uses(layout, header, uses.sampled(layout))


def _has_column_of_tags(header: Header, layout: Layout, sample: uses.Sample, titled: list[int]) -> bool:
    """Whether the table is one of lemma, form and tags after all."""
    labelled = uses.labelled_columns(sample)
    for at in (at for name in ("tags", "analysis") for at in header.positions.get(name, [])):
        several = sum(labels.count_features(layout.title(cell))[0] > 1 for cell in titled) > 1
        if not several and (at in labelled or len(titled) < 2):
            return True
    if titled:  # the header may be a row such as `word words N;PL`
        return any(at in labelled for at in titled)
    unknown = [at for at in sample if not titles.remark_use(layout.title(at), [])]
    if not unknown or any(titles.names_dimension(layout.title(at)) for at in unknown):
        return False
    # Tags of the user's own, under a title that is not ours: they are in capitals, or the lemmas recur.
    lemma = (lemma_columns(header) or unknown)[0]
    names = list(filter(None, sample[lemma]))
    tagged = [at for at in unknown if 2 * sum(tag_likeness(cell) >= 0.3 for cell in sample[at]) > len(names)]
    tagged = [at for at in tagged if at not in lemma_columns(header)]
    return len(tagged) == 1 or (len(unknown) == 3 and len(names) > 1.5 * len(set(names)))


def _glossed(layout: Layout, sample: uses.Sample, forms: int) -> Layout | None:
    """One column of forms and none of tags: glosses such as `walk-1SG.PRS` may name the cells."""
    labelled = uses.labelled_columns(sample)
    if glosses := [at for at in layout.positions("gloss") if at in labelled]:
        kept: dict[int, Use] = {at: use for at, use in layout.uses.items() if use != "form"}
        kept[forms], kept[glosses[0]] = "form", "tags"
        return replace(layout, uses=kept, long=True)
    if labelled:
        return None
    raise ReinflectError(
        f'has forms in "{layout.title(forms)}" ({layout.address(forms)}), but no column names their cells. '
        "Title that column tags, or name the columns with `columns`",
        layout.grid.name,
    )


def lemma_list(grid: Grid) -> Layout | None:
    """One column of words, without a title."""
    rows = grid.filled()
    positions = grid.filled_columns(rows)
    if len(positions) != 1 or pc.any(pc.match_substring(grid.column(positions[0], rows), ";")).as_py():
        return None
    return Layout(grid, [0] if grid.from_frame else [], [], {positions[0]: "lemma"}, long=False)
