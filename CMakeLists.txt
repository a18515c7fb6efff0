cmake_minimum_required(VERSION 3.24)
project(cycle_enum VERSION 1.0.0 LANGUAGES CXX
        DESCRIPTION "Count and list the cycles of directed graphs, on Kokkos")

option(CYCLE_ENUM_BUILD_PROGRAM "Build the cycle-enum program" ${PROJECT_IS_TOP_LEVEL})
option(CYCLE_ENUM_BUILD_HOST "Build cycle_enum::host even without the program" OFF)
option(CYCLE_ENUM_BUILD_TESTS "Build unit_tests/" OFF)
option(CYCLE_ENUM_BUILD_BENCHMARKS "Build perf_tests/" OFF)
option(CYCLE_ENUM_WERROR "Treat warnings as errors" OFF)
# A parent project knows best which machines its programs run on.
if(PROJECT_IS_TOP_LEVEL)
  set(default_arch native)
else()
  set(default_arch "")
endif()
set(CYCLE_ENUM_ARCH "${default_arch}" CACHE STRING
    "The CPU to compile for, as -march names it; empty for any")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)

include(GNUInstallDirs)
include(cmake/find_kokkos.cmake)
include(cmake/targets.cmake)

# The tests and the benchmarks run the program, which stands on the host interface.
if(CYCLE_ENUM_BUILD_PROGRAM OR CYCLE_ENUM_BUILD_TESTS OR CYCLE_ENUM_BUILD_BENCHMARKS)
  set(CYCLE_ENUM_BUILD_PROGRAM ON)
  set(CYCLE_ENUM_BUILD_HOST ON)
endif()

add_subdirectory(src)
if(CYCLE_ENUM_BUILD_PROGRAM)
  add_subdirectory(apps)
endif()
if(CYCLE_ENUM_BUILD_TESTS OR CYCLE_ENUM_BUILD_BENCHMARKS)
  enable_testing()
  add_subdirectory(perf_tests)
endif()
if(CYCLE_ENUM_BUILD_TESTS)
  add_subdirectory(unit_tests)
endif()
include(cmake/install.cmake)

if(PROJECT_IS_TOP_LEVEL)
  find_package(Doxygen QUIET)
endif()
if(PROJECT_IS_TOP_LEVEL AND DOXYGEN_FOUND)
  file(GLOB public_headers src/*.hpp)
  set(DOXYGEN_EXTRACT_ALL YES)
  set(DOXYGEN_EXCLUDE_SYMBOLS detail)
  set(DOXYGEN_QUIET YES)
  doxygen_add_docs(doxygen ${public_headers} src/graph/layout.hpp src/reference/reference.hpp
                   src/reference/updater.hpp src/reference/graph.hpp)
endif()
