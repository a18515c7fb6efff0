#include <cycle_enum/reductions/block_count.hpp>

#include <cycle_enum/common/relay.hpp>
#include <cycle_enum/kernels/plan/thresholds.hpp>
#include <cycle_enum/parallel/instantiate.hpp>
#include <cycle_enum/reductions/contest.hpp>
#include <cycle_enum/reductions/patchwork.hpp>
#include <cycle_enum/reductions/split.hpp>
#include <cycle_enum/reductions/transfer.hpp>
#include <cycle_enum/reductions/undirected.hpp>

#include <list>

namespace cycle_enum::detail {
namespace {

template <class Exec>
class BlockCount {
 public:
  BlockCount(const Exec& exec, const GraphOn<Exec>& graph, const Query& query,
             std::optional<Credit> credit)
      : exec_(exec), graph_(graph), query_(query), credit_(credit), relay_(query) {}

  CountsOn<Exec> run() {
    const double patience = patience_with_whole_graph();
    if (patience == 0) prepare();
    CountsOn<Exec> counts;
    if (!are_blocks_better_) {
      const auto stays_with_whole_graph = [&] {
        prepare();
        return !are_blocks_better_;
      };
      counts = count_either_way(
          exec_, graph_, relay_.part(1), credit_,
          patience == 0 ? Allowance{} : Allowance{patience, stays_with_whole_graph});
    }
    const bool has_given_up = !counts.histogram.complete && !relay_.is_cancelled();
    if (are_blocks_better_ && (patience == 0 || has_given_up))
      counts = uploaded(exec_, count_blocks());
    relay_.explain();
    return counts;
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
    split_ = split_graph(exec_, graph_, query_, [&] { return relay_.goes_on(); }).value_or(Split{});
    std::size_t junctions = 0;
    std::size_t largest = 0;
    for (const Skeleton& block : split_.blocks) {
      junctions += block.junctions.size();
      largest = std::max(largest, block.junctions.size());
      if (!block.is_ring() && !opens_contest(block)) rest_.push_back(&block);
    }
    const bool is_shrunk =
        junctions < std::size_t(graph_.vertex_count()) / threshold::shrinkage_by_chains;
    are_blocks_better_ = !contests_.empty() || relay_.is_cancelled() || 2 * largest < junctions ||
                         (is_shrunk && may_have_long_chains(graph_, query_));
  }

  bool opens_contest(const Skeleton& block) {
    if (!may_sweep() || !relay_.goes_on()) return false;
    const SweepGoal goal{std::max(query_.min_length, 3), query_.max_length,
                         split_.marked_links(block)};
    const ContestTerms terms{credit_.has_value(), query_.solver == Solver::sweep};
    if (contests_.emplace_back(exec_, block, goal, terms).is_open()) return true;
    contests_.pop_back();
    return false;
  }

  CreditTable count_blocks() {
    const GraphOn<Exec> numbered = credit_ == Credit::edge ? graph_ : GraphOn<Exec>();
    const HostCopy edges(exec_, numbered.out());
    Accounts accounts(edges.rows(), credit_, query_.undirected);
    accounts.add_pairs(split_.pairs);
    for (const Skeleton& block : split_.blocks) {
      if (block.is_ring() && block.vertex_count() <= query_.max_length) accounts.add_ring(block);
    }
    memory_ = Settings(exec_, query_).memory;
    for (; !contests_.empty() && relay_.goes_on(); contests_.pop_front()) {
      const double share = 1 / double(contests_.size() + (rest_.empty() ? 0 : 1));
      if (!settle(contests_.front(), share, accounts)) rest_.push_back(&contests_.front().block);
    }
    if (!rest_.empty() && relay_.goes_on()) search(rest_, 1, forever, memory_, accounts);
    accounts.table.histogram.complete = !relay_.is_cancelled();
    static_cast<void>(accounts.table.histogram.total());
    return std::move(accounts.table);
  }

  /// Has the engine count these blocks. False, with nothing added, if that takes more effort.
  bool search(std::span<const Skeleton* const> blocks, double share, double most_effort,
              std::size_t bytes, Accounts& accounts) {
    Patchwork patchwork(split_.is_required);
    for (const Skeleton* block : blocks) patchwork.add(*block, query_.max_length);
    if (!patchwork.may_have_cycles()) return true;
    const GraphOn<Exec> graph = patchwork.graph_on(exec_);
    Query query = patchwork.translated(relay_.part(share));
    query.memory_limit = std::max<std::size_t>(bytes, 1);
    const CountsOn<Exec> counts = count_either_way(exec_, graph, query, credit_, {most_effort});
    if (!counts.histogram.complete && most_effort < forever) return false;
    accounts.add_part(CreditTable{counts.histogram, to_host(exec_, counts.cells)},
                      HostCopy(exec_, graph.out()).rows(), patchwork.originals);
    return true;
  }

  /// False if the block is left to the engine.
  bool settle(Contest<Exec>& contest, double share, Accounts& accounts) {
    const Skeleton* const block = &contest.block;
    const auto trial = [&](double effort, std::size_t bytes) {
      return search({&block, 1}, 0, effort, bytes, accounts);
    };
    const bool is_settled = contest.run(trial, relay_.part(share).progress, memory_, accounts);
    if (contest.report.work > 0) relay_.add(contest.report);
    return is_settled;
  }

  Exec exec_;
  const GraphOn<Exec>& graph_;
  const Query& query_;
  std::optional<Credit> credit_;
  Relay relay_;
  Split split_;
  std::size_t memory_ = 0;
  bool are_blocks_better_ = false;
  std::list<Contest<Exec>> contests_;
  /// The blocks that are left to the engine.
  std::vector<const Skeleton*> rest_;
};

}  // namespace

template <class Exec>
CountsOn<Exec> count_by_blocks(const Exec& exec, const GraphOn<Exec>& graph, const Query& query,
                               std::optional<Credit> credit) {
  if (!suits_blocks(query) || graph.edge_count() == 0)
    return count_either_way(exec, graph, query, credit);
  return BlockCount<Exec>(exec, graph, query, credit).run();
}

#define CYCLE_ENUM_INSTANTIATE(Exec)                                                       \
  template CountsOn<Exec> count_by_blocks(const Exec&, const GraphOn<Exec>&, const Query&, \
                                          std::optional<Credit>);
CYCLE_ENUM_FOR_EACH_SPACE(CYCLE_ENUM_INSTANTIATE)

}  // namespace cycle_enum::detail
