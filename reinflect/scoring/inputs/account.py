"""What one evaluation was given and did not use."""

from dataclasses import dataclass, field

from reinflect.corpus.left_out import LeftOut
from reinflect.corpus.predictions.files import refusal
from reinflect.errors import ReinflectError


@dataclass
class Account:
    left_out: list[LeftOut] = field(default_factory=list)
    refused: dict[LeftOut, ReinflectError] = field(default_factory=dict)  # predictions that cannot be scored
    notes: list[str] = field(default_factory=list)

    def refuse(self, place: str, error: ReinflectError) -> None:
        self.refused[refusal(place, error)] = error

    def raise_first_refusal(self) -> None:
        if self.refused:
            raise next(iter(self.refused.values()))
