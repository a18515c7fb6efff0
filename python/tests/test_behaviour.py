"""Signals, threads, processes and exits."""

import itertools
import os
import signal
import subprocess
import sys
import textwrap
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from support import complete_graph

import cycle_enum

# Its count never ends.
ENDLESS = complete_graph(60)
PRELUDE = """
import functools, sys, cycle_enum
Graph = functools.partial(cycle_enum.Graph, backend={backend!r})
def complete(size): return Graph([(u, v) for u in range(size) for v in range(size)])
"""


@pytest.fixture
def run(backend, tmp_path):
    """Runs a script, which must end well and quietly. Returns the words that it printed."""

    def run_script(text):
        script = tmp_path / "script.py"
        script.write_text(PRELUDE.format(backend=backend) + textwrap.dedent(text))
        done = subprocess.run([sys.executable, script], capture_output=True, text=True, timeout=300)
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout.split()

    return run_script


@pytest.fixture
def press_ctrl_c():
    """A progress function. Shortly after its first call, the process gets one SIGINT."""
    # A shell starts a background job with that signal ignored.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    timers = [threading.Timer(0.02, os.kill, (os.getpid(), signal.SIGINT))]
    yield lambda _done: timers and timers.pop().start()
    signal.signal(signal.SIGINT, before)


@pytest.mark.parametrize("question", ["count", "count_per_vertex", "live", "cycles"])
def test_ctrl_c_leaves_the_graph_usable(Graph, press_ctrl_c, question):
    graph = Graph(ENDLESS)
    with pytest.raises(KeyboardInterrupt):
        getattr(graph, question)(min_length=59, progress=press_ctrl_c)
    assert graph.count(max_length=2) == {2: 1770}


def test_ctrl_c_ends_rows_without_end(Graph, press_ctrl_c):
    press_ctrl_c(0)
    with pytest.raises(KeyboardInterrupt):
        Graph(itertools.repeat((0, 1)))


def test_ctrl_c_ends_a_stream_without_end(Graph, press_ctrl_c):
    pyarrow = pytest.importorskip("pyarrow")
    batch = pyarrow.record_batch({"source": [0], "target": [1]})
    stream = pyarrow.RecordBatchReader.from_batches(batch.schema, itertools.repeat(batch))
    press_ctrl_c(0)
    with pytest.raises(KeyboardInterrupt):
        Graph(stream)


def repeat_until_ctrl_c(call, seconds):
    before = signal.signal(signal.SIGALRM, signal.default_int_handler)
    try:
        signal.setitimer(signal.ITIMER_REAL, seconds)
        while True:
            call()
    finally:
        signal.signal(signal.SIGALRM, before)


def test_ctrl_c_in_a_query_of_duckdb_is_a_keyboard_interrupt(Graph):
    duckdb = pytest.importorskip("duckdb")
    query = duckdb.sql("select 0 as source, max(hash(range)) as target from range(10000000)")
    with pytest.raises(KeyboardInterrupt):
        repeat_until_ctrl_c(lambda: Graph(query), 0.02)


def test_ctrl_c_ends_the_wait_for_a_pipes_writer(Graph, press_ctrl_c, tmp_path):
    os.mkfifo(tmp_path / "pipe")
    press_ctrl_c(0)
    with pytest.raises(KeyboardInterrupt):
        Graph(tmp_path / "pipe")


@pytest.mark.parametrize("rows", [0, 10, 3_000_000])
def test_ctrl_c_ends_a_pipe_that_stalls(Graph, press_ctrl_c, tmp_path, rows):
    os.mkfifo(tmp_path / "pipe")
    has_ended = threading.Event()

    def write():
        with open(tmp_path / "pipe", "w") as pipe:
            print("1 2\n2 3\n" * rows, end="", file=pipe, flush=True)
            press_ctrl_c(0)
            assert has_ended.wait(300)

    with ThreadPoolExecutor(1) as thread:
        writer = thread.submit(write)
        with pytest.raises(KeyboardInterrupt):
            Graph(tmp_path / "pipe")
        has_ended.set()
        writer.result()
    assert Graph(complete_graph(3)).count().total == 5


def test_ctrl_c_in_a_build_or_a_bfs_leaves_all_usable(Graph):
    numpy = pytest.importorskip("numpy")
    ids = numpy.random.default_rng(1).permutation(1_000_000)
    path = {"source": ids[:-1], "target": ids[1:]}
    graph = Graph(path)
    for call in (lambda: Graph(path), lambda: graph.bfs(int(ids[0]))):
        for seconds in (0.01, 0.15):
            with pytest.raises(KeyboardInterrupt):
                repeat_until_ctrl_c(call, seconds)
    assert graph.bfs(int(ids[0]))["vertex"] == ids.tolist()


