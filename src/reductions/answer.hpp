// The whole answer to a valid query: its self-loops, which need no search, and its other cycles.
#pragma once

#include <cycle_enum/reductions/direct.hpp>

namespace cycle_enum::detail {

template <class Exec>
CountsOn<Exec> count_all(const Exec& exec, const GraphOn<Exec>& graph, const Query& query,
                         std::optional<Credit> credit);

template <class Exec>
bool list_all(const Exec& exec, const GraphOn<Exec>& graph, const Query& query,
              const ConsumerOn<Exec>& consume);

}  // namespace cycle_enum::detail
