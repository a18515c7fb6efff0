// The events of a cycle: which a start may use, and which choices of them there are.
#pragma once

#include <cycle_enum/reference/search.hpp>

#include <functional>
#include <span>
#include <vector>

namespace cycle_enum::reference {

/// The start that an event is in a timed mode: it may use what lies in its window.
Start timed_start(const Graph& graph, const Query& query, const Edge& edge, Stamp stamp);

/// The ways to give each hop of one vertex cycle an event, from one start. Outside temporal mode,
/// and under `distinct`, there is at most one, with the earliest event of each hop.
class Choices {
 public:
  Choices(const Query& query, Meter& meter) : query_(&query), meter_(&meter), order_{query.ties} {}

  /// Goes over to the cycle whose hop i may use events[i], where hop 0 has only the start. Returns
  /// whether it has a choice; the members below need one.
  bool find(std::span<const Stamps> events);

  [[nodiscard]] Count count() const;
  /// Visits the rows of each choice, the earliest events first.
  void for_each(const std::function<void(std::span<const Index>)>& visit) const;
  /// Temporal mode: visits the hop and the row of each event, and the choices that have it.
  void for_each_event(const std::function<void(std::size_t, Index, Count)>& visit) const;

 private:
  /// A number for each event of one hop.
  using Ways = std::vector<Count>;

  bool keep_those_in_order();
  bool keep_those_within_rules();
  template <class Predicate>
  bool narrow(std::size_t hop, const Predicate& stays);
  /// The ways to get to each event of `hop` from those of its neighbour `from`, on either side.
  [[nodiscard]] Ways spread(const Ways& ways, std::size_t from, std::size_t hop) const;

  const Query* query_;
  Meter* meter_;
  HopOrder order_;
  /// The events that are part of at least one choice. So a sum overflows only if the count does.
  std::vector<Stamps> hops_;
  /// Holds those of a hop once they are no slice of its edge's.
  std::vector<std::vector<Stamp>> copies_;
};

}  // namespace cycle_enum::reference
