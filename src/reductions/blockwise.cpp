#include <cycle_enum/reductions/blockwise.hpp>

#include <cycle_enum/common/relay.hpp>
#include <cycle_enum/graph/subgraph.hpp>
#include <cycle_enum/kernels/plan/sweep_thresholds.hpp>
#include <cycle_enum/kernels/plan/thresholds.hpp>
#include <cycle_enum/parallel/instantiate.hpp>
#include <cycle_enum/reductions/contest.hpp>
#include <cycle_enum/reductions/patchwork.hpp>
#include <cycle_enum/reductions/transfer.hpp>
#include <cycle_enum/reductions/undirected.hpp>

#include <Kokkos_Profiling_ScopedRegion.hpp>

#include <list>

namespace cycle_enum::detail {
namespace {

/// A graph's edges in host memory.
template <class Exec>
struct HostGraph {
  std::vector<Index> offsets;
  std::vector<Vertex> neighbors;
  HostRows rows;

  HostGraph(const Exec& exec, const GraphOn<Exec>& graph)
      : rows{readable_on_host(exec, graph.out().offsets, offsets),
             readable_on_host(exec, graph.out().neighbors, neighbors)} {}
};

/// What counting and listing share: the blocks, and searches of some of them.
template <class Exec>
class Blockwise {
 protected:
  Blockwise(const Exec& exec, const GraphOn<Exec>& graph, const Query& query)
      : exec_(exec), graph_(graph), query_(query), relay_(query) {}

  void split() {
    const Kokkos::Profiling::ScopedRegion region("cycle_enum::blocks");
    const auto chosen = subgraph_for(exec_, graph_, query_);
    const HostGraph<Exec> host(exec_, chosen.graph);
    Skeleton whole = links_of(host.rows.offsets, host.rows.neighbors);
    const std::vector<std::uint64_t> pairs = to_host(exec_, chosen.pairs);
    const Origins origins{pairs.empty() ? nullptr : pairs.data()};
    for (Vertex& vertex : whole.junctions) vertex = origins.of_vertex(vertex);
    has_pairs_ = query_.min_length <= 2 && !query_.undirected &&
                 std::ranges::any_of(whole.links, &Link::is_two_way);
    blocks_ = find_blocks(whole, [&] { return relay_.goes_on(); });
    is_required_.resize(query_.through.empty() ? 0 : graph_.vertex_count());
    for (const Vertex vertex : query_.through) is_required_[vertex] = true;
    std::erase_if(blocks_, [&](const Skeleton& block) {
      const std::vector<bool> marked = marked_links(block);
      return block.vertex_count() < query_.min_length ||
             (!marked.empty() && std::ranges::count(marked, true) == 0);
    });
  }

  /// Those that visit a required vertex. Empty if there is no such thing.
  [[nodiscard]] std::vector<bool> marked_links(const Skeleton& block) const {
    std::vector<bool> marked(is_required_.empty() ? 0 : block.links.size());
    for (std::size_t link = 0; link < marked.size(); ++link) {
      for (Index hops = 0; hops <= block.links[link].length; ++hops)
        marked[link] = marked[link] || is_required_[block.along(block.links[link], hops)];
    }
    return marked;
  }

  /// Cycles of two hops need no block, so they have a search of their own.
  Query query_for_pairs() {
    Query pairs = relay_.part(0);
    pairs.max_length = 2;
    return pairs;
  }

  Query query_for(const Patchwork& patchwork, double share) {
    Query part = relay_.part(share);
    part.min_length = min_length();
    part.through = patchwork.through;
    // The blocks are those of the rows that these choose.
    part.exclude.clear();
    part.min_amount = 0;
    part.same_kind = false;
    return part;
  }

  [[nodiscard]] GraphOn<Exec> graph_of(const Patchwork& patchwork) const {
    return graph_from_edges(
        exec_, std::ssize(patchwork.originals),
        readable_on(exec_, "cycle_enum::sources", std::span(patchwork.sources)),
        readable_on(exec_, "cycle_enum::targets", std::span(patchwork.targets)));
  }

  [[nodiscard]] int min_length() const { return std::max(query_.min_length, 3); }

  Exec exec_;
  const GraphOn<Exec>& graph_;
  const Query& query_;
  Relay relay_;
  std::vector<Skeleton> blocks_;
  std::vector<bool> is_required_;
  bool has_pairs_ = false;
};

/// A shard is a set of the whole graph's starts, which blocks know nothing of.
bool suits_blocks(const Query& query) {
  return query.mode == Mode::simple && query.shard.count == 1 && query.max_length > 2 &&
         !(query.distinct && query.same_kind);
}

/// Whether a search might have to follow long chains, for which it takes a step of its own at each
/// vertex.
template <class Space>
bool may_have_long_chains(const Graph<Space>& graph, const Query& query) {
  return std::min(graph.vertex_count(), query.max_length) >= threshold::long_chain &&
         graph.edge_count() / graph.vertex_count() <= 2;
}

template <class Exec>
class BlockCount : Blockwise<Exec> {
  using Base = Blockwise<Exec>;
  using Base::blocks_, Base::exec_, Base::graph_, Base::min_length, Base::query_, Base::relay_;

