// What the threads of a team do together. Kernels are written against this class, so that a team of
// one, as on a CPU, compiles to plain loops without barriers or atomics.
#pragma once

#include <cycle_enum/parallel/carver.hpp>
#include <cycle_enum/parallel/device.hpp>
#include <cycle_enum/parallel/words.hpp>
#include <cycle_enum/types.hpp>

#include <Kokkos_Core.hpp>
#include <Kokkos_NestedSort.hpp>

#include <algorithm>
#include <cstdint>
#include <type_traits>

namespace cycle_enum::detail {

// One of the checked builds gives host teams several threads, to test the barriers without a GPU.
#ifdef CYCLE_ENUM_HOST_TEAMS
template <class Exec>
inline constexpr bool works_alone = false;
#else
template <class Exec>
inline constexpr bool works_alone = runs_on_host<Exec>;
#endif

template <class Exec>
using TeamPolicy = Kokkos::TeamPolicy<Exec, Kokkos::Schedule<Kokkos::Dynamic>,
                                      Kokkos::LaunchBounds<largest_team, 1>>;
template <class Exec>
using Member = typename TeamPolicy<Exec>::member_type;

template <class Exec, bool Alone = works_alone<Exec>>
class Team {
 public:
  static constexpr bool alone = Alone;
  static constexpr bool on_host = runs_on_host<Exec>;

  KOKKOS_FUNCTION explicit Team(const Member<Exec>& member) : member_(member) {}

  [[nodiscard]] KOKKOS_FUNCTION int rank() const { return Alone ? 0 : member_.team_rank(); }
  [[nodiscard]] KOKKOS_FUNCTION int size() const { return Alone ? 1 : member_.team_size(); }
  [[nodiscard]] KOKKOS_FUNCTION bool leads() const { return rank() == 0; }
  /// Where each thread works alone, each counts as a team.
  [[nodiscard]] KOKKOS_FUNCTION int id() const {
    return Alone ? member_.league_rank() * member_.team_size() + member_.team_rank()
                 : member_.league_rank();
  }

  /// The team's one block of scratch memory, uninitialised.
  template <class Shared>
  [[nodiscard]] KOKKOS_FUNCTION Shared& shared() const {
    return *static_cast<Shared*>(
        member_.team_shmem().get_shmem_aligned(sizeof(Shared), alignof(Shared)));
  }

  KOKKOS_FUNCTION void sync() const {
    if constexpr (!Alone) member_.team_barrier();
  }

  /// Runs `step` on one thread, after all earlier reads and before all later ones.
  template <class Step>
  KOKKOS_FUNCTION void once(const Step& step) const {
    sync();
    if (leads()) step();
    sync();
  }

  /// Runs `step` on one thread and gives all threads its result, of at most 8 bytes.
  template <class Step>
  [[nodiscard]] KOKKOS_FUNCTION auto agree(const Step& step) const {
    decltype(step()) value{};
    if (leads()) value = step();
    if constexpr (!Alone) member_.team_broadcast(value, 0);
    return value;
  }

  /// Reads a value that the next loop may change.
  template <class T>
  [[nodiscard]] KOKKOS_FUNCTION T read(const T& shared) const {
    const T value = shared;
    sync();
    return value;
  }

  /// Shares out [0, count), and ends with a barrier.
  template <class Size, class Body>
  KOKKOS_FUNCTION void for_each(Size count, const Body& body) const {
    for (Size i = rank(); i < count; i += size()) body(i);
    sync();
  }

  /// The sum of `term(i)` over [0, count), for all threads. Ends with a barrier.
  template <class Term>
  [[nodiscard]] KOKKOS_FUNCTION std::int64_t sum(Index count, const Term& term) const {
    std::int64_t total = 0;
    const auto step = [&](Index i, std::int64_t& sum) { sum += term(i); };
    if constexpr (Alone) {
      for (Index i = 0; i < count; ++i) step(i, total);
    } else {
      Kokkos::parallel_reduce(Kokkos::TeamThreadRange(member_, count), step, total);
      sync();
    }
    return total;
  }

  /// The sum of each thread's `own` value, for all threads.
  [[nodiscard]] KOKKOS_FUNCTION std::uint64_t total(std::uint64_t own) const {
    if constexpr (!Alone) member_.team_reduce(Kokkos::Sum<std::uint64_t>(own));
    return own;
  }

  /// Calls `place(i, sum of the sizes before i)` and returns the sum of all.
  template <class SizeOf, class Place>
  // NOLINTNEXTLINE(modernize-use-nodiscard): callers that know the sum ignore it.
  KOKKOS_FUNCTION Index scan(Index count, const SizeOf& size_of, const Place& place) const {
    Index total = 0;
    const auto step = [&](Index i, Index& sum, bool final) {
      const Index size = size_of(i);
      if (final) place(i, sum);
      sum += size;
    };
    if constexpr (Alone) {
      for (Index i = 0; i < count; ++i) step(i, total, true);
    } else {
      Kokkos::parallel_scan(Kokkos::TeamThreadRange(member_, count), step, total);
      sync();
    }
    return total;
  }

