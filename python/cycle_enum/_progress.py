"""Shows how far a long search has come."""

import sys
import time
from collections.abc import Callable


class Progress:
    """A context that gives a search's progress function, which by default draws a line."""

    _QUIET_SECONDS = 1

    def __init__(self, chosen: bool | Callable[[float], object] | None) -> None:
        self._chosen = chosen
        self._start = time.monotonic()
        self._shown = ""

    def __enter__(self) -> Callable[[float], object]:
        return self._chosen if callable(self._chosen) else self._draw

    def __exit__(self, *_: object) -> None:
        if self._shown:
            print("", " " * len(self._shown), "", sep="\r", end="", file=sys.stderr, flush=True)

    def _draw(self, done: float) -> None:
        seconds = int(time.monotonic() - self._start)
        if self._chosen is None:
            is_watched = "ipykernel" in sys.modules or (sys.stderr and sys.stderr.isatty())
            wanted = is_watched and seconds >= self._QUIET_SECONDS
        else:
            wanted = bool(self._chosen)
        line = f"cycle_enum [{'#' * int(20 * done):-<20}] {done:4.0%} after {seconds} s"
        if wanted and line != self._shown:
            self._shown = line
            print("\r" + line, end="", file=sys.stderr, flush=True)
