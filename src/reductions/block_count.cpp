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
      const auto find_blocks = [&](double /*effort*/) {
        prepare();
        return are_blocks_better_ ? 0 : forever;
      };
      counts = count_either_way(exec_, graph_, relay_.part(1), credit_,
                                patience == 0 ? Rival{} : Rival{patience, find_blocks});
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
    if (may_have_long_chains(graph_, query_) || (may_sweep() && query_.solver == Solver::sweep))
      return 0;
    if (query_.max_length <= threshold::short_hops) return forever;
    const bool is_sparse = edges / graph_.vertex_count() < threshold::sparse_degree;
    const bool is_small = edges < threshold::few_edges;
    if (may_sweep() && is_sparse && is_small && edges >= threshold::fewest_edges_for_blocks)
      return 0;
    const bool is_promising =
        may_sweep() && (is_small || (is_sparse && query_.max_length >= threshold::long_bound));
    const double finding = Pace<Exec>::component_arc * (double(graph_.vertex_count()) + edges);
    return threshold::least_sweep + (is_promising ? 1 : threshold::patience_for_blocks) * finding;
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
    if (contests_
            .emplace_back(exec_, block, goal, terms,
                          [&](double /*done*/) { return relay_.goes_on(); })
            .is_open())
      return true;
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
    const std::size_t memory = Settings(exec_, query_).memory;
    for (; !contests_.empty() && relay_.goes_on(); contests_.pop_front()) {
      const Skeleton* const block = &contests_.front().block;
      Query part = relay_.part(1 / double(contests_.size() + (rest_.empty() ? 0 : 1)));
      part.memory_limit = memory;
      const auto search_block = [&](const Query& query, const Rival& rival) {
        return search({&block, 1}, query, accounts, rival);
      };
      contests_.front().settle(part, search_block, accounts);
    }
    if (!rest_.empty() && relay_.goes_on()) accounts.add(search(rest_, relay_.part(1), accounts));
    accounts.table.histogram.complete = !relay_.is_cancelled();
    static_cast<void>(accounts.table.histogram.total());
    return std::move(accounts.table);
  }

  /// The engine's count of these blocks, in the numbers of the whole graph.
  CreditTable search(std::span<const Skeleton* const> blocks, const Query& query,
                     const Accounts& accounts, const Rival& rival = {}) {
    Patchwork patchwork(split_.is_required);
    for (const Skeleton* block : blocks) patchwork.add(*block, query_.max_length);
    if (!patchwork.may_have_cycles()) return {};
    const GraphOn<Exec> graph = patchwork.graph_on(exec_);
    const CountsOn<Exec> counts =
        count_either_way(exec_, graph, patchwork.translated(query), credit_, rival);
    CreditTable table{counts.histogram, to_host(exec_, counts.cells)};
    accounts.rename(table.cells, HostCopy(exec_, graph.out()).rows(), patchwork.originals);
    return table;
  }

  Exec exec_;
  const GraphOn<Exec>& graph_;
  const Query& query_;
  std::optional<Credit> credit_;
  Relay relay_;
  Split split_;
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
