"""Reports each cycle of a stream as it closes."""

from dataclasses import dataclass
from threading import RLock
from typing import Any, Literal, Unpack

from ._ids import Ids
from ._progress import Progress
from ._question import Span, WatchQuery, make_question, span_text
from ._reader import Column, IdColumns, Reader, direction_of, warn
from ._runtime import native
from ._sources import source_of
from ._table import Table


@dataclass(frozen=True)
class Alerts:
    """What one batch has brought. A `row` is a position among all rows that have been fed."""

    #: The cycles that have closed, as from `Graph.cycles`.
    cycles: Table
    #: As from `Graph.count_per_closing_row`, for the rows that have now been dealt with. It also
    #: counts the cycles that `limit` leaves out.
    per_closing_row: Table
    #: The rows that came too late, and were left out.
    late: list[int]


class Watch:
    """Takes rows in the order of time, and forgets those that are older than the window.

    The columns are chosen as for `Graph`, and the question is a temporal one.

    Args:
        lateness: Rows are held back this long, to put them in order.
        since: Only what closes from then on is reported: a time, or a `resume_point`.
        limit: At most so many cycles are listed for each row, the shortest.
    """

    def __init__(
        self,
        *,
        source: IdColumns | None = None,
        target: IdColumns | None = None,
        time: Column | None = None,
        amount: Column | None = None,
        same: Column | None = None,
        undirected: bool = False,
        date_order: Literal["dmy", "mdy", "ymd"] | None = None,
        lateness: Span | None = None,
        since: object = None,
        backend: str = "auto",
        **query: Unpack[WatchQuery],
    ) -> None:
        # Labels would never be forgotten.
        ids = Ids(may_label=False)
        self._reader = Reader(source, target, time, amount, same, date_order, ids)
        parts = len(source) if isinstance(source, list | tuple) else str(source).count("+") + 1
        question = make_question(query, WatchQuery, lambda given, _: ids.names(given, parts))
        question.mode = "temporal"
        question.same = same is not None
        self._native = native.Watch(
            question,
            None if lateness is None else span_text(lateness),
            "" if since is None else str(since),
            direction_of(undirected, both_directions=False),
            backend,
        )
        self._progress = query.get("progress")
        self._lock = RLock()

    def feed(self, data: Any) -> Alerts:
        """Takes the next rows, in any form that `Graph` takes but a file.

        After a bad value it has taken none of them, and can go on. After Ctrl-C it has taken all
        or none, as `resume_point` shows, and their cycles go unreported.
        """
        with self._lock:
            return self._answer(self._reader.more_rows(source_of(data), timed=True))

    def flush(self) -> Alerts:
        """Answers the rows that `lateness` still holds back."""
        with self._lock:
            return self._answer(None)

    @property
    def resume_point(self) -> str:
        """The `since` of a watch that goes on from here, if it is fed from one window earlier."""
        with self._lock:
            return self._native.resume_point()

    def _answer(self, rows: native.Rows | None) -> Alerts:
        question = native.Question()
        with Progress(self._progress) as report:
            question.progress = report
            cycles, counts, late = self._native.feed(rows, question)
        if late:
            row, why = late[0]
            warn(f"left out {len(late)} of the rows as late. In row {row}, {why}: see lateness")
        return Alerts(Table(cycles), Table(counts), [row for row, _ in late])
