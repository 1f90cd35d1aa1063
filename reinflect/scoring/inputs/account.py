"""What one evaluation was given and did not use."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path

from reinflect.corpus.left_out import LeftOut
from reinflect.corpus.predictions.files import File, refusal
from reinflect.errors import ReinflectError


@dataclass
class Account:
    left_out: list[LeftOut] = field(default_factory=list)
    refused: dict[LeftOut, ReinflectError] = field(default_factory=dict)  # predictions that cannot be scored
    not_gold: list[LeftOut] = field(default_factory=list)  # the other files of the gold folder
    # For a file in a folder, those beside it whose names tell no language.
    unnamed: dict[object, list[File]] = field(default_factory=dict)
    systems_given: int = 0  # those whose every file is refused too
    notes: list[str] = field(default_factory=list)

    def refuse(self, place: str, error: ReinflectError) -> None:
        self.refused[refusal(place, error)] = error

    def add_unused_of_gold(self, sources: Iterable[object]) -> None:
        """Predictions may lie in the task's folder, and then they are used after all."""
        used = {Path(source).absolute() for source in sources if isinstance(source, str | PathLike)}
        used |= {folder for path in used for folder in path.parents}
        self.left_out[:0] = [entry for entry in self.not_gold if Path(entry.what).absolute() not in used]

    def raise_first_refusal(self) -> None:
        if self.refused:
            raise next(iter(self.refused.values()))
