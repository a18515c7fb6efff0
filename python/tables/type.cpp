#include "type.hpp"

#include <cstdio>
#include <string_view>
#include <utility>

namespace cycle_enum::tables {

Type::Type(std::string its_format) : format(std::move(its_format)) {
  const auto is = [&](Family its_family, int its_width, Layout its_layout = Layout::fixed) {
    family = its_family;
    width = its_width;
    layout = its_layout;
  };
  constexpr std::string_view integers = "cCsSiIlL";
  constexpr std::string_view units = "smun";
  int precision = 0;
  int bits = 128;
  if (format.size() == 1 && integers.find(format) != std::string_view::npos) {
    is(Family::integer, 1 << (integers.find(format) / 2));
    is_signed = integers.find(format) % 2 == 0;
  } else if (format == "f" || format == "g") {
    is(Family::real, format == "f" ? 4 : 8);
  } else if (format == "u" || format == "U") {
    is(Family::text, format == "u" ? 4 : 8, Layout::offsets);
  } else if (format == "z" || format == "Z") {
    is(Family::binary, format == "z" ? 4 : 8, Layout::offsets);
  } else if (format == "vu" || format == "vz") {
    is(format == "vu" ? Family::text : Family::binary, 16, Layout::views);
  } else if (format.starts_with("w:")) {
    is(Family::binary, std::stoi(format.substr(2)));
  } else if (std::sscanf(format.c_str(), "d:%d,%d,%d", &precision, &places, &bits) >= 2) {
    if (places >= 0) is(Family::decimal, bits / 8);
  } else if (format == "tdD") {
    is(Family::time, 4);
    seconds = 86'400;
  } else if (format.size() > 2 &&
             (format.starts_with("ts") || format.starts_with("tD") || format == "tdm")) {
    is(Family::time, 8);
    places = 3 * static_cast<int>(units.find(format[2]));
  } else if (format == "n") {
    is(Family::nothing, 0);
  }
}

}  // namespace cycle_enum::tables
