#include <cycle_enum/update/fill.hpp>

#include <cycle_enum/graph/lists.hpp>
#include <cycle_enum/parallel/compact.hpp>
#include <cycle_enum/parallel/instantiate.hpp>
#include <cycle_enum/parallel/radix_sort.hpp>

namespace cycle_enum::detail {
namespace filling {

/// An arc that has the time of the one before or after it in its list.
struct TiedArc {
  Vertex neighbor;
  /// The position of the first arc of that time.
  Index run;
};

struct ByField {
  bool by_run;
  KOKKOS_FUNCTION std::uint32_t operator()(const TiedArc& arc) const {
    return by_run ? arc.run : arc.neighbor;
  }
};

/// A graph leaves the events of one list and time in any order, and a store has them by neighbour.
/// Of equal ones, the first gets all the copies.
template <class Exec>
void order_ties(const Exec& exec, const GraphOn<Exec>& graph, int side, StoredArc* arcs) {
  const EventLists events(graph);
  const Index count = graph.event_count();
  const Incidence* entries = events.entries[side];
  const Vertex* owners = side == forward ? events.sources : events.targets;
  auto tied = uninitialized_array<TiedArc>(exec, "cycle_enum::update::ties", count);
  const auto runs = uninitialized_array<Index>(exec, "cycle_enum::update::runs", count);
  Kokkos::parallel_for(
      "cycle_enum::update::find_ties", indices_below(exec, count), KOKKOS_LAMBDA(std::int64_t i) {
        runs(i) = Index(i) - gallop({0, Index(i)}, [&](Index back) {
                    const auto j = i - 1 - back;
                    return arcs[j].time == arcs[i].time &&
                           owners[entries[j].event] == owners[entries[i].event];
                  });
      });
  const auto places = uninitialized_array<Index>(exec, "cycle_enum::update::tied_places", count);
  const Index ties = compact(
      exec, count,
      KOKKOS_LAMBDA(std::int64_t i) { return runs(i) != i || (i + 1 < count && runs(i + 1) == i); },
      KOKKOS_LAMBDA(Index tie, Index i) {
        tied(tie) = {arcs[i].neighbor, runs(i)};
        places(tie) = i;
      });
  tied = Kokkos::subview(tied, Kokkos::make_pair(0, ties));
  auto spare = uninitialized_array<TiedArc>(exec, "cycle_enum::update::ties", ties);
  radix_sort(exec, tied, spare, bits_for(graph.vertex_count()), ByField{false});
  radix_sort(exec, tied, spare, bits_for(count), ByField{true});
  Kokkos::parallel_for(
      "cycle_enum::update::order_ties", indices_below(exec, ties),
      KOKKOS_LAMBDA(std::int64_t index) {
        const auto tie = static_cast<Index>(index);
        const auto is_equal = [&](Index other) {
          return tied(other).run == tied(tie).run && tied(other).neighbor == tied(tie).neighbor;
        };
        StoredArc& arc = arcs[places(tie)];
        arc.neighbor = tied(tie).neighbor;
        arc.copies = tie > 0 && is_equal(tie - 1) ? 0 : gallop({tie, ties}, is_equal) - tie;
      });
}

template <class Exec>
void fill_side(const Exec& exec, const GraphOn<Exec>& graph, bool timed, int side,
               StoreView store) {
  const EventLists events(graph);
  const Index count = timed ? graph.event_count() : graph.edge_count();
  const Index* offsets = timed ? events.offsets[side] : events.edges.offsets[side];
  const Incidence* entries = events.entries[side];
  const Vertex* neighbors = events.edges.entries[side];
  const Time* times = graph.timeline().times.data();
  const Index first = side * count;
  Kokkos::parallel_for(
      "cycle_enum::update::fill_lists", indices_below(exec, graph.vertex_count()),
      KOKKOS_LAMBDA(std::int64_t v) {
        store.lists[list_at(Vertex(v), side)] = {first + offsets[v], first + offsets[v + 1]};
      });
  Kokkos::parallel_for(
      "cycle_enum::update::fill_pool", indices_below(exec, count), KOKKOS_LAMBDA(std::int64_t i) {
        store.pool[first + i] = timed ? StoredArc{times[entries[i].event], entries[i].neighbor, 1}
                                      : StoredArc{0, neighbors[i], 1};
      });
  if (timed) order_ties(exec, graph, side, store.pool + first);
}

}  // namespace filling

template <class Exec>
void fill_store(const Exec& exec, const GraphOn<Exec>& graph, bool timed, StoreView store) {
  for (const int side : {forward, backward}) filling::fill_side(exec, graph, timed, side, store);
}

#define CYCLE_ENUM_INSTANTIATE(Exec) \
  template void fill_store(const Exec&, const GraphOn<Exec>&, bool, StoreView);
CYCLE_ENUM_FOR_EACH_SPACE(CYCLE_ENUM_INSTANTIATE)

}  // namespace cycle_enum::detail
