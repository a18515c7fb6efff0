"""Chooses the columns of an input, and hands them to the library."""

import os
import stat
import sys
import warnings
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, TypeAlias

from ._columns import value_column
from ._ids import Ids
from ._runtime import native
from ._sources import Source

#: A name, or a position from 0.
Column: TypeAlias = str | int
#: An id may be made of several columns.
IdColumns: TypeAlias = Column | Sequence[Column]


@dataclass
class Reader:
    """A graph keeps it, to read its changes as it read its rows."""

    source: IdColumns | None
    target: IdColumns | None
    time: Column | bool | None
    amount: Column | None
    same: Column | None
    date_order: str | None
    ids: Ids = field(default_factory=Ids)
    #: Why there are no times, where nobody asked for them. Only a timed question is refused.
    why_untimed: str | None = None

    def first_rows(self, data: Source) -> native.Rows:
        rows, taken = self._untimed_rows(data)
        if self.time is False:
            return rows
        try:
            self._add_times(rows, data, taken)
        except (KeyError, ValueError) as error:
            if self.time is not None:
                raise
            self.why_untimed = error.args[0]
        return rows

    def more_rows(self, data: Source, timed: bool) -> native.Rows:
        chosen = (self.source, self.target, self.time, self.amount, self.same)
        by_name = any(isinstance(column, str | list | tuple) for column in chosen)
        reader = self._by_position(data, timed) if data.unnamed and by_name else self
        rows, taken = reader._untimed_rows(data)
        if timed:
            reader._add_times(rows, data, taken)
        return rows

    def _by_position(self, data: Source, timed: bool) -> "Reader":
        """Plain rows have the fields of a file of changes."""
        roles = ["source", "target", *(["time"] if timed else [])]
        roles += [role for role in ("amount", "same") if getattr(self, role) is not None]
        if len(data.header) != len(roles) and len(data.column(0)):
            raise ValueError(f"rows without names must be ({', '.join(roles)})")
        data.header = roles
        positions: dict[str, Any] = {role: position for position, role in enumerate(roles)}
        return replace(self, **positions)

    def file(self, path: str | os.PathLike[str], **options: Any) -> native.Graph:
        self.ids.may_label = False
        names_time = not (self.time is None or isinstance(self.time, bool))
        ends = [_in_file(end) for end in (self.source, self.target) if end is not None]
        if len(ends) == 1 or (names_time and not ends):
            raise ValueError("for a file, name both source and target, or no column of the three")

        def read(times: bool) -> native.Graph:
            graph = native.graph_of_file(
                path=os.fsencode(path),
                columns=[*ends, _in_file(self.time)] if names_time else ends,
                times=times,
                amount=_in_file(self.amount),
                kind=_in_file(self.same),
                date_order=self.date_order,
                **options,
            )
            _report_nulls(graph.without_an_end, "the source or the target is empty", "line")
            return graph

        is_regular = path != "-" and stat.S_ISREG(os.stat(path).st_mode)
        if self.time is not None:
            return read(times=self.time is not False)
        self.why_untimed = "a pipe is read only once: give time=True"
        if is_regular:
            try:
                graph = read(times=True)
            except ValueError as error:
                self.why_untimed = error.args[0]
            else:
                self.why_untimed = None
                return graph
        return read(times=False)

    def _untimed_rows(self, data: Source) -> tuple[native.Rows, list[int]]:
        named = {
            role: _positions(data, chosen, role)
            for role in ("source", "target", "amount", "same")
            if (chosen := getattr(self, role)) is not None
        }
        taken = [position for positions in named.values() for position in positions]
        for first, role in enumerate(("source", "target")):
            if role not in named:
                usual = first if data.begins_with_ends else _usual(data, role, taken)
                named[role] = [usual]
                taken.append(usual)
        source, target = named["source"], named["target"]
        if source == target:
            raise ValueError(
                f"the source and the target are one column, {data.header[source[0]]!r}"
            )

        ends = [(data.header[position], data.column(position)) for position in source + target]
        if len(source) > 1:
            columns = [value_column(name, values) for name, values in ends]
        else:
            more = [] if data.vertices is None else [("vertices", data.vertices)]
            columns = self.ids.columns(ends + more)
        rows = native.read_rows(
            source=columns[: len(source)],
            target=columns[len(source) : len(ends)],
            amount=_values(data, named["amount"], "amount") if "amount" in named else None,
            kind=_values(data, named["same"], "same") if "same" in named else None,
            vertices=columns[-1] if len(columns) > len(ends) else None,
        )
        which = " or ".join(repr(name) for name, _ in ends)
        _report_nulls(rows.without_an_end, f"column {which} is null or empty", "position")
        return rows, taken

    def _add_times(self, rows: native.Rows, data: Source, taken: list[int]) -> None:
        if self.time is None or isinstance(self.time, bool):
            positions = [_usual(data, "time", taken)]
        else:
            positions = _positions(data, self.time, "time")
        rows.add_times(_values(data, positions, "time"), self.date_order)


def direction_of(undirected: bool, both_directions: bool) -> native.Direction:
    if undirected and both_directions:
        raise ValueError("give undirected or both_directions, not both")
    if both_directions:
        return native.Direction.both
    return native.Direction.undirected if undirected else native.Direction.directed


def _usual(data: Source, role: str, taken: list[int]) -> int:
    return native.usual_column(data.header, role, taken)


def _positions(data: Source, chosen: IdColumns, keyword: str) -> list[int]:
    if isinstance(chosen, str):
        return native.columns_called(data.header, chosen, keyword)
    if not isinstance(chosen, int):
        return [position for part in chosen for position in _positions(data, part, keyword)]
    if not 0 <= chosen < len(data.header):
        raise KeyError(f"{keyword}: there are {len(data.header)} columns, so none is at {chosen}")
    return [chosen]


def _values(data: Source, positions: list[int], keyword: str) -> native.Column:
    if len(positions) != 1:
        raise ValueError(f"{keyword} takes one column")
    return value_column(data.header[positions[0]], data.column(positions[0]))


def _in_file(chosen: IdColumns | None) -> str:
    """The reader of files counts columns from 1."""
    if chosen is None or isinstance(chosen, str):
        return chosen or ""
    return str(chosen + 1) if isinstance(chosen, int) else "+".join(map(_in_file, chosen))


def _report_nulls(found: tuple[int, int], where: str, unit: str) -> None:
    count, first = found
    if count:
        rows = "1 row" if count == 1 else f"{count} rows"
        warn(f"left out {rows} where {where} (first at {unit} {first})")


def warn(message: str) -> None:
    """Blames the line that called the package."""
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    warnings.warn(message, stacklevel=level)
