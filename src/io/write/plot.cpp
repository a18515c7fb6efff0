#include <cycle_enum/io/write/plot.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <filesystem>

namespace cycle_enum::io {
namespace {

constexpr double left = 80;
constexpr double right = 680;
constexpr double top = 64;
constexpr double bottom = 420;
constexpr double legend_spacing = 22;
/// Okabe and Ito's colours, which colour-blind readers can tell apart.
constexpr std::array colours = {"#0072b2", "#d55e00", "#009e73", "#cc79a7",
                                "#e69f00", "#56b4e9", "#000000"};

/// The smallest of 1, 2, 5, 10, 20, ... that cuts `range` into at most `parts`.
std::int64_t tick_step(std::int64_t range, std::int64_t parts) {
  for (std::int64_t power = 1;; power *= 10) {
    for (const int factor : {1, 2, 5}) {
      if (range <= parts * factor * power) return factor * power;
    }
  }
}

/// One length of a report. An estimate that is unknown has none.
struct Point {
  int length;
  double cycles;
  /// The same as `cycles`, but for an estimate.
  double low;
  double high;
  std::string label;
};

std::vector<Point> points_of(const Report& report) {
  std::vector<Point> points;
  const auto add_count = [&](int length, Count cycles) {
    const auto number = static_cast<double>(cycles);
    points.push_back({length, number, number, number, fmt::to_string(cycles)});
  };
  for (const auto& [length, cycles] : report.histogram.by_length) add_count(length, cycles);
  if (!report.estimates) return points;
  for (const auto& [length, estimate] : report.estimates->by_length) {
    const auto& [value, low, high, exact] = estimate;
    if (exact) add_count(length, *exact);
    if (exact || !value || !high) continue;
    points.push_back({length, std::max(*value, 1.0), std::max(low, 1.0), std::max(*high, 1.0),
                      fmt::format("about {:.4g}, from {:.4g} to {:.4g}", *value, low, *high)});
  }
  return points;
}

struct Axes {
  std::int64_t shortest = unbounded_length;
  std::int64_t longest = 0;
  int decades = 1;

  explicit Axes(std::span<const Report> reports) {
    for (const Report& report : reports) {
      for (const Point& point : points_of(report)) {
        shortest = std::min<std::int64_t>(shortest, point.length);
        longest = std::max<std::int64_t>(longest, point.length);
        decades = std::max(decades, static_cast<int>(std::ceil(std::log10(point.high))));
      }
    }
  }

