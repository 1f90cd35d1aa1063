"""The verdict on every device, for every network."""

from typing import Any

import torch

from reinflect.systems.neural.devices.hardware import CPU, device_name
from reinflect.systems.neural.devices.verdicts import Verdicts
from reinflect.systems.neural.levels import COMPILATION, PLAIN, SPEED_UPS, level_name
from reinflect.systems.recipes import recipe, system_names
from reinflect.systems.settings import options_of


def diagnose(again: bool = False) -> list[dict[str, Any]]:
    """The cards, then the CPU. `again` ignores the remembered verdicts."""
    cards = range(torch.cuda.device_count() if torch.cuda.is_available() else 0)
    networks = list(dict.fromkeys(each.network for each in map(recipe, system_names()) if each.neural))
    with Verdicts(again) as verdicts:
        return [
            {
                "device": str(device),
                "name": device_name(device),
                "networks": {network: _verdict(verdicts, device, network) for network in networks},
            }
            for device in (*(torch.device("cuda", index) for index in cards), CPU)
        ]


def _verdict(verdicts: Verdicts, device: torch.device, network: str) -> dict[str, Any]:
    """The fastest level, or None if nothing works, and why each speed-up that it lacks is not used."""
    if fault := verdicts.fault(device, network, PLAIN):
        return {"level": None, "not_used": {level_name(PLAIN): fault}}
    wishes = dict.fromkeys(SPEED_UPS, "auto")
    if "compile" not in options_of(network):
        del wishes[COMPILATION]
    level, faults = verdicts.climb(device, network, wishes)
    return {"level": level_name(level), "not_used": faults}
