// A beam search (Inoue and Minato 2016) that places one junction after another, each with its links
// to those before it, and keeps the narrowest frontiers.
//
// Left to itself it grows a disc, which is narrow at first and too wide later: on a grid it meets
// the diagonal. So a guide pulls it across the block in one direction. A guide ranks the junctions
// by the difference of their distances from two landmarks, which between two corners of a grid
// gives its columns.
#include <cycle_enum/kernels/sweep/order.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <random>
#include <tuple>
#include <utility>

namespace cycle_enum::detail {
namespace {

constexpr int landmark_count = 4;
constexpr int guide_count = landmark_count * (landmark_count - 1);

/// Each junction's links to those before it. The oldest come first, since they are the first to
/// leave the frontier.
std::vector<Index> links_among(std::span<const Vertex> junctions, const Arms& arms, Vertex count) {
  std::vector<Index> links;
  std::vector<Index> places(count, count);
  std::vector<Arm> behind;
  for (Index place = 0; const Vertex junction : junctions) {
    behind.clear();
    std::ranges::copy_if(arms.of(junction), std::back_inserter(behind),
                         [&](const Arm& arm) { return places[arm.neighbor] < count; });
    std::ranges::sort(behind, {}, [&](const Arm& arm) { return places[arm.neighbor]; });
    for (const Arm& arm : behind) links.push_back(arm.link);
    places[junction] = place++;
  }
  return links;
}

class Beam {
 public:
  /// A junction's place in `guide` weighs `pull`, against the weights of the frontier.
  Beam(const Arms& arms, std::span<const Vertex> guide, double pull, std::uint64_t seed)
      : arms_(arms),
        count_(static_cast<Vertex>(guide.size())),
        words_(count_ / 64 + 1),
        ranks_(count_),
        pull_(pull),
        signatures_(count_),
        gains_(count_) {
    for (Index rank = 0; rank < count_; ++rank) ranks_[guide[rank]] = rank;
    std::ranges::generate(signatures_, std::mt19937_64(seed));
  }

  /// It is cut short if `goes_on` returns false.
  LinkOrder run(std::size_t width, const std::function<bool()>& goes_on) {
    constexpr double work_between_asking = 2e6;
    nodes_.assign(1, {});
    placed_.assign(words_, 0);
    const auto first = static_cast<Vertex>(std::ranges::min_element(ranks_) - ranks_.begin());
    propose(0, first, {});
    for (double asked_at = 0; !moves_.empty();) {
      if (work - asked_at > work_between_asking) {
        if (!goes_on()) break;
        asked_at = work;
      }
      keep_best_moves(width);
      make_moves();
      for (Index node = 0; node < std::ssize(nodes_); ++node) propose_moves(node);
    }
    return trace(*std::ranges::min_element(nodes_, {}, &Node::states));
  }

  double work = 0;

 private:
  struct Open {
    Vertex junction;
    Index ahead;
  };

  /// A set of placed junctions, and the best way to it.
  struct Node {
    std::array<Open, frontier_slots> frontier;
    int size = 0;
    int weight = 0;
    /// The links that cross from the set to the rest. Of equal frontiers, the one with fewer is
    /// nearer to shrinking.
    Index cut = 0;
    std::int64_t ranks = 0;
    std::uint64_t signature = 0;
    double states = 0;
    Index trail = -1;
  };

  /// What the frontier gains when a junction is placed.
  struct Gain {
    int weight = 0;
    Index links = 0;
    /// Of those links, how many lead to the frontier's junction that is being looked at.
    Index parallel = 0;
  };

  struct Move {
    double score;
    std::uint64_t signature;
    double states;
    Index node;
    Vertex junction;
    int weight;
  };

  struct Trail {
    Vertex junction;
    Index before;
  };

  [[nodiscard]] Index degree(Vertex junction) const { return Index(arms_.of(junction).size()); }
  [[nodiscard]] int weight_of(Vertex junction, Index ahead) const {
    return frontier_weight(degree(junction) - ahead, ahead);
  }
  [[nodiscard]] bool is_placed(Index node, Vertex junction) const {
    return (placed_[node * words_ + junction / 64] >> (junction % 64) & 1) != 0;
  }

  void propose_moves(Index index) {
    const Node& node = nodes_[index];
    if (node.size == frontier_slots) return;
    for (const auto [junction, ahead] : std::span(node.frontier).first(node.size)) {
      work += degree(junction);
      for (const Arm& arm : arms_.of(junction)) {
        if (is_placed(index, arm.neighbor)) continue;
        Gain& gain = gains_[arm.neighbor];
        if (gain.links++ == 0) reached_.push_back(arm.neighbor);
        const Index left = ahead - gain.parallel++;
        gain.weight += weight_of(junction, left - 1) - weight_of(junction, left);
      }
      for (const Arm& arm : arms_.of(junction)) gains_[arm.neighbor].parallel = 0;
    }
    for (const Vertex junction : reached_)
      propose(index, junction, std::exchange(gains_[junction], {}));
    reached_.clear();
  }

