// A report's JSON, which both writing and checking a histogram need.
#pragma once

#include <cycle_enum/io/write/report.hpp>

#include <nlohmann/json.hpp>

namespace cycle_enum::io {

nlohmann::ordered_json to_json(const Report& report);
/// Many JSON readers hold numbers as doubles, so a larger count is a string of digits.
nlohmann::ordered_json to_json(Count count);

}  // namespace cycle_enum::io
