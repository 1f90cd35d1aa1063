"""A system's output as a table of lemma, form and tags, whichever program wrote it."""

import json
import re
from collections import Counter
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from reinflect.corpus.left_out import LeftOut
from reinflect.corpus.limits import MAX_WORD_LENGTH
from reinflect.corpus.predictions.files import Member, content_of
from reinflect.corpus.predictions.ranked import ranked
from reinflect.corpus.predictions.toolkits import by_position, from_toolkit
from reinflect.corpus.tables.columns import TITLES
from reinflect.corpus.tables.grid import LFS_POINTER, Grid, frame_grid, parse_grids
from reinflect.corpus.tables.headers import Header, column_place, find_header, hidden_sheets, name_columns
from reinflect.corpus.tables.reader import Reading, Source, Table, from_grids
from reinflect.corpus.tags import bundle_key
from reinflect.corpus.words import column
from reinflect.errors import ReinflectError
from reinflect.files import PathLike, decode
from reinflect.phrases import listed

# A list has a form, or an n-best list of forms, for each gold row.
type Output = Source | Member | list[Any]

_NOT_TEXT = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", LFS_POINTER)
_JSON = re.compile(r'^\s*[\[{][\s\[{]*"', re.MULTILINE)
_SYSTEMS_FORMS = ("prediction", "output")


@dataclass(frozen=True)
class Predicted:
    rows: pd.DataFrame  # lemma, form, tags and line; and rank, if there are n-best lists
    left_out: list[LeftOut] = field(default_factory=list)

    @property
    def best(self) -> pd.DataFrame:
        return self.rows[self.rows["rank"] == 1] if "rank" in self.rows else self.rows


def read_output(source: Output, gold: pd.DataFrame, place: str, reading: Reading = Reading()) -> Predicted:
    """The answers to the rows of `gold`, which may be covered. `place` is what messages call the source."""
    if isinstance(source, list):
        answers = [(line, _forms(cell, place, line)) for line, cell in enumerate(source, 1)]
        predicted = Predicted(by_position(answers, gold, place))
    elif isinstance(source, pd.DataFrame):
        predicted = _from_frame(source, gold, place, reading)
    else:
        predicted = _from_bytes(content_of(source), gold, place, reading)
    if not pc.max(pc.binary_length(column(predicted.rows, "form"))).as_py():
        raise ReinflectError("has no predicted forms. Give the system's output, not the covered file", place)
    return predicted


def forms_in(path: PathLike, asked: pd.DataFrame) -> list[str]:
    """The best form that a file gives for each row of lemma and tags, or "" if it gives none."""
    asked = asked[["lemma", "tags"]].assign(form="").astype("str")
    rows = read_output(path, asked, str(path)).best

    def keys(table: pd.DataFrame) -> list[tuple[str, str]]:
        lemmas = table["lemma"].str.strip().str.normalize("NFC")
        return list(zip(lemmas.tolist(), map(bundle_key, table["tags"].tolist()), strict=True))

    wanted, given, forms = keys(asked), keys(rows), rows["form"].tolist()
    if wanted == given:
        return forms
    answers: dict[tuple[str, str], str] = {}
    times = Counter(wanted)
    for key, form, line in zip(given, forms, rows["line"].tolist(), strict=True):
        if answers.setdefault(key, form) != form and times[key] == 1:
            raise ReinflectError(f"predicts a second form for {key[0]} ({key[1]}). Keep one", path, line)
    if 2 * len(answers.keys() & wanted) < len(answers):
        raise ReinflectError("has other lemmas or tags than those asked for. Write lemma, form, tags", path)
    return [answers.get(key, "") for key in wanted]


def _forms(cell: Any, place: str, line: int) -> list[str]:
    """A form, an n-best list of forms, or nothing."""
    forms = list(cell) if isinstance(cell, list | tuple | np.ndarray) else [cell]
    if len(forms) == 1 and pd.isna(forms[0]) is True:
        return []
    if not all(isinstance(form, str) for form in forms):
        raise ReinflectError(f"a form must be text, and this is {str(cell)[:40]}", place, line)
    return forms


def _from_bytes(content: bytes, gold: pd.DataFrame, place: str, reading: Reading) -> Predicted:
    if reading == Reading() and (rows := _plain_triples(content, gold)) is not None:
        return Predicted(rows)
    if not content.startswith(_NOT_TEXT):
        text = decode(content, place, reading.encoding).replace("\r\n", "\n").replace("\r", "\n")
        if _JSON.search(text[:1000]):
            return _from_json(text, gold, place)
        if (rows := from_toolkit(text, gold, place)) is not None:
            return Predicted(rows)
    return _from_table(parse_grids(content, place, reading.encoding), gold, reading)


