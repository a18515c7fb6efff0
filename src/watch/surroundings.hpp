// Finds the recent rows that may be on a cycle which a given row closes: its cycle union.
//
// Such a cycle is a path, forward in time, from the row's target to its source. Both ends are grown
// a level at a time, the cheaper first, until their depths add up to the length bound or one is
// exhausted. A vertex's label is the earliest row that reaches it, or the latest that leads on, and
// a better label reads only the part of its list that it opens. Most rows end without the two sides
// having met. For the others, a Sieve goes over what was read.
//
// This runs on the host, because it is far less work than a launch.
#pragma once

#include <cycle_enum/watch/recent_rows.hpp>
#include <cycle_enum/watch/sieve.hpp>

#include <array>

namespace cycle_enum::detail {

/// A recent row, and what it may be to a cycle.
struct NearRow {
  Index row;
  Part part;
};

class Surroundings {
 public:
  Surroundings(const RecentRows& rows, const Query& query);

  /// Appends the union of `closer` to `near`, in order. Returns how many arcs it has read.
  std::int64_t gather(Index closer, std::vector<NearRow>& near);

 private:
  enum Side { ahead, behind };

  struct Arc {
    Index row;
    Vertex neighbor;
    double amount;
  };

  struct Node {
    /// By side, and then by row.
    std::array<std::vector<Arc>, 2> arcs;
  };

  /// Ahead, the rows from `bound` on may leave the vertex. Behind, those before it may enter.
  struct Label {
    Index bound = -1;
    /// The level that has changed it last.
    Index level = 0;
  };

  /// A vertex whose label is better than it was.
  struct Opening {
    Vertex vertex;
    Index old_bound;
  };

  struct End {
    Vertex vertex = 0;
    Index depth = 0;
    /// The arcs of its next level.
    std::vector<std::span<const Arc>> slices = {};
    std::int64_t volume = 0;
    /// The rows that it has read, of which those from `last_level` on are its last level.
    std::vector<Index> rows = {};
    std::size_t last_level = 0;
  };

  void index_new_rows();
  void open(Index closer);
  void measure(Side side);
  template <Side S>
  void expand(bool is_last);
  /// Whether the row joins a path of this side at `vertex`.
  [[nodiscard]] bool joins(Side side, Vertex vertex, Index row) const;
  void sift(Side last_grown, Index closer, std::vector<NearRow>& near);

  const RecentRows& rows_;
  Index most_hops_;
  /// A hop's amount is within these multiples of the closing row's.
  std::optional<Ratio> amount_range_;
  Sieve sieve_;

  std::vector<Node> nodes_;
  Index indexed_ = 0;
  std::uint64_t generation_ = 0;

  // Of one closing row.
  std::vector<std::array<Label, 2>> labels_;
  std::vector<Vertex> labelled_;
  std::vector<Opening> openings_;
  std::array<End, 2> ends_;
  /// The bounds that open nothing.
  std::array<Index, 2> closed_ = {};
  Ratio amounts_;
  bool have_met_ = false;
  std::vector<Event> events_;
};

}  // namespace cycle_enum::detail
