"""A watch reports what a listing has, however the rows are cut into batches."""

from datetime import UTC, datetime, timedelta
from functools import partial

import pytest
from support import cycles_in, payments, rows_of, temporal_cycles

import cycle_enum


@pytest.fixture
def Watch(backend):
    return partial(cycle_enum.Watch, backend=backend)


def in_batches(frame, size):
    for begin in range(0, len(frame["time"]), size):
        yield {name: values[begin : begin + size] for name, values in frame.items()}


@pytest.mark.parametrize("size", [1, 7, 100])
@pytest.mark.parametrize("lateness", [None, 3])
def test_it_equals_the_listing(Graph, Watch, size, lateness):
    frame = payments(size, rows=60)
    frame["time"].sort(key=lambda time: time // 4 if lateness else time)
    columns = {"amount": "amount", "same": "token"}
    query = {"window": 12, "max_length": 4, "amount_ratio": (0.5, 2)}
    watch = Watch(**columns, **query, lateness=lateness)
    answers = [*map(watch.feed, in_batches(frame, size)), watch.flush()]
    graph = Graph(frame, **columns)

    expected = graph.cycles(mode="temporal", **query)
    hop = expected.columns[1:]
    found = [row for answer in answers for row in rows_of(answer.cycles, *hop)]
    assert sorted(found) == sorted(rows_of(expected, *hop)) != []
    numbers = {number for answer in answers for number in answer.cycles["cycle"]}
    assert numbers == set(expected["cycle"])

    table = graph.count_per_closing_row(mode="temporal", **query)
    found = [row for answer in answers for row in rows_of(answer.per_closing_row, *table.columns)]
    assert found == rows_of(table, *table.columns)


def test_limit_and_filters(Watch):
    frame = payments(2, rows=120)
    frame["time"].sort()
    expected = [
        cycle
        for cycle in temporal_cycles(frame, 12)
        if {"a0", "a1"} & {frame["sender"][row] for row in cycle} == {"a0"}
    ]
    alerts = Watch(window=12, limit=1, through="a0", exclude=["a1"]).feed(frame)
    closing = [cycle[-1] for cycle in cycles_in(alerts.cycles, "row")]
    assert sorted(closing) == sorted({cycle[-1] for cycle in expected})
    assert sum(alerts.per_closing_row["cycles"]) == len(expected) > len(closing)


def test_bad_and_late_rows_do_not_end_it(Watch):
    start, hour = datetime(2025, 1, 1, tzinfo=UTC), timedelta(hours=1)
    watch = Watch(window="1d")
    assert len(watch.feed([]).cycles) == 0
    watch.feed([(1, 2, start)])
    with pytest.raises(ValueError, match="position 1: the time is missing"):
        watch.feed([(2, 1, start + hour), (2, 1, None)])
    with pytest.warns(UserWarning, match="late.*row 1"):
        alerts = watch.feed([(2, 1, start - hour), (2, 1, start + hour)])
    assert alerts.late == [1]
    hops = rows_of(alerts.cycles, "source", "time", "row")
    assert hops == [(1, start, 0), (2, start + hour, 2)]


def test_a_restart_loses_and_repeats_nothing(Watch):
    rows = [("a", "b", 1), ("b", "a", 2), ("b", "a", 2), ("a", "b", 3)]
    first = Watch(window=5)
    assert cycles_in(first.feed(rows[:2]).cycles, "row") == [(0, 1)]
    second = Watch(window=5, since=first.resume_point)
    assert sorted(cycles_in(second.feed(rows).cycles, "row")) == [(0, 2), (1, 3), (2, 3)]
