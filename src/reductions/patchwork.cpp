#include <cycle_enum/reductions/patchwork.hpp>

#include <algorithm>
#include <numeric>

namespace cycle_enum::detail {

Vertex Patchwork::copy(Vertex original, std::span<const Vertex> skipped) {
  const auto vertex = static_cast<Vertex>(originals.size());
  originals.push_back(original);
  if (!skipped.empty()) {
    skipped_.resize(vertex);
    skipped_.push_back(skipped);
  }
  const auto is_required = [&](Vertex v) { return is_required_[v]; };
  if (!is_required_.empty() && (is_required(original) || std::ranges::any_of(skipped, is_required)))
    through_.push_back(vertex);
  return vertex;
}

void Patchwork::add(const Skeleton& block, Index max_length,
                    std::span<const std::int64_t> shortest_cycles) {
  std::vector<Index> links;
  for (Index link = 0; link < block.link_count(); ++link) {
    if ((shortest_cycles.empty() ? block.links[link].length : shortest_cycles[link]) <= max_length)
      links.push_back(link);
  }
  add_links(block, links, unbounded_length);
}

void Patchwork::add_shortened(const Skeleton& block) {
  std::vector<Index> links(block.links.size());
  std::iota(links.begin(), links.end(), 0);
  add_links(block, links, 3);
}

void Patchwork::add_links(const Skeleton& block, std::span<const Index> links, Index most_hops) {
  if (links.empty()) return;
  const auto first = static_cast<Vertex>(originals.size());
  for (const Vertex junction : block.junctions) copy(junction);
  for (const Index index : links) {
    const Link& link = block.links[index];
    Vertex last = first + link.ends[0];
    const auto go_to = [&](Vertex next) {
      const std::array ends{last, next};
      for (const int from : {0, 1}) {
        if (!link.leaves[from]) continue;
        sources_.push_back(ends[from]);
        targets_.push_back(ends[1 - from]);
      }
      last = next;
    };
    const std::span<const Vertex> inside = block.inside(link);
    if (link.length > most_hops) {
      go_to(copy(inside.front(), inside.subspan(1, inside.size() - 2)));
      go_to(copy(inside.back()));
    } else {
      for (const Vertex vertex : inside) go_to(copy(vertex));
    }
    go_to(first + link.ends[1]);
  }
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

void Patchwork::restore(Cycle cycle, std::vector<Index>& record) const {
  record.assign(1, 0);
  for (int hop = 0; hop < cycle.length(); ++hop) {
    const Vertex tail = cycle.vertex(hop);
    const Vertex head = cycle.next_vertex(hop);
    record.push_back(originals[tail]);
    if (std::abs(head - tail) != 1 || std::min(tail, head) >= std::ssize(skipped_)) continue;
    const std::span<const Vertex> skipped = skipped_[std::min(tail, head)];
    if (tail < head) {
      record.insert(record.end(), skipped.begin(), skipped.end());
    } else {
      record.insert(record.end(), skipped.rbegin(), skipped.rend());
    }
  }
  const auto vertices = std::span(record).subspan(1);
  std::rotate(vertices.begin(), std::ranges::min_element(vertices), vertices.end());
  CycleRecord<Index>::begin(record.data(), static_cast<int>(vertices.size()));
}

}  // namespace cycle_enum::detail
