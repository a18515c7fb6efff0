#include "flag_values.hpp"

#include <cycle_enum/io/amount.hpp>
#include <cycle_enum/io/decimal.hpp>
#include <cycle_enum/io/read/column_names.hpp>
#include <cycle_enum/io/read/records.hpp>

namespace cycle_enum::app {

std::size_t parse_size(std::string_view flag, const std::string& text) {
  const std::size_t number_end = text.find_last_of("0123456789") + 1;
  const auto amount = io::parse_decimal(text.substr(0, number_end));
  const std::string unit = io::normalized(text.substr(number_end));
  int shift = 0;
  for (const std::string prefix : {"", "k", "m", "g", "t"}) {
    const bool matches = unit == prefix || unit == prefix + 'b' || unit == prefix + "ib";
    if (matches && amount && amount->digits > 0 && amount->digits >> 63 == 0 &&
        amount->places <= io::max_decimal_places) {
      return static_cast<std::size_t>(std::clamp<io::WideInt>(
          (amount->digits << shift) / io::power_of_ten(amount->places), 1, io::WideInt{1} << 62));
    }
    shift += 10;
  }
  throw io::UsageError(
      fmt::format("{}: {} is not a size like 512M or 1.5G", flag, io::excerpt(text)));
}

double parse_amount(std::string_view flag, std::string_view text) try {
  return io::parse_amount(io::trimmed(text));
} catch (const io::BadValue&) {
  throw io::UsageError(
      fmt::format("{}: {} is not a number from 0 on, like 0.8 or 10000", flag, io::excerpt(text)));
}

Ratio parse_ratio(std::string_view flag, std::string_view text) {
  const std::size_t colon = text.find(':');
  if (colon == std::string_view::npos || colon == 0 || colon + 1 == text.size())
    throw io::UsageError(
        fmt::format("{}: {} is not LOW:HIGH; for 80 to 100% give 0.8:1", flag, io::excerpt(text)));
  const std::string_view low = text.substr(0, colon);
  const std::string_view high = text.substr(colon + 1);
  const Ratio ratio{parse_amount(flag, low), parse_amount(flag, high)};
  if (ratio.low > ratio.high)
    throw io::UsageError(fmt::format("{}: {} is backward, and holds no ratio: give {}:{}", flag,
                                     io::excerpt(text), high, low));
  return ratio;
}

std::vector<std::string> split_list(std::string_view flag, const std::string& text) {
  const std::string line = text + '\n';
  io::RecordReader reader(line, ',');
  try {
    io::Record list;
    if (reader.next(list) && !list.is_comment()) return {list.fields.begin(), list.fields.end()};
    throw io::BadValue("expected values with commas between them");
  } catch (const io::BadValue& error) {
    throw io::UsageError(fmt::format("{}: {}: {}", flag, io::excerpt(text), error.what()));
  }
}

}  // namespace cycle_enum::app
