// The questions of count.hpp and list.hpp, put to the engine.
#include <cycle_enum/count.hpp>

#include <cycle_enum/graph/instantiate.hpp>
#include <cycle_enum/kernels/graph_search.hpp>
#include <cycle_enum/kernels/records.hpp>
#include <cycle_enum/kernels/selection.hpp>
#include <cycle_enum/list.hpp>

namespace cycle_enum {
namespace detail {
namespace {

template <class Exec>
using GraphOn = Graph<typename Exec::memory_space>;

/// `bundled` lists a temporal vertex cycle once for each start, whatever its choices of events.
template <class Exec>
bool list(const Exec& exec, const GraphOn<Exec>& graph, const Query& query, bool bundled,
          const BatchConsumer<typename Exec::memory_space>& consume) {
  Engine<Exec> engine(exec, query);
  GraphSearch<Exec> search(exec, engine, graph, query);
  Selection<Exec> selection(graph, query, search.through());
  const Goal goal = bundled && query.mode == Mode::temporal ? Goal::bundled_cycles : Goal::cycles;
  return search.list(goal, [&](const auto& batch) {
    const auto selected = selection.select(exec, batch);
    return selected.size() == 0 || consume(selected);
  });
}

template <class Space>
struct CountListed {
  CycleBatch<Space> batch;
  Bins bins;

  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    bins.add(static_cast<int>(i / 64), batch[static_cast<Index>(i)].length(), {1});
  }
};

/// Whether a start is a vertex cycle's first shows only on the whole cycle, so these are visited.
template <class Exec>
Histogram count_distinct(const Exec& exec, const GraphOn<Exec>& graph, const Query& query) {
  Histogram histogram;
  BinStorage<Exec> bins;
  histogram.complete = list(exec, graph, query, true, [&](const auto& batch) {
    const Index longest =
        std::min({query.max_length, graph.vertex_count(), Index(batch.words.size())});
    Kokkos::parallel_for(
        "cycle_enum::count_distinct", indices_below(exec, batch.size()),
        CountListed<typename Exec::memory_space>{batch, bins.open(exec, 64, longest)});
    bins.close(exec, Task{}, histogram);
    return true;
  });
  return histogram;
}

template <class Space>
struct CreditListed {
  CycleBatch<Space> batch;
  StaticRule edges;
  bool per_edge;
  bool weighted;
  const int* lengths;
  Kokkos::View<Count**, Kokkos::LayoutRight, Space> counts;

  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    const Cycle cycle = batch[static_cast<Index>(i)];
    const Tally weight = weighted ? load_weight(&batch.words(batch.positions(i))) : Tally{1};
    const Index column =
        bisect({0, counts.extent_int(1)}, [&](Index c) { return lengths[c] < cycle.length(); });
    for (int hop = 0; hop < cycle.length(); ++hop) {
      const Vertex tail = cycle.vertex(hop);
      const Vertex head = cycle.vertex(hop + 1 < cycle.length() ? hop + 1 : 0);
      Count& count = counts(per_edge ? edges.edge_between(tail, head) : tail, column);
      // No share can wrap, since the total did not.
      auto* words = reinterpret_cast<std::uint64_t*>(&count);
      atomic_add_wide(words[0], words[1], weight);
    }
  }
};

/// Whether a count for each row, with its shortcuts, is cheaper than visiting the cycles.
bool pays_to_count_rows(const Query& query, const Histogram& histogram, std::size_t rows) {
  constexpr double hops_for_one_count = 1 << 16;
  double hops = 0;
  for (const auto& [length, cycles] : histogram.by_length)
    hops += length * static_cast<double>(cycles);
  return query.mode == Mode::simple && query.algorithm == Algorithm::automatic &&
         query.through.empty() && query.shard.count == 1 &&
         hops > hops_for_one_count * static_cast<double>(rows);
}

template <class Exec, class Space>
void count_each_row(const Exec& exec, const Graph<Space>& graph, Query query, bool per_edge,
                    LocalCounts<Space>& result) {
  const auto offsets = to_host(exec, graph.out().offsets);
  const auto heads = to_host(exec, graph.out().neighbors);
  const auto rows = result.counts.extent_int(0);
  Index row = 0;
  if (query.progress) {
    query.progress = [&row, rows, hook = query.progress](double /*done*/) {
      return hook(double(row) / rows);
    };
  }
  Engine<Exec> engine(exec, query);
  GraphSearch<Exec> search(exec, engine, graph, query);
  std::vector<Count> counts;
  for (Vertex tail = 0; row < rows && result.histogram.complete; ++row) {
    while (per_edge && offsets[tail + 1] <= row) ++tail;
    const Histogram share =
        per_edge ? search.count_on(tail, heads[row]) : search.count_on(row, row);
    for (const int length : result.lengths) counts.push_back(share[length]);
    result.histogram.complete = share.complete;
  }
  Kokkos::deep_copy(exec, Unmanaged<Count, Space>(result.counts.data(), counts.size()),
                    Unmanaged<const Count, Kokkos::HostSpace>(counts.data(), counts.size()));
  exec.fence("cycle_enum::local_counts");
}

template <class Exec>
auto count_locally(const Exec& exec, const GraphOn<Exec>& graph, const Query& query,
                   bool per_edge) {
  static_assert(std::endian::native == std::endian::little);
  using Space = typename Exec::memory_space;
  Query quick = query;
  if (query.progress) quick.progress = [&](double /*done*/) { return query.progress(0); };
  LocalCounts<Space> result{count(exec, graph, quick), {}, {}};
  for (const auto& [length, cycles] : result.histogram.by_length) result.lengths.push_back(length);
  result.counts = decltype(result.counts)(Kokkos::view_alloc(exec, "cycle_enum::local_counts"),
                                          per_edge ? graph.edge_count() : graph.vertex_count(),
                                          result.lengths.size());
  if (!result.histogram.complete || result.lengths.empty()) return result;
  if (pays_to_count_rows(query, result.histogram, result.counts.extent(0))) {
    count_each_row(exec, graph, query, per_edge, result);
    return result;
  }
  const auto lengths =
      readable_on(exec, "cycle_enum::lengths", std::span<const int>(result.lengths));
  const bool weighted = query.mode == Mode::temporal && !query.distinct;
  result.histogram.complete = list(exec, graph, query, true, [&](const auto& batch) {
    Kokkos::parallel_for("cycle_enum::credit_cycles", indices_below(exec, batch.size()),
                         CreditListed<Space>{batch, StaticRule(graph), per_edge, weighted,
                                             lengths.data(), result.counts});
    return true;
  });
  exec.fence("cycle_enum::local_counts");
  return result;
}

}  // namespace
}  // namespace detail

