"""Choosing the device to compute on, and the fastest level that gives right results there."""

import torch

from reinflect.errors import ReinflectError
from reinflect.progress import log
from reinflect.systems.neural.devices.hardware import CPU, device_name, free_bytes, obstacle
from reinflect.systems.neural.devices.verdicts import Verdicts
from reinflect.systems.neural.levels import BFLOAT16, COMPILATION, GRAPHS, PLAIN, Level, dtype_of
from reinflect.systems.neural.settings import NeuralSettings

ANY_NETWORK = "transformer"  # probed where the question is about the card
STEPS_WORTH_COMPILING = 10_000

_MOST_JOBS_ON_A_CARD = 3  # while one prepares data or decodes on the host, the others keep the card busy
_BYTES_FOR_A_JOB = 5 * 2**30
_PRECISION_WISHES = {"auto": "auto", "bfloat16": "on", "float32": "off"}
_ADVICE = "After mending that, run: reinflect doctor --again"


def choose_device(name: str = "auto") -> torch.device:
    """The named device. `auto` is the first card that works, or else the CPU."""
    return next(iter(_cards(name)), CPU)


def gpu_slots(name: str) -> list[str]:
    """A card for each job that can run at once, by their free memory. Empty if jobs go to the CPU."""
    room = {card: max(1, free_bytes(card) // _BYTES_FOR_A_JOB) for card in _cards(name)}
    return [str(card) for turn in range(_MOST_JOBS_ON_A_CARD) for card in room if turn < room[card]]


def fastest_level(device: torch.device, settings: NeuralSettings) -> Level:
    """Each speed-up that the settings demand, and each other one that agrees with the CPU."""
    if settings.graphs == "on" and device.type != "cuda":
        raise ReinflectError("graphs need a GPU. Leave that setting at auto")
    wishes = {BFLOAT16: _PRECISION_WISHES[settings.precision], GRAPHS: settings.graphs}
    if settings.compile == "on" or settings.steps >= STEPS_WORTH_COMPILING:
        wishes[COMPILATION] = settings.compile
    return _level(device, settings.network, wishes)


def fast_dtype(device: torch.device, network: str = ANY_NETWORK, precision: str = "auto") -> torch.dtype:
    return dtype_of(_level(device, network, {BFLOAT16: _PRECISION_WISHES[precision]}))


def use_threads(count: int) -> None:
    torch.set_num_threads(count)


def _level(device: torch.device, network: str, wishes: dict[str, str]) -> Level:
    with Verdicts() as verdicts:
        level, faults = verdicts.climb(device, network, wishes)
    for speed_up, fault in faults.items():
        if not obstacle(device, speed_up):
            log.warning("not using %s: %s. %s", speed_up, fault, _ADVICE)
        elif device.type == "cuda":
            log.info("not using %s: %s", speed_up, fault)
    return level


def _cards(name: str) -> list[torch.device]:
    """The working cards among those that `name` stands for."""
    kind, colon, index = name.partition(":")
    if name == "cpu":
        return []
    if name != "auto" and (kind != "cuda" or (colon and not index.isdecimal())):
        raise ReinflectError(f"`device` must be auto, cpu, cuda or cuda:N, not {name}")
    present = range(torch.cuda.device_count() if torch.cuda.is_available() else 0)
    named = [torch.device("cuda", each) for each in present if not colon or each == int(index)]
    if not named and name != "auto":
        raise ReinflectError(f'{name}: torch finds no such GPU here. Use `device="cpu"`')
    with Verdicts() as verdicts:
        faults = {card: verdicts.fault(card, ANY_NETWORK, PLAIN) for card in named}
    working = [card for card in named if not faults[card]]
    for card in named:
        if faults[card]:
            message = f"{card}, {device_name(card)}, cannot be used: {faults[card]}. {_ADVICE}"
            if name != "auto" and not working:
                raise ReinflectError(message)
            log.warning("%s", message)
    return working