  /// A counting sort: calls `place(item, position)` so that the items of key k take the positions
  /// from offsets[k] to just before offsets[k + 1].
  template <class KeyOf, class Place>
  KOKKOS_FUNCTION void group_by(Index items, Carved<Index> offsets, const KeyOf& key_of,
                                const Place& place) const {
    const Carved<Index> ends = offsets.from(1);
    const auto keys = static_cast<Index>(ends.size());
    for_each(keys + 1, [&](Index key) { offsets[key] = 0; });
    for_each(items, [&](Index item) { add(ends[key_of(item)], 1); });
    scan(
        keys, [&](Index key) { return ends[key]; }, [&](Index key, Index sum) { ends[key] = sum; });
    for_each(items, [&](Index item) { place(item, add(ends[key_of(item)], 1)); });
  }

  /// The same offsets, for items that are sorted by key already.
  template <class KeyOf>
  KOKKOS_FUNCTION void delimit(Index items, Carved<Index> offsets, const KeyOf& key_of) const {
    for_each(items + 1, [&](Index i) {
      const Index last = i < items ? key_of(i) : static_cast<Index>(offsets.size()) - 1;
      for (Index key = i > 0 ? key_of(i - 1) + 1 : 0; key <= last; ++key) offsets[key] = i;
    });
  }

  template <class T, class Less>
  KOKKOS_FUNCTION void sort(Carved<T> items, const Less& less) const {
    if constexpr (Alone) {
      KOKKOS_IF_ON_HOST((std::sort(items.data(), items.data() + items.size(), less);))
    } else {
      using Items = Kokkos::View<T*, typename Exec::memory_space, Kokkos::MemoryUnmanaged>;
      Kokkos::Experimental::sort_team(member_, Items(items.data(), items.size()), less);
      sync();
    }
  }

  // Updates of memory that only this team touches. Those with a result return the old value.

  template <class T>
  static KOKKOS_FUNCTION T add(T& target, T amount) {
    if constexpr (Alone) return exchange(target, target + amount);
    return Kokkos::atomic_fetch_add(&target, amount);
  }

  template <class T>
  static KOKKOS_FUNCTION T exchange(T& target, T value) {
    if constexpr (Alone) {
      const T old = target;
      target = value;
      return old;
    }
    return Kokkos::atomic_exchange(&target, value);
  }

  template <class T>
  static KOKKOS_FUNCTION T raise(T& target, T value) {
    if constexpr (Alone) return exchange(target, Kokkos::max(target, value));
    return Kokkos::atomic_fetch_max(&target, value);
  }

  template <class T>
  static KOKKOS_FUNCTION void set_bits(T& target, std::type_identity_t<T> bits) {
    if constexpr (Alone) {
      target |= bits;
    } else {
      Kokkos::atomic_or(&target, bits);
    }
  }

  /// Writes `value` if `target` is zero.
  template <class T>
  static KOKKOS_FUNCTION T claim(T& target, std::type_identity_t<T> value) {
    const T old = target;
    if constexpr (Alone) return exchange(target, old | (value & -T{old == 0}));
    return old != 0 ? old : Kokkos::atomic_compare_exchange(&target, T{0}, value);
  }

  /// Reads what another thread of the team may be writing.
  template <class T>
  static KOKKOS_FUNCTION T latest(const T& value) {
    return Alone ? value : peek(value);
  }

  /// Makes `flag` nonzero if `condition` holds.
  static KOKKOS_FUNCTION void note(Index& flag, bool condition) {
    if constexpr (Alone) {
      flag |= Index{condition};
    } else if (condition && peek(flag) == 0) {
      Kokkos::atomic_or(&flag, 1);
    }
  }

  /// `items` must have room for one more in any case: a thread alone writes it to save a branch.
  static KOKKOS_FUNCTION void append_if(bool condition, Carved<Index> items, Index& size,
                                        Index item) {
    if constexpr (Alone) {
      items[add(size, Index{condition})] = item;
    } else if (condition) {
      items[add(size, 1)] = item;
    }
  }

 private:
  const Member<Exec>& member_;
};

/// The most teams of `team_size` threads that run at one time.
template <class Exec>
int resident_teams(const Exec& exec, int team_size) {
  return std::max(resident_threads(exec) / std::max(team_size, runs_on_host<Exec> ? 1 : warp_size),
                  1);
}

/// `wanted` if given, else `usual`, cut down to a size that the space allows.
template <class Exec>
int team_size_for(const Exec& exec, int wanted, int usual) {
  if (works_alone<Exec>) return 1;
  // Kokkos's team scan needs a power of two.
  const auto size = static_cast<unsigned>(wanted > 0 ? wanted : runs_on_host<Exec> ? 1 : usual);
  return static_cast<int>(
      Kokkos::bit_floor(std::min<unsigned>({size, largest_team, unsigned(exec.concurrency())})));
}

/// Launches `teams` teams, each with `shared_bytes` for Team::shared.
template <class Exec, class Kernel>
void launch_teams(const char* label, const Exec& exec, int teams, int team_size,
                  const Kernel& kernel, std::size_t shared_bytes = 0) {
  TeamPolicy<Exec> policy(exec, teams, team_size);
  policy.set_chunk_size(1);
  constexpr std::size_t alignment = 16;
  if (shared_bytes > 0) policy.set_scratch_size(0, Kokkos::PerTeam(shared_bytes + alignment));
  // The hint passes the kernel as an argument, which saves a copy and a wait for each launch.
  Kokkos::parallel_for(label,
                       Kokkos::Experimental::require(
                           policy, Kokkos::Experimental::WorkItemProperty::HintLightWeight),
                       kernel);
}

}  // namespace cycle_enum::detail
