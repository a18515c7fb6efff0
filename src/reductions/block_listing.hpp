// A listing in simple mode, block by block, where the graph is mostly chains. Any other goes
// straight to the engine. It knows nothing of self-loops, and lists each cycle in both directions,
// even for an undirected query.
#pragma once

#include <cycle_enum/reductions/direct.hpp>
#include <cycle_enum/reductions/split.hpp>

namespace cycle_enum::detail {

class Relay;

template <class Exec>
class BlockListing {
 public:
  BlockListing(const Exec& exec, const GraphOn<Exec>& graph, const Query& query);

  /// `band` is the query, perhaps for fewer lengths. The blocks are found once for all bands.
  bool list(const Query& band, const ConsumerOn<Exec>& consume);
  /// As far as it knows, no cycle has from this length to just below the result.
  [[nodiscard]] int next_length(int length) const {
    return length > 2 ? std::max(length, girth_) : length;
  }

 private:
  void find_blocks(Relay& relay);
  bool list_blocks(const Query& band, Relay& relay, const ConsumerOn<Exec>& consume);

  Exec exec_;
  const GraphOn<Exec>& graph_;
  const Query& query_;
  bool wants_split_;
  std::optional<Split> split_;
  /// By block, as BlockSearch::add takes them.
  std::vector<std::vector<std::int64_t>> shortest_cycles_;
  /// No block has a shorter cycle of the query.
  int girth_ = 0;
};

}  // namespace cycle_enum::detail
