// Numbers the events: by time and, unless their rows order them, tied ones by descending source.
//
// Most files are in the order of time, and most ties are among a few rows. Those take no radix sort
// and no memory but the timeline's own.
#include <cycle_enum/graph/building/steps.hpp>
#include <cycle_enum/graph/check.hpp>
#include <cycle_enum/parallel/bisect.hpp>
#include <cycle_enum/parallel/compact.hpp>
#include <cycle_enum/parallel/instantiate.hpp>
#include <cycle_enum/parallel/radix_sort.hpp>

#include <bit>
#include <limits>

namespace cycle_enum::detail::building {

/// One thread sorts so many rows of one time sooner than they pass through a radix sort.
constexpr Index few_tied_rows = 32;

/// The timeline's columns while they are written.
template <class Exec>
struct Columns {
  ArrayOn<Exec, Vertex> sources;
  ArrayOn<Exec, Vertex> targets;
  ArrayOn<Exec, Time> times;
  ArrayOn<Exec, Index> rows;

  Columns(const Exec& exec, std::size_t size)
      : sources(graph_array<Vertex>(exec, "sources", size)),
        targets(graph_array<Vertex>(exec, "targets", size)),
        times(graph_array<Time>(exec, "times", size)),
        rows(graph_array<Index>(exec, "rows", size)) {}

  [[nodiscard]] Columns first(Index count) const {
    Columns part = *this;
    part.sources = first_of(sources, count);
    part.targets = first_of(targets, count);
    part.times = first_of(times, count);
    part.rows = first_of(rows, count);
    return part;
  }

  KOKKOS_FUNCTION void set(std::int64_t event, Vertex source, Vertex target, Index row) const {
    sources(event) = source;
    targets(event) = target;
    rows(event) = row;
  }
};

/// Carries all of a row, because fetching a part afterwards would miss the cache each time. Its
/// time counts from the earliest, without a sign: two can be further apart than a Time can hold.
template <class Offset>
struct TimedRow {
  Offset time;
  Vertex source;
  Vertex target;
  Index row;
};

struct ByTime {
  template <class Offset>
  KOKKOS_FUNCTION Offset operator()(const TimedRow<Offset>& row) const {
    return row.time;
  }
};

struct ByDescendingSource {
  Vertex last;
  template <class Offset>
  KOKKOS_FUNCTION std::uint32_t operator()(const TimedRow<Offset>& row) const {
    return last - row.source;
  }
};

struct TimeSpan {
  Duration earliest;
  /// Of the latest time's offset.
  int bits;
};

template <class Exec>
TimeSpan span_of(const Exec& exec, const ArrayOn<Exec, const Time>& times) {
  Kokkos::MinMaxScalar<Time> span{};
  Kokkos::parallel_reduce(
      "cycle_enum::graph::time_span", indices_below(exec, times.size()),
      KOKKOS_LAMBDA(std::int64_t i, Kokkos::MinMaxScalar<Time> & seen) {
        seen.min_val = Kokkos::min(seen.min_val, times(i));
        seen.max_val = Kokkos::max(seen.max_val, times(i));
      },
      Kokkos::MinMax<Time>(span));
  const auto earliest = static_cast<Duration>(span.min_val);
  return {earliest, static_cast<int>(std::bit_width(Duration(span.max_val) - earliest))};
}

/// These two leave out the self-loops.
template <class Exec>
Columns<Exec> copied(const Exec& exec, const EventColumns<Exec>& input) {
  const Columns<Exec> columns(exec, input.sources.size());
  return columns.first(compact(
      exec, input.sources.size(),
      KOKKOS_LAMBDA(std::int64_t i) { return input.sources(i) != input.targets(i); },
      KOKKOS_LAMBDA(Index event, Index i) {
        columns.set(event, input.sources(i), input.targets(i), i);
        columns.times(event) = input.times(i);
      }));
}

template <class Offset, class Exec>
Columns<Exec> sorted_by_time(const Exec& exec, const EventColumns<Exec>& input, TimeSpan span) {
  using Row = TimedRow<Offset>;
  auto rows = graph_array<Row>(exec, "timed_rows", input.sources.size());
  const Index count = compact(
      exec, rows.size(),
      KOKKOS_LAMBDA(std::int64_t i) { return input.sources(i) != input.targets(i); },
      KOKKOS_LAMBDA(Index position, Index i) {
        rows(position) = Row{static_cast<Offset>(Duration(input.times(i)) - span.earliest),
                             input.sources(i), input.targets(i), i};
      });
  rows = first_of(rows, count);
  auto spare = graph_array<Row>(exec, "spare", count);
  radix_sort(exec, rows, spare, span.bits, ByTime{});
  spare = {};
  const Columns<Exec> columns(exec, count);
  Kokkos::parallel_for(
      "cycle_enum::graph::number_events", indices_below(exec, count),
      KOKKOS_LAMBDA(std::int64_t event) {
        const Row row = rows(event);
        columns.set(event, row.source, row.target, row.row);
        columns.times(event) = static_cast<Time>(span.earliest + row.time);
      });
  return columns;
}

template <class Exec>
Columns<Exec> in_order_of_time(const Exec& exec, const EventColumns<Exec>& input) {
  const auto times = input.times;
  const std::size_t first_descent = find_first(
      exec, times.size(),
      KOKKOS_LAMBDA(std::int64_t i) { return i > 0 && times(i) < times(i - 1); });
  if (first_descent == times.size()) return copied(exec, input);
  const TimeSpan span = span_of(exec, times);
  return span.bits <= std::numeric_limits<std::uint32_t>::digits
             ? sorted_by_time<std::uint32_t>(exec, input, span)
             : sorted_by_time<Duration>(exec, input, span);
}

/// Whether more than a few events have the time of this one.
struct IsOneOfManyTies {
  const Time* times;
  Index count;

