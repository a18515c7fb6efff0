// The library as the program sees it: plain host types, whichever backend does the work.
#pragma once

#include "options.hpp"

#include <cycle_enum/changes.hpp>
#include <cycle_enum/io/edge_list.hpp>
#include <cycle_enum/io/write/cycle_writer.hpp>
#include <cycle_enum/io/write/tables.hpp>
#include <cycle_enum/query.hpp>

#include <functional>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

namespace cycle_enum::app {

class Updater {
 public:
  virtual ~Updater() = default;
  virtual void apply(const Changes& changes) = 0;
  [[nodiscard]] virtual Histogram histogram() const = 0;
  [[nodiscard]] virtual std::vector<Event> events() const = 0;
};

/// Both libraries' updaters have these members.
template <class Library>
class UpdaterOf final : public Updater {
 public:
  template <class... Arguments>
  explicit UpdaterOf(const Arguments&... arguments) : updater_(arguments...) {}
  void apply(const Changes& changes) override { updater_.apply(changes); }
  [[nodiscard]] Histogram histogram() const override { return updater_.histogram(); }
  [[nodiscard]] std::vector<Event> events() const override { return updater_.events(); }

 private:
  Library updater_;
};

struct Distances {
  /// Negative where a vertex was not reached.
  std::vector<std::int32_t> distances;
  /// May be empty unless they were asked for.
  std::vector<Vertex> parents;
};

/// Returning false ends the listing.
using BlockConsumer = std::function<bool(const io::CycleBlock&)>;
/// A graph, built where it is searched.
class LoadedGraph {
 public:
  virtual ~LoadedGraph() = default;

  [[nodiscard]] virtual Index edge_count() const = 0;
  /// The part of the loading that went into copying the edges to a device.
  [[nodiscard]] virtual double upload_seconds() const { return 0; }

  virtual Histogram count(const Query& query) = 0;
  virtual Histogram count_by_spgemm(const Query& /*query*/) {
    throw std::logic_error("this backend has no spgemm");
  }
  virtual io::LocalTable count_per_vertex(const Query& query) = 0;
  virtual io::LocalTable count_per_edge(const Query& query) = 0;
  /// Returns false if `consume` or the progress hook ended the listing.
  virtual bool list(const Query& query, const BlockConsumer& consume) = 0;
  /// Counts the graph unless its histogram is `known`.
  virtual std::unique_ptr<Updater> updater(const Query& query,
                                           const std::optional<Histogram>& known,
                                           const VertexOrder& sorts_before) = 0;
  virtual Distances bfs(const std::vector<Vertex>& sources, const BfsOptions& options) = 0;
};

/// Outlives its graphs.
class Backend {
 public:
  virtual ~Backend() = default;
  [[nodiscard]] virtual std::string name() const = 0;
  /// Lets `--backend auto` see the input before the first `load`.
  virtual void adapt_to(const io::EdgeList& /*list*/) {}
  [[nodiscard]] virtual std::unique_ptr<LoadedGraph> load(const io::EdgeList& list) const = 0;
};

/// The backend that `options` ask for, started. Throws io::UsageError.
std::unique_ptr<Backend> start_backend(const Options& options);

std::unique_ptr<Backend> start_reference_backend(const Options& options);

}  // namespace cycle_enum::app
