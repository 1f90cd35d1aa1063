"""What each system is called, where the user has not said."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from reinflect.corpus.predictions.files import datasets_named_by, plainly_named_by
from reinflect.corpus.tasks.layouts import Dataset
from reinflect.errors import ReinflectError
from reinflect.files import name_as_text
from reinflect.progress import printable

Systems = dict[str, dict[str, Any]]  # by system and data set: a file, a table, a Series or a list of forms


@dataclass(frozen=True, eq=False)
class Entry:
    names: tuple[str, ...]  # the one given; or guesses, from the shortest to the surest to be unique
    origin: object  # entries are one system only if this is the same
    sources: dict[str, Any]


def names_of_folder(folder: Path, fewest: int) -> tuple[str, ...]:
    """`run1`, then `X/run1`, and so on up to the whole path."""
    parts = Path(os.path.abspath(folder)).parts  # noqa: PTH100
    return tuple(Path(*parts[-count:]).as_posix() for count in range(max(1, fewest), len(parts) + 1))


def names_of_file(
    path: Path, named: Sequence[Dataset], task: Sequence[Dataset]
) -> tuple[tuple[str, ...], str]:
    """`mine` for mine.tsv, mine/kod.tsv, mine_kod.tsv and kod/mine.tsv; and what its other files share."""
    stem, own = path.name.partition(".")[0], names_of_folder(path, 1)
    if plainly_named_by(path, task) or any(stem == dataset.language for dataset in named):
        home = path.parent
    elif named and len(task) > 1:
        language = f"(?i)[._ -]?({re.escape(named[0].name)}|{re.escape(named[0].language)})(?![^\\W_])"
        team = re.sub(language, "", path.stem).strip("._- ") or stem
        home = (path.parent if datasets_named_by(Path(path.name), task) else path.parent.parent) / team
    else:
        return (stem, *own), own[-1]
    folders = names_of_folder(home, 1)
    return (*folders, *own), folders[-1]


def merged(entries: list[Entry]) -> Systems:
    """Entries of one name and origin are one system. A guessed name that two claim gives way to the next."""
    names = [list(entry.names) for entry in entries]
    while True:
        origins, claims = defaultdict(set), Counter[tuple[str, str]]()
        for own, entry in zip(names, entries, strict=True):
            origins[own[0]].add(entry.origin)
            claims.update((own[0], dataset) for dataset in entry.sources)
        clashing = {name for (name, _), count in claims.items() if count > 1 or len(origins[name]) > 1}
        yielding = [own for own in names if own[0] in clashing and len(own) > 1]
        if not yielding:
            break
        for own in yielding:
            del own[0]
    systems: Systems = {}
    for (name, *_), entry in zip(names, entries, strict=True):
        title = " ".join(printable(name_as_text(name)).split()) or "system"
        if twice := systems.setdefault(title, {}).keys() & entry.sources.keys():
            raise ReinflectError(f"{title} is given twice for {min(twice)}. Name each system, as NAME=PATH")
        systems[title] |= entry.sources
    return systems
