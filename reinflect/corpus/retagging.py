"""Canonical tags for a whole table, with an account of what the schema lacks and what was merged."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa

from reinflect.corpus import schema, tags
from reinflect.corpus.left_out import LeftOut, announce
from reinflect.corpus.tables.grid import read_grids
from reinflect.corpus.tables.headers import find_header
from reinflect.corpus.tables.reader import Reading, Source, read_table, say_understood, source_name
from reinflect.corpus.words import column
from reinflect.errors import ReinflectError
from reinflect.files import PathLike
from reinflect.progress import log
from reinflect.validation import check_arguments

TagMap = Mapping[str, str] | PathLike | None

_MOST_SUGGESTIONS = 200  # each is a search through the schema
_MOST_SHOWN = 30


@dataclass(frozen=True)
class UnknownFeature:
    feature: str
    rows: int
    line: int  # the first
    suggestion: str | None

    def __str__(self) -> str:
        hint = f", perhaps {self.suggestion}" if self.suggestion else ""
        return f"{self.feature} ({self.rows:,} {'row' if self.rows == 1 else 'rows'}{hint})"


@dataclass(frozen=True)
class Bundles:
    """A column of tags as its distinct bundles, in order of appearance, and each row's index into them."""

    distinct: list[str]
    ids: np.ndarray
    rows: list[int]
    first_lines: list[int]

    @classmethod
    def of(cls, table: pd.DataFrame) -> Bundles:
        encoded = column(table, "tags").dictionary_encode()
        ids = np.asarray(encoded.indices)
        first = np.searchsorted(np.maximum.accumulate(ids), np.arange(len(encoded.dictionary)))
        lines = table["line"].to_numpy()[first]
        return cls(encoded.dictionary.to_pylist(), ids, np.bincount(ids).tolist(), lines.tolist())

    def rows_of(self, chosen: list[bool]) -> np.ndarray:
        """The positions of the rows whose bundle is chosen."""
        return np.flatnonzero(np.array(chosen, bool)[self.ids]) if any(chosen) else np.zeros(0, np.int64)


@dataclass(frozen=True)
class Canonicalized:
    table: pd.DataFrame
    unknown: tuple[UnknownFeature, ...]
    merged: dict[str, list[str]]  # a canonical bundle, and the several spellings that became it
    left_out: list[LeftOut]


@check_arguments
def canonicalize(
    source: Source,
    *,
    mapping: TagMap = None,
    strict: bool = False,
    reading: Reading = Reading(),
) -> Canonicalized:
    """Every row of the source, with its tags cleaned, renamed by `mapping` and put in canonical order."""
    renames = read_mapping(mapping, reading.encoding)
    read = read_table(source, reading, need_forms=False)
    say_understood(read.understood)
    announce(read.left_out)
    table = read.rows
    bundles = Bundles.of(table)
    canonical, unknown, merged = retag(bundles, renames, source_name(source), strict)
    retagged = pa.array(canonical, pa.large_string()).take(bundles.ids)
    return Canonicalized(table.assign(tags=pd.array(retagged, dtype="str")), unknown, merged, read.left_out)


def read_mapping(mapping: TagMap, encoding: str = "utf-8") -> dict[str, str]:
    """Replacements of features, from a dict or from a table of two columns: old and new."""
    if mapping is None or isinstance(mapping, Mapping):
        return {";".join(tags.features(old)): new for old, new in (mapping or {}).items()}
    renames: dict[str, str] = {}
    grid, *others = read_grids(mapping, encoding)
    announce(LeftOut(other.place, "only the first sheet of a mapping is read") for other in others)
    header = find_header(grid, {"old": "from feature tag", "new": "to replacement unimorph"}, ["old", "new"])
    if header and (header.positions["old"], header.positions["new"]) != ([0], [1]):
        raise ReinflectError(
            "expected the old feature first, and then the new", mapping, grid.line(header.row)
        )
    for line, cells in grid.rows(header.row + 1 if header else 0):
        if len(cells) == 1:
            cells = cells[0].split()
        if grid.separator == ";" and len(cells) > 2:
            cells = [cells[0], ";".join(cells[1:])]
        old = () if tags.past_limits(cells[0]) else tags.features(cells[0])
        if len(old) != 1 or len(cells) < 2 or any(cells[2:]) or tags.past_limits(cells[1]):
            raise ReinflectError("expected one feature, a tab, and what replaces it", mapping, line)
        if renames.setdefault(old[0], cells[1]) != cells[1]:
            raise ReinflectError(f"{old[0]} is mapped twice. Keep one of the lines", mapping, line)
    return renames


def retag(
    bundles: Bundles, renames: Mapping[str, str], name: str, strict: bool
) -> tuple[list[str], tuple[UnknownFeature, ...], dict[str, list[str]]]:
    """Each bundle's canonical form, the unknown features and the merged spellings. Warns of the last two."""
    canonical = []
    for bundle, line in zip(bundles.distinct, bundles.first_lines, strict=True):
        renamed = tags.rename(bundle, renames) if renames else bundle
        if reason := tags.past_limits(renamed):
            raise ReinflectError(reason, name, line)
        if not tags.features(renamed):
            raise ReinflectError(f"no feature is left of the tags {bundle}. Give the row one", name, line)
        canonical.append(tags.canonical(renamed))
    unpaired = [
        pair for pair in zip(canonical, bundles.first_lines, strict=True) if not tags.is_balanced(pair[0])
    ]
    if unpaired:
        bundle, line = unpaired[0]
        if strict:
            raise ReinflectError(f"the parentheses of {bundle} do not pair", name, line)
        log.warning(
            "%s:%d: %s keeps its order, as its parentheses do not pair (%d such bundles)",
            name,
            line,
            bundle,
            len(unpaired),
        )
    unknown = unknown_features(canonical, bundles)
    if unknown:
        listed = ", ".join(map(str, unknown[:_MOST_SHOWN])) + (", ..." if len(unknown) > _MOST_SHOWN else "")
        summary = f"features outside the UniMorph schema: {listed}. To correct them, pass `mapping=FILE`"
        line = min(feature.line for feature in unknown)
        if strict:
            raise ReinflectError(summary, name, line)
        log.warning("%s:%d: kept %s", name, line, summary)
    merged = merged_spellings(bundles.distinct, canonical)
    if merged:
        shown = [f"{' and '.join(map(repr, old[:3]))} as {new}" for new, old in list(merged.items())[:5]]
        log.warning(
            "%s: merged different spellings of bundles (%d in all): %s", name, len(merged), "; ".join(shown)
        )
    return canonical, unknown, merged


def unknown_features(spellings: list[str], bundles: Bundles) -> tuple[UnknownFeature, ...]:
    """Commonest first. `spellings` stands for the distinct bundles."""
    rows: Counter[str] = Counter()
    lines: dict[str, int] = {}
    for bundle, count, line in zip(spellings, bundles.rows, bundles.first_lines, strict=True):
        for feature in tags.unknown_features(bundle):
            rows[feature] += count
            lines.setdefault(feature, line)
    return tuple(
        UnknownFeature(
            name, rows[name], lines[name], schema.suggest(name) if at < _MOST_SUGGESTIONS else None
        )
        for at, name in enumerate(sorted(rows, key=lambda name: (-rows[name], name)))
    )


def merged_spellings(given: list[str], canonical: list[str]) -> dict[str, list[str]]:
    spellings = defaultdict(list)
    for old, new in zip(given, canonical, strict=True):
        spellings[new].append(old)
    return {new: sorted(old) for new, old in sorted(spellings.items()) if len(old) > 1}
