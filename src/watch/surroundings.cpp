#include <cycle_enum/watch/surroundings.hpp>

#include <algorithm>
#include <cmath>
#include <utility>

namespace cycle_enum::detail {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

/// Wider than the follow rule's own slack, and than any rounding.
std::optional<Ratio> range_of_earlier_amounts(const Query& query) {
  if (!query.amount_ratio) return std::nullopt;
  constexpr double slack = 1e-9;
  const double hops = query.max_length - 1;
  return Ratio{std::pow(std::max(query.amount_ratio->high, 1.0) * (1 + slack), -hops),
               std::pow(std::min(query.amount_ratio->low, 1.0) * (1 - slack), -hops)};
}

}  // namespace

Surroundings::Surroundings(const RecentRows& rows, const Query& query)
    : rows_(rows),
      most_hops_(query.max_length - 1),
      amount_range_(range_of_earlier_amounts(query)),
      sieve_(query) {}

/// Not before they are needed, since large batches do without.
void Surroundings::index_new_rows() {
  if (std::exchange(generation_, rows_.generation()) != rows_.generation()) {
    nodes_.clear();
    indexed_ = 0;
  }
  nodes_.resize(rows_.vertex_count());
  labels_.resize(rows_.vertex_count());
  for (; indexed_ < rows_.size(); ++indexed_) {
    const Event& event = rows_.events()[indexed_];
    if (event.source == event.target) continue;
    nodes_[event.source].arcs[ahead].push_back({indexed_, event.target, event.amount});
    nodes_[event.target].arcs[behind].push_back({indexed_, event.source, event.amount});
  }
}

std::int64_t Surroundings::gather(Index closer, std::vector<NearRow>& near) {
  index_new_rows();
  open(closer);
  std::int64_t steps = 0;
  Side side = ahead;
  for (Index hops = 1; hops <= most_hops_; ++hops) {
    side = ends_[ahead].volume <= ends_[behind].volume ? ahead : behind;
    if (ends_[side].volume == 0) break;
    steps += ends_[side].volume;
    const bool is_last = hops == most_hops_;
    side == ahead ? expand<ahead>(is_last) : expand<behind>(is_last);
    if (!is_last) measure(side);
  }
  if (have_met_) sift(side, closer, near);
  return steps;
}

void Surroundings::open(Index closer) {
  for (const Vertex vertex : labelled_) labels_[vertex] = {};
  const Event& event = rows_.events()[closer];
  labelled_ = {event.source, event.target};
  have_met_ = false;
  closed_ = {closer, rows_.first_in_reach_of(event.time)};
  for (const Side side : {ahead, behind}) {
    End& end = ends_[side];
    end.vertex = side == ahead ? event.target : event.source;
    end.depth = 0;
    end.rows.clear();
    end.last_level = 0;
    labels_[end.vertex][side].bound = closed_[1 - side];
    openings_ = {{end.vertex, closed_[side]}};
    measure(side);
  }
  // Among the smallest numbers, a product's rounding is no longer relative.
  constexpr double tiny = 1e-100;
  amounts_ = {0, infinity};
  if (amount_range_ && event.amount > tiny)
    amounts_ = {event.amount * amount_range_->low - tiny, event.amount * amount_range_->high};
}

void Surroundings::measure(Side side) {
  End& end = ends_[side];
  end.slices.clear();
  end.volume = 0;
  const auto is_before = [](const Arc& arc, Index row) { return arc.row < row; };
  for (const Opening& opening : openings_) {
    const std::vector<Arc>& arcs = nodes_[opening.vertex].arcs[side];
    const Index bound = labels_[opening.vertex][side].bound;
    const auto first =
        std::lower_bound(arcs.begin(), arcs.end(), std::min(bound, opening.old_bound), is_before);
    const auto last =
        std::lower_bound(first, arcs.end(), std::max(bound, opening.old_bound), is_before);
    if (first != last) end.slices.emplace_back(first, last);
    end.volume += last - first;
  }
}

bool Surroundings::joins(Side side, Vertex vertex, Index row) const {
  const Index bound = labels_[vertex][side].bound;
  return side == ahead ? bound >= 0 && row >= bound : row < bound;
}

template <Surroundings::Side S>
void Surroundings::expand(bool is_last) {
  constexpr Side other = S == ahead ? behind : ahead;
  End& end = ends_[S];
  end.last_level = end.rows.size();
  ++end.depth;
  openings_.clear();
  for (const std::span<const Arc> slice : end.slices) {
    for (const Arc& arc : slice) {
      if (arc.amount < amounts_.low || arc.amount > amounts_.high) continue;
      const bool meets = joins(other, arc.neighbor, arc.row);
      if ((is_last && !meets) || arc.neighbor == end.vertex) continue;
      have_met_ = have_met_ || meets;
      end.rows.push_back(arc.row);
      if (arc.neighbor == ends_[other].vertex) continue;
      Label& label = labels_[arc.neighbor][S];
      const Index bound = S == ahead ? arc.row + 1 : arc.row;
      const Index old_bound = label.bound < 0 ? closed_[S] : label.bound;
      if (S == ahead ? bound >= old_bound : bound <= old_bound) continue;
      if (label.level == 0) labelled_.push_back(arc.neighbor);
      if (label.level != end.depth) openings_.push_back({arc.neighbor, old_bound});
      label = {bound, end.depth};
    }
  }
}

void Surroundings::sift(Side last_grown, Index closer, std::vector<NearRow>& near) {
  // The other side's last level is most of what was read, and can only go on by the rows that this
  // side knows. Sorting is dearer than dropping the rest first.
  std::vector<Index>& rows = ends_[1 - last_grown].rows;
  const auto leads_nowhere = [&](Index row) {
    const Event& event = rows_.events()[row];
    return !joins(last_grown, last_grown == ahead ? event.source : event.target, row);
  };
  const auto last_level = rows.begin() + std::ptrdiff_t(ends_[1 - last_grown].last_level);
  rows.erase(std::remove_if(last_level, rows.end(), leads_nowhere), rows.end());
  rows.insert(rows.end(), ends_[last_grown].rows.begin(), ends_[last_grown].rows.end());
  std::sort(rows.begin(), rows.end());
  rows.erase(std::unique(rows.begin(), rows.end()), rows.end());
  rows.push_back(closer);

  events_.clear();
  for (const Index row : rows) events_.push_back(rows_.events()[row]);
  const std::span<const Part> parts =
      sieve_.parts_around(events_, Index(rows.size()) - 1, rows_.vertex_count());
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (parts[i] != Part::none) near.push_back({rows[i], parts[i]});
  }
}

}  // namespace cycle_enum::detail
