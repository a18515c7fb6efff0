// A stretch of the timeline, with its vertices and edges numbered afresh, so that the sums of a
// pass take room for these alone.
#pragma once

#include <cycle_enum/kernels/starts/timed.hpp>

namespace cycle_enum::detail {

/// An event. Vertex 0 and edge 0 stand for those that are missing or banned: no path gets there.
struct alignas(16) Step {
  /// A pass in direction S goes from ends[S] to the other.
  Kokkos::Array<Index, 2> ends;
  Index edge;
  /// The edge that turns straight back, and below it four flags.
  Index reverse_and_flags;

  [[nodiscard]] KOKKOS_FUNCTION Index reverse() const { return reverse_and_flags >> 4; }
  /// Whether the pass's next event can follow this one: a *run* of tied events ends here.
  [[nodiscard]] KOKKOS_FUNCTION bool ends_run(int side) const {
    return (reverse_and_flags & 1 << side) != 0;
  }
  /// Whether an event of its run may leave where it arrives, and must not see it.
  [[nodiscard]] KOKKOS_FUNCTION bool waits(int side) const {
    return (reverse_and_flags & 4 << side) != 0;
  }
};

/// The two other edges of a triangle: [forward] comes before the edge that lists it.
using Triangle = Kokkos::Array<Index, 2>;

/// What a stretch has, or a team has room for. Vertex 0 and edge 0 count.
struct StretchSizes {
  Index vertices = 0;
  Index edges = 0;
  Index triangles = 0;
  /// The events whose paths a pass must keep at one time.
  Index history = 0;

  [[nodiscard]] KOKKOS_FUNCTION bool fit(const StretchSizes& room) const {
    return vertices <= room.vertices && edges <= room.edges && triangles <= room.triangles &&
           history <= room.history;
  }
};

/// A team's memory for so many events of a graph.
struct StretchSpace {
  /// Of a hash table. An edge's key is its two ends, and a vertex's is that of a loop on it.
  struct Entry {
    std::uint64_t key;
    Index number;
  };

  Carved<StretchSizes> sizes;
  Carved<Step> steps;
  Carved<Step> edges;
  Carved<Entry> table;
  /// For triangles: each vertex's edges on both sides, and the graph's names of the vertices.
  Kokkos::Array<Carved<Index>, 2> offsets;
  Kokkos::Array<Carved<Index>, 2> lists;
  Carved<Vertex> names;
  Carved<Index> triangle_offsets;
  Carved<Triangle> triangles;

  StretchSpace() = default;
  KOKKOS_FUNCTION StretchSpace(Carver& carver, Index events, const StretchSizes& graph,
                               const StretchSizes& room)
      : sizes(carver.take<StretchSizes>(1)),
        steps(carver.take<Step>(events)),
        edges(carver.take<Step>(Kokkos::min(events, graph.edges) + 1)),
        table(carver.take<Entry>(entries_for(events, graph))),
        offsets{carver.take<Index>(room.vertices + 1), carver.take<Index>(room.vertices + 1)},
        lists{carver.take<Index>(room.edges), carver.take<Index>(room.edges)},
        names(carver.take<Vertex>(Kokkos::min(2 * events, graph.vertices) + 1)),
        triangle_offsets(carver.take<Index>(room.edges + 1)),
        triangles(carver.take<Triangle>(room.triangles)) {}

  static KOKKOS_FUNCTION Index entries_for(Index events, const StretchSizes& graph) {
    return 2 * (Kokkos::min(2 * events, graph.vertices) + Kokkos::min(events, graph.edges));
  }
};

template <class Team>
class Stretch {
 public:
  const Span events;

  /// `graph` has the graph's numbers of vertices and edges.
  KOKKOS_FUNCTION Stretch(const Team& team, const TimedRule& rule, const StretchSpace& space,
                          const StretchSizes& graph, Span span)
      : events(span),
        team_(team),
        rule_(rule),
        space_(space),
        entries_(StretchSpace::entries_for(span.size(), graph)) {
    team.once([&] { *space.sizes = {1, 1, 0, 1}; });
    team.for_each(entries_, [&](Index i) { space.table[i] = {}; });
    team.for_each(span.size(), [&](Index i) { number(i); });
    team.for_each(sizes().edges, [&](Index edge) { describe(edge); });
    team.for_each(span.size(), [&](Index i) {
      Step step = space.edges[space.table[space.steps[i].edge].number];
      step.reverse_and_flags |= flags_of(span.begin + i);
      space.steps[i] = step;
    });
  }

  [[nodiscard]] KOKKOS_FUNCTION StretchSizes sizes() const { return *space_.sizes; }
  KOKKOS_FUNCTION Step operator[](Index event) const { return space_.steps[event - events.begin]; }

  /// Lists the triangles, if there is room, and counts them in any case. The vertices and edges
  /// must fit.
  KOKKOS_FUNCTION void find_triangles() const {
    const auto [vertices, edges, triangles, history] = team_.read(sizes());
    for (const int side : {forward, backward}) {
      team_.group_by(
          edges, space_.offsets[side].first(vertices + 1),
          [&](Index edge) { return space_.edges[edge].ends[side]; },
          [&](Index edge, Index at) { space_.lists[side][at] = edge; });
    }
    const Carved<Index> offsets = space_.triangle_offsets;
    const Index count = edges;
    team_.for_each(count, [&](Index edge) {
      offsets[edge] = 0;
      for_each_triangle(edge, [&](Triangle /*triangle*/) { ++offsets[edge]; });
    });
    const auto size_of = [&](Index edge) { return offsets[edge]; };
    const auto total = Index(Kokkos::min<std::int64_t>(team_.sum(count, size_of), infinite / 2));
    team_.once([&] { offsets[count] = space_.sizes->triangles = total; });
    if (std::size_t(total) > space_.triangles.size()) return;
    team_.scan(count, size_of, [&](Index edge, Index sum) { offsets[edge] = sum; });
    team_.for_each(count, [&](Index edge) {
      Index at = offsets[edge];
      for_each_triangle(edge, [&](Triangle triangle) { space_.triangles[at++] = triangle; });
    });
  }

