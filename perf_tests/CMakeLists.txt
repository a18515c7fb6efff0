# The generators, which the tests use too, and the benchmarks: perf_bfs and perf_cycles.

add_library(cycle_enum_generators STATIC generators.cpp)
target_include_directories(cycle_enum_generators PUBLIC . ${PROJECT_SOURCE_DIR})
target_link_libraries(cycle_enum_generators PUBLIC cycle_enum)
if(NOT CYCLE_ENUM_BUILD_BENCHMARKS)
  return()
endif()

find_package(CLI11 REQUIRED)
add_custom_target(perf_tests)

# It drives the library through its host interface, and only one of its files needs Kokkos.
cycle_enum_sources(sources cycles)
list(FILTER sources EXCLUDE REGEX kokkos)
add_library(perf_cycles_plain OBJECT ${sources})
target_include_directories(perf_cycles_plain PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(perf_cycles_plain PUBLIC cycle_enum_app)
add_executable(perf_cycles cycles/kokkos_machine.cpp)
target_link_libraries(perf_cycles PRIVATE perf_cycles_plain cycle_enum_generators)
add_dependencies(perf_tests perf_cycles)

add_library(perf_bfs_plain OBJECT bfs/main.cpp bfs/peer.cpp)
target_link_libraries(perf_bfs_plain PUBLIC cycle_enum_io CLI11::CLI11)
add_executable(perf_bfs bfs/run.cpp)
target_link_libraries(perf_bfs PRIVATE perf_bfs_plain cycle_enum_generators)
add_dependencies(perf_tests perf_bfs)

# Tiny runs, in which the library, the program and the reference must agree: ctest -C benchmarks.
function(add_smoke_run command)
  add_test(NAME perf_cycles.${command} COMMAND perf_cycles ${command} ${ARGN} CONFIGURATIONS benchmarks)
endfunction()
set(case --graph transactions:5000 --flags "-m temporal --time-window 86400 --max-cycle-length 5")
add_smoke_run(count ${case} --repeats 1 --program $<TARGET_FILE:cycle-enum> --tuning teams=3)
add_smoke_run(estimate ${case} --no-exact --seeds 2 --time-limit 0.5)
add_smoke_run(list ${case} --repeats 1 --program $<TARGET_FILE:cycle-enum>)
add_smoke_run(update ${case} --repeats 1 --sizes 1,20 --batches 40)
add_smoke_run(watch ${case} --repeats 1 --rounds 2 --time-limit 0.5 --program $<TARGET_FILE:cycle-enum>)
set(rules "--amount amount --amount-ratio 0.5:2 --max-gap 21600 --ties row-order --min-amount 2")
add_test(NAME perf_cycles.rules CONFIGURATIONS benchmarks
         COMMAND perf_cycles count --graph payments:20000 --repeats 1 --backend auto,sequential
                 --flags "-m temporal --time-window 86400 --max-cycle-length 5 ${rules}"
                 --tables per-vertex,per-edge,per-row,per-closing-row
                 --program $<TARGET_FILE:cycle-enum>)
add_smoke_run(write --graph payments:5000 --output payments.csv)
add_smoke_run(scale --repeats 1 --sizes 20000)
add_smoke_run(shapes --sizes 300 --case "/(simple|temporal)/" --time-limit 0.5)
add_test(NAME perf_bfs COMMAND perf_bfs kronecker:10 grid:20 --parts --sources 2 --repeats 1
         CONFIGURATIONS benchmarks)
