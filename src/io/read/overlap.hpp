// Whether two columns hold the same ids. A graph's sources and targets do, and few other columns.
#pragma once

#include <cycle_enum/io/read/records.hpp>

#include <cstddef>
#include <optional>
#include <span>
#include <utility>
#include <vector>

namespace cycle_enum::io {

/// Of the graph that two columns would give, without its self-loops.
struct Overlap {
  std::size_t sources = 0;
  std::size_t targets = 0;
  /// The ids that are both.
  std::size_t shared = 0;
  bool has_cycle = false;

  /// Whether most ids are both.
  [[nodiscard]] bool is_wide() const { return 2 * shared > sources + targets - shared; }
};

/// The first columns of some rows, with a number in place of each text.
class IdTable {
 public:
  explicit IdTable(std::span<const Record> rows, std::size_t most_columns = 32);

  [[nodiscard]] Overlap overlap(std::size_t source, std::size_t target) const;
  /// Two columns, not among `taken`, that look like the ends of edges.
  [[nodiscard]] std::optional<std::pair<std::size_t, std::size_t>> find_ends(
      std::initializer_list<std::size_t> taken = {}) const;

 private:
  struct Column {
    /// 0 for an empty field.
    std::vector<std::size_t> ids;
    bool holds_numbers = false;
    bool holds_dates = false;
  };

  std::vector<Column> columns_;
  std::size_t id_count_ = 0;
};

}  // namespace cycle_enum::io
