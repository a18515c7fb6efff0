// The order in which a sweep takes the links of a block. It decides the number of states, which is
// exponential in the width of the frontier: the junctions that have some links behind the sweep and
// some ahead.
#pragma once

#include <cycle_enum/graph/blocks.hpp>

#include <cmath>
#include <cstdint>
#include <limits>
#include <vector>

namespace cycle_enum::detail {

/// The junctions that a state has room for.
inline constexpr int frontier_slots = 20;

/// A junction on the frontier multiplies the states by about 2^(weight / weight_of_a_bit).
inline constexpr int weight_of_a_bit = 64;

/// With one link behind it, a junction cannot be passed through yet. With one ahead, it makes no
/// difference whether it was. Either way it has two kinds of state, and otherwise three. On planar
/// graphs w such junctions have about 3^w and 4^w states, less a polynomial factor.
constexpr int frontier_weight(Index behind, Index ahead) {
  if (behind == 0 || ahead == 0) return 0;
  return behind == 1 || ahead == 1 ? 90 : 116;
}

/// The states of a frontier whose junctions have this weight together.
inline double states_of(int weight) { return 1 + std::exp2(double(weight) / weight_of_a_bit) / 6; }

struct LinkOrder {
  /// Only the first ones, if the frontier then grows past its slots.
  std::vector<Vertex> junctions;
  std::vector<Index> links;
  /// The estimated states, summed over the links.
  double states = std::numeric_limits<double>::infinity();
};

/// Improves an order for as long as it is asked to. The result depends on the block alone.
class OrderSearch {
 public:
  explicit OrderSearch(const Skeleton& block);

  /// One more attempt, which is true if it finds a better order. They get more thorough.
  /// It is given up if `goes_on` returns false.
  bool improve(const std::function<bool()>& goes_on);

  [[nodiscard]] int attempts() const { return attempts_; }
  [[nodiscard]] const LinkOrder& best() const { return best_; }
  [[nodiscard]] bool has_whole_order() const { return best_.links.size() == block_.links.size(); }
  /// Whether it has tried so often, and come so little far, that it will hardly find one.
  [[nodiscard]] bool is_in_vain() const;
  /// The links of a large part of the block, in an order that keeps to this width.
  [[nodiscard]] std::vector<Index> narrow_part(int width) const;
  /// The arms that it has looked at.
  [[nodiscard]] double work() const { return work_; }
  /// How many times that has grown since an attempt was last much better than those before.
  [[nodiscard]] double drought() const { return work_ / work_at_last_gain_; }

 private:
  std::vector<Index> distances_from(Vertex start);
  /// All junctions, in the order of one of the guides.
  [[nodiscard]] std::vector<Vertex> guide(int choice) const;

  const Skeleton& block_;
  Arms arms_;
  /// The distances, in links, from a few junctions that lie far apart.
  std::vector<std::vector<Index>> landmarks_;
  LinkOrder best_;
  int best_guide_ = 0;
  int attempts_ = 0;
  double work_ = 0;
  double work_at_last_gain_ = 0;
};

}  // namespace cycle_enum::detail
