"""The library's messages name Python arguments in backticks, as in `force=True`. Here they become flags."""

import re

import typer

_ARGUMENT = re.compile(r"`(\w+)(?:=([^`]+))?`")
_OTHER_NAMES = {
    "language": "lang",
    "languages": "lang",
    "systems": "system",
    "relatives": "relative",
    "references": "reference",
    "parts_of_speech": "pos",
    "train_sizes": "train-size",
    "start_from": "from",
    "settings": "set",
}


def with_flags(message: str, app: typer.Typer) -> str:
    """`message` as a user of the command line should read it. What no command takes is left alone."""

    def flag(match: re.Match[str]) -> str:
        name = "--" + _OTHER_NAMES.get(match[1], match[1]).replace("_", "-")
        if name not in _flags(typer.main.get_command(app)):
            return match[0]
        value = match[2]
        if value in (None, "True"):
            return name
        return name + " " + value.strip("\"'")

    return _ARGUMENT.sub(flag, message)


def _flags(command: object) -> set[str]:
    own = {name for parameter in getattr(command, "params", ()) for name in parameter.opts}
    return own.union(*map(_flags, getattr(command, "commands", {}).values()))
