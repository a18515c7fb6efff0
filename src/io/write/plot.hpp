// Histograms as an SVG picture: counts on a log scale, a series for each report.
#pragma once

#include <cycle_enum/io/write/report.hpp>

#include <span>
#include <string>

namespace cycle_enum::io {

std::string plot_svg(std::span<const Report> reports);

}  // namespace cycle_enum::io
