# The program: plain C++. The benchmarks use all of it but the files that start it.

cycle_enum_sources(sources ${CMAKE_CURRENT_SOURCE_DIR})
set(start_sources main.cpp wait_policy.cpp)
list(REMOVE_ITEM sources ${start_sources})

find_package(CLI11 REQUIRED)
set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI COMPONENTS CXX)

add_library(cycle_enum_app STATIC ${sources})
target_link_libraries(cycle_enum_app PUBLIC cycle_enum_host CLI11::CLI11)
target_compile_definitions(cycle_enum_app PUBLIC CYCLE_ENUM_VERSION="${PROJECT_VERSION}")
if(MPI_CXX_FOUND)
  target_link_libraries(cycle_enum_app PUBLIC MPI::MPI_CXX)
  target_compile_definitions(cycle_enum_app PUBLIC CYCLE_ENUM_HAS_MPI)
  set(CYCLE_ENUM_MPIEXEC ${MPIEXEC_EXECUTABLE} PARENT_SCOPE)
endif()

add_executable(cycle-enum ${start_sources})
target_link_libraries(cycle-enum PRIVATE cycle_enum_app)
set_target_properties(cycle-enum PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
