"""Which column of a table is which: from --columns, from a header, or from where the tags are."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from reinflect.corpus import schema
from reinflect.corpus.limits import MAX_BUNDLE_LENGTH, MAX_PARADIGM_CELLS
from reinflect.corpus.tables.grid import Grid, NotInflections
from reinflect.errors import ReinflectError

_TITLES = {
    "lemma": "lemma lemmas lemmata lexeme headword citationform dictionaryform baseform infinitive "
    "word verb noun entry base root stem input",
    "form": "form forms inflectedform inflectedforms inflected inflection wordform surfaceform surface "
    "prediction predicted pred target tgt trg output gold",
    "tags": "tags tag features feature feats msd bundle featurebundle tagbundle unimorph unimorphtags "
    "unimorphfeatures morphosyntacticdescription morphologicalfeatures morphologicaltags morphology analysis",
}
_ROLES = {
    title: (role, rank) for role, titles in _TITLES.items() for rank, title in enumerate(titles.split())
}
_NOT_FORMS = re.compile(
    r"(?i)gloss|transl|mean|english|note|comment|source|speaker|date|freq|lang|class|speech|^(id|pos|line|no\.?|#)$"
)
_HEAD_ROWS = 100
_MOST_UNTITLED = 200  # columns; more are not searched for tags
_NUMBER = re.compile(r"[-+]?(?:[0-9]+(?:[.,][0-9]*)?|[.,][0-9]+)(e[-+]?[0-9]+)?")
_DERIVATION = re.compile("[A-Z.]+:[A-Z.]+")
_NAME_THEM = "Name them with --columns, such as lemma,form,tags or lemma,tags,form (- skips one)"


class NoTags(ReinflectError):
    """No column looks like tags."""


@dataclass(frozen=True)
class Columns:
    lemma: int
    form: int | None
    tags: int
    width: int  # a cell past this is an error
    header: int | None = None  # its row; rows above it are titles


@lru_cache(maxsize=4096)
def tag_likeness(cell: str) -> float:
    """1 for what can only be a bundle, 0 for an ordinary word."""
    names = re.split("[;,(){}+/ ]+", cell[:MAX_BUNDLE_LENGTH].strip('" ').upper())
    known = any(schema.place(schema.USUAL_SPELLING.get(name, name)) for name in names)
    if ";" in cell:
        return 1 if known else 0.6
    if cell.isascii() and cell.isupper():
        return 1 if known else 0.3
    return 0.1 if known and len(names) == 1 else 0


def find_columns(grid: Grid, filled: np.ndarray, named: str | None) -> Columns:
    """The columns of a grid, of which `filled` lists the rows that are not empty."""
    spread = filled[_HEAD_ROWS :: max(1, len(filled) // _HEAD_ROWS)]
    stripped = {int(at): [cell.strip() for cell in grid.row(at)] for at in (*filled[:_HEAD_ROWS], *spread)}
    sample = {at: row for at, row in stripped.items() if any(row)}
    header = _header(grid, sample)
    rows = [row for at, row in sample.items() if header is None or at > header]
    if named is not None:
        return _named(named, header)
    titled = {} if header is None else _titled(sample.get(header, []))
    if header is not None and "lemma" in titled and "tags" in titled:
        return _by_titles(grid, titled, sample[header], rows, header)
    columns = _by_content(grid, rows, header)
    if columns.form is not None and (
        titled.get("form") == columns.lemma or titled.get("lemma") == columns.form
    ):
        return replace(columns, lemma=columns.form, form=columns.lemma)
    return columns


def _titled(row: list[str]) -> dict[str, int]:
    """The position of each role that a header names. Of two titles for one role, the plainer wins."""
    titles = (re.sub(r"\(.*\)|[\W_]", "", cell[:100].lower()) for cell in row)
    found = sorted((*_ROLES[title], position) for position, title in enumerate(titles) if title in _ROLES)
    return {role: position for role, _, position in reversed(found)}


def _header(grid: Grid, sample: dict[int, list[str]]) -> int | None:
    if len(grid) and grid.lines[0] == 0:
        return 0
    above = []
    for at, row in sample.items():
        titled = _titled(row)
        if "lemma" in titled and "tags" in titled and not any(";" in cell for cell in row):
            return at
        if sum(map(bool, row)) > 1 and any(tag_likeness(cell) == 1 for cell in row):
            break
        above.append((at, row))
    else:
        return None
    # Titles in other words: the last row before the first bundle, if it is as wide and has nothing like tags.
    if above and sum(map(bool, above[-1][1])) >= sum(map(bool, row)) and len(above) < 10:
        at, titles = above[-1]
        wide = [cells for _, cells in above if sum(map(bool, cells)) >= sum(map(bool, titles))]
        if len(wide) == 1 and not any(";" in cell for cell in titles) and _titled(titles):
            return at
    return None


def _named(named: str, header: int | None) -> Columns:
    names = [name.strip() for name in named.split(",")]
    titled = _titled(names)
    skipped = sum(name in ("-", "_", "") for name in names)
    if "lemma" not in titled or "tags" not in titled or len(titled) + skipped != len(names):
        raise ReinflectError(
            f"--columns {named} must name lemma, tags and (if there is one) form, once each, "
            "and have - for any other column"
        )
    return Columns(titled["lemma"], titled.get("form"), titled["tags"], len(names), header)


def _by_titles(grid: Grid, titled: dict[str, int], row: list[str], rows: list[list[str]], at: int) -> Columns:
    if "form" not in titled:
        others = [
            position
            for position, title in enumerate(row)
            if title and position not in titled.values() and not _NOT_FORMS.search(title)
        ]
        words = [position for position in others if row[position].lower() == "word"] or others
        if len(words) > 1:
            wrong = f"cannot tell which column holds the forms. Title it form. Or: {_NAME_THEM}"
            raise ReinflectError(wrong, grid.name, int(grid.lines[at]) or None)
        titled |= {"form": words[0]} if words else {}
    width = max(position for position, title in enumerate(row) if title) + 1
    if grid.separator is None:
        width = max(width, *map(len, [row, *rows]))  # in a sheet, a stray note cannot have shifted the cells
    return Columns(titled["lemma"], titled.get("form"), titled["tags"], width, at)


def _by_content(grid: Grid, rows: list[list[str]], header: int | None) -> Columns:
    if not rows:
        return Columns(0, 1, 2, 3, header)
    widths = sorted(max(at for at, cell in enumerate(row) if cell) + 1 for row in rows)
    width = widths[len(widths) // 2] if widths[len(widths) // 2] > 2 else min(widths[-1], 3)
    if width > _MOST_UNTITLED:
        raise ReinflectError(f"has {width} columns and no header. {_NAME_THEM}", grid.name, _first_line(grid))
    columns = [[row[at] if at < len(row) else "" for row in rows] for at in range(width)]
    _refuse_other_tables(grid, columns)
    tags = _tags_column(grid, columns)
    if grid.separator == ";" and tags >= 1 and not any(";" in cell for cell in columns[tags]):
        width = tags + 1 if tags > 1 or _all_features(columns[2:]) else width  # unquoted bundles run on
    others = [at for at in range(width) if at != tags]
    for at in sorted(others, key=lambda at: (any(columns[at]), 0 < at < tags)):
        if len(others) > 2 and all(not cell or _NUMBER.fullmatch(cell) for cell in columns[at]):
            others.remove(at)  # a margin, row numbers, frequencies or scores
    if len(others) > 2:
        raise ReinflectError(f"has {width} columns and no header. {_NAME_THEM}", grid.name, _first_line(grid))
    if len(others) == 1:
        others.append(width if grid.separator != ";" else -1)
    form = others[1] if others[1] >= 0 else None
    return Columns(others[0], form, tags, max(width, others[1] + 1), header)


def _all_features(columns: list[list[str]]) -> bool:
    cells = [cell for column in columns for cell in column if cell]
    return sum(tag_likeness(cell) > 0 for cell in cells) * 2 >= len(cells)


def _tags_column(grid: Grid, columns: list[list[str]]) -> int:
    if len(columns) < 2:
        raise NoTags(
            "has one column, where lemma, form and tags are expected. Separate them with tabs",
            grid.name,
            _first_line(grid),
        )
    scores = [sum(map(tag_likeness, column)) for column in columns]
    if scores[0] <= 2 * max(scores[1:]):
        scores[0] = 0  # tags seldom come first, so a lemma such as V or N3 is no rival
    if grid.separator == ";" and max(scores) > 0:
        return next(at for at, score in enumerate(scores) if score * 2 > max(scores))
    second, best = sorted(scores)[-2:]
    if best <= 1.5 * second:
        failure = ReinflectError if best else NoTags
        raise failure(f"cannot tell which column holds the tags. {_NAME_THEM}", grid.name, _first_line(grid))
    return scores.index(best)


def _refuse_other_tables(grid: Grid, columns: list[list[str]]) -> None:
    if len(columns) != 4:
        return
    half = len(columns[0]) / 2
    if sum(bool(_DERIVATION.fullmatch(cell)) for cell in columns[2]) > half:
        raise NotInflections("is a UniMorph derivations file, not a table of inflections", grid.name)
    if sum("|" in tags or "|" in parts for tags, parts in zip(*columns[2:], strict=True)) > half:
        raise NotInflections("is a UniMorph segmentations file, not a table of inflections", grid.name)


def _first_line(grid: Grid) -> int | None:
    return int(grid.lines[np.argmax(grid.bytes_from(0) > 0)]) or None


def unfold_paradigms(grid: Grid) -> Grid:
    """A table with a row for each lemma and a column for each bundle, as triples. Any other, unchanged."""
    for at in range(min(len(grid), 10)):
        titles = [cell.strip() for cell in grid.row(at)]
        cells = [position for position, title in enumerate(titles) if tag_likeness(title) == 1]
        if cells:
            break
    else:
        return grid
    lemma = _titled(titles).get("lemma", 0 if not titles[0] else None)
    if lemma is None or sum(";" in titles[position] for position in cells) < 2:
        return grid
    rows = at + 1 + np.flatnonzero(grid.bytes_from(0)[at + 1 :])
    if len(rows) * len(cells) > MAX_PARADIGM_CELLS:
        raise ReinflectError(f"has more than the limit of {MAX_PARADIGM_CELLS:,} paradigm cells", grid.name)
    nothing = len(grid.cells) - 1
    places = grid.bounds[rows, None] + np.array([lemma, *cells])
    places[places >= grid.bounds[rows + 1, None]] = nothing
    triples = np.stack(
        np.broadcast_arrays(places[:, :1], places[:, 1:], grid.bounds[at] + np.array(cells)), -1
    )
    bounds = 3 * np.arange(len(rows) * len(cells) + 1)
    return Grid(
        grid.name,
        grid.cells.take(np.append(triples, nothing)),
        bounds,
        grid.lines[rows].repeat(len(cells)),
        None,
        grid.sheet,
    )
