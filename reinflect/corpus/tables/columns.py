"""Which column of a table is which: by the user's word, by a header, or by where the tags are."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal

import numpy as np

from reinflect.corpus import schema
from reinflect.corpus.limits import MAX_BUNDLE_LENGTH
from reinflect.corpus.tables.grid import Grid, NotInflections
from reinflect.corpus.tables.headers import HEAD_ROWS, Header, name_columns, possible_headers
from reinflect.errors import ReinflectError

# What a table is read as. It decides between a column of answers and one of predictions.
Role = Literal["data", "gold", "predictions"]

TITLES = {
    "lemma": "lemmas lemmata lexeme headword citationform dictionaryform baseform",
    "form": "forms inflectedform inflectedforms inflected inflection wordform surfaceform surface orthform",
    "tags": "tag features feature feats msd bundle featurebundle tagbundle unimorph unimorphtags "
    "unimorphfeatures morphosyntacticdescription morphologicalfeatures morphologicaltags",
    "gold": "goldform goldforms reference expected expectedform correctform truth groundtruth trueform",
    "prediction": "predictions predicted predictedform pred preds predform hypothesis hyp guess "
    "modeloutput systemoutput",
    # The rest have other meanings too, and take a role only where no column above does.
    "word": "",
    "stem": "infinitive verb noun entry base root input",
    "analysis": "morphology cell label",
    "target": "targetform tgt trg",
    "output": "",
    "transcription": "phonform",
}
# Titles of remarks. Most count only as the last word: `language_model` and `candidate` may hold predictions.
ANNOTATION = re.compile(
    r"(?i)gloss|translation|comment|(^|[\W_])(transl|meanings?|english|notes?|source|speakers?|date|freq\w*"
    r"|lang|language|class|speech|id|pos|def|line|no|#|probability)[\W_]*(\(.*\))?$"
)
NUMBER = re.compile(r"[-+]?(?:(?:[0-9]+(?:[.,][0-9]*)?|[.,][0-9]+)(?:[eE][-+]?[0-9]+)?|inf)")

_MOST_UNTITLED = 200  # columns; more are not searched for tags
_DERIVATION = re.compile("[A-Z.]+:[A-Z.]+")
_NAMED_VALUES = re.compile(r"[\w\[\]]+=[^\s=]+(?:[,;|] ?[\w\[\]]+=[^\s=]+)*")
_GLOSS_PARTS = re.compile(r"(?<![^.])[1-4]|[^.]+")  # 1SG.PRS has 1, SG and PRS
_NAME_THEM = "Name them with `columns`, such as lemma,form,tags or lemma,tags,form (- skips one)"
_CAPITALS = 0.3
_WORD_LIKE = 0.1


@dataclass(frozen=True)
class Columns:
    lemma: int
    form: int | None
    tags: int
    width: int  # a cell past this is an error
    header: Header | None = None

    @property
    def others(self) -> list[int]:
        return [at for at in range(self.width) if at not in (self.lemma, self.form, self.tags)]


@lru_cache(maxsize=4096)
def tag_likeness(cell: str) -> float:
    """1 for what can only be a bundle, 0 for an ordinary word."""
    cell = cell[:MAX_BUNDLE_LENGTH]
    if cell.isalpha() and not cell.isupper():  # most cells are plain words
        return _WORD_LIKE if cell.isascii() and _is_feature(cell.upper()) else 0
    if "=" in cell and _NAMED_VALUES.match(cell):  # Tense=Past, or pos=V,tense=PST
        return 1
    names = re.split("[;,(){}+/ ]+", cell.strip('" ').upper())
    known = any(map(_is_feature, names)) or all(map(_is_feature, _GLOSS_PARTS.findall(cell) or [""]))
    if ";" in cell:
        return 1 if known else 0.6
    if cell.isascii() and cell.isupper():
        return 1 if known else _CAPITALS
    if "." in cell and all(map(_is_feature, cell.upper().split("."))):  # nom.sg
        return 0.6
    return _WORD_LIKE if known and len(names) == 1 else 0


def is_bundle(cell: str) -> bool:
    """Whether a cell can be nothing but several features: no single word, and no sentence."""
    several = ";" in cell or "=" in cell or ("." in cell and cell.isupper())
    return several and (cell.isupper() or " " not in cell.replace("; ", ";")) and tag_likeness(cell) == 1


def _is_feature(name: str) -> bool:
    return schema.place(schema.USUAL_SPELLING.get(name, name)) is not None


def find_columns(grid: Grid, filled: np.ndarray, named: str | None, role: Role) -> Columns:
    """The columns of a grid, of which `filled` lists the rows that are not empty."""
    spread = filled[HEAD_ROWS :: max(1, len(filled) // HEAD_ROWS)]
    stripped = {int(at): [cell.strip() for cell in grid.row(at)] for at in (*filled[:HEAD_ROWS], *spread)}
    sample = {at: row for at, row in stripped.items() if any(row)}
    given = None if named is None else _named(named)
    header = _header(grid, sample, given)
    if given is not None:
        return replace(given, header=header)
    rows = [row for at, row in sample.items() if header is None or at > header.row]
    if header is None:
        return _by_content(grid, rows, None)
    if names_lemma_and_tags(header.positions):
        return _by_titles(header, rows, role)
    return _by_content_and_titles(header, rows, role)


def names_lemma_and_tags(positions: dict[str, list[int]]) -> bool:
    return bool(positions.keys() & {"lemma", "word", "stem"} and positions.keys() & {"tags", "analysis"})


def _header(grid: Grid, sample: dict[int, list[str]], given: Columns | None) -> Header | None:
    """The row that titles lemma and tags; or else, in any words, the last row before the first bundle."""
    above: list[Header] = []
    for header in possible_headers(grid, TITLES):
        has_bundle = any(";" in cell for cell in header.cells)
        if grid.from_frame or (names_lemma_and_tags(header.positions) and not has_bundle):
            return header
        likeness = list(map(tag_likeness, header.cells))
        if _filled(header) > 1 and (max(likeness) == 1 or (has_bundle and _filled(header) > 2)):
            break
        if given and given.tags < len(likeness) and likeness[given.tags] > _CAPITALS:
            break
        above.append(header)
    else:
        return _first_row_of_titles(above, sample, given) if given else None
    wide = [earlier for earlier in above if _filled(earlier) >= _filled(header)]
    if len(wide) != 1 or wide[0] is not above[-1] or any(";" in cell for cell in wide[0].cells):
        return None
    return (
        wide[0]
        if _titles_the_tags(wide[0], given.tags if given else int(np.argmax(likeness)), sample)
        else None
    )


def _titles_the_tags(header: Header, tags: int, sample: dict[int, list[str]]) -> bool:
    """Whether what stands above the bundles is no tag itself: it is no feature, and does not recur."""
    title = header.cells[tags : tags + 1]
    recurs = any(row[tags : tags + 1] == title and row != header.cells for row in sample.values())
    return not recurs and (len(header.positions) > 1 or not tag_likeness("".join(title)))


def _filled(header: Header) -> int:
    return sum(map(bool, header.cells))


def _first_row_of_titles(rows: list[Header], sample: dict[int, list[str]], given: Columns) -> Header | None:
    """Tags of the user's own look like titles, but they recur, and a row of data seldom has two titles."""
    first = next((row for row in rows if len(row.cells) > given.tags and _filled(row) > 1), None)
    if first is None:
        return None
    below = [row[given.tags] for at, row in sample.items() if at > first.row and len(row) > given.tags]
    if first.cells[given.tags] in below:
        return None
    all_recur = len(below) >= 4 and all(below.count(cell) > 1 for cell in below)
    return first if len(first.positions) > 1 or (first.positions and all_recur) else None


