"""Ids and times come back as they went in, and counts never wrap."""

from datetime import UTC, date, datetime, timedelta, timezone
from decimal import Decimal
from zoneinfo import ZoneInfo

import pytest
from support import TRIANGLE

pa = pytest.importorskip("pyarrow")
NEW_YORK = ZoneInfo("America/New_York")


@pytest.mark.parametrize(
    ("ids", "kind"),
    [
        ([-128, 0, 127], pa.int8()),
        ([1, 2, 65535], pa.uint16()),
        ([-(2**31), 5, 2**31 - 1], pa.int32()),
        ([-(2**63), 10**8, 2**63 - 1], pa.int64()),
        ([0, 2**63, 2**64 - 1], pa.uint64()),
        ([-1.0, 2.0, 3.0], pa.float64()),
        ([-1, 2, 10**30], pa.decimal128(38)),
        (["007", "7", "70"], pa.string()),
        (["a", "b", "é"], pa.large_string()),
        ([b"\0\1", b"\x10\0", b"\xff"], pa.binary()),
        ([b"\0\1", b"\x10\0", b"\xff\0"], pa.binary(2)),
        (["a", "b", "c"], pa.dictionary(pa.int32(), pa.string())),
    ],
    ids=str,
)
def test_arrow_ids(Graph, ids, kind):
    ends = {"source": pa.array(ids, kind), "target": pa.array([*ids[1:], ids[0]], kind)}
    graph = Graph(pa.table(ends))
    table = graph.cycles(through=ids[2])
    table.to_arrow().validate(full=True)
    assert table.to_arrow().schema.field("source").type == kind
    assert table.to_arrow()["source"].to_pylist() == table["source"] == ids
    assert graph.bfs(ids[0]).to_arrow()["parent"].to_pylist() == [None, *ids[:2]]


class Alike:
    def __repr__(self):
        return "alike"


@pytest.mark.parametrize(
    "ids",
    [[(0, 0), (0, 1), (1, 1)], [1, "1", 1.5], [1, 2, 10**50], [Alike(), Alike(), frozenset()]],
    ids=repr,
)
def test_python_ids(Graph, ids):
    graph = Graph(list(zip(ids, [*ids[1:], ids[0]], strict=True)))
    assert graph.bfs(ids[0])["vertex"] == ids
    assert graph.bfs([ids[0]])["parent"] == [None, *ids[:2]]
    assert graph.live().update(insert=[(ids[0], ("new",)), (("new",), ids[0])]) == {2: 1, 3: 1}
    pytest.importorskip("pandas")
    assert list(graph.bfs(ids[0]).to_pandas()["vertex"]) == ids


def test_ids_widen_with_updates(Graph):
    live = Graph({name: pa.array(ids, pa.int8()) for name, ids in TRIANGLE.items()}).live()
    live.update(insert=[(1, 2**40)])
    assert live.graph().vertices()["vertex"] == [1, 2, 3, 2**40]


def hours(start, *steps):
    return [start + timedelta(hours=step) for step in steps]


