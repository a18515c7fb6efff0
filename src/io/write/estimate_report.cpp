#include <cycle_enum/io/write/estimate_report.hpp>

#include <fmt/format.h>

#include <array>
#include <cmath>

namespace cycle_enum::io {
namespace {

using Json = nlohmann::ordered_json;

/// To six digits, or to a whole number if that has fewer, in the direction of `round`.
template <class Round>
std::string rounded(double cycles, const Round& round) {
  constexpr double six_digits = 1e6;
  if (cycles < six_digits) return fmt::format("{:.0f}", round(cycles));
  const double unit = std::pow(10, std::floor(std::log10(cycles)) - 5);
  return fmt::format("{:.6g}", round(cycles / unit) * unit);
}

/// The estimate, low and high. An unknown one is empty.
std::array<std::string, 3> fields_of(const Estimate& estimate) {
  if (estimate.exact) {
    const std::string cycles = fmt::to_string(*estimate.exact);
    return {cycles, cycles, cycles};
  }
  const std::string low = rounded(estimate.low, [](double x) { return std::floor(x); });
  if (!estimate.value || !estimate.high) return {"", low, ""};
  return {rounded(*estimate.value, [](double x) { return std::round(x); }), low,
          rounded(*estimate.high, [](double x) { return std::ceil(x); })};
}

std::string as_text(const Estimate& estimate) {
  auto fields = fields_of(estimate);
  if (fields[0].empty()) fields[0] = fields[2] = "unknown";
  return fmt::format("{}", fmt::join(fields, ", "));
}

Json as_json(const Estimate& estimate) {
  const auto fields = fields_of(estimate);
  const auto number = [&](int i) {
    return estimate.exact      ? to_json(*estimate.exact)
           : fields[i].empty() ? Json()
                               : Json::parse(fields[i]);
  };
  return {{"estimate", number(0)},
          {"low", number(1)},
          {"high", number(2)},
          {"exact", estimate.exact.has_value()}};
}

}  // namespace

std::string estimates_as_text(const Estimates& estimates) {
  std::string text = "# ESTIMATE: cycle_size, estimate, low, high\n";
  for (const auto& [length, estimate] : estimates.by_length)
    text += fmt::format("{}, {}\n", length, as_text(estimate));
  if (!estimates.has_all_lengths) text += "# longer cycles may exist\n";
  return text + fmt::format("All lengths, {}\n", as_text(estimates.total));
}

std::string estimates_as_csv(const Estimates& estimates, std::string_view key) {
  std::string text;
  for (const auto& [length, estimate] : estimates.by_length) {
    text += fmt::format("{}{},{},{}\n", key, length, fmt::join(fields_of(estimate), ","),
                        estimate.exact.has_value());
  }
  return text;
}

void add_estimates(const Estimates& estimates, Json& json) {
  Json::object_t by_length;
  for (const auto& [length, estimate] : estimates.by_length)
    by_length.emplace_back(std::to_string(length), as_json(estimate));
  json["estimates"] = by_length;
  json["has_all_lengths"] = estimates.has_all_lengths;
  json["estimated_total"] = as_json(estimates.total);
}

}  // namespace cycle_enum::io
