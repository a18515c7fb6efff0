"""Small graphs, and their cycles by definition."""

import random
from collections import Counter, defaultdict
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
TRANSFERS = ROOT / "examples" / "transfers.csv"
TRIANGLE = {"source": [1, 2, 3], "target": [2, 3, 1]}


def complete_graph(size):
    return [(u, v) for u in range(size) for v in range(size) if u != v]


def rows_of(table, *columns):
    return list(zip(*(table[name] for name in columns), strict=True))


def cycles_in(table, column="source"):
    """Each cycle as the tuple of its hops' values in this column."""
    cycles = defaultdict(list)
    for cycle, value in rows_of(table, "cycle", column):
        cycles[cycle].append(value)
    return [tuple(values) for values in cycles.values()]


def lengths_of(cycles):
    return dict(Counter(map(len, cycles)))


def payments(seed, rows=40, accounts=6):
    """With tied times and self-loops."""
    draw = random.Random(seed)
    return {
        "sender": [f"a{draw.randrange(accounts)}" for _ in range(rows)],
        "receiver": [f"a{draw.randrange(accounts)}" for _ in range(rows)],
        "time": [draw.randrange(30) for _ in range(rows)],
        "amount": [draw.choice([8.0, 9.0, 10.0, 20.0]) for _ in range(rows)],
        "token": [draw.choice("xxy") for _ in range(rows)],
    }


def temporal_cycles(frame, window, follows=lambda before, row: True, ties="strict"):
    """Each as the tuple of its rows."""
    source, target, time = frame["sender"], frame["receiver"], frame["time"]

    def rises(before, row):
        is_tied = ties == "row-order" and time[before] == time[row] and before < row
        return time[before] < time[row] or is_tied

    def extended(path):
        if target[path[-1]] == source[path[0]]:
            yield path
        elif target[path[-1]] not in [source[row] for row in path]:
            for row in range(len(time)):
                joins = source[row] == target[path[-1]] and time[row] - time[path[0]] <= window
                if joins and rises(path[-1], row) and follows(path[-1], row):
                    yield from extended((*path, row))

    return [cycle for row in range(len(time)) for cycle in extended((row,)) if len(cycle) > 1]
