// Whether numbers in a time column may be taken for what a span like 7d needs: a count of units.
#pragma once

#include <cycle_enum/io/edge_list.hpp>
#include <cycle_enum/io/time/span_of_time.hpp>

#include <chrono>
#include <optional>

namespace cycle_enum::io {

/// `unit` is the user's; without one, numbers are seconds. Throws UsageError if `span` has a unit,
/// and the times or their column's name speak against that reading.
void check_time_unit(const EdgeList& list, const SpanOfTime& span,
                     std::optional<std::chrono::nanoseconds> unit);

}  // namespace cycle_enum::io