  void propose(Index index, Vertex junction, Gain gain) {
    constexpr int weight_of_a_cut_link = 8;
    const Node& node = nodes_[index];
    const Index ahead = degree(junction) - gain.links;
    const int weight = node.weight + gain.weight + weight_of(junction, ahead);
    const double score = weight + weight_of_a_cut_link * double(node.cut + ahead - gain.links) +
                         pull_ * double(node.ranks + ranks_[junction]);
    moves_.push_back(
        {score, node.signature ^ signatures_[junction], node.states, index, junction, weight});
  }

  /// Moves to one set have one score, and of those the cheapest way is kept.
  void keep_best_moves(std::size_t width) {
    const auto is_better = [](const Move& a, const Move& b) {
      return std::tie(a.score, a.signature, a.states) < std::tie(b.score, b.signature, b.states);
    };
    if (moves_.size() > 3 * width) {
      std::ranges::nth_element(moves_, moves_.begin() + std::ptrdiff_t(3 * width), is_better);
      moves_.resize(3 * width);
    }
    std::ranges::sort(moves_, is_better);
    const auto repeats = [](const Move& a, const Move& b) { return a.signature == b.signature; };
    moves_.erase(std::unique(moves_.begin(), moves_.end(), repeats), moves_.end());
    moves_.resize(std::min(width, moves_.size()));
  }

  void make_moves() {
    next_nodes_.clear();
    next_placed_.clear();
    for (const Move& move : moves_) {
      const auto placed = placed_.begin() + move.node * words_;
      next_placed_.insert(next_placed_.end(), placed, placed + words_);
      next_placed_.end()[move.junction / 64 - words_] |= std::uint64_t{1} << (move.junction % 64);
      next_nodes_.push_back(after(move));
      work += degree(move.junction) + double(words_) / 32;
    }
    moves_.clear();
    nodes_.swap(next_nodes_);
    placed_.swap(next_placed_);
  }

  Node after(const Move& move) {
    Node node = nodes_[move.node];
    Open* const frontier = node.frontier.data();
    Index behind = 0;
    for (const Arm& arm : arms_.of(move.junction)) {
      if (!is_placed(move.node, arm.neighbor)) continue;
      Open* open = std::ranges::find(frontier, frontier + node.size, arm.neighbor, &Open::junction);
      if (--open->ahead == 0) *open = frontier[--node.size];
      ++behind;
    }
    const Index ahead = degree(move.junction) - behind;
    if (ahead > 0) frontier[node.size++] = {move.junction, ahead};
    node.weight = move.weight;
    node.cut += ahead - behind;
    node.ranks += ranks_[move.junction];
    node.signature = move.signature;
    node.states += behind * states_of(node.weight);
    trails_.push_back({move.junction, node.trail});
    node.trail = static_cast<Index>(trails_.size() - 1);
    return node;
  }

  [[nodiscard]] LinkOrder trace(const Node& last) const {
    std::vector<Vertex> junctions;
    for (Index at = last.trail; at >= 0; at = trails_[at].before)
      junctions.push_back(trails_[at].junction);
    std::ranges::reverse(junctions);
    return {junctions, links_among(junctions, arms_, count_), last.states};
  }

