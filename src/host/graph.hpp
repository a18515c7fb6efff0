// A graph with its names and times, on a backend that is chosen at run time. Everything that goes
// in or comes out is in host memory, and a failed allocation is a std::bad_alloc on every backend.
#pragma once

#include <cycle_enum/bfs_options.hpp>
#include <cycle_enum/changes.hpp>
#include <cycle_enum/estimates.hpp>
#include <cycle_enum/host/backend.hpp>
#include <cycle_enum/host/question.hpp>
#include <cycle_enum/io/edge_list.hpp>
#include <cycle_enum/io/error.hpp>
#include <cycle_enum/io/write/cycle_writer.hpp>
#include <cycle_enum/io/write/tables.hpp>
#include <cycle_enum/query.hpp>

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace cycle_enum::host {

/// As cycle_enum::Updater. Where rows are read both ways, each change is followed by its opposite.
/// LiveGraph adds the names and times.
class Updater {
 public:
  virtual ~Updater() = default;
  virtual HistogramChange apply(const Changes& changes) = 0;
  [[nodiscard]] virtual const Histogram& histogram() const = 0;
  [[nodiscard]] virtual std::vector<Event> events() const = 0;
};

/// Indexed by vertex. `parents` may be empty unless they were asked for.
struct Distances {
  std::vector<Distance> distances;
  std::vector<Vertex> parents;
};

struct Edges {
  std::vector<Vertex> sources;
  std::vector<Vertex> targets;
};

/// Returning false ends the listing.
using BlockConsumer = std::function<bool(const io::CycleBlock&)>;

/// Immutable. Each search is the library's function of that name.
class Graph {
 public:
  virtual ~Graph() = default;

  /// The rows, and the way from vertex numbers and times back to the input's text.
  [[nodiscard]] const io::EdgeList& input() const { return *input_; }
  /// Never `automatic`.
  [[nodiscard]] Backend backend() const { return backend_; }
  [[nodiscard]] virtual Index edge_count() const = 0;
  /// Each directed edge once, by source and then by target, without self-loops.
  [[nodiscard]] virtual Edges edges() const = 0;
  /// Those that the query's cycles can use: an undirected one once, and then any self-loops.
  [[nodiscard]] Edges edges(const Query& query) const;
  /// The part of the loading that went into copying the rows to a GPU.
  [[nodiscard]] virtual double upload_seconds() const { return 0; }
  /// Equal for inputs that are the same graph in this mode. The order of their rows matters only if
  /// it orders the ties.
  [[nodiscard]] std::string fingerprint(Mode mode, Ties ties = Ties::strict) const;
  /// The rows that have the time of another.
  [[nodiscard]] virtual std::int64_t tied_rows() const = 0;
  /// The graph of the rows that `min_amount` and `exclude` leave, with the same vertices: for
  /// bfs().
  [[nodiscard]] std::unique_ptr<Graph> subgraph(const Query& query) const;

  /// Throws UnknownVertex, or as check_question. That reads all times, so keep a query that is used
  /// again.
  [[nodiscard]] Query query(const Question& question) const;

  [[nodiscard]] virtual Histogram count(const Query& query) const = 0;
  /// Throws std::invalid_argument on the sequential backend.
  [[nodiscard]] virtual Estimates estimate(const Query& query, const Sampling& sampling) const;
  /// Throws std::invalid_argument without Kokkos Kernels, and on the sequential backend.
  [[nodiscard]] virtual Histogram count_by_spgemm(const Query& query) const;
  /// An edge's index is its place in edges(query), and a row's that of its event in input().
  [[nodiscard]] CreditTable count_per(Credit credit, const Query& query) const;
  /// The same with the zeros.
  [[nodiscard]] io::LocalTable count_per_vertex(const Query& query) const;
  [[nodiscard]] io::LocalTable count_per_edge(const Query& query) const;
  /// Returns false if `consume` or the progress hook ended the listing.
  [[nodiscard]] virtual bool list(const Query& query, const BlockConsumer& consume) const = 0;
  [[nodiscard]] virtual Distances bfs(std::span<const Vertex> sources,
                                      const BfsOptions& options) const = 0;
  /// Counts the graph unless its histogram is `known`. It may outlive the graph.
  [[nodiscard]] virtual std::unique_ptr<Updater> updater(const Query& query,
                                                         const std::optional<Histogram>& known,
                                                         const VertexOrder& sorts_before) const = 0;

 protected:
  Graph(std::shared_ptr<const io::EdgeList> input, Backend backend)
      : input_(std::move(input)), backend_(backend) {}

  /// Returns `query` if the input has the columns that it needs. The backends cannot always tell a
  /// missing column from one of zeros.
  [[nodiscard]] const Query& checked(const Query& query) const;

 private:
  /// With the library's own numbers for edges.
  [[nodiscard]] virtual CreditTable count_cells(Credit credit, const Query& query) const = 0;

  std::shared_ptr<const io::EdgeList> input_;
  Backend backend_;
};

/// Builds the graph where it will be searched. Throws std::invalid_argument for a backend that this
/// build lacks, or one that needs Kokkos when that is not running.
std::unique_ptr<Graph> load(const std::shared_ptr<const io::EdgeList>& input,
                            Backend backend = Backend::automatic);
std::unique_ptr<Graph> load(io::EdgeList input, Backend backend = Backend::automatic);

}  // namespace cycle_enum::host
