// A set of events, as a bit for each.
#pragma once

#include <cycle_enum/parallel/buffer.hpp>
#include <cycle_enum/parallel/words.hpp>
#include <cycle_enum/types.hpp>

namespace cycle_enum::detail {

struct EventMarks {
  /// Null for the set of all events.
  std::uint32_t* words = nullptr;

  /// An empty set in `memory`.
  template <class Exec>
  static EventMarks none(const Exec& exec, Buffer<std::uint32_t, Exec>& memory,
                         std::size_t events) {
    zero_fill(exec, memory.reserve(exec, events / 32 + 1), events / 32 + 1);
    return {memory.data()};
  }

  [[nodiscard]] KOKKOS_FUNCTION bool has(Index event) const {
    return words == nullptr || (words[event / 32] >> event % 32 & 1) != 0;
  }
  /// False if it was there before.
  // NOLINTNEXTLINE(modernize-use-nodiscard): few callers need to know.
  KOKKOS_FUNCTION bool insert(Index event) const {
    const std::uint32_t bit = 1U << event % 32;
    return (peek(words[event / 32]) & bit) == 0 &&
           (Kokkos::atomic_fetch_or(&words[event / 32], bit) & bit) == 0;
  }
  KOKKOS_FUNCTION void erase(Index event) const {
    Kokkos::atomic_and(&words[event / 32], ~(1U << event % 32));
  }
};

}  // namespace cycle_enum::detail
