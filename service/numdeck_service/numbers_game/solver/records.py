"""C-like structures for the kernel, declared as annotated classes.

The class tells mypy the fields; `layout` tells NumPy, and so Numba. Compiled code passes a record
as a bare pointer, and its arrays have fixed lengths and no reference counts to keep up.
"""

from collections.abc import Iterator
from typing import Annotated, Any, Protocol, TypeVar, get_args, get_origin, get_type_hints, overload

import numpy as np

Item = TypeVar("Item")
Byte = Annotated[int, np.uint8]


class Array(Protocol[Item]):
    """An array as the kernel uses one. As a field it is `Annotated[Array[Item], length]`."""

    def __len__(self) -> int: ...
    def __iter__(self) -> Iterator[Item]: ...
    @overload
    def __getitem__(self, index: int, /) -> Item: ...
    @overload
    def __getitem__(self, index: slice, /) -> "Array[Item]": ...
    def __setitem__(self, index: int, item: Item, /) -> None: ...


class Record:
    """A structure whose fields are `int` (64 bits), `float`, `bool`, `Byte`, arrays or records."""


def layout(annotation: Any) -> np.dtype[Any]:
    """The NumPy type of a record, or of one of its fields."""
    if get_origin(annotation) is Annotated:
        base, detail = get_args(annotation)
        if get_origin(base) is Array:
            return np.dtype((layout(*get_args(base)), (detail,)))
        return layout(detail)
    if issubclass(annotation, Record):
        fields = get_type_hints(annotation, include_extras=True)
        return np.dtype([(name, layout(field)) for name, field in fields.items()], align=True)
    scalar: np.dtype[Any] = np.dtype(annotation)
    return scalar
