// Updates against recounts: over batch size and locality, and over a long run of one-edge batches.
// Every batch is followed by its inverse, so the graph keeps its size.
#include "cases.hpp"

#include <apps/random_batch.hpp>
#include <cycle_enum/io/error.hpp>

#include <fmt/format.h>
#include <malloc.h>

#include <numeric>

namespace cycle_enum::benchmark {
namespace {

/// Views and the rest of the heap. On the host, Views count in both.
std::int64_t bytes_in_use() {
  const auto heap = mallinfo2();
  return live_bytes() + static_cast<std::int64_t>(heap.uordblks + heap.hblkhd);
}

class UpdateBench {
 public:
  UpdateBench(const Settings& settings, const Case& job, host::Backend backend)
      : settings_(&settings),
        job_(&job),
        backend_(backend),
        graph_(host::load(job.list, backend)),
        original_(recount(job.list)) {}

  /// Batches of `size` changes, half of them deletions.
  bool sweep(Index size, Vertex locality) {
    std::vector<Changes> batches;
    try {
      for (int seed = 0; seed <= settings_->repeats; ++seed) {
        batches.push_back(draw(size / 2, size - size / 2, seed, locality));
      }
    } catch (const io::UsageError&) {
      if (batches.size() < 2) return true;  // So few vertices do not have so many edges.
    }
    return measure(batches, size, locality == max_vertices ? "all" : std::to_string(locality));
  }

  /// By turns an edge that the graph has and one that it lacks.
  bool one_edge_batches() {
    const Index each = std::clamp(settings_->batches / 4, 1, std::max(1, graph_->edge_count()));
    const Changes all = draw(each, each, 0, max_vertices);
    std::vector<Changes> batches;
    for (Index i = 0; i <= settings_->batches / 4; ++i) {
      batches.push_back({.deletions = {all.deletions[i % each]}});
      batches.push_back({.insertions = {all.insertions[i % each]}});
    }
    return measure(batches, 1, "all");
  }

 private:
  struct Recount {
    Histogram histogram;
    /// Of building the graph and counting it, and of the count alone.
    double seconds = 0;
    double count_seconds = 0;
  };

  [[nodiscard]] Recount recount(const std::shared_ptr<const io::EdgeList>& list) const {
    Recount result;
    std::vector<double> counts;
    result.seconds = median_seconds(settings_->repeats, [&] {
      const app::Stopwatch whole;
      const auto graph = host::load(list, backend_);
      const app::Stopwatch clock;
      result.histogram = graph->count(job_->query);
      counts.push_back(clock.seconds());
      return whole.seconds();
    });
    result.count_seconds = percentile(counts, 0.5);
    return result;
  }

  [[nodiscard]] Changes draw(Index deletions, Index insertions, int seed, Vertex locality) const {
    const app::BatchRecipe recipe{deletions, insertions, static_cast<std::uint64_t>(seed),
                                  locality};
    return app::random_batch(*job_->list, recipe);
  }

  [[nodiscard]] std::shared_ptr<const io::EdgeList> edges_of(const host::Updater& updater) const {
    return std::make_shared<const io::EdgeList>(io::make_edge_list(updater.events(), *job_->list));
  }

  [[nodiscard]] Histogram count_of(const host::Updater& updater) const {
    return host::load(edges_of(updater), backend_)->count(job_->query);
  }

  /// The first batch warms up, and is checked against a recount.
  bool measure(const std::vector<Changes>& batches, Index size, const std::string& locality) {
    const auto inverse = [](const Changes& batch) {
      return Changes{batch.insertions, batch.deletions};
    };
    const auto updater = graph_->updater(job_->query, std::nullopt, {});
    updater->apply(batches[0]);
    const Recount changed =
        size == 1 ? Recount{count_of(*updater), original_.seconds, original_.count_seconds}
                  : recount(edges_of(*updater));
    bool right = updater->histogram() == changed.histogram;
    updater->apply(inverse(batches[0]));

    std::vector<double> seconds;
    seconds.reserve(2 * batches.size());
    std::int64_t bytes_halfway = 0;
    const app::Stopwatch total;
    std::size_t next = 1;
    for (; next < batches.size() && (next == 1 || total.seconds() < settings_->time_limit);
         ++next) {
      if (next == batches.size() / 2) bytes_halfway = bytes_in_use();
      for (const Changes& batch : {batches[next], inverse(batches[next])}) {
        const app::Stopwatch clock;
        updater->apply(batch);
        seconds.push_back(clock.seconds());
      }
    }
    const std::string growth =
        next == batches.size() ? std::to_string((bytes_in_use() - bytes_halfway) / 1024) : "";
    // A row that comes back is the last one, which changes the order of ties.
    right =
        right && updater->histogram() ==
                     (job_->query.ties == Ties::strict ? original_.histogram : count_of(*updater));
    // Half of the batches leave the changed graph, and half the original.
    const double mean = std::reduce(seconds.begin(), seconds.end()) / double(seconds.size());
    const double recount_seconds = (original_.seconds + changed.seconds) / 2;
    fmt::print("{},{},{},{},{},{:.6f},{:.6f},{:.6f},{:.6f},{:.6f},{:.4f},{},{}\n",
               io::quote(job_->name, io::Format::csv), host::name_of(backend_), size, locality,
               seconds.size(), percentile(seconds, 0.5), percentile(seconds, 0.99),
               std::ranges::max(seconds), (original_.count_seconds + changed.count_seconds) / 2,
               recount_seconds, mean / recount_seconds, growth, right ? "agrees" : "DIFFERS");
    return right;
  }

  const Settings* settings_;
  const Case* job_;
  host::Backend backend_;
  std::unique_ptr<host::Graph> graph_;
  Recount original_;
};

}  // namespace

bool run_update(const Settings& settings, const Machine& machine) {
  fmt::print(
      "case,backend,batch_size,locality,batches,median_seconds,p99_seconds,max_seconds,"
      "count_seconds,recount_seconds,mean_recounts,second_half_growth_kib,result\n");
  bool right = true;
  for_each_case(settings, "update", [&](const Case& job) {
    for (const host::Backend backend : machine.backends) {
      UpdateBench bench(settings, job, backend);
      for (const Index size : settings.sizes) {
        if (size == 1) {
          right = bench.one_edge_batches() && right;
          continue;
        }
        for (const Vertex locality : settings.localities)
          right = bench.sweep(size, locality) && right;
      }
    }
  });
  return right;
}

}  // namespace cycle_enum::benchmark
