// A sink in front of another, which gives the cycles of a subgraph the whole graph's numbers.
#pragma once

#include <cycle_enum/kernels/sinks/sink.hpp>

namespace cycle_enum::detail {

template <class Exec>
struct RenameRecords {
  Origins origins;
  bool timed;
  Records<Exec> records;

  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    const auto cycle = records[static_cast<Index>(i)];
    for (int hop = 0; hop < cycle.length(); ++hop) {
      cycle.set_vertex(hop, origins.of_vertex(cycle.vertex(hop)));
      if (timed) cycle.set_event(hop, origins.of_event(cycle.event(hop)));
    }
  }
};

template <class Exec>
class RenamingSink final : public Sink<Exec> {
 public:
  RenamingSink(const Exec& exec, const Origins& origins, bool timed, Sink<Exec>& next)
      : exec_(exec), origins_(origins), timed_(timed), next_(next) {}

  [[nodiscard]] Detail detail() const override { return next_.detail(); }
  [[nodiscard]] Credits credits() const override { return next_.credits(); }
  bool take(const Records<Exec>& records) override {
    if (origins_.events != nullptr) {
      Kokkos::parallel_for("cycle_enum::rename_records", indices_below(exec_, records.count),
                           RenameRecords<Exec>{origins_, timed_, records});
      exec_.fence("cycle_enum::rename_records");
    }
    return next_.take(records);
  }

 private:
  Exec exec_;
  Origins origins_;
  bool timed_;
  Sink<Exec>& next_;
};

}  // namespace cycle_enum::detail
