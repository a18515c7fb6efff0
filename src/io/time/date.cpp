#include <cycle_enum/io/read/records.hpp>
#include <cycle_enum/io/time/date.hpp>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <span>

namespace cycle_enum::io {
namespace {

using Formats = std::span<const char* const>;

constexpr std::array plain_days = {"%Y-%m-%d", "%Y/%m/%d",  "%Y.%m.%d", "%d %b %Y",    "%d-%b-%Y",
                                   "%d-%b-%y", "%b %d, %Y", "%b %d %Y", "%a, %d %b %Y"};
constexpr std::array day_first = {"%d/%m/%Y", "%d.%m.%Y", "%d-%m-%Y", "%d/%m/%y", "%d.%m.%y"};
constexpr std::array month_first = {"%m/%d/%Y", "%m.%d.%Y", "%m-%d-%Y", "%m/%d/%y", "%m.%d.%y"};
constexpr std::array year_first = {"%y/%m/%d", "%y.%m.%d", "%y-%m-%d"};
constexpr std::array compact_days = {"%Y%m%d"};
constexpr std::array compact_moments = {"%Y%m%d%H%M%S", "%Y%m%d%H%M"};
constexpr std::array clocks = {"%H:%M:%S", "%H:%M"};
constexpr std::array compact_clocks = {"%H%M%S"};

/// The zones in use reach from -12:00 to +14:00.
constexpr int most_offset_seconds = 14 * 60 * 60;

/// Walks over a C string, one part of a date-time at a time.
struct Scanner {
  const char* at;
  std::tm parts{};

  bool take(Formats formats) {
    for (const char* format : formats) {
      std::tm read = parts;
      const char* end = strptime(at, format, &read);
      // %Y also takes the 24 of 1/2/24, and %y the 20 of 1/2/2024.
      if (end == nullptr || read.tm_year + 1900 < 1000 || is_digit(*end)) continue;
      parts = read;
      at = end;
      return true;
    }
    return false;
  }

  bool take(std::string_view word) {
    if (*at == '\0' || strncasecmp(at, word.data(), word.size()) != 0) return false;
    at += word.size();
    return true;
  }

  bool skip_spaces() {
    const std::size_t count = std::strspn(at, " \t");
    at += count;
    return count > 0;
  }

  bool take_day(DateOrder order) {
    const std::size_t digits = std::strspn(at, "0123456789");
    if (digits == 8) return take(compact_days);
    // Twelve digits are also the milliseconds from 1973 to 2001, so the year must be a likely one.
    if (digits == 12 || digits == 14) {
      return take(Formats(compact_moments).subspan(digits == 14 ? 0 : 1, 1)) &&
             parts.tm_year >= 0 && parts.tm_year < 200 && *at == '\0';
    }
    return take(plain_days) || (order == DateOrder::day_first && take(day_first)) ||
           (order == DateOrder::month_first && take(month_first)) ||
           (order == DateOrder::year_first && take(year_first));
  }

  Decimal take_fraction() {
    if (*at != '.' && *at != ',') return {};
    const std::string_view text(at, 1 + std::strspn(at + 1, "0123456789"));
    const std::optional<Decimal> fraction = parse_decimal(text);
    if (!fraction || fraction->places > max_decimal_places) return {};
    at += text.size();
    return *fraction;
  }

  void take_half_of_day() {
    if (parts.tm_hour < 1 || parts.tm_hour > 12) return;
    if (take("AM"))
      parts.tm_hour %= 12;
    else if (take("PM"))
      parts.tm_hour = parts.tm_hour % 12 + 12;
  }

  void take_zone() {
    if (!take("UTC")) take("GMT");
    if (*at != '\0' && !take("Z")) take(std::array{"%z"});
  }
};

}  // namespace

std::optional<Decimal> parse_date(std::string_view text, DateOrder order) {
  std::array<char, 64> terminated{};
  if (text.size() >= terminated.size() || std::ranges::none_of(text, is_digit)) return std::nullopt;
  text.copy(terminated.data(), text.size());

  Scanner scanner{terminated.data()};
  if (!scanner.take_day(order)) return std::nullopt;
  Decimal time;
  if (*scanner.at != '\0') {
    if (!scanner.take("T") && !scanner.take(", ") && !scanner.skip_spaces()) return std::nullopt;
    const bool compact = std::strspn(scanner.at, "0123456789") == 6;
    const char* clock = scanner.at;
    if (!(compact ? scanner.take(compact_clocks) : scanner.take(clocks))) return std::nullopt;
    if (compact || std::count(clock, scanner.at, ':') == 2) time = scanner.take_fraction();
    scanner.skip_spaces();
    scanner.take_half_of_day();
    scanner.skip_spaces();
    scanner.take_zone();
  }

  const std::tm& parts = scanner.parts;
  const auto day = std::chrono::year(parts.tm_year + 1900) / (parts.tm_mon + 1) / parts.tm_mday;
  // strptime takes any two digits for an offset's hours, and 61 for the seconds.
  if (*scanner.at != '\0' || !day.ok() || std::abs(parts.tm_gmtoff) > most_offset_seconds ||
      parts.tm_sec > 60) {
    return std::nullopt;
  }
  const std::chrono::seconds midnight = std::chrono::sys_days(day).time_since_epoch();
  const int since_midnight = (parts.tm_hour * 60 + parts.tm_min) * 60 + parts.tm_sec;
  time.digits += (midnight.count() + since_midnight - parts.tm_gmtoff) * power_of_ten(time.places);
  return time;
}

bool is_date(std::string_view text) {
  return parse_date(text, DateOrder::day_first) || parse_date(text, DateOrder::month_first) ||
         parse_date(text, DateOrder::year_first);
}

}  // namespace cycle_enum::io