def _named(named: str) -> Columns:
    names = [name.strip() for name in named.split(",")]
    roles = {"word": "lemma", "stem": "lemma", "lemma": "lemma", "tags": "tags", "analysis": "tags"}
    found = [(roles.get(name, "form"), at) for name, own in name_columns(names, TITLES).items() for at in own]
    positions = dict(found)
    skipped = sum(name in ("-", "_", "") for name in names)
    if not {"lemma", "tags"} <= positions.keys() or len(positions) + skipped != len(names):
        raise ReinflectError(
            f"`columns` {named} must name lemma, tags and (if there is one) form, once each, "
            "and have - for any other column"
        )
    return Columns(positions["lemma"], positions.get("form"), positions["tags"], len(names))


def _titled(header: Header, *names: str) -> list[int]:
    return [position for name in names for position in header.positions.get(name, [])]


def _by_titles(header: Header, rows: list[list[str]], role: Role) -> Columns:
    lemma = header.only(_titled(header, "lemma") or _titled(header, "word", "stem"), "the lemma", _NAME_THEM)
    tags = header.only(_titled(header, "tags") or _titled(header, "analysis"), "the tags", _NAME_THEM)
    width = max(position for position, title in enumerate(header.cells) if title) + 1
    if header.grid.separator is None:  # in a sheet, a stray note cannot have shifted the cells
        width = max(width, *map(len, [header.cells, *rows]))
    return Columns(lemma, _form_column(header, rows, {lemma, tags}, role), tags, width, header)


