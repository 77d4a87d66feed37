"""Turns JSON into the classes of `cuperturb.types`, led by their annotations."""

from dataclasses import is_dataclass
from functools import cache
from typing import Any, Union, get_args, get_origin, get_type_hints

_attributes_of = cache(get_type_hints)


def decoded(kind: Any, value: Any) -> Any:
    if value is None:
        return None
    if get_origin(kind) is Union:
        return decoded(get_args(kind)[0], value)
    if get_origin(kind) is list:
        return [decoded(get_args(kind)[0], each) for each in value]
    if isinstance(kind, type) and is_dataclass(kind):
        attributes = _attributes_of(kind).items()
        return kind(**{name: decoded(inner, value[name]) for name, inner in attributes})
    return value