def test_an_interrupted_update_changes_nothing(Graph, press_ctrl_c):
    live = None
    live = Graph([(0, 1), (1, 0)]).live(progress=lambda done: live and press_ctrl_c(done))
    with pytest.raises(KeyboardInterrupt):
        live.update(insert=ENDLESS)
    assert live.histogram == live.graph().count() == {2: 1}


def test_time_limit_and_progress(Graph, capsys):
    graph = Graph(ENDLESS)
    assert not graph.count(time_limit=0).complete
    table = graph.count_per_vertex(time_limit=0)
    assert (table.complete, table.columns[1]) == (False, "cycles_at_least")
    assert not list(graph.cycle_batches(time_limit=0))[-1].complete
    assert capsys.readouterr().err == ""
    graph.count(time_limit=0.1, progress=True)
    assert "cycle_enum [" in capsys.readouterr().err


def test_a_long_search_holds_up_no_other_thread(Graph):
    graph = Graph(ENDLESS)
    searching, enough = threading.Event(), threading.Event()

    def report(done):
        searching.set()
        if enough.is_set():
            raise InterruptedError(done)

    with ThreadPoolExecutor(3) as threads:
        endless = threads.submit(graph.count, progress=report)
        try:
            assert searching.wait(300)
            totals = threads.map(lambda size: Graph(complete_graph(size)).count().total, [4, 5])
            assert list(totals) == [20, 84]
        finally:
            enough.set()
        assert 0 <= endless.exception().args[0] <= 1


def test_two_threads_update_one_graph(Graph):
    live = Graph([(0, 1)]).live()
    with ThreadPoolExecutor(2) as threads:
        list(threads.map(lambda edge: live.update(insert=[edge]), complete_graph(6)))
    assert live.histogram.total == 409


def test_leaving_the_batches_ends_the_search(Graph):
    for _ in Graph(ENDLESS).cycle_batches(10):
        listings = [thread for thread in threading.enumerate() if "cycle_enum" in thread.name]
        break
    for thread in listings:
        thread.join(300)
    assert listings
    assert not any(thread.is_alive() for thread in listings)


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_multiprocessing(run, method):
    printed = run(f"""
        import multiprocessing, warnings
        warnings.simplefilter("ignore", DeprecationWarning)  # Of forking a process with threads.
        graph = complete(9)
        def share(index):
            try:
                return graph.count(shard=(index, 2)).total + complete(3).count().total
            except RuntimeError as error:
                return "'spawn'" in str(error)
        if __name__ == "__main__":
            before = graph.count().total
            with multiprocessing.get_context({method!r}).Pool(2) as pool:
                print(before, sum(pool.map(share, range(2))), graph.count().total)
    """)
    is_refused = method == "fork" and len(cycle_enum.backends()) > 2
    assert printed == ["125664", "2" if is_refused else "125674", "125664"]


def test_exit_in_the_middle_of_everything(run):
    assert run("""
        import atexit, threading
        atexit.register(lambda: print(complete(3).count().total))
        graph = complete(60)
        graph.cycle = graph
        batches = graph.cycle_batches(5)
        next(batches)
        started = threading.Event()
        search = lambda: graph.count(progress=lambda done: started.set())
        threading.Thread(target=search, daemon=True).start()
        started.wait()
    """) == ["5"]


def test_no_other_package_is_loaded(run):
    assert run("""
        table = complete(3).cycles()
        repr(table), table.to_dict()
        print(len(table), *{"numpy", "pandas", "pyarrow", "polars", "scipy"} & set(sys.modules))
    """) == ["12"]


def test_the_callers_number_of_openmp_threads_stays(run):
    assert run("""
        import ctypes
        openmp = ctypes.CDLL("libgomp.so.1")
        openmp.omp_set_num_threads(5)
        cycle_enum.configure(threads=3)
        print(complete(8).count().total, openmp.omp_get_max_threads())
        try:
            cycle_enum.configure(threads=1)
        except RuntimeError as error:
            print("before" in str(error))
    """) == ["16064", "5", "True"]


@pytest.mark.parametrize("package", ["numpy", "torch"])
def test_beside_the_threads_of(run, package):
    pytest.importorskip(package)
    assert run(f"""
        import {package} as arrays
        from concurrent.futures import ThreadPoolExecutor
        def multiply(_): return int((arrays.ones((300, 300)) @ arrays.ones((300, 300)))[0, 0])
        edges = arrays.asarray([(u, v) for u in range(8) for v in range(8)])
        with ThreadPoolExecutor(1) as thread:
            products = thread.map(multiply, range(20))
            totals = {{Graph(edges).count().total + multiply(0) for _ in range(5)}}
            print(*totals, *set(products))
    """) == ["16364", "300"]
