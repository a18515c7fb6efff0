"""Times the package as docs/python.md reports it. Each figure is the best of several runs."""

import argparse
import os
import signal
import statistics
import subprocess
import tempfile
import time
import timeit
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path
from typing import TypeVar

import igraph
import numpy
import pandas
import polars

from cycle_enum import Graph

T = TypeVar("T")


def best(call: Callable[[], object], repeats: int) -> float:
    return min(timeit.repeat(call, number=1, repeat=repeats))


def random_edges(vertices: int, edges: int) -> list[tuple[int, int]]:
    ends = numpy.random.default_rng(1).integers(vertices, size=(edges, 2)).tolist()
    return sorted({(u, v) for u, v in ends if u != v})


def build(rows: int) -> None:
    draw = numpy.random.default_rng(1)
    accounts = numpy.array([f"account-{i:08x}" for i in range(rows // 10)], dtype=object)
    frame = pandas.DataFrame(
        {
            "sender": draw.choice(accounts, rows),
            "receiver": draw.choice(accounts, rows),
            "timestamp": numpy.sort(draw.integers(365 * 86_400, size=rows)).astype("M8[s]"),
            "amount": draw.random(rows),
        }
    )
    forms = {
        "pandas": frame,
        "pandas, ids as objects": frame.astype({"sender": object, "receiver": object}),
        "polars": polars.from_pandas(frame),
    }
    for name, data in forms.items():
        seconds = best(lambda data=data: Graph(data, amount="amount"), 3)
        print(f"build {rows:,} rows with text ids, times and amounts, {name}: {seconds:.3f} s")


def count(yardstick: Path, vertices: int, max_length: int, repeats: int) -> None:
    edges = random_edges(vertices, 8 * vertices)
    graph = Graph(edges)
    in_python, in_cpp = [], []
    # The wait policy that the package gives itself.
    environment = {"GOMP_SPINCOUNT": str(100 * len(os.sched_getaffinity(0))), **os.environ}
    with tempfile.NamedTemporaryFile() as file:
        numpy.savetxt(file.name, edges, fmt="%d")
        for _ in range(3):
            command = [str(yardstick), file.name, str(max_length), str(repeats)]
            total, seconds = subprocess.check_output(command, env=environment).split()
            assert int(total) == graph.count(max_length=max_length).total
            in_cpp.append(float(seconds))
            in_python.append(best(lambda: graph.count(max_length=max_length), repeats))
    print(
        f"count {len(edges):,} edges: {1e3 * min(in_python):.3f} ms, "
        f"and {1e3 * min(in_cpp):.3f} ms in C++"
    )


def tiny() -> None:
    edges = random_edges(8, 20)
    seconds = best(lambda: Graph(edges).count(), 500)
    print(f"build and count {len(edges)} pairs: {1e3 * seconds:.3f} ms")


def edges_in(file: str) -> list[tuple[int, int]]:
    ends = numpy.loadtxt(file, dtype=int, usecols=(0, 1)).tolist()
    return sorted({(u, v) for u, v in ends if u != v})


def listing(name: str, edges: list[tuple[int, int]], max_length: int) -> tuple[float, float]:
    """Returns the cycles in a second, and how many times as long igraph takes."""
    graph, peer = Graph(edges), igraph.Graph(edges, directed=True)
    total = graph.count(max_length=max_length).total
    seconds = best(lambda: graph.cycles(max_length=max_length), 5)
    found: list[int] = []
    peers = best(lambda: found.append(len(peer.simple_cycles(max=max_length))), 1)
    assert found == [total]
    print(
        f"list {total:,} cycles of up to {max_length} hops in {name}: "
        f"{seconds:.3f} s, {total / seconds / 1e6:.1f} million a second; "
        f"igraph: {peers:.3f} s, {peers / seconds:.0f} times as long"
    )
    return total / seconds, peers / seconds


def listings(files: list[list[str]], small: bool) -> None:
    sizes = [(100, 20, 3)] if small else [(100, 20, 6), (1000, 8, 7)]
    figures = [
        listing(f"{vertices:,} vertices", random_edges(vertices, degree * vertices), max_length)
        for vertices, degree, max_length in sizes
    ]
    figures += [listing(Path(file).name, edges_in(file), int(hops)) for file, hops in files]
    rate, ratio = map(statistics.geometric_mean, zip(*figures, strict=True))
    print(f"geometric means: {rate / 1e6:.1f} million a second, and {ratio:.0f} times igraph")


def with_signals(job: str, call: Callable[[], T]) -> T:
    """Prints the longest time for which Ctrl-C would have had to wait."""
    heard = [time.monotonic()]
    signal.signal(signal.SIGALRM, lambda *_: heard.append(time.monotonic()))
    signal.setitimer(signal.ITIMER_REAL, 0.01, 0.01)
    result = call()
    signal.setitimer(signal.ITIMER_REAL, 0)
    heard.append(time.monotonic())
    wait = max(later - earlier for earlier, later in pairwise(heard))
    print(f"{job}: {heard[-1] - heard[0]:.2f} s, in which a signal waits at most {wait:.2f} s")
    return result


def signals(rows: int) -> None:
    source, target, times = numpy.random.default_rng(1).integers(rows // 10, size=(3, rows))
    columns = {"source": source, "target": target, "time": times}
    graph = with_signals(f"build {rows:,} rows with times", lambda: Graph(columns))
    with_signals("bfs", lambda: graph.bfs(source[0]))
    live = with_signals("live", lambda: graph.live(max_length=2))
    batch = {"source": target[: rows // 20], "target": source[: rows // 20]}
    with_signals(f"update with {rows // 20:,} rows", lambda: live.update(insert=batch))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("yardstick", type=Path, help="the program count_in_cpp")
    parser.add_argument("--small", action="store_true", help="only see that it runs")
    parser.add_argument(
        "--list",
        nargs=2,
        action="append",
        default=[],
        metavar=("FILE", "HOPS"),
        help="also list the cycles of this file of numeric edges",
    )
    arguments = parser.parse_args()
    tiny()
    count(arguments.yardstick, 10, 4, 500)
    if not arguments.small:
        count(arguments.yardstick, 1000, 5, 50)
        count(arguments.yardstick, 10_000, 7, 3)
    listings(arguments.list, arguments.small)
    build(1000 if arguments.small else 5_000_000)
    signals(1000 if arguments.small else 20_000_000)


if __name__ == "__main__":
    main()
