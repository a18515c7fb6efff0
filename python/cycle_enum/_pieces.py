"""Keeps Ctrl-C alive in long loops that run in C, such as `list(map(...))`."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import TypeVar

T = TypeVar("T")
U = TypeVar("U")

#: So many values take a few milliseconds.
PIECE = 1 << 16


def in_pieces(values: Iterable[T]) -> Iterable[T]:
    """The same values. Between their pieces the interpreter runs, and sees to signals."""
    if isinstance(values, list) and len(values) <= PIECE:
        return values

    def pieces(rest: Iterator[T]) -> Iterator[list[T]]:
        while piece := list(islice(rest, PIECE)):
            yield piece

    return chain.from_iterable(pieces(iter(values)))


def mapped(function: Callable[[T], U], values: Iterable[T]) -> list[U]:
    return list(map(function, in_pieces(values)))
