// The execution spaces that the library is compiled for, as the type list of a typed test:
//
//   template <class ExecutionSpace> class Counting : public testing::Test {};
//   TYPED_TEST_SUITE(Counting, cycle_enum::test::Spaces);
#pragma once

#include <gtest/gtest.h>
#include <Kokkos_Core.hpp>

#include <type_traits>

namespace cycle_enum::test {

using Spaces = std::conditional_t<
    std::is_same_v<Kokkos::DefaultExecutionSpace, Kokkos::DefaultHostExecutionSpace>,
    testing::Types<Kokkos::DefaultExecutionSpace>,
    testing::Types<Kokkos::DefaultExecutionSpace, Kokkos::DefaultHostExecutionSpace>>;

}  // namespace cycle_enum::test
