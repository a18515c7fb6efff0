// A batch of changes to a graph, and what it does to the histogram.
#pragma once

#include <cycle_enum/histogram.hpp>
#include <cycle_enum/query.hpp>
#include <cycle_enum/system/interruption.hpp>
#include <cycle_enum/types.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <functional>
#include <span>
#include <stdexcept>
#include <string>
#include <tuple>
#include <vector>

namespace cycle_enum {

/// Deletions apply first. Each removes the oldest event that equals it, in amount and kind too. In
/// simple mode times are ignored, and it removes all that do: without amounts and kinds, the edge.
/// Insertions become the last rows, and may name new vertices. Self-loops are left out, unless the
/// query's `min_length` is 1.
struct Changes {
  std::vector<Event> deletions = {};
  std::vector<Event> insertions = {};
  /// Asks for the cycles that the deletions break and those that the insertions then make, where
  /// otherwise only the difference is given. A batch that is recounted then takes two counts.
  bool itemize = false;
};

/// Receives a cycle as its hops, on the host. In simple mode they have no time or amount, and a
/// kind only under `same_kind`.
using CreatedCycle = std::function<void(std::span<const Event>)>;

/// Whether one vertex sorts before another, for the time-window tie rule. Empty: by number.
using VertexOrder = std::function<bool(Vertex, Vertex)>;

/// The new histogram is the old one, less `lost`, plus `gained`. No length is in both, unless the
/// batch is itemized.
struct HistogramChange {
  Histogram lost;
  Histogram gained;
};

/// Refuses a batch that deletes what is absent. Nothing was changed.
struct AbsentDeletion : std::invalid_argument {
  explicit AbsentDeletion(std::size_t deletion)
      : std::invalid_argument("a deletion names an edge or event that the graph does not have"),
        position(deletion) {}

  /// Its place in Changes::deletions.
  std::size_t position;
};

/// Refuses a batch that shows a given histogram not to be the graph's. Nothing was changed.
struct ForeignHistogram : std::invalid_argument {
  using std::invalid_argument::invalid_argument;
};

namespace detail {

inline void check_ends(const Event& change) {
  if (std::min(change.source, change.target) < 0 ||
      std::max(change.source, change.target) >= max_vertices)
    throw std::invalid_argument("cycle_enum: a change names a vertex number out of range");
}

inline void check_amount_and_kind(const Event& event) {
  if (!std::isfinite(event.amount) || event.amount < 0 || event.kind < 0) {
    throw std::invalid_argument(
        "cycle_enum: an event's amount must be finite, and neither it nor its kind negative");
  }
}

inline auto fields_of(const Event& event) {
  return std::tuple(event.source, event.target, event.time, event.amount, event.kind);
}

/// What simple mode sees of some rows, sorted.
inline std::vector<Event> without_times_and_repeats(std::vector<Event> events) {
  for (Event& event : events) event.time = 0;
  const auto less = [](const Event& a, const Event& b) { return fields_of(a) < fields_of(b); };
  std::size_t steps = 0;
  std::sort(events.begin(), events.end(), interruptible(less, steps));
  events.erase(std::unique(events.begin(), events.end()), events.end());
  return events;
}

/// Throws ForeignHistogram unless such a query on such a graph may have given `histogram`.
inline void check_belongs(const Histogram& histogram, const Query& query, Vertex vertex_count) {
  if (!histogram.complete) throw ForeignHistogram("the histogram is only a lower bound");
  for (const auto& [length, cycles] : histogram.by_length) {
    if (length < query.min_length || length > std::min(query.max_length, vertex_count)) {
      throw ForeignHistogram("the histogram has cycles of length " + std::to_string(length) +
                             ", which this graph and these length bounds rule out");
    }
  }
}

/// The histogram without cycles that were part of it, and with others.
inline Histogram replaced(const Histogram& histogram, const Histogram& old,
                          const Histogram& fresh) {
  if (!excess(old, histogram).by_length.empty()) {
    throw ForeignHistogram("the histogram has fewer cycles than the graph");
  }
  Histogram result = excess(histogram, old);
  result += fresh;
  [[maybe_unused]] const Count throws_on_overflow = result.total();
  return result;
}

}  // namespace detail
}  // namespace cycle_enum
