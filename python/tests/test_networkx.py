"""Simple mode and BFS, against networkx on seeded random graphs."""

from collections import Counter

import pytest
from support import cycles_in, lengths_of, rows_of

nx = pytest.importorskip("networkx")
pytestmark = pytest.mark.parametrize("seed", range(12))


def random_graph(seed, directed=True):
    graph = nx.gnp_random_graph(6 + seed % 5, 0.4, seed=seed, directed=directed)
    graph.add_edge(seed % 3, seed % 3)
    graph.add_node(99)
    return graph


def edges_of(cycle):
    return list(zip(cycle, [*cycle[1:], cycle[0]], strict=True))


def test_count_and_list(Graph, seed):
    given = random_graph(seed)
    graph = Graph(given)
    expected = [cycle for cycle in nx.simple_cycles(given, length_bound=6) if len(cycle) > 1]
    histogram = graph.count(max_length=6)
    assert (histogram, histogram.total, histogram.complete) == (
        lengths_of(expected),
        len(expected),
        True,
    )
    table = graph.cycles(max_length=6)
    hops = zip(cycles_in(table), cycles_in(table, "target"), strict=True)
    listed = [sorted(zip(*ends, strict=True)) for ends in hops]
    assert sorted(listed) == sorted(sorted(edges_of(cycle)) for cycle in expected)
    assert graph.count(max_length=6, through=[0, 1]) == lengths_of(
        cycle for cycle in expected if {0, 1} & set(cycle)
    )
    assert graph.count(max_length=6, exclude=2) == lengths_of(c for c in expected if 2 not in c)


def test_tables(Graph, seed):
    given = random_graph(seed)
    graph = Graph(given)
    cycles = [cycle for cycle in nx.simple_cycles(given) if len(cycle) > 1]
    on_vertex = Counter(vertex for cycle in cycles for vertex in cycle)
    table = graph.count_per_vertex()
    ranked = sorted(((vertex, on_vertex[vertex]) for vertex in given), key=lambda r: (-r[1], r[0]))
    assert rows_of(table, "vertex", "cycles") == ranked
    for length in lengths_of(cycles):
        expected = [sum(v in c for c in cycles if len(c) == length) for v in table["vertex"]]
        assert table[f"length_{length}"] == expected

    on_edge = Counter(edge for cycle in cycles for edge in edges_of(cycle))
    assert sorted(rows_of(graph.count_per_edge(), "source", "target", "cycles")) == sorted(
        (u, v, on_edge[u, v]) for u, v in given.edges if u != v
    )


def test_bfs(Graph, seed):
    given = random_graph(seed)
    graph = Graph(given)
    table = graph.bfs(0)
    distances = dict(rows_of(table, "vertex", "distance"))
    assert distances == nx.single_source_shortest_path_length(given, 0)
    assert table["distance"] == sorted(table["distance"])
    for vertex, parent in rows_of(table, "vertex", "parent")[1:]:
        assert given.has_edge(parent, vertex)
        assert distances[parent] == distances[vertex] - 1
    assert table["parent"][0] is None

    backward = graph.bfs([0, 1], reverse=True, max_depth=1, exclude=[2])
    given.remove_node(2)
    expected = nx.multi_source_dijkstra_path_length(given.reverse(), {0, 1}, cutoff=1)
    assert dict(rows_of(backward, "vertex", "distance")) == expected


def test_updates(Graph, seed):
    given = random_graph(seed)
    live = Graph(given).live(max_length=5)
    for step in range(3):
        gone = list(given.edges)[step::7]
        new = [*nx.gnm_random_graph(12, 5, seed=seed + step, directed=True).edges]
        given.remove_edges_from(gone)
        given.add_edges_from(new)
        expected = lengths_of(c for c in nx.simple_cycles(given, length_bound=5) if len(c) > 1)
        assert live.update(insert=new, delete=gone) == expected
        assert live.graph().count(max_length=5) == live.histogram == expected


def test_self_loops(Graph, seed):
    given = random_graph(seed)
    expected = list(nx.simple_cycles(given))
    graph = Graph(given)
    assert graph.count(min_length=1) == lengths_of(expected)
    assert cycles_in(graph.cycles(min_length=1, limit=1)) == [(seed % 3,)]
    with pytest.raises(ValueError, match="lost its self-loops"):
        graph.live().graph().count(min_length=1)


def test_undirected(Graph, seed):
    given = random_graph(seed, directed=False)
    expected = list(nx.simple_cycles(given))
    on_edge = Counter(frozenset(edge) for cycle in expected for edge in edges_of(cycle))
    for graph in (Graph(given), Graph(list(given.edges), undirected=True)):
        assert graph.count(min_length=1) == lengths_of(expected)
        listed = cycles_in(graph.cycles(min_length=1))
        assert sorted(map(sorted, listed)) == sorted(map(sorted, expected))
        edges = rows_of(graph.count_per_edge(min_length=1), "source", "target", "cycles")
        assert sorted(edges) == sorted((*sorted(e), on_edge[frozenset(e)]) for e in given.edges)
    both_ways = lengths_of(nx.simple_cycles(given.to_directed()))
    assert Graph(given, both_directions=True).count(min_length=1) == both_ways

    live = Graph(given).live(min_length=1)
    given.add_edges_from([(0, 99), (99, 1)])
    assert live.update(insert=[(0, 99), (99, 1)]) == lengths_of(nx.simple_cycles(given))
    assert live.graph().count(min_length=1) == live.histogram
