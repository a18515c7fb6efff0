// Carries edges, cycles and cells between host memory and an execution space's.
#pragma once

#include <cycle_enum/common/host_cycles.hpp>
#include <cycle_enum/graph/host_rows.hpp>
#include <cycle_enum/parallel/buffer.hpp>
#include <cycle_enum/reductions/direct.hpp>

namespace cycle_enum::detail {

/// In place if the host can read `view`, otherwise in `copy`.
template <class Exec, class T>
std::span<const T> readable_on_host(const Exec& exec, const ArrayOn<Exec, const T>& view,
                                    std::vector<T>& copy) {
  if constexpr (runs_on_host<Exec>) {
    exec.fence("cycle_enum::read");
    return {view.data(), view.size()};
  } else {
    return copy = to_host(exec, view);
  }
}

/// One direction of a graph's edges, where the host can read them.
class HostCopy {
 public:
  template <class Exec>
  HostCopy(const Exec& exec, const Adjacency<typename Exec::memory_space>& edges)
      : rows_{readable_on_host(exec, edges.offsets, offsets_),
              readable_on_host(exec, edges.neighbors, neighbors_)} {}
  HostCopy(const HostCopy&) = delete;
  HostCopy& operator=(const HostCopy&) = delete;

  [[nodiscard]] HostRows rows() const { return rows_; }

 private:
  std::vector<Index> offsets_;
  std::vector<Vertex> neighbors_;
  HostRows rows_;
};

/// In both, `consume` must outlive the result.
template <class Exec>
ConsumerOn<Exec> downloading(const Exec& exec, const HostConsumer& consume) {
  return [exec, &consume](const CycleBatch<typename Exec::memory_space>& batch) {
    std::vector<Index> positions;
    std::vector<Index> words;
    return consume({readable_on_host(exec, batch.positions, positions),
                    readable_on_host(exec, batch.words, words)});
  };
}

template <class Exec>
HostConsumer uploading(const Exec& exec, const ConsumerOn<Exec>& consume) {
  return [exec, &consume](HostCycles cycles) {
    const bool goes_on = consume({readable_on(exec, "cycle_enum::positions", cycles.positions),
                                  readable_on(exec, "cycle_enum::records", cycles.words)});
    exec.fence("cycle_enum::records");
    return goes_on;
  };
}

template <class Exec>
CountsOn<Exec> uploaded(const Exec& exec, CreditTable table) {
  if (!table.histogram.complete) table.cells.clear();
  put_in_order(table.cells);
  const auto cells = uninitialized_array<Cell>(exec, "cycle_enum::cells", table.cells.size());
  upload(exec, table.cells.data(), cells.data(), cells.size());
  exec.fence("cycle_enum::cells");
  return {std::move(table.histogram), cells};
}

}  // namespace cycle_enum::detail
