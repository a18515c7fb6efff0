"""The timed modes, against their definition."""

from collections import Counter

import pytest
from support import cycles_in, lengths_of, payments, rows_of, temporal_cycles

seeds = pytest.mark.parametrize("seed", range(6))
TEMPORAL = {"mode": "temporal", "window": 12}


def rules_for(frame):
    """Keywords of Graph and of a question, and what they ask of two hops."""
    time, amount, token = frame["time"], frame["amount"], frame["token"]
    return [
        ({}, {}, lambda a, b: True),
        ({}, {"ties": "row-order"}, lambda a, b: True),
        ({}, {"max_gap": 3}, lambda a, b: time[b] - time[a] <= 3),
        ({}, {"amount_ratio": (0.8, 1)}, lambda a, b: 0.8 <= amount[b] / amount[a] <= 1),
        ({}, {"min_amount": 9}, lambda a, b: min(amount[a], amount[b]) >= 9),
        ({"same": "token"}, {}, lambda a, b: token[a] == token[b]),
    ]


@seeds
def test_rules(Graph, seed):
    frame = payments(seed)
    for columns, rule, follows in rules_for(frame):
        graph = Graph(frame, amount="amount", **columns)
        expected = temporal_cycles(frame, 12, follows, rule.get("ties", "strict"))
        assert graph.count(**TEMPORAL, **rule) == lengths_of(expected)
        assert sorted(cycles_in(graph.cycles(**TEMPORAL, **rule), "row")) == sorted(expected)


@seeds
def test_a_hop_is_its_row(Graph, seed):
    frame = payments(seed)
    table = Graph(frame, amount="amount").cycles(**TEMPORAL)
    assert table.columns == ["cycle", "length", "hop", "source", "target", "time", "row", "amount"]
    assert len(table) > 0
    for ours, theirs in zip(["source", "target", "time", "amount"], frame, strict=False):
        assert table[ours] == [frame[theirs][row] for row in table["row"]]
    for hops, lengths in zip(cycles_in(table, "hop"), cycles_in(table, "length"), strict=True):
        assert hops == tuple(range(1, len(hops) + 1))
        assert set(lengths) == {len(hops)}


@seeds
def test_counts_by_row(Graph, seed):
    frame = payments(seed)
    graph = Graph(frame)
    cycles = temporal_cycles(frame, 12)
    on_row = Counter(row for cycle in cycles for row in cycle)
    table = graph.count_per_row(**TEMPORAL, max_length=7)
    assert table.columns == ["row", "cycles", *(f"length_{length}" for length in range(2, 8))]
    assert rows_of(table, "row", "cycles") == [(row, on_row[row]) for row in range(40)]
    closed = Counter(cycle[-1] for cycle in cycles if len(cycle) == 2)
    assert graph.count_per_closing_row(**TEMPORAL)["length_2"] == [closed[r] for r in range(40)]


@seeds
def test_updates(Graph, seed):
    frame = payments(seed)

    def part(begin, end):
        return {name: values[begin:end] for name, values in frame.items()}

    live = Graph(part(0, 25), amount="amount").live(**TEMPORAL, min_amount=9)
    now = part(5, 40)
    expected = temporal_cycles(now, 12, lambda a, b: min(now["amount"][a], now["amount"][b]) >= 9)
    assert live.update(insert=part(25, 40), delete=part(0, 5)) == lengths_of(expected)
    assert lengths_of(cycles_in(live.graph().cycles(**TEMPORAL, min_amount=9))) == live.histogram


def test_a_refused_batch_changes_nothing(Graph):
    live = Graph({"from": ["a"], "to": ["b"], "at": [1]}, time="at").live(**TEMPORAL)
    with pytest.raises(ValueError, match="delete, position 1: the graph does not have"):
        live.update(insert=[("b", "a", 2)], delete=[("a", "b", 1), ("a", "b", 7)])
    with pytest.raises(ValueError, match="these ids have the Arrow type 'l'"):
        live.update(insert=[(1, 2, 2)])
    with pytest.raises(ValueError, match="has dates, but the graph's times are numbers"):
        live.update(insert=[("b", "a", "2024-01-31")])
    with pytest.raises(ValueError, match=r"must be \(source, target, time\)"):
        live.update(insert=[("b", "a")])
    assert live.histogram == {}
    assert live.update(insert=[("b", "a", 2.5)]) == {2: 1}
    assert live.graph().cycles(**TEMPORAL)["time"] == [1, 2.5]


def test_time_window_mode_and_distinct(Graph):
    graph = Graph([("a", "b", 5), ("b", "c", 1), ("c", "a", 3), ("b", "c", 2)])
    assert graph.count(mode="simple-time-window", window=4) == {3: 2}
    assert graph.count(mode="simple-time-window", window=3) == {3: 1}
    assert graph.count(mode="simple-time-window", window=4, distinct=True) == {3: 1}


def test_every_way_to_count_agrees(Graph):
    frame = payments(1, rows=60)
    graph = Graph(frame)
    expected = lengths_of(temporal_cycles(frame, 12))
    for solver in ("merge", "closing", "enumerate", "running-sums", "sweep"):
        assert graph.count(**TEMPORAL, solver=solver, memory_limit=1 << 26) == expected
    assert graph.count(**TEMPORAL, algorithm="johnson") == expected
    assert Graph(frame, backend="sequential").count(**TEMPORAL) == expected
    shares = [Counter(graph.count(**TEMPORAL, shard=(index, 3))) for index in range(3)]
    assert sum(shares, Counter()) == expected


def test_undirected_rows_and_self_loops(Graph):
    graph = Graph([("a", "b", 1), ("c", "c", 2), ("a", "b", 3)], undirected=True)
    table = graph.cycles(**TEMPORAL, min_length=1, sort=True)
    assert cycles_in(table, "row") == [(1,), (0, 2), (0, 2)]
    assert graph.count_per_row(**TEMPORAL, min_length=1)["cycles"] == [2, 1, 2]
    with pytest.raises(ValueError, match="use both_directions"):
        graph.count(mode="simple-time-window")
