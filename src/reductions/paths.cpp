// Knuth's estimate of a search tree (Math. Comp. 1975): a random path from the root stands for as
// many paths as the product of the numbers of its choices.
#include <cycle_enum/reductions/paths.hpp>

#include <cycle_enum/graph/distances.hpp>
#include <cycle_enum/reductions/split.hpp>

#include <cmath>
#include <random>
#include <set>

namespace cycle_enum::detail {

double estimate_search_hops(const Skeleton& block, Index max_length) {
  constexpr int roots = 4;
  constexpr int paths_per_root = 16;
  const Arms arms(block);
  const bool by_links = is_searched_by_links(block, max_length);
  std::minstd_rand random;  // NOLINT(cert-msc32-c,cert-msc51-cpp): it must be repeatable.
  std::vector<int> last_visit(block.junctions.size(), -1);
  std::vector<std::int64_t> distances;
  std::vector<Arm> choices;
  double hops = 0;
  for (int path = 0, root = 0; path < roots * paths_per_root; ++path) {
    if (path % paths_per_root == 0) {
      // Junctions with many links are on most cycles, so they should be tried most.
      root = block.links[random() % block.links.size()].ends[random() % 2];
      distances = distances_of(block, arms, root, /*is_outward=*/false);
    }
    double paths = 1;
    for (Index length = 0, depth = 1, junction = root;; ++depth) {
      last_visit[junction] = path;
      choices.clear();
      for (const Arm& arm : arms.of(junction)) {
        const Link& link = block.links[arm.link];
        if (!link.leaves[arm.end] || length + distances[arm.neighbor] + link.length > max_length)
          continue;
        // The root is the one that searches for only one in so many of the paths.
        hops += paths * (by_links ? threshold::shrinkage_by_chains : link.length) / depth;
        if (last_visit[arm.neighbor] != path) choices.push_back(arm);
      }
      if (choices.empty()) break;
      const Arm arm = choices[random() % choices.size()];
      paths *= double(choices.size());
      length += block.links[arm.link].length;
      junction = arm.neighbor;
    }
  }
  return hops / (roots * paths_per_root) * block.junction_count();
}

double most_search_hops(const Skeleton& block, Index max_length) {
  return std::ldexp(searched_vertices(block, max_length), block.independent_cycles());
}

double with_shortcuts(const Skeleton& block, Index max_length, double hops) {
  const auto two_way = double(std::ranges::count_if(block.links, &Link::is_two_way));
  const double arcs = block.link_count() + two_way;
  // A path cannot turn back along the link that it came by.
  const double branching = arcs / block.junction_count() - 2 * two_way / arcs;
  // Closing reads about the last two hops from tables, and merging meets an arc once for each set.
  const double closed = hops / std::pow(std::max(branching, 2.0) / threshold::usual_branching, 2);
  if (!is_searched_by_links(block, max_length))
    return std::min(closed, std::ldexp(arcs, block.vertex_count()));
  // Only paths of one length merge.
  std::set<Index> lengths;
  for (const Link& link : block.links) lengths.insert(link.length);
  const double sums = 1 + double(lengths.size() - 1) * block.junction_count();
  return std::min(hops, std::ldexp(arcs * sums, block.junction_count()));
}

double likely_states(const Skeleton& block, double hops) {
  return threshold::states_per_root_of_hops * std::sqrt(hops / block.junction_count()) + 1;
}

Vertex searched_vertices(const Skeleton& block, Index max_length) {
  return is_searched_by_links(block, max_length) ? block.junction_count() : block.vertex_count();
}

}  // namespace cycle_enum::detail
