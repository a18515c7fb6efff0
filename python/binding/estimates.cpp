#include "module.hpp"

#include <cycle_enum/io/write/plot.hpp>

namespace cycle_enum::python {
namespace {

/// The estimate, low, high, and whether it is exact.
nb::tuple fields_of(const Estimate& estimate) {
  if (!estimate.exact) return nb::make_tuple(estimate.value, estimate.low, estimate.high, false);
  const nb::int_ cycles = to_int(*estimate.exact);
  return nb::make_tuple(cycles, cycles, cycles, true);
}

nb::dict by_length(const Estimates& estimates) {
  nb::dict fields;
  for (const auto& [length, estimate] : estimates.by_length)
    fields[nb::int_(length)] = fields_of(estimate);
  return fields;
}

std::string plot(const Estimates& estimates, std::string mode, std::string window) {
  const io::Report report{.histogram = {{}, false},
                          .mode = std::move(mode),
                          .window = std::move(window),
                          .estimates = estimates};
  return io::plot_svg({&report, 1});
}

}  // namespace

void bind_estimates(nb::module_& module) {
  nb::class_<Estimates>(module, "Estimates")
      .def_ro("has_all_lengths", &Estimates::has_all_lengths)
      .def("by_length", by_length)
      .def("total", [](const Estimates& estimates) { return fields_of(estimates.total); })
      .def("plot", plot);
}

}  // namespace cycle_enum::python