  [[nodiscard]] double x(std::int64_t length) const {
    return left +
           (right - left) * (double(length - shortest) + 0.5) / double(longest - shortest + 1);
  }
  /// A count of one stays clear of the axis.
  [[nodiscard]] double y(double exponent) const {
    return bottom - 14 - (bottom - 14 - top) * exponent / decades;
  }
};

/// `content` is XML.
std::string text_at(double x, double y, std::string_view anchor, std::string_view content,
                    std::string_view style = "") {
  return fmt::format(R"(<text x="{:.1f}" y="{:.1f}" text-anchor="{}" {}>{}</text>)"
                     "\n",
                     x, y, anchor, style, content);
}

std::string draw_axes(const Axes& axes) {
  std::string svg;
  for (std::int64_t decade = 0; decade <= axes.decades; decade += tick_step(axes.decades, 12)) {
    const double y = axes.y(double(decade));
    svg += fmt::format("<path d=\"M{} {:.1f}H{}\" stroke=\"#ddd\"/>\n", left, y, right);
    svg +=
        text_at(left - 8, y + 4, "end",
                decade < 4 ? fmt::format("{:.0f}", std::pow(10, decade))
                           : fmt::format(R"(10<tspan dy="-5" font-size="10">{}</tspan>)", decade));
  }
  const std::int64_t step = tick_step(axes.longest - axes.shortest, axes.longest < 100 ? 20 : 8);
  for (std::int64_t length = (axes.shortest + step - 1) / step * step; length <= axes.longest;
       length += step) {
    svg += fmt::format("<path d=\"M{:.1f} {}v5\" stroke=\"#333\"/>\n", axes.x(length), bottom);
    svg += text_at(axes.x(length), bottom + 20, "middle", std::to_string(length));
  }
  svg += fmt::format("<path d=\"M{} {}V{}H{}\" fill=\"none\" stroke=\"#333\"/>\n", left, top,
                     bottom, right);
  svg += text_at((left + right) / 2, bottom + 44, "middle", "cycle length");
  return svg + text_at(-(top + bottom) / 2, 24, "middle", "cycles (log scale)",
                       "transform=\"rotate(-90)\"");
}

std::string draw_series(const Report& report, const Axes& axes, std::string_view colour) {
  std::string line;
  std::string dots;
  int previous = 0;
  for (const auto& [length, cycles, low, high, label] : points_of(report)) {
    const double x = axes.x(length);
    const double y = axes.y(std::log10(cycles));
    // No line crosses a length that has no cycle.
    line += fmt::format("{}{:.1f} {:.1f}", length == previous + 1 ? 'L' : 'M', x, y);
    dots += fmt::format(
        R"(<circle cx="{:.1f}" cy="{:.1f}" r="3.5"><title>length {}: {}</title></circle>)"
        "\n",
        x, y, length, label);
    if (low < high) {
      dots += fmt::format("<path d=\"M{:.1f} {:.1f}h12m-6 0V{:.1f}m-6 0h12\" stroke=\"{}\"/>\n",
                          x - 6, axes.y(std::log10(low)), axes.y(std::log10(high)), colour);
    }
    previous = length;
  }
  return fmt::format(
      "<g fill=\"{0}\"><path d=\"{1}\" fill=\"none\" stroke=\"{0}\" "
      "stroke-width=\"1.5\"{2}/>\n{3}</g>\n",
      colour, line, report.histogram.complete ? "" : " stroke-dasharray=\"4 3\"", dots);
}

std::string subtitle(std::span<const Report> reports) {
  const Report& report = reports[0];
  std::string text = report.mode + " mode";
  if (reports.size() == 1 && !report.window.empty()) text += ", window " + report.window;
  if (report.max_length != unbounded_length)
    text += fmt::format(", lengths up to {}", report.max_length);
  if (report.distinct) text += ", distinct";
  if (!report.through.empty()) text += fmt::format(", through {}", fmt::join(report.through, ", "));
  if (report.shard.count > 1)
    text += fmt::format(", shard {}/{}", report.shard.index, report.shard.count);
  const bool complete =
      std::ranges::all_of(reports, [](const Report& r) { return r.histogram.complete; });
  if (report.estimates) return "ESTIMATE, with 95% intervals: " + text;
  return complete ? text : "INCOMPLETE, lower bounds: " + text;
}

}  // namespace

std::string plot_svg(std::span<const Report> reports) {
  const bool legend = reports.size() > 1;
  std::string svg = fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}" )"
      R"(font-family="sans-serif" font-size="13" fill="#222">)"
      "\n"
      R"(<rect width="100%" height="100%" fill="white"/>)"
      "\n",
      right + (legend ? 150 : 30),
      std::max(bottom + 60, top + legend_spacing * double(reports.size() + 2)));
  const std::string file = std::filesystem::path(reports[0].file).filename();
  svg += text_at(left, 26, "start", escape_xml("Cycles in " + file),
                 R"(font-size="17" font-weight="bold")");
  svg += text_at(left, 46, "start", escape_xml(subtitle(reports)), R"(fill="#555")");

  const Axes axes(reports);
  if (axes.longest == 0)
    return svg +
           text_at((left + right) / 2, (top + bottom) / 2, "middle",
                   reports[0].histogram.complete ? "no cycles" : "no cycles known") +
           "</svg>\n";
  svg += draw_axes(axes);
  if (legend) svg += text_at(right + 20, top + 4, "start", "time window");
  for (std::size_t i = 0; i < reports.size(); ++i) {
    const char* colour = colours[i % colours.size()];
    svg += draw_series(reports[i], axes, colour);
    if (!legend) continue;
    const double y = top + legend_spacing * double(i + 1);
    svg +=
        fmt::format("<circle cx=\"{}\" cy=\"{}\" r=\"5\" fill=\"{}\"/>\n", right + 26, y, colour);
    svg += text_at(right + 38, y + 4, "start", escape_xml(reports[i].window));
  }
  return svg + "</svg>\n";
}

}  // namespace cycle_enum::io
