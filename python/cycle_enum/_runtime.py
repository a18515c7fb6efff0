"""Loads the extension. Kokkos starts with the first graph, and ends with the process."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

__all__ = ["backends", "configure", "native"]


@contextmanager
def _short_spins() -> Iterator[None]:
    """Gives GNU OpenMP, which reads it as it is loaded, the program's wait policy.

    Its own spins so long that, among busy processes, each launch takes a time slice.
    """
    if "GOMP_SPINCOUNT" in os.environ or "OMP_WAIT_POLICY" in os.environ:
        yield
        return
    os.environ["GOMP_SPINCOUNT"] = str(100 * len(os.sched_getaffinity(0)))
    try:
        yield
    finally:
        del os.environ["GOMP_SPINCOUNT"]


with _short_spins():
    from . import _native as native


def backends() -> list[str]:
    """The names that `Graph(backend=...)` takes in this build, besides "auto"."""
    return native.backends()


def configure(*, threads: int | None = None, device: int | None = None) -> None:
    """Chooses the number of threads, and the GPU. It must come before the first graph."""
    native.configure(threads, device)
