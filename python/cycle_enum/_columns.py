"""Puts a column of any library into Arrow's layout, which is what the extension reads."""

from collections.abc import Iterable
from datetime import UTC, date, datetime, timedelta
from typing import Any

from ._pieces import PIECE, in_pieces
from ._runtime import native

_NUMPY_FORMATS = {
    **dict(zip(["int8", "int16", "int32", "int64"], "csil", strict=True)),
    **dict(zip(["uint8", "uint16", "uint32", "uint64"], "CSIL", strict=True)),
    "float32": "f",
    "float64": "g",
    **{f"datetime64[{unit}]": f"ts{unit[0]}:" for unit in ("s", "ms", "us", "ns")},
    **{f"timedelta64[{unit}]": f"tD{unit[0]}" for unit in ("s", "ms", "us", "ns")},
}


def comes_from(value: object, package: str) -> bool:
    """Says so without importing the package, which may not be there."""
    return any(kind.__module__.partition(".")[0] == package for kind in type(value).__mro__)


def arrow_columns(data: Any) -> list[native.Column] | None:
    """The columns of what has Arrow's PyCapsule interface."""
    if hasattr(data, "__arrow_c_stream__"):
        try:
            stream = data.__arrow_c_stream__()
        except RuntimeError as error:
            # DuckDB runs its query in that call, and makes this of Ctrl-C.
            if str(error) == "Query interrupted":
                raise KeyboardInterrupt from None
            raise
        return native.import_stream(stream)
    if hasattr(data, "__arrow_c_array__"):
        return native.import_array(*data.__arrow_c_array__())
    return None


def typed_column(name: str, values: Any) -> native.Column | list[Any]:
    """A column if the values have one type by construction, or else the objects themselves."""
    if isinstance(values, native.Column | list):
        return values
    if comes_from(getattr(values, "dtype", None), "numpy"):
        return _numpy_column(name, values)
    if columns := arrow_columns(values):
        if len(columns) != 1:
            raise ValueError(f"column {name!r} is a table of several")
        columns[0].name = name
        return columns[0]
    if hasattr(values, "__array__"):
        return _numpy_column(name, values)
    if isinstance(values, str | bytes) or not isinstance(values, Iterable):
        raise TypeError(f"column {name!r} must be a sequence of values, not {values!r}")
    return list(in_pieces(values))


def _numpy_column(name: str, values: Any) -> native.Column | list[Any]:
    import numpy

    array = numpy.asanyarray(values)
    if array.ndim != 1:
        raise ValueError(f"column {name!r} has {array.ndim} dimensions, not one")
    is_time = array.dtype.kind in "mM"
    if is_time and array.dtype.name not in _NUMPY_FORMATS:
        array = array.astype(f"{array.dtype.kind}8[s]", casting="safe")
    if array.dtype.name not in _NUMPY_FORMATS:
        objects = []
        for start in range(0, len(array), PIECE):
            objects += array[start : start + PIECE].tolist()
        return objects
    nulls = getattr(array, "mask", False)
    array = numpy.asarray(array, dtype=array.dtype.newbyteorder("="))
    if is_time:
        nulls = nulls | numpy.isnat(array)
    valid = numpy.packbits(~nulls, bitorder="little").tobytes() if numpy.any(nulls) else b""
    return native.column_of_bytes(name, _NUMPY_FORMATS[array.dtype.name], array.tobytes(), valid)


def plain(value: Any) -> Any:
    """Python's own number or text for an array's scalar, and None for each library's null."""
    if type(value) in (int, str) or value is None:
        return value
    if type(value).__name__ == "NAType" or value != value:
        return None
    if getattr(value, "ndim", None) == 0 and getattr(value.dtype, "kind", "") not in ("m", "M"):
        return value.item()
    return value


def with_kinds(values: list[Any]) -> tuple[list[Any], set[type]]:
    """The plain values, and the types of those that are not null."""
    kinds = set(map(type, in_pieces(values)))
    if not kinds <= {int, str, bytes, type(None)}:
        values = list(map(plain, values))
        kinds = set(map(type, in_pieces(values)))
    return values, kinds - {type(None)}


def exact_column(name: str, values: list[Any], kinds: set[type]) -> native.Column | None:
    """Nothing unless the values will come back from the column as they are."""
    if not kinds:
        return native.column_of_list(name, "n", values)
    if kinds in ({str}, {bytes}):
        return native.column_of_list(name, "U" if kinds == {str} else "Z", values)
    if kinds == {int} and max(map(abs, filter(None, in_pieces(values))), default=0) < 2**63:
        return native.column_of_list(name, "l", values)
    return None


def value_column(name: str, values: Any) -> native.Column:
    """For times, amounts and kinds. Values that Arrow has no type for go as their text."""
    column = typed_column(name, values)
    if isinstance(column, native.Column):
        return column
    values, kinds = with_kinds(column)
    if (exact := exact_column(name, values, kinds)) is not None:
        return exact
    if kinds <= {int, float} and all(v is None or float(v) == v for v in values):
        return native.column_of_list(name, "g", values)
    if all(issubclass(kind, datetime) for kind in kinds):
        return _datetime_column(name, values)
    if all(issubclass(kind, timedelta) for kind in kinds):
        return _steps_column(name, "tD{}", [v if v is None else nanoseconds(v) for v in values])
    if kinds == {date}:
        days = [v if v is None else (v - date(1970, 1, 1)).days for v in values]
        return native.column_of_list(name, "tdm", [d and d * 86_400_000 for d in days])
    return native.column_of_list(name, "U", [v if v is None else str(v) for v in values])


def nanoseconds(span: timedelta) -> int:
    """Exactly, for pandas's Timedelta too."""
    microseconds = (span.days * 86_400 + span.seconds) * 10**6 + span.microseconds
    return microseconds * 1000 + getattr(span, "nanoseconds", 0)


def _datetime_column(name: str, values: list[datetime | None]) -> native.Column:
    first = next(value for value in values if value is not None)
    zone = "" if first.tzinfo is None else getattr(first.tzinfo, "key", None) or "UTC"
    epoch = datetime(1970, 1, 1, tzinfo=first.tzinfo and UTC)
    for position, value in enumerate(values):
        if value is not None and (value.tzinfo is None) != (first.tzinfo is None):
            raise ValueError(f"column {name!r}, position {position}: only some times have a zone")
    steps = [None if value is None else nanoseconds(value - epoch) for value in values]
    return _steps_column(name, "ts{}:" + zone, steps)


def _steps_column(name: str, pattern: str, nanos: list[int | None]) -> native.Column:
    if any(step % 1000 for step in filter(None, nanos)):
        return native.column_of_list(name, pattern.format("n"), nanos)
    return native.column_of_list(name, pattern.format("u"), [n and n // 1000 for n in nanos])