def _plain_triples(content: bytes, gold: pd.DataFrame) -> pd.DataFrame | None:
    """Most files have three columns with gold's own tags in the last. Then there is nothing to recognise."""
    names = ["lemma", "form", "tags"]
    try:
        table = csv.read_csv(
            pa.BufferReader(content),
            csv.ReadOptions(column_names=names, use_threads=False, block_size=max(1, len(content))),
            csv.ParseOptions(delimiter="\t", quote_char=False, ignore_empty_lines=False),
            csv.ConvertOptions(column_types=dict.fromkeys(names, pa.large_string())),
        )
    except pa.ArrowInvalid:
        return None
    if not len(table):
        return None
    table = table.combine_chunks()
    lemmas, forms, tags = (table[name].chunk(0) for name in names)
    in_order = lemmas.equals(column(gold, "lemma")) and tags.equals(column(gold, "tags"))
    if not in_order:
        has_lemma = pc.not_equal(pc.utf8_trim_whitespace(lemmas), "")
        if not pc.all(pc.and_(has_lemma, pc.is_in(tags, column(gold, "tags").unique()))).as_py():
            return None
    longest = max(pc.max(pc.binary_length(words)).as_py() for words in (lemmas, forms))
    if b"\0" in content or longest > MAX_WORD_LENGTH:
        return None
    # Gold's own columns are told equal to gold's at no cost, when the rows are joined.
    keys = {name: gold[name].array for name in ("lemma", "tags")} if in_order else {}
    columns = {name: keys[name] if name in keys else pd.array(table[name], dtype="str") for name in names}
    return pd.DataFrame({**columns, "line": np.arange(1, len(table) + 1)}, copy=False)


def _from_json(text: str, gold: pd.DataFrame, place: str) -> Predicted:
    """JSON Lines, or one array. A row is an object with titles for keys, a form, or a list of forms."""
    try:
        whole = json.loads(text)
    except ValueError, RecursionError:
        whole = None
    if isinstance(whole, list):
        lines, objects = list(range(1, len(whole) + 1)), whole
    else:
        filled = {number: line for number, line in enumerate(text.split("\n"), 1) if line.strip()}
        lines, objects = list(filled), [_json_line(line, place, number) for number, line in filled.items()]
    if not all(isinstance(each, dict) for each in objects):
        return read_output(objects, gold, place)
    frame = pd.DataFrame(objects, dtype=object)
    try:
        predicted = _from_frame(frame, gold, place, Reading())
    except ReinflectError:
        if name_columns(frame.columns, TITLES).keys() & {"form", *_SYSTEMS_FORMS}:
            raise
        keys = listed(frame.columns.tolist())
        wrong = f"has the keys {keys}. Give each form, or list of forms, as text under the key prediction"
        raise ReinflectError(wrong, place) from None
    return replace(predicted, rows=predicted.rows.assign(line=np.array(lines)[predicted.rows["line"] - 1]))


def _json_line(line: str, place: str, number: int) -> Any:
    try:
        return json.loads(line)
    except (ValueError, RecursionError) as error:
        wrong = f"is not valid JSON Lines: {getattr(error, 'msg', 'it is nested too deeply')}"
        raise ReinflectError(wrong, place, number) from None


def _from_frame(frame: pd.DataFrame, gold: pd.DataFrame, place: str, reading: Reading) -> Predicted:
    """A cell may hold a list: of features, or of forms with the best first."""
    named = name_columns(list(map(str, frame.columns)), TITLES)
    if frame.shape[1] == 1 and "gold" not in named:
        return read_output(frame.iloc[:, 0].tolist(), gold, place)
    frame, lists = frame.reset_index(drop=True), None
    if {"lemma", "tags"} <= named.keys():
        reading = Reading()
    if list(frame.columns).count("line") == 1:
        frame = frame.drop(columns="line")  # of a table that was read before
        named = name_columns(list(map(str, frame.columns)), TITLES)
    systems = [at for name in _SYSTEMS_FORMS for at in named.get(name, [])] or named.get("form", [])
    with_lists = [at for at, (_, cells) in enumerate(frame.items()) if _holds_lists(cells)]
    if not systems and "tags" in named:
        systems = [at for at in with_lists if at not in named["tags"]]
    for at in with_lists:
        if at in (*named.get("tags", []), *systems):
            parts = [_forms(cell, place, line) for line, cell in enumerate(frame.iloc[:, at], 1)]
            frame.isetitem(at, [";".join(own[:1] if at in systems else own) for own in parts])
            lists = parts if at in systems else lists
    predicted = _from_table([frame_grid(frame, place)], gold, reading)
    if lists is None:
        return predicted
    answers = [(line, lists[line - 1]) for line in predicted.best["line"].tolist()]
    return replace(predicted, rows=by_position(answers, predicted.best, place))


def _holds_lists(cells: pd.Series) -> bool:
    return cells.dtype == object and any(isinstance(cell, list | tuple | np.ndarray) for cell in cells)


