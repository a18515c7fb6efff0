// The histogram while kernels add to it, by the hops from head to root.
#pragma once

#include <cycle_enum/parallel/carver.hpp>
#include <cycle_enum/parallel/tally.hpp>
#include <cycle_enum/parallel/views.hpp>

namespace cycle_enum::detail {

/// All but very long cycles go to one of many stripes so that teams do not collide.
template <class Exec>
struct Bins {
  /// A stripe fills whole cache lines, and stays in a CPU's cache.
  static constexpr Index fewest_striped_hops = 64;
  static constexpr Index most_striped_hops = 4096;

  Index striped_hops = 0;
  Carved<Tally> totals;
  Carved<Tally> stripes;
  /// A power of two.
  int stripe_count = 0;

  Bins() = default;
  KOKKOS_FUNCTION Bins(Carver& carver, int count, Index most_hops)
      : striped_hops(Kokkos::min((most_hops / fewest_striped_hops + 1) * fewest_striped_hops,
                                 +most_striped_hops)),
        totals(carver.take<Tally>(Kokkos::max(most_hops + 1, striped_hops))),
        stripes(carver.take<Tally>(std::size_t(count) * striped_hops)),
        stripe_count(count) {}

  [[nodiscard]] KOKKOS_FUNCTION bool is_open() const { return stripe_count > 0; }

  KOKKOS_FUNCTION void add(int team, Index hops, const Tally& cycles) const {
    if (!cycles.is_zero()) atomic_add(bin(team, hops), cycles);
  }

  /// For cycles that a search finds one by one, where a host team is one thread with a stripe of
  /// its own. Unless they are weighed, the search cannot live to see a carry.
  KOKKOS_FUNCTION void add_alone(int team, Index hops, const Tally& cycles) const {
    is_own(hops) ? void(bin(team, hops) += cycles) : add(team, hops, cycles);
  }
  KOKKOS_FUNCTION void add_one(int team, Index hops) const {
    std::uint64_t& low = bin(team, hops).low;
    is_own(hops) ? void(++low) : Kokkos::atomic_inc(&low);
  }

 private:
  [[nodiscard]] KOKKOS_FUNCTION bool is_own(Index hops) const {
    return runs_on_host<Exec> && (hops < striped_hops);
  }
  [[nodiscard]] KOKKOS_FUNCTION Tally& bin(int team, Index hops) const {
    return hops < striped_hops ? stripes[(team & (stripe_count - 1)) * striped_hops + hops]
                               : totals[hops];
  }
};

template <class Exec>
struct FoldStripes {
  Bins<Exec> bins;

  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    if (bins.stripes[i].is_zero()) return;
    atomic_add(bins.totals[i % bins.striped_hops], bins.stripes[i]);
  }
};

}  // namespace cycle_enum::detail