# New York's clocks go forward that night, so two days on the clock are 47 hours.
@pytest.mark.parametrize(
    ("times", "kind", "window"),
    [
        ([-5, 0, 100], pa.int16(), 105),
        ([0.1, 0.2, 0.3], pa.float64(), 0.2),
        ([Decimal("1.25"), Decimal(2), Decimal(3)], pa.decimal128(9, 2), 1.75),
        ([date(2024, 2, 28), date(2024, 2, 29), date(2024, 3, 1)], pa.date32(), timedelta(2)),
        (hours(datetime(1960, 1, 1), 0, 1, 2), pa.timestamp("s"), "2h"),
        (hours(datetime(2024, 1, 1), 0, 1, 2), pa.timestamp("ns"), 7200),
        (
            hours(datetime(2024, 3, 9, tzinfo=NEW_YORK), 0, 1, 48),
            pa.timestamp("us", "America/New_York"),
            timedelta(hours=47),
        ),
        (
            hours(datetime(2024, 1, 1, tzinfo=timezone(timedelta(hours=5.5))), 0, 1, 2),
            pa.timestamp("ms", "+05:30"),
            "120m",
        ),
        (hours(timedelta(), 0, 1, 2), pa.duration("ms"), timedelta(hours=2)),
        ([f"2024-01-0{day}T00:00:00Z" for day in "123"], pa.string(), "2d"),
    ],
    ids=lambda value: str(value) if isinstance(value, pa.DataType) else "",
)
def test_times(Graph, times, kind, window):
    column = pa.array(times, kind)
    graph = Graph({**TRIANGLE, "time": column})
    table = graph.cycles(mode="temporal", window=window)
    assert table.to_arrow()["time"].combine_chunks() == column
    assert table["time"] == times
    if not isinstance(window, str):
        assert graph.count(mode="temporal", window=window * 0.99) == {}
    if not pa.types.is_decimal(kind):
        assert (
            Graph({**TRIANGLE, "time": times}).cycles(mode="temporal", window=window)["time"]
            == times
        )


def test_nanoseconds_are_kept(Graph):
    pandas, numpy = pytest.importorskip("pandas"), pytest.importorskip("numpy")
    times = pandas.to_datetime([1, 2, 4], unit="ns", utc=True).tz_convert("Asia/Tokyo")
    frame = pandas.DataFrame({**TRIANGLE, "time": times})
    for data in (frame, frame.astype(object)):
        table = Graph(data).cycles(mode="temporal", window=pandas.Timedelta(3))
        assert table.to_pandas()["time"].equals(frame["time"])
    assert Graph(frame).count(mode="temporal", window=numpy.timedelta64(2, "ns")) == {}
    with pytest.raises(ValueError, match="nanoseconds"):
        table["time"]
    assert "1970-01-01 09:00:00+09:00" in repr(table)


def test_numpy_days_and_the_unit_of_numbers(Graph):
    numpy = pytest.importorskip("numpy")
    days = numpy.array(["2024-01-01", "2024-01-02", "2024-01-08"], dtype="datetime64[D]")
    for times, unit in ((days, None), (days.astype(int), "d")):
        graph = Graph({**TRIANGLE, "time": times})
        assert graph.count(mode="temporal", window="1w", time_unit=unit) == {3: 1}
        assert graph.count(mode="temporal", window="6d", time_unit=unit) == {}


def test_finer_times_in_an_update(Graph):
    start = datetime(2024, 1, 1, tzinfo=UTC)
    first = {"from": ["a"], "to": ["b"], "time": pa.array([start], pa.timestamp("s", "UTC"))}
    live = Graph(first).live(mode="temporal", window="1s")
    later = start + timedelta(microseconds=10)
    assert live.update(insert=[("b", "a", later)]) == {2: 1}
    assert live.graph().cycles(mode="temporal")["time"] == [start, later]


@pytest.mark.parametrize(
    ("hops", "kind"), [(18, pa.int64()), (19, pa.decimal128(38)), (38, pa.decimal256(39))]
)
def test_counts_widen(Graph, hops, kind):
    graph = Graph([(v, (v + 1) % hops, 10 * v + i) for v in range(hops) for i in range(10)])
    assert graph.count(mode="temporal") == {hops: 10**hops}
    table = graph.count_per_vertex(mode="temporal")
    assert table.to_arrow().schema.field("cycles").type == kind
    assert table["cycles"] == table.to_arrow()["cycles"].to_pylist() == [10**hops] * hops
    assert graph.count(mode="temporal").to_table()["cycles"] == [10**hops]
    pytest.importorskip("pandas")
    assert table.to_pandas()["cycles"].tolist() == [10**hops] * hops


def test_overflow_is_an_error(Graph):
    graph = Graph([(v, (v + 1) % 39, 10 * v + i) for v in range(39) for i in range(10)])
    with pytest.raises(OverflowError, match="2\\^128"):
        graph.count(mode="temporal")
