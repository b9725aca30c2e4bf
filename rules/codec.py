"""Plain dataclasses to and from JSON."""

from collections.abc import Callable, Iterable
from functools import cache
from types import GenericAlias
from typing import Any, TypeVar

from pydantic import TypeAdapter

T = TypeVar("T")


_adapter: Callable[[Any], TypeAdapter[Any]] = cache(TypeAdapter)


def prepare(*kinds: type) -> None:
    """Work out now how to store some dataclasses, which takes their first use tens of milliseconds."""
    for kind in kinds:
        _adapter(kind)


def dump(value: object, *, brief: bool = False) -> str:
    """Return a dataclass as JSON. A `brief` one leaves out the fields that have their defaults."""
    return _adapter(type(value)).dump_json(value, exclude_defaults=brief).decode()


def load(kind: type[T], text: str) -> T:
    value: T = _adapter(kind).validate_json(text)
    return value


def dump_list(kind: type[T], values: Iterable[T]) -> str:
    return _adapter(GenericAlias(list, kind)).dump_json(list(values)).decode()


def load_list(kind: type[T], text: str) -> list[T]:
    values: list[T] = _adapter(GenericAlias(list, kind)).validate_json(text)
    return values
