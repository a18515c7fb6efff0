// The cycles of one start, held back until its search has ended: one that gives up must leave no
// trace.
#pragma once

#include <cycle_enum/kernels/plan/join_thresholds.hpp>
#include <cycle_enum/kernels/plan/thresholds.hpp>
#include <cycle_enum/kernels/task.hpp>

namespace cycle_enum::detail {

/// By hops from head to root.
template <class Number>
using ByJoinedHops = Kokkos::Array<Number, threshold::most_joined_hops + 1>;

class Findings {
 public:
  KOKKOS_FUNCTION Findings(Carver& carver, const Task& task)
      : notes_(carver.take<Note>(task.detail == Detail::credits ? threshold::most_noted_hops : 0)),
        piles_(carver.take<Pile>(notes_.size() > 0 ? pile_count : 0)),
        min_hops_(task.min_hops),
        notes_all_(task.credits.takes(false)) {}

  [[nodiscard]] KOKKOS_FUNCTION bool is_empty() const { return total_ == 0; }
  [[nodiscard]] KOKKOS_FUNCTION bool is_full() const { return is_full_; }

  /// A cycle that ends with `last`. `for_each_other(visit)` visits its other events.
  template <class ForEachOther>
  KOKKOS_FORCEINLINE_FUNCTION void add(Index hops, Index last, const ForEachOther& for_each_other) {
    if (hops < min_hops_) return;
    ++total_;
    ++cycles_[hops];
    if (notes_.size() == 0) return;
    is_full_ = is_full_ || std::size_t(noted_) + hops >= notes_.size();
    if (is_full_) return;
    const auto note = [&](Index event) { notes_[noted_++] = {event, hops + 1}; };
    note(last);
    if (notes_all_) for_each_other(note);
  }

  /// Call it before the first `keep`.
  KOKKOS_FUNCTION void open() const {
    for (std::size_t i = 0; i < piles_.size(); ++i) piles_[i] = {};
  }

  KOKKOS_FUNCTION void keep(const EventLists& events, const Credits& credits) {
    for (std::size_t hops = 0; hops < kept_.size(); ++hops) kept_[hops] += cycles_[hops];
    for (Index i = 0; i < noted_; ++i) {
      const Note note = notes_[i];
      Pile& pile =
          piles_[(std::uint32_t(note.event) * 0x9e3779b1U / (0xffffffffU / pile_count + 1) +
                  note.length) %
                 pile_count];
      if (pile.note.event != note.event || pile.note.length != note.length) {
        hand_over(pile, events, credits);
        pile = {note, 0};
      }
      ++pile.cycles;
    }
  }

  /// Hands over the last credits, and returns the cycles that were kept.
  [[nodiscard]] KOKKOS_FUNCTION ByJoinedHops<std::uint64_t> close(const EventLists& events,
                                                                  const Credits& credits) const {
    for (std::size_t i = 0; i < piles_.size(); ++i) hand_over(piles_[i], events, credits);
    return kept_;
  }

  KOKKOS_FUNCTION void clear() {
    cycles_ = {};
    total_ = noted_ = 0;
    is_full_ = false;
  }

 private:
  struct Note {
    Index event;
    int length;
  };

  /// Neighbouring starts credit the same events, and an addition to the shared table is dear.
  struct Pile {
    Note note;
    std::uint64_t cycles;
  };
  static constexpr std::uint32_t pile_count = 2048;

  static KOKKOS_FUNCTION void hand_over(const Pile& pile, const EventLists& events,
                                        const Credits& credits) {
    const auto [event, length] = pile.note;
    credits.add(events.sources[event], events.targets[event], event, length, pile.cycles);
  }

  Carved<Note> notes_;
  Carved<Pile> piles_;
  Index min_hops_;
  bool notes_all_;
  bool is_full_ = false;
  Index noted_ = 0;
  Index total_ = 0;
  ByJoinedHops<Index> cycles_ = {};
  ByJoinedHops<std::uint64_t> kept_ = {};
};

}  // namespace cycle_enum::detail
