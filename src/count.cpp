// The questions of count.hpp and list.hpp, put to the engine.
#include <cycle_enum/count.hpp>

#include <cycle_enum/kernels/inquiry.hpp>
#include <cycle_enum/kernels/sinks/credits.hpp>
#include <cycle_enum/list.hpp>
#include <cycle_enum/parallel/instantiate.hpp>
#include <cycle_enum/system/thread_pool.hpp>

namespace cycle_enum {
namespace detail {
namespace {

/// Returns `answer(inquiry, meter)`.
template <class Exec, class Answer>
auto ask(const char* label, const Exec& exec, const GraphOn<Exec>& graph, const Query& query,
         const Answer& answer) {
  validate(query, graph.vertex_count(), graph.has_times());
  const Kokkos::Profiling::ScopedRegion region(label);
  const WholePool pool(exec);
  Engine<Exec> engine(exec, query);
  Inquiry<Exec> inquiry(exec, engine, graph, query);
  auto result = answer(inquiry, engine.meter);
  engine.explain();
  return result;
}

/// Whether a count for each row, with its shortcuts, is cheaper than visiting the cycles.
bool pays_to_count_rows(const Query& query, const Histogram& histogram, std::size_t rows) {
  double hops = 0;
  for (const auto& [length, cycles] : histogram.by_length)
    hops += length * static_cast<double>(cycles);
  return query.mode == Mode::simple && query.algorithm == Algorithm::automatic &&
         query.solver != Solver::enumerate && query.through.empty() && query.shard.count == 1 &&
         hops > threshold::hops_for_one_count * static_cast<double>(rows);
}

template <class Exec, class Space>
void count_each_row(const Exec& exec, const Graph<Space>& graph, Inquiry<Exec>& inquiry,
                    Meter& meter, bool per_edge, LocalCounts<Space>& result) {
  const auto offsets = to_host(exec, graph.out().offsets);
  const auto heads = to_host(exec, graph.out().neighbors);
  const auto rows = result.counts.extent_int(0);
  std::vector<Count> counts;
  for (Index row = 0, tail = 0; row < rows && result.histogram.complete; ++row) {
    while (per_edge && offsets[tail + 1] <= row) ++tail;
    meter.offset = double(row) / rows;
    const Histogram share =
        per_edge ? inquiry.count_on(tail, heads[row]) : inquiry.count_on(row, row);
    for (const int length : result.lengths) counts.push_back(share[length]);
    result.histogram.complete = share.complete;
  }
  upload(exec, counts.data(), result.counts.data(), counts.size());
  exec.fence("cycle_enum::local_counts");
}

template <class Exec>
auto fill_table(const Exec& exec, const GraphOn<Exec>& graph, const Query& query, bool per_edge,
                Inquiry<Exec>& inquiry, Meter& meter) {
  // The count is a small part of the work.
  meter.scale = 0;
  LocalCounts<typename Exec::memory_space> result{inquiry.count(), {}, {}};
  for (const auto& [length, cycles] : result.histogram.by_length) result.lengths.push_back(length);
  result.counts = decltype(result.counts)(Kokkos::view_alloc(exec, "cycle_enum::local_counts"),
                                          per_edge ? graph.edge_count() : graph.vertex_count(),
                                          result.lengths.size());
  if (!result.histogram.complete || result.lengths.empty()) return result;
  if (pays_to_count_rows(query, result.histogram, result.counts.extent(0))) {
    count_each_row(exec, graph, inquiry, meter, per_edge, result);
    return result;
  }
  const auto lengths =
      readable_on(exec, "cycle_enum::lengths", std::span<const int>(result.lengths));
  CreditSink<Exec> sink(exec, {EdgeLists(graph), per_edge, lengths, result.counts});
  meter.scale = 1;
  result.histogram.complete = inquiry.list(sink);
  exec.fence("cycle_enum::local_counts");
  return result;
}

}  // namespace

template <class Exec>
LocalCounts<typename Exec::memory_space> count_locally(const Exec& exec, const GraphOn<Exec>& graph,
                                                       Credit credit, const Query& query) {
  return ask("cycle_enum::local_counts", exec, graph, query, [&](auto& inquiry, auto& meter) {
    return fill_table(exec, graph, query, credit == Credit::edge, inquiry, meter);
  });
}

}  // namespace detail

template <class Exec>
Histogram count(const Exec& exec, const GraphOn<Exec>& graph, const Query& query) {
  return detail::ask("cycle_enum::count", exec, graph, query,
                     [](auto& inquiry, auto& /*meter*/) { return inquiry.count(); });
}

template <class Exec>
bool for_each_batch(const Exec& exec, const GraphOn<Exec>& graph, const Query& query,
                    const BatchConsumer<typename Exec::memory_space>& consume) {
  detail::ListingSink<Exec> sink(consume);
  return detail::ask("cycle_enum::list", exec, graph, query,
                     [&](auto& inquiry, auto& /*meter*/) { return inquiry.list(sink); });
}

#define CYCLE_ENUM_INSTANTIATE(Exec)                                            \
  template Histogram count(const Exec&, const GraphOn<Exec>&, const Query&);    \
  template LocalCounts<Exec::memory_space> detail::count_locally(               \
      const Exec&, const GraphOn<Exec>&, Credit, const Query&);                 \
  template bool for_each_batch(const Exec&, const GraphOn<Exec>&, const Query&, \
                               const BatchConsumer<Exec::memory_space>&);
CYCLE_ENUM_FOR_EACH_SPACE(CYCLE_ENUM_INSTANTIATE)

}  // namespace cycle_enum
