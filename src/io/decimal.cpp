#include <cycle_enum/io/decimal.hpp>
#include <cycle_enum/io/read/records.hpp>

#include <fmt/format.h>

#include <array>
#include <charconv>

namespace cycle_enum::io {
namespace {

constexpr auto powers = [] {
  std::array<WideInt, 39> table{1};
  for (std::size_t i = 1; i < table.size(); ++i) table[i] = table[i - 1] * 10;
  return table;
}();

constexpr int max_digits = 36;

bool take(std::string_view& text, char one, char other) {
  if (!text.starts_with(one) && !text.starts_with(other)) return false;
  text.remove_prefix(1);
  return true;
}

std::string_view take_digits(std::string_view& text) {
  std::size_t count = 0;
  while (count < text.size() && is_digit(text[count])) ++count;
  const std::string_view digits = text.substr(0, count);
  text.remove_prefix(count);
  return digits;
}

std::optional<int> take_exponent(std::string_view& text) {
  if (!take(text, 'e', 'E')) return 0;
  const bool negative = text.starts_with('-');
  take(text, '-', '+');
  const std::string_view digits = take_digits(text);
  int size = 0;
  if (digits.empty() || digits.size() > 3) return std::nullopt;
  std::from_chars(digits.data(), digits.data() + digits.size(), size);
  return negative ? -size : size;
}

}  // namespace

WideInt power_of_ten(int exponent) { return powers.at(static_cast<std::size_t>(exponent)); }

std::optional<Decimal> parse_decimal(std::string_view text) {
  const bool negative = text.starts_with('-');
  take(text, '-', '+');
  const std::string_view whole = take_digits(text);
  std::string_view fraction = take(text, '.', ',') ? take_digits(text) : "";
  const std::optional<int> exponent = take_exponent(text);
  if (!exponent || !text.empty() || (whole.empty() && fraction.empty())) return std::nullopt;

  while (fraction.ends_with('0')) fraction.remove_suffix(1);
  if (whole.size() + fraction.size() > max_digits) return std::nullopt;
  Decimal value{.places = static_cast<int>(fraction.size()) - *exponent};
  for (const char digit : whole) value.digits = value.digits * 10 + (digit - '0');
  for (const char digit : fraction) value.digits = value.digits * 10 + (digit - '0');
  for (; value.places < 0; ++value.places) {
    if ((value.digits *= 10) >= powers[max_digits]) return std::nullopt;
  }
  for (; *exponent != 0 && value.places > 0 && value.digits % 10 == 0; --value.places) {
    value.digits /= 10;
  }
  if (negative) value.digits = -value.digits;
  return value;
}

std::string to_string(const Decimal& value) {
  const auto places = static_cast<std::size_t>(value.places);
  std::string text =
      fmt::format("{:0{}}", value.digits < 0 ? -value.digits : value.digits, places + 1);
  text.insert(text.size() - places, 1, '.');
  text.resize(text.find_last_not_of('0') + 1);
  if (text.back() == '.') text.pop_back();
  return value.digits < 0 ? '-' + text : text;
}

}  // namespace cycle_enum::io
