#include "module.hpp"

#include <cycle_enum/io/write/plot.hpp>
#include <tables/answers.hpp>

#include <fmt/format.h>

namespace cycle_enum::python {
namespace {

nb::dict counts_of(const Histogram& histogram) {
  nb::dict counts;
  for (const auto& [length, cycles] : histogram.by_length)
    counts[nb::int_(length)] = to_int(cycles);
  return counts;
}

void construct(Histogram* histogram, const nb::dict& counts, bool complete) {
  Histogram made{{}, complete};
  for (const auto [length, cycles] : counts) {
    const auto high = nb::cast<std::uint64_t>(cycles >> nb::int_(64));
    made.add(nb::cast<int>(length),
             Count{high} << 64 | PyLong_AsUnsignedLongLongMask(cycles.ptr()));
  }
  new (histogram) Histogram(std::move(made));
}

std::string plot(const Histogram& histogram, std::string mode, std::string window) {
  const io::Report report{
      .histogram = histogram, .mode = std::move(mode), .window = std::move(window)};
  return io::plot_svg({&report, 1});
}

}  // namespace

nb::int_ to_int(Count count) { return nb::int_(nb::str(fmt::to_string(count).c_str())); }

void bind_histograms(nb::module_& module) {
  nb::class_<Histogram>(module, "Histogram")
      .def("__init__", construct)
      .def_ro("complete", &Histogram::complete)
      .def_prop_ro("exact_up_to",
                   [](const Histogram& histogram) {
                     return histogram.complete ? std::nullopt
                                               : std::optional(histogram.exact_up_to);
                   })
      .def("counts", counts_of)
      .def("table", tables::histogram_table)
      .def("plot", plot);
}

}  // namespace cycle_enum::python
