// A sink that credits each cycle to its vertices or to its edges.
#pragma once

#include <cycle_enum/kernels/sinks/sink.hpp>

#include <bit>

namespace cycle_enum::detail {

template <class Exec>
struct Credits {
  EdgeLists edges;
  bool per_edge;
  /// Ascending, one for each column of `counts`. Every cycle has one of them.
  ArrayOn<Exec, const int> lengths;
  Kokkos::View<Count**, Kokkos::LayoutRight, typename Exec::memory_space> counts;
  Records<Exec> records = {};

  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    static_assert(std::endian::native == std::endian::little);
    const Cycle cycle = records.cycles[static_cast<Index>(i)];
    const Tally weight = records.weight(static_cast<Index>(i));
    const Index column =
        bisect({0, lengths.extent_int(0)}, [&](Index c) { return lengths(c) < cycle.length(); });
    KOKKOS_ASSERT(column < lengths.extent_int(0) && lengths(column) == cycle.length())
    for (int hop = 0; hop < cycle.length(); ++hop) {
      const Vertex tail = cycle.vertex(hop);
      Count& count = counts(per_edge ? edges.between(tail, cycle.next_vertex(hop)) : tail, column);
      // No share can wrap, since the total did not.
      auto* words = reinterpret_cast<std::uint64_t*>(&count);
      atomic_add_wide(words[0], words[1], weight);
    }
  }
};

template <class Exec>
struct CreditSink final : Sink<Exec> {
  Exec exec;
  Credits<Exec> credits;

  CreditSink(const Exec& space, const Credits<Exec>& table) : exec(space), credits(table) {}
  [[nodiscard]] Detail detail() const override { return Detail::vertex_cycles; }
  bool take(const Records<Exec>& records) override {
    credits.records = records;
    Kokkos::parallel_for("cycle_enum::credit_cycles", indices_below(exec, records.cycles.size()),
                         credits);
    return true;
  }
};

}  // namespace cycle_enum::detail
