# Each file or folder NAME here becomes the executable test_NAME. The folders apps, host, io and
# reference do not include Kokkos; the others run at 1, 2 and 4 threads.

find_package(GTest REQUIRED)

# The work is done in the libraries, so the tests' own code is compiled for a short build.
set(CMAKE_CXX_FLAGS_RELEASE "-O1 -DNDEBUG")

add_library(test_support INTERFACE)
target_include_directories(test_support INTERFACE . ${PROJECT_SOURCE_DIR})
target_link_libraries(test_support INTERFACE cycle_enum_reference GTest::gmock GTest::gtest)

add_library(kokkos_test_main OBJECT support/main.cpp)
target_link_libraries(kokkos_test_main PUBLIC test_support Kokkos::kokkos)

cycle_enum_sources(all_sources ${CMAKE_CURRENT_SOURCE_DIR})
list(FILTER all_sources EXCLUDE REGEX "^support/")
if(NOT CYCLE_ENUM_KERNELS_TARGET)
  list(FILTER all_sources EXCLUDE REGEX "^kokkos_kernels")
endif()
list(TRANSFORM all_sources REPLACE "(/.*|\\.cpp)$" "" OUTPUT_VARIABLE names)
list(REMOVE_DUPLICATES names)

add_custom_target(unit_tests)
foreach(name IN LISTS names)
  set(sources ${all_sources})
  list(FILTER sources INCLUDE REGEX "^${name}(/|\\.cpp$)")
  add_executable(test_${name} ${sources})
  add_dependencies(unit_tests test_${name})
  if(name MATCHES "^(apps|host|io|reference)$")
    target_link_libraries(test_${name} PRIVATE test_support GTest::gtest_main)
    add_test(NAME ${name} COMMAND test_${name})
  else()
    target_link_libraries(test_${name} PRIVATE kokkos_test_main cycle_enum_generators)
    foreach(threads 1 2 4)
      add_test(NAME ${name}.threads${threads} COMMAND test_${name})
      # Threads that spin while they wait would starve the others on a machine with few cores.
      set_tests_properties(${name}.threads${threads} PROPERTIES
        ENVIRONMENT "OMP_NUM_THREADS=${threads};OMP_WAIT_POLICY=passive")
    endforeach()
  endif()
endforeach()

if(TARGET test_io)
  find_package(LibArchive REQUIRED)
  target_link_libraries(test_io PRIVATE cycle_enum_io LibArchive::LibArchive)
endif()
if(TARGET test_host)
  target_link_libraries(test_host PRIVATE cycle_enum_host)
endif()
if(TARGET test_apps)
  add_dependencies(test_apps cycle-enum)
  target_link_libraries(test_apps PRIVATE cycle_enum_io)
  target_compile_definitions(test_apps PRIVATE CYCLE_ENUM_PROGRAM="$<TARGET_FILE:cycle-enum>"
    CYCLE_ENUM_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
    $<$<BOOL:${CYCLE_ENUM_MPIEXEC}>:CYCLE_ENUM_MPIEXEC="${CYCLE_ENUM_MPIEXEC}">)
endif()

find_program(CYCLE_ENUM_APT apt-get)
if(CYCLE_ENUM_APT)
  add_test(NAME setup COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/setup/debian)
endif()

# Each public header must compile on its own.
file(GLOB headers CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/src/*.hpp)
if(NOT CYCLE_ENUM_KERNELS_TARGET)
  list(REMOVE_ITEM headers kokkos_kernels.hpp)
endif()
add_library(public_headers OBJECT)
target_link_libraries(public_headers PRIVATE cycle_enum)
foreach(header IN LISTS headers ITEMS reference/reference.hpp)
  file(CONFIGURE OUTPUT alone/${header}.cpp CONTENT "#include <cycle_enum/${header}>\n")
  target_sources(public_headers PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/alone/${header}.cpp)
endforeach()

# A wrong space or View fails a worded static_assert.
add_library(misuse OBJECT EXCLUDE_FROM_ALL support/misuse.cpp)
target_link_libraries(misuse PRIVATE Kokkos::kokkos cycle_enum_reference)
set_target_properties(misuse PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
add_test(NAME misuse COMMAND ${CMAKE_COMMAND} --build ${CMAKE_BINARY_DIR} --target misuse)
set_tests_properties(misuse PROPERTIES PASS_REGULAR_EXPRESSION
  "library is compiled for.*(must hold integers.*another memory space|another memory space.*must hold integers)")
