"""A graph, and the questions that it answers."""

import os
from collections.abc import Callable, Generator, Iterator, Mapping
from contextlib import contextmanager
from copy import copy
from typing import Any, Literal, Self, Unpack

from ._batches import iterate
from ._estimates import Estimates
from ._histogram import Histogram
from ._live_graph import LiveGraph
from ._progress import Progress
from ._question import Filters, ListQuery, LiveQuery, Query, Vertices, is_timed, make_question
from ._reader import Column, IdColumns, Reader, direction_of, warn
from ._runtime import native
from ._sources import source_of
from ._table import Table


class Graph:
    """An immutable graph. Build it once, and ask it many questions, from any thread.

    Args:
        data: A pandas, polars, pyarrow or DuckDB table, a mapping of columns, a NumPy array of
            rows, a scipy sparse matrix, a networkx or igraph graph, pairs, or the path of a file.
        source, target: Columns by name or by position from 0; a list makes one id of several.
            Usual names, such as "sender" and "to", are found.
        time: Likewise. By default a usual one is read if it can be; True insists, False skips it.
        amount: The column for `amount_ratio` and `min_amount`.
        same: All hops of a cycle have one value in this column: a token, a currency.
        undirected: In simple mode a cycle then has three or more edges, and counts once.
        both_directions: Each row is two directed edges.
        date_order: For dates that are text like 01/02/2024.
        separator, skip_lines, encoding: For a file, as the program's flags.
        backend: "auto", or one of `backends()`.

    Raises:
        KeyError: There is no such column.
        ValueError: A value cannot be used. The message has its column and position.
    """

    def __init__(
        self,
        data: Any,
        *,
        source: IdColumns | None = None,
        target: IdColumns | None = None,
        time: Column | bool | None = None,
        amount: Column | None = None,
        same: Column | None = None,
        undirected: bool = False,
        both_directions: bool = False,
        date_order: Literal["dmy", "mdy", "ymd"] | None = None,
        separator: str | None = None,
        skip_lines: int = 0,
        encoding: str | None = None,
        backend: str = "auto",
    ) -> None:
        self._has_loops = True
        self._reader = Reader(source, target, time, amount, same, date_order)
        if isinstance(data, str | os.PathLike):
            self._native = self._reader.file(
                data,
                direction=direction_of(undirected, both_directions),
                separator=separator,
                skip_lines=skip_lines,
                encoding=encoding or "",
                backend=backend,
            )
            if doubt := self._native.doubt():
                warn(doubt)
            return
        if separator or skip_lines or encoding:
            raise ValueError("separator, skip_lines and encoding are for files")
        columns = source_of(data)
        direction = direction_of(
            undirected or (columns.undirected and not both_directions), both_directions
        )
        rows = self._reader.first_rows(columns)
        self._native = native.graph_of_rows(rows, direction, backend)

    @property
    def backend(self) -> str:
        """Where its searches run."""
        return self._native.backend

    @property
    def vertex_count(self) -> int:
        """The number of ids."""
        return self._native.vertex_count

    @property
    def edge_count(self) -> int:
        """The number of pairs of different vertices that rows lead from and to."""
        return self._native.edge_count

    def vertices(self) -> Table:
        """The ids in their sort order, in the column `vertex`."""
        return self._table([self._native.vertices()])

    def __repr__(self) -> str:
        size = f"{self.vertex_count:,} vertices, {self.edge_count:,} edges"
        return f"<cycle_enum.Graph on {self.backend}: {size}>"

    def count(self, **query: Unpack[Query]) -> Histogram:
        """The number of cycles of each length. See `Query` for the keywords."""
        with self._asking(query, Query) as question:
            return Histogram(self._native.count(question), query)

    def estimate(
        self, *, tolerance: float | None = None, seed: int = 0, **query: Unpack[Query]
    ) -> Estimates:
        """Counts what is in reach, and gives 95% intervals for the other lengths.

        It ends once all are within `tolerance` (by default 0.01), or at `time_limit` (10 seconds).
        """
        with self._asking(query, Query) as question:
            return Estimates(self._native.estimate(question, tolerance, seed), query)

    def count_per_vertex(self, **query: Unpack[Query]) -> Table:
        """`vertex`, `cycles`, `length_2`, ... for each vertex, most cycles first."""
        return self._count_per("vertex", query)

    def count_per_edge(self, **query: Unpack[Query]) -> Table:
        """`source`, `target`, `cycles`, `length_2`, ... for each edge, most cycles first."""
        return self._count_per("edge", query)

    def count_per_row(self, **query: Unpack[Query]) -> Table:
        """Temporal mode: `row`, `cycles`, `length_2`, ... for each row of the input, in order."""
        return self._count_per("row", query)

    def count_per_closing_row(self, **query: Unpack[Query]) -> Table:
        """As `count_per_row`, but a cycle counts only for its last row: none sees the future."""
        return self._count_per("closing_row", query)

    def cycles(self, **query: Unpack[ListQuery]) -> Table:
        """A row for each hop: `cycle`, `length`, `hop`, `source` and `target`.

        The timed modes add `time`, `row` and, if there are any, `amount`. `limit` keeps so many of
        the shortest cycles, and `sort` gives them one fixed order.
        """
        with self._asking(query, ListQuery) as question:
            return self._table(*self._native.cycles(question))

    def cycle_batches(
        self, size: int = 65_536, **query: Unpack[ListQuery]
    ) -> Generator[Table, None, None]:
        """The table of `cycles` in bounded memory, at most `size` whole cycles at a time.

        Leaving the loop ends the search. If `time_limit` does, the last batch is empty and not
        `complete`.
        """
        if size < 1:
            raise ValueError(f"size must be at least 1, not {size}")
        question = self._question(query, ListQuery)

        def produce(put: Callable[[Table], None], check: Callable[[], None]) -> None:
            with Progress(query.get("progress")) as report:

                def report_while_wanted(done: float) -> None:
                    check()
                    report(done)

                question.progress = report_while_wanted
                rest, complete = self._native.cycles(
                    question, size, lambda batch: put(self._table(batch))
                )
            if not complete:
                put(self._table(rest, complete))

        return iterate(produce)

    def bfs(
        self,
        source: Vertices,
        *,
        reverse: bool = False,
        max_depth: int | None = None,
        **filters: Unpack[Filters],
    ) -> Table:
        """`vertex`, `distance` and `parent` of what one or more sources reach, nearest first."""
        sources = self._names(source, "source")
        question = self._question(filters, Filters)
        return self._table(self._native.bfs(sources, question, reverse, max_depth))

    def live(self, **query: Unpack[LiveQuery]) -> LiveGraph:
        """A copy that takes changes, and keeps the count of this question current."""
        with self._asking(query, LiveQuery) as question:
            live = native.LiveGraph(self._native, question)
        return LiveGraph(live, self._reader, query, self._with_native)

    def _with_native(self, graph: native.Graph, has_loops: bool) -> Self:
        other = copy(self)
        other._native, other._has_loops = graph, has_loops
        return other

    def _count_per(self, credit: str, query: Query) -> Table:
        with self._asking(query, Query) as question:
            return self._table(*self._native.count_per(credit, question))

    def _table(self, columns: list[native.Column], complete: bool = True) -> Table:
        return Table(columns, self._reader.ids.labels, complete)

    @contextmanager
    def _asking(self, query: Mapping[str, Any], allowed: type) -> Iterator[native.Question]:
        question = self._question(query, allowed)
        with Progress(query.get("progress")) as report:
            question.progress = report
            yield question

    def _question(self, query: Mapping[str, Any], allowed: type) -> native.Question:
        question = make_question(query, allowed, self._names)
        question.same = self._reader.same is not None
        if is_timed(query) and self._reader.why_untimed:
            raise ValueError(f"mode {query['mode']!r} needs times: {self._reader.why_untimed}")
        if query.get("min_length") == 1 and not self._has_loops:
            raise ValueError(
                "this graph has lost its self-loops: to keep them, use live(min_length=1)"
            )
        return question

    def _names(self, ids: Vertices, keyword: str) -> list[str]:
        names = self._reader.ids.names(ids, self._native.id_parts)
        if keyword in ("watchlist", "exclude") and (unknown := self._native.unknown_among(names)):
            warn(f"{keyword}: the graph lacks {len(unknown)} of the ids, such as {unknown[0]}")
        return names
