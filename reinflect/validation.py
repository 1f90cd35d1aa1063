"""The one check of what users give: settings against a dataclass, and arguments against a signature.

Both say what they take with ordinary annotations, such as `Annotated[int, Range(1, 64)] | None`.
"""

import dataclasses
import difflib
import inspect
import math
import os
import reprlib
from collections import abc
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from functools import cache, wraps
from numbers import Integral, Real
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin, get_type_hints

from reinflect.errors import ReinflectError


@dataclasses.dataclass(frozen=True)
class Range:
    """The numbers from `low` to `high`, both included."""

    low: float
    high: float = math.inf

    def __contains__(self, number: float) -> bool:
        return self.low <= number <= self.high

    def __str__(self) -> str:
        return f"of at least {self.low}" if self.high == math.inf else f"from {self.low} to {self.high}"


class OneOf(tuple[str, ...]):
    """Choices that stay a plain `str` for the type checker: `Annotated[str, OneOf(METHODS)]`."""


RandomSeed = Annotated[int, Range(0, 2**32 - 1)]


def checked_values(kind: Any, values: Mapping[str, Any], noun: str = "setting") -> dict[str, Any]:
    """Some fields of the dataclass `kind`, under their proper names and types. Dashes mean underscores."""
    fields = _fields(kind)
    found: dict[str, Any] = {}
    for key, value in values.items():
        name = str(key).replace("-", "_")
        if name not in fields:
            raise unknown_name(noun, str(key), fields)
        if name in found:
            raise ReinflectError(f"{name} is given twice, with dashes and with underscores")
        found[name] = checked_value(name, value, fields[name])
    return found


def check_constructor[Class: type](kind: Class) -> Class:
    """`check_arguments` for a class that users make themselves. It goes above `@dataclass`."""
    kind.__init__ = check_arguments(kind.__init__)  # type: ignore[misc]
    return kind


