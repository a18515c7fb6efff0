#include <cycle_enum/reductions/patchwork.hpp>

#include <algorithm>
#include <numeric>

namespace cycle_enum::detail {

Vertex Patchwork::copy(Vertex original) {
  const auto vertex = static_cast<Vertex>(originals_.size());
  originals_.push_back(original);
  if (is_required(original)) through_.push_back(vertex);
  return vertex;
}

void Patchwork::add(const Skeleton& block, std::vector<Index> links) {
  if (links.empty()) return;
  const auto first = static_cast<Vertex>(originals_.size());
  for (const Vertex junction : block.junctions) copy(junction);
  const auto ends_of = [&](Index link) {
    return std::pair<Vertex, Vertex>(
        std::minmax(block.links[link].ends[0], block.links[link].ends[1]));
  };
  // Of the links between two junctions, only the shortest may lack an inner vertex.
  if (contracts_) {
    std::ranges::sort(links, {}, [&](Index link) {
      return std::tuple(ends_of(link), block.links[link].length, link);
    });
  }
  for (std::size_t i = 0; i < links.size(); ++i) {
    const Link& link = block.links[links[i]];
    const bool is_repeat = i > 0 && ends_of(links[i - 1]) == ends_of(links[i]);
    add_link(block, link, first,
             !contracts_       ? link.length
             : block.is_ring() ? 2
                               : Index{is_repeat});
  }
}

void Patchwork::add_link(const Skeleton& block, const Link& link, Vertex first, Index kept) {
  std::span<const Vertex> ahead = block.inside(link);
  Vertex last = first + link.ends[0];
  const auto go_to = [&](Vertex next, std::size_t passed) {
    const std::array ends{last, next};
    for (const int from : {0, 1}) {
      if (!link.leaves[from]) continue;
      sources_.push_back(ends[from]);
      targets_.push_back(ends[1 - from]);
      if (contracts_) ways_.push_back({ahead.first(passed), from == 1});
    }
    last = next;
  };
  const auto stop_at = [&](std::size_t passed) {
    go_to(copy(ahead[passed]), passed);
    ahead = ahead.subspan(passed + 1);
  };
  for (; kept > 0 && !ahead.empty(); --kept) stop_at(0);
  const auto required = std::ranges::find_if(ahead, [&](Vertex v) { return is_required(v); });
  if (required != ahead.end()) stop_at(required - ahead.begin());
  go_to(first + link.ends[1], ahead.size());
}

Query Patchwork::translated(Query query) const {
  query.min_length = std::max(query.min_length, 3);
  query.through = through_;
  // The blocks are those of the rows that these choose.
  query.exclude.clear();
  query.min_amount = 0;
  query.same_kind = false;
  return query;
}

void Patchwork::number_edges(HostRows out) {
  edges_ = out;
  std::vector<Way> by_edge(ways_.size());
  for (std::size_t i = 0; i < ways_.size(); ++i)
    by_edge[out.between(sources_[i], targets_[i])] = ways_[i];
  ways_ = std::move(by_edge);
}

std::vector<Index> Patchwork::lengths() const {
  if (!contracts_) return {};
  const auto count = static_cast<Index>(ways_.size());
  std::vector<Index> places(originals_.size());
  for (const Vertex head : targets_) ++places[head];
  std::exclusive_scan(places.begin(), places.end(), places.begin(), count);
  std::vector<Index> both(2 * ways_.size());
  for (Index edge = 0; edge < count; ++edge)
    both[edge] = both[places[edges_.neighbors[edge]]++] = Index(ways_[edge].inner.size()) + 1;
  return both;
}

void Patchwork::append_inner(Index edge, std::vector<Vertex>& path) const {
  const auto [inner, is_reversed] = ways_[edge];
  is_reversed ? path.insert(path.end(), inner.rbegin(), inner.rend())
              : path.insert(path.end(), inner.begin(), inner.end());
}

void Patchwork::restore(Cycle cycle, std::vector<Index>& record) const {
  record.assign(1, 0);
  for (int hop = 0; hop < cycle.length(); ++hop) {
    record.push_back(originals_[cycle.vertex(hop)]);
    if (contracts_) append_inner(edges_.between(cycle.vertex(hop), cycle.next_vertex(hop)), record);
  }
  const auto vertices = std::span(record).subspan(1);
  std::rotate(vertices.begin(), std::ranges::min_element(vertices), vertices.end());
  CycleRecord<Index>::begin(record.data(), static_cast<int>(vertices.size()));
}

std::vector<Cell> Patchwork::restore(std::vector<Cell> cells, Credit wanted, HostRows whole) const {
  if (credit_for(wanted) == Credit::vertex) {
    for (Cell& cell : cells) cell.index = originals_[cell.index];
    return cells;
  }
  std::vector<Cell> restored;
  std::vector<Vertex> path;
  for (std::span<const Cell> left = cells; !left.empty();) {
    const Index edge = left.front().index;
    const auto end =
        std::ranges::find_if(left, [&](const Cell& cell) { return cell.index != edge; });
    path.assign(1, originals_[edges_.tail_of(edge)]);
    if (contracts_) append_inner(edge, path);
    path.push_back(originals_[edges_.neighbors[edge]]);
    // A cycle through a vertex leaves it once.
    for (std::size_t hop = 0; hop + 1 < path.size(); ++hop) {
      const Index index =
          wanted == Credit::vertex ? path[hop] : whole.between(path[hop], path[hop + 1]);
      for (auto cell = left.begin(); cell != end; ++cell)
        restored.push_back({index, cell->length, cell->cycles});
    }
    left = {end, left.end()};
  }
  return restored;
}

}  // namespace cycle_enum::detail
