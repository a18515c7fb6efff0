// The way back from the library's numbers to the ids and times that a graph was given.
#pragma once

#include "rows.hpp"

#include <span>

namespace cycle_enum::tables {

/// Where a list has no lines, as after updates, its rows are numbered from 0.
inline std::int64_t row_of(const io::EdgeList& list, std::size_t event) {
  return list.lines.empty() ? std::int64_t(event / list.events_per_row()) : list.lines[event];
}

class Vocabulary {
 public:
  /// `list` outlives it.
  Vocabulary(const io::EdgeList& list, const Types& types);

  [[nodiscard]] const io::EdgeList& list() const { return *list_; }
  [[nodiscard]] Column ids(std::string name, std::span<const Vertex> vertices) const;
  [[nodiscard]] Column times(std::span<const Index> events) const;

 private:
  const io::EdgeList* list_;
  Column ids_;
  bool is_dictionary_;
  Type time_type_;
};

}  // namespace cycle_enum::tables