def _from_table(grids: list[Grid], gold: pd.DataFrame, reading: Reading) -> Predicted:
    place = grids[0].name
    try:
        table = _in_either_order(grids, gold, reading)
    except ReinflectError:
        if predicted := _titled_forms(grids, gold):
            return predicted
        raise
    for grid in grids:
        if any(entry.what == grid.place for entry in table.left_out) and _may_hold_forms(grid, table, gold):
            wrong = f'could have its predictions on the sheet "{grid.sheet}" as well as on another. Keep one'
            raise ReinflectError(wrong, place)
    if table.others.columns.empty:
        return Predicted(table.rows, table.left_out)
    rows, used = ranked(table.rows, table.others, gold, place)
    endings = tuple(ending for title in used for ending in (f', column "{title}"', f", {title}"))
    return Predicted(rows, [entry for entry in table.left_out if not entry.what.endswith(endings)])


def _may_hold_forms(unread: Grid, table: Table, gold: pd.DataFrame) -> bool:
    """Whether a sheet without tags is titled as predictions, or is long enough and stands beside gold."""
    if find_header(unread, TITLES, *([name] for name in _SYSTEMS_FORMS)):
        return True
    return len(unread.filled()) >= len(gold) and set(table.rows["form"]) == set(gold["form"])


def _in_either_order(grids: list[Grid], gold: pd.DataFrame, reading: Reading) -> Table:
    """`columns` may be meant for gold alone. If gold's keys fit with it and without, the forms must agree."""
    read = partial(from_grids, grids, role="predictions", need_forms=False)
    if reading.columns is None:
        return read(reading)
    tables, failures = [], []
    for order in (reading, Reading(encoding=reading.encoding)):
        try:
            tables.append(read(order))
        except ReinflectError as failure:
            failures.append(failure)
    if not tables:
        raise failures[0]
    fitting = [
        table
        for table in tables
        if all(table.rows[name].isin(gold[name].unique()).mean() > 0.5 for name in ("lemma", "tags"))
    ]
    filled = [table for table in fitting if (table.rows["form"] != "").any()]
    if len(filled) == 2 and not filled[0].rows["form"].equals(filled[1].rows["form"]):
        named, found = (table.used[0].rpartition(": ")[2] for table in filled)
        wrong = f"`columns` takes {named}, but the file itself has {found}. Keep one column of forms"
        raise ReinflectError(wrong, grids[0].name)
    return (filled or fitting or tables)[0]


def _has_tags(header: Header, gold: pd.DataFrame) -> bool:
    bundles = column(gold, "tags").unique()
    return "tags" in header.positions or pc.any(pc.is_in(header.grid.cells, bundles)).as_py()


def _titled_forms(grids: list[Grid], gold: pd.DataFrame) -> Predicted | None:
    """A table without tags, whose header says which column is the system's. Its rows go by position."""
    visible = [grid for grid in grids if not grid.hidden]
    found = [find_header(grid, TITLES, *([name] for name in _SYSTEMS_FORMS)) for grid in visible]
    headers = [header for header in found if header]
    if not headers or any(_has_tags(header, gold) for header in headers):
        return None
    header, grid = headers[0], headers[0].grid
    if len(headers) > 1:
        sheets = ", ".join(str(each.grid.sheet) for each in headers)
        raise ReinflectError(f"has predictions on several sheets ({sheets}). Keep one", grid.name)
    at = header.only([at for name in _SYSTEMS_FORMS for at in header.positions.get(name, [])], "the forms")
    rows = np.arange(header.row + 1, len(grid))
    if len(rows) != len(gold):
        rows = np.intersect1d(rows, grid.filled())
    forms = grid.column(at, rows).to_pylist()
    table = by_position(
        [(line, [form]) for line, form in zip(grid.lines[rows].tolist(), forms, strict=True)], gold, grid.name
    )
    checked = [at]
    for name, own in ("lemma", ("lemma",)), ("form", ("gold", "target", "form")):
        for other in (position for title in own for position in header.positions.get(title, [])):
            same = np.asarray(pc.equal(grid.column(other, rows), column(gold, name)))
            if (gold[name] != "").any() and same.mean() < 0.9:
                raise ReinflectError(
                    f'has no tags, so it is matched by position, but its column "{header.cells[other]}" does '
                    "not follow gold. Add the columns lemma and tags",
                    grid.name,
                    grid.line(int(rows[np.argmin(same)])),
                )
            checked.append(other)
    unused = [
        LeftOut(column_place(grid, header.cells, other), "not taken as lemma, form or tags")
        for other in grid.filled_columns(rows)
        if other not in checked
    ]
    unused += [LeftOut(other.place, "the sheet has no predictions") for other in visible if other is not grid]
    return Predicted(table, hidden_sheets(grids) + unused)
