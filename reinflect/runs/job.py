"""One job: a variant of a system, trained with one seed on one data set or group. Is it still to do?"""

from dataclasses import dataclass
from typing import Any

from reinflect.files import sha256
from reinflect.runs import format_1
from reinflect.runs.inputs import Input
from reinflect.runs.results import CHECKPOINT, LOG, Results
from reinflect.runs.variants import Variant
from reinflect.systems.store import is_whole


@dataclass(frozen=True)
class Job:
    results: Results
    variant: Variant
    values: dict[str, Any]  # the variant's settings, over the defaults of this stage
    seed: int
    inputs: tuple[Input, ...]
    parent: Job | None = None
    relatives: tuple[Input, ...] = ()
    transfers: bool = False  # it also learns from the high-resource language of a pair
    predicts: bool = True
    device: str = "auto"
    threads: int = 1
    force: bool = False

    @property
    def name(self) -> str:
        return self.results.name

    @property
    def to_predict(self) -> tuple[Input, ...]:
        return self.inputs if self.predicts else ()

    @property
    def predicted(self) -> list[str]:
        return [each.name for each in self.to_predict]

    @property
    def rows(self) -> int:
        return sum(each.rows + (each.transfer_rows if self.transfers else 0) for each in self.inputs)

    @property
    def files(self) -> list[str]:
        """What it writes beside its record while it works. The record claims them before they exist."""
        if self.variant.own:
            return [LOG]
        return [CHECKPOINT] if self.variant.neural else []

    def stages(self) -> list[Job]:
        """This job, and those that it starts from."""
        return [self, *(self.parent.stages() if self.parent else ())]

    def new_record(self) -> dict[str, Any]:
        return {
            "threads": self.threads,
            "data": {"seed": self.seed, **self._data()},
            "asked": self.variant.fingerprint(),
            "values": [stage.values for stage in self.stages()],
            "predicts": self.predicted,
            "files": self.files,
            "seconds": None,
            "trained": False,
            "predictions": None,  # once it has finished, their digests
        }

    def _data(self) -> dict[str, Any]:
        """Under names fit for a message."""
        data: dict[str, Any] = {
            f"{each.name}'s {name}": value
            for each in self.inputs + self.relatives
            for name, value in each.fingerprint.items()
        }
        if len(self.inputs) > 1:
            data |= {f"{each.name}'s family": each.family for each in self.inputs}
        if self.transfers:
            data["use of the high-resource language"] = True
        inherited = self.parent._data() if self.parent else {}
        return data | {f"{name} of the stage before": value for name, value in inherited.items()}

    def changed_data(self, record: dict[str, Any]) -> list[str]:
        then, now = record["data"], {"seed": self.seed, **self._data()}
        if record.get("unrecorded") and self.relatives:  # which relatives help is our choice, and may differ
            lent = tuple(f"{each.name}'s " for each in self.relatives)
            now = then | {
                name: value for name, value in now.items() if name in then or not name.startswith(lent)
            }
        return _differences(then, now)

    def changed_system(self, record: dict[str, Any]) -> list[str]:
        """What differs in its settings or its source from the job that left this record."""
        then = record["asked"] if "asked" in record else format_1.what_was_asked(record, self.variant)
        changes = _differences(then, self.variant.fingerprint())
        only_settings = all(name.startswith(("setting ", "preset")) for name in changes)
        if only_settings and record["values"] == [stage.values for stage in self.stages()]:
            return []  # a default was spelled out
        return changes

    def state(self) -> str:
        record = self.results.record()
        if record is None:
            return "new"
        if self.changed_data(record) or self.changed_system(record):
            return "changed"
        return "finished" if self.is_trained(record) and self._has_predicted(record) else "unfinished"

    def is_trained(self, record: dict[str, Any]) -> bool:
        return record["trained"] and (self.variant.own is not None or is_whole(self.results.model))

    def _has_predicted(self, record: dict[str, Any]) -> bool:
        if record["predictions"] is None:
            return False
        for each in self.to_predict:
            for split in each.asked:
                path = self.results.predictions(each.name, split)
                if not path.is_file():
                    return False
                if record["predictions"].get(f"{split}/{each.name}") not in (None, sha256(path)):
                    return False
        return True


def _differences(then: dict[str, Any], now: dict[str, Any]) -> list[str]:
    return [name for name in then | now if name not in then or name not in now or then[name] != now[name]]
