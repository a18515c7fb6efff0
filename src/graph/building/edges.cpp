// The distinct edges from either end, and the self-loops.
#include <cycle_enum/graph/building/steps.hpp>
#include <cycle_enum/graph/check.hpp>
#include <cycle_enum/graph/rows.hpp>
#include <cycle_enum/parallel/compact.hpp>
#include <cycle_enum/parallel/instantiate.hpp>
#include <cycle_enum/parallel/radix_sort.hpp>

namespace cycle_enum::detail::building {

struct ByBothEnds {
  int vertex_bits;
  KOKKOS_FUNCTION std::uint64_t operator()(const Arc& arc) const {
    return (static_cast<std::uint64_t>(arc.source) << vertex_bits) |
           static_cast<std::uint64_t>(arc.target);
  }
};

template <class Exec>
ArrayOn<Exec, Loop> loops_among(const Exec& exec, const EventColumns<Exec>& rows,
                                std::size_t count) {
  if (count == 0) return {};
  const auto loops = graph_array<Loop>(exec, "loops", count);
  compact(
      exec, rows.sources.size(),
      KOKKOS_LAMBDA(std::int64_t i) { return rows.sources(i) == rows.targets(i); },
      KOKKOS_LAMBDA(Index position, Index i) {
        loops(position) = {rows.sources(i), i, rows.times.size() > 0 ? rows.times(i) : 0,
                           rows.amounts.size() > 0 ? rows.amounts(i) : 0,
                           rows.kinds.size() > 0 ? rows.kinds(i) : 0};
      });
  return loops;
}

template <class Exec>
void build_adjacencies(const Exec& exec, ArrayOn<Exec, Arc> arcs, ArrayOn<Exec, Arc> spare,
                       GraphArraysOn<Exec>& graph) {
  const Vertex vertices = graph.vertex_count;
  const auto targets = graph_array<Vertex>(exec, "out_neighbors", arcs.size());
  Kokkos::parallel_for(
      "cycle_enum::graph::out_neighbors", indices_below(exec, arcs.size()),
      KOKKOS_LAMBDA(std::int64_t i) { targets(i) = arcs(i).target; });
  graph.out = {row_offsets(exec, "cycle_enum::graph::out_offsets", vertices, arcs, BySource{}),
               targets};

  radix_sort(exec, arcs, spare, bits_for(vertices), ByTarget{});
  const auto sources = graph_array<Vertex>(exec, "in_neighbors", arcs.size());
  Kokkos::parallel_for(
      "cycle_enum::graph::in_neighbors", indices_below(exec, arcs.size()),
      KOKKOS_LAMBDA(std::int64_t i) { sources(i) = arcs(i).source; });
  graph.in = {row_offsets(exec, "cycle_enum::graph::in_offsets", vertices, arcs, ByTarget{}),
              sources};
}

template <class Exec>
GraphArraysOn<Exec> build_untimed(const Exec& exec, Vertex vertex_count,
                                  const ArrayOn<Exec, const Vertex>& sources,
                                  const ArrayOn<Exec, const Vertex>& targets) {
  auto arcs = graph_array<Arc>(exec, "arcs", sources.size());
  const Index arc_count = compact(
      exec, sources.size(), KOKKOS_LAMBDA(std::int64_t i) { return sources(i) != targets(i); },
      KOKKOS_LAMBDA(Index position, Index i) {
        arcs(position) = {sources(i), targets(i)};
      });
  arcs = first_of(arcs, arc_count);
  auto spare = graph_array<Arc>(exec, "spare", arc_count);

  const ByBothEnds key{bits_for(vertex_count)};
  // Compressed rows, and many files, are in order already.
  const std::size_t first_descent = find_first(
      exec, arc_count,
      KOKKOS_LAMBDA(std::int64_t i) { return i > 0 && key(arcs(i)) < key(arcs(i - 1)); });
  if (first_descent != arcs.size()) radix_sort(exec, arcs, spare, 2 * key.vertex_bits, key);
  const Index edge_count = compact(
      exec, arc_count, KOKKOS_LAMBDA(std::int64_t i) { return starts_edge(arcs, i); },
      KOKKOS_LAMBDA(Index position, Index i) { spare(position) = arcs(i); });

  GraphArraysOn<Exec> graph;
  graph.vertex_count = vertex_count;
  graph.loops = loops_among<Exec>(exec, {sources, targets, {}}, sources.size() - arc_count);
  build_adjacencies(exec, first_of(spare, edge_count), first_of(arcs, edge_count), graph);
  return graph;
}

#define CYCLE_ENUM_INSTANTIATE(Exec)                                                             \
  template ArrayOn<Exec, Loop> loops_among(const Exec&, const EventColumns<Exec>&, std::size_t); \
  template void build_adjacencies(const Exec&, ArrayOn<Exec, Arc>, ArrayOn<Exec, Arc>,           \
                                  GraphArraysOn<Exec>&);                                         \
  template GraphArraysOn<Exec> build_untimed(const Exec&, Vertex,                                \
                                             const ArrayOn<Exec, const Vertex>&,                 \
                                             const ArrayOn<Exec, const Vertex>&);
CYCLE_ENUM_FOR_EACH_SPACE(CYCLE_ENUM_INSTANTIATE)

}  // namespace cycle_enum::detail::building
