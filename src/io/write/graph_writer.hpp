// Writes a graph so that reading it, with the options that its input was read with, gives it back.
#pragma once

#include <cycle_enum/io/edge_list.hpp>
#include <cycle_enum/io/read/read_options.hpp>
#include <cycle_enum/io/write/encoder.hpp>

#include <span>
#include <string>
#include <string_view>

namespace cycle_enum::io {

/// The file's name chooses the format (.csv, .tsv or .mtx) and then a compression, as in g.mtx.gz.
/// With any other name, integer ids are separated by spaces, and others are CSV.
class GraphWriter {
 public:
  /// Throws UsageError if the format does not go with the options.
  GraphWriter(std::string path, ReadOptions options);

  /// Throws BadValue for an id or a kind that the file could not hold. Ask before it is accepted.
  void check_id(std::string_view id);

  /// Where rows are read both ways, each event has its opposite, and one row stands for both.
  void write(std::span<const Event> events, const Legend& legend) const;

 private:
  [[nodiscard]] bool is_named(std::string_view extension) const;

  std::string path_;
  ReadOptions options_;
  /// Only tries ids out.
  Encoder encoder_;
};

}  // namespace cycle_enum::io
