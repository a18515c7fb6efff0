// A graph and its histogram under changes that are written with the input's names and times.
//
// Three kinds of change alter what the library's numbers mean, and restart it from the current
// events: a time with more decimal places than any before, a new id that the question excludes, and
// a first id that is no integer, after which the tie rule of time-window mode sorts bytewise. All
// give the vertices new numbers.
#pragma once

#include <cycle_enum/host/graph.hpp>
#include <cycle_enum/host/question.hpp>
#include <cycle_enum/io/read/change_file.hpp>

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

namespace cycle_enum::host {

/// Refuses a whole batch for one of its changes.
struct RefusedChange : std::invalid_argument {
  RefusedChange(std::size_t its_position, const std::string& why)
      : std::invalid_argument(why), position(its_position) {}

  /// Its place in the batch.
  std::size_t position;
};

class LiveGraph {
 public:
  /// Counts `graph` unless its histogram is `known`; if the progress hook cancels that count, the
  /// histogram is incomplete. If its rows were read both ways, so are the changes.
  LiveGraph(const Graph& graph, Question question, const std::optional<Histogram>& known = {});
  LiveGraph(const LiveGraph&) = delete;
  LiveGraph& operator=(const LiveGraph&) = delete;
  ~LiveGraph();

  /// Deletions apply first. Returns false if the progress hook cancelled the batch. The graph is
  /// then as it was, and so it is after RefusedChange or any other exception. `itemize` is as in
  /// Changes.
  bool apply(std::span<const io::Change> batch, bool itemize = false);
  /// The same in the present numbers of vertices, times and kinds, with self-loops only if they are
  /// cycles. Throws AbsentDeletion.
  bool apply(Changes changes);

  [[nodiscard]] const Histogram& histogram() const;
  /// What the last batch that was applied did to it.
  [[nodiscard]] const HistogramChange& last_change() const { return last_change_; }
  [[nodiscard]] std::vector<Event> events() const;
  /// These hold until the next batch. Reading changes settles the time format of an empty graph.
  [[nodiscard]] const io::Legend& legend() const;
  [[nodiscard]] const io::VertexNames& names() const { return legend().names; }
  [[nodiscard]] io::TimeFormat& time_format();

  /// That of current(). Only the first call takes longer than a batch and, where rows order the
  /// ties, the first after a deletion.
  [[nodiscard]] std::string fingerprint();
  /// The graph as it is now, built anew on the same backend, for any other question.
  [[nodiscard]] std::unique_ptr<Graph> current() const;

 private:
  struct State;

  [[nodiscard]] bool timed() const { return question_.query.mode != Mode::simple; }
  [[nodiscard]] std::unique_ptr<State> start(const Graph& graph,
                                             const std::optional<Histogram>& known) const;
  void refine_times(int places);
  Event to_event(const io::Change& change);
  bool translate_and_apply(std::span<const io::Change> batch);
  bool apply_after_restart(std::span<const io::Change> batch,
                           const std::optional<Histogram>& known);

  Question question_;
  Backend backend_;
  bool both_ways_;
  /// Of the batch in hand.
  bool itemize_ = false;
  HistogramChange last_change_;
  std::unique_ptr<State> state_;
};

}  // namespace cycle_enum::host
