# Each file or folder NAME here, apart from the generators, becomes the executable perf_NAME.

cycle_enum_sources(all_sources ${CMAKE_CURRENT_SOURCE_DIR})
set(generators ${all_sources})
list(FILTER generators INCLUDE REGEX "^generators")
list(FILTER all_sources EXCLUDE REGEX "^generators")
list(TRANSFORM all_sources REPLACE "(/.*|\\.cpp)$" "" OUTPUT_VARIABLE names)
list(REMOVE_DUPLICATES names)

find_package(CLI11 REQUIRED)
add_custom_target(perf_tests)
foreach(name IN LISTS names)
  set(sources ${all_sources})
  list(FILTER sources INCLUDE REGEX "^${name}(/|\\.cpp$)")
  add_executable(perf_${name} ${sources} ${generators})
  target_include_directories(perf_${name} PRIVATE . ${PROJECT_SOURCE_DIR})
  target_link_libraries(perf_${name} PRIVATE cycle_enum cycle_enum_io CLI11::CLI11)
  add_dependencies(perf_tests perf_${name})
endforeach()
