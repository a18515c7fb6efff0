"""The answer to a count."""

from collections.abc import Iterator, Mapping

from ._question import mode_and_window
from ._runtime import native
from ._table import Table, html_table


class Histogram(Mapping[int, int]):
    """Exact numbers of cycles by length, shortest first. A length that has none is no key."""

    def __init__(self, counted: native.Histogram, query: Mapping[str, object]) -> None:
        self._counts = counted.counts()
        self._question = mode_and_window(query)
        #: False if `time_limit` ended the count. The numbers are then lower bounds.
        self.complete = counted.complete
        #: Then, the lengths up to this one are exact all the same. Otherwise None.
        self.exact_up_to = counted.exact_up_to

    @property
    def total(self) -> int:
        """The cycles of all lengths."""
        return sum(self._counts.values())

    def __getitem__(self, length: int) -> int:
        return self._counts[length]

    def __iter__(self) -> Iterator[int]:
        return iter(self._counts)

    def __len__(self) -> int:
        return len(self._counts)

    def to_table(self) -> Table:
        """With the columns `length` and `cycles`."""
        return Table(self._native().table(), complete=self.complete)

    def to_svg(self) -> str:
        """The program's plot."""
        return self._native().plot(*self._question)

    def __repr__(self) -> str:
        cut = "" if self.complete else f", complete=False, exact_up_to={self.exact_up_to}"
        return f"Histogram({self._counts}{cut})"

    def _repr_html_(self) -> str:
        bound = "" if self.complete else "at least "
        lines = [
            [str(length), f"{bound if length > (self.exact_up_to or 0) else ''}{cycles:,}"]
            for length, cycles in self._counts.items()
        ]
        table = html_table([["length", "cycles"], *lines], f"Total: {bound}{self.total:,}")
        return f'<div style="display: flex; gap: 2em"><div>{table}</div>{self.to_svg()}</div>'

    def _native(self) -> native.Histogram:
        return native.Histogram(self._counts, self.complete)
