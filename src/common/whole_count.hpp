// An updater searches for directed cycles of two or more hops. This makes any query's histogram of
// that one: undirected cycles are half of the directed ones, and self-loops need no search.
#pragma once

#include <cycle_enum/changes.hpp>

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <utility>
#include <vector>

namespace cycle_enum::detail {

class WholeCount {
 public:
  /// `loops` are the graph's, in the order of their rows.
  WholeCount(Query query, std::span<const Loop> loops);

  /// What the updater is to count and, if the query's histogram tells it, the answer. Throws as
  /// check_belongs does.
  [[nodiscard]] Query directed_query() const;
  [[nodiscard]] std::optional<Histogram> directed_histogram(std::optional<Histogram> known,
                                                            Vertex vertex_count) const;
  /// Takes the updater's first histogram.
  void begin(const Histogram& directed);

  /// Looks at a batch, which changes nothing until it is kept. Throws AbsentDeletion, OneWayEdge
  /// or std::invalid_argument.
  void stage(const Changes& changes);
  /// Passes on those directed cycles that are the query's.
  [[nodiscard]] CreatedCycle filtered(CreatedCycle on_created) const;
  void list_created_loops(const CreatedCycle& on_created) const;
  /// Given what the staged batch has made of the updater's histogram, says what it does to this.
  HistogramChange keep(const Histogram& directed, const HistogramChange& change);

  [[nodiscard]] const Histogram& histogram() const { return histogram_; }
  /// The updater's rows, and after them any self-loops that count.
  [[nodiscard]] std::vector<Event> with_loops(std::vector<Event> events) const;

 private:
  struct Row {
    Event event;
    std::int64_t arrival;
  };
  /// Loops that may be one cycle, or that one deletion may choose from, are a group: those of a
  /// vertex and, if each row is a cycle, a time. So a batch costs nothing for all other loops.
  using Groups = std::map<std::pair<Vertex, Time>, std::vector<Row>>;

  [[nodiscard]] Event stored(Event loop) const;
  /// Its group among the staged ones.
  std::vector<Row>& group_of(const Event& loop);
  /// False if there is nothing to delete.
  bool erase(const Event& loop);
  void insert(const Event& loop);
  [[nodiscard]] std::vector<Row> cycles_among(const Groups& groups) const;
  void keep_staged_groups();
  [[nodiscard]] Histogram folded(Histogram directed, Count loops) const;

  Query query_;
  Histogram histogram_;
  Groups groups_;
  std::int64_t arrivals_ = 0;
  Count loop_cycles_ = 0;

  /// Of the staged batch: the groups that it touches, and what it does to their cycles.
  Groups staged_;
  Count broken_ = 0;
  std::vector<Row> created_;
  bool itemizes_ = false;
};

}  // namespace cycle_enum::detail
