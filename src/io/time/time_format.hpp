// How a file writes its times, and the way between that text and the library's integer times.
#pragma once

#include <cycle_enum/io/decimal.hpp>
#include <cycle_enum/io/time/date.hpp>
#include <cycle_enum/types.hpp>

#include <span>
#include <string>
#include <string_view>

namespace cycle_enum::io {

/// A Time counts steps of 10^-places of the file's unit, which for dates is the second.
struct TimeFormat {
  bool dates = false;
  DateOrder date_order = DateOrder::unknown;
  int places = 0;

  /// False for a graph without rows, whose first change may still bring dates.
  bool settled = false;

  /// Throws BadValue.
  [[nodiscard]] Decimal parse(std::string_view text) const;
  /// `value` has at most `places` places. Throws BadValue if the result needs more than 64 bits.
  [[nodiscard]] Time to_time(const Decimal& value) const;
  /// Goes over to `finer` places, and converts `times`. Throws like to_time.
  void refine(int finer, std::span<Time> times);

  /// A plain decimal, or ISO 8601 in UTC.
  void append(std::string& text, Time time) const;
  [[nodiscard]] std::string to_string(Time time) const;
};

}  // namespace cycle_enum::io
