// A job's graph and histogram under changes that are written with the file's names and times.
//
// Two kinds of change alter what the library's numbers mean, and restart it from the current
// events: a time with more decimal places than any before, and a first id that is no integer, after
// which the tie rule of simple-time-window mode sorts bytewise.
#pragma once

#include "job.hpp"

#include <cycle_enum/io/read/change_file.hpp>

#include <memory>
#include <span>
#include <string>

namespace cycle_enum::app {

class LiveGraph {
 public:
  /// Takes over the job's graph, and keeps its names and time format current. Counts it unless its
  /// histogram is `known`; a stop during that count leaves the histogram incomplete.
  LiveGraph(Job& job, const std::optional<Histogram>& known);
  LiveGraph(const LiveGraph&) = delete;
  LiveGraph& operator=(const LiveGraph&) = delete;

  /// Throws io::FileError, naming the line in `file`, for a batch that it refuses; nothing changed.
  void apply(std::span<const io::Change> batch, const std::string& file);
  /// With --undirected, adds the opposite of each change.
  void apply(Changes changes);

  [[nodiscard]] Histogram histogram() const { return updater_->histogram(); }
  [[nodiscard]] std::vector<Event> events() const { return updater_->events(); }
  /// The current graph, built anew on the same backend.
  [[nodiscard]] std::unique_ptr<LoadedGraph> rebuilt() const;

 private:
  void start(const std::optional<Histogram>& known);
  void load(std::span<const Event> events, const io::TimeFormat& format);
  void adapt_time_format(const io::Change& insertion);
  Event to_event(const io::Change& change);
  void apply_and_resort(Changes changes);
  void add_opposites(std::vector<Event>& events) const;

  Job& job_;
  /// Set during the first count only.
  ProgressHook watcher_;
  std::unique_ptr<Updater> updater_;
};

}  // namespace cycle_enum::app
