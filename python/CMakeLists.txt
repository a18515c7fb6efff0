# The Python package, made whole in this build folder so that it can be imported from there. Nothing
# here includes Kokkos, so the host compiler gets all of it.

find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir COMMAND_ERROR_IS_FATAL ANY
                OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)
set(package ${CMAKE_CURRENT_BINARY_DIR}/cycle_enum)
file(MAKE_DIRECTORY ${package})

cycle_enum_sources(sources tables)
add_library(cycle_enum_tables STATIC ${sources})
target_include_directories(cycle_enum_tables INTERFACE .)
target_link_libraries(cycle_enum_tables PUBLIC cycle_enum_host)

cycle_enum_sources(sources binding)
nanobind_add_module(_native NB_SUPPRESS_WARNINGS ${sources})
target_compile_definitions(_native PRIVATE CYCLE_ENUM_VERSION="${PROJECT_VERSION}")
target_link_libraries(_native PRIVATE cycle_enum_tables OpenMP::OpenMP_CXX)
# Another extension in the process may have another Kokkos, or another fmt.
target_link_options(_native PRIVATE LINKER:--exclude-libs,ALL)
# A new-style rpath would hide the interpreter's own. conda's would then get the system's libstdc++,
# which is too old for the packages that are imported next.
target_link_options(_native PRIVATE LINKER:--disable-new-dtags)
set_target_properties(_native PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${package})

file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} cycle_enum/*py*)
list(FILTER modules EXCLUDE REGEX __pycache__)
foreach(module IN LISTS modules)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${module} ${CMAKE_CURRENT_BINARY_DIR}/${module}
       SYMBOLIC)
endforeach()

if(CYCLE_ENUM_PRIVATE_LOADER)
  add_custom_command(OUTPUT ${package}/libcycle_enum_bridge.so DEPENDS bridge/make bridge/bridge.cpp
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/bridge/make ${CMAKE_CXX_COMPILER} ${package}
            $<TARGET_FILE:Kokkos::kokkoscore> $<TARGET_FILE:Kokkos::kokkoscontainers> VERBATIM)
  target_sources(_native PRIVATE ${package}/libcycle_enum_bridge.so)
  # CMake 3.25 cannot quote the dollar sign in a link option.
  set_target_properties(_native PROPERTIES LINK_FLAGS [[-Wl,-rpath,'$ORIGIN']])
else()
  set_target_properties(_native PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
endif()

# The benchmark's yardstick.
add_executable(count_in_cpp EXCLUDE_FROM_ALL benchmark/count_in_cpp.cpp)
target_link_libraries(count_in_cpp PRIVATE cycle_enum_host)

if(SKBUILD)
  install(TARGETS _native DESTINATION cycle_enum)
  install(DIRECTORY ${package}/ DESTINATION cycle_enum FILES_MATCHING PATTERN lib*.so*)
endif()

if(CYCLE_ENUM_BUILD_TESTS)
  add_dependencies(unit_tests _native)
  add_test(NAME python COMMAND ${Python_EXECUTABLE} -m pytest -q ${CMAKE_CURRENT_SOURCE_DIR}/tests)
  set_tests_properties(python PROPERTIES ENVIRONMENT PYTHONPATH=${CMAKE_CURRENT_BINARY_DIR})
endif()
