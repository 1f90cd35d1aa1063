"""Writing prepared splits into a folder, beside a manifest that says how they were made."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from reinflect.corpus.tables.own import (
    MANIFEST,
    MANIFEST_VERSION,
    manifest_files,
    prepared_columns,
    read_manifest,
)
from reinflect.corpus.tables.writer import write_triples
from reinflect.files import PathLike, sha256, write_json
from reinflect.outputs import OutputFolder
from reinflect.version import __version__


def splits_folder(out: Path, languages: Iterable[str], inputs: list[PathLike], force: bool) -> OutputFolder:
    """The folder, checked. Earlier training sets are outdated: they would leak into the new test."""
    languages = list(languages)
    recorded = read_manifest(out)

    def outdates(name: str) -> bool:
        stem = name.partition(".")[0]
        if stem in languages or stem.rpartition("_")[0] not in languages:
            return stem in languages and name != MANIFEST
        # x_100.train is a training size of x, unless x_100 is a language of its own.
        return name.endswith(".train") and stem.rpartition("_")[2].isdecimal() and stem not in recorded

    unrecorded = {MANIFEST: None, **manifest_files(recorded)} if recorded else {}
    folder = OutputFolder(out, force=force, outdates=outdates, unrecorded=unrecorded, inputs=inputs)
    folder.check(f"{language}.{split}" for language in languages for split in ("train", "dev", "test"))
    return folder


def write_splits(
    out: Path,
    files: Mapping[str, Mapping[str, pd.DataFrame]],
    records: Mapping[str, dict[str, Any]],
    inputs: list[PathLike],
    force: bool,
) -> None:
    """Add each language's tables to the folder, and its record with their digests to the manifest."""
    # The manifest is renewed for every language that joins it. The splits need `force`, as is checked here.
    with replace(splits_folder(out, files, inputs, force), renew=True).writing() as scratch:
        names = [name for tables in files.values() for name in tables]
        splits_folder(out, files, inputs, force).check(names)  # another writer may have come first
        for language, tables in files.items():
            for name, table in tables.items():
                write_triples(table, scratch / name, prepared_columns(name))
            records[language]["files"] = {
                name: {"rows": len(table), "sha256": sha256(scratch / name)} for name, table in tables.items()
            }
        languages = dict(sorted((read_manifest(out) | dict(records)).items()))
        manifest = {"format_version": MANIFEST_VERSION, "reinflect": __version__, "languages": languages}
        write_json(scratch / MANIFEST, manifest)
