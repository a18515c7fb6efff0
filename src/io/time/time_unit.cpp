#include <cycle_enum/io/error.hpp>
#include <cycle_enum/io/read/column_names.hpp>
#include <cycle_enum/io/time/time_unit.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace cycle_enum::io {
namespace {

/// As seconds since 1970, these are the years 1973 and 5138.
constexpr WideInt least_unix_time = 100'000'000;
constexpr WideInt most_unix_time = 100'000'000'000;

struct Lookalike {
  WideInt least;
  WideInt most;
  std::string_view what;
};

/// Times that all lie in one of these ranges are more likely that than seconds.
constexpr std::array<Lookalike, 4> lookalikes = {{
    {1900, 2100, "years"},
    // From 2000 in the count of R and Arrow, which starts in 1970, to 2050 in a spreadsheet's.
    {10'957, 55'153, "the days of a spreadsheet (--time-unit d)"},
    {2'415'020, 2'488'070, "Julian days (--time-unit d)"},
    {most_unix_time, WideInt{1} << 63, "ms, us or ns since 1970"},
}};

bool names_other_unit(std::string_view column) {
  const std::string name = normalized(column);
  return std::ranges::any_of(std::array{"date", "day", "days", "week", "weeks", "month", "year",
                                        "hour", "hours", "min", "minute", "minutes", "ms", "millis",
                                        "milliseconds", "step", "block", "blocknumber"},
                             [&](std::string_view unit) { return name.ends_with(unit); });
}

/// Whether all times are like 20240131, 202401311730 or 20240131173000, or like 202401 or
/// 2024013117 once `missing` digits are added.
bool are_dates(const EdgeList& list, std::string_view missing) {
  return list.time_format.places == 0 && std::ranges::all_of(list.times, [&](Time time) {
           const std::string text = fmt::format("{}{}", time, missing);
           return (text.starts_with("19") || text.starts_with("20")) && is_date(text);
         });
}

}  // namespace

void check_time_unit(const EdgeList& list, const SpanOfTime& span,
                     std::optional<std::chrono::nanoseconds> unit) {
  using namespace std::chrono_literals;
  if (!span.has_unit() || list.time_format.dates || list.times.empty() || (unit && *unit <= 1s))
    return;
  const auto refuse = [&](std::string_view what, std::string_view advice) {
    throw UsageError(
        fmt::format("{} needs the unit of the times, and times like {} look like {}: {}",
                    span.text(), list.time_format.to_string(list.times[0]), what, advice));
  };
  if (are_dates(list, ""))
    refuse("dates", "add --date-order ymd or, if they are seconds, --time-unit s");
  if (are_dates(list, "01"))
    refuse("months or hours of a calendar", "write them as dates, or add --time-unit s");
  if (unit) return;

  constexpr std::string_view advice =
      "add --time-unit, also if they are seconds, or give a bare number in the file's own units";
  const auto [first, last] = std::ranges::minmax(list.times);
  const WideInt scale = power_of_ten(list.time_format.places);
  for (const auto& [least, most, what] : lookalikes) {
    // One time can pass for milliseconds by itself; the others may be 0 for "unknown".
    if ((first / scale >= least || least == most_unix_time) && last / scale >= least &&
        last / scale <= most) {
      refuse(what, advice);
    }
  }
  if (last / scale < least_unix_time && names_other_unit(list.time_column))
    refuse(fmt::format("no seconds, in a column {}", excerpt(list.time_column)), advice);
}

}  // namespace cycle_enum::io
