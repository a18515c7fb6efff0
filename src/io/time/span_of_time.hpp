// A length of time as a user types it: 3600, 1.5h, 7d or all.
#pragma once

#include <cycle_enum/io/decimal.hpp>
#include <cycle_enum/types.hpp>

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

namespace cycle_enum::io {

/// Reads ns, us, ms, s, m, h, d and w, or their names in full.
std::optional<std::chrono::nanoseconds> parse_time_unit(std::string_view text);

class SpanOfTime {
 public:
  /// Throws UsageError, naming `flag`.
  SpanOfTime(std::string_view flag, std::string_view text);

  [[nodiscard]] const std::string& text() const { return text_; }
  [[nodiscard]] bool has_unit() const { return unit_.has_value(); }

  /// In steps of 10^-places of `unit`, which is also the unit of a bare number. Rounds down, which
  /// loses nothing between whole steps, and stops at unbounded_window.
  [[nodiscard]] Duration in_steps(std::chrono::nanoseconds unit, int places = 0) const;

 private:
  std::string text_;
  /// Nothing for "all".
  std::optional<Decimal> amount_;
  std::optional<std::chrono::nanoseconds> unit_;
};

}  // namespace cycle_enum::io
