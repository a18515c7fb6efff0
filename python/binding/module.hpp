// The parts of cycle_enum._native. Its stub, _native.pyi, lists what they define.
#pragma once

#include <cycle_enum/types.hpp>

#include <nanobind/nanobind.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

namespace cycle_enum::python {

namespace nb = nanobind;
using namespace nb::literals;

nb::int_ to_int(Count count);

void bind_columns(nb::module_& module);
void bind_questions(nb::module_& module);
void bind_histograms(nb::module_& module);
void bind_estimates(nb::module_& module);
void bind_graphs(nb::module_& module);
void bind_input(nb::module_& module);
void bind_live_graphs(nb::module_& module);
void bind_watches(nb::module_& module);

}  // namespace cycle_enum::python
