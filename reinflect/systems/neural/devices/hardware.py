"""What can be known of a device without computing on it."""

import os
import shutil
import sysconfig
from importlib.util import find_spec
from pathlib import Path

import torch

from reinflect.systems.neural.levels import BFLOAT16, COMPILATION, GRAPHS

CPU = torch.device("cpu")


def device_name(device: torch.device) -> str:
    """The card, or the processor and the instructions that torch uses on it."""
    if device.type == "cuda":
        return torch.cuda.get_device_name(device)
    processor = torch.cpu.get_capabilities()
    name = processor.get("cpu_name") or processor["architecture"]
    return f"{name} ({torch.backends.cpu.get_cpu_capability()})"


def obstacle(device: torch.device, speed_up: str) -> str:
    """Why `speed_up` is not even worth a try here, or nothing."""
    if speed_up == BFLOAT16:
        return "" if _multiplies_bfloat16(device) else "the hardware has no instructions for it"
    if device.type != "cuda" and speed_up in (GRAPHS, COMPILATION):
        return "it is for a GPU"
    if speed_up == COMPILATION:
        if find_spec("triton") is None:
            return "it needs the package triton"
        if not any(map(shutil.which, (os.environ.get("CC", "gcc"), "clang"))):
            return "it needs gcc or clang"
        if not Path(sysconfig.get_path("include"), "Python.h").exists():
            return "it needs Python's headers (python3-dev)"
    return ""


def free_bytes(device: torch.device) -> int:
    """Of a card, with what torch has reserved there and does not use."""
    unused = torch.cuda.memory_reserved(device) - torch.cuda.memory_allocated(device)
    return torch.cuda.mem_get_info(device)[0] + unused


def _multiplies_bfloat16(device: torch.device) -> bool:
    """Emulated, bfloat16 is slower than float32."""
    if device.type == "cuda":
        with torch.cuda.device(device):
            return torch.cuda.is_bf16_supported(including_emulation=False)
    held_back = os.environ.get("ONEDNN_MAX_CPU_ISA", "").upper().startswith(("SSE", "AVX2"))
    in_use = torch.backends.cpu.get_cpu_capability() == "AVX512" and not held_back
    return in_use and bool(torch.cpu.get_capabilities().get("avx512_bf16"))
