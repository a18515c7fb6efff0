"""Turns a function that calls back into an iterator."""

from collections.abc import Callable, Generator
from queue import SimpleQueue
from threading import Event, Semaphore, Thread
from typing import TypeVar

T = TypeVar("T")


class _Abandoned(Exception):
    pass


def iterate(
    produce: Callable[[Callable[[T], None], Callable[[], None]], None],
) -> Generator[T, None, None]:
    """Runs `produce(put, check)` on a thread that is never more than one item ahead.

    Once nobody iterates, both of its arguments raise, which ends it.
    """
    ready: SimpleQueue[tuple[T] | BaseException | None] = SimpleQueue()
    taken = Semaphore(0)
    abandoned = Event()

    def check() -> None:
        if abandoned.is_set():
            raise _Abandoned

    def put(item: T) -> None:
        check()
        ready.put((item,))
        taken.acquire()
        check()

    def run() -> None:
        try:
            produce(put, check)
            ready.put(None)
        except BaseException as error:
            ready.put(error)

    Thread(target=run, name="cycle_enum listing", daemon=True).start()
    try:
        while isinstance(message := ready.get(), tuple):
            taken.release()
            yield message[0]
        if message is not None:
            raise message
    finally:
        abandoned.set()
        taken.release()
