// From columns to what the library takes. Rows are treated as a file's are, and a row's "line" is
// its position.
#pragma once

#include "ids.hpp"

#include <cycle_enum/io/edge_list.hpp>
#include <cycle_enum/io/read/change_file.hpp>

namespace cycle_enum::tables {

struct Input {
  /// An id may be made of several columns.
  std::vector<Column> source;
  std::vector<Column> target;
  std::optional<Column> amount = {};
  std::optional<Column> kind = {};
  /// More ids, which need not have an edge.
  std::optional<Column> vertices = {};
};

enum class Direction { directed, undirected, both };

/// What ids and times came as, and go back as.
struct Types {
  IdType id = {};
  Type time = Type();
};

class Rows {
 public:
  /// Throws std::invalid_argument, naming the column and the position.
  explicit Rows(const Input& input);

  /// Reads the times, or throws like the constructor and leaves the rows without them.
  void add_times(const Column& column, io::DateOrder date_order);

  [[nodiscard]] const Types& types() const { return types_; }
  /// For a graph that has `legend` and `known`, and takes these rows too. Throws
  /// std::invalid_argument if it cannot.
  [[nodiscard]] Types types_with(const io::Legend& legend, const Types& known) const;
  [[nodiscard]] const io::EdgeList& all() const { return all_; }

  /// Its rows are numbered after so many `earlier` ones.
  io::EdgeList into_edge_list(Direction direction, std::int64_t earlier = 0) &&;
  void append_to(std::vector<io::Change>& changes, bool insertion) const;

 private:
  void read_ends(const Column& source, const Column& target, const std::optional<Column>& vertices);
  void read_amounts(const Column& column);
  void read_kinds(const Column& column);

  /// An event for every row. One that lacks an end has a negative source.
  io::EdgeList all_;
  Types types_;
};

}  // namespace cycle_enum::tables
