"""A run's own copies of its data, in data/, and what run.json says of them. Jobs read nothing else."""

import hashlib
from collections.abc import Callable, Collection, Iterable
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

import pandas as pd

from reinflect.corpus.left_out import LeftOut
from reinflect.corpus.tables.own import read_own
from reinflect.corpus.tables.writer import COVERED, TRIPLE, format_triples, write_triples
from reinflect.errors import ReinflectError
from reinflect.files import read_versioned_json, write_json
from reinflect.outputs import OutputFolder
from reinflect.runs import format_1

FORMAT_VERSION = 2
MANIFEST = "run.json"
_SUFFIXES = {
    "train": ".train",
    "dev": ".dev",
    "gold": ".test",
    "covered": ".test.covered",
    "transfer": ".transfer",
}

Tables = dict[str, pd.DataFrame]  # by the keys of _SUFFIXES


@dataclass(frozen=True)
class Copy:
    origin: str  # the data set that it is a part or another split of; else its own name
    fingerprint: dict[str, str]  # all that its jobs' results depend on
    gold: str = ""  # a digest apart, as gold that is published later changes no job
    train: str = ""  # of a split that we made, a digest: another release may split the same rows otherwise
    rows: int = 0
    transfer_rows: int = 0
    files: dict[str, str] = field(default_factory=dict)  # by role
    left_out: list[list[str]] = field(default_factory=list)  # what and why

    def differs_from(self, other: Copy) -> bool:
        return self.fingerprint != other.fingerprint or len({self.train, other.train} - {""}) > 1


class DataFolder:
    """Nothing is written before `write`, so a run can be planned, and refused, on the tables alone."""

    def __init__(self, out: Path, force: bool):
        self.path, self._manifest = out / "data", out / MANIFEST
        self._stored: dict[str, Copy] = {}
        self._unrecorded: dict[str, str | None] = {}
        if self._manifest.exists():
            self._open()
        self._folder = OutputFolder(self.path, force=force, renew=True, unrecorded=self._unrecorded)
        self._unedited = self._folder.unedited()
        self._asked: dict[str, Copy] = {}
        self._new: dict[str, Tables] = {}

    def _open(self) -> None:
        manifest = read_versioned_json(self._manifest, "a run", FORMAT_VERSION)
        try:
            entries = manifest["data"]
            if manifest["format_version"] == 1:
                entries, self._unrecorded = format_1.data_sets(manifest, self.path)
            self._stored = {name: Copy(**entry) for name, entry in entries.items()}
        except KeyError, TypeError, AttributeError:
            raise ReinflectError("is not a run of reinflect, or is damaged", self._manifest) from None

    def copy(self, name: str, asked: Copy, make: Callable[[], tuple[Tables, list[LeftOut]]]) -> Copy:
        """The stored copy if it is what is `asked`, and else the tables and left-out rows of `make`."""
        self._asked[name] = asked
        stored = self._stored.get(name)
        is_whole = stored and stored.files and self._unedited.issuperset(stored.files.values())
        if stored and is_whole and (stored.fingerprint, stored.gold) == (asked.fingerprint, asked.gold):
            return stored
        tables, left_out = make()
        self._new[name] = tables
        files = {role: name + _SUFFIXES[role] for role in tables}
        self._asked[name] = replace(
            asked,
            train=_digest(tables["train"]) if "raw data" in asked.fingerprint else "",
            rows=len(tables["train"]),
            transfer_rows=len(tables.get("transfer", ())),
            files=files,
            left_out=[[each.what, each.why] for each in left_out],
        )
        return self._asked[name]

    def train_table(self, name: str) -> pd.DataFrame:
        if name in self._new:
            return self._new[name]["train"]
        return read_own(self.path / self._stored[name].files["train"])

    def stale(self, names: Iterable[str]) -> set[str]:
        """Those of `names` whose stored copy is of other data, and all that was derived from them."""
        both = self._stored.keys() & self._asked.keys() & set(names)
        changed = {name for name in both if self._asked[name].differs_from(self._stored[name])}
        return changed | {name for name, copy in self._stored.items() if copy.origin in changed} - both

    def check(self, names: Collection[str], stale: Collection[str]) -> None:
        new = [file for name in self._new.keys() & names for file in self._asked[name].files.values()]
        self._superseding(names, stale).check(new)

    def write(self, names: Collection[str], stale: Collection[str]) -> None:
        """Replace the `stale` copies, and add those of `names` that are new."""
        new = {name: self._new[name] for name in names if name in self._new}
        if self._unrecorded:
            with self._folder.writing():
                pass  # from here on, the folder's own record names them
        if not (new or stale or self._unrecorded) and self._manifest.exists():
            return
        # Whenever this is interrupted, run.json must not vouch for files of other data.
        self._stored = {
            name: replace(copy, files={}) if name in new or name in stale else copy
            for name, copy in self._stored.items()
        }
        self._save()
        with self._superseding(names, stale).writing() as scratch:
            for name, tables in new.items():
                for role, file in self._asked[name].files.items():
                    write_triples(tables[role], scratch / file, COVERED if role == "covered" else TRIPLE)
        self._stored = {name: copy for name, copy in self._stored.items() if name not in stale}
        self._stored |= {name: self._asked[name] for name in new}
        self._save()
        self._new.clear()

    def _superseding(self, names: Collection[str], stale: Collection[str]) -> OutputFolder:
        replaced = {*stale, *(self._new.keys() & names)}
        files = {name + suffix for name in replaced for suffix in (*_SUFFIXES.values(), ".unfilled")}
        if stale:
            files.add("manifest.json")  # of format 1
        return replace(self._folder, outdates=files.__contains__)

    def _save(self) -> None:
        data = {name: asdict(copy) for name, copy in sorted(self._stored.items())}
        write_json(self._manifest, {"format_version": FORMAT_VERSION, "data": data})


def _digest(table: pd.DataFrame) -> str:
    return hashlib.sha256(format_triples(table).encode()).hexdigest()
