#include <cycle_enum/io/error.hpp>
#include <cycle_enum/io/time/time_format.hpp>

#include <fmt/compile.h>
#include <fmt/format.h>

#include <array>
#include <chrono>
#include <utility>

namespace cycle_enum::io {
namespace {

/// 1,234 is a little over one in some countries, and over a thousand in others.
bool may_group_thousands(std::string_view number) {
  if (number.starts_with('-')) number.remove_prefix(1);
  const std::size_t comma = number.find(',');
  return comma >= 1 && comma <= 3 && number.size() == comma + 4 && number[0] != '0';
}

/// Spreadsheets save 1289241911 as 1.28924E+09.
bool was_rounded(std::string_view number) {
  const std::size_t mark = number.find("E+");
  const std::size_t point = number.find_first_of(".,");
  if (mark == std::string_view::npos || point > mark) return false;
  return parse_decimal(number.substr(mark + 1))->digits > static_cast<WideInt>(mark - point - 1);
}

[[noreturn]] void refuse(std::string_view time, std::string_view why) {
  throw BadValue(fmt::format("the time {} {}", excerpt(time), why));
}

void append_date(std::string& text, Time time, int places) {
  const auto scale = static_cast<Time>(power_of_ten(places));
  const Time fraction = (time % scale + scale) % scale;
  const std::chrono::sys_seconds moment{
      std::chrono::seconds(time / scale - (time % scale < 0 ? 1 : 0))};
  const auto midnight = std::chrono::floor<std::chrono::days>(moment);
  const std::chrono::year_month_day day(midnight);
  const std::chrono::hh_mm_ss clock(moment - midnight);
  std::array<char, 64> buffer{};
  text.append(
      buffer.data(),
      fmt::format_to(buffer.data(), FMT_COMPILE("{}-{:02}-{:02}T{:02}:{:02}:{:02}"),
                     int{day.year()}, unsigned{day.month()}, unsigned{day.day()},
                     clock.hours().count(), clock.minutes().count(), clock.seconds().count()));
  if (fraction != 0) text.append(to_string({fraction, places}), 1);
  text += 'Z';
}

}  // namespace

Decimal TimeFormat::parse(std::string_view text) const {
  if (text.empty()) throw BadValue("the time is missing");
  if (dates) {
    if (const auto date = parse_date(text, date_order)) return *date;
    if (date_order == DateOrder::unknown && is_date(text)) {
      refuse(text,
             "may have the day, the month or the year first: add --date-order dmy, mdy or ymd");
    }
    refuse(text, "is not a valid date in this file's form; 2024-01-31 17:30:00+01:00 always is");
  }
  const auto number = parse_decimal(text);
  if (!number) {
    refuse(text, is_date(text) ? "is a date, but the times before it are numbers"
                               : "is neither a plain number nor a date like 2024-01-31 17:30:00; "
                                 "if the times are in another column, name it with --columns");
  }
  if (number->places > max_decimal_places) {
    refuse(text, fmt::format("has more than {} decimal places", max_decimal_places));
  }
  if (may_group_thousands(text)) {
    refuse(text, "is ambiguous: write decimals with a point, and no thousands separators");
  }
  if (was_rounded(text)) refuse(text, "was rounded by a spreadsheet: export it with all digits");
  return *number;
}

Time TimeFormat::to_time(const Decimal& value) const {
  Time time = 0;
  if (__builtin_mul_overflow(value.digits, static_cast<Time>(power_of_ten(places - value.places)),
                             &time)) {
    throw BadValue(places == 0 ? "the time does not fit in 64 bits: use a coarser unit"
                               : fmt::format("with {} decimal places, the times do not fit in 64 "
                                             "bits: round them to fewer places",
                                             places));
  }
  return time;
}

void TimeFormat::refine(int finer, std::span<Time> times) {
  if (finer <= places) return;
  const TimeFormat fine{.places = finer};
  // If any time overflows, none is changed.
  for (const Time time : times) static_cast<void>(fine.to_time({time, places}));
  for (Time& time : times) time = fine.to_time({time, places});
  places = finer;
}

void TimeFormat::append(std::string& text, Time time) const {
  if (dates) {
    append_date(text, time, places);
  } else if (places > 0) {
    text += io::to_string({time, places});
  } else {
    const fmt::format_int digits(time);
    text.append(digits.data(), digits.size());
  }
}

std::string TimeFormat::to_string(Time time) const {
  std::string text;
  append(text, time);
  return text;
}

}  // namespace cycle_enum::io
