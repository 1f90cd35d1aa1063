"""A user's Python class as a system. Its code is imported only in `make`, by the process that trains it."""

import importlib
import importlib.util
import inspect
import random
import re
import sys
from dataclasses import dataclass, field
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from reinflect.errors import ReinflectError
from reinflect.systems.own_sources import installed_module_files, local_module_files, script_files
from reinflect.systems.system import System

_TARGET = re.compile(r"(?P<place>.+\.py|\w+(\.\w+)*):(?P<name>\w+)", re.IGNORECASE)
_importing: list[str] = []


@dataclass(frozen=True)
class OwnClass:
    target: str  # knn.py:Nearest, or package.module:Nearest
    folder: Path  # what paths are relative to, and where it runs
    options: dict[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if not _TARGET.fullmatch(self.target):
            raise ReinflectError(
                f"'{self.target}' does not name a class. Write FILE.py:CLASS or PACKAGE.MODULE:CLASS"
            )

    @property
    def name(self) -> str:
        return self.target.rpartition(":")[2]

    @property
    def _place(self) -> str:
        return self.target.rpartition(":")[0]

    @property
    def _script(self) -> Path | None:
        is_file = self._place.lower().endswith(".py")
        return (self.folder / Path(self._place).expanduser()).resolve() if is_file else None

    def definition(self) -> dict[str, str]:
        return {"class": self.name}

    def files(self) -> set[Path]:
        if self._script is None:
            if found := local_module_files(self._place, self.folder) or installed_module_files(self._place):
                return found
            raise ReinflectError(f"there is no module {self._place}, installed or in {self.folder}")
        if not self._script.is_file():
            raise ReinflectError("there is no such file", self._script)
        return script_files(self._script)

    def make(self, seed: int) -> System:
        module = self._imported()
        kind = getattr(module, self.name, None)
        if not callable(kind):
            classes = [name for name, each in vars(module).items() if hasattr(each, "fit")]
            hint = f". It has {', '.join(classes)}" if classes else ""
            raise ReinflectError(f"{self._place} has no class {self.name}{hint}")
        try:
            inspect.signature(kind).bind(**self.options)
        except TypeError as error:
            raise ReinflectError(f"the options do not fit {self.name}: {error}") from None
        # A class that forgets to use its seed must not depend on the jobs before it.
        random.seed(seed)
        np.random.seed(seed)
        system = kind(**self.options)
        if not all(callable(getattr(system, method, None)) for method in ("fit", "predict")):
            raise ReinflectError(f"{self.name} needs the methods fit(train, dev, seed) and predict(rows)")
        return system

    def _imported(self) -> ModuleType:
        sys.dont_write_bytecode = True  # cached bytecode would hide an edit made within the same second
        root = str(self._script.parent if self._script else self.folder)
        if root not in sys.path:
            sys.path.insert(0, root)
        _importing.append(self._place)
        try:
            return _import_script(self._script) if self._script else importlib.import_module(self._place)
        finally:
            _importing.pop()


def refuse_while_importing() -> None:
    """A script that defines a class and starts a run would start it again in each worker, without end."""
    if _importing:
        raise ReinflectError(
            f"importing {_importing[0]} starts a run. Put that call under if __name__ == '__main__':, "
            "or the class in a file of its own"
        )


def target_of(kind: type) -> str:
    """How a worker finds a class that was given as an object."""
    file = getattr(sys.modules.get(kind.__module__), "__file__", None)
    if not file or not file.endswith(".py") or kind.__qualname__ != kind.__name__:
        raise ReinflectError(
            f"workers import {kind.__name__}, so it must stand at the top level of a Python file. "
            f"Save it in one, and name it as FILE.py:{kind.__name__}"
        )
    return f"{kind.__module__ if '.' in kind.__module__ else Path(file).resolve()}:{kind.__name__}"


def _import_script(script: Path) -> ModuleType:
    name = script.stem
    while name in sys.modules:  # a user's copy.py must not take the place of Python's
        if getattr(sys.modules[name], "__file__", None) == str(script):
            return sys.modules[name]
        name += "_"
    spec = importlib.util.spec_from_loader(name, SourceFileLoader(name, str(script)))  # type: ignore[arg-type]
    assert spec and spec.loader
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    try:
        spec.loader.exec_module(module)
    except BaseException:
        del sys.modules[name]
        raise
    return module
