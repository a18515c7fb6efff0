// Presents a user's Views as the contiguous 32-bit indices, 64-bit times and doubles that the
// library is compiled for. A View that already is one is not copied.
#pragma once

#include <cycle_enum/parallel/views.hpp>
#include <cycle_enum/system/thread_pool.hpp>
#include <cycle_enum/types.hpp>

#include <Kokkos_Core.hpp>

#include <cstdint>
#include <stdexcept>
#include <type_traits>

namespace cycle_enum::detail {

/// The memory space of an execution space that the library is compiled for.
template <class ExecutionSpace>
struct CheckedSpace {
  static_assert(Kokkos::is_execution_space_v<ExecutionSpace>,
                "cycle_enum: the first argument must be an execution space instance");
  static_assert(std::is_same_v<ExecutionSpace, Kokkos::DefaultExecutionSpace> ||
                    std::is_same_v<ExecutionSpace, Kokkos::DefaultHostExecutionSpace>,
                "cycle_enum: the library is compiled for Kokkos::DefaultExecutionSpace and "
                "Kokkos::DefaultHostExecutionSpace only");
  using memory_space = typename ExecutionSpace::memory_space;
};

template <class ExecutionSpace, class Input, class Wanted,
          class = typename CheckedSpace<ExecutionSpace>::memory_space>
constexpr void check_input_type() {
  static_assert(Kokkos::is_view_v<Input>, "cycle_enum: input arrays must be Kokkos Views");
  static_assert(Input::rank == 1, "cycle_enum: input Views must have rank 1");
  static_assert(
      std::is_integral_v<typename Input::non_const_value_type> || std::is_floating_point_v<Wanted>,
      "cycle_enum: input Views must hold integers, except for amounts");
  static_assert(
      Kokkos::SpaceAccessibility<ExecutionSpace, typename Input::memory_space>::accessible,
      "cycle_enum: the execution space cannot read this View's memory space; deep_copy the View "
      "to the execution space's memory first");
}

/// Copies integers and counts those that do not fit. They become -1, never another valid index.
template <class Input, class Output>
struct Narrow {
  using From = typename Input::non_const_value_type;
  using To = typename Output::value_type;

  Input input;
  Output output;

  KOKKOS_FUNCTION void operator()(std::int64_t i, std::int64_t& misfits) const {
    const From value = input(i);
    const auto narrowed = static_cast<To>(value);
    const bool fits = std::is_floating_point_v<To> || (static_cast<From>(narrowed) == value &&
                                                       (std::is_signed_v<From> || narrowed >= 0));
    output(i) = fits ? narrowed : To{-1};
    if (!fits) ++misfits;
  }
};

template <class T, class ExecutionSpace, class Input>
ArrayOn<ExecutionSpace, const T> as_array_of(const ExecutionSpace& exec, const Input& input,
                                             std::int64_t& misfits) {
  check_input_type<ExecutionSpace, Input, T>();
  if constexpr (std::is_same_v<typename Input::non_const_value_type, T> &&
                std::is_same_v<typename Input::memory_space,
                               typename ExecutionSpace::memory_space>) {
    if (input.stride(0) == 1) return ArrayOn<ExecutionSpace, const T>(input.data(), input.size());
  }
  const WholePool pool(exec);
  auto output = uninitialized_array<T>(exec, "cycle_enum::graph::converted", input.size());
  Kokkos::parallel_reduce("cycle_enum::graph::convert", indices_below(exec, input.size()),
                          Narrow<Input, decltype(output)>{input, output}, misfits);
  return output;
}

/// An index that does not fit is left for the range check, which names its position.
template <class ExecutionSpace, class Input>
ArrayOn<ExecutionSpace, const Index> as_indices(const ExecutionSpace& exec, const Input& input) {
  std::int64_t misfits = 0;
  return as_array_of<Index>(exec, input, misfits);
}

template <class ExecutionSpace, class Input>
ArrayOn<ExecutionSpace, const double> as_amounts(const ExecutionSpace& exec, const Input& input) {
  std::int64_t misfits = 0;
  return as_array_of<double>(exec, input, misfits);
}

template <class ExecutionSpace, class Input>
ArrayOn<ExecutionSpace, const Time> as_times(const ExecutionSpace& exec, const Input& input) {
  std::int64_t misfits = 0;
  auto times = as_array_of<Time>(exec, input, misfits);
  if (misfits != 0)
    throw std::invalid_argument("cycle_enum: times must fit a signed 64-bit integer");
  return times;
}

}  // namespace cycle_enum::detail
