"""Count and list the cycles of a graph, from a DataFrame, a networkx graph or a file.

>>> import cycle_enum
>>> cycle_enum.Graph([("a", "b"), ("b", "a"), ("b", "c"), ("c", "a")]).count()
Histogram({2: 1, 3: 1})
"""

from ._estimates import Estimate, Estimates
from ._graph import Graph
from ._histogram import Histogram
from ._live_graph import LiveGraph
from ._question import Query
from ._runtime import backends, configure, native
from ._table import Table
from ._watch import Alerts, Watch

__all__ = [
    "Alerts",
    "Estimate",
    "Estimates",
    "Graph",
    "Histogram",
    "LiveGraph",
    "Query",
    "Table",
    "Watch",
    "backends",
    "configure",
]
__version__ = native.version
