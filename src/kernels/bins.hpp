// The histogram while kernels add to it, by the hops from head to root.
#pragma once

#include <cycle_enum/kernels/problem.hpp>
#include <cycle_enum/kernels/tally.hpp>

#include <vector>

namespace cycle_enum::detail {

/// Short cycles, which are nearly all, go to one of many stripes so that teams do not collide.
struct Bins {
  static constexpr Index striped_hops = 64;

  Tally* totals;
  Tally* stripes;
  int stripe_count;

  KOKKOS_FUNCTION void add(int team, Index hops, const Tally& cycles) const {
    if (!cycles.is_zero()) atomic_add(bin(team, hops), cycles);
  }

  /// As `add`, where a host team is one thread with a stripe of its own.
  template <class Exec>
  KOKKOS_FUNCTION void add_alone(int team, Index hops, const Tally& cycles) const {
    if (runs_on_host<Exec> && hops < striped_hops) {
      bin(team, hops) += cycles;
    } else {
      add(team, hops, cycles);
    }
  }

  /// For cycles that a search finds one by one: it cannot live to see a carry.
  template <class Exec>
  KOKKOS_FUNCTION void add_one(int team, Index hops) const {
    if (runs_on_host<Exec> && hops < striped_hops) {
      ++bin(team, hops).low;
    } else {
      Kokkos::atomic_add(&bin(team, hops).low, std::uint64_t{1});
    }
  }

 private:
  [[nodiscard]] KOKKOS_FUNCTION Tally& bin(int team, Index hops) const {
    return hops < striped_hops ? stripes[(team & (stripe_count - 1)) * striped_hops + hops]
                               : totals[hops];
  }
};

struct FoldStripes {
  Bins bins;

  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    if (bins.stripes[i].is_zero()) return;
    atomic_add(bins.totals[i % Bins::striped_hops], bins.stripes[i]);
  }
};

template <class Exec>
class BinStorage {
 public:
  /// Empty bins for paths of up to `most_hops`. On the host each of `teams` has its own stripe.
  Bins open(const Exec& exec, int teams, Index most_hops) {
    const auto stripes =
        static_cast<int>(runs_on_host<Exec> ? Kokkos::bit_ceil(unsigned(teams)) : 128);
    host_.resize(most_hops + 1);
    const std::size_t totals = std::max(most_hops + 1, Bins::striped_hops);
    const std::size_t size = totals + std::size_t(stripes) * Bins::striped_hops;
    zero_fill(exec, tallies_.reserve(exec, size), size);
    return bins_ = {tallies_.data(), tallies_.data() + totals, stripes};
  }

  void close(const Exec& exec, const Task& task, Histogram& histogram) {
    Kokkos::parallel_for("cycle_enum::fold_bins",
                         indices_below(exec, bins_.stripe_count * Bins::striped_hops),
                         FoldStripes{bins_});
    download(exec, bins_.totals, host_.data(), host_.size());
    for (auto hops = task.min_hops; hops < std::ssize(host_); ++hops) {
      histogram.add(hops + task.start_hops, host_[hops].exact());
    }
  }

 private:
  Buffer<Tally, Exec> tallies_{"cycle_enum::bins"};
  std::vector<Tally> host_;
  Bins bins_ = {};
};

}  // namespace cycle_enum::detail
