"""Splits in the formats that other toolkits train on."""

from collections.abc import Iterable
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from reinflect.corpus import tags
from reinflect.corpus.retagging import Bundles
from reinflect.corpus.tables.reader import Reading, read
from reinflect.corpus.tables.writer import write_triples
from reinflect.corpus.tasks.layouts import Dataset, find_datasets
from reinflect.corpus.words import alphabet, column, containing, spelled_out
from reinflect.errors import ReinflectError
from reinflect.files import PathLike, atomic_folder, refuse_overwrite

FORMATS = ("fairseq", "yoyodyne")
SPACE = "<space>"


def export(
    data: PathLike,
    out: PathLike,
    *,
    format: str = "fairseq",
    languages: Iterable[str] | None = None,
    reading: Reading = Reading(),
    force: bool = False,
) -> list[Path]:
    """Write each split of `data`, row for row in its order, and give the files written.

    fairseq gets `NAME.SPLIT.src` and `NAME.SPLIT.tgt`; yoyodyne gets `NAME.SPLIT.tsv`.
    """
    if format not in FORMATS:
        raise ReinflectError(f"--format is one of {', '.join(FORMATS)}, not {format}")
    datasets = find_datasets(data, languages, reading)
    splits = {
        f"{dataset.name}{split}": path for dataset in datasets for split, path in _splits(dataset, data)
    }
    suffixes = (".src", ".tgt") if format == "fairseq" else (".tsv",)
    for name in splits:
        for suffix in suffixes:
            refuse_overwrite(Path(out, name + suffix), force, splits.values())
    with atomic_folder(out) as scratch:
        for name, path in splits.items():
            # Test rows without a form stay, since predictions come back by position.
            table = read(path, reading, need_forms=name.endswith((".train", ".dev")))
            if format == "yoyodyne":
                write_triples(table.assign(tags=_features(table, ";", "{}")), scratch / f"{name}.tsv")
                continue
            source = _spelled(table, "lemma", path) + " " + _features(table, " ", "[{}]")
            write_triples(table.assign(text=source), scratch / f"{name}.src", ["text"])
            if (table["form"] != "").any():
                write_triples(
                    table.assign(text=_spelled(table, "form", path)), scratch / f"{name}.tgt", ["text"]
                )
        written = [Path(out, path.name) for path in sorted(scratch.iterdir())]
    return written


def _splits(dataset: Dataset, data: PathLike) -> list[tuple[str, Path]]:
    if dataset.raw and Path(data).is_dir():
        raise ReinflectError("is raw data. Split it first with `reinflect prepare`", dataset.raw[0])
    files = {".train": dataset.train, ".dev": dataset.dev, ".test": dataset.gold or dataset.covered}
    return [(split, path) for split, path in files.items() if path] or [("", dataset.raw[0])]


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