def check_arguments[**Arguments, Result](
    function: Callable[Arguments, Result],
) -> Callable[Arguments, Result]:
    """Make a public function raise ReinflectError for a wrong argument, or for a path that it cannot use."""

    @wraps(function)
    def checking(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        bound = _checked_call(function, args, kwargs)
        try:
            return function(*bound.args, **bound.kwargs)
        except OSError as error:
            if error.filename is None:
                raise
            raise ReinflectError(error.strerror or "cannot be used", error.filename) from error
        except UnicodeEncodeError as error:
            raise ReinflectError(f"{error.object[:60]!a} cannot be written as {error.encoding}") from error

    return checking


def checked_value(name: str, value: Any, annotation: Any) -> Any:
    """`value` as `annotation` describes it: NumPy's numbers become Python's, and a lone item a list."""
    if isinstance(value, abc.Iterator) and not hasattr(value, "read"):
        value = list(value)  # it could be read only once
    if isinstance(value, str | os.PathLike) and "\0" in str(value):
        raise ReinflectError(f"{name} must not hold a zero byte")
    try:
        return _converted(value, annotation)
    except _Mismatch:
        hint = did_you_mean(value, _choices(annotation)) if isinstance(value, str) else ""
        raise ReinflectError(f"{name} must be {_described(annotation)}, not {_shown(value)}{hint}") from None


def unknown_name(noun: str, name: str, known: Collection[str]) -> ReinflectError:
    """The error for a name that is not among the `known` ones."""
    others = f". The choices are {', '.join(known)}" if known else ""
    return ReinflectError(f"there is no {noun} '{name}'{did_you_mean(name, known) or others}")


def did_you_mean(name: str, known: Collection[str]) -> str:
    """A sentence to append to a message, or nothing if no known name is close."""
    close = difflib.get_close_matches(name.lower(), known, n=1)
    return f". Did you mean {close[0]}?" if close else ""


class _Mismatch(Exception):
    pass


_LISTS = (list, tuple, abc.Sequence, abc.Collection, abc.Iterable)
_NOUNS = {
    NoneType: "None",
    bool: "true or false",
    int: "a whole number",
    float: "a number",
    str: "text",
    os.PathLike: "a path",
}


@cache
def _annotations(owner: Any) -> dict[str, Any]:
    return get_type_hints(owner, include_extras=True)


def _fields(kind: Any) -> dict[str, Any]:
    return {field.name: _annotations(kind)[field.name] for field in dataclasses.fields(kind) if field.init}


_signature = cache(inspect.signature)


def _checked_call(function: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> inspect.BoundArguments:
    parameters = _signature(function).parameters
    try:
        bound = _signature(function).bind(*args, **kwargs)
    except TypeError as error:
        hint = "".join(did_you_mean(name, parameters) for name in kwargs if name not in parameters)
        raise ReinflectError(f"{function.__qualname__.removesuffix('.__init__')}(): {error}{hint}") from None
    for name, value in bound.arguments.items():
        if parameters[name].kind not in (inspect.Parameter.VAR_POSITIONAL, inspect.Parameter.VAR_KEYWORD):
            bound.arguments[name] = checked_value(f"`{name}`", value, _annotations(function).get(name, Any))
    return bound


def _converted(value: Any, annotation: Any) -> Any:
    if annotation is Any or (type(value) is annotation and annotation is not float):
        return value
    if type(value).__module__ == "numpy" and getattr(value, "ndim", None) == 0:
        value = value.item()
    origin, parts = get_origin(annotation) or annotation, get_args(annotation)
    if origin in (Union, UnionType):
        return _first_match(value, parts)
    if origin is Annotated:
        value = _converted(value, parts[0])
        _require(all(value in limit for limit in parts[1:] if isinstance(limit, Range | OneOf)))
    elif origin is Literal:
        _require(any(type(value) is type(choice) and value == choice for choice in parts))
    elif origin in (int, float):
        _require(isinstance(value, Integral if origin is int else Real) and not isinstance(value, bool))
        _require(abs(value) < 1e300)  # nor is NaN
        return origin(value)
    elif origin in (dict, abc.Mapping):
        _require(isinstance(value, Mapping))
        keys, items = parts or (Any, Any)
        found = {_converted(key, keys): _converted(item, items) for key, item in value.items()}
        return found if value else value  # an empty one may be there to be filled
    elif origin is tuple and parts and parts[-1] is not ...:
        _require(isinstance(value, tuple | list) and len(value) == len(parts))
        return tuple(map(_converted, value, parts, strict=True))
    elif origin in _LISTS:
        return _converted_list(value, origin, parts[0] if parts else Any)
    else:
        _require(isinstance(value, origin))
    return value


def _first_match(value: Any, options: tuple[Any, ...]) -> Any:
    # Lists come last, or they would take a lone item that is right as it stands.
    for option in sorted(options, key=lambda option: get_origin(option) in _LISTS):
        with suppress(_Mismatch):
            return _converted(value, option)
    raise _Mismatch


def _converted_list(value: Any, origin: Any, item: Any) -> list[Any] | tuple[Any, ...]:
    if isinstance(value, list) and not value and origin is not tuple:
        return value  # it may be there to be filled
    # A DataFrame would give its column names.
    whole = isinstance(value, str | bytes | Mapping) or getattr(value, "ndim", 1) != 1
    given = value if isinstance(value, Collection) and not whole else [value]
    items = [_converted(each, item) for each in given]
    return tuple(items) if origin is tuple or (origin is not list and isinstance(value, tuple)) else items


def _require(condition: bool) -> None:
    if not condition:
        raise _Mismatch


def _choices(annotation: Any) -> list[str]:
    if get_origin(annotation) is Literal:
        return list(map(str, get_args(annotation)))
    if isinstance(annotation, OneOf):
        return list(annotation)
    return [choice for part in get_args(annotation) for choice in _choices(part)]


def _described(annotation: Any) -> str:
    origin, parts = get_origin(annotation) or annotation, get_args(annotation)
    if origin in (Union, UnionType):
        is_path = any(get_origin(part) is os.PathLike for part in parts)
        options = [part for part in parts if part is not NoneType and not (is_path and part is str)]
        return " or ".join(dict.fromkeys(map(_described, options)))
    if origin in (Literal, Annotated) and _choices(annotation):
        return f"one of {', '.join(_choices(annotation))}"
    if origin is Annotated:
        return " ".join([_described(parts[0]), *(str(part) for part in parts if isinstance(part, Range))])
    if origin in (dict, abc.Mapping):
        values = f" (each value {_described(parts[1])})" if parts and parts[1] is not Any else ""
        return f"a dict by name{values}"
    if origin is tuple and parts and parts[-1] is not ...:
        return f"a tuple of {len(parts)}"
    if origin in _LISTS:
        return f"a list (each item {_described(parts[0])})" if parts and parts[0] is not Any else "a list"
    name = getattr(origin, "__name__", "value")
    return _NOUNS.get(origin, f"an {name}" if name[0] in "AEIOU" else f"a {name}")


def _shown(value: Any) -> str:
    plain = isinstance(value, str | bytes | Real | list | tuple | set | dict | NoneType)
    return " ".join(reprlib.repr(value).splitlines()) if plain else _described(type(value))
