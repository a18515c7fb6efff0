// Keeps a histogram equal to a recount under batches of changes, serially.
#pragma once

#include <cycle_enum/changes.hpp>
#include <cycle_enum/common/whole_count.hpp>
#include <cycle_enum/histogram.hpp>
#include <cycle_enum/query.hpp>
#include <cycle_enum/reference/graph.hpp>

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace cycle_enum::reference {

class Updater {
 public:
  /// Counts the graph, unless its histogram is `known`. Throws ForeignHistogram if that visibly is
  /// not the graph's, and std::invalid_argument for a query with shards.
  Updater(Vertex vertex_count, std::span<const Event> rows, const Query& query,
          std::optional<Histogram> known = std::nullopt, VertexOrder sorts_before = {});

  /// A batch that throws changes nothing. Nor does one that the progress hook cancels: its `lost`
  /// and `gained` are empty and marked incomplete.
  HistogramChange apply(const Changes& changes);

  [[nodiscard]] const Histogram& histogram() const { return whole_.histogram(); }
  /// The rows that are left, in the order in which they came. Self-loops come last, if they are
  /// cycles.
  [[nodiscard]] std::vector<Event> events() const;
  [[nodiscard]] Vertex vertex_count() const { return graph_.vertex_count(); }

 private:
  struct Row {
    Vertex source;
    Vertex target;
    Stamp stamp;
  };
  using Rows = std::vector<Row>;

  [[nodiscard]] Rows rows_to_delete(const std::vector<Event>& deletions) const;
  Rows rows_to_insert(const std::vector<Event>& insertions);
  /// Simple mode: the cycles that use at least one of these edges.
  [[nodiscard]] Histogram count_through(const Rows& changed) const;
  /// Timed modes: the cycles of the starts that a change at one of these sorted times can affect.
  [[nodiscard]] Histogram count_near(const std::vector<Time>& times) const;

  Graph graph_;
  detail::WholeCount whole_;
  /// Of the directed cycles.
  Query query_;
  Histogram histogram_;
  std::int64_t next_row_;
};

}  // namespace cycle_enum::reference
