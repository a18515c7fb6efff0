# A Kokkos application that uses cycle_enum: the installed package or, if CYCLE_ENUM_CHECKOUT names
# one, a checkout as a subdirectory.
cmake_minimum_required(VERSION 3.24)
project(ring_road LANGUAGES CXX)
set(CMAKE_CXX_EXTENSIONS OFF)

find_package(Kokkos REQUIRED)
if(CYCLE_ENUM_CHECKOUT)
  add_subdirectory(${CYCLE_ENUM_CHECKOUT} cycle_enum)
else()
  find_package(cycle_enum 2.0 REQUIRED OPTIONAL_COMPONENTS host)
endif()

add_executable(ring_road ring_road.cpp)
target_link_libraries(ring_road PRIVATE cycle_enum::cycle_enum)

enable_testing()
add_test(NAME ring_road COMMAND ring_road)
set_tests_properties(ring_road PROPERTIES PASS_REGULAR_EXPRESSION
  "length 4: 2\nlength 5: 16\nlength 6: 20\nlength 7: 8\nlength 8: 1\n")

# This one does not use Kokkos itself.
if(TARGET cycle_enum::host)
  add_executable(round_trips round_trips.cpp)
  target_link_libraries(round_trips PRIVATE cycle_enum::host)
  add_test(NAME round_trips COMMAND round_trips ${CMAKE_CURRENT_SOURCE_DIR}/sample.txt 100)
  set_tests_properties(round_trips PROPERTIES PASS_REGULAR_EXPRESSION "4: 1 of length 3\n4: 2 of length 5\n")
endif()
