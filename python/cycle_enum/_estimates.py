"""The answer where a count would take too long."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from ._question import mode_and_window
from ._runtime import native
from ._table import Table, html_table


class Estimate(NamedTuple):
    """A number of cycles with its 95% interval. If it is `exact`, all three are that int."""

    #: None, like `high`, where the samples are too few or too skewed.
    estimate: float | None
    low: float
    high: float | None
    exact: bool


class Estimates(Mapping[int, Estimate]):
    """An `Estimate` for each length, shortest first. One that is known to have none is no key."""

    def __init__(self, drawn: native.Estimates, query: Mapping[str, object]) -> None:
        self._by_length = {length: Estimate(*its) for length, its in drawn.by_length().items()}
        self._svg = drawn.plot(*mode_and_window(query))
        #: False if there may be cycles that are longer than every key.
        self.has_all_lengths = drawn.has_all_lengths
        #: Of all lengths, those too.
        self.total = Estimate(*drawn.total())

    def __getitem__(self, length: int) -> Estimate:
        return self._by_length[length]

    def __iter__(self) -> Iterator[int]:
        return iter(self._by_length)

    def __len__(self) -> int:
        return len(self._by_length)

    def to_table(self) -> Table:
        """With the columns `length`, `estimate`, `low` and `high`, the last three as floats."""
        columns = [native.column_of_list("length", "l", list(self))]
        for name in ("estimate", "low", "high"):
            numbers = [getattr(estimate, name) for estimate in self.values()]
            columns.append(native.column_of_list(name, "g", numbers))
        return Table(columns)

    def to_svg(self) -> str:
        """The program's plot."""
        return self._svg

    def __repr__(self) -> str:
        parts = [f"{length}: {_in_words(estimate)}" for length, estimate in self.items()]
        return f"<cycle_enum.Estimates: {'; '.join(parts)}>"

    def _repr_html_(self) -> str:
        lines = [[str(length), _in_words(estimate)] for length, estimate in self.items()]
        table = html_table([["length", "cycles"], *lines], f"All lengths: {_in_words(self.total)}")
        return f'<div style="display: flex; gap: 2em"><div>{table}</div>{self._svg}</div>'


def _in_words(number: Estimate) -> str:
    if number.exact:
        return f"{number.low:,}"
    if number.estimate is None:
        return "unknown"
    return f"about {number.estimate:.4g} ({number.low:.4g} to {number.high:.4g})"