  KOKKOS_FUNCTION bool operator()(std::int64_t event) const {
    const auto i = static_cast<Index>(event);
    const Index first = i - gallop(Span{0, Kokkos::min(i, +few_tied_rows)},
                                   [&](Index back) { return times[i - 1 - back] == times[i]; });
    return count - first > few_tied_rows && times[first + few_tied_rows] == times[i];
  }
};

/// The thread of a time's first event sorts by insertion. Returns whether any time has too many.
template <class Exec>
bool order_few_ties(const Exec& exec, const Columns<Exec>& columns) {
  const auto count = static_cast<Index>(columns.times.size());
  const IsOneOfManyTies is_one_of_many{columns.times.data(), count};
  Index busy_times = 0;
  Kokkos::parallel_reduce(
      "cycle_enum::graph::order_few_ties", indices_below(exec, count),
      KOKKOS_LAMBDA(std::int64_t first, Index & busy) {
        const Time time = columns.times(first);
        if (first > 0 && columns.times(first - 1) == time) return;
        if (is_one_of_many(first)) {
          ++busy;
          return;
        }
        for (std::int64_t next = first + 1; next < count && columns.times(next) == time; ++next) {
          const Vertex source = columns.sources(next);
          const Vertex target = columns.targets(next);
          const Index row = columns.rows(next);
          std::int64_t at = next;
          for (; at > first && columns.sources(at - 1) < source; --at)
            columns.set(at, columns.sources(at - 1), columns.targets(at - 1), columns.rows(at - 1));
          columns.set(at, source, target, row);
        }
      },
      busy_times);
  return busy_times > 0;
}

template <class Exec>
void order_many_ties(const Exec& exec, const Columns<Exec>& columns, Vertex vertex_count) {
  using Row = TimedRow<Duration>;
  const auto count = static_cast<Index>(columns.times.size());
  const auto places = positions_where(exec, "cycle_enum::graph::tied_places", count,
                                      IsOneOfManyTies{columns.times.data(), count});
  const TimeSpan span = span_of(exec, columns.times);
  auto tied = graph_array<Row>(exec, "timed_rows", places.size());
  auto spare = graph_array<Row>(exec, "spare", places.size());
  Kokkos::parallel_for(
      "cycle_enum::graph::list_ties", indices_below(exec, places.size()),
      KOKKOS_LAMBDA(std::int64_t tie) {
        const Index i = places(tie);
        tied(tie) = Row{Duration(columns.times(i)) - span.earliest, columns.sources(i),
                        columns.targets(i), columns.rows(i)};
      });
  radix_sort(exec, tied, spare, bits_for(vertex_count), ByDescendingSource{vertex_count - 1});
  radix_sort(exec, tied, spare, span.bits, ByTime{});
  Kokkos::parallel_for(
      "cycle_enum::graph::order_ties", indices_below(exec, places.size()),
      KOKKOS_LAMBDA(std::int64_t tie) {
        columns.set(places(tie), tied(tie).source, tied(tie).target, tied(tie).row);
      });
}

template <class Exec>
void number_events(const Exec& exec, const EventColumns<Exec>& columns, Ties ties,
                   GraphArraysOn<Exec>& graph) {
  const Columns<Exec> events = in_order_of_time(exec, columns);
  if (ties == Ties::strict && order_few_ties(exec, events))
    order_many_ties(exec, events, graph.vertex_count);
  graph.loops = loops_among(exec, columns, columns.sources.size() - events.sources.size());
  graph.timeline.sources = events.sources;
  graph.timeline.targets = events.targets;
  graph.timeline.times = events.times;
  graph.timeline.rows = events.rows;
  graph.timeline.amounts =
      gathered(exec, "cycle_enum::graph::amounts", columns.amounts, events.rows);
  graph.timeline.kinds = gathered(exec, "cycle_enum::graph::kinds", columns.kinds, events.rows);
}

#define CYCLE_ENUM_INSTANTIATE(Exec) \
  template void number_events(const Exec&, const EventColumns<Exec>&, Ties, GraphArraysOn<Exec>&);
CYCLE_ENUM_FOR_EACH_SPACE(CYCLE_ENUM_INSTANTIATE)

}  // namespace cycle_enum::detail::building
