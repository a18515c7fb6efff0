// Date-times as exact seconds since 1970. One without a zone is taken as UTC.
#pragma once

#include <cycle_enum/io/decimal.hpp>

#include <optional>
#include <string_view>

namespace cycle_enum::io {

/// How to read 01/02/2024 and 01/02/24. Where it is unknown, no date of that shape is read.
enum class DateOrder { unknown, day_first, month_first, year_first };

/// Returns nothing unless all of `text` is a date of the calendar, with or without a clock time.
std::optional<Decimal> parse_date(std::string_view text, DateOrder order);

/// Whether `text` is a date in some order.
bool is_date(std::string_view text);

}  // namespace cycle_enum::io
