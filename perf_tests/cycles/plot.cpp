#include "measurement.hpp"

#include <cycle_enum/io/write/quote.hpp>

#include <fmt/format.h>

#include <array>
#include <cmath>

namespace cycle_enum::benchmark {

std::string plot_times(const std::vector<CaseResult>& results) {
  constexpr std::array colours = {"#0072b2", "#009e73", "#d55e00", "#cc79a7",
                                  "#e69f00", "#56b4e9", "#000000"};
  constexpr int left = 220;
  constexpr int width = 600;
  constexpr int row_height = 22;
  const auto exponent = [](const Measurement& run) {
    return std::log10(std::max(run.seconds, 1e-6));
  };
  std::vector<std::string> labels;
  int lowest = -1;
  int highest = 0;
  for (const CaseResult& result : results) {
    for (const Measurement& run : result.measurements) {
      if (!run.histogram) continue;
      if (std::ranges::count(labels, run.label()) == 0) labels.push_back(run.label());
      lowest = std::min(lowest, static_cast<int>(std::floor(exponent(run))));
      highest = std::max(highest, static_cast<int>(std::ceil(exponent(run))));
    }
  }

  std::string body;
  const auto x_of = [&](double power) {
    return left + width * (power - lowest) / (highest - lowest);
  };
  const auto y_of = [](std::size_t row) { return static_cast<double>(row_height * (row + 1)); };
  const auto text = [&](double x, double y, const char* anchor, const std::string& words) {
    body += fmt::format(R"(<text x="{:.1f}" y="{}" text-anchor="{}">{}</text>)"
                        "\n",
                        x, y + 4, anchor, io::escape_xml(words));
  };
  const auto line = [&](double x1, double y1, double x2, double y2) {
    body += fmt::format(R"(<path d="M{:.1f} {} L{:.1f} {}" stroke="#ddd"/>)"
                        "\n",
                        x1, y1, x2, y2);
  };
  // Once the colours run out, marks are hollow.
  const auto mark = [&](double x, double y, std::size_t series) {
    body += fmt::format(
        R"(<circle cx="{0:.1f}" cy="{1}" r="5" fill="{2}" stroke="{2}" fill-opacity="{3}"/>)"
        "\n",
        x, y, colours[series % colours.size()], series < colours.size() ? 0.8 : 0);
  };

  const double bottom = y_of(results.size());
  for (int power = lowest; power <= highest; ++power) {
    line(x_of(power), row_height / 2.0, x_of(power), bottom - row_height / 2.0);
    text(x_of(power), bottom, "middle", fmt::format("{:g} s", std::pow(10, power)));
  }
  for (std::size_t row = 0; row < results.size(); ++row) {
    line(left, y_of(row), left + width, y_of(row));
    text(left - 12, y_of(row), "end", results[row].name);
    for (const Measurement& run : results[row].measurements) {
      if (!run.histogram) continue;
      mark(x_of(exponent(run)), y_of(row), std::ranges::find(labels, run.label()) - labels.begin());
    }
  }
  for (std::size_t series = 0; series < labels.size(); ++series) {
    const double y = y_of(results.size() + 1 + series) + 8;
    mark(left, y, series);
    text(left + 12, y, "start", labels[series]);
  }
  return fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" width="{}" height="{}" font-family="sans-serif" )"
      R"(font-size="13"><rect width="100%" height="100%" fill="white"/>)"
      "\n{}</svg>\n",
      left + width + 40, y_of(results.size() + labels.size() + 1) + 8, body);
}

}  // namespace cycle_enum::benchmark
