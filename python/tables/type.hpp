// The type of a column's values, named by its format in Arrow's C data interface.
#pragma once

#include <string>

namespace cycle_enum::tables {

enum class Family {
  integer,
  real,
  decimal,
  text,
  binary,
  time,     ///< Timestamps, dates and durations.
  nothing,  ///< Every value is null.
  other
};

enum class Layout { fixed, offsets, views };

struct Type {
  explicit Type(std::string its_format = "n");

  std::string format;
  Family family = Family::other;
  Layout layout = Layout::fixed;
  /// The bytes of a value, or of an offset.
  int width = 0;
  bool is_signed = true;
  /// A decimal counts steps of 10^-places, and a time such steps of `seconds`.
  int places = 0;
  int seconds = 1;

  [[nodiscard]] bool is_number() const {
    return family == Family::integer || family == Family::real || family == Family::decimal;
  }
};

}  // namespace cycle_enum::tables