 public:
  BlockCount(const Exec& exec, const GraphOn<Exec>& graph, const Query& query,
             std::optional<Credit> credit)
      : Base(exec, graph, query),
        credit_(credit),
        terms_{min_length(), query.max_length, credit.has_value(), query.solver == Solver::sweep} {}

  CountsOn<Exec> run() {
    const double patience = patience_with_whole_graph();
    if (patience == 0) prepare();
    if (!is_better_) {
      const auto is_lifted = [&] { return prepare(), !is_better_; };
      CountsOn<Exec> whole =
          count_either_way(exec_, graph_, relay_.part(1), credit_,
                           patience == 0 ? Allowance{} : Allowance{patience, is_lifted});
      if (!is_better_ || whole.histogram.complete || relay_.is_cancelled()) {
        relay_.explain();
        return whole;
      }
    }
    CreditTable table = count_blocks();
    relay_.explain();
    return uploaded(exec_, std::move(table));
  }

 private:
  [[nodiscard]] bool may_sweep() const {
    return query_.algorithm == Algorithm::automatic &&
           (query_.solver == Solver::sweep || query_.solver == Solver::automatic);
  }

  /// The effort that the engine is given before the blocks are found. Most runs end sooner.
  [[nodiscard]] double patience_with_whole_graph() const {
    const Index edges = graph_.edge_count();
    const bool is_deep = query_.max_length >= threshold::long_bound &&
                         edges >= threshold::fewest_edges_for_blocks &&
                         edges / graph_.vertex_count() < threshold::sparse_degree;
    if (may_have_long_chains(graph_, query_) ||
        (may_sweep() && (is_deep || query_.solver == Solver::sweep)))
      return 0;
    if (query_.max_length <= threshold::short_hops) return forever;
    const bool is_small = may_sweep() && edges < threshold::few_edges;
    return threshold::least_sweep + (is_small ? 1 : threshold::patience_for_blocks) *
                                        Pace<Exec>::component_arc *
                                        (double(graph_.vertex_count()) + edges);
  }

  /// Finds the blocks, and whether they are better served on their own.
  void prepare() {
    Base::split();
    std::size_t junctions = 0;
    std::size_t largest = 0;
    for (const Skeleton& block : blocks_) {
      junctions += block.junctions.size();
      largest = std::max(largest, block.junctions.size());
      if (block.is_ring()) continue;
      if (may_sweep() && relay_.goes_on()) {
        contests_.emplace_back(exec_, block, Base::marked_links(block), terms_);
        if (contests_.back().is_open()) continue;
        contests_.pop_back();
      }
      rest_.push_back(&block);
    }
    is_better_ = !contests_.empty() || relay_.is_cancelled() || 2 * largest < junctions ||
                 (may_have_long_chains(graph_, query_) &&
                  junctions < std::size_t(graph_.vertex_count()) / threshold::shrinkage_by_chains);
  }

  CreditTable count_blocks() {
    const HostGraph<Exec> host(exec_, credit_ == Credit::edge ? graph_ : GraphOn<Exec>());
    Ledger ledger(host.rows, credit_, query_.undirected);
    if (Base::has_pairs_) {
      const auto pairs = count_either_way(exec_, graph_, Base::query_for_pairs(), credit_);
      ledger.table = CreditTable{pairs.histogram, to_host(exec_, pairs.cells)};
    }
    for (const Skeleton& block : blocks_) {
      if (block.is_ring() && block.vertex_count() <= query_.max_length) add_ring(block, ledger);
    }
    memory_ = Settings(exec_, query_).memory;
    for (; !contests_.empty() && relay_.goes_on(); contests_.pop_front()) {
      const double share = 1 / double(contests_.size() + (rest_.empty() ? 0 : 1));
      if (!settle(contests_.front(), share, ledger)) rest_.push_back(&contests_.front().block);
    }
    if (!rest_.empty() && relay_.goes_on()) search(rest_, 1, forever, memory_, ledger);
    ledger.table.histogram.complete = !relay_.is_cancelled();
    static_cast<void>(ledger.table.histogram.total());
    return std::move(ledger.table);
  }

  void add_ring(const Skeleton& ring, Ledger& ledger) const {
    const Histogram one{{{ring.vertex_count(), 1}}};
    ledger.add_cycles(ring, one);
    if (!credit_) return;
    Ledger::Shares shares(1);
    shares[0][ring.links[0].leaves[0] ? 0 : 1] = one;
    ledger.add_shares(ring, shares);
  }

