"""The files that a user's own system is made of, found without running any of them."""

import ast
import importlib.util
import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from reinflect.errors import ReinflectError
from reinflect.files import name_as_text, sha256


def digests(paths: Iterable[Path], folder: Path) -> dict[str, str]:
    """By name relative to `folder`, so that a project can move."""
    names = {
        path: os.path.relpath(path, folder) if path.is_relative_to(folder) else path.name for path in paths
    }
    return {name_as_text(name): sha256(path) for path, name in sorted(names.items())}


def named_files(names: Iterable[str], folder: Path) -> Iterator[Path]:
    """The files of these names, and all that the folders among them hold."""
    for name in names:
        path = folder / Path(name).expanduser()
        if not path.exists():
            raise ReinflectError("is among the sources, and there is no such file or folder", path)
        for each in path.rglob("*") if path.is_dir() else [path]:
            hidden = any(part.startswith((".", "__pycache__")) for part in each.relative_to(path).parts)
            if each.is_file() and not hidden:
                yield each


def script_files(script: Path) -> set[Path]:
    """A Python file, and the files beside it that it imports."""
    return _with_imports([script], script.parent, "")


def local_module_files(module: str, folder: Path) -> set[Path]:
    """A module in `folder`, and what it imports from there."""
    return _with_imports(_files_of(module, folder), folder, "")


def installed_module_files(module: str) -> set[Path]:
    """An installed module, and what it imports from its own package."""
    package = module.partition(".")[0]
    spec = None
    with suppress(ImportError, ValueError):
        spec = importlib.util.find_spec(package)
    place = spec and next(iter(spec.submodule_search_locations or [spec.origin or ""]), None)
    if not place:
        return set()
    root = Path(place).parent
    return _with_imports(_files_of(module, root), root, package)


def _with_imports(files: Iterable[Path], root: Path, package: str) -> set[Path]:
    found: set[Path] = set()
    waiting = list(files)
    while waiting:
        if (path := waiting.pop()) not in found:
            found.add(path)
            for module, level in _imports(path):
                if 0 < level <= len(path.parents):
                    waiting += _files_of(module, path.parents[level - 1])
                elif not package or module.partition(".")[0] == package:
                    waiting += _files_of(module, root)
    return found


def _imports(path: Path) -> Iterator[tuple[str, int]]:
    """Each name that may be a module, with the number of dots before it."""
    try:
        tree = ast.parse(path.read_bytes())
    except SyntaxError, ValueError:
        return  # running it will say what is wrong
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from ((each.name, 0) for each in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from ((f"{node.module or ''}.{each.name}", node.level) for each in node.names)


def _files_of(module: str, root: Path) -> list[Path]:
    """Importing a.b runs a/__init__.py and a/b.py."""
    candidates = []
    for part in filter(None, module.split(".")):
        candidates += [root / f"{part}.py", root / part / "__init__.py"]
        root = root / part
    return [path for path in candidates if path.is_file()]
