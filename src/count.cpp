// The questions of count.hpp and list.hpp, checked and handed to reductions/.
#include <cycle_enum/count.hpp>

#include <cycle_enum/common/stoppable.hpp>
#include <cycle_enum/kernels/sinks/table.hpp>
#include <cycle_enum/list.hpp>
#include <cycle_enum/parallel/instantiate.hpp>
#include <cycle_enum/reductions/answer.hpp>
#include <cycle_enum/reductions/ask.hpp>

namespace cycle_enum {
namespace detail {
namespace {

template <class Exec>
CountsOn<Exec> count_with_side_runs(const Exec& exec, const GraphOn<Exec>& graph,
                                    const Query& query, std::optional<Credit> credit) {
  CountsOn<Exec> counts;
  const auto whole = [&](const Query& watched) {
    return (counts = count_all(exec, graph, watched, credit)).histogram;
  };
  const auto side = [&](const Query& part) {
    return count_all(exec, graph, part, std::nullopt).histogram;
  };
  counts.histogram = detail::count_stoppably(query, graph.vertex_count(), whole, side);
  return counts;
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
  const Index loops = credit == Credit::edge && query.min_length == 1 ? graph.vertex_count() : 0;
  result.counts =
      decltype(result.counts)(Kokkos::view_alloc(exec, "cycle_enum::local_counts"),
                              index_count(graph, credit) + loops, result.lengths.size());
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
  return detail::ask("cycle_enum::count", exec, graph, query, [&] {
    return detail::count_with_side_runs(exec, graph, query, std::nullopt).histogram;
  });
}

template <class Exec>
SparseCounts<typename Exec::memory_space> count_per(const Exec& exec, const GraphOn<Exec>& graph,
                                                    Credit credit, const Query& query) {
  validate(query, credit);
  return detail::ask("cycle_enum::local_counts", exec, graph, query,
                     [&] { return detail::count_with_side_runs(exec, graph, query, credit); });
}

template <class Exec>
bool for_each_batch(const Exec& exec, const GraphOn<Exec>& graph, const Query& query,
                    const BatchConsumer<typename Exec::memory_space>& consume) {
  return detail::ask("cycle_enum::list", exec, graph, query,
                     [&] { return detail::list_all(exec, graph, query, consume); });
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
