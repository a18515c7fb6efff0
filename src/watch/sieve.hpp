// Which events may share a temporal cycle with one of them, the pivot?
//
// Such a cycle leaves its root, comes to the pivot by earlier events, and returns by later ones. A
// pass outward from the pivot finds the fewest hops between it and each vertex, on either side. A
// pass back inward then keeps the events of the walks that fit into the window and the length
// bound. A row that has just arrived has no later events, so its target is the only root.
#pragma once

#include <cycle_enum/query.hpp>

#include <array>
#include <span>
#include <vector>

namespace cycle_enum::detail {

/// No two events of a cycle are further apart.
Duration reach_of(const Query& query);

inline Duration time_between(Time a, Time b) {
  return a < b ? Duration(b) - Duration(a) : Duration(a) - Duration(b);
}

/// What an event may be to a wanted cycle. Each includes the one before.
enum class Part : std::uint8_t { none, hop, start };

class Sieve {
 public:
  explicit Sieve(const Query& query);

  /// `events` are in the order of time. The answer holds until the next call.
  std::span<const Part> parts_around(std::span<const Event> events, Index pivot,
                                     Vertex vertex_count);

 private:
  /// Three of these fit into an Index.
  static constexpr Index far = 1 << 29;

  /// Of a vertex, on one side of the pivot.
  struct Label {
    /// The fewest hops between it and the pivot, and the time nearest to the pivot's that they
    /// take.
    Index hops = far;
    Time time = 0;
    /// The fewest hops from the pivot round the other side and a root to here.
    Index round = far;
  };

  template <bool Later>
  void pass_outward();
  template <bool Later>
  void pass_inward();
  /// The hops on one side, if a cycle can have this root and an event at `time` on the other.
  [[nodiscard]] Index hops_to_root(bool later, Vertex root, Time time) const;

  Duration window_;
  /// Besides the pivot.
  Index most_hops_;
  std::span<const Event> events_;
  Index pivot_ = 0;
  std::vector<std::array<Label, 2>> labels_;
  /// By event: the fewest hops from the pivot up to and with it.
  std::vector<Index> depths_;
  std::vector<Part> parts_;
};

}  // namespace cycle_enum::detail