  [[nodiscard]] KOKKOS_FUNCTION Carved<Triangle> triangles_on(Index edge) const {
    return space_.triangles.first(space_.triangle_offsets[edge + 1])
        .from(space_.triangle_offsets[edge]);
  }

 private:
  /// In a longer run, all events wait.
  static constexpr Index longest_read_run = 64;

  static KOKKOS_FUNCTION std::uint64_t key_of(Vertex tail, Vertex head) {
    return std::uint64_t(tail + 1) << 32 | std::uint32_t(head);
  }
  /// The first place that `is_it`, of those where a key may be.
  template <class IsIt>
  [[nodiscard]] KOKKOS_FUNCTION Index probe(std::uint64_t key, const IsIt& is_it) const {
    auto at = Index((key * 0x9e3779b97f4a7c15 >> 32) * entries_ >> 32);
    while (!is_it(space_.table[at].key)) at = at + 1 == entries_ ? 0 : at + 1;
    return at;
  }
  /// Or 0.
  [[nodiscard]] KOKKOS_FUNCTION Index number_of(Vertex tail, Vertex head) const {
    const std::uint64_t key = key_of(tail, head);
    return space_.table[probe(key, [&](std::uint64_t held) { return held == key || held == 0; })]
        .number;
  }
  /// Returns the key's place. If it is new, its number is what `admit` returns.
  template <class Admit>
  // NOLINTNEXTLINE(modernize-use-nodiscard): a vertex's place is not needed.
  KOKKOS_FUNCTION Index insert(std::uint64_t key, const Admit& admit) const {
    std::uint64_t held = 0;
    const Index at = probe(key, [&](std::uint64_t& place) {
      held = Team::claim(place, key);
      return held == key || held == 0;
    });
    if (held == 0) space_.table[at].number = admit();
    return at;
  }

  /// Until the edges are described, they have the graph's vertices, and a step has its edge's
  /// place.
  KOKKOS_FUNCTION void number(Index i) const {
    const Vertex tail = rule_.events.sources[events.begin + i];
    const Vertex head = rule_.events.targets[events.begin + i];
    space_.steps[i].edge = insert(key_of(tail, head), [&] {
      if (rule_.banned.has(tail) || rule_.banned.has(head)) return 0;
      for (const Vertex vertex : {tail, head}) {
        insert(key_of(vertex, vertex), [&] {
          const Index number = Team::add(space_.sizes->vertices, 1);
          space_.names[number] = vertex;
          return number;
        });
      }
      const Index edge = Team::add(space_.sizes->edges, 1);
      space_.edges[edge].ends = {tail, head};
      return edge;
    });
  }

  KOKKOS_FUNCTION void describe(Index edge) const {
    Step& step = space_.edges[edge];
    const Vertex tail = step.ends[forward];
    const Vertex head = step.ends[backward];
    step = edge == 0 ? Step{}
                     : Step{{number_of(tail, tail), number_of(head, head)},
                            edge,
                            number_of(head, tail) << 4};
  }

  /// Also notes the longest run.
  [[nodiscard]] KOKKOS_FUNCTION Index flags_of(Index event) const {
    const Span run{Kokkos::max(rule_.follow.end_of_predecessors(event), events.begin),
                   Kokkos::min(rule_.follow.first_successor(event), events.end)};
    if (event == run.begin && run.size() > 1) Team::raise(space_.sizes->history, run.size());
    const Vertex* sources = rule_.events.sources;
    const Vertex* targets = rule_.events.targets;
    Index flags =
        (event + 1 == run.end ? 1 << forward : 0) | (event == run.begin ? 1 << backward : 0);
    if (run.size() > longest_read_run) return flags | 4 << forward | 4 << backward;
    for (Index other = run.begin; other < run.end; ++other) {
      flags |= (sources[other] == targets[event] ? 4 << forward : 0) |
               (targets[other] == sources[event] ? 4 << backward : 0);
    }
    return flags;
  }

  template <class Visit>
  KOKKOS_FUNCTION void for_each_triangle(Index edge, const Visit& visit) const {
    if (edge == 0) return;
    const Step step = space_.edges[edge];
    const auto list_of = [&](int side) {
      const Index vertex = step.ends[1 - side];
      return Span{space_.offsets[side][vertex], space_.offsets[side][vertex + 1]};
    };
    // The edges out of its head, or those into its tail.
    const int side = list_of(forward).size() < list_of(backward).size() ? forward : backward;
    const Vertex end = space_.names[step.ends[side]];
    for (auto [at, stop] = list_of(side); at < stop; ++at) {
      const Index listed = space_.lists[side][at];
      const Vertex third = space_.names[space_.edges[listed].ends[1 - side]];
      if (third == end) continue;
      const Index other = side == forward ? number_of(third, end) : number_of(end, third);
      if (other != 0) visit(side == forward ? Triangle{other, listed} : Triangle{listed, other});
    }
  }

  const Team& team_;
  const TimedRule& rule_;
  const StretchSpace& space_;
  Index entries_;
};

}  // namespace cycle_enum::detail
