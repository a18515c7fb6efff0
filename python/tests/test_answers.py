"""Tables, batches and histograms."""

import pickle
from xml.etree import ElementTree

import pytest
from support import complete_graph, cycles_in, rows_of


def test_other_libraries_take_a_table(Graph):
    table = Graph([("a", "b"), ("b", "a"), ("c", "a")]).count_per_vertex()
    expected = {"vertex": ["a", "b", "c"], "cycles": [1, 1, 0], "length_2": [1, 1, 0]}
    assert table.to_dict() == expected
    pytest.importorskip("pyarrow")
    assert table.to_arrow().to_pydict() == expected
    pytest.importorskip("pandas")
    assert table.to_pandas().to_dict("list") == expected
    pytest.importorskip("polars")
    assert table.to_polars().to_dict(as_series=False) == expected
    duckdb = pytest.importorskip("duckdb")
    assert duckdb.from_arrow(table).sum("cycles").fetchall() == [(2,)]


def test_a_listing_of_several_chunks(Graph):
    compute = pytest.importorskip("pyarrow.compute")
    graph = Graph(complete_graph(10))
    histogram = graph.count()
    table = graph.cycles().to_arrow()
    del graph
    assert table["cycle"].num_chunks > 1
    assert len(table) == sum(length * cycles for length, cycles in histogram.items())
    assert compute.count_distinct(table["cycle"]).as_py() == histogram.total
    assert {entry["counts"] for entry in table["target"].value_counts().to_pylist()} == {
        len(table) // 10
    }


def test_limit_and_sort(Graph):
    graph = Graph(complete_graph(4))
    cycles = cycles_in(graph.cycles(sort=True))
    assert len(cycles) == 20
    assert cycles == sorted(cycles, key=lambda cycle: (len(cycle), cycle))
    assert [len(cycle) for cycle in cycles_in(graph.cycles(limit=8))] == [2] * 6 + [3] * 2
    assert graph.cycles(limit=8).complete


def test_batches(Graph):
    graph = Graph(complete_graph(6))
    batches = []
    for batch in graph.cycle_batches(100, sort=True):
        assert graph.count().total == 409
        batches.append(batch)
    assert [len(cycles_in(batch)) for batch in batches] == [100, 100, 100, 100, 9]
    whole = rows_of(graph.cycles(sort=True), "cycle", "source")
    assert [row for batch in batches for row in rows_of(batch, "cycle", "source")] == whole
    with pytest.raises(KeyError, match="no vertex"):
        next(graph.cycle_batches(through=77))


def test_a_table_shows_itself(Graph):
    table = Graph([("<a>", "b"), ("b", "<a>")]).bfs("<a>")
    assert repr(table).splitlines() == [
        "vertex  distance  parent",
        "   <a>         0    None",
        "     b         1     <a>",
        "[2 rows]",
    ]
    assert "<td>&lt;a&gt;</td>" in table._repr_html_()


def test_a_histogram_shows_itself_and_travels(Graph):
    histogram = Graph(complete_graph(9)).count(min_length=8)
    assert repr(histogram) == "Histogram({8: 45360, 9: 40320})"
    page = ElementTree.fromstring(histogram._repr_html_())
    assert [cell.text for cell in page.iter("td")] == ["8", "45,360", "9", "40,320"]
    assert page.find("{http://www.w3.org/2000/svg}svg") is not None
    assert pickle.loads(pickle.dumps(histogram)).total == 85680


def test_explain(Graph, capsys):
    # A lone ring may be read off without a solver.
    Graph([(a, b) for a in range(4) for b in range(4)]).count(solver="enumerate", explain=True)
    assert capsys.readouterr().err.startswith("solver=")
