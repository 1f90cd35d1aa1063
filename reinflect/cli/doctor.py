"""`reinflect doctor`"""

import json
import platform
import re
from importlib import metadata
from typing import Annotated, Any

import typer

from reinflect.cli.options import Json
from reinflect.version import __version__
lazy from reinflect.processes import cores
lazy from reinflect.report.tables import Table, print_table
lazy from reinflect.systems.neural.devices.diagnosis import diagnose

_REQUIREMENT = re.compile(r"([\w.-]+).*?(?:extra == .([\w-]+).)?$")


def doctor(
    as_json: Json = False,
    again: Annotated[bool, typer.Option("--again", help="Probe anew, as after a change of driver.")] = False,
) -> None:
    """Say what this machine will train on, and why."""
    packages = _packages()
    extras = {extra: all(versions.values()) for extra, versions in packages.items() if extra}
    devices = []
    if extras["train"]:
        devices = diagnose(again)
    usable = [each for each in devices if any(verdict["level"] for verdict in each["networks"].values())]
    found = {
        "device": usable[0]["device"] if usable else None,
        "processor": devices[-1]["name"] if devices else platform.machine(),
        "cores": cores(),
        "platform": platform.platform(),
        "versions": {"reinflect": __version__, "python": platform.python_version()}
        | {name: version for each in packages.values() for name, version in each.items()},
        "extras": extras,
        "devices": devices,
    }
    if as_json:
        print(json.dumps(found, indent=1))
    else:
        _print(found)


def _packages() -> dict[str, dict[str, str | None]]:
    """The installed version of each requirement, by extra. Those that are always needed are under ""."""
    packages: dict[str, dict[str, str | None]] = {}
    for match in filter(None, map(_REQUIREMENT.match, metadata.requires("reinflect") or ())):
        name, extra = match.groups("")
        if extra != "dev":
            installed = next(iter(metadata.distributions(name=name)), None)
            packages.setdefault(extra, {})[name] = installed.version if installed else None
    return packages


def _print(found: dict[str, Any]) -> None:
    if found["device"]:
        print(f"Training runs on {found['device']}.")
    else:
        print('Neural systems cannot be trained. In a checkout of reinflect, run: pip install ".[train]"')
    for device in found["devices"]:
        verdicts = device["networks"]
        rows = [[network, verdict["level"] or "cannot be used"] for network, verdict in verdicts.items()]
        print_table(
            Table(f"{device['device']}: {device['name']}", ["Network", "Fastest level that agrees"], rows)
        )
        for speed_up, fault in dict.fromkeys(
            each for one in verdicts.values() for each in one["not_used"].items()
        ):
            print(f"Not used: {speed_up}, as {fault}.")
    print(f"\nProcessor: {found['processor']}, {found['cores']} cores; {found['platform']}")
    extras = (f"{extra} ({'installed' if there else 'missing'})" for extra, there in found["extras"].items())
    print(f"Extras: {', '.join(extras)}")
    versions = (f"{name} {version}" for name, version in found["versions"].items() if version)
    print(f"Versions: {', '.join(versions)}")
