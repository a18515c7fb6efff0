// Gathers the distinct events of cycle unions.
#pragma once

#include <cycle_enum/kernels/problem.hpp>
#include <cycle_enum/kernels/starts/marks.hpp>

namespace cycle_enum::detail {

struct EventSetView {
  EventMarks marks;
  /// The size, then the events.
  Index* list;

  /// The event's place among those of the set, or -1 if it was there before.
  // NOLINTNEXTLINE(modernize-use-nodiscard): few callers need the place.
  KOKKOS_FUNCTION Index insert(Index event) const {
    if (!marks.insert(event)) return -1;
    const Index place = Kokkos::atomic_fetch_add(&list[0], 1);
    list[1 + place] = event;
    return place;
  }
};

struct UnmarkEvents {
  EventSetView set;

  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    Kokkos::atomic_store(&set.marks.words[set.list[1 + i] / 32], 0U);
  }
};

template <class Exec>
class EventSet {
 public:
  /// Empties the set, at a cost that depends on its size alone unless `events` has grown.
  void reset(const Exec& exec, std::size_t events) {
    if (events >= list_.size()) {
      list_.reserve(exec, events + events / 2 + 1);
      EventMarks::none(exec, marks_, list_.size());
    } else {
      Kokkos::parallel_for("cycle_enum::unmark_events", indices_below(exec, size(exec)),
                           UnmarkEvents{view()});
    }
    zero_fill(exec, list_.data(), 1);
  }

  [[nodiscard]] Index size(const Exec& exec) const { return download(exec, list_.data()); }
  [[nodiscard]] const Index* events() const { return list_.data() + 1; }
  [[nodiscard]] EventSetView view() const { return {{marks_.data()}, list_.data()}; }

 private:
  Buffer<std::uint32_t, Exec> marks_{"cycle_enum::event_marks"};
  Buffer<Index, Exec> list_{"cycle_enum::event_list"};
};

}  // namespace cycle_enum::detail
