"""The keywords of a question, and their way to the library."""

from collections.abc import Callable, Mapping
from datetime import timedelta
from typing import Any, Literal, TypeAlias, TypedDict

from ._columns import nanoseconds
from ._runtime import native

#: Text like "7d", a timedelta, or a number of the times' own units.
Span: TypeAlias = str | timedelta | float
#: One id, or a collection of them.
Vertices: TypeAlias = Any
ProgressChoice: TypeAlias = bool | Callable[[float], object] | None


class Filters(TypedDict, total=False):
    """Which rows take part."""

    min_amount: float | None
    exclude: Vertices


class Rules(Filters, total=False):
    """Which cycles are wanted, and how they are found."""

    window: Span | None
    min_length: int | None
    max_length: int | None
    max_gap: Span | None
    amount_ratio: tuple[float, float] | None
    ties: Literal["strict", "row-order"]
    time_unit: str | None
    algorithm: Literal["auto", "johnson", "read-tarjan", "brute-force"]
    solver: Literal[
        "auto", "merge", "closing", "enumerate", "running-sums", "sweep", "draw-walks", "draw-paths"
    ]
    memory_limit: int | None
    explain: bool
    progress: ProgressChoice


class LiveQuery(Rules, total=False):
    mode: Literal["simple", "simple-time-window", "temporal"]


class Query(LiveQuery, total=False):
    """The keywords of a count, named after the program's flags. None stands for the default."""

    through: Vertices
    watchlist: Vertices
    distinct: bool
    shard: tuple[int, int] | None
    time_limit: float | None


class WatchQuery(Rules, total=False):
    through: Vertices
    limit: int | None


class ListQuery(Query, total=False):
    limit: int | None
    sort: bool


def make_question(
    query: Mapping[str, Any], allowed: Any, names: Callable[[Vertices, str], list[str]]
) -> native.Question:
    """`allowed` is one of the classes above. The caller sets `progress`."""
    question = native.Question()
    for keyword, value in query.items():
        if keyword not in allowed.__optional_keys__:
            known = ", ".join(sorted(allowed.__optional_keys__))
            raise TypeError(f"unexpected keyword {keyword!r}: this question takes {known}")
        if value is None or keyword == "progress":
            continue
        given = value
        if keyword in ("window", "max_gap"):
            given = span_text(value)
        elif keyword in ("through", "watchlist", "exclude"):
            given = names(value, keyword)
        try:
            setattr(question, keyword, given)
        except TypeError:
            raise ValueError(f"{keyword} cannot be {value!r}") from None
    return question


def is_timed(query: Mapping[str, object]) -> bool:
    return query.get("mode") not in (None, "simple")


def mode_and_window(query: Mapping[str, object]) -> tuple[str, str]:
    """For a plot's subtitle."""
    return str(query.get("mode") or "simple"), str(query.get("window") or "")


def span_text(span: Any) -> str:
    if isinstance(span, timedelta):
        return f"{nanoseconds(span)}ns"
    # NumPy writes its own as "7 days".
    return str(span)