def _form_column(header: Header, rows: list[list[str]], taken: set[int], role: Role) -> int | None:
    unknown = [
        at
        for at in range(max(map(len, [header.cells, *rows])))
        if at not in taken and _may_hold_forms(header, rows, at)
    ]
    if role == "predictions":
        # Beside a column that may be a system's, `form` may be the answers: then nothing is chosen.
        forms = _titled(header, "form", "target") or _titled(header, "transcription")
        candidates = _titled(header, "prediction", "output") or forms + unknown
        if len(candidates) > 1 and not _titled(header, "form", "prediction", "output"):
            candidates = [at for at in candidates if at not in _titled(header, "target")] or candidates
        wrong_kind = _titled(header, "gold")
        advice = "Title only the system's forms prediction"
    else:
        candidates = _titled(header, "form", "gold", "target") or _titled(header, "output")
        transcribed = _titled(header, "transcription")  # Paralex has both columns, and may leave one empty
        if transcribed and not any(row[at : at + 1] not in ([], [""]) for row in rows for at in candidates):
            candidates = transcribed
        candidates = candidates or [at for at in _titled(header, "word") if at not in taken]
        candidates = candidates or [at for at in unknown if at < len(header.cells) and header.cells[at]]
        wrong_kind = _titled(header, "prediction")
        if role == "data" and wrong_kind and not _titled(header, "form", "gold", "target", "output"):
            candidates = wrong_kind
        advice = "Title only one of them form"
    if candidates:
        return header.only(candidates, "the forms", f"{advice}. Or: {_NAME_THEM}")
    if wrong_kind:
        wrong = f'is given as {role}, but its only forms are titled "{header.cells[wrong_kind[0]]}". {advice}'
        raise ReinflectError(wrong, header.grid.name, header.grid.line(header.row))
    return None


def _may_hold_forms(header: Header, rows: list[list[str]], at: int) -> bool:
    """Whether a column whose title gives it no role has words, and is not titled as a remark."""
    title = header.cells[at] if at < len(header.cells) else ""
    if at in _titled(header, *(TITLES.keys() - {"word"})) or ANNOTATION.search(title):
        return False
    cells = [row[at] for row in rows if at < len(row) and row[at]]
    if not cells:  # a system that has crashed leaves its column empty
        return bool(title)
    return not all(NUMBER.fullmatch(cell) or cell.lower() in ("true", "false") for cell in cells)


def _by_content_and_titles(header: Header, rows: list[list[str]], role: Role) -> Columns:
    """A header in other words. The content tells the tags, and a title that we know may tell the rest."""
    forms = _titled(header, "form", "gold", "target", "prediction", "output")
    if lemmas := _titled(header, "lemma") or (forms and _titled(header, "word", "stem")):
        lemma = header.only(lemmas, "the lemma", _NAME_THEM)
        if _filled(header) > 3 and rows:
            cells = [[row[at] if at < len(row) else "" for row in rows] for at in range(len(header.cells))]
            tags = _tags_column(header.grid, cells)
            if tags not in (lemma, *forms):
                positions = header.positions | {"lemma": [lemma], "tags": [tags]}
                return _by_titles(replace(header, positions=positions), rows, role)
    columns = _by_content(header.grid, rows, header)
    if columns.form is not None and (columns.lemma in forms or columns.form in (lemmas or ())):
        return replace(columns, lemma=columns.form, form=columns.lemma)
    return columns


def _by_content(grid: Grid, rows: list[list[str]], header: Header | None) -> Columns:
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
        if len(others) > 2 and all(not cell or NUMBER.fullmatch(cell) for cell in columns[at]):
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
        raise ReinflectError(
            "has one column, where lemma, form and tags are expected. Separate them with tabs",
            grid.name,
            _first_line(grid),
        )
    scores = list(map(_tags_score, columns))
    if scores[0] <= 2 * max(scores[1:]) or max(map(tag_likeness, columns[0])) <= _WORD_LIKE:
        scores[0] = 0  # tags seldom come first, so a lemma such as V or N3 is no rival
    if grid.separator == ";" and max(scores) > 0:
        return next(at for at, score in enumerate(scores) if score * 2 > max(scores))
    second, best = sorted(scores)[-2:]
    if best <= 1.5 * second:
        raise ReinflectError(
            f"cannot tell which column holds the tags. {_NAME_THEM}", grid.name, _first_line(grid)
        )
    return scores.index(best)


def _tags_score(column: list[str]) -> float:
    """Words such as `pass` and `past` spell features by chance, so they count only where most cells do."""
    likeness = [tag_likeness(cell) for cell in column if cell]
    if 2 * np.count_nonzero(likeness) > len(likeness):
        return sum(likeness)
    return sum(value for value in likeness if value > _CAPITALS)


def _refuse_other_tables(grid: Grid, columns: list[list[str]]) -> None:
    if len(columns) != 4:
        return
    half = len(columns[0]) / 2
    if sum(bool(_DERIVATION.fullmatch(cell)) for cell in columns[2]) > half:
        raise NotInflections("is a UniMorph derivations file, not a table of inflections", grid.name)
    if sum("|" in tags or "|" in parts for tags, parts in zip(*columns[2:], strict=True)) > half:
        raise NotInflections("is a UniMorph segmentations file, not a table of inflections", grid.name)


def _first_line(grid: Grid) -> int | None:
    return grid.line(int(np.argmax(grid.bytes_from(0) > 0)))
