"""The tables that questions give."""

from html import escape
from importlib import import_module
from typing import Any

from ._ids import Labels
from ._objects import to_objects
from ._runtime import native

_ID_COLUMNS = ("vertex", "source", "target", "parent")
_ROWS_SHOWN = 10


class Table:
    """Columns in Arrow's layout, which pandas, polars, pyarrow and DuckDB take as they are."""

    def __init__(
        self, columns: list[native.Column], labels: Labels | None = None, complete: bool = True
    ) -> None:
        self._columns = {column.name: column for column in columns}
        self._labels = labels
        #: False if `time_limit` ended the search: cycles are missing, and counts are lower bounds.
        self.complete = complete

    @property
    def columns(self) -> list[str]:
        """Their names."""
        return list(self._columns)

    def __len__(self) -> int:
        return len(next(iter(self._columns.values())))

    def __getitem__(self, name: str) -> list[Any]:
        """A column as Python objects."""
        if name not in self._columns:
            raise KeyError(f"no column is called {name!r}; the columns are {self.columns}")
        return self._objects(name)

    # Without this, Python would iterate by asking for the column 0.
    __iter__ = None

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return native.export_stream(list(self._columns.values()))

    def to_dict(self) -> dict[str, list[Any]]:
        """Each column as Python objects. It needs no other package."""
        return {name: self[name] for name in self._columns}

    def to_arrow(self) -> Any:
        """A `pyarrow.Table` that shares the memory."""
        return import_module("pyarrow").table(self)

    def to_polars(self) -> Any:
        """A `polars.DataFrame`."""
        return import_module("polars").DataFrame(self)

    def to_pandas(self) -> Any:
        """A `pandas.DataFrame`, by way of pyarrow. Wide counts are Python ints."""
        frame = self.to_arrow().to_pandas(integer_object_nulls=True)
        for name, column in self._columns.items():
            is_wide = column.format.startswith("d:") and column.places == 0
            if is_wide or (self._labels and name in _ID_COLUMNS):
                frame[name] = import_module("pandas").Series(self[name], dtype=object)
        return frame

    def __repr__(self) -> str:
        lines = self._first_lines(_ROWS_SHOWN)
        widths = [max(map(len, cells)) for cells in zip(*lines, strict=True)]
        padded = ("  ".join(map(str.rjust, line, widths)) for line in lines)
        return "\n".join([*padded, f"[{self._caption()}]"])

    def _repr_html_(self) -> str:
        return html_table(self._first_lines(_ROWS_SHOWN), self._caption())

    def _caption(self) -> str:
        return f"{len(self):,} row{'s' * (len(self) != 1)}{'' if self.complete else ', incomplete'}"

    def _first_lines(self, most: int) -> list[list[str]]:
        columns = [[name, *self._objects(name, most, exact=False)] for name in self._columns]
        return [list(map(str, line)) for line in zip(*columns, strict=True)]

    def _objects(self, name: str, most: int | None = None, *, exact: bool = True) -> list[Any]:
        values = to_objects(self._columns[name], most, exact=exact)
        if self._labels and name in _ID_COLUMNS:
            return [value and self._labels.label_of(value) for value in values]
        return values


def html_table(lines: list[list[str]], caption: str) -> str:
    """The first line is the header."""

    def row(tag: str, cells: list[str]) -> str:
        return "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in cells) + "</tr>"

    body = "".join(row("td", line) for line in lines[1:])
    return (
        f"<table><thead>{row('th', lines[0])}</thead><tbody>{body}</tbody></table>"
        f"<p>{escape(caption)}</p>"
    )
