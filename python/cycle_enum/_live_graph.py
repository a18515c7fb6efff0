"""A count that follows a graph's changes."""

from collections.abc import Callable
from threading import RLock
from typing import TYPE_CHECKING, Any

from ._histogram import Histogram
from ._progress import Progress
from ._question import LiveQuery, is_timed
from ._reader import Reader
from ._runtime import native
from ._sources import source_of

if TYPE_CHECKING:
    from ._graph import Graph


class LiveGraph:
    """A graph under changes, whose histogram always equals a recount. `Graph.live` makes one."""

    def __init__(
        self,
        live: native.LiveGraph,
        reader: Reader,
        query: LiveQuery,
        wrap: Callable[[native.Graph, bool], "Graph"],
    ) -> None:
        self._native = live
        self._reader = reader
        self._query = query
        self._wrap = wrap
        self._lock = RLock()

    @property
    def histogram(self) -> Histogram:
        """The count as it is now."""
        with self._lock:
            return Histogram(self._native.histogram(), self._query)

    def update(self, *, insert: Any = None, delete: Any = None) -> Histogram:
        """Applies one batch, deletions first, and returns the new count.

        Both are rows in any form that `Graph` takes but a file, with the graph's columns. In the
        timed modes a deletion removes the oldest row that equals it, and in simple mode the edge.
        A batch that raises ValueError, or whose search is interrupted, changes nothing.
        """
        question = native.Question()
        with self._lock, Progress(self._query.get("progress")) as report:
            question.progress = report
            self._native.update(self._rows(delete), self._rows(insert), question)
            return self.histogram

    def graph(self) -> "Graph":
        """The graph as it is now, for any other question.

        Its rows are numbered anew. It has self-loops only if they are being counted.
        """
        with self._lock:
            return self._wrap(self._native.current(), self._query.get("min_length") == 1)

    def _rows(self, data: Any) -> native.Rows | None:
        if data is None:
            return None
        return self._reader.more_rows(source_of(data), is_timed(self._query))
