"""Splits in the formats that other toolkits train on."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from reinflect.corpus import tags
from reinflect.corpus.left_out import announce
from reinflect.corpus.retagging import Bundles
from reinflect.corpus.tables.reader import Reading, read_table
from reinflect.corpus.tables.writer import write_triples
from reinflect.corpus.tasks.layouts import Dataset, survey
from reinflect.corpus.words import alphabet, column, containing, spelled_out, tidy_segments
from reinflect.errors import ReinflectError
from reinflect.files import PathLike
from reinflect.outputs import OutputFolder
from reinflect.validation import OneOf, check_arguments

FORMATS = ("fairseq", "yoyodyne")
SPACE = "<space>"


@check_arguments
def export(
    data: PathLike,
    out: PathLike,
    *,
    format: Annotated[str, OneOf(FORMATS)] = "fairseq",
    segments: bool = False,
    languages: Sequence[str] | None = None,
    reading: Reading = Reading(),
    force: bool = False,
) -> list[Path]:
    """Write each split of `data`, row for row in its order, and give the files written.

    fairseq gets `NAME.SPLIT.src` and `NAME.SPLIT.tgt`; yoyodyne gets `NAME.SPLIT.tsv`.
    With `segments`, what stands between a word's spaces is one symbol.
    """
    found = survey(data, languages, reading)
    splits = {f"{each.name}{split}": path for each in found.datasets for split, path in _splits(each, data)}
    suffixes = (".src", ".tgt") if format == "fairseq" else (".tsv",)
    names = {name + suffix for name in splits for suffix in suffixes}
    folder = OutputFolder(out, force=force, outdates=names.__contains__, inputs=list(splits.values()))
    folder.check(names)
    left_out = list(found.left_out)
    with folder.writing() as scratch:
        for name, path in splits.items():
            # Test rows without a form stay, since predictions come back by position.
            read = read_table(path, reading, need_forms=name.endswith((".train", ".dev", ".transfer")))
            left_out += read.left_out
            table = _with_single_spaces(read.rows) if segments else read.rows
            if format == "yoyodyne":
                write_triples(table.assign(tags=_features(table, ";", "{}")), scratch / f"{name}.tsv")
            else:
                _write_fairseq(table, path, scratch / name, segments)
        written = [Path(out, path.name) for path in sorted(scratch.iterdir())]
    announce(left_out)
    return written


def _splits(dataset: Dataset, data: PathLike) -> list[tuple[str, Path]]:
    if dataset.raw and Path(data).is_dir():
        raise ReinflectError("is raw data. Split it first with `reinflect prepare`", dataset.raw[0])
    files = {
        ".train": dataset.train,
        ".transfer": dataset.transfer,
        ".dev": dataset.dev,
        ".test": dataset.gold or dataset.covered,
    }
    return [(split, path) for split, path in files.items() if path] or [("", path) for path in dataset.raw]


def _with_single_spaces(table: pd.DataFrame) -> pd.DataFrame:
    return table.assign(
        **{name: pd.array(tidy_segments(column(table, name)), "str") for name in ("lemma", "form")}
    )


def _write_fairseq(table: pd.DataFrame, source: Path, stem: Path, segments: bool) -> None:
    lemma, form = (table[name] if segments else _spelled(table, name, source) for name in ("lemma", "form"))
    write_triples(table.assign(text=lemma + " " + _features(table, " ", "[{}]")), f"{stem}.src", ["text"])
    if (form != "").any():
        write_triples(table.assign(text=form), f"{stem}.tgt", ["text"])


def _features(table: pd.DataFrame, separator: str, pattern: str) -> pd.Series:
    """Trees are flattened, since their own semicolons would split them."""
    bundles = Bundles.of(table)
    written = [
        separator.join(
            pattern.format(feature.replace(" ", "_")) for feature in tags.qualified_features(bundle)
        )
        for bundle in bundles.distinct
    ]
    return pd.Series(pa.array(written, pa.large_string()).take(bundles.ids), dtype="str")


def _spelled(table: pd.DataFrame, name: str, path: Path) -> pd.Series:
    """`a b` as `a <space> b`."""
    words = column(table, name)
    if len(odd := containing(words, filter(str.isspace, alphabet(words) - {" ", "\u00a0"}))):
        raise ReinflectError(
            f"{spelled_out(words[odd[0]].as_py())} has a kind of space that fairseq would lose. Replace it",
            path,
            int(table["line"].iloc[odd[0]]),
        )
    apart = pc.utf8_slice_codeunits(pc.replace_substring_regex(words, "(.)", "\t\\1"), 1)
    for old, new in ((" ", SPACE), ("\u00a0", SPACE), ("\t", " ")):
        apart = pc.replace_substring(apart, old, new)
    return pd.Series(apart, dtype="str")
