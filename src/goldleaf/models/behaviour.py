"""Whether a Python function still does what it did, as far as its code and the values that it reads can tell.

A function's replies are reused only while those are the same. What the function changes itself while it labels, such as
a count of its calls, is no setting and is left out of the comparison.
"""

import sysconfig
import uuid
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from inspect import getattr_static, getfile
from pathlib import PurePath
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any, TypeAlias

MAX_DEPTH = 8
MAX_ITEMS = 1000
"""Of a longer list or mapping, only the plain values are compared, and nothing within the others."""

_PLAIN = (str, bytes, int, float, complex, PurePath, CodeType, type(None))
_LIBRARIES = tuple(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib"))

Place: TypeAlias = tuple[object, ...]
"""The names and keys that lead from a function to a value."""


@dataclass
class _Seen:
    call: Callable[..., Any]
    settings: dict[Place, object]
    identity: str


_SEEN: list[_Seen] = []


def identity_of(call: Callable[..., Any]) -> str:
    """A name for the function as it now behaves, which holds in this process alone."""
    state = _state(call)
    for seen in _SEEN:
        if seen.call == call and seen.settings.items() <= state.items():
            return seen.identity
    _SEEN.append(_Seen(call, state, uuid.uuid4().hex))
    return _SEEN[-1].identity


def excuse_own_changes(identity: str) -> None:
    """After labelling: whatever differs now was changed by the function itself."""
    for seen in _SEEN:
        if seen.identity == identity:
            state = _state(seen.call)
            changed = {place for place, value in seen.settings.items() if state.get(place, _SEEN) != value}
            seen.settings = {place: value for place, value in seen.settings.items() if place not in changed}


def _state(call: Callable[..., Any]) -> dict[Place, object]:
    """Each value that the function can reach, nearest first."""
    state: dict[Place, object] = {}
    visited: dict[int, object] = {}
    level: list[tuple[Place, Any]] = [((), call)]
    for _ in range(MAX_DEPTH):
        deeper = []
        for place, value in level:
            state[place] = _summary(value)
            if not isinstance(value, _PLAIN) and id(value) not in visited:
                visited[id(value)] = value
                deeper += [((*place, name), part) for name, part in _parts(value)]
        level = deeper
    return state


def _summary(value: Any) -> object:
    """What is compared of a value, apart from its parts."""
    if isinstance(value, _PLAIN):
        return value if value == value else "NaN"
    if isinstance(value, Mapping | list | tuple | set | frozenset):
        cells = value.values() if isinstance(value, Mapping) else value
        unlisted = len(value) > MAX_ITEMS or isinstance(value, set | frozenset)
        return len(value), hash(tuple(cell for cell in cells if isinstance(cell, _PLAIN))) if unlisted else None
    return type(value) if isinstance(value, FunctionType | MethodType | partial) else id(value)


def _parts(value: Any) -> Iterator[tuple[object, object]]:
    if isinstance(value, Mapping | list | tuple):
        if len(value) <= MAX_ITEMS:
            yield from list(value.items() if isinstance(value, Mapping) else enumerate(value))
    elif isinstance(value, partial):
        yield from {"function": value.func, "arguments": value.args, "keywords": value.keywords}.items()
    elif isinstance(value, MethodType):
        yield from {"function": value.__func__, "self": value.__self__}.items()
    elif isinstance(value, FunctionType):
        yield from _read_by(value)
    elif not isinstance(value, ModuleType):
        yield from _attributes(value)


def _read_by(function: FunctionType) -> Iterator[tuple[object, object]]:
    """A function's code, defaults and enclosed variables; and, if the user wrote it, the globals that it names."""
    yield "code", function.__code__
    yield "defaults", (function.__defaults__, function.__kwdefaults__)
    yield "attributes", vars(function)
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        try:
            yield ("enclosed", name), cell.cell_contents
        except ValueError:  # not yet assigned
            continue
    if function.__code__.co_filename.startswith(_LIBRARIES):
        return
    names = sorted(_names_in(function.__code__))
    for name in names:
        value = function.__globals__.get(name)
        yield ("global", name), value
        if isinstance(value, ModuleType):
            yield from (((name, inner), vars(value)[inner]) for inner in names if inner in vars(value))


def _names_in(code: CodeType) -> set[str]:
    nested = [_names_in(constant) for constant in code.co_consts if isinstance(constant, CodeType)]
    return set(code.co_names).union(*nested)


def _attributes(value: Any) -> Iterator[tuple[object, object]]:
    """All of an object of the user's. Of a library's, whose pools and caches change unasked, only its settings."""
    kind = value if isinstance(value, type) else type(value)
    own = _is_users(kind)
    names = [*getattr(value, "__dict__", ()), *(vars(kind) if own else ())]
    for name in dict.fromkeys(names):
        part = getattr_static(value, name, None)
        if (own and (name == "__call__" or not name.startswith("__"))) or (
            isinstance(part, _PLAIN) and not name.startswith("_")
        ):
            yield name, part


def _is_users(kind: type) -> bool:
    try:
        return not getfile(kind).startswith(_LIBRARIES)
    except (TypeError, OSError):  # built in, or typed into a notebook
        return kind.__module__ == "__main__"
