// The questions of count.hpp and list.hpp, put to the engine.
#include <cycle_enum/count.hpp>

#include <cycle_enum/kernels/inquiry.hpp>
#include <cycle_enum/kernels/sinks/table.hpp>
#include <cycle_enum/list.hpp>
#include <cycle_enum/parallel/instantiate.hpp>
#include <cycle_enum/system/thread_pool.hpp>

namespace cycle_enum {
namespace detail {
namespace {

/// Returns `answer(inquiry)`.
template <class Exec, class Answer>
auto ask(const char* label, const Exec& exec, const GraphOn<Exec>& graph, const Query& query,
         const Answer& answer) {
  validate(query, graph.vertex_count(), graph.has_times());
  const Kokkos::Profiling::ScopedRegion region(label);
  const WholePool pool(exec);
  Engine<Exec> engine(exec, query);
  Inquiry<Exec> inquiry(exec, engine, graph, query);
  auto result = answer(inquiry);
  engine.explain();
  return result;
}

struct PlaceCells {
  const Cell* cells;
  const int* lengths;
  Index width;
  Count* counts;

  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    const Cell cell = cells[i];
    const Index column = bisect({0, width}, [&](Index c) { return lengths[c] < cell.length; });
    counts[std::size_t(cell.index) * width + column] = cell.cycles;
  }
};

}  // namespace

template <class Exec>
LocalCounts<typename Exec::memory_space> count_locally(const Exec& exec, const GraphOn<Exec>& graph,
                                                       Credit credit, const Query& query) {
  const WholePool pool(exec);
  const auto [histogram, cells] = count_per(exec, graph, credit, query);
  LocalCounts<typename Exec::memory_space> result{histogram, {}, {}};
  for (const auto& [length, cycles] : histogram.by_length) result.lengths.push_back(length);
  result.counts = decltype(result.counts)(Kokkos::view_alloc(exec, "cycle_enum::local_counts"),
                                          index_count(graph, credit), result.lengths.size());
  const auto lengths =
      readable_on(exec, "cycle_enum::lengths", std::span<const int>(result.lengths));
  Kokkos::parallel_for(
      "cycle_enum::place_cells", indices_below(exec, cells.size()),
      PlaceCells{cells.data(), lengths.data(), lengths.extent_int(0), result.counts.data()});
  exec.fence("cycle_enum::local_counts");
  return result;
}

}  // namespace detail

template <class Exec>
Histogram count(const Exec& exec, const GraphOn<Exec>& graph, const Query& query) {
  return detail::ask("cycle_enum::count", exec, graph, query,
                     [](auto& inquiry) { return inquiry.count(); });
}

template <class Exec>
SparseCounts<typename Exec::memory_space> count_per(const Exec& exec, const GraphOn<Exec>& graph,
                                                    Credit credit, const Query& query) {
  validate(query, credit);
  return detail::ask("cycle_enum::local_counts", exec, graph, query,
                     [&](auto& inquiry) { return inquiry.count_per(credit); });
}

template <class Exec>
bool for_each_batch(const Exec& exec, const GraphOn<Exec>& graph, const Query& query,
                    const BatchConsumer<typename Exec::memory_space>& consume) {
  detail::ListingSink<Exec> sink(consume);
  return detail::ask("cycle_enum::list", exec, graph, query,
                     [&](auto& inquiry) { return inquiry.list(sink); });
}

#define CYCLE_ENUM_INSTANTIATE(Exec)                                                             \
  template Histogram count(const Exec&, const GraphOn<Exec>&, const Query&);                     \
  template SparseCounts<Exec::memory_space> count_per(const Exec&, const GraphOn<Exec>&, Credit, \
                                                      const Query&);                             \
  template LocalCounts<Exec::memory_space> detail::count_locally(                                \
      const Exec&, const GraphOn<Exec>&, Credit, const Query&);                                  \
  template bool for_each_batch(const Exec&, const GraphOn<Exec>&, const Query&,                  \
                               const BatchConsumer<Exec::memory_space>&);
CYCLE_ENUM_FOR_EACH_SPACE(CYCLE_ENUM_INSTANTIATE)

}  // namespace cycle_enum
