"""Each kind of input gives the same graph, and a bad one says what is wrong."""

import gzip
from collections import namedtuple

import pytest
from pytest import importorskip  # noqa: PT013
from support import TRANSFERS, TRIANGLE, cycles_in, lengths_of, payments, rows_of, temporal_cycles

FRAME = payments(3)
Payment = namedtuple("Payment", list(FRAME))


def in_uneven_chunks(frame):
    arrow = importorskip("pyarrow")
    padded = arrow.table({name: [None, *values] for name, values in frame.items()})
    table = arrow.concat_tables([padded.slice(1, 7), padded.slice(0, 0), padded.slice(8)])
    return table.set_column(0, "sender", table["sender"].dictionary_encode())


def in_duckdb(frame):
    table = importorskip("pyarrow").table(frame)
    return importorskip("duckdb").from_arrow(table).select("*, [1, 2] as unread")


def numpy_columns(frame):
    return {name: importorskip("numpy").array(values) for name, values in frame.items()}


FORMS = {
    "lists": dict,
    "records": lambda frame: [Payment(*row)._asdict() for row in zip(*frame.values(), strict=True)],
    "named tuples": lambda frame: (Payment(*row) for row in zip(*frame.values(), strict=True)),
    "pandas": lambda frame: importorskip("pandas").DataFrame(frame, index=range(140, 100, -1)),
    "pandas objects": lambda frame: importorskip("pandas").DataFrame(frame, dtype=object),
    "pandas nullable": lambda frame: importorskip("pandas").DataFrame(frame).convert_dtypes(),
    "polars": lambda frame: importorskip("polars").DataFrame(frame),
    "pyarrow": in_uneven_chunks,
    "pyarrow batch": lambda frame: importorskip("pyarrow").record_batch(frame),
    "pyarrow reader": lambda frame: in_uneven_chunks(frame).to_reader(),
    "duckdb": in_duckdb,
    "numpy columns": numpy_columns,
    "numpy records": lambda frame: importorskip("numpy").rec.fromarrays(
        list(frame.values()), names=list(frame)
    ),
}


@pytest.mark.parametrize("form", FORMS)
def test_tables(Graph, form):
    token = FRAME["token"]
    expected = temporal_cycles(FRAME, 15, lambda a, b: token[a] == token[b])
    table = Graph(FORMS[form](FRAME), amount="amount", same="token").cycles(
        mode="temporal", window=15
    )
    assert sorted(cycles_in(table, "row")) == sorted(expected)
    assert table["source"] == [FRAME["sender"][row] for row in table["row"]]
    assert table["amount"] == [FRAME["amount"][row] for row in table["row"]]


def test_many_rows_with_long_ids(Graph):
    polars = importorskip("polars")
    size = 100_000
    ids = [f"an account with a long name {i}" for i in range(size)]
    times = [i + 0.5 * (i == size - 1) for i in range(size)]
    frame = polars.DataFrame({"from": ids, "to": [ids[i ^ 1] for i in range(size)], "t": times})
    table = Graph(frame).cycles(mode="temporal", window=1)
    assert sorted(rows_of(table, "row", "source", "time")) == [
        (i, ids[i], i) for i in range(size - 2)
    ]


def test_rows_without_names(Graph):
    numpy = importorskip("numpy")
    rows = [(1, 2, 10), (2, 1, 11)]
    for data in (rows, numpy.array(rows), numpy.array(rows, dtype=">i2"), iter(rows)):
        assert Graph(data).count(mode="temporal", window=1) == {2: 1}
    wide = [(0, 1, 2, 10), (0, 2, 1, 11)]
    assert Graph(wide, source=1, target=2, time=3).count(mode="temporal", window=1) == {2: 1}
    with pytest.raises(KeyError, match="no column has a usual name for the source"):
        Graph(wide)


def test_adjacencies_are_not_taken_for_rows(Graph):
    with pytest.raises(ValueError, match="adjacency matrix"):
        Graph([[0, 1, 0], [0, 0, 1], [1, 0, 0]])
    with pytest.raises(KeyError, match="usual name for the source"):
        Graph({0: [1], 1: [0]})


def test_empty(Graph):
    graph = Graph([])
    assert graph.count() == graph.count(mode="temporal") == {}
    assert graph.cycles().to_dict() == {
        c: [] for c in ["cycle", "length", "hop", "source", "target"]
    }
    assert len(graph.count_per_vertex()) == 0
    assert graph.live().update(insert=[("a", "b"), ("b", "a")]) == {2: 1}


