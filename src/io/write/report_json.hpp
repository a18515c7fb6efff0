// A report's JSON, which both writing and checking a histogram need.
#pragma once

#include <cycle_enum/io/write/report.hpp>

#include <nlohmann/json.hpp>

namespace cycle_enum::io {

nlohmann::ordered_json to_json(const Report& report);

}  // namespace cycle_enum::io
