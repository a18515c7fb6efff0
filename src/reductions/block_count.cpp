#include <cycle_enum/reductions/block_count.hpp>

#include <cycle_enum/common/relay.hpp>
#include <cycle_enum/kernels/plan/thresholds.hpp>
#include <cycle_enum/parallel/instantiate.hpp>
#include <cycle_enum/reductions/block_search.hpp>
#include <cycle_enum/reductions/contest.hpp>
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
    if (query_.shard.count > 1 || may_have_chains(graph_, query_, threshold::long_chain) ||
        (may_sweep() && query_.solver == Solver::sweep))
      return 0;
    if (query_.max_length <= threshold::short_hops) return forever;
    if (may_sweep() && is_small_and_sparse(graph_)) return 0;
    const bool is_sparse = edges / graph_.vertex_count() < threshold::sparse_degree;
    const bool is_promising = (may_sweep() && edges < threshold::few_edges) ||
                              (is_sparse && query_.max_length >= threshold::long_bound);
    const double finding = Pace<Exec>::component_arc * (double(graph_.vertex_count()) + edges);
    return threshold::least_sweep + (is_promising ? 1 : threshold::patience_for_blocks) * finding;
  }

  /// Finds the blocks, and whether they are better served on their own.
  void prepare() {
    split_ = split_graph(exec_, graph_, query_, [&] { return relay_.goes_on(); }).value_or(Split{});
    std::size_t junctions = 0;
    for (const Skeleton& block : split_.blocks) junctions += block.junctions.size();
    for (const Skeleton& block : split_.blocks) {
      if (!block.is_ring() && !opens_contest(block, block.junction_count() / double(junctions)))
        rest_.push_back(&block);
    }
    are_blocks_better_ = !contests_.empty() || relay_.is_cancelled() || query_.shard.count > 1 ||
                         !is_like_whole_graph(junctions);
  }

  /// Whether one block has most of the junctions, and the engine would search it as it is.
  [[nodiscard]] bool is_like_whole_graph(std::size_t junctions) const {
    const auto largest = std::ranges::max_element(split_.blocks, {}, &Skeleton::junction_count);
    return largest != split_.blocks.end() && !largest->is_ring() &&
           2 * largest->junctions.size() >= junctions &&
           !is_searched_by_links(*largest, query_.max_length);
  }

  bool opens_contest(const Skeleton& block, double share) {
    if (!may_sweep() || !relay_.goes_on()) return false;
    const SweepGoal goal{std::max(query_.min_length, 3), query_.max_length,
                         split_.marked_links(block)};
    const ContestTerms terms{credit_.has_value(), query_.solver == Solver::sweep, share};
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
        return search_of({&block, 1}).count(query, credit_, edges.rows(), rival);
      };
      contests_.front().settle(part, search_block, accounts);
    }
    if (!rest_.empty() && relay_.goes_on())
      accounts.add(search_of(rest_).count(relay_.part(split_.shared_blocks.empty() ? 1 : 0),
                                          credit_, edges.rows()));
    if (!split_.shared_blocks.empty() && relay_.goes_on()) {
      accounts.add(BlockSearch<Exec>::of_shared(exec_, split_, query_)
                       .count(relay_.part(1), credit_, edges.rows()));
    }
    accounts.table.histogram.complete = !relay_.is_cancelled();
    static_cast<void>(accounts.table.histogram.total());
    return std::move(accounts.table);
  }

  [[nodiscard]] BlockSearch<Exec> search_of(std::span<const Skeleton* const> blocks) const {
    BlockSearch<Exec> search(exec_, split_, query_.max_length);
    for (const Skeleton* block : blocks) search.add(*block);
    return search;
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
  if (!suits_blocks(graph, query)) return count_either_way(exec, graph, query, credit);
  return BlockCount<Exec>(exec, graph, query, credit).run();
}

#define CYCLE_ENUM_INSTANTIATE(Exec)                                                       \
  template CountsOn<Exec> count_by_blocks(const Exec&, const GraphOn<Exec>&, const Query&, \
                                          std::optional<Credit>);
CYCLE_ENUM_FOR_EACH_SPACE(CYCLE_ENUM_INSTANTIATE)

}  // namespace cycle_enum::detail