def test_scipy(Graph):
    sparse = importorskip("scipy.sparse")
    matrix = sparse.coo_array(([5, 6, 7], ([0, 1, 2], [1, 2, 0])), shape=(4, 4))
    for form in (matrix, matrix.tocsr(), matrix.todok(), matrix.tobsr((2, 2)), matrix.todia()):
        table = Graph(form).count_per_vertex()
        assert rows_of(table, "vertex", "cycles") == [(0, 1), (1, 1), (2, 1), (3, 0)]
    assert Graph(matrix, amount="value").count(min_amount=6) == {}
    with pytest.raises(ValueError, match="must be square"):
        Graph(sparse.eye(2, 3))


def test_igraph(Graph):
    igraph = importorskip("igraph")
    given = igraph.Graph([(0, 1), (1, 2), (2, 0)], n=4, directed=True, edge_attrs={"t": [1, 2, 4]})
    assert Graph(given).vertices()["vertex"] == [0, 1, 2, 3]
    given.vs["name"] = list("abcd")
    assert Graph(given).cycles(mode="temporal", window=3)["source"] == ["a", "b", "c"]
    given.vs["name"] = list("aacd")
    assert Graph(given).count() == {3: 1}


def test_networkx_attributes_and_parallel_edges(Graph):
    given = importorskip("networkx").MultiDiGraph()
    for sender, receiver, time, amount, _ in zip(*FRAME.values(), strict=True):
        given.add_edge(sender, receiver, when=time, weight=amount, source="a bank")
    histogram = Graph(given, amount="weight").count(mode="temporal", window=9, min_amount=1)
    assert histogram == lengths_of(temporal_cycles(FRAME, 9))
    assert Graph(given.edges).count() == Graph(FRAME).count()


def test_files(Graph, tmp_path):
    path = tmp_path / "edges.txt.gz"
    path.write_bytes(gzip.compress("a title\né;b;1.5\nb;é;2\n".encode("latin-1")))
    graph = Graph(path, skip_lines=1, separator=";", encoding="latin1")
    table = graph.cycles(mode="temporal")
    assert rows_of(table, "source", "time", "row") == [("é", 1.5, 2), ("b", 2, 3)]
    with pytest.raises(ValueError, match="line 2.*encoding"):
        Graph(path, skip_lines=1)
    with pytest.raises(FileNotFoundError):
        Graph(tmp_path / "absent")


def test_a_file_and_its_frame_agree(Graph):
    frame = importorskip("pandas").read_csv(TRANSFERS, comment="#")
    query = {"mode": "temporal", "window": "30d", "max_gap": "48h", "amount_ratio": (0.8, 1)}
    from_file = Graph(TRANSFERS, amount="amount").count_per_row(**query).to_dict()
    from_frame = Graph(frame, amount="amount").count_per_row(**query).to_dict()
    assert from_file.pop("row") == [row + 3 for row in from_frame.pop("row")]
    assert from_file == from_frame
    assert sum(from_file["cycles"]) > 0


def test_ids_of_several_columns(Graph):
    frame = {"b1": [1, 2, 1], "a1": ["x", "x", "y"], "b2": [2, 1, 2], "a2": ["x", "x", "x"]}
    graph = Graph(frame, source=["b1", "a1"], target="b2+a2")
    assert graph.vertices()["vertex"] == ["1+x", "1+y", "2+x"]
    assert graph.count(through=(1, "x")) == {2: 1}
    assert graph.count(through=[(1, "y")]) == {}


@pytest.mark.parametrize("form", ["lists", "pandas", "polars", "numpy columns"])
def test_null_ids_are_reported(Graph, form):
    frame = {"from": [10, None, 9, 9], "to": [9, 9, 10, None], "time": [1, None, 2, 3]}
    data = FORMS[form](frame) if form != "pandas" else importorskip("pandas").DataFrame(frame)
    with pytest.warns(UserWarning, match=r"2 rows.*'from' or 'to'.*position 1\)") as caught:
        graph = Graph(data, time="time")
    assert caught[0].filename == __file__
    assert graph.vertices()["vertex"] == [9, 10]
    assert graph.count_per_row(mode="temporal")["cycles"] == [1, 0, 1, 0]


def test_masked_values_are_nulls(Graph):
    times = importorskip("numpy").ma.array([1, 2, 3], mask=[False, True, False])
    with pytest.raises(ValueError, match="column 't', position 1: the time is missing"):
        Graph({**TRIANGLE, "t": times}, time="t")


