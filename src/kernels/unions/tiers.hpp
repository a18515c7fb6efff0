// A tier is teams of one size, with tables of one size. A start that overflows them moves on to the
// next tier, whose tables are larger.
#pragma once

#include <cycle_enum/kernels/unions/space.hpp>
#include <cycle_enum/parallel/buffer.hpp>

#include <vector>

namespace cycle_enum::detail {

struct Tier {
  Capacity capacity = {};
  bool ordered = false;
  int teams = 0;
  /// A UnionSpace for each team.
  std::byte* memory = nullptr;
  std::size_t bytes_each = 0;
  /// The teams from this one on have yet to clear their tables.
  int cleared_teams = 0;
};

/// Keeps the tiers from run to run, since their tables are left clear.
template <class Exec>
class Tiers {
 public:
  template <class Rule>
  Tier& provide(const Exec& exec, const Settings& settings, int index, const Rule& rule,
                Index starts) {
    if (std::ssize(held_) <= index) held_.resize(index + 1);
    Tier& tier = held_[index].tier;
    auto& memory = held_[index].memory;
    const Capacity capacity = capacity_of(exec, settings, index, rule);
    const std::size_t bytes = own_lines(bytes_of<UnionSpace<Rule::ordered>>(capacity));
    const int wanted = std::min(settings.teams(exec, capacity.team_size), starts);
    const auto teams = int(std::clamp<std::size_t>(settings.for_teams() / bytes, 1, wanted));
    if (capacity != tier.capacity || Rule::ordered != tier.ordered ||
        teams * bytes > memory.bytes()) {
      tier.cleared_teams = 0;
      std::size_t total = teams * bytes;
      for (Held& other : held_) {
        if (&other.tier != &tier && (total += other.memory.bytes()) > settings.for_teams())
          other = {};
      }
    }
    return tier = {capacity, Rule::ordered,     teams, memory.reserve(exec, teams * bytes),
                   bytes,    tier.cleared_teams};
  }

 private:
  struct Held {
    Tier tier = {};
    Buffer<std::byte, Exec> memory{"cycle_enum::union_spaces"};
  };

  std::vector<Held> held_;
};

}  // namespace cycle_enum::detail
