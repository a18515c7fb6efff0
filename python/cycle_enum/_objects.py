"""A column's values as Python objects."""

from collections.abc import Callable
from datetime import UTC, datetime, timedelta, tzinfo
from decimal import Decimal
from typing import Any
from zoneinfo import ZoneInfo

from ._runtime import native

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


def to_objects(column: native.Column, most: int | None = None, *, exact: bool = True) -> list[Any]:
    """The first `most` values. Unless they need not be `exact`, nanoseconds are an error."""
    values = column.to_list(most)
    convert = _converter(column, exact)
    return values if convert is None else [v if v is None else convert(v) for v in values]


def _converter(column: native.Column, exact: bool) -> Callable[[Any], object] | None:
    kind, _, zone_name = column.format.partition(":")
    places = column.places

    def span(steps: int) -> timedelta:
        microseconds, rest = divmod(steps * 10**6, 10**places)
        if rest and exact:
            raise ValueError(
                f"column {column.name!r} has nanoseconds, which datetime would lose: "
                "use to_pandas(), to_polars() or to_arrow()"
            )
        return timedelta(microseconds=microseconds)

    def decimal(digits: bytes) -> int | Decimal:
        number = int.from_bytes(digits, "little", signed=True)
        return Decimal(f"{number}e-{places}") if places else number

    if kind == "d":
        return decimal
    if kind == "tdD":
        return lambda days: (_EPOCH + timedelta(days)).date()
    if kind == "tdm":
        return lambda steps: (_EPOCH + span(steps)).date()
    if kind.startswith("tD"):
        return span
    if kind.startswith("ts") and zone_name:
        zone = _zone(zone_name)
        return lambda steps: (_EPOCH + span(steps)).astimezone(zone)
    if kind.startswith("ts"):
        return lambda steps: (_EPOCH + span(steps)).replace(tzinfo=None)
    return None


def _zone(name: str) -> tzinfo | None:
    if name == "UTC":
        return UTC
    return datetime.strptime(name, "%z").tzinfo if name[0] in "+-" else ZoneInfo(name)
