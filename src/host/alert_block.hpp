// Gathers the cycles of a watch into blocks, each with a list of just its own hops and names. Not
// for users.
#pragma once

#include <cycle_enum/host/recent_names.hpp>
#include <cycle_enum/host/watch.hpp>
#include <cycle_enum/watch/basic_watcher.hpp>

#include <unordered_map>

namespace cycle_enum::host {

class AlertBlock {
 public:
  /// `columns` has no names.
  AlertBlock(const io::Legend& columns, const RecentNames& names, const RecentNames& kinds,
             const AlertConsumer& consume)
      : columns_(columns), names_(names), kinds_(kinds), consume_(consume) {
    static_cast<io::Legend&>(hops_) = columns;
  }

  void add(std::span<const WatchedRow> cycle) {
    constexpr std::size_t most_hops = 1 << 17;
    const auto length = static_cast<int>(cycle.size());
    positions_.push_back(static_cast<Index>(words_.size()));
    words_.resize(words_.size() + Cycle::size_for(length, /*timed=*/true));
    const auto record = CycleRecord<Index>::begin(&words_[positions_.back()], length);
    for (int hop = 0; hop < length; ++hop) {
      record.set_event(hop, static_cast<Index>(hops_.sources.size()));
      add_hop(cycle[hop]);
      record.set_vertex(hop, hops_.sources.back());
    }
    if (hops_.sources.size() >= most_hops) flush();
  }

  void flush() {
    if (positions_.empty()) return;
    consume_(hops_, {positions_, words_});
    hops_ = {};
    static_cast<io::Legend&>(hops_) = columns_;
    positions_.clear();
    words_.clear();
    own_names_.clear();
    own_kinds_.clear();
  }

 private:
  using Renumbering = std::unordered_map<Vertex, Vertex>;

  static Vertex own_number(Vertex recent, const RecentNames& from, io::VertexNames& to,
                           Renumbering& known) {
    const auto [found, is_new] = known.try_emplace(recent);
    if (is_new) found->second = to.add(from[recent]);
    return found->second;
  }

  void add_hop(const WatchedRow& row) {
    hops_.sources.push_back(own_number(row.source, names_, hops_.names, own_names_));
    hops_.targets.push_back(own_number(row.target, names_, hops_.names, own_names_));
    hops_.times.push_back(row.time);
    hops_.lines.push_back(row.label);
    if (hops_.has_amounts) hops_.amounts.push_back(row.amount);
    if (hops_.has_kinds)
      hops_.kinds.push_back(own_number(row.kind, kinds_, hops_.kind_names, own_kinds_));
  }

  const io::Legend& columns_;
  const RecentNames& names_;
  const RecentNames& kinds_;
  const AlertConsumer& consume_;
  io::EdgeList hops_;
  std::vector<Index> positions_;
  std::vector<Index> words_;
  Renumbering own_names_;
  Renumbering own_kinds_;
};

}  // namespace cycle_enum::host
