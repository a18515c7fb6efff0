// The rows of a stream that a query takes, for as long as a later row can share a cycle with them.
//
// Vertices get dense numbers. Under `same_kind` there is one for each pair of a vertex and a kind,
// so nothing that follows knows of filters.
#pragma once

#include <cycle_enum/watch/basic_watcher.hpp>

#include <limits>
#include <unordered_map>
#include <unordered_set>

namespace cycle_enum::detail {

class RecentRows {
 public:
  explicit RecentRows(const Query& query);

  /// Returns the place in `batch` of each row that it takes. Those become the last rows, and the
  /// others may move. Throws std::invalid_argument before anything is changed.
  std::vector<Index> append(std::span<const WatchedRow> batch);

  [[nodiscard]] Index size() const { return static_cast<Index>(events_.size()); }
  /// Between the dense numbers.
  [[nodiscard]] std::span<const Event> events() const { return events_; }
  /// As it came.
  [[nodiscard]] WatchedRow original(Index row) const;
  /// The first row that can be on a cycle with one at `time`.
  [[nodiscard]] Index first_in_reach_of(Time time) const;
  [[nodiscard]] Time latest() const { return latest_; }

  [[nodiscard]] Vertex vertex_count() const { return static_cast<Vertex>(originals_.size()); }
  [[nodiscard]] Vertex original_vertex(Vertex v) const { return originals_[v]; }
  /// Changes whenever rows and vertices get other numbers.
  [[nodiscard]] std::uint64_t generation() const { return generation_; }

 private:
  void check(std::span<const WatchedRow> batch) const;
  Vertex number(Vertex original, Index kind);
  void forget_before(Index first);

  Duration reach_;
  double min_amount_;
  std::unordered_set<Vertex> excluded_;
  bool same_kind_;
  bool takes_loops_;
  bool paired_;

  std::vector<Event> events_;
  std::vector<std::int64_t> labels_;
  Time latest_ = std::numeric_limits<Time>::min();
  std::vector<Vertex> originals_;
  /// By original vertex and kind.
  std::unordered_map<std::uint64_t, Vertex> numbers_;
  std::uint64_t generation_ = 0;
};

}  // namespace cycle_enum::detail
