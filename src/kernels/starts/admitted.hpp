// Those of some starts that a lottery admits.
#pragma once

#include <cycle_enum/kernels/sinks/samples.hpp>

namespace cycle_enum::detail {

template <class Starts>
struct AdmittedStarts : Starts {
  using Start = typename decltype(Starts::rule)::Start;

  Lottery lottery;

  [[nodiscard]] KOKKOS_FUNCTION Start screen(Index i, Index& cursor) const {
    return lottery.admits(i) ? Starts::screen(i, cursor) : Start{};
  }
};

}  // namespace cycle_enum::detail
