// The part of a report that holds estimates. An interval is only ever rounded outward.
#pragma once

#include <cycle_enum/estimates.hpp>
#include <cycle_enum/io/write/report_json.hpp>

namespace cycle_enum::io {

std::string estimates_as_text(const Estimates& estimates);
/// Without a header. Each line begins with `key`.
std::string estimates_as_csv(const Estimates& estimates, std::string_view key);
void add_estimates(const Estimates& estimates, nlohmann::ordered_json& json);

}  // namespace cycle_enum::io