  const Arms& arms_;
  Vertex count_;
  std::ptrdiff_t words_;
  std::vector<Index> ranks_;
  double pull_;
  /// A set's signature is the exclusive or of its junctions'.
  std::vector<std::uint64_t> signatures_;
  std::vector<Gain> gains_;
  std::vector<Vertex> reached_;
  std::vector<Move> moves_;
  std::vector<Trail> trails_;
  std::vector<Node> nodes_, next_nodes_;
  /// A bit for each node and junction.
  std::vector<std::uint64_t> placed_, next_placed_;
};

}  // namespace

OrderSearch::OrderSearch(const Skeleton& block) : block_(block), arms_(block) {
  // Each landmark is as far as can be from those before it. Junction 0 only serves to find one.
  std::vector<Index> nearest = distances_from(0);
  for (int i = 0; i < landmark_count; ++i) {
    Vertex farthest = 0;
    const auto remoteness = [&](Vertex v) {
      return std::pair(nearest[v], -std::ssize(arms_.of(v)));
    };
    for (Vertex v = 0; v < block.junction_count(); ++v) {
      if (remoteness(v) > remoteness(farthest)) farthest = v;
    }
    const std::vector<Index>& distances = landmarks_.emplace_back(distances_from(farthest));
    for (Vertex v = 0; v < block.junction_count(); ++v)
      nearest[v] = i == 0 ? distances[v] : std::min(nearest[v], distances[v]);
  }
}

std::vector<Index> OrderSearch::distances_from(Vertex start) {
  std::vector<Index> distances(block_.junctions.size(), -1);
  std::vector<Vertex> queue{start};
  distances[start] = 0;
  for (std::size_t next = 0; next < queue.size(); ++next) {
    for (const Arm& arm : arms_.of(queue[next])) {
      if (distances[arm.neighbor] >= 0) continue;
      distances[arm.neighbor] = distances[queue[next]] + 1;
      queue.push_back(arm.neighbor);
    }
  }
  work_ += block_.link_count();
  return distances;
}

std::vector<Vertex> OrderSearch::guide(int choice) const {
  const auto landmark = [&](int turn) {
    return landmarks_[(choice + turn) % landmark_count].data();
  };
  const int turn = choice / landmark_count;
  const Index* from = landmark(0);
  const Index* to = landmark(1 + turn);
  const Index* aside = landmark(1 + (turn + 1) % (landmark_count - 1));
  std::vector<std::tuple<Index, Index, Index, Vertex>> sorted;
  sorted.reserve(block_.junctions.size());
  for (Vertex v = 0; v < block_.junction_count(); ++v)
    sorted.emplace_back(from[v] - to[v], from[v], aside[v], v);
  std::ranges::sort(sorted);
  std::vector<Vertex> junctions;
  junctions.reserve(sorted.size());
  for (const auto& entry : sorted) junctions.push_back(std::get<3>(entry));
  return junctions;
}

bool OrderSearch::improve(const std::function<bool()>& goes_on) {
  // The beam is left to itself, and then follows each guide closely. After that come rounds with
  // ever wider beams, which take turns at the next guide and the best one, and at pulls.
  constexpr double close_pull = 64;
  constexpr std::array pulls{0.0, 2.0, 0.0, 0.25};
  constexpr int turns = std::ssize(pulls);
  // A beam remembers how it came to each of its nodes, which takes a trail.
  constexpr std::size_t most_trails = 1 << 22;
  constexpr int most_doublings = 12;
  const int attempt = attempts_++;
  const bool follows = attempt > 0 && attempt <= guide_count;
  const int later = std::max(attempt - guide_count, 0);
  const int choice = follows          ? attempt - 1
                     : later % 2 == 0 ? later / turns % guide_count
                                      : best_guide_;
  std::vector<Vertex> junctions = guide(choice);
  // The best start is often on no landmark.
  if (later % turns == 2)
    std::swap(junctions[0], junctions[std::minstd_rand(attempt)() % junctions.size()]);
  const std::size_t width = std::min(std::size_t{4} << std::min(later / turns, most_doublings),
                                     most_trails / junctions.size() + 1);
  Beam beam(arms_, junctions, follows ? close_pull : pulls[later % turns], attempt);
  LinkOrder order = beam.run(follows ? 1 : width, goes_on);
  work_ += beam.work + 4.0 * block_.junction_count();
  const auto merit = [](const LinkOrder& one) { return std::pair(one.links.size(), -one.states); };
  constexpr double much_better = 0.9;
  if (later == 0 || order.states < much_better * best_.states || !has_whole_order())
    work_at_last_gain_ = work_;
  if (merit(order) <= merit(best_)) return false;
  best_ = std::move(order);
  best_guide_ = choice;
  return true;
}

bool OrderSearch::is_in_vain() const {
  const double reached = double(best_.links.size()) / block_.link_count();
  return reached < 1 && attempts_ > 4 + 5 * guide_count * std::sqrt(std::min(reached, 0.4));
}

/// Follows each guide and the best order, and leaves out every junction that the frontier has no
/// room for. On a grid that gives a strip along one side.
std::vector<Index> OrderSearch::narrow_part(int width) const {
  std::vector<Index> best;
  for (int choice = 0; choice <= guide_count; ++choice) {
    std::vector<Vertex> kept;
    std::vector<bool> is_kept(block_.junctions.size());
    std::vector<std::size_t> undecided(block_.junctions.size());
    for (Vertex v = 0; v < block_.junction_count(); ++v) undecided[v] = arms_.of(v).size();
    for (int open = 0;
         const Vertex junction : choice < guide_count ? guide(choice) : best_.junctions) {
      bool is_attached = open == 0;
      for (const Arm& arm : arms_.of(junction)) {
        is_attached = is_attached || is_kept[arm.neighbor];
        if (--undecided[arm.neighbor] == 0 && is_kept[arm.neighbor]) --open;
      }
      if (!is_attached || open == width) continue;
      kept.push_back(junction);
      is_kept[junction] = true;
      if (undecided[junction] > 0) ++open;
    }
    std::vector<Index> links = links_among(kept, arms_, block_.junction_count());
    if (links.size() > best.size()) best = std::move(links);
  }
  return best;
}

}  // namespace cycle_enum::detail
