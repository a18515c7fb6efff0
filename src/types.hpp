// The scalar types of the library, and their limits.
#pragma once

#include <cstdint>
#include <limits>

namespace cycle_enum {

/// A vertex number, from 0. Its order is the one that the time-window tie rule uses.
using Vertex = std::int32_t;
/// The position of an edge, an event or an input row, from 0.
using Index = std::int32_t;
using Time = std::int64_t;
/// The width of a time window. Unsigned, so that it spans any two times.
using Duration = std::uint64_t;
__extension__ using Count = unsigned __int128;

inline constexpr Vertex max_vertices = 2'000'000'000;
inline constexpr Index max_events = 2'000'000'000;
inline constexpr int unbounded_length = std::numeric_limits<int>::max();
inline constexpr std::uint64_t no_limit = std::numeric_limits<std::uint64_t>::max();
inline constexpr Duration unbounded_window = std::numeric_limits<Duration>::max();

/// One input row.
struct Event {
  Vertex source = 0;
  Vertex target = 0;
  Time time = 0;
  /// Finite, and not negative.
  double amount = 0;
  /// A number, from 0, for what the amount is of: a token, a currency.
  Index kind = 0;

  friend bool operator==(const Event&, const Event&) = default;
};

/// An input row from a vertex to itself.
struct Loop {
  Vertex vertex = 0;
  /// Its position in the arrays that the graph was built from.
  Index row = 0;
  Time time = 0;
  double amount = 0;
  Index kind = 0;
};

}  // namespace cycle_enum
