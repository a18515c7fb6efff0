"""Sees each kind of input as named columns. Only those that are used get converted."""

from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from dataclasses import dataclass
from operator import itemgetter
from typing import Any

from ._columns import arrow_columns, comes_from
from ._pieces import in_pieces, mapped


@dataclass
class Source:
    header: list[str]
    column: Callable[[int], Any]
    #: The ids of all vertices, where some may have no edge.
    vertices: Any = None
    undirected: bool = False
    #: The first two columns are the ends, whatever the others are called.
    begins_with_ends: bool = False
    #: The header is made up.
    unnamed: bool = False


def source_of(data: Any) -> Source:
    if comes_from(data, "pandas") and hasattr(data, "columns"):
        return _pandas(data)
    if comes_from(data, "networkx") and hasattr(data, "adj"):
        return _networkx(data)
    if comes_from(data, "igraph") and hasattr(data, "vs"):
        return _igraph(data)
    if comes_from(data, "scipy"):
        return _sparse(data)
    if columns := arrow_columns(data):
        return Source([column.name for column in columns], columns.__getitem__)
    if fields := getattr(getattr(data, "dtype", None), "names", None):
        return _named(fields, lambda i: data[fields[i]])
    if getattr(data, "ndim", None) == 2:
        return _unnamed(len(data), data.shape[1], lambda i: data[:, i])
    # networkx's `edges` is both a mapping and a set of pairs.
    if isinstance(data, Mapping) and not isinstance(data, Set):
        return _named(data, list(data.values()).__getitem__)
    if isinstance(data, Iterable):
        return _rows(data if isinstance(data, list) else list(in_pieces(data)))
    raise TypeError(
        f"cannot read edges from {type(data).__name__}: give a table, a graph, a sparse matrix, "
        "pairs or a path"
    )


def _named(labels: Iterable[Any], column: Callable[[int], Any]) -> Source:
    return Source([str(label) for label in labels], column)


def _unnamed(height: int, width: int, column: Callable[[int], Any]) -> Source:
    """As in a file without a header, a third column is the time. More must be chosen."""
    if height == width > 2 and all(value in (0, 1) for i in range(width) for value in column(i)):
        raise ValueError("this looks like an adjacency matrix: give it as a scipy sparse one")
    header = ["source", "target", "time"][:width] if width <= 3 else list(map(str, range(width)))
    return Source(header, column, unnamed=True)


def _pandas(frame: Any) -> Source:
    def column(position: int) -> Any:
        return frame.iloc[:, position]

    height, width = frame.shape
    is_unnamed = list(frame.columns) == list(range(width))
    return _unnamed(height, width, column) if is_unnamed else _named(frame.columns, column)


def _rows(rows: list[Any]) -> Source:
    if not rows:
        return _unnamed(0, 3, lambda _: [])
    if isinstance(rows[0], Mapping):
        keys = list(dict.fromkeys(key for row in rows for key in row))
        return _named(keys, lambda i: [row.get(keys[i]) for row in rows])
    width = len(rows[0]) if hasattr(rows[0], "__len__") else 2
    for position, row in enumerate(rows):
        if (
            isinstance(row, str | bytes | set | frozenset)
            or not hasattr(row, "__len__")
            or len(row) != width
        ):
            raise ValueError(f"position {position}: {row!r} is not a row of {width} values")

    def column(position: int) -> list[Any]:
        return mapped(itemgetter(position), rows)

    fields = getattr(rows[0], "_fields", None)
    return _named(fields, column) if fields else _unnamed(len(rows), width, column)


def _graph(
    ends: Sequence[Sequence[Any]],
    attributes: list[Any],
    attribute: Callable[[Any], list[Any]],
    vertices: list[Any],
    directed: bool,
) -> Source:
    return Source(
        ["source", "target", *map(str, attributes)],
        lambda i: mapped(itemgetter(i), ends) if i < 2 else attribute(attributes[i - 2]),
        vertices,
        undirected=not directed,
        begins_with_ends=True,
    )


def _networkx(graph: Any) -> Source:
    edges = list(graph.edges(data=True))
    return _graph(
        edges,
        list(dict.fromkeys(key for edge in edges for key in edge[2])),
        lambda key: [edge[2].get(key) for edge in edges],
        list(graph),
        graph.is_directed(),
    )


def _igraph(graph: Any) -> Source:
    ends, ids = graph.get_edgelist(), list(range(graph.vcount()))
    names = graph.vs["name"] if "name" in graph.vs.attributes() else []
    # igraph's names may repeat or be missing, and then name no vertex.
    if len(set(names) - {None, ""}) == len(ids):
        ends, ids = [(names[source], names[target]) for source, target in ends], names
    return _graph(ends, graph.es.attributes(), graph.es.__getitem__, ids, graph.is_directed())


def _sparse(matrix: Any) -> Source:
    import numpy

    if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1]:
        raise ValueError(f"an adjacency matrix must be square, and this one is {matrix.shape}")
    entries = matrix.tocoo()
    # A block matrix stores zeros that nobody put there.
    stored = entries.data != 0 if matrix.format == "bsr" else slice(None)
    columns = [entries.row[stored], entries.col[stored], entries.data[stored]]
    vertices = numpy.arange(matrix.shape[0], dtype=entries.row.dtype)
    return Source(["source", "target", "value"], columns.__getitem__, vertices)
