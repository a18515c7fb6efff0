#include <cycle_enum/io/error.hpp>
#include <cycle_enum/io/read/records.hpp>
#include <cycle_enum/io/time/span_of_time.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace cycle_enum::io {

std::optional<std::chrono::nanoseconds> parse_time_unit(std::string_view text) {
  using namespace std::chrono_literals;
  struct Unit {
    std::array<std::string_view, 3> names;
    std::chrono::nanoseconds length;
  };
  static constexpr std::array<Unit, 8> units = {{{{"ns", "nanosecond", "nanoseconds"}, 1ns},
                                                 {{"us", "microsecond", "microseconds"}, 1us},
                                                 {{"ms", "millisecond", "milliseconds"}, 1ms},
                                                 {{"s", "second", "seconds"}, 1s},
                                                 {{"m", "minute", "minutes"}, 1min},
                                                 {{"h", "hour", "hours"}, 1h},
                                                 {{"d", "day", "days"}, 24h},
                                                 {{"w", "week", "weeks"}, 168h}}};
  for (const auto& [names, length] : units) {
    if (std::ranges::find(names, text) != names.end()) return length;
  }
  return std::nullopt;
}

SpanOfTime::SpanOfTime(std::string_view flag, std::string_view text) : text_(trimmed(text)) {
  if (text_ == "all") return;
  const std::size_t number_end = text_.find_last_of("0123456789") + 1;
  const std::string_view unit = trimmed(std::string_view(text_).substr(number_end));
  amount_ = parse_decimal(text_.substr(0, number_end));
  unit_ = parse_time_unit(unit);
  if (!amount_ || (!unit.empty() && !unit_) || amount_->digits < 0 ||
      amount_->digits >= power_of_ten(22) || amount_->places > max_decimal_places) {
    throw UsageError(
        fmt::format("{}: {} is not a length of time like 3600, 90s, 30m, 12h, 7d, 2w "
                    "or all",
                    flag, excerpt(text)));
  }
}

Duration SpanOfTime::in_steps(std::chrono::nanoseconds unit, int places) const {
  if (!amount_) return unbounded_window;
  // Long division, one decimal place at a time: the whole product could pass 128 bits.
  const WideInt divisor = unit.count() * power_of_ten(amount_->places);
  WideInt rest = amount_->digits * unit_.value_or(unit).count();
  WideInt steps = 0;
  for (int place = 0; place <= places; ++place) {
    steps = steps * 10 + rest / divisor;
    rest = rest % divisor * 10;
    if (steps >= unbounded_window) return unbounded_window;
  }
  return static_cast<Duration>(steps);
}

}  // namespace cycle_enum::io
