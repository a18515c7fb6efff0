// The cycles of a few rows are left to whatever finds those of a whole graph.
#pragma once

#include <cycle_enum/credit.hpp>
#include <cycle_enum/cycle_record.hpp>
#include <cycle_enum/query.hpp>

#include <functional>
#include <vector>

namespace cycle_enum::detail {

/// Some rows in the order of time, without self-loops, as a graph of their own.
struct Excerpt {
  Vertex vertex_count = 0;
  std::vector<Event> events = {};
  /// If not empty, no other event starts a cycle that is wanted.
  std::vector<Index> starts = {};
};

/// Answers temporal queries without row filters about one excerpt at a time. It may leave out the
/// cycles that are not wanted, but does so in all its answers or in none.
class Searcher {
 public:
  virtual ~Searcher() = default;

  virtual void load(const Excerpt& excerpt) = 0;
  virtual CreditTable count_per_closing_row(const Query& query) = 0;
  /// An event is its place in the excerpt. Returns false if `visit` or the progress hook ended it.
  virtual bool list(const Query& query, const std::function<bool(Cycle)>& visit) = 0;
};

}  // namespace cycle_enum::detail
