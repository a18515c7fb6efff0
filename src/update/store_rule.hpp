// The rule (kernels/rules.hpp) whose starts are the changed events of an EdgeStore, and the copy of
// the store that it reads on a device.
#pragma once

#include <cycle_enum/kernels/buffer.hpp>
#include <cycle_enum/kernels/rules.hpp>
#include <cycle_enum/update/edge_store.hpp>

#include <span>
#include <vector>

namespace cycle_enum::detail {

/// The earliest and the latest time within `window` of `time`.
KOKKOS_INLINE_FUNCTION Kokkos::Array<Time, 2> times_around(Time time, Duration window) {
  const Duration above_least = Duration(time) ^ Duration { 1 } << 63;
  return {static_cast<Time>(Duration(time) - Kokkos::min(window, above_least)),
          static_cast<Time>(Duration(time) + Kokkos::min(window, ~above_least))};
}

/// In simple mode the tags of deleted edges count up from 0, those of inserted ones down from -1,
/// and the others are infinite. A change may cross the unchanged edges and the later changes of its
/// own kind. In the timed modes a tag names an event, and a union holds every event that may
/// share a cycle with the changed one.
struct StoreRule {
  static constexpr bool ordered = false;
  static constexpr bool has_repeats = false;

  const StoredList* lists;
  const StoredArc* pool;
  const TaggedEvent* changes;
  bool timed;
  Duration window;
  Components components = {};

  [[nodiscard]] static KOKKOS_FUNCTION Ticket screen(Index i, Index& /*cursor*/) { return {i}; }

  /// The window names the change, whose times `slice` looks up.
  [[nodiscard]] KOKKOS_FUNCTION Start open(Ticket ticket) const {
    const TaggedEvent& change = changes[ticket.id];
    return {change.tag, change.target, change.source, {ticket.id, ticket.id}};
  }

  [[nodiscard]] KOKKOS_FUNCTION Span slice(int side, Vertex vertex, Span change,
                                           Index /*guess*/) const {
    const StoredList list = lists[2 * std::size_t(vertex) + side];
    const Span all{list.begin, list.begin + list.size};
    if (!timed) return all;
    const auto times = times_around(changes[change.begin].time, window);
    const Index first = bisect(all, [&](Index at) { return pool[at].time < times[0]; });
    return {first, gallop({first, all.end}, [&](Index at) { return pool[at].time <= times[1]; })};
  }

  [[nodiscard]] KOKKOS_FUNCTION Incidence arc(int /*side*/, Index position) const {
    return {pool[position].tag, pool[position].neighbor};
  }

  [[nodiscard]] KOKKOS_FUNCTION bool allows(const Start& start, Incidence arc) const {
    return timed || arc.event == infinite ||
           (start.id < 0 ? arc.event < start.id : arc.event > start.id);
  }
};

/// Keeps a device's copy of a host array equal to it by sending the elements that changed.
template <class T, class Exec>
class Replica {
 public:
  struct Patch {
    std::size_t position;
    T value;
  };

  struct ApplyPatches {
    const Patch* patches;
    T* target;
    KOKKOS_FUNCTION void operator()(std::int64_t i) const {
      target[patches[i].position] = patches[i].value;
    }
  };

  void note(std::span<const T> original, std::size_t first, std::size_t count) {
    if (original.size() > copy_.size()) return;
    for (std::size_t i = first; i < first + count; ++i) noted_.push_back({i, original[i]});
  }

  const T* refresh(const Exec& exec, std::span<const T> original) {
    if (original.size() > copy_.size()) {
      copy_.upload(exec, original.data(), original.size());
    } else if (!noted_.empty()) {
      Kokkos::parallel_for(
          "cycle_enum::update::patch", indices_below(exec, noted_.size()),
          ApplyPatches{patches_.upload(exec, noted_.data(), noted_.size()), copy_.data()});
    }
    exec.fence("cycle_enum::update::patch");
    noted_.clear();
    return copy_.data();
  }

 private:
  Buffer<T, Exec> copy_{"cycle_enum::update::graph"};
  Buffer<Patch, Exec> patches_{"cycle_enum::update::patches"};
  std::vector<Patch> noted_;
};

/// An EdgeStore where `Exec` can read it.
template <class Exec>
class StoreView {
 public:
  /// The rule, without changes, for the store as it now is.
  StoreRule refresh(const Exec& exec, EdgeStore& store, bool timed, Duration window) {
    [[maybe_unused]] const std::vector<std::size_t> edited = store.take_edited();
    if constexpr (runs_on_host<Exec>) {
      return {store.lists().data(), store.pool().data(), nullptr, timed, window};
    } else {
      for (const std::size_t list : edited) {
        lists_.note(store.lists(), list, 1);
        pool_.note(store.pool(), store.lists()[list].begin, store.lists()[list].size);
      }
      return {lists_.refresh(exec, store.lists()), pool_.refresh(exec, store.pool()), nullptr,
              timed, window};
    }
  }

 private:
  Replica<StoredList, Exec> lists_;
  Replica<StoredArc, Exec> pool_;
};

}  // namespace cycle_enum::detail