  /// Has the engine count these blocks. False, with nothing added, if that takes more effort.
  bool search(std::span<const Skeleton* const> blocks, double share, double most_effort,
              std::size_t bytes, Ledger& ledger) {
    Patchwork patchwork(Base::is_required_);
    for (const Skeleton* block : blocks) patchwork.add(*block);
    const GraphOn<Exec> graph = Base::graph_of(patchwork);
    Query query = Base::query_for(patchwork, share);
    query.memory_limit = std::max<std::size_t>(bytes, 1);
    const CountsOn<Exec> counts = count_either_way(exec_, graph, query, credit_, {most_effort});
    if (!counts.histogram.complete && most_effort < forever) return false;
    ledger.add_part(CreditTable{counts.histogram, to_host(exec_, counts.cells)},
                    HostGraph<Exec>(exec_, graph).rows, patchwork.originals);
    return true;
  }

  /// False if the block is left to the engine.
  bool settle(Contest<Exec>& contest, double share, Ledger& ledger) {
    const Skeleton* const block = &contest.block;
    const auto trial = [&](double effort, std::size_t bytes) {
      return search({&block, 1}, 0, effort, bytes, ledger);
    };
    const bool is_settled = contest.run(trial, relay_.part(share).progress, memory_, ledger);
    if (contest.report.problems > 0) relay_.add(contest.report);
    return is_settled;
  }

  std::optional<Credit> credit_;
  ContestTerms terms_;
  std::size_t memory_ = 0;
  bool is_better_ = false;
  std::list<Contest<Exec>> contests_;
  /// The blocks that are left to the engine.
  std::vector<const Skeleton*> rest_;
};

template <class Exec>
class BlockListing : Blockwise<Exec> {
  using Base = Blockwise<Exec>;
  using Base::blocks_, Base::exec_, Base::graph_, Base::query_, Base::relay_;

 public:
  BlockListing(const Exec& exec, const GraphOn<Exec>& graph, const Query& query)
      : Base(exec, graph, query) {}

  bool run(const ConsumerOn<Exec>& consume) {
    Base::split();
    Patchwork patchwork(Base::is_required_);
    // Under a bound that cuts cycles off, the short graph would have far too many.
    bool pays = true;
    for (const Skeleton& block : blocks_) {
      patchwork.add_shortened(block);
      pays = pays && block.vertex_count() <= query_.max_length;
    }
    pays = pays &&
           std::ssize(patchwork.originals) < graph_.vertex_count() / threshold::shrinkage_by_chains;
    const bool is_whole =
        relay_.goes_on() &&
        (pays ? list(patchwork, consume) : list_directly(exec_, graph_, relay_.part(1), consume));
    relay_.explain();
    return is_whole;
  }

 private:
  bool list(const Patchwork& patchwork, const ConsumerOn<Exec>& consume) {
    if (Base::has_pairs_ && !list_directly(exec_, graph_, Base::query_for_pairs(), consume))
      return false;
    const HostConsumer hand_on = uploading(exec_, consume);
    std::vector<Index> record;
    const HostConsumer restore = [&](HostCycles cycles) {
      Batcher batcher(hand_on);
      for (const Index position : cycles.positions) {
        patchwork.restore(Cycle(&cycles.words[position]), record);
        if (Cycle(record.data()).length() < query_.min_length) continue;
        if (!batcher.add(record)) return false;
      }
      return batcher.flush();
    };
    Query query = Base::query_for(patchwork, 1);
    query.min_length = 3;
    return list_directly(exec_, Base::graph_of(patchwork), query, downloading(exec_, restore));
  }
};

}  // namespace

template <class Exec>
CountsOn<Exec> count_by_blocks(const Exec& exec, const GraphOn<Exec>& graph, const Query& query,
                               std::optional<Credit> credit) {
  if (!suits_blocks(query) || graph.edge_count() == 0)
    return count_either_way(exec, graph, query, credit);
  return BlockCount<Exec>(exec, graph, query, credit).run();
}

template <class Exec>
bool list_by_blocks(const Exec& exec, const GraphOn<Exec>& graph, const Query& query,
                    const ConsumerOn<Exec>& consume) {
  if (!suits_blocks(query) || !may_have_long_chains(graph, query))
    return list_directly(exec, graph, query, consume);
  return BlockListing<Exec>(exec, graph, query).run(consume);
}

#define CYCLE_ENUM_INSTANTIATE(Exec)                                                       \
  template CountsOn<Exec> count_by_blocks(const Exec&, const GraphOn<Exec>&, const Query&, \
                                          std::optional<Credit>);                          \
  template bool list_by_blocks(const Exec&, const GraphOn<Exec>&, const Query&,            \
                               const ConsumerOn<Exec>&);
CYCLE_ENUM_FOR_EACH_SPACE(CYCLE_ENUM_INSTANTIATE)

}  // namespace cycle_enum::detail
