// Following a chain waits for memory at every vertex. So all that it reads of one is packed into
// eight bytes, and a million of them stay in a cache.
#include <cycle_enum/graph/chains.hpp>

#include <cstdint>
#include <utility>

namespace cycle_enum::detail {
namespace {

struct Neighbor {
  Vertex vertex;
  /// Whether an edge leads to it, and whether one comes from it.
  bool follows, precedes;
};

template <class Visit>
void for_each_neighbor(HostRows out, HostRows in, Vertex v, const Visit& visit) {
  std::span<const Vertex> heads = out.of(v);
  std::span<const Vertex> tails = in.of(v);
  while (!heads.empty() || !tails.empty()) {
    const Vertex head = heads.empty() ? max_vertices : heads.front();
    const Vertex tail = tails.empty() ? max_vertices : tails.front();
    visit(Neighbor{std::min(head, tail), head <= tail, tail <= head});
    heads = heads.subspan(std::size_t{head <= tail});
    tails = tails.subspan(std::size_t{tail <= head});
  }
}

/// One neighbour of a vertex inside a chain.
struct Side {
  std::uint32_t neighbor : 31;
  /// A path can come from the other neighbour and go on to this one.
  std::uint32_t is_exit : 1;
};

class Chains {
 public:
  Chains(HostRows out, HostRows in)
      : out_(out), in_(in), sides_(out.vertex_count()), is_used_(out.vertex_count()) {}

  Skeleton contract() && {
    for (Vertex v = 0; v < out_.vertex_count(); ++v) classify(v);
    result_.inner.reserve(sides_.size() - result_.junctions.size());
    for (const Vertex junction : result_.junctions) {
      for_each_neighbor(out_, in_, junction, [&](Neighbor first) {
        if (is_junction(first.vertex) ? junction < first.vertex : !is_used_[first.vertex])
          follow(junction, first);
      });
    }
    // What is left is rings, where any vertex will do as both ends.
    for (Vertex v = 0; v < out_.vertex_count(); ++v) {
      if (is_used_[v]) continue;
      const auto first = static_cast<Vertex>(sides_[v][0].neighbor);
      make_junction(v);
      follow(v, {first, true, true});
    }
    return std::move(result_);
  }

 private:
  /// In place of two neighbours, a junction has its number twice.
  [[nodiscard]] bool is_junction(Vertex v) const {
    return sides_[v][0].neighbor == sides_[v][1].neighbor;
  }
  [[nodiscard]] Vertex number_of(Vertex junction) const {
    return static_cast<Vertex>(sides_[junction][0].neighbor);
  }

  void make_junction(Vertex v) {
    sides_[v].fill({std::uint32_t(result_.junction_count()), false});
    is_used_[v] = true;
    result_.junctions.push_back(v);
  }

  void classify(Vertex v) {
    if (out_.of(v).size() > 2 || in_.of(v).size() > 2) return make_junction(v);
    std::array<Neighbor, 4> all{};
    int count = 0;
    for_each_neighbor(out_, in_, v, [&](Neighbor neighbor) { all[count++] = neighbor; });
    if (count != 2) return make_junction(v);
    for (const int i : {0, 1})
      sides_[v][i] = {std::uint32_t(all[i].vertex), all[i].follows && all[1 - i].precedes};
  }

  void follow(Vertex junction, Neighbor first) {
    Link link{{}, 1, static_cast<Index>(result_.inner.size()), {first.follows, first.precedes}};
    Vertex at = first.vertex;
    for (Vertex last = junction; !is_junction(at); ++link.length) {
      const auto [one, other] = sides_[at];
      const bool came_from_one = Vertex(one.neighbor) == last;
      link.leaves[0] &= bool(came_from_one ? other.is_exit : one.is_exit);
      link.leaves[1] &= bool(came_from_one ? one.is_exit : other.is_exit);
      is_used_[at] = true;
      result_.inner.push_back(at);
      last = std::exchange(at, Vertex(one.neighbor ^ other.neighbor) ^ last);
    }
    link.ends = {number_of(junction), number_of(at)};
    if (link.leaves[0] || link.leaves[1]) result_.links.push_back(link);
  }

  HostRows out_;
  HostRows in_;
  std::vector<std::array<Side, 2>> sides_;
  std::vector<bool> is_used_;
  Skeleton result_;
};

}  // namespace

Skeleton contract_chains(HostRows out, HostRows in) { return Chains(out, in).contract(); }

std::vector<std::array<Vertex, 2>> two_way_edges(HostRows out, HostRows in) {
  std::vector<std::array<Vertex, 2>> edges;
  for (Vertex v = 0; v < out.vertex_count(); ++v) {
    for_each_neighbor(out, in, v, [&](Neighbor other) {
      if (other.follows && other.precedes && v < other.vertex) edges.push_back({v, other.vertex});
    });
  }
  return edges;
}

}  // namespace cycle_enum::detail
