"""Write a task's table of digests from the file list of its repository.

    git -C CLONE ls-tree -r COMMIT | python data/make_digests.py NAME

NAME is that of a record in reinflect/corpus/tasks/records.py, and COMMIT is the record's. A clone made with
--filter=blob:none will do, since Git's list has each file's checksum.
"""

import re
import sys
from collections.abc import Iterator

from reinflect.corpus.tasks.records import TASKS, Task
from reinflect.corpus.tasks.sources import FACTS, digest_of, fill

DIGEST_COLUMNS = ("name", "entrant", "folder", "absent", "gold", "digest")
GOLD_DIGITS = 16  # enough to recognise a file; `digest` verifies it


def languages(task: Task, blobs: dict[str, str]) -> dict[str, str]:
    """The folder of each language, or pair, that has both dev and gold."""
    pattern = re.escape(task.dev)
    for field, text in {"folder": ".+", "source": "[^/.]+?", "code": "[^/.]+"}.items():
        slot = re.escape(f"{{{field}}}")
        pattern = pattern.replace(slot, f"(?P<{field}>{text})", 1).replace(slot, f"(?P={field})")
    found = {}
    for match in filter(None, map(re.compile(pattern).fullmatch, blobs)):
        name = "--".join(filter(None, (match.groupdict().get("source"), match["code"])))
        folder = match[0].rpartition("/")[0]
        if fill(task.gold, name, folder) in blobs and found.setdefault(name, folder) != folder:
            sys.exit(f"{name} is in both {found[name]} and {folder}. Narrow the record's `dev`, or the list")
    return dict(sorted(found.items()))


def rows(task: Task, blobs: dict[str, str]) -> Iterator[tuple[str, ...]]:
    for name, folder in languages(task, blobs).items():
        for entrant in ("", *task.predictions):
            paths = [fill(template, name, folder) for template in task.templates(entrant)]
            if present := [(path, blobs[path]) for path in paths if path in blobs]:
                absent = " ".join(path.rpartition("/")[2] for path in paths if path not in blobs)
                gold = "" if entrant else blobs[fill(task.gold, name, folder)][:GOLD_DIGITS]
                yield name, entrant, "" if entrant else folder, absent, gold, digest_of(present)


if __name__ == "__main__":
    if len(sys.argv) != 2 or sys.argv[1] not in TASKS:
        sys.exit(__doc__)
    listed = (line.rstrip("\n").split("\t", 1) for line in sys.stdin)
    table = list(rows(TASKS[sys.argv[1]], {path: about.split()[2] for about, path in listed}))
    if not table:
        sys.exit("The list has no file that fits the record's `dev` and `gold`")
    target = FACTS / f"{sys.argv[1]}-digests.tsv"
    target.write_text("".join("\t".join(row) + "\n" for row in (DIGEST_COLUMNS, *table)), "utf-8")
    print(f"wrote {len(table)} rows to {target}")
