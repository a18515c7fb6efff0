import math
import pickle

import pytest

COMPLETE = [(a, b) for a in range(80) for b in range(80) if a != b]


def cycles_of(length):
    return math.perm(80, length) // length


def test_what_can_be_counted_is_exact(Graph):
    estimates = Graph([(1, 2), (2, 1), (2, 3), (3, 1)]).estimate()
    assert dict(estimates) == {2: (1, 1, 1, True), 3: (1, 1, 1, True)}
    assert estimates.total == (2, 2, 2, True)
    assert estimates.has_all_lengths


@pytest.mark.parametrize("solver", ["draw-walks", "draw-paths"])
def test_intervals_hold_the_truth_and_follow_the_seed(Graph, solver):
    graph = Graph(COMPLETE)
    query = {"max_length": 9, "solver": solver, "tolerance": 0.05, "time_limit": 600}
    estimates = graph.estimate(seed=1, **query)
    assert list(estimates) == list(range(2, 10))
    for length, (estimate, low, high, exact) in estimates.items():
        assert not exact
        assert low <= cycles_of(length) <= high <= 1.05 * estimate
    assert graph.estimate(seed=1, **query)[9] == pytest.approx(estimates[9])
    assert graph.estimate(seed=2, **query)[9] != estimates[9]
    assert estimates.to_table()["high"] == [estimate.high for estimate in estimates.values()]
    assert "ESTIMATE" in estimates._repr_html_()
    assert pickle.loads(pickle.dumps(estimates)) == estimates


def test_no_time_gives_no_number(Graph):
    estimates = Graph(COMPLETE).estimate(max_length=9, solver="draw-walks", time_limit=1e-9)
    assert estimates[9] == estimates.total == (None, 0, None, False)
    assert estimates.to_table()["estimate"] == [None] * 8
    assert "9: unknown" in repr(estimates)


def test_refusals(Graph):
    graph = Graph(COMPLETE)
    with pytest.raises(ValueError, match="shard"):
        graph.estimate(shard=(0, 2))
    with pytest.raises(ValueError, match="tolerance"):
        graph.estimate(tolerance=-1)


def test_a_stopped_count_has_its_short_lengths(Graph):
    histogram = Graph(COMPLETE).count(time_limit=2)
    assert not histogram.complete
    assert histogram.exact_up_to >= 2
    for length in range(2, histogram.exact_up_to + 1):
        assert histogram[length] == cycles_of(length)
