# Headers are included as <cycle_enum/...>, in the build tree as after installation.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/include)
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_BINARY_DIR}/include/cycle_enum SYMBOLIC)

# Queries, the serial reference and what is asked of the system: plain C++.
cycle_enum_sources(sources common reference system)
add_library(cycle_enum_reference STATIC bfs_options.cpp query.cpp ${sources})
add_library(cycle_enum::reference ALIAS cycle_enum_reference)
target_compile_features(cycle_enum_reference PUBLIC cxx_std_20)
target_include_directories(cycle_enum_reference PUBLIC
  $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)

# The graph and the kernels.
cycle_enum_sources(sources ${CMAKE_CURRENT_SOURCE_DIR})
list(FILTER sources EXCLUDE REGEX "^(common/|host/|io/|reference/|system/|bfs_options.cpp|query.cpp)")
if(NOT CYCLE_ENUM_KERNELS_TARGET)
  list(FILTER sources EXCLUDE REGEX "spgemm")
endif()
add_library(cycle_enum STATIC ${sources})
add_library(cycle_enum::cycle_enum ALIAS cycle_enum)
target_link_libraries(cycle_enum PUBLIC cycle_enum_reference Kokkos::kokkos)
if(CYCLE_ENUM_KERNELS_TARGET)
  target_link_libraries(cycle_enum PUBLIC ${CYCLE_ENUM_KERNELS_TARGET})
  target_compile_definitions(cycle_enum_reference PUBLIC CYCLE_ENUM_HAS_KERNELS)
endif()

# Files in and out: plain C++.
if(CYCLE_ENUM_BUILD_HOST)
  find_package(fmt REQUIRED)
  find_package(nlohmann_json REQUIRED)
  find_package(OpenMP REQUIRED COMPONENTS CXX)
  find_package(ZLIB REQUIRED)
  find_package(LibArchive 3.3.3 REQUIRED)
  find_package(Iconv REQUIRED)
  cycle_enum_sources(sources io)
  add_library(cycle_enum_io STATIC ${sources})
  target_link_libraries(cycle_enum_io
    PUBLIC cycle_enum_reference
           $<BUILD_INTERFACE:fmt::fmt-header-only> $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>
    PRIVATE ZLIB::ZLIB OpenMP::OpenMP_CXX LibArchive::LibArchive Iconv::Iconv)
  add_subdirectory(host)
endif()
