#include <cycle_enum/graph/subgraph.hpp>

#include <cycle_enum/graph/check.hpp>
#include <cycle_enum/graph/lists.hpp>
#include <cycle_enum/graph/rows.hpp>
#include <cycle_enum/parallel/buffer.hpp>
#include <cycle_enum/parallel/compact.hpp>
#include <cycle_enum/parallel/instantiate.hpp>
#include <cycle_enum/parallel/radix_sort.hpp>

#include <set>

namespace cycle_enum::detail {
namespace choosing {

constexpr const char* label = "cycle_enum::subgraph";

template <class Exec>
ArrayOn<Exec, Vertex> sorted_set(const Exec& exec, const std::vector<Vertex>& vertices) {
  if (vertices.empty()) return {};
  const std::set<Vertex> distinct(vertices.begin(), vertices.end());
  const std::vector<Vertex> sorted(distinct.begin(), distinct.end());
  const auto set = uninitialized_array<Vertex>(exec, label, sorted.size());
  upload(exec, sorted.data(), set.data(), set.size());
  exec.fence(label);
  return set;
}

/// Half of a pair: its kind or its vertex.
struct Half {
  int shift;
  KOKKOS_FUNCTION std::uint32_t operator()(std::uint64_t pair) const { return pair >> shift; }
};

template <class Exec>
GraphOn<Exec> without_vertices(const Exec& exec, const GraphOn<Exec>& graph, VertexSet excluded) {
  const auto tails = entry_rows(exec, graph.out().offsets, graph.edge_count());
  const auto heads = graph.out().neighbors;
  const auto edges = positions_where(
      exec, label, heads.size(),
      KOKKOS_LAMBDA(std::int64_t i) { return !excluded.has(tails(i)) && !excluded.has(heads(i)); });
  return graph_from_edges(exec, graph.vertex_count(), gathered(exec, label, tails, edges),
                          gathered(exec, label, heads, edges));
}

template <class Exec>
bool ties_are_in_row_order(const Exec& exec, const GraphOn<Exec>& graph) {
  const auto times = graph.timeline().times;
  const auto rows = graph.timeline().rows;
  return rows.size() == find_first(
                            exec, rows.size(), KOKKOS_LAMBDA(std::int64_t i) {
                              return i > 0 && times(i) == times(i - 1) && rows(i) < rows(i - 1);
                            });
}

/// The events that the query keeps: ascending, or in the order of their rows.
template <class Exec>
ArrayOn<Exec, Index> kept_events(const Exec& exec, const GraphOn<Exec>& graph, const Query& query,
                                 VertexSet excluded) {
  const auto sources = graph.timeline().sources;
  const auto targets = graph.timeline().targets;
  const auto amounts = graph.timeline().amounts;
  const double least = query.min_amount;
  const auto kept = positions_where(
      exec, label, sources.size(), KOKKOS_LAMBDA(std::int64_t i) {
        return !excluded.has(sources(i)) && !excluded.has(targets(i)) &&
               (least == 0 || amounts(i) >= least);
      });
  if (query.ties == Ties::strict) return kept;
  const auto rows = graph.timeline().rows;
  const auto by_row = uninitialized_array<Index>(exec, label, graph.row_count());
  Kokkos::deep_copy(exec, by_row, -1);
  Kokkos::parallel_for(
      label, indices_below(exec, kept.size()),
      KOKKOS_LAMBDA(std::int64_t i) { by_row(rows(kept(i))) = kept(i); });
  compact(
      exec, by_row.size(), KOKKOS_LAMBDA(std::int64_t row) { return by_row(row) >= 0; },
      KOKKOS_LAMBDA(Index position, Index row) { kept(position) = by_row(row); });
  return kept;
}

/// The pairs of a vertex and a kind that some event leaves. No other is on a cycle.
template <class Exec>
ArrayOn<Exec, std::uint64_t> pairs_of(const Exec& exec, Vertex vertex_count,
                                      const ArrayOn<Exec, Vertex>& sources,
                                      const ArrayOn<Exec, Index>& kinds) {
  auto pairs = uninitialized_array<std::uint64_t>(exec, label, sources.size());
  auto spare = uninitialized_array<std::uint64_t>(exec, label, sources.size());
  Index last_kind = 0;
  Kokkos::parallel_reduce(
      label, indices_below(exec, pairs.size()),
      KOKKOS_LAMBDA(std::int64_t i, Index & last) {
        pairs(i) = Origins::pair_of(sources(i), kinds(i));
        last = Kokkos::max(last, kinds(i));
      },
      Kokkos::Max<Index>(last_kind));
  radix_sort(exec, pairs, spare, bits_for(last_kind + std::int64_t{1}), Half{0});
  radix_sort(exec, pairs, spare, bits_for(vertex_count), Half{32});
  return gathered(exec, label, pairs,
                  positions_where(
                      exec, label, pairs.size(), KOKKOS_LAMBDA(std::int64_t i) {
                        return i == 0 || pairs(i) != pairs(i - 1);
                      }));
}

/// Gives the ends of some events, and the subgraph's `through`, the numbers of their pairs.
template <class Exec>
void split_by_kind(const Exec& exec, const ArrayOn<Exec, Vertex>& sources,
                   const ArrayOn<Exec, Vertex>& targets, const ArrayOn<Exec, Index>& kinds,
                   Subgraph<typename Exec::memory_space>& result) {
  result.pairs = pairs_of(exec, result.graph.vertex_count(), sources, kinds);
  const Origins origins = result.origins();
  Kokkos::parallel_for(
      label, indices_below(exec, sources.size()), KOKKOS_LAMBDA(std::int64_t i) {
        sources(i) = origins.part_of(sources(i), kinds(i));
        const Vertex target = origins.part_of(targets(i), kinds(i));
        // A graph leaves out a self-loop.
        targets(i) = target < 0 ? sources(i) : target;
      });
  const VertexSet through{result.through.data(), result.through.extent_int(0)};
  result.through = positions_where(
      exec, label, origins.pair_count,
      KOKKOS_LAMBDA(std::int64_t v) { return through.has(origins.of_vertex(Vertex(v))); });
}

}  // namespace choosing

template <class Exec>
Subgraph<typename Exec::memory_space> subgraph_for(const Exec& exec, const GraphOn<Exec>& graph,
                                                   const Query& query) {
  using namespace choosing;
  validate_columns(query, graph.has_amounts(), graph.has_kinds());
  Subgraph<typename Exec::memory_space> result{graph, sorted_set(exec, query.through)};
  if (query.exclude.empty() && query.min_amount == 0 && !query.same_kind &&
      (query.ties == Ties::strict || ties_are_in_row_order(exec, graph)))
    return result;

  const auto excluded_vertices = sorted_set(exec, query.exclude);
  const VertexSet excluded{excluded_vertices.data(), excluded_vertices.extent_int(0)};
  if (!graph.has_times()) return {without_vertices(exec, graph, excluded), result.through};

  const auto& whole = graph.timeline();
  const auto kept = kept_events(exec, graph, query, excluded);
  const auto sources = gathered(exec, label, whole.sources, kept);
  const auto targets = gathered(exec, label, whole.targets, kept);
  EventColumns<Exec> columns{sources, targets, gathered(exec, label, whole.times, kept)};
  if (query.amount_ratio) columns.amounts = gathered(exec, label, whole.amounts, kept);
  if (query.same_kind)
    split_by_kind(exec, sources, targets, gathered(exec, label, whole.kinds, kept), result);
  const Vertex vertices = query.same_kind ? result.pairs.extent_int(0) : graph.vertex_count();
  result.graph = GraphOn<Exec>(build_from_events(exec, vertices, columns, Ties::row_order));
  result.events = gathered(exec, label, kept, result.graph.timeline().rows);
  return result;
}

#define CYCLE_ENUM_INSTANTIATE(Exec)                                                    \
  template Subgraph<Exec::memory_space> subgraph_for(const Exec&, const GraphOn<Exec>&, \
                                                     const Query&);
CYCLE_ENUM_FOR_EACH_SPACE(CYCLE_ENUM_INSTANTIATE)

}  // namespace cycle_enum::detail
