// The sink behind counts by vertex, edge and row. It owns the memory of Credits.
#pragma once

#include <cycle_enum/kernels/sinks/sink.hpp>
#include <cycle_enum/parallel/buffer.hpp>

namespace cycle_enum::detail {

template <class Exec>
class TableSink final : public Sink<Exec> {
 public:
  /// For cycles that `histogram` has counted, or bounds. If they are `listed`, it takes them as
  /// records, and solvers do not credit them. Throws std::bad_alloc.
  TableSink(const Exec& exec, const GraphOn<Exec>& whole, const Origins& origins, Credit credit,
            const Histogram& histogram, bool listed);

  [[nodiscard]] Detail detail() const override {
    return listed_ ? Detail::vertex_cycles : Detail::credits;
  }
  [[nodiscard]] Credits credits() const override { return credits_; }
  bool take(const Records<Exec>& records) override;

  /// From now on, the cycles that it is given are taken off.
  void subtract() { credits_.subtracts = true; }
  /// Those that are not zero, by index and then by length.
  [[nodiscard]] ArrayOn<Exec, Cell> cells() const;

 private:
  Exec exec_;
  bool listed_;
  Index indices_;
  Credits credits_;
  std::vector<Index> shorter_;
  Buffer<Index, Exec> columns_{"cycle_enum::credits::columns"};
  Buffer<std::byte, Exec> memory_{"cycle_enum::credits"};
};

/// How many vertices, edges or rows a table of this graph has.
template <class Space>
Index index_count(const Graph<Space>& graph, Credit credit) {
  if (credit == Credit::vertex) return graph.vertex_count();
  return credit == Credit::edge ? graph.edge_count() : graph.row_count();
}

}  // namespace cycle_enum::detail
