#include <cycle_enum/io/amount.hpp>
#include <cycle_enum/io/error.hpp>
#include <cycle_enum/io/read/records.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <limits>

namespace cycle_enum::io {
namespace {

[[noreturn]] void refuse(std::string_view text, std::string_view why) {
  throw BadValue(fmt::format("the amount {} {}", excerpt(text), why));
}

/// Whether the comma of a number may also be that of 1,234.
bool may_group_thousands(std::string_view number, std::size_t comma) {
  return comma >= 1 && comma <= 3 && number[0] != '0' && number.size() == comma + 4 &&
         std::ranges::all_of(number.substr(comma + 1), is_digit);
}

std::string significant_digits(std::string_view number) {
  std::string digits(number.substr(0, number.find_first_of("eE")));
  std::erase_if(digits, [](char c) { return !is_digit(c); });
  digits.erase(digits.find_last_not_of('0') + 1);
  return digits.erase(0, digits.find_first_not_of('0'));
}

}  // namespace

double parse_amount(std::string_view text) {
  if (text.empty()) throw BadValue("the amount is missing: fill it in, or leave the row out");
  std::string_view number = text.substr(text.starts_with('+') ? 1 : 0);
  std::string with_point;
  if (const std::size_t comma = number.find(','); comma != std::string_view::npos) {
    if (may_group_thousands(number, comma))
      refuse(text,
             "may have decimals or thousands: write it with a decimal point, or without the comma");
    number = (with_point = number).replace(comma, 1, ".");
  }
  double amount = 0;
  const auto [end, error] = std::from_chars(number.data(), number.data() + number.size(), amount);
  if (error != std::errc() || end != number.data() + number.size() || !std::isfinite(amount))
    refuse(text,
           "is not a number like 1234.5: write it without a currency or thousands separators");
  if (amount < 0) refuse(text, "is negative: write its size, from the payer to the payee");
  return std::abs(amount);
}

double to_amount(const Decimal& value) {
  // The quotient of two doubles that are exact is rounded as the decimal would be.
  const bool is_exact =
      value.digits >= 0 && value.digits >> std::numeric_limits<double>::digits == 0;
  if (!is_exact) return parse_amount(to_string(value));
  return static_cast<double>(static_cast<std::int64_t>(value.digits)) /
         static_cast<double>(static_cast<std::int64_t>(power_of_ten(value.places)));
}

void append_amount(std::string& text, double amount) {
  std::array<char, 32> digits;
  text.append(digits.data(), fmt::format_to(digits.data(), "{}", amount));
}

std::string amount_to_string(double amount) {
  std::string text;
  append_amount(text, amount);
  return text;
}

bool was_rounded(std::string_view text, double amount) {
  return text.size() > std::numeric_limits<double>::digits10 &&
         significant_digits(text) != significant_digits(amount_to_string(amount));
}

}  // namespace cycle_enum::io
