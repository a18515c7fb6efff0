// Turns queued problems' arcs into the tables that their solvers read.
#pragma once

#include <cycle_enum/kernels/problem.hpp>

namespace cycle_enum::detail {

/// Fills the solvers' tables of `count` problems, a team for each.
template <class Exec>
void prepare_tables(const Exec& exec, const Task& task, Problem** problems, Index count,
                    int team_size);

}  // namespace cycle_enum::detail
