"""Indented JSON with each innermost object on one line: shorter and faster than `json.dumps` indents."""

import json
from collections.abc import Collection, Iterator
from functools import partial
from itertools import chain
from typing import Any

_encoder = partial(json.JSONEncoder, ensure_ascii=False, allow_nan=False, check_circular=False)
_encode = _encoder().encode
# JSON escapes a line feed within a string, so every one in this output stands between two members.
_encode_in_lines = _encoder(separators=(",\n", ": ")).encode


def _pieces(value: Any, indent: str = "\n") -> Iterator[str]:
    is_object = isinstance(value, dict)
    members = value.values() if is_object else value if isinstance(value, list) else ()
    if dict not in map(type, members):
        yield _encode(value)
        return
    inner = indent + " "
    if _are_flat_objects(members):  # in one call, as there may be many thousands
        text = _encode_in_lines(value).replace("},\n", "},\0").replace(",\n", ", ").replace("\0", inner)
        yield text[0] + inner + text[1:-1] + indent + text[-1]
        return
    separator = "{" if is_object else "["
    for key, member in value.items() if is_object else enumerate(value):
        yield f"{separator}{inner}{_encode(key)}: " if is_object else separator + inner
        yield from _pieces(member, inner)
        separator = ","
    yield indent + ("}" if is_object else "]")


def _are_flat_objects(members: Collection[Any]) -> bool:
    return {*map(type, members)} == {dict} and {dict, list, tuple}.isdisjoint(
        map(type, chain.from_iterable(map(dict.values, members)))
    )


def json_text(document: dict[str, Any]) -> str:
    return "".join(_pieces(document)) + "\n"