def test_a_bad_time_that_nobody_named_only_stops_timed_questions(Graph):
    graph = Graph({**TRIANGLE, "date": ["2024-01-01", "soon", "2024-01-03"]})
    assert graph.count() == {3: 1}
    with pytest.raises(ValueError, match="needs times: column 'date', position 1: the time 'soon'"):
        graph.count(mode="temporal")


@pytest.mark.parametrize(
    ("columns", "keywords", "error", "words"),
    [
        ({}, {"source": "payer"}, KeyError, "source: no column is called 'payer'.*'target'"),
        ({}, {"time": True}, KeyError, "no column has a usual name for the time"),
        ({}, {"amount": 2}, KeyError, "amount: there are 2 columns"),
        ({"src": [1, 1, 1]}, {}, KeyError, "several columns have a usual name for the source"),
        ({}, {"source": 0, "target": 0}, ValueError, "are one column"),
        ({"target": [2, 3]}, {}, ValueError, "column 'target' has 2 values"),
        ({"t": [1, None, 3]}, {"time": "t"}, ValueError, "'t', position 1: the time is missing"),
        ({"t": [1, 2, float("inf")]}, {"time": "t"}, ValueError, "'t', position 2"),
        ({"t": [1e18, 0.25, 3]}, {"time": "t"}, ValueError, "'t', position 1.*64 bits"),
        ({"t": ["01/02/2024"] * 3}, {"time": "t"}, ValueError, "position 0.*add date_order"),
        ({"x": [1, -2, 3]}, {"amount": "x"}, ValueError, "'x', position 1.*negative"),
        ({"x": [1, 2, float("nan")]}, {"amount": "x"}, ValueError, "'x', position 2.*missing"),
        ({"source": ["a", "b\0", "c"], "target": list("abc")}, {}, ValueError, "position 1.*NUL"),
        ({}, {"backend": "abacus"}, ValueError, "backend: 'abacus' is not one of 'auto'"),
        ({}, {"separator": ";"}, ValueError, "for files"),
    ],
)
def test_bad_tables(Graph, columns, keywords, error, words):
    with pytest.raises(error, match=words):
        Graph({**TRIANGLE, **columns}, **keywords)


def test_bad_types(Graph):
    arrow = importorskip("pyarrow")
    for source, words in [
        (["1", "2", "3"], "'target' has the Arrow type 'l', but the other ids have 'u'"),
        ([1.0, 2.5, 3.0], "'source', position 1: the id 2.5"),
        ([1.0, 2.0, 2.0**53], "'source', position 2.*rounded"),
        ([[1], [2], [3]], "'source' has the Arrow type '\\+l'"),
    ]:
        with pytest.raises(ValueError, match=words):
            Graph(arrow.table({**TRIANGLE, "source": source}))
    with pytest.raises(ValueError, match=r"position 1: \(2,\) is not a row of 2"):
        Graph([(1, 2), (2,)])
    with pytest.raises(TypeError, match="cannot read edges from int"):
        Graph(7)


@pytest.mark.parametrize(
    ("query", "error", "words"),
    [
        ({"max_lenght": 3}, TypeError, "unexpected keyword 'max_lenght'.*max_length"),
        ({"max_length": "3"}, ValueError, "max_length cannot be '3'"),
        ({"max_length": 1}, ValueError, "^max_length must be at least"),
        ({"mode": "timed"}, ValueError, "mode: 'timed' is not one of"),
        ({"window": 7}, ValueError, "window needs a timed mode"),
        ({"mode": "temporal", "window": "a week"}, ValueError, "window: 'a week' is not"),
        ({"mode": "temporal", "window": "1d"}, ValueError, "look like years: add time_unit"),
        ({"min_amount": 1}, ValueError, "built with amounts"),
        ({"through": [1, 4]}, KeyError, "no vertex '4'"),
        ({"through": []}, ValueError, "through is empty"),
    ],
)
def test_bad_questions(Graph, query, error, words):
    with pytest.raises(error, match=words):
        Graph({**TRIANGLE, "time": [2021, 2022, 2023]}).count(**query)


def test_unknown_ids_in_filters_are_reported(Graph):
    graph = Graph(TRIANGLE)
    with pytest.warns(UserWarning, match="watchlist: the graph lacks 1 of the ids, such as 8"):
        assert graph.count(watchlist=[1, 8]) == {3: 1}
    with pytest.warns(UserWarning, match="exclude: the graph lacks"):
        assert graph.count(exclude={8}) == {3: 1}
