// Exact decimal numbers. No time and no window ever passes through a double.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace cycle_enum::io {

__extension__ using WideInt = __int128;

inline constexpr int max_decimal_places = 18;

/// digits / 10^places, with as few places as possible.
struct Decimal {
  WideInt digits = 0;
  int places = 0;

  friend bool operator==(const Decimal&, const Decimal&) = default;
};

/// For exponents from 0 to 38.
WideInt power_of_ten(int exponent);

/// Reads 12, -1.5, 1,5 and 1.5e9. Returns nothing for other text, and past 36 digits.
std::optional<Decimal> parse_decimal(std::string_view text);

/// Without trailing zeros after the point.
std::string to_string(const Decimal& value);

}  // namespace cycle_enum::io