template <class Exec>
Histogram count(const Exec& exec, const Graph<typename Exec::memory_space>& graph,
                const Query& query) {
  validate(query, graph.vertex_count(), graph.has_times());
  const Kokkos::Profiling::ScopedRegion region("cycle_enum::count");
  if (query.distinct && query.mode != Mode::simple)
    return detail::count_distinct(exec, graph, query);
  detail::Engine<Exec> engine(exec, query);
  return detail::GraphSearch<Exec>(exec, engine, graph, query).count();
}

template <class Exec>
LocalCounts<typename Exec::memory_space> count_per_vertex(
    const Exec& exec, const Graph<typename Exec::memory_space>& graph, const Query& query) {
  return detail::count_locally(exec, graph, query, false);
}

template <class Exec>
LocalCounts<typename Exec::memory_space> count_per_edge(
    const Exec& exec, const Graph<typename Exec::memory_space>& graph, const Query& query) {
  return detail::count_locally(exec, graph, query, true);
}

template <class Exec>
bool for_each_batch(const Exec& exec, const Graph<typename Exec::memory_space>& graph,
                    const Query& query, const BatchConsumer<typename Exec::memory_space>& consume) {
  validate(query, graph.vertex_count(), graph.has_times());
  const Kokkos::Profiling::ScopedRegion region("cycle_enum::list");
  return detail::list(exec, graph, query, query.distinct, consume);
}

#define CYCLE_ENUM_INSTANTIATE(Exec)                                                    \
  template Histogram count(const Exec&, const detail::GraphOn<Exec>&, const Query&);    \
  template LocalCounts<Exec::memory_space> count_per_vertex(                            \
      const Exec&, const detail::GraphOn<Exec>&, const Query&);                         \
  template LocalCounts<Exec::memory_space> count_per_edge(                              \
      const Exec&, const detail::GraphOn<Exec>&, const Query&);                         \
  template bool for_each_batch(const Exec&, const detail::GraphOn<Exec>&, const Query&, \
                               const BatchConsumer<Exec::memory_space>&);
CYCLE_ENUM_FOR_EACH_SPACE(CYCLE_ENUM_INSTANTIATE)

}  // namespace cycle_enum
