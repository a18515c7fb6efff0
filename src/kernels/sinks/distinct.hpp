// Decides whether a listed timed cycle is the one that stands for its vertex cycle: no earlier
// event on that can start it. This needs no memory of other cycles, so it suits shards and long
// listings.
#pragma once

#include <cycle_enum/cycle_record.hpp>
#include <cycle_enum/graph/lists.hpp>
#include <cycle_enum/graph/subgraph.hpp>
#include <cycle_enum/kernels/follow.hpp>
#include <cycle_enum/parallel/carver.hpp>

namespace cycle_enum::detail {

/// One thread's memory for a search that backtracks. All zero between two cycles but for `taken`.
struct ChoiceMemory {
  /// By hop from the start: the place in `by_edge` of the event that it takes.
  Carved<Index> taken;
  /// A bit for each event of the cycle's edges: no way leads on from it. And the words that have
  /// one.
  Carved<std::uint32_t> dead_ends;
  Carved<Index> used_words;

  KOKKOS_FUNCTION ChoiceMemory(Carver& carver, Index longest, Index most_events)
      : taken(carver.take<Index>(longest)),
        dead_ends(carver.take<std::uint32_t>((most_events + 31) / 32)),
        used_words(carver.take<Index>(dead_ends.size())) {}
};

struct DistinctRule {
  EventLists events;
  FollowRule follow;
  Origins origins;
  bool ordered;
};

class DistinctJudge {
 public:
  KOKKOS_FUNCTION DistinctJudge(const DistinctRule& rule, const ChoiceMemory& memory,
                                CycleRecord<Index> cycle)
      : events_(rule.events),
        follow_(rule.follow),
        rule_(rule),
        memory_(memory),
        cycle_(cycle),
        own_kind_(rule.origins.kind_of(cycle.vertex(0))),
        kind_(own_kind_) {}

  KOKKOS_FUNCTION bool is_first() {
    if (follow_.has_rules()) choose_events();
    bool has_earlier = has_earlier_start();
    // The same vertex cycle may exist in other kinds: at most in those of its least varied vertex.
    Span parts = parts_at(0);
    for (int hop = 1; hop < cycle_.length() && parts.size() > 1; ++hop)
      parts = parts_at(hop).size() < parts.size() ? parts_at(hop) : parts;
    for (Vertex part = parts.begin; part < parts.end && !has_earlier; ++part) {
      kind_ = rule_.origins.kind_of(part);
      has_earlier = kind_ != own_kind_ && has_earlier_start();
    }
    return !has_earlier;
  }

 private:
  [[nodiscard]] KOKKOS_FUNCTION Span parts_at(int hop) const {
    return rule_.origins.parts_of(rule_.origins.of_vertex(cycle_.vertex(hop)));
  }

  /// The places in `by_edge` of a hop's events of the present kind. Hops go round.
  [[nodiscard]] KOKKOS_FUNCTION Span events_of(int hop) const {
    const auto in_kind = [&](Vertex v) {
      return kind_ == own_kind_ ? v : rule_.origins.part_of(rule_.origins.of_vertex(v), kind_);
    };
    hop %= cycle_.length();
    const Vertex tail = in_kind(cycle_.vertex(hop));
    return tail < 0 ? Span{} : events_.between(tail, in_kind(cycle_.next_vertex(hop)));
  }

  /// A solver knows that some choice of events keeps the rules, and gives the earliest that keeps
  /// the order. This finds the earliest that does both.
  KOKKOS_FUNCTION void choose_events() {
    Index place = events_.since(cycle_.event(0), events_of(0)).begin;
    while (!can_start(0, place)) ++place;
    for (int hop = 0; hop < cycle_.length(); ++hop)
      cycle_.set_event(hop, events_.by_edge[memory_.taken[hop]]);
  }

  /// The start's own edge comes first and its latest events first. So the starts on an edge
  /// together look at each event about once, and a window only shrinks: a dead end stays one.
  KOKKOS_FUNCTION bool has_earlier_start() {
    bool found = false;
    for (int hop = 0; hop < cycle_.length() && !found; ++hop) {
      const Span all = events_of(hop);
      for (Index at = events_.since(cycle_.event(0), all).begin; at > all.begin && !found;)
        found = can_start(hop, --at);
      while (used_words_ > 0) memory_.dead_ends[memory_.used_words[--used_words_]] = 0;
    }
    return found;
  }

  /// Takes the earliest event that fits for each hop. Only under rules can a later one be better.
  KOKKOS_FUNCTION bool can_start(int first_hop, Index first_place) {
    const bool backtracks = follow_.has_rules();
    const Index start = events_.by_edge[first_place];
    if (backtracks) memory_.taken[0] = first_place;
    // `bits` are those of the edges of the hops from 1 to just before `i`.
    for (Index i = 1, last = start, tried = -1, bits = 0; i < cycle_.length();) {
      const Span all = events_of(first_hop + i);
      if (tried >= 0) mark_dead_end((bits -= all.size()) + tried - all.begin);
      const Index earliest = rule_.ordered ? follow_.first_successor(last) : start;
      const Span later = tried >= 0 ? Span{tried + 1, all.end} : events_.since(earliest, all);
      const Index at = first_that_fits(later, start, last, bits - all.begin);
      if (at < 0 && (!backtracks || i == 1)) return false;
      if (at < 0) {
        tried = memory_.taken[--i];
        last = events_.by_edge[memory_.taken[i - 1]];
        continue;
      }
      if (backtracks) memory_.taken[i] = at;
      last = events_.by_edge[at];
      tried = -1;
      bits += all.size();
      ++i;
    }
    return true;
  }

  /// Or -1. The bit of a place is `first_bit` more.
  [[nodiscard]] KOKKOS_FUNCTION Index first_that_fits(Span places, Index start, Index last,
                                                      Index first_bit) const {
    for (Index at = places.begin; at < places.end; ++at) {
      const Index event = events_.by_edge[at];
      if (!follow_.in_window(start, event) || follow_.is_too_late(last, event)) break;
      const Index bit = first_bit + at;
      const bool is_dead_end =
          used_words_ > 0 && (memory_.dead_ends[bit / 32] >> bit % 32 & 1) != 0;
      if (!is_dead_end && follow_.keeps_ratio(last, event)) return at;
    }
    return -1;
  }

  KOKKOS_FUNCTION void mark_dead_end(Index bit) {
    std::uint32_t& word = memory_.dead_ends[bit / 32];
    if (word == 0) memory_.used_words[used_words_++] = bit / 32;
    word |= 1U << bit % 32;
  }

  const EventLists& events_;
  const FollowRule& follow_;
  const DistinctRule& rule_;
  const ChoiceMemory& memory_;
  CycleRecord<Index> cycle_;
  Index own_kind_;
  Index kind_;
  Index used_words_ = 0;
};

}  // namespace cycle_enum::detail
