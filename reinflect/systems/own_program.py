"""Any program as a system: a command that trains and one that predicts, run without a shell."""

import re
import shlex
import shutil
import subprocess
import sys
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path
from typing import Any

import pandas as pd

from reinflect.corpus.predictions.reader import forms_in
from reinflect.corpus.tables.writer import COVERED, write_triples
from reinflect.errors import ReinflectError
from reinflect.systems.own_sources import local_module_files, script_files
from reinflect.validation import did_you_mean

_PLACEHOLDER = re.compile(r"\{\{|\}\}|\{([A-Za-z_][\w-]*)\}")
_FOR_TRAINING = ("train", "dev", "model", "seed", "language", "device", "threads", "python")
_FOR_PREDICTING = (*_FOR_TRAINING, "input", "output")


@dataclass(frozen=True)
class OwnProgram:
    train: str  # may be empty
    predict: str
    folder: Path  # what paths are relative to, and where it runs
    options: dict[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for step, ours in {"train": _FOR_TRAINING, "predict": _FOR_PREDICTING}.items():
            known = [*ours, *self.options]
            if shell := {"|", ">", "<", ">>", "2>", "2>&1", "&&", "||", ";"} & set(self.arguments(step)):
                raise ReinflectError(
                    f"{step} runs without a shell, so {min(shell)} would do nothing. Put it in a script"
                )
            if unknown := _placeholders(getattr(self, step)).difference(known):
                hint = did_you_mean(min(unknown), known) or f". It can have {', '.join(known)}"
                raise ReinflectError(f"{step} cannot have {{{min(unknown)}}}{hint}")
        if lacking := {"input", "output"} - _placeholders(self.predict):
            raise ReinflectError(f"predict must be a command that has {{{min(lacking)}}}")
        if taken := self.options.keys() & set(_FOR_PREDICTING):
            raise ReinflectError(f"{{{min(taken)}}} is filled in by the run, and cannot be an option")
        if unused := [name for name in self.options if not self.uses(name)]:
            raise ReinflectError(f"neither command has {{{unused[0]}}}, so that option would do nothing")

    def uses(self, name: str) -> bool:
        return name in _placeholders(f"{self.train} {self.predict}")

    def arguments(self, step: str) -> list[str]:
        try:
            return shlex.split(getattr(self, step).replace("\\\n", ""))
        except ValueError as error:
            raise ReinflectError(f"{step} cannot be split into arguments: {str(error).lower()}") from None

    def definition(self) -> dict[str, str]:
        return {f"{step} command": shlex.join(self.arguments(step)) for step in ("train", "predict")}

    def files(self) -> set[Path]:
        """The files that the commands name, and what the Python files among them import."""
        found: set[Path] = set()
        for step in ("train", "predict"):
            arguments = [_filled(each, self.options) for each in self.arguments(step)]
            for before, argument in pairwise(["", *arguments]):
                if before == "-m":
                    found |= local_module_files(f"{argument}.__main__", self.folder)
                for path in (self.folder / argument, self.folder / argument.partition("=")[2]):
                    with suppress(OSError):  # too long to be a name
                        if path.is_file():
                            found |= script_files(path) if path.suffix == ".py" else {path}
        return found


class Program:
    """An `OwnProgram` at work in the folder `scratch`. What it trains goes into `scratch`/model."""

    def __init__(self, program: OwnProgram, scratch: Path, *, language: str, device: str, threads: int):
        self._program, self._scratch = program, scratch
        self._values = {
            **program.options,
            **{name: scratch / f"{name}.tsv" for name in ("train", "dev", "input", "output")},
            "model": scratch / "model" / "model",
            "language": language,
            "device": device,
            "threads": threads,
            "python": sys.executable,
        }

    def fit(self, train: pd.DataFrame, dev: pd.DataFrame, seed: int) -> None:
        self._values["seed"] = seed
        trained = self._scratch / "trained"
        if trained.exists():  # by a job that was interrupted while it predicted
            return
        shutil.rmtree(self._scratch, ignore_errors=True)
        is_folder = "{model}/" in self._program.train + self._program.predict
        (self._values["model"] if is_folder else self._values["model"].parent).mkdir(parents=True)
        write_triples(train, self._values["train"])
        write_triples(dev, self._values["dev"])
        if self._program.arguments("train"):
            self._run("train")
        trained.touch()

    def predict(self, rows: pd.DataFrame) -> list[str]:
        write_triples(rows, self._values["input"], COVERED)
        self._values["output"].unlink(missing_ok=True)
        self._run("predict")
        if not self._values["output"].is_file():
            raise ReinflectError("its predict command wrote no file at {output}")
        return forms_in(self._values["output"], rows)

    def _run(self, step: str) -> None:
        arguments = [_filled(each, self._values) for each in self._program.arguments(step)]
        print("$", shlex.join(arguments), flush=True)
        try:
            status = subprocess.run(arguments, cwd=self._program.folder, check=False).returncode
        except OSError as error:
            raise ReinflectError(f"{arguments[0]} cannot be started: {error.strerror}") from None
        if status:
            how = f"was killed by signal {-status}" if status < 0 else f"ended with status {status}"
            raise ReinflectError(f"its {step} command {how}")


def _placeholders(command: str) -> set[str]:
    return set(_PLACEHOLDER.findall(command)) - {""}


def _filled(argument: str, values: dict[str, Any]) -> str:
    """Values go in after the command is split, so that each stays within its argument."""

    def text(match: re.Match[str]) -> str:
        if not match[1]:
            return match[0][0]
        value = values.get(match[1], match[0])
        return str(value).lower() if isinstance(value, bool) else str(value)

    return _PLACEHOLDER.sub(text, argument)
