#include "alerts.hpp"

#include "listing.hpp"

#include <stdexcept>

namespace cycle_enum::tables {

Alerts::Alerts(const io::Legend& columns) { static_cast<io::Legend&>(hops_) = columns; }

void Alerts::add(const io::EdgeList& hops, const io::CycleBlock& cycles) {
  if (words_.size() + cycles.words.size() > std::size_t{max_events})
    throw std::length_error("one batch closes too many cycles for a table: give a limit");
  hops_.time_format = hops.time_format;
  std::vector<Vertex> numbers;
  for (Vertex v = 0; v < hops.names.size(); ++v) {
    const std::optional<Vertex> known = hops_.names.find(hops.names[v]);
    numbers.push_back(known ? *known : hops_.names.add(hops.names[v]));
  }
  for (const Index position : cycles.positions) {
    const Cycle cycle(&cycles.words[position]);
    positions_.push_back(Index(words_.size()));
    words_.resize(words_.size() + Cycle::size_for(cycle.length(), /*timed=*/true));
    const auto copy = CycleRecord<Index>::begin(&words_[positions_.back()], cycle.length());
    for (int hop = 0; hop < cycle.length(); ++hop) {
      copy.set_vertex(hop, numbers[cycle.vertex(hop)]);
      copy.set_event(hop, Index(hops_.times.size()) + cycle.event(hop));
    }
  }
  hops_.times.insert(hops_.times.end(), hops.times.begin(), hops.times.end());
  hops_.lines.insert(hops_.lines.end(), hops.lines.begin(), hops.lines.end());
  hops_.amounts.insert(hops_.amounts.end(), hops.amounts.begin(), hops.amounts.end());
}

Table Alerts::table(const Types& types, std::int64_t earlier) const {
  const Vocabulary vocabulary(hops_, types);
  Listing listing(vocabulary, /*timed=*/true, {.earlier = earlier});
  listing.add({positions_, words_});
  return listing.finish();
}

}  // namespace cycle_enum::tables
