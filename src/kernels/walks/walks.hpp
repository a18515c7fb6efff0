// Estimates short lengths by random walks (walk.hpp). It needs no union, which on a dense graph
// would be the whole graph again for each start.
#pragma once

#include <cycle_enum/kernels/meter.hpp>
#include <cycle_enum/kernels/sinks/samples.hpp>
#include <cycle_enum/kernels/walks/walk.hpp>
#include <cycle_enum/parallel/buffer.hpp>

#include <map>
#include <vector>

namespace cycle_enum::detail {

template <class Exec>
class Walks {
 public:
  /// `graph` is the query's subgraph, and `through` is in its numbers.
  Walks(const Exec& exec, const GraphOn<Exec>& graph, const Query& query, VertexSet through,
        std::size_t memory, Meter& meter);

  /// The longest cycles that it has the memory for. Less than 2 if there is none.
  [[nodiscard]] int longest() const { return longest_; }

  /// From so many walks, for a length from the query's least. Of no use if the meter has ended the
  /// run.
  Moments draw(int length, std::int64_t count, std::uint64_t seed);

 private:
  /// Running sums of weights, and what one unit of them is worth.
  struct Row {
    ArrayOn<Exec, std::uint64_t> sums;
    double unit = 1;
  };

  void find_sequels();
  void add_row();
  /// Of the first `count` of `weights_`, whose unit is given.
  Row sum_up(Index count, double unit);

  Exec exec_;
  Meter& meter_;
  WalkArcs arcs_;
  VertexSet through_;
  int shortest_;
  int longest_ = 0;
  ArrayOn<Exec, Index> arc_of_event_;
  /// By start: the ways into its root.
  ArrayOn<Exec, Index> returns_;
  /// These three are by layer and arc.
  ArrayOn<Exec, Sequel> sequels_;
  ArrayOn<Exec, bool> repeats_;
  ArrayOn<Exec, double> weights_;
  std::vector<Row> rows_;
  /// The last row again, in the order of edges.
  ArrayOn<Exec, std::uint64_t> by_edge_;
  /// By length: the weights of the starts.
  std::map<int, Row> starts_;
};

}  // namespace cycle_enum::detail
